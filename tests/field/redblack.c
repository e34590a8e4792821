#include "field/redblack.h"

#include "field/rig.h"
#include "support/random.h"

#include <stdlib.h>

static const char source[] =
    "kernel void relax(global float *u, int rows, int columns, int colour) {\n"
    "    int y = get_global_id(1), x = 2 * get_global_id(0) + ((y + colour) & 1);\n"
    "    if (x < 1 || y < 1 || x > columns - 2 || y > rows - 2) return;\n"
    "    int i = y * columns + x;\n"
    "    u[i] = 0.25f * ((u[i - 1] + u[i + 1]) + (u[i - columns] + u[i + columns]));\n"
    "}\n";

cldag_program *redblack_build(cldag_context *context)
{
    return cldag_program_from_source(context, source, nullptr);
}

static void relax_serially(float *u, int rows, int columns, int colour)
{
    for (int y = 1; y < rows - 1; y++)
        for (int x = 2 - (y + colour) % 2; x < columns - 1; x += 2) {
            const int i = y * columns + x;
            u[i] = 0.25F * ((u[i - 1] + u[i + 1]) + (u[i - columns] + u[i + columns]));
        }
}

cldag_node *assert_redblack_is_exact(cldag_context *context, cldag_program *program, int rows,
                                     int columns, size_t iterations)
{
    const size_t cells = (size_t)rows * (size_t)columns;
    float *const actual = calloc(2 * cells, sizeof *actual);
    ck_assert_ptr_nonnull(actual);
    float *const expected = actual + cells;
    uint64_t seed = cells;
    for (size_t i = 0; i < cells; i++)
        actual[i] = expected[i] = (float)random_between(&seed, 1000, 1000000) / 7;
    for (size_t sweep = 0; sweep < 2 * iterations; sweep++)
        relax_serially(expected, rows, columns, (int)(sweep % 2));

    cldag_buffer *const grid = cldag_buffer_new(context, CLDAG_FLOAT, CLDAG_SHAPE(rows, columns));
    cldag_graph *const body = cldag_graph_new(context), *const solve = cldag_graph_new(context);
    cldag_node *sweep = nullptr;
    for (int colour = 0; colour < 2; colour++)
        sweep = cldag_add_kernel(body, program, "relax", CLDAG_RANGE((columns + 1) / 2, rows),
                                 cldag_inout(grid, "[y-1..y+1][*]", "[y][*]"), cldag_int(rows),
                                 cldag_int(columns), cldag_int(colour));
    cldag_add_upload(solve, grid, actual);
    cldag_add_repeat(solve, body, iterations);
    cldag_add_download(solve, grid, actual);
    ASSERT_OK(cldag_run(solve));

    ASSERT_SAME_WORDS(actual, expected, cells);
    free(actual);
    return sweep;
}
