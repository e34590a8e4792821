#include "opencl/partition.h"

struct partition {
    cl_device_id device, *parts;
    uint32_t count;
};

static ARRAY(struct partition) partitions;

/* Leaves it without parts if the driver refuses. */
static cldag_status divide(struct partition *partition, uint32_t compute_units)
{
    cl_device_partition_property *properties;
    TRY(ALLOCATE(&properties, (size_t)partition->count + 3));
    properties[0] = CL_DEVICE_PARTITION_BY_COUNTS;
    for (uint32_t i = 0; i < partition->count; i++)
        properties[1 + i] = compute_units / partition->count;
    const cldag_status status = ALLOCATE(&partition->parts, partition->count);
    if (status == CLDAG_OK && clCreateSubDevices(partition->device, properties, partition->count,
                                                 partition->parts, nullptr) != CL_SUCCESS) {
        free(partition->parts);
        partition->parts = nullptr;
    }
    free(properties);
    return status;
}

cldag_status partition_find(cl_device_id device, uint32_t compute_units, uint32_t count,
                            const cl_device_id **parts)
{
    *parts = nullptr;
    ARRAY_EACH (const struct partition, known, &partitions)
        if (known->device == device && known->count == count)
            *parts = known->parts;
    if (*parts || count < 2 || count > compute_units)
        return CLDAG_OK;
    struct partition made = {.device = device, .count = count};
    TRY(ARRAY_RESERVE(&partitions, partitions.count + 1));
    TRY(divide(&made, compute_units));
    if (made.parts)
        partitions.items[partitions.count++] = made;
    *parts = made.parts;
    return CLDAG_OK;
}
