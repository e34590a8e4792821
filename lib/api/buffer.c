#include "api/handles.h"

#include <cldag_opencl.h>

static void destroy(struct object *object)
{
    cldag_buffer *const buffer = CONTAINER_OF(object, cldag_buffer, buffer.object);
    struct runner *const runner = &buffer->handle.context->runner;
    for (uint32_t device = 0; device < runner->driver.machine.device_count; device++)
        residence_release(&runner->residences[device], &buffer->tenants[device]);
    region_map_free(&buffer->buffer.layout);
    region_map_free(&buffer->doubt);
    free(buffer->buffer.name);
    free(buffer);
}

cldag_status buffer_make(cldag_context *context, cldag_type type, const cldag_shape *shape,
                         cldag_buffer **made)
{
    struct buffer described = {};
    TRY(buffer_describe(&described, type, shape));
    *made = calloc(1, sizeof **made + cldag_device_count(context) * sizeof(struct tenant));
    if (!*made)
        return FAIL_NO_MEMORY();
    (*made)->buffer = described;
    handle_init(&(*made)->handle, context, &(*made)->buffer.object, destroy);
    return CLDAG_OK;
}

static cldag_status adopt(cldag_buffer *buffer, cl_mem memory)
{
    struct buffer *const described = &buffer->buffer;
    described->is_external = true;
    TRY(residence_adopt(&buffer->handle.context->runner.residences[0], &buffer->tenants[0], memory,
                        (size_t)box_volume(&described->extent) * described->element_size));
    return region_map_set(&described->layout, &described->extent,
                          packed_of(context_machine(buffer->handle.context), 0));
}

/* `memory` is NULL for a buffer of cldag's own. */
static cldag_buffer *buffer_new(cldag_context *context, cldag_type type, const cldag_shape *shape,
                                const cl_mem *memory)
{
    cldag_buffer *buffer = nullptr;
    if (context_enter(context) != CLDAG_OK)
        return null_handle(HANDLE_BUFFER);
    cldag_status status = buffer_make(context, type, shape, &buffer);
    if (status == CLDAG_OK && memory)
        status = adopt(buffer, *memory);
    if (status == CLDAG_OK) {
        buffer->buffer.number = context->buffers_made++;
        handle_open(&buffer->handle);
    } else if (buffer) {
        destroy(&buffer->buffer.object);
    }
    context_leave(context);
    return status == CLDAG_OK ? buffer : null_handle(HANDLE_BUFFER);
}

cldag_buffer *cldag_buffer_new(cldag_context *context, cldag_type type, cldag_shape shape)
{
    return buffer_new(context, type, &shape, nullptr);
}

cldag_buffer *cldag_buffer_wrap(cldag_context *context, cl_mem memory, cldag_type type,
                                cldag_shape shape)
{
    return buffer_new(context, type, &shape, &memory);
}

void cldag_buffer_free(cldag_buffer *buffer)
{
    if (buffer)
        handle_free(&buffer->handle);
}
