#include "api/handles.h"

/* Memory that one GPU's driver has pinned is as quick for that vendor's other cards. */
static uint32_t pinning_device(const cldag_context *context)
{
    const struct machine *const machine = context_machine(context);
    for (uint32_t device = 0; device < machine->device_count; device++)
        if (!machine->devices[device].uses_host_memory && machine_owns(machine, device))
            return device;
    return driver_first_device(&context->runner.driver, context->runner.driver.first_domain);
}

static cldag_status pin(cldag_context *context, size_t bytes, struct allocation *made)
{
    if (bytes > (uint64_t)BOX_VOLUME_LIMIT)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "%zu bytes are past the limit of 2^48; was the size negative?", bytes);
    TRY(ARRAY_RESERVE(&context->pinned, context->pinned.count + 1));
    TRY(allocation_on_host(&context->runner.driver, pinning_device(context),
                           (struct byte_range){0, bytes > 0 ? bytes : 1}, true, made));
    context->pinned.items[context->pinned.count++] = *made;
    return CLDAG_OK;
}

void *cldag_pinned_new(cldag_context *context, size_t bytes)
{
    struct allocation made = {};
    if (context_enter(context) != CLDAG_OK)
        return nullptr;
    (void)pin(context, bytes, &made);
    context_leave(context);
    return made.host;
}

void cldag_pinned_free(cldag_context *context, void *memory)
{
    if (!memory || context_enter(context) != CLDAG_OK)
        return;
    for (size_t i = context->pinned.count; i-- > 0;) {
        if (context->pinned.items[i].host == memory) {
            allocation_free(&context->runner.driver, pinning_device(context),
                            &context->pinned.items[i]);
            context->pinned.items[i] = context->pinned.items[--context->pinned.count];
            break;
        }
    }
    context_leave(context);
}

bool pinned_holds(const void *user, const void *host, size_t bytes)
{
    ARRAY_EACH (const struct allocation, pinned, &((const cldag_context *)user)->pinned) {
        const uintptr_t offset = (uintptr_t)host - (uintptr_t)pinned->host;
        if (offset < allocation_size(pinned) && bytes <= allocation_size(pinned) - offset)
            return true;
    }
    return false;
}

void pinned_free_all(cldag_context *context)
{
    ARRAY_EACH (struct allocation, allocation, &context->pinned)
        allocation_free(&context->runner.driver, pinning_device(context), allocation);
    ARRAY_FREE(&context->pinned);
}
