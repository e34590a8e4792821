/* Times tiled Cholesky as a cldag graph. `replay` runs a graph again. `first` makes new buffers and
 * a new graph, plans it and runs it, once the kernels are built and their costs known. */
#include "../../examples/common/run.h"
#include "matrix.h"

#include <stdio.h>
#include <stdlib.h>

const char program_name[] = "cholesky";

enum { FIRST_RUNS = 3 };

struct factoring {
    const struct matrix *matrix;
    cldag_context *context;
    cldag_program *program;
    cldag_buffer **buffers; /* for each tile, while the graph is built */
    cldag_graph *graph;
};

static void add_task(void *user, struct task task)
{
    const struct factoring *factoring = user;
    const size_t operands = (size_t)step_kernels[task.step].operands;
    cldag_arg arguments[MOST_OPERANDS + 1];
    for (size_t i = 0; i < operands; i++) {
        cldag_buffer *buffer = factoring->buffers[task.tiles[i]];
        arguments[i] =
            i + 1 < operands ? cldag_in(buffer, nullptr) : cldag_inout(buffer, nullptr, nullptr);
    }
    arguments[operands] = cldag_uint(factoring->matrix->tile_size);
    cldag_add_kernel_array(factoring->graph, factoring->program, step_kernels[task.step].name,
                           CLDAG_RANGE(1), arguments, operands + 1);
}

static void build(struct factoring *factoring)
{
    const struct matrix *matrix = factoring->matrix;
    factoring->graph = cldag_graph_new(factoring->context);
    for (size_t tile = 0; tile < matrix->count; tile++) {
        factoring->buffers[tile] =
            cldag_buffer_new(factoring->context, CLDAG_DOUBLE, CLDAG_SHAPE(matrix->tile_elements));
        cldag_add_upload(factoring->graph, factoring->buffers[tile], matrix_tile(matrix, tile));
    }
    matrix_each_task(matrix, add_task, factoring);
    for (size_t tile = 0; tile < matrix->count; tile++) {
        cldag_add_download(factoring->graph, factoring->buffers[tile], matrix_tile(matrix, tile));
        cldag_buffer_free(factoring->buffers[tile]);
    }
}

static bool restore(void *user)
{
    const struct factoring *factoring = user;
    for (size_t tile = 0; tile < factoring->matrix->count; tile++)
        matrix_restore(factoring->matrix, tile);
    return true;
}

static bool start_afresh(void *user)
{
    struct factoring *factoring = user;
    cldag_graph_free(factoring->graph);
    factoring->graph = nullptr;
    return restore(factoring);
}

static bool factor(void *user)
{
    struct factoring *factoring = user;
    if (!factoring->graph)
        build(factoring);
    return run(factoring->graph);
}

static bool measure(const struct matrix *matrix)
{
    struct factoring factoring = {.matrix = matrix,
                                  .buffers = calloc(matrix->count, sizeof(cldag_buffer *))};
    if (!factoring.buffers)
        return complain("out of memory");
    factoring.context = cldag_context_new(nullptr);
    factoring.program = cldag_program_from_source(factoring.context, tile_source, nullptr);
    printf("workers: %zu\n", cldag_device_count(factoring.context));

    struct timing replay;
    double first = 0;
    const struct job again = {.prepare = restore, .run = factor, .user = &factoring};
    const bool right =
        time_briefly(again, MERGING_WARM_UP, &replay) && time_settled(again, 1, &replay) &&
        matrix_report(matrix, "replay", replay.seconds) &&
        time_job((struct job){.prepare = start_afresh, .run = factor, .user = &factoring},
                 FIRST_RUNS, &first) &&
        matrix_report(matrix, "first", first);
    cldag_context_free(factoring.context);
    free(factoring.buffers);
    return right;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("Usage: cholesky TILES TILE_SIZE\n", stderr);
        return EXIT_USAGE;
    }
    struct matrix matrix;
    const bool right = matrix_init(&matrix, argv[1], argv[2]) && measure(&matrix);
    matrix_clear(&matrix);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
