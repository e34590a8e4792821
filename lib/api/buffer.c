#include "api/handles.h"

static void destroy(struct object *object)
{
    cldag_buffer *const buffer = CONTAINER_OF(object, cldag_buffer, buffer.object);
    const struct driver *const driver = &buffer->handle.context->runner.driver;
    for (uint32_t device = 0; device < driver->machine.device_count; device++)
        allocation_free(driver, device, &buffer->slabs[device]);
    region_map_free(&buffer->buffer.layout);
    region_map_free(&buffer->doubt);
    free(buffer);
}

static cldag_status make(cldag_context *context, cldag_type type, const cldag_shape *shape,
                         cldag_buffer **made)
{
    struct buffer described = {0};
    TRY(buffer_describe(&described, type, shape));
    *made = calloc(1, sizeof **made + cldag_device_count(context) * sizeof(struct allocation));
    if (!*made)
        return FAIL_NO_MEMORY();
    (*made)->buffer = described;
    handle_open(&(*made)->handle, context, &(*made)->buffer.object, destroy);
    return CLDAG_OK;
}

cldag_buffer *cldag_buffer_new(cldag_context *context, cldag_type type, cldag_shape shape)
{
    cldag_buffer *buffer = NULL;
    if (context_enter(context) != CLDAG_OK)
        return NULL;
    (void)make(context, type, &shape, &buffer);
    context_leave(context);
    return buffer;
}

void cldag_buffer_free(cldag_buffer *buffer)
{
    if (buffer)
        handle_free(&buffer->handle);
}
