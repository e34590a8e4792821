/* Lists the machine's physical OpenCL devices. */
#ifndef CLDAG_OPENCL_DISCOVER_H
#define CLDAG_OPENCL_DISCOVER_H

#include "machine/select.h"
#include "opencl/call.h"

struct physical_device {
    cl_platform_id platform;
    cl_device_id id;
    bool inlines_local_variables; /* a kernel that declares some may be called by another */
};

/* The two lists correspond. GPUs come first. */
struct inventory {
    ARRAY(struct candidate_device) candidates;
    ARRAY(struct physical_device) devices;
};

/* Fails if there is no usable device. On failure too, the caller calls inventory_free. */
cldag_status discover(struct inventory *inventory);

void inventory_free(struct inventory *inventory);

#endif
