#include "schedule/works.h"

static cldag_arg anywhere(cldag_buffer *buffer)
{
    return cldag_inout(buffer, nullptr, nullptr);
}

cldag_node *add_update(struct graph *graph, cldag_buffer *buffer, size_t count)
{
    return ADD_KERNEL(graph, CLDAG_RANGE(count), cldag_inout(buffer, "[x]", "[x]"));
}

cldag_node *add_vector_sum(struct graph *graph, size_t count)
{
    cldag_buffer *const a = imagined_buffer(CLDAG_SHAPE(count));
    cldag_buffer *const b = imagined_buffer(CLDAG_SHAPE(count));
    cldag_buffer *const sum = imagined_buffer(CLDAG_SHAPE(count));
    add_upload(graph, a);
    add_upload(graph, b);
    cldag_node *const node = ADD_KERNEL(graph, CLDAG_RANGE(count), cldag_in(a, "[x]"),
                                        cldag_in(b, "[x]"), cldag_overwrite(sum, "[x]"));
    add_download(graph, sum);
    return node;
}

cldag_node *add_stencil_loop(struct graph *graph, size_t side, uint64_t times)
{
    cldag_buffer *const grids[] = {imagined_buffer(CLDAG_SHAPE(side, side)),
                                   imagined_buffer(CLDAG_SHAPE(side, side))};
    struct graph *const body = imagined_graph();
    cldag_node *node = nullptr;
    for (int i = 0; i < 2; i++)
        node = ADD_KERNEL(body, CLDAG_RANGE(side, side), cldag_in(grids[i], "[y-1..y+1][x-1..x+1]"),
                          cldag_out(grids[1 - i], "[y][x]"));
    add_repeat(graph, body, times);
    return node;
}

cldag_node *add_chains(struct graph *graph, size_t chains, size_t length, size_t items)
{
    cldag_node *node = nullptr;
    for (size_t chain = 0; chain < chains; chain++) {
        cldag_buffer *const buffer = imagined_buffer(CLDAG_SHAPE(items));
        for (size_t i = 0; i < length; i++)
            node = ADD_KERNEL(graph, CLDAG_RANGE(items), anywhere(buffer));
    }
    return node;
}

/* Three arguments each, so that all are of one class. */
static cldag_node *add_tile_step(struct graph *graph, size_t side, cldag_buffer *changed,
                                 cldag_buffer *a, cldag_buffer *b)
{
    return ADD_KERNEL(graph, CLDAG_RANGE(side, side), anywhere(changed), cldag_in(a, nullptr),
                      cldag_in(b, nullptr));
}

cldag_node *add_cholesky(struct graph *graph, size_t tiles, size_t side)
{
    enum { MOST_TILES = 64 };
    static cldag_buffer *tile[MOST_TILES][MOST_TILES];
    ck_assert_uint_le(tiles, MOST_TILES);
    for (size_t i = 0; i < tiles; i++)
        for (size_t j = 0; j <= i; j++)
            tile[i][j] = imagined_buffer(CLDAG_SHAPE(side, side));
    cldag_node *node = nullptr;
    for (size_t k = 0; k < tiles; k++) {
        for (size_t i = k; i < tiles; i++)
            node = add_tile_step(graph, side, tile[i][k], tile[k][k], tile[k][k]);
        for (size_t i = k + 1; i < tiles; i++)
            for (size_t j = k + 1; j <= i; j++)
                add_tile_step(graph, side, tile[i][j], tile[i][k], tile[j][k]);
    }
    return node;
}

cldag_node *add_alternating_passes(struct graph *graph, size_t side, uint64_t times)
{
    cldag_buffer *const grid = imagined_buffer(CLDAG_SHAPE(side, side));
    struct graph *const body = imagined_graph();
    ADD_KERNEL(body, CLDAG_RANGE(side, side), cldag_inout(grid, "[y][*]", "[y][x]"));
    cldag_node *const node =
        ADD_KERNEL(body, CLDAG_RANGE(side, side), cldag_inout(grid, "[*][x]", "[y][x]"));
    add_repeat(graph, body, times);
    return node;
}

cldag_node *add_descent(struct graph *graph, size_t count, uint64_t times)
{
    cldag_buffer *const vector = imagined_buffer(CLDAG_SHAPE(count));
    cldag_buffer *const norm = imagined_buffer(CLDAG_SHAPE(1));
    struct graph *const body = imagined_graph();
    cldag_node *const node = ADD_KERNEL(body, CLDAG_RANGE(count), cldag_inout(vector, "[x]", "[x]"),
                                        cldag_in(norm, nullptr));
    add_dot(body, norm, vector, vector);
    add_repeat(graph, body, times);
    return node;
}
