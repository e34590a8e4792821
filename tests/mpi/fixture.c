#include "mpi/fixture.h"

#include <stdio.h>
#include <string.h>

static const char source[] =
    "#define AT (get_global_id(1) * 64 + get_global_id(0))\n"
    "kernel void number(global uint *out, uint offset) { out[AT] = AT + offset; }\n"
    "kernel void mix_rows(global const uint *in, global uint *out)\n"
    "{ out[AT] = 3 * in[(AT + 95 * 64) % (96 * 64)] + in[AT] + 5 * in[(AT + 64) % (96 * 64)]; }\n"
    "struct padded { char small; uint large; };\n"
    "kernel void take(global uint *out, uint2 pair, struct padded padded)\n"
    "{ out[AT] = AT + pair.y + padded.large; }\n"
    "kernel void raise(global const uint *in, global uint *top) { atomic_max(top, in[AT]); }\n"
    "kernel void swap(global uint *a, global uint *b) { uint t = *a; *a = *b; *b = t; }\n"
    "kernel void measure(global uint *out) { out[AT] = get_local_size(0) * get_local_size(1); }\n"
    "kernel void shrink(global float *values) { values[get_global_id(0)] *= 0.75f; }\n";

struct fixture ranks_open(void)
{
    return ranks_open_with(1);
}

struct fixture ranks_open_with(int each)
{
    return fixture_on(world_context(each, "always"), source);
}

struct fixture alone_open(void)
{
    return fixture_open(1, source);
}

cldag_buffer *new_grid(const struct fixture *fixture)
{
    return cldag_buffer_new(fixture->context, CLDAG_UINT, CLDAG_SHAPE(ROWS, COLUMNS));
}

cldag_node *add_numbering(const struct fixture *fixture, cldag_buffer *grid, cldag_arg offset)
{
    return ADD_KERNEL(*fixture, "number", CLDAG_RANGE(COLUMNS, ROWS),
                      cldag_overwrite(grid, "[y][x]"), offset);
}

cldag_node *add_mixing(const struct fixture *fixture, cldag_graph *graph, cldag_buffer *grid,
                       cldag_buffer *spare)
{
    cldag_node *node = nullptr;
    for (int step = 0; step < 2; step++)
        node = cldag_add_kernel(graph, fixture->program, "mix_rows", CLDAG_RANGE(COLUMNS, ROWS),
                                cldag_in(step ? spare : grid, "[y-1..y+1 wrap][x]"),
                                cldag_overwrite(step ? grid : spare, "[y][x]"));
    return node;
}

void mix_serially(unsigned cells[CELLS])
{
    static unsigned old[CELLS];
    for (int step = 0; step < 2; step++) {
        memcpy(old, cells, sizeof old);
        for (size_t i = 0; i < CELLS; i++)
            cells[i] =
                3 * old[(i + CELLS - COLUMNS) % CELLS] + old[i] + 5 * old[(i + COLUMNS) % CELLS];
    }
}

void assert_numbered(struct fixture *fixture, cldag_buffer *grid, unsigned offset)
{
    unsigned found[CELLS] = {};
    fixture_read(fixture, grid, found);
    ASSERT_EACH(i, CELLS, found[i] == i + offset);
}

void assert_one_message(void)
{
    char first[1024];
    (void)snprintf(first, sizeof first, "%s", cldag_last_error());
    MPI_Bcast(first, sizeof first, MPI_CHAR, 0, MPI_COMM_WORLD);
    ck_assert_str_eq(cldag_last_error(), first);
}
