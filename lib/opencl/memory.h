/* Device memory and pinned host memory. Allocations only grow, and all zeros is an empty one. */
#ifndef CLDAG_OPENCL_MEMORY_H
#define CLDAG_OPENCL_MEMORY_H

#include "opencl/driver.h"

struct allocation {
    cl_mem memory;
    size_t begin, end; /* the bytes of its buffer that it holds */
    char *pinned;      /* where the host sees it, if it is pinned */
    unsigned growths;
};

/* Makes an allocation hold at least the bytes from `begin` to `end` of a buffer of `total`. It
 * keeps what it held, also on failure, and the rest is zeros. */
cldag_status allocation_cover(const struct driver *driver, uint32_t device,
                              struct allocation *allocation, size_t begin, size_t end,
                              size_t total);

/* Makes an allocation at least `bytes` of pinned host memory, with any contents. */
cldag_status allocation_pin(const struct driver *driver, uint32_t device,
                            struct allocation *allocation, size_t bytes);

void allocation_free(const struct driver *driver, uint32_t device, struct allocation *allocation);

#endif
