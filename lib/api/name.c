/* Names change no plan, so unlike other edits they need not wait for queued runs. */
#include "graph/name.h"

#include "api/edit.h"

void cldag_node_set_name(cldag_node *node, const char *name)
{
    if (!node) {
        (void)refuse_null(HANDLE_NODE);
    } else if (context_enter(graph_context(node->graph)) == CLDAG_OK) {
        graph_context(node->graph)->names_given++;
        edit_end(node->graph, node_set_name(node, name));
    }
}

cldag_status cldag_buffer_set_name(cldag_buffer *buffer, const char *name)
{
    if (!buffer)
        return refuse_null(HANDLE_BUFFER);
    cldag_context *const context = buffer->handle.context;
    TRY(context_enter(context));
    context->names_given++;
    const cldag_status status = buffer_set_name(&buffer->buffer, name);
    context_leave(context);
    return status;
}
