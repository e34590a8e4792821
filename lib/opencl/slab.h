/* What one device has of one buffer. A byte is in the resident allocation if that covers it, else
 * in the backing on the host if that does, and else it is zero. All zeros is an empty slab.
 *
 * These keep the contents, also on failure. */
#ifndef CLDAG_OPENCL_SLAB_H
#define CLDAG_OPENCL_SLAB_H

#include "opencl/memory.h"

struct slab {
    struct allocation resident, backing;
    unsigned growths;
};

/* Some bytes that are wanted of a buffer of `total`. */
struct slab_demand {
    struct byte_range bytes;
    size_t total;
};

/* What an allocation must grow to. */
struct byte_range allocation_hull(const struct allocation *allocation, struct byte_range bytes);

/* Makes them resident, as well as those that are. It may take up to `spare` bytes more. */
cldag_status slab_cover(const struct driver *driver, uint32_t device, struct slab *slab,
                        struct slab_demand demand, size_t spare);

/* Makes a part of `whole`, which has zeros there, the resident allocation for all the buffer's
 * `bytes`. */
cldag_status slab_move_within(const struct driver *driver, uint32_t device, struct slab *slab,
                              const struct allocation *whole, size_t offset,
                              struct byte_range bytes);

/* Whether the backing alone has them. */
bool slab_is_backed(const struct slab *slab, struct byte_range bytes, bool is_pinned);

/* Makes that so, which frees the device's memory. */
cldag_status slab_back(const struct driver *driver, uint32_t device, struct slab *slab,
                       struct slab_demand demand, bool pins);

#endif
