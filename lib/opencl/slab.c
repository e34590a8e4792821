#include "opencl/slab.h"

#include "base/integer.h"

#include <string.h>

enum { TIGHT_GROWTHS = 3 };

struct byte_range allocation_hull(const struct allocation *allocation, struct byte_range bytes)
{
    const struct byte_range held = allocation->bytes;
    if (held.begin == held.end || bytes.begin == bytes.end)
        return held.begin == held.end ? bytes : held;
    return (struct byte_range){min_size(held.begin, bytes.begin), max_size(held.end, bytes.end)};
}

/* A slab that keeps growing gets room to spare, so that the copying stays linear. */
static struct byte_range widen(const struct slab *slab, const struct allocation *old,
                               struct slab_demand demand, size_t spare)
{
    const struct byte_range hull = allocation_hull(old, demand.bytes);
    const size_t extra = allocation_size(old) / 2;
    if (slab->growths < TIGHT_GROWTHS || extra == 0 || 2 * (extra + ORIGIN_ALIGNMENT) > spare)
        return hull;
    return byte_range_around(
        hull.begin < old->bytes.begin ? hull.begin - min_size(extra, hull.begin) : hull.begin,
        hull.end > old->bytes.end ? min_size(hull.end + extra, demand.total) : hull.end);
}

static cldag_status inherit(const struct driver *driver, uint32_t device, const struct slab *slab,
                            struct allocation *heir)
{
    cldag_status status = CLDAG_OK;
    if (heir != &slab->backing)
        status = allocation_take_over(driver, device, heir, &slab->backing);
    if (status == CLDAG_OK)
        status = allocation_take_over(driver, device, heir, &slab->resident);
    if (status != CLDAG_OK && heir != &slab->backing)
        allocation_free(driver, device, heir);
    return driver_blame(driver, device, status);
}

static cldag_status move_to(const struct driver *driver, uint32_t device, struct slab *slab,
                            struct allocation *made)
{
    TRY(inherit(driver, device, slab, made));
    allocation_free(driver, device, &slab->resident);
    slab->resident = *made;
    slab->growths++;
    if (allocation_covers(made, slab->backing.bytes))
        allocation_free(driver, device, &slab->backing);
    return CLDAG_OK;
}

cldag_status slab_cover(const struct driver *driver, uint32_t device, struct slab *slab,
                        struct slab_demand demand, size_t spare)
{
    if (allocation_covers(&slab->resident, demand.bytes))
        return CLDAG_OK;
    struct allocation grown;
    TRY(allocation_on_device(driver, device, widen(slab, &slab->resident, demand, spare), &grown));
    return move_to(driver, device, slab, &grown);
}

cldag_status slab_move_within(const struct driver *driver, uint32_t device, struct slab *slab,
                              const struct allocation *whole, size_t offset,
                              struct byte_range bytes)
{
    struct allocation part = allocation_within(whole, offset, bytes);
    return move_to(driver, device, slab, &part);
}

bool slab_is_backed(const struct slab *slab, struct byte_range bytes, bool is_pinned)
{
    return !slab->resident.memory && allocation_covers(&slab->backing, bytes) &&
           (slab->backing.memory || !is_pinned);
}

cldag_status slab_back(const struct driver *driver, uint32_t device, struct slab *slab,
                       struct slab_demand demand, bool pins)
{
    demand.bytes = allocation_hull(&slab->resident, demand.bytes);
    const struct byte_range bytes = widen(slab, &slab->backing, demand, SIZE_MAX);
    pins &= bytes.end - bytes.begin <= driver->machine.devices[device].largest_allocation;
    if (allocation_covers(&slab->backing, demand.bytes) && (slab->backing.memory || !pins)) {
        TRY(inherit(driver, device, slab, &slab->backing));
    } else {
        struct allocation grown;
        TRY(allocation_on_host(driver, device, bytes, pins, &grown));
        if (!allocation_covers(&slab->resident, bytes))
            memset(grown.host, 0, allocation_size(&grown));
        TRY(inherit(driver, device, slab, &grown));
        allocation_free(driver, device, &slab->backing);
        slab->backing = grown;
        slab->growths++;
    }
    allocation_free(driver, device, &slab->resident);
    return CLDAG_OK;
}
