#include "../examples/common/run.h"
#include "measure.h"
#include "trial.h"

#include <stdlib.h>

enum { GROUP_SIZE = 128, REPEATS = 5, MOST_ROWS = 32768 /* 512 MiB */, GROWTH = 4 };

/* The grid grows until the slowest device needs this long for a run. */
static const double enough_seconds = 0.03;

/* Every column is the first one times an odd number, and stays so. The host thus has the right
 * value of every cell for the price of sweeping one column. */
struct grid {
    size_t rows;
    uint32_t *cells, *column;
};

static uint32_t expected(const struct grid *grid, size_t y, size_t x)
{
    return grid->column[y] * (uint32_t)(2 * x + 1);
}

static void seed(struct grid *grid)
{
    uint32_t state = 1;
    for (size_t y = 0; y < grid->rows; y++) {
        state = state * 1664525 + 1013904223;
        grid->column[y] = state;
        for (size_t x = 0; x < STENCIL_COLUMNS; x++)
            grid->cells[y * STENCIL_COLUMNS + x] = expected(grid, y, x);
    }
}

static bool check(struct grid *grid, size_t sweeps)
{
    for (size_t sweep = 0; sweep < sweeps; sweep++) {
        uint32_t above = 0;
        for (size_t y = 0; y < grid->rows; y++) {
            const uint32_t here = grid->column[y];
            grid->column[y] += above + (y + 1 < grid->rows ? grid->column[y + 1] : 0);
            above = here;
        }
    }
    for (size_t y = 0; y < grid->rows; y++)
        for (size_t x = 0; x < STENCIL_COLUMNS; x++)
            if (grid->cells[y * STENCIL_COLUMNS + x] != expected(grid, y, x))
                return complain(
                    "the stencil is WRONG at row %zu, column %zu. A driver, a device or "
                    "cldag is at fault; try fewer devices to find which",
                    y, x);
    return true;
}

/* It declares whole rows, or it could be split by columns and exchange nothing. */
static cldag_node *add_sweep(cldag_graph *graph, cldag_program *program, size_t rows,
                             cldag_buffer *to, cldag_buffer *from)
{
    cldag_node *const node =
        cldag_add_kernel(graph, program, "sweep", CLDAG_RANGE(STENCIL_COLUMNS, rows),
                         cldag_overwrite(to, "[y][x]"), cldag_in(from, "[y-1..y+1][*]"));
    cldag_node_set_local(node, CLDAG_RANGE(GROUP_SIZE, 1));
    return node;
}

/* Each device in turn, and then all of them, go on from where the last left the grid. */
static bool time_sweeps(cldag_context *context, cldag_graph *two_sweeps, struct trial *trial,
                        size_t *runs)
{
    bool done = true;
    for (size_t device = 0; done && device <= trial->devices; device++) {
        const bool is_alone = device < trial->devices;
        cldag_graph *const graph = cldag_graph_new(context);
        cldag_node *const loop = cldag_add_repeat(graph, two_sweeps, STENCIL_SWEEPS / 2);
        if (is_alone)
            cldag_node_pin(loop, device);
        done = measure(graph, REPEATS, is_alone ? &trial->alone[device] : &trial->together, runs);
        cldag_graph_free(graph);
    }
    return done;
}

static bool try_grid(cldag_context *context, cldag_program *program, struct grid *grid,
                     struct trial *trial)
{
    const cldag_shape shape = CLDAG_SHAPE(grid->rows, STENCIL_COLUMNS);
    cldag_buffer *const even = cldag_buffer_new(context, CLDAG_UINT, shape);
    cldag_buffer *const odd = cldag_buffer_new(context, CLDAG_UINT, shape);
    cldag_graph *const load = cldag_graph_new(context), *const save = cldag_graph_new(context);
    cldag_graph *const two_sweeps = cldag_graph_new(context);
    cldag_node_pin(cldag_add_upload(load, even, grid->cells), 0);
    add_sweep(two_sweeps, program, grid->rows, odd, even);
    const cldag_node *const sweep = add_sweep(two_sweeps, program, grid->rows, even, odd);
    cldag_add_download(save, even, grid->cells);

    size_t runs = 0;
    seed(grid);
    const bool right = run(load) && time_sweeps(context, two_sweeps, trial, &runs) && run(save) &&
                       check(grid, runs * STENCIL_SWEEPS);
    trial->devices_used = cldag_node_device_count(sweep);

    cldag_graph_free(load);
    cldag_graph_free(save);
    cldag_graph_free(two_sweeps);
    cldag_buffer_free(even);
    cldag_buffer_free(odd);
    return right;
}

static bool try_rows(cldag_context *context, cldag_program *program, size_t rows,
                     struct trial *trial)
{
    struct grid grid = {rows, malloc(rows * STENCIL_COLUMNS * sizeof(uint32_t)),
                        malloc(rows * sizeof(uint32_t))};
    const bool right = grid.cells && grid.column ? try_grid(context, program, &grid, trial)
                                                 : complain("out of memory");
    free(grid.cells);
    free(grid.column);
    return right;
}

/* Each of the two buffers takes at most an eighth of any device's memory. */
static size_t most_rows(const cldag_context *context)
{
    uint64_t rows = MOST_ROWS;
    for (size_t device = 0; device < cldag_device_count(context); device++) {
        const uint64_t room =
            cldag_device_memory(context, device) / 8 / (STENCIL_COLUMNS * sizeof(uint32_t));
        rows = room < rows ? room : rows;
    }
    return (size_t)rows;
}

bool try_stencil(cldag_context *context, cldag_program *program, struct trial *trial, size_t *rows)
{
    const size_t most = most_rows(context);
    trial->devices = cldag_device_count(context);
    for (*rows = GROWTH * trial->devices;; *rows = GROWTH * *rows < most ? GROWTH * *rows : most) {
        if (!try_rows(context, program, *rows, trial))
            return false;
        if (*rows >= most || trial_slowest(trial) >= enough_seconds)
            return true;
    }
}
