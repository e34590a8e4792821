/* Prepares and examines, on its device, a copy that stands in for a buffer in a trial launch. The
 * copy holds some of the real elements, on a ground of a known pattern. */
#ifndef CLDAG_OPENCL_INSPECT_H
#define CLDAG_OPENCL_INSPECT_H

#include "opencl/queue.h"

enum inspection_step {
    /* These take one run of whole 64-bit words. */
    INSPECT_LAY,  /* writes the ground */
    INSPECT_SCAN, /* looks for bytes that differ from it */

    INSPECT_LOAD, /* copies from the slab */
    INSPECT_PAD,  /* writes the usual ground, except to the first byte of each element */
    /* These two put the ground back. */
    INSPECT_COMPARE, /* looks for bytes that differ from the slab's */
    INSPECT_DIGEST   /* adds a hash of the bytes to the findings */
};

/* The findings are 32-bit words: the digest, and then for each slot, the first changed byte. */
constexpr uint32_t NO_CHANGE = UINT32_MAX;
constexpr uint32_t FAR_CHANGE = UINT32_MAX - 1;

/* As the kernel takes it. Places are bytes of the copy's memory. */
struct inspection {
    cl_ulong step, slot;
    cl_ulong offset, run_bytes, runs, planes, run_pitch, plane_pitch;
    cl_ulong slab_shift;         /* from a place in the copy to the same in the slab */
    cl_ulong usual, other, turn; /* the ground is `other` before `turn`, and else `usual` */
    cl_ulong grain;              /* up to 63 times this varies each word of `other` */
    cl_ulong first_watched;      /* from which the findings count */
    cl_ulong element_size;
};

struct inspected {
    cl_mem copy, slab, findings; /* the slab may be NULL unless the step reads it */
};

cldag_status queue_inspect(struct driver *driver, uint32_t device, cl_command_queue queue,
                           struct inspected memory, const struct inspection *inspection);

#endif
