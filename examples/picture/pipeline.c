/* Blur, edges and a histogram as one graph. */
#include "../common/run.h"
#include "edges.h"

#include <stdio.h>

static const char source[] = {
#embed "kernels/edges.cl" suffix(, 0)
};

static int choose_white(void *, void *const *arguments)
{
    *(uint32_t *)arguments[1] = white_level(arguments[0]);
    return 0;
}

const cldag_node *add_edge_finder(cldag_context *context, cldag_graph *graph,
                                  const struct picture *picture, struct edges *edges)
{
    const cldag_shape shape = CLDAG_SHAPE(picture->rows, picture->columns);
    const cldag_range range = CLDAG_RANGE(picture->columns, picture->rows);
    const cldag_arg rows = cldag_int((int32_t)picture->rows);
    const cldag_arg columns = cldag_int((int32_t)picture->columns);

    cldag_program *program = cldag_program_from_source(context, source, nullptr);
    cldag_buffer *pixels = cldag_buffer_new(context, CLDAG_BYTES(2 * sizeof(uint16_t)), shape);
    cldag_buffer *grey = cldag_buffer_new(context, CLDAG_USHORT, shape);
    cldag_buffer *blurred = cldag_buffer_new(context, CLDAG_USHORT, shape);
    cldag_buffer *slopes = cldag_buffer_new(context, CLDAG_USHORT, shape);
    cldag_buffer *histogram = cldag_buffer_new(context, CLDAG_UINT, CLDAG_SHAPE(LEVELS));
    cldag_buffer *white = cldag_buffer_new(context, CLDAG_UINT, CLDAG_SHAPE(1));
    cldag_buffer *result = cldag_buffer_new(context, CLDAG_UCHAR, shape);
    cldag_buffer_set_name(slopes, "slopes");
    cldag_buffer_set_name(histogram, "histogram");

    cldag_add_upload(graph, pixels, picture->pixels);
    cldag_add_kernel(graph, program, "flatten", range, cldag_in(pixels, "[y][x]"),
                     cldag_overwrite(grey, "[y][x]"), columns);
    cldag_add_kernel(graph, program, "blur", range, cldag_in(grey, "[y-2..y+2][x-2..x+2]"),
                     cldag_overwrite(blurred, "[y][x]"), rows, columns);
    cldag_add_kernel(graph, program, "find_slopes", range,
                     cldag_in(blurred, "[y-1..y+1][x-1..x+1]"), cldag_overwrite(slopes, "[y][x]"),
                     rows, columns);

    /* Any pixel may count in any bin, so each device fills a histogram of its own. */
    cldag_add_fill(graph, histogram, cldag_uint(0));
    const cldag_node *count =
        cldag_add_kernel(graph, program, "count", range, cldag_in(slopes, "[y][x]"),
                         cldag_accumulate(histogram, CLDAG_SUM), columns);
    cldag_node *choose = cldag_add_host(graph, choose_white, nullptr, cldag_in(histogram, nullptr),
                                        cldag_overwrite(white, "[0]"));
    cldag_node_set_name(choose, "choose white");
    cldag_add_kernel(graph, program, "stretch", range, cldag_in(slopes, "[y][x]"),
                     cldag_overwrite(result, "[y][x]"), columns, cldag_value_of(white));
    cldag_add_download(graph, histogram, edges->histogram);
    cldag_add_download(graph, result, edges->pixels);
    return count;
}

bool find_edges(const struct picture *picture, struct edges *edges)
{
    cldag_context *context = cldag_context_new(nullptr);
    cldag_graph *graph = cldag_graph_new(context);
    const cldag_node *count = add_edge_finder(context, graph, picture, edges);
    const bool done = run(graph);
    if (done)
        printf("devices that counted: %zu\n", cldag_node_device_count(count));
    cldag_context_free(context);
    return done;
}
