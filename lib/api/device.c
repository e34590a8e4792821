/* Facts about a context's devices. They never change, so no lock is needed. */
#include "api/handles.h"

size_t cldag_device_count(const cldag_context *context)
{
    return context ? context_machine(context)->device_count : 0;
}

static const struct device *find_device(const cldag_context *context, size_t device)
{
    return device < cldag_device_count(context) ? &context_machine(context)->devices[device]
                                                : nullptr;
}

const char *cldag_device_name(const cldag_context *context, size_t device)
{
    const struct device *const found = find_device(context, device);
    return found ? found->name : nullptr;
}

cldag_device_kind cldag_device_kind_of(const cldag_context *context, size_t device)
{
    const struct device *const found = find_device(context, device);
    return found ? found->kind : CLDAG_DEVICE_NONE;
}

size_t cldag_device_compute_units(const cldag_context *context, size_t device)
{
    const struct device *const found = find_device(context, device);
    return found ? found->compute_units : 0;
}

size_t cldag_device_rank(const cldag_context *context, size_t device)
{
    const struct device *const found = find_device(context, device);
    return found ? found->rank : 0;
}

uint64_t cldag_device_memory(const cldag_context *context, size_t device)
{
    const struct device *const found = find_device(context, device);
    return found ? found->memory_bytes : 0;
}

static const struct physical_device *find_physical(const cldag_context *context, size_t device)
{
    return find_device(context, device) && machine_owns(context_machine(context), (uint32_t)device)
               ? &context->runner.driver.devices[device].physical
               : nullptr;
}

const char *cldag_device_driver(const cldag_context *context, size_t device)
{
    const struct physical_device *const found = find_physical(context, device);
    return found ? found->driver : nullptr;
}

const char *cldag_device_selector(const cldag_context *context, size_t device)
{
    const struct physical_device *const found = find_physical(context, device);
    return found ? found->selector : nullptr;
}

size_t cldag_device_near_cores(const cldag_context *context, size_t device, char *list, size_t size)
{
    const struct physical_device *const found = find_physical(context, device);
    if (!list)
        size = 0;
    if (size > 0)
        *list = '\0';
    return found ? locality_list_cores(found->id, list, size) : 0;
}
