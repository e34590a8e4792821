#include "api/handles.h"

void handle_open(struct handle *handle, cldag_context *context, struct object *object,
                 void (*destroy)(struct object *))
{
    *object = (struct object){1, destroy};
    *handle = (struct handle){context, object, &context->handles, context->handles.next};
    handle->previous->next = handle->next->previous = handle;
}

void handle_close(struct handle *handle)
{
    handle->previous->next = handle->next;
    handle->next->previous = handle->previous;
    object_release(handle->object);
}

void handle_free(struct handle *handle)
{
    cldag_context *const context = handle->context;
    if (context_enter(context) != CLDAG_OK)
        return;
    handle_close(handle);
    context_leave(context);
}

cldag_status handle_check(const struct handle *handle, const cldag_context *context,
                          const char *what)
{
    if (handle->context == context)
        return CLDAG_OK;
    return FAIL(CLDAG_ERROR_ARGUMENT, "the %s was made from another context than the graph", what);
}
