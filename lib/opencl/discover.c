#include "opencl/discover.h"

#include "base/hash.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <string.h>

enum { LIST_LIMIT = 256, INFO_SIZE = 1024, DRIVER_SHARE = 16 /* of a device's memory */ };

static const struct {
    const char *platform;
    struct quirks quirks;
} known_drivers[] = {
    {"NVIDIA CUDA",
     {.lanes_share_allocations = true,
      .inlines_local_variables = true,
      .understates_group_limit = true,
      .needs_parameters = true}},
    {"Portable Computing Language",
     {.lanes_share_allocations = true,
      .confuses_equal_kernels = true,
      .uses_given_memory = true,
      .compiles_for_binaries = true}},
    {"Oclgrind", {.reports_from_source = true}},
};

static cldag_device_kind kind_of(cl_device_type type)
{
    /* A simulator claims to be every kind at once. */
    type &= ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT;
    if (type == CL_DEVICE_TYPE_GPU)
        return CLDAG_DEVICE_GPU;
    return type == CL_DEVICE_TYPE_CPU ? CLDAG_DEVICE_CPU : CLDAG_DEVICE_OTHER;
}

static cldag_status identify(struct physical_device *device)
{
    static const cl_platform_info platform_facts[] = {CL_PLATFORM_NAME, CL_PLATFORM_VERSION};
    static const cl_device_info device_facts[] = {CL_DEVICE_NAME, CL_DEVICE_VENDOR,
                                                  CL_DEVICE_VERSION, CL_DRIVER_VERSION};
    char fact[INFO_SIZE];
    for (size_t i = 0; i < COUNT_OF(platform_facts); i++) {
        TRY(OPENCL_INFO(fact, clGetPlatformInfo, device->platform, platform_facts[i]));
        device->identity = hash_string(device->identity, fact);
    }
    for (size_t i = 0; i < COUNT_OF(device_facts); i++) {
        TRY(OPENCL_INFO(fact, clGetDeviceInfo, device->id, device_facts[i]));
        device->identity = hash_string(device->identity, fact);
    }
    return CLDAG_OK;
}

static cldag_status describe(cl_device_id id, struct device *device)
{
    char name[INFO_SIZE];
    cl_device_type type;
    cl_bool unified;
    cl_uint megahertz;
    cl_uint alignment_bits;
    TRY(OPENCL_INFO(name, clGetDeviceInfo, id, CL_DEVICE_NAME));
    TRY(OPENCL_INFO(type, clGetDeviceInfo, id, CL_DEVICE_TYPE));
    TRY(OPENCL_INFO(unified, clGetDeviceInfo, id, CL_DEVICE_HOST_UNIFIED_MEMORY));
    TRY(OPENCL_INFO(megahertz, clGetDeviceInfo, id, CL_DEVICE_MAX_CLOCK_FREQUENCY));
    TRY(OPENCL_INFO(device->compute_units, clGetDeviceInfo, id, CL_DEVICE_MAX_COMPUTE_UNITS));
    TRY(OPENCL_INFO(device->memory_bytes, clGetDeviceInfo, id, CL_DEVICE_GLOBAL_MEM_SIZE));
    TRY(OPENCL_INFO(device->largest_allocation, clGetDeviceInfo, id, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    TRY(OPENCL_INFO(alignment_bits, clGetDeviceInfo, id, CL_DEVICE_MEM_BASE_ADDR_ALIGN));
    device->window_alignment = alignment_bits / 8;
    device->memory_bytes -= device->memory_bytes / DRIVER_SHARE;
    (void)snprintf(device->name, sizeof device->name, "%.*s", DEVICE_NAME_SIZE - 1, name);
    device->kind = kind_of(type);
    device->uses_host_memory = unified;
    device_estimate(device, megahertz);
    return CLDAG_OK;
}

static cldag_status add_device(struct inventory *inventory, struct physical_device physical,
                               uint32_t platform)
{
    struct candidate_device candidate = {.platform = platform};
    char platform_name[INFO_SIZE], version[INFO_SIZE];
    TRY(describe(physical.id, &candidate.device));
    TRY(identify(&physical));
    TRY(OPENCL_INFO(platform_name, clGetPlatformInfo, physical.platform, CL_PLATFORM_NAME));
    TRY(OPENCL_INFO(version, clGetDeviceInfo, physical.id, CL_DRIVER_VERSION));
    (void)snprintf(physical.driver, sizeof physical.driver, "%.*s %.*s", DEVICE_NAME_SIZE / 2 - 1,
                   platform_name, DEVICE_NAME_SIZE / 2 - 1, version);
    for (size_t i = 0; i < COUNT_OF(known_drivers); i++)
        if (strcmp(platform_name, known_drivers[i].platform) == 0)
            physical.quirks = known_drivers[i].quirks;
    candidate.device.lanes_share_allocations = physical.quirks.lanes_share_allocations;
    candidate.device.overlaps_only_alike = physical.quirks.confuses_equal_kernels;
    TRY(ARRAY_PUSH(&inventory->candidates, candidate));
    return ARRAY_PUSH(&inventory->devices, physical);
}

cldag_status inventory_add(struct inventory *inventory, cl_device_id id)
{
    struct physical_device physical = {.id = id};
    TRY(OPENCL(clGetDeviceInfo, id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &physical.platform,
               nullptr));
    return add_device(inventory, physical, 0);
}

/* A platform that cannot list devices, such as a driver whose card is gone, has none. */
static cldag_status add_platform(struct inventory *inventory, cl_platform_id id, uint32_t platform,
                                 bool wants_gpus)
{
    cl_device_id ids[LIST_LIMIT];
    cl_uint count = 0;
    if (clGetDeviceIDs(id, CL_DEVICE_TYPE_ALL, LIST_LIMIT, ids, &count) != CL_SUCCESS)
        return CLDAG_OK;
    for (cl_uint i = 0; i < count && i < LIST_LIMIT; i++) {
        cl_device_type type;
        cl_bool available;
        cl_bool compiles;
        TRY(OPENCL_INFO(type, clGetDeviceInfo, ids[i], CL_DEVICE_TYPE));
        TRY(OPENCL_INFO(available, clGetDeviceInfo, ids[i], CL_DEVICE_AVAILABLE));
        TRY(OPENCL_INFO(compiles, clGetDeviceInfo, ids[i], CL_DEVICE_COMPILER_AVAILABLE));
        if (available && compiles && (kind_of(type) == CLDAG_DEVICE_GPU) == wants_gpus)
            TRY(add_device(inventory, (struct physical_device){.platform = id, .id = ids[i]},
                           platform));
    }
    return CLDAG_OK;
}

cldag_status discover(struct inventory *inventory)
{
    cl_platform_id platforms[LIST_LIMIT];
    cl_uint count = 0;
    const cl_int code = clGetPlatformIDs(LIST_LIMIT, platforms, &count);
    if (code != CL_PLATFORM_NOT_FOUND_KHR)
        TRY(opencl_status(code, "clGetPlatformIDs"));
    for (int gpus = 1; gpus >= 0; gpus--)
        for (cl_uint i = 0; i < count && i < LIST_LIMIT; i++)
            TRY(add_platform(inventory, platforms[i], i, gpus));
    if (inventory->devices.count == 0)
        return FAIL(CLDAG_ERROR_DEVICE,
                    "there is no OpenCL device; install your GPU's OpenCL driver, or PoCL for the "
                    "CPU (pocl-opencl-icd on Debian and Ubuntu)");
    for (uint32_t i = 0; i < inventory->devices.count; i++)
        select_spell(inventory->candidates.items, i, inventory->devices.items[i].selector);
    return CLDAG_OK;
}

void inventory_free(struct inventory *inventory)
{
    ARRAY_FREE(&inventory->candidates);
    ARRAY_FREE(&inventory->devices);
}
