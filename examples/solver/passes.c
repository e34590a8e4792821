#include "passes.h"

#include "../common/rounding.h"

#include <stdio.h>

enum { STRIPS_IN_GROUP = 64 };

static cldag_arg int_arg(size_t value)
{
    return cldag_int((int32_t)value);
}

static cldag_arg real_arg(const struct grid *grid, double value)
{
    return grid->precision == PRECISION_FLOAT ? cldag_float((float)value) : cldag_double(value);
}

cldag_type cell_type(const struct grid *grid)
{
    return grid->precision == PRECISION_FLOAT ? CLDAG_FLOAT : CLDAG_DOUBLE;
}

static void add_launch(struct passes *passes, cldag_graph *graph, const char *name,
                       const cldag_arg *arguments, size_t count)
{
    const size_t *range = passes->launch.range, *local = passes->launch.local;
    cldag_node *node = cldag_add_kernel_array(graph, passes->program, name,
                                              CLDAG_RANGE(range[0], range[1]), arguments, count);
    cldag_node_set_local(node, CLDAG_RANGE(local[0], local[1]));
    passes->last_kernel = node;
}

/* Relaxes one colour of the first `rows` rows. */
static void add_sweep(struct passes *passes, cldag_graph *graph, size_t rows, size_t colour)
{
    const cldag_arg arguments[] = {
        cldag_inout(passes->buffers[0], "[y-1..y+1][*]", "[y][*]"),
        int_arg(rows),
        int_arg(passes->grid->columns),
        int_arg(passes->grid->pitch),
        real_arg(passes->grid, passes->options->omega),
        real_arg(passes->grid, passes->grid->strength),
        int_arg(colour),
    };
    add_launch(passes, graph, "textbook", arguments, sizeof arguments / sizeof arguments[0]);
    cldag_node_set_name(passes->last_kernel, colour ? "black" : "red");
}

/* Does up to `depth` iterations from one buffer to the other. */
static void add_pass(struct passes *passes, cldag_graph *graph, size_t from, size_t iterations)
{
    const struct launch *launch = &passes->launch;
    const size_t halo = 2 * launch->depth;
    char reads[96];
    snprintf(reads, sizeof reads, "[$height*y-%zu..$height*y+$height-1+%zu][*]", halo, halo);
    const cldag_arg arguments[] = {
        cldag_in(passes->buffers[from], reads),
        cldag_out(passes->buffers[1 - from], "[$height*y..$height*y+$height-1][*]"),
        int_arg(passes->grid->rows),
        int_arg(passes->grid->columns),
        int_arg(passes->grid->pitch),
        real_arg(passes->grid, passes->options->omega),
        real_arg(passes->grid, passes->grid->strength),
        int_arg(launch->tile_rows),
        int_arg(iterations),
        cldag_local(launch->scratch_bytes),
    };
    const size_t count = sizeof arguments / sizeof arguments[0];
    add_launch(passes, graph, "tuned", arguments, launch->scratch_bytes ? count : count - 1);
}

/* Adds every launch of the iterations, starting from buffers[0]. Returns where they end. */
static cldag_buffer *add_unrolled(struct passes *passes, cldag_graph *graph, size_t iterations)
{
    size_t current = 0;
    if (passes->options->kernel == KERNEL_TEXTBOOK) {
        for (size_t sweep = 0; sweep < 2 * iterations; sweep++)
            add_sweep(passes, graph, passes->grid->rows, sweep % 2);
    } else {
        const size_t depth = passes->launch.depth;
        for (size_t done = 0; done < iterations; done += depth, current = 1 - current)
            add_pass(passes, graph, current, iterations - done < depth ? iterations - done : depth);
    }
    return passes->buffers[current];
}

void passes_add_iterations(struct passes *passes, cldag_graph *graph, size_t iterations)
{
    /* A loop's body has to end in the buffer that it starts from. */
    const size_t period = passes->options->kernel == KERNEL_TEXTBOOK ? 1 : 2 * passes->launch.depth;
    if (iterations >= period) {
        cldag_graph *body = cldag_graph_new(passes->context);
        add_unrolled(passes, body, period);
        cldag_add_repeat(graph, body, iterations / period);
        cldag_graph_free(body);
    }
    passes->result = add_unrolled(passes, graph, iterations % period);
}

void passes_add_return(struct passes *passes, cldag_graph *graph)
{
    if (passes->result != passes->buffers[0])
        add_pass(passes, graph, 1, 0);
    passes->result = passes->buffers[0];
}

void passes_add_idle(struct passes *passes, cldag_graph *graph)
{
    if (passes->options->kernel == KERNEL_TEXTBOOK) {
        add_sweep(passes, graph, 0, 0);
    } else {
        add_pass(passes, graph, 0, 0);
        add_pass(passes, graph, 1, 0);
    }
}

void passes_add_residual(struct passes *passes, cldag_graph *graph, cldag_buffer *squared_norm)
{
    const struct grid *grid = passes->grid;
    const size_t across = round_up(divide_up(grid->columns, STRIP_COLUMNS), STRIPS_IN_GROUP);
    const size_t down = divide_up(grid->rows - 1, STRIP_ROWS);
    if (!passes->strip_sums)
        passes->strip_sums =
            cldag_buffer_new(passes->context, cell_type(grid), CLDAG_SHAPE(down, across));

    char reads[64];
    snprintf(reads, sizeof reads, "[%d*y-1..%d*(y+1)][*]", STRIP_ROWS, STRIP_ROWS);
    cldag_node *node = cldag_add_kernel(
        graph, passes->program, "residuals", CLDAG_RANGE(across, down),
        cldag_in(passes->buffers[0], reads), cldag_overwrite(passes->strip_sums, "[y][x]"),
        int_arg(grid->rows), int_arg(grid->columns), int_arg(grid->pitch),
        real_arg(grid, grid->strength));
    cldag_node_set_local(node, CLDAG_RANGE(STRIPS_IN_GROUP, 1));
    cldag_add_reduce(graph, squared_norm, CLDAG_SUM, passes->strip_sums);
}
