/* Uploads and downloads. */
#include "api/edit.h"

static cldag_node *add_transfer(cldag_graph *graph, enum node_kind kind, cldag_buffer *buffer,
                                struct host_box place)
{
    struct addition addition = addition_begin(graph, kind);
    addition_needs_buffer(&addition, buffer);
    if (addition.status == CLDAG_OK)
        addition.status =
            graph_add_transfer(&graph->graph, kind, &buffer->buffer, &place, &addition.node);
    return addition_end(&addition);
}

cldag_node *cldag_add_upload(cldag_graph *graph, cldag_buffer *buffer, const void *host)
{
    return add_transfer(graph, NODE_UPLOAD, buffer, (struct host_box){.host = (void *)host});
}

cldag_node *cldag_add_download(cldag_graph *graph, cldag_buffer *buffer, void *host)
{
    return add_transfer(graph, NODE_DOWNLOAD, buffer, (struct host_box){.host = host});
}

cldag_node *cldag_add_upload_box(cldag_graph *graph, cldag_buffer *buffer, cldag_box box,
                                 const void *host, size_t row_pitch, size_t plane_pitch)
{
    return add_transfer(graph, NODE_UPLOAD, buffer,
                        (struct host_box){&box, (void *)host, row_pitch, plane_pitch});
}

cldag_node *cldag_add_download_box(cldag_graph *graph, cldag_buffer *buffer, cldag_box box,
                                   void *host, size_t row_pitch, size_t plane_pitch)
{
    return add_transfer(graph, NODE_DOWNLOAD, buffer,
                        (struct host_box){&box, host, row_pitch, plane_pitch});
}
