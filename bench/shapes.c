#include "shapes.h"

#include <stdio.h>
#include <string.h>

static const char source[] = {
#embed "bench/shapes.cl" suffix(, 0)
};

enum { ITEMS = 16, WIDTH = 16, TILE = 4, TILES = 32, SIDE = TILE * TILES };
static_assert(2 * WIDTH <= MOST_SHAPE_BUFFERS && SIDE * SIDE <= MOST_SHAPE_VALUES, "room");

cldag_program *shapes_program(cldag_context *context)
{
    char options[32];
    snprintf(options, sizeof options, "-DSIDE=%d", SIDE);
    return cldag_program_from_source(context, source, options);
}

static void add_chain(cldag_graph *graph, cldag_program *program, cldag_buffer *const *buffers,
                      uint32_t index)
{
    cldag_add_kernel(graph, program, "chain", CLDAG_RANGE(ITEMS),
                     cldag_inout(buffers[0], "[x]", "[x]"), cldag_uint(index));
}

static void apply_chain(uint32_t *values, uint32_t index)
{
    for (size_t i = 0; i < ITEMS; i++)
        values[i] = 3 * values[i] + index;
}

/* A ring of buffers, each step of which goes from one of two sets to the other. */
struct stencil {
    size_t left, middle, right, next;
    uint32_t step;
};

static struct stencil stencil_at(uint32_t index)
{
    const uint32_t step = index / WIDTH, x = index % WIDTH, from = step % 2 * WIDTH;
    return (struct stencil){from + (x + WIDTH - 1) % WIDTH, from + x, from + (x + 1) % WIDTH,
                            WIDTH - from + x, step};
}

static void add_stencil(cldag_graph *graph, cldag_program *program, cldag_buffer *const *buffers,
                        uint32_t index)
{
    const struct stencil at = stencil_at(index);
    cldag_add_kernel(graph, program, "stencil", CLDAG_RANGE(ITEMS),
                     cldag_in(buffers[at.left], "[x]"), cldag_in(buffers[at.middle], "[x]"),
                     cldag_in(buffers[at.right], "[x]"), cldag_out(buffers[at.next], "[x]"),
                     cldag_uint(at.step));
}

static void apply_stencil(uint32_t *values, uint32_t index)
{
    const struct stencil at = stencil_at(index);
    for (uint32_t *item = values; item < values + ITEMS; item++)
        item[at.next * ITEMS] = 3 * item[at.left * ITEMS] + 5 * item[at.middle * ITEMS] +
                                7 * item[at.right * ITEMS] + at.step;
}

/* Sweeps over the tiles of one buffer by rows. Each reads the tile before it in its row. */
struct tile {
    int32_t top, left, other;
};

static struct tile tile_at(uint32_t index)
{
    const int32_t left = (int32_t)(index % TILES * TILE);
    return (struct tile){(int32_t)(index / TILES % TILES * TILE), left,
                         (left + SIDE - TILE) % SIDE};
}

static void add_tile(cldag_graph *graph, cldag_program *program, cldag_buffer *const *buffers,
                     uint32_t index)
{
    const struct tile at = tile_at(index);
    cldag_add_kernel(
        graph, program, "tiles", CLDAG_RANGE(TILE, TILE),
        cldag_inout(buffers[0], "[$top+y][$left+x] | [$top+y][$other+x]", "[$top+y][$left+x]"),
        cldag_int(at.top), cldag_int(at.left), cldag_int(at.other));
}

static void apply_tile(uint32_t *values, uint32_t index)
{
    const struct tile at = tile_at(index);
    for (size_t y = 0; y < TILE; y++) {
        for (size_t x = 0; x < TILE; x++) {
            uint32_t *row = values + ((size_t)at.top + y) * SIDE + x;
            row[at.left] = 3 * row[at.left] + 2 * row[at.other] + 1;
        }
    }
}

const struct shape *shape_find(const char *name)
{
    static const struct shape shapes[] = {
        {"chain", 1, {1, {ITEMS, 1, 1}}, add_chain, apply_chain},
        {"stencil", (size_t)2 * WIDTH, {1, {ITEMS, 1, 1}}, add_stencil, apply_stencil},
        {"tiles", 1, {2, {SIDE, SIDE, 1}}, add_tile, apply_tile},
    };
    for (size_t i = 0; i < sizeof shapes / sizeof shapes[0]; i++)
        if (strcmp(name, shapes[i].name) == 0)
            return &shapes[i];
    return nullptr;
}
