/* Keeps each device's memory within its limit from run to run. A plan fits by itself, so what has
 * to make way is what other plans left there, the least recently used first. */
#ifndef CLDAG_RUN_RESIDENCE_H
#define CLDAG_RUN_RESIDENCE_H

#include "opencl/slab.h"
#include "plan/plan.h"

#include <pthread.h>

/* One allocation for small slabs, so that a batch can reach them all by offsets. */
struct lodging {
    struct allocation allocation;
    size_t tenants;
    bool is_left; /* by some slab for a newer one */
};

/* All zeros is an empty one. */
struct tenant {
    struct slab slab;
    uint64_t last_run;
    struct lodging *lodging;    /* if its slab is a part of one... */
    size_t offset;              /* ...from this byte on */
    bool is_external;           /* the user's memory, which stays */
    struct tenant *prev, *next; /* among those that are resident */
};

typedef ARRAY(struct allocation *) allocation_pool;

/* One device's. */
struct residence {
    const struct driver *driver;
    uint32_t device;
    pthread_mutex_t lock; /* buffers are freed on any thread, also during a run */
    struct tenant *tenants;
    uint64_t bytes; /* of those and `scratch` */
    /* Plans share these, since they hold nothing between runs. Arenas count as scratch. */
    allocation_pool scratch;
    allocation_pool staging[2]; /* plain and pinned; mirrors count as staging */
    struct allocation table;
    uint64_t table_owner; /* the binding whose batches it describes as the slabs now lie, or 0 */
    uint64_t views_owner; /* the same for the views of lodged slabs */
};

/* Where a plan's store has its memory. The user's arrays have none. */
struct bound_store {
    struct allocation *allocation;
    struct tenant *tenant; /* of a slab */
    bool is_passed_whole;  /* some launch takes its cl_mem with no origin, or as constant memory */
};

void residence_init(struct residence *residence, const struct driver *driver, uint32_t device);
void residence_close(struct residence *residence);

/* Makes an empty tenant the first `size` bytes of the user's memory. */
cldag_status residence_adopt(struct residence *residence, struct tenant *tenant, cl_mem memory,
                             size_t size);
void residence_release(struct residence *residence, struct tenant *tenant);

/* What is left of the device's limit. */
uint64_t residence_spare_bytes(struct residence *residence);

/* Whether a store has the memory that the plan needs for it. Lodged slabs must also share theirs.
 */
bool store_is_provided(const struct plan *plan, const struct store *store,
                       const struct bound_store *bound);

/* Makes that so for all on this device, and changes no buffer's contents. The plan's tenants have
 * `run` as their last. */
cldag_status residence_provide(struct residence *residence, const struct plan *plan,
                               const struct bound_store *bound, uint64_t run);

/* Gives a cl_mem of its own to each lodged slab that a binding passes whole. If that `batches`, no
 * other keeps one: NVIDIA's driver goes through all sub-buffers at each launch on their parent. */
cldag_status residence_open_views(struct residence *residence, const struct plan *plan,
                                  const struct bound_store *bound, bool batches);

#endif
