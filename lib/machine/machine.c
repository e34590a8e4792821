#include "machine/machine.h"

#include "base/array.h"
#include "machine/packed_set.h"

/* OpenCL reports no bandwidths. */
void device_estimate(struct device *device, uint32_t megahertz)
{
    const bool is_gpu = device->kind == CLDAG_DEVICE_GPU;
    const bool is_discrete = is_gpu && !device->uses_host_memory;
    const double bytes_per_cycle = is_discrete ? 10 : 1;
    const double hertz = device->kind == CLDAG_DEVICE_CPU || megahertz == 0 ? 5e9 : megahertz * 1e6;
    device->bytes_per_second = device->compute_units * bytes_per_cycle * hertz;
    device->parallel_items = device->compute_units * (is_gpu ? 2048.0 : 1);

    double *const gauges = device->gauges;
    gauges[GAUGE_SUBMIT] = is_gpu ? 4e-6 : 1e-6;
    gauges[GAUGE_LATENCY] = is_gpu ? 12e-6 : 20e-6;
    gauges[GAUGE_SMALL_COPY] = 3e-6;
    gauges[GAUGE_HOST] = gauges[GAUGE_PAGEABLE] = 1 / 8e9;
    gauges[GAUGE_UPLOAD] = gauges[GAUGE_DOWNLOAD] = is_discrete ? 1 / 24e9 : gauges[GAUGE_HOST];
    gauges[GAUGE_LOCAL] = is_gpu ? 2 / device->bytes_per_second : gauges[GAUGE_HOST];
}

cldag_status machine_copy(struct machine *copy, const struct machine *original, uint32_t count)
{
    *copy = *original;
    copy->sets = nullptr;
    copy->device_count = count;
    TRY(ALLOCATE(&copy->devices, count));
    for (uint32_t i = 0; i < count && i < original->device_count; i++)
        copy->devices[i] = original->devices[i];
    return count > SET_WORD_BITS ? set_table_new(count, &copy->sets) : CLDAG_OK;
}

cldag_status machine_resize(struct machine *machine, uint32_t count)
{
    struct machine resized;
    const cldag_status status = machine_copy(&resized, machine, count);
    machine_free(status == CLDAG_OK ? machine : &resized);
    if (status == CLDAG_OK)
        *machine = resized;
    return status;
}

void machine_free(struct machine *machine)
{
    free(machine->devices);
    set_table_free(machine->sets);
    machine->devices = nullptr;
    machine->sets = nullptr;
    machine->device_count = 0;
}

void machine_size_host(struct machine *machine, uint32_t cores, uint64_t memory_bytes)
{
    /* Both directions together leave a quarter of the cores to the submitting threads. */
    uint32_t cards = 0;
    for (uint32_t i = 0; i < machine->device_count; i++)
        cards += !machine->devices[i].uses_host_memory;
    const uint32_t sharers = cards > 0 ? cards : machine->device_count;
    const uint32_t copiers = sharers > 0 ? cores * 3 / 8 / sharers : 0;
    machine->copiers = copiers > COPIER_LIMIT ? COPIER_LIMIT : copiers + (copiers == 0);
    machine->block_bytes = 2 << 20;
    machine->host_bytes = memory_bytes;
    machine->pinnable_bytes = memory_bytes / 4;
}
