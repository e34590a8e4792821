#ifndef CLDAG_TESTS_CHECK_FIXTURE_H
#define CLDAG_TESTS_CHECK_FIXTURE_H

#include "apps/fixture.h"

enum { ROWS = 48, COLUMNS = 64 };

/* With this value of CLDAG_CHECK, as apps_open. See fixture.c for its kernels. */
struct fixture check_open(const char *check, int devices);

/* ROWS by COLUMNS floats, all different and above 0. */
cldag_buffer *new_grid(struct fixture *fixture);

/* Adds out[y][x] = in[y + dy][x + dx], where that lies inside. `in` is declared as `reads`. */
cldag_node *add_shift(const struct fixture *fixture, cldag_buffer *in, const char *reads,
                      cldag_arg out, int dy, int dx);

#endif
