/* Device memory and pinned host memory. Allocations only grow, and all zeros is an empty one. */
#ifndef CLDAG_OPENCL_MEMORY_H
#define CLDAG_OPENCL_MEMORY_H

#include "opencl/driver.h"

struct allocation {
    cl_mem memory;
    size_t begin, end; /* the bytes of its buffer that it holds */
    char *host;        /* if it is host memory; `memory` is then what pins it, or NULL */
    unsigned growths;
};

/* Makes an allocation hold at least the bytes from `begin` to `end` of a buffer of `total`. It
 * keeps what it held, also on failure, and the rest is zeros. */
cldag_status allocation_cover(const struct driver *driver, uint32_t device,
                              struct allocation *allocation, size_t begin, size_t end,
                              size_t total);

/* Makes an allocation at least `bytes` of host memory, with any contents. If asked, it is pinned
 * where that is of use to the device. */
cldag_status allocation_on_host(const struct driver *driver, uint32_t device,
                                struct allocation *allocation, size_t bytes, bool pins);

/* Makes an empty allocation the first `bytes` of the user's memory. */
cldag_status allocation_adopt(const struct driver *driver, uint32_t device,
                              struct allocation *allocation, cl_mem memory, size_t bytes);

void allocation_free(const struct driver *driver, uint32_t device, struct allocation *allocation);

#endif
