/* Plays a case's script through the public API. Its runs are left to the caller. */
#ifndef CLDAG_TESTS_RANDOM_PLAYER_H
#define CLDAG_TESTS_RANDOM_PLAYER_H

#include "random/case.h"

#include <cldag_opencl.h>

/* What a host or native function is given. */
struct callee {
    struct player *player;
    const struct case_node *node;
};

struct player {
    const struct random_case *script;
    size_t devices; /* that pins choose from */
    cldag_program *program;
    bool owns_program;
    unsigned char *host;
    unsigned char variables[CASE_VARIABLES][LARGEST_ELEMENT];
    unsigned calls;         /* as in the model */
    cl_command_queue queue; /* for the memory of wrapped buffers, if any */
    cl_mem memory[CASE_BUFFERS];
    struct callee callees[CASE_GRAPHS][CASE_NODES];
    cldag_buffer *buffers[CASE_BUFFERS];
    cldag_buffer *tables[CASE_GRAPHS][CASE_NODES]; /* of a mergeable case's kernels */
    cldag_graph *graphs[CASE_GRAPHS];
    cldag_node *nodes[CASE_GRAPHS][CASE_NODES];
};

/* Builds kernels.cl, for mergeable cases or for the others. */
cldag_program *player_program(cldag_context *context, bool is_mergeable);

/* A case that frees its program early builds one of its own. The others borrow `program`. */
struct player player_open(const struct random_case *script, cldag_context *context,
                          cldag_program *program, size_t devices);

/* A graph to run first, and then to free. */
cldag_graph *player_upload_tables(const struct player *player, cldag_context *context);

void player_step(struct player *player, const struct step *step);
void player_close(struct player *player);

cldag_shape player_shape(int dimensions, const short size[3]);
cldag_node *player_add(struct player *player, int graph, int position);

/* Each takes a callee. */
cldag_host_function player_call_host;
cldag_native_function player_call_native;

#endif
