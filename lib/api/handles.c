#include "api/handles.h"

void handle_init(struct handle *handle, cldag_context *context, struct object *object,
                 void (*destroy)(struct object *))
{
    *object = (struct object){1, destroy};
    *handle = (struct handle){.context = context, .object = object};
}

void handle_open(struct handle *handle)
{
    handle->previous = &handle->context->handles;
    handle->next = handle->previous->next;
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
