/* A plan: instructions on in-order lanes, joined by waits. Plain data that the compiler writes and
 * device threads replay.
 *
 * The instructions stand in one serial order, which with its loops unrolled is a valid way to run
 * them. A wait names an instruction and means its latest execution before the waiter's in that
 * order; if there is none yet, it means nothing. So a wait on a later instruction of the same loop
 * is an edge from the iteration before.
 *
 * A conditional loop may run any number of times up to its limit, even none. So nothing outside it
 * waits for an instruction inside, but for the mark of that instruction's lane after its end. */
#ifndef CLDAG_PLAN_PLAN_H
#define CLDAG_PLAN_PLAN_H

#include "geometry/region_map.h"
#include "geometry/stride.h"
#include "machine/machine.h"
#include "plan/task.h"

enum { LOOP_DEPTH_LIMIT = 32 };

/* ---- Lanes ---- */

/* The first three are queues. The others are the host's, whose instructions start when all that
 * they wait for has finished: the device's thread does small jobs, and host functions have a thread
 * of their own on device 0's last lane. */
enum lane_role {
    LANE_COMPUTE,
    LANE_UPLOAD,
    LANE_DOWNLOAD,
    LANE_CONTROL,
    LANE_CALLS,
    LANES_PER_DEVICE
};

enum { LANE_LIMIT = DEVICE_LIMIT * LANES_PER_DEVICE };

static inline uint32_t lane_of(uint32_t device, enum lane_role role)
{
    return device * LANES_PER_DEVICE + role;
}

static inline uint32_t lane_device(uint32_t lane)
{
    return lane / LANES_PER_DEVICE;
}

static inline bool lane_is_queue(uint32_t lane)
{
    return lane % LANES_PER_DEVICE < LANE_CONTROL;
}

/* ---- Data ---- */

/* A layout maps each element to the device_set that holds its current value. The empty set marks
 * elements that were never written. Slabs start as zeros, so those are current on every device. */
struct plan_buffer {
    void *handle; /* opaque */
    struct box extent;
    size_t element_size;
    bool is_temporary;  /* its layout is forgotten after each node, which writes before it reads */
    struct box touched; /* the plan cares for nothing outside, where the two layouts have zeros */
    struct region_map layout_before, layout_after;
};

enum store_kind {
    STORE_SLAB,    /* some rows of one buffer on one device, kept between runs */
    STORE_HOST,    /* the user's array of one upload or download */
    STORE_MIRROR,  /* cldag's own host memory, shaped like one buffer */
    STORE_SCRATCH, /* device memory that holds the box last copied into it, densely */
    STORE_STAGING  /* the same in pinned host memory */
};

/* How a user's array lies among those that overlap it. Only this, not its address, shapes a plan.
 */
struct overlap {
    uint32_t first; /* the store with the lowest address among them, maybe this one */
    bool is_exact;  /* they all put the same elements at the same bytes */
    size_t offset;  /* from that store's first byte */
};

struct store {
    enum store_kind kind;
    uint32_t buffer; /* slab, host, mirror */
    uint32_t device; /* slab, scratch; for staging and a mirror, the device whose driver pins it */
    int64_t first_row, end_row; /* slab: the rows that this plan needs */
    size_t bytes;               /* all but a slab */
    char *host;                 /* host */
    struct array_view view;     /* host */
    struct overlap overlap;     /* host */
};

/* ---- Instructions ---- */

enum operation {
    OP_LAUNCH,  /* the work-items `box` of the task's kernel, on the slabs of the lane's device */
    OP_COPY,    /* the elements `box` of `buffer`, between two stores */
    OP_ZERO,    /* writes zeros over the elements `box` of `buffer` in `to`, which is on the host */
    OP_BARRIER, /* does nothing but wait */
    OP_MARK,    /* does nothing; see above */
    OP_CALL,    /* the task's host function, on mirrors */
    OP_TEST, /* the task's condition, on the mirror `from`; each decides one start of an iteration
              */

    /* These are on no lane, and neither wait nor are waited for. */
    /* The `length` instructions up to the matching OP_END_LOOP run `times` times. If the task is
     * conditional, the latest test must hold for each, and with `times` above 1 the body has one.
     */
    OP_LOOP,
    OP_END_LOOP,
    OP_RESET_COUNT, /* of the task's iterations */
    OP_COUNT        /* at the start of each */
};

enum wait_cause {
    CAUSE_READ_AFTER_WRITE,
    CAUSE_WRITE_AFTER_READ,
    CAUSE_WRITE_AFTER_WRITE,
    CAUSE_EXPLICIT, /* cldag_node_after */
    CAUSE_BARRIER
};

struct wait {
    uint32_t instruction;
    enum wait_cause cause;
};

struct instruction {
    enum operation operation;
    uint32_t lane;
    uint32_t task;
    /* The instructions of one execution of a task are consecutive, and the first has this set. For
     * a kernel they include the copies that bring its data. */
    bool starts_task;
    bool signals; /* some instruction waits for this one */
    uint32_t buffer, from, to;
    uint32_t first_wait, wait_count;
    struct box box;
    uint64_t times;
    uint32_t length;
    uint32_t
        local[DIMENSIONS]; /* of a launch: the task's if it has one; zeros leave it to the driver */
};

struct plan {
    uint32_t device_count;
    ARRAY(struct plan_buffer) buffers;
    ARRAY(struct store) stores;
    ARRAY(uint32_t) slabs; /* for each buffer, for each device: a store or NO_INDEX */
    ARRAY(struct task) tasks;
    ARRAY(struct task_argument) arguments;
    ARRAY(struct instruction) instructions;
    ARRAY(struct wait) waits;
    ARRAY(void *) owned; /* the footprints and values of helpers */
};

static inline uint32_t plan_slab(const struct plan *plan, uint32_t buffer, uint32_t device)
{
    return plan->slabs.items[(size_t)buffer * plan->device_count + device];
}

static inline int64_t plan_box_bytes(const struct plan *plan, uint32_t buffer,
                                     const struct box *box)
{
    return box_volume(box) * (int64_t)plan->buffers.items[buffer].element_size;
}

static inline int64_t plan_row_bytes(const struct plan *plan, uint32_t buffer)
{
    const struct box row = box_slice(&plan->buffers.items[buffer].extent, 0, 0, 1);
    return plan_box_bytes(plan, buffer, &row);
}

static inline const struct task_argument *plan_arguments(const struct plan *plan,
                                                         const struct task *task)
{
    return task->argument_count > 0 ? plan->arguments.items + task->first_argument : NULL;
}

/* The buffer that an argument stands for on a device, or NO_INDEX. */
static inline uint32_t argument_buffer(const struct task *task,
                                       const struct task_argument *argument, uint32_t device)
{
    return task->uses_privates && argument->privates != NO_INDEX ? argument->privates + device
                                                                 : argument->buffer;
}

/* The store of an argument's slab on a device, or NO_INDEX if the plan has none. */
static inline uint32_t argument_slab(const struct plan *plan, const struct task *task,
                                     uint32_t position, uint32_t device)
{
    const uint32_t buffer = argument_buffer(task, &plan_arguments(plan, task)[position], device);
    return buffer == NO_INDEX ? NO_INDEX : plan_slab(plan, buffer, device);
}

/* How a store lays out the elements `box` of a buffer; a slab as if it were whole. */
struct array_view plan_view(const struct plan *plan, uint32_t store, uint32_t buffer,
                            const struct box *box);

/* Works out each user's array's overlap from the addresses, and says whether any changed. */
cldag_status plan_find_overlaps(struct plan *plan, bool *has_changed);

void plan_free(struct plan *plan);

/* Frees an array that has a map for each of the plan's buffers. Accepts NULL. */
void plan_maps_free(const struct plan *plan, struct region_map *maps);

/* ---- What an instruction touches ---- */

struct access {
    uint32_t buffer;
    uint32_t store;
    struct box box;
    bool writes;   /* a launch or call may leave elements alone, so it needs them current too... */
    bool discards; /* ...unless it says this */
};
typedef ARRAY(struct access) access_list;

/* Replaces the contents of `list` by what the work-items `items` of a task touch of its buffers on
 * a device, with NO_INDEX or a mirror for each store. With NO_INDEX for the device, it leaves out
 * the buffers that get private copies when the task is split. */
cldag_status plan_task_accesses(const struct plan *plan, const struct task *task,
                                const struct box *items, uint32_t device, access_list *list);

/* Replaces the contents of `list` by what an instruction touches. */
cldag_status plan_accesses(const struct plan *plan, const struct instruction *instruction,
                           access_list *list);

#endif
