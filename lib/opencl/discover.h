/* Lists the machine's physical OpenCL devices. */
#ifndef CLDAG_OPENCL_DISCOVER_H
#define CLDAG_OPENCL_DISCOVER_H

#include "machine/select.h"
#include "opencl/call.h"

/* Where a driver has been shown to do more than OpenCL promises, or less. */
struct quirks {
    bool lanes_share_allocations;
    bool inlines_local_variables; /* a kernel that declares some may be called by another */
    bool understates_group_limit; /* it says 256 for every kernel, and runs larger groups */
    bool needs_parameters;        /* it cannot build argument info for a kernel that has none */
    /* It counts the users of loaded code by the kernel's text, and aborts when two launches of one
     * text but different shapes overlap. */
    bool confuses_equal_kernels;
    bool uses_given_memory; /* on a CPU, the host pointer of a buffer is that buffer at all times */
    bool compiles_for_binaries; /* asking for one compiles a generic form of every kernel */
    bool reports_from_source;   /* it quotes the faulty line, unless the program was a binary */
};

struct physical_device {
    cl_platform_id platform;
    cl_device_id id;
    uint64_t identity; /* a hash of the names and versions of the device and its driver */
    struct quirks quirks;
    char driver[DEVICE_NAME_SIZE]; /* its name and version */
    char selector[SELECTOR_SIZE];  /* empty unless `discover` found it */
};

/* The two lists correspond. GPUs come first. */
struct inventory {
    ARRAY(struct candidate_device) candidates;
    ARRAY(struct physical_device) devices;
};

/* Fails if there is no usable device. On failure too, the caller calls inventory_free. */
cldag_status discover(struct inventory *inventory);

/* Adds one device, as if it were alone on the first platform. */
cldag_status inventory_add(struct inventory *inventory, cl_device_id id);

void inventory_free(struct inventory *inventory);

#endif
