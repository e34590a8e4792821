/* Device memory and host memory. All zeros is an empty allocation. */
#ifndef CLDAG_OPENCL_MEMORY_H
#define CLDAG_OPENCL_MEMORY_H

#include "geometry/stride.h"
#include "opencl/driver.h"

struct allocation {
    cl_mem memory;           /* if it is on the host, what pins it, or NULL */
    struct byte_range bytes; /* of its buffer, that it holds */
    char *host;              /* if it is on the host, or on a device that uses given memory */
    size_t offset;           /* of the first of those in `memory` and from `host` */
    bool is_on_device;
    bool borrows_memory, borrows_host; /* from another, which must outlive it */
};

static inline size_t allocation_size(const struct allocation *allocation)
{
    return allocation->bytes.end - allocation->bytes.begin;
}

/* The byte of its buffer that its memory starts at. It wraps round if that is below 0. */
static inline size_t allocation_origin(const struct allocation *allocation)
{
    return allocation->bytes.begin - allocation->offset;
}

/* Some of another's memory, from `offset` on. */
static inline struct allocation allocation_within(const struct allocation *whole, size_t offset,
                                                  struct byte_range bytes)
{
    return (struct allocation){whole->memory, bytes, whole->host, offset, true, true, true};
}

static inline bool allocation_covers(const struct allocation *allocation, struct byte_range bytes)
{
    return bytes.begin == bytes.end ||
           (allocation->bytes.begin <= bytes.begin && bytes.end <= allocation->bytes.end);
}

/* Each of these five fills an empty allocation, and leaves it empty on failure. */

/* With zeros. The number of bytes is a multiple of 4. */
cldag_status allocation_on_device(const struct driver *driver, uint32_t device,
                                  struct byte_range bytes, struct allocation *made);

/* On the device, with any contents. */
cldag_status allocation_unset(const struct driver *driver, uint32_t device, struct byte_range bytes,
                              struct allocation *made);

/* With any contents. If asked, it is pinned where that is of use to the device. */
cldag_status allocation_on_host(const struct driver *driver, uint32_t device,
                                struct byte_range bytes, bool pins, struct allocation *made);

/* As the same bytes as `part`, but with a cl_mem of its own that starts with them. */
cldag_status allocation_view(const struct allocation *part, struct allocation *made);

/* As the first `size` bytes of the user's memory. */
cldag_status allocation_adopt(const struct driver *driver, uint32_t device, cl_mem memory,
                              size_t size, struct allocation *made);

/* Copies the bytes that both hold, and waits. */
cldag_status allocation_take_over(const struct driver *driver, uint32_t device,
                                  const struct allocation *to, const struct allocation *from);

void allocation_free(const struct driver *driver, uint32_t device, struct allocation *allocation);

#endif
