#include "faults/works.h"

#include "base/array.h"

#include <cldag_opencl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define EACH_CELL(i, work) for (int i = 0; i < (work)->rows * COLUMNS; i++)
#define GRID_RANGE(work) CLDAG_RANGE(COLUMNS, (size_t)(work)->rows)

static cldag_status status_of(const void *handle)
{
    return handle ? CLDAG_OK : error_last()->status;
}

static cldag_status run_and_free(cldag_graph *graph)
{
    const cldag_status status = cldag_run(graph);
    cldag_graph_free(graph);
    return status;
}

static void renew(const struct work *work, struct grid *grid)
{
    cldag_buffer_free(grid->buffer);
    grid->buffer =
        cldag_buffer_new(work->context, CLDAG_INT, CLDAG_SHAPE((size_t)work->rows, COLUMNS));
}

void work_open(struct work *work)
{
    work->input = aligned_alloc((size_t)sysconf(_SC_PAGESIZE), 2 * sizeof(int[MOST_CELLS]));
    work->output = work->input + MOST_CELLS;
}

cldag_status work_build_program(struct work *work)
{
    const char *const root = getenv("srcdir");
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/tests/faults/kernels.cl", root ? root : "$srcdir");
    work->program = cldag_program_from_file(work->context, path, nullptr);
    return status_of(work->program);
}

cldag_status work_upload_bias(struct work *work)
{
    EACH_CELL(i, work)
    work->bias.values[i] = i * 7 % 101;
    renew(work, &work->bias);
    cldag_graph *const graph = cldag_graph_new(work->context);
    cldag_add_upload(graph, work->bias.buffer, work->bias.values);
    return run_and_free(graph);
}

cldag_status work_build_graph(struct work *work, work_function *function)
{
    EACH_CELL(i, work)
    work->input[i] = work->cells.values[i] = i * 13 % 997;
    renew(work, &work->cells);
    for (size_t i = 0; i < COUNT_OF(work->spares); i++)
        renew(work, &work->spares[i]);
    cldag_graph_free(work->graph);
    work->graph = cldag_graph_new(work->context);
    cldag_add_upload(work->graph, work->cells.buffer, work->input);
    /* Errors stick, so a graph's last node speaks for all of it. */
    TRY(status_of(function(work)));
    return status_of(cldag_add_download(work->graph, work->cells.buffer, work->output));
}

cldag_status work_read(const struct work *work, const struct grid *grid, int *host)
{
    cldag_graph *const graph = cldag_graph_new(work->context);
    cldag_add_download(graph, grid->buffer, host);
    return run_and_free(graph);
}

/* Adds two sweeps to `graph`, which is to run that many `times`. */
static const cldag_node *smooth(struct work *work, cldag_graph *graph, int times)
{
    struct grid *const grids[] = {&work->cells, &work->spares[0]};
    const cldag_node *last = nullptr;
    for (int sweep = 0; sweep < 2 * times; sweep++) {
        const struct grid *const from = grids[sweep % 2];
        struct grid *const to = grids[1 - sweep % 2];
        EACH_CELL(i, work)
        to->values[i] = SMOOTHED(from->values, work->bias.values, work->rows, i);
        if (sweep < 2)
            last = cldag_add_kernel(graph, work->program, "smooth", GRID_RANGE(work),
                                    cldag_out(to->buffer, "[y][x]"),
                                    cldag_in(from->buffer, "[y-1..y+1][x]"),
                                    cldag_in(work->bias.buffer, "[y][x]"), cldag_int(work->rows));
    }
    return last;
}

/* `given` stands for `amount`. */
static const cldag_node *add(struct work *work, struct grid *to, const struct grid *a,
                             const struct grid *b, int amount, cldag_arg given)
{
    EACH_CELL(i, work)
    to->values[i] = a->values[i] + b->values[i] + amount;
    return cldag_add_kernel(work->graph, work->program, "add", GRID_RANGE(work),
                            cldag_out(to->buffer, "[y][x]"), cldag_in(a->buffer, "[y][x]"),
                            cldag_in(b->buffer, "[y][x]"), given);
}

const cldag_node *work_stencil(struct work *work)
{
    return smooth(work, work->graph, 1);
}

const cldag_node *work_loops(struct work *work)
{
    enum { REPEATS = 3, LIMIT = 2 };
    cldag_graph *const body = cldag_graph_new(work->context);
    cldag_buffer *const zero = cldag_buffer_new(work->context, CLDAG_INT, CLDAG_SHAPE(1));
    const cldag_node *const last = smooth(work, body, REPEATS + LIMIT);
    cldag_add_repeat(work->graph, body, REPEATS);
    cldag_add_while(work->graph, cldag_below(zero, 1), body, LIMIT);
    return last;
}

const cldag_node *work_reduction(struct work *work)
{
    int total = 0;
    EACH_CELL(i, work)
    total += work->cells.values[i];
    cldag_buffer *const sum = cldag_buffer_new(work->context, CLDAG_INT, CLDAG_SHAPE(1));
    cldag_add_reduce(work->graph, sum, CLDAG_SUM, work->cells.buffer);
    return add(work, &work->cells, &work->cells, &work->bias, total, cldag_value_of(sum));
}

static int triple(void *user, void *const *arguments)
{
    EACH_CELL(i, (const struct work *)user)
    ((int *)arguments[0])[i] *= 3;
    return 0;
}

static int copy_grid(void *user, const cldag_native *native)
{
    return clEnqueueCopyBuffer(native->queue, native->memory[1], native->memory[0], 0, 0,
                               work_bytes(user), 0, nullptr, nullptr);
}

const cldag_node *work_functions(struct work *work)
{
    struct grid *const copy = &work->spares[0];
    cldag_add_host(work->graph, triple, work, work->cells.buffer);
    triple(work, (void *[]){work->cells.values});
    cldag_add_native(work->graph, copy_grid, work, cldag_overwrite(copy->buffer, "[*][*]"),
                     cldag_in(work->cells.buffer, nullptr));
    memcpy(copy->values, work->cells.values, work_bytes(work));
    return add(work, &work->cells, copy, &work->bias, 1, cldag_int(1));
}

/* Two that are independent, and then a chain. */
const cldag_node *work_tiny_nodes(struct work *work)
{
    for (int i = 0; i < 2; i++)
        add(work, &work->spares[i], &work->cells, &work->bias, i, cldag_int(i));
    add(work, &work->cells, &work->spares[0], &work->spares[1], 2, cldag_int(2));
    return add(work, &work->cells, &work->cells, &work->bias, 3, cldag_int(3));
}
