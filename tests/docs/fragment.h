/* The names that a fragment in the manual may use without declaring them. */
#ifndef CLDAG_TESTS_DOCS_FRAGMENT_H
#define CLDAG_TESTS_DOCS_FRAGMENT_H

#include <cldag_opencl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern cldag_context *context;
extern cldag_program *program;
extern cldag_graph *graph, *body, *step;
extern cldag_node *node;
extern cldag_buffer *a, *b, *c, *u, *x, *blurred, *buffer, *change, *error, *image;
extern const char source[];
enum { N = 64 };
extern float host[N], plate[N][N];
extern int n, rows, columns;

#endif
