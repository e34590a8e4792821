/* The entry points that the ICD loader and tests call to set the layer up. */
#include "layer/internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const cl_icd_dispatch *driver;

[[noreturn]] void give_up(const char *condition)
{
    fprintf(stderr, "test layer: %s does not hold\n", condition);
    abort();
}

void *resized(void *memory, size_t bytes)
{
    void *const moved = realloc(memory, bytes);
    REQUIRE(moved != nullptr);
    return moved;
}

void layer_request(void)
{
    /* A bare name finds the library that is linked already. */
    REQUIRE(setenv("OPENCL_LAYERS", "libtestlayer.so", 1) == 0);
}

bool layer_is_loaded(void)
{
    return driver != nullptr;
}

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION || (value && size < sizeof version))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, &version, sizeof version);
    if (size_ret)
        *size_ret = sizeof version;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *entries_ret,
                   const cl_icd_dispatch **dispatch_ret)
{
    /* The loader sends calls whose entries are empty straight to the driver. */
    static cl_icd_dispatch table;
    const cl_uint known_entries = sizeof table / sizeof table.clFlush;
    driver = target;
    intercept_enqueues(&table);
    intercept_objects(&table);
    intercept_programs(&table);
    intercept_questions(&table);
    intercept_waits(&table);
    *entries_ret = entries < known_entries ? entries : known_entries;
    *dispatch_ret = &table;
    return CL_SUCCESS;
}
