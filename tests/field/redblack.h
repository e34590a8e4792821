/* The textbook red-black sweep, compared with a serial loop. */
#ifndef CLDAG_TESTS_FIELD_REDBLACK_H
#define CLDAG_TESTS_FIELD_REDBLACK_H

#include <cldag.h>

cldag_program *redblack_build(cldag_context *context);

/* Relaxes a grid of noise and asserts that every cell is right. Returns a half-sweep's node, which
 * can be cut only between rows. */
cldag_node *assert_redblack_is_exact(cldag_context *context, cldag_program *program, int rows,
                                     int columns, size_t iterations);

#endif
