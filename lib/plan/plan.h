/* A plan: instructions on in-order lanes, joined by waits. Plain data that the compiler writes and
 * device threads replay.
 *
 * The instructions stand in one serial order, which with its loops unrolled is a valid way to run
 * them. A wait names an instruction and means its latest execution before the waiter's in that
 * order; if there is none yet, it means nothing. So a wait on a later instruction of the same loop
 * is an edge from the iteration before. */
#ifndef CLDAG_PLAN_PLAN_H
#define CLDAG_PLAN_PLAN_H

#include "geometry/footprint.h"
#include "geometry/region_map.h"
#include "machine/machine.h"

#define NO_INDEX UINT32_MAX

enum { LOOP_DEPTH_LIMIT = 32 };

/* ---- Lanes ---- */

enum lane_role { LANE_COMPUTE, LANE_UPLOAD, LANE_DOWNLOAD, LANES_PER_DEVICE };

enum { LANE_LIMIT = DEVICE_LIMIT * LANES_PER_DEVICE };

static inline uint32_t lane_of(uint32_t device, enum lane_role role)
{
    return device * LANES_PER_DEVICE + role;
}

static inline uint32_t lane_device(uint32_t lane)
{
    return lane / LANES_PER_DEVICE;
}

/* ---- Data ---- */

/* A layout maps each element to the device_set that holds its current value. The empty set marks
 * elements that were never written. Slabs start as zeros, so those are current on every device. */
struct plan_buffer {
    void *handle; /* opaque */
    struct box extent;
    size_t element_size;
    struct region_map layout_before, layout_after;
};

enum store_kind {
    STORE_SLAB,    /* some rows of one buffer on one device, kept between runs */
    STORE_HOST,    /* a user's array, shaped like one buffer */
    STORE_SCRATCH, /* device memory that holds the box last copied into it, densely */
    STORE_STAGING  /* the same in pinned host memory */
};

struct store {
    enum store_kind kind;
    uint32_t buffer;            /* slab, host */
    uint32_t device;            /* slab, scratch; for staging, the device whose driver pins it */
    int64_t first_row, end_row; /* slab: the rows that this plan needs */
    char *host;                 /* host; stores may overlap in memory */
    size_t bytes;               /* scratch, staging */
};

/* ---- Tasks: the user's nodes, once for each place where they stand ---- */

enum task_kind { TASK_UPLOAD, TASK_DOWNLOAD, TASK_KERNEL, TASK_BARRIER, TASK_REPEAT };

struct task_argument {
    uint32_t buffer; /* or NO_INDEX */
    const struct footprint *reads, *writes;
    const void *value; /* NULL for a buffer or local memory */
    size_t size;       /* of the value or the local memory */
};

struct task {
    enum task_kind kind;
    void *node;      /* opaque */
    uint32_t buffer; /* upload, download */
    uint32_t host;   /* upload, download: a store */
    void *kernel;    /* opaque */
    int dimensions;  /* of the range */
    struct box range;
    int64_t local[DIMENSIONS]; /* zeros leave the choice to the driver */
    uint32_t first_argument, argument_count;
    uint32_t end;          /* the tasks between this one and `end` are the body of a repeat */
    const char *why_whole; /* for a kernel that is not split */
};

/* ---- Instructions ---- */

enum operation {
    OP_LAUNCH,  /* the work-items `box` of the task's kernel, on the slabs of the lane's device */
    OP_COPY,    /* the elements `box` of `buffer`, between two stores */
    OP_ZERO,    /* writes zeros over the elements `box` of `buffer` in the host store `to` */
    OP_BARRIER, /* does nothing but wait */
    OP_LOOP,    /* the instructions up to the matching OP_END_LOOP run `times` times, 2 or more */
    OP_END_LOOP /* these two are on no lane, and neither wait nor are waited for */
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

void plan_free(struct plan *plan);

/* Frees an array that has a map for each of the plan's buffers. Accepts NULL. */
void plan_maps_free(const struct plan *plan, struct region_map *maps);

/* ---- What an instruction touches ---- */

struct access {
    uint32_t buffer;
    uint32_t store;
    struct box box;
    bool writes; /* a launch that writes may leave elements alone, so it needs them current too */
};
typedef ARRAY(struct access) access_list;

/* Replaces the contents of `list` by what the work-items `items` of a kernel task touch, with
 * NO_INDEX for each store. */
cldag_status plan_task_accesses(const struct plan *plan, const struct task *task,
                                const struct box *items, access_list *list);

/* Replaces the contents of `list` by what an instruction touches. */
cldag_status plan_accesses(const struct plan *plan, const struct instruction *instruction,
                           access_list *list);

#endif
