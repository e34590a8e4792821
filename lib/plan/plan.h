/* A plan: instructions on in-order lanes, joined by waits. Plain data that the compiler writes and
 * device threads replay.
 *
 * The instructions stand in one serial order, which with its loops unrolled is a valid way to run
 * them. A wait names an instruction and means its latest execution before the waiter's in that
 * order; if there is none yet, it means nothing. So a wait on a later instruction of the same loop
 * is an edge from the iteration before.
 *
 * A conditional loop may run any number of times up to its limit, even none. So nothing outside it
 * waits for an instruction inside, but for the mark of that instruction's lane after its end.
 *
 * A plan is first written plain: a task at a time, as if every slab fitted its device. Lowering
 * then cuts large copies and launches into pieces and interleaves those of neighbouring tasks,
 * brings paged slabs through windows, and sends unpinned memory through staging. A lowered plan
 * gives each work-item the values that the plain one does. */
#ifndef CLDAG_PLAN_PLAN_H
#define CLDAG_PLAN_PLAN_H

#include "base/arena.h"
#include "geometry/region_map.h"
#include "geometry/stride.h"
#include "machine/packed_set.h"
#include "plan/costs.h"
#include "plan/obstacle.h"
#include "plan/task.h"

enum { LOOP_DEPTH_LIMIT = 32 };

/* ---- Lanes ---- */

/* Instructions on a lane that is no queue start when all that they wait for has finished. */
enum lane_role {
    /* Queues. */
    LANE_COMPUTE, /* and those that follow, for kernels that leave room for others */
    LANE_UPLOAD = COMPUTE_LANE_LIMIT,
    LANE_DOWNLOAD,

    LANE_CONTROL, /* small jobs for the device's thread */
    LANE_CALLS,   /* device 0's is the thread of host functions */
    LANE_SEND,    /* messages to other ranks... */
    LANE_RECEIVE, /* ...and from them */

    /* Copiers: threads that copy within host memory, towards the device or away from it. */
    LANE_INBOUND,
    LANE_OUTBOUND = LANE_INBOUND + COPIER_LIMIT,
    LANES_PER_DEVICE = LANE_OUTBOUND + COPIER_LIMIT
};

static inline uint32_t lane_of(uint32_t device, uint32_t role)
{
    return device * LANES_PER_DEVICE + role;
}

static inline uint32_t lane_device(uint32_t lane)
{
    return lane / LANES_PER_DEVICE;
}

/* Like own_slot, for the lanes of a process's devices. */
enum { OWN_LANE_LIMIT = OWN_DEVICE_LIMIT * LANES_PER_DEVICE };

static inline uint32_t lane_slot(uint32_t lane)
{
    return lane % OWN_LANE_LIMIT;
}

static inline bool lane_is_queue(uint32_t lane)
{
    return lane % LANES_PER_DEVICE < LANE_CONTROL;
}

static inline bool lane_has_messages(uint32_t lane)
{
    return lane % LANES_PER_DEVICE == LANE_SEND || lane % LANES_PER_DEVICE == LANE_RECEIVE;
}

static inline bool lane_is_copier(uint32_t lane)
{
    return lane % LANES_PER_DEVICE >= LANE_INBOUND;
}

/* ---- Data ---- */

/* A layout maps each element to the packed_set that holds its current value. The empty set marks
 * elements that were never written. Slabs start as zeros, so those are current on every device. */
struct plan_buffer {
    void *handle; /* opaque */
    struct box extent;
    size_t element_size;
    uint8_t dimensions, scalar_type; /* the latter is 0 for a struct */
    bool is_temporary;  /* its layout is forgotten after each node, which writes before it reads */
    bool is_external;   /* its slab on device 0 is the user's, so neither paged nor exposed */
    struct box touched; /* the plan cares for nothing outside, where the two layouts have zeros */
    struct region_map layout_before, layout_after;
};

enum store_kind {
    STORE_SLAB,    /* some rows of one buffer on one device, kept between runs */
    STORE_HOST,    /* the user's array of one upload or download */
    STORE_MIRROR,  /* cldag's own host memory, shaped like one buffer */
    STORE_SCRATCH, /* device memory that holds the box last copied into it, densely */
    STORE_STAGING, /* the same in pinned host memory */
    STORE_TABLE,   /* device memory with the arguments of its batches; no instruction names it */
    STORE_ARENA,   /* device memory that windows take turns in; no instruction names it */
    /* Some rows of a paged slab, in an arena. It loses its contents when another window with some
     * of the same bytes is written. */
    STORE_WINDOW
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
    bool is_paged;   /* a slab that lies in host memory, for lack of room on its device */
    bool is_lodged;  /* a small buffer's slab, in one allocation with the others that batches use */
    bool is_pinned;  /* host, mirror, staging, paged slab */
    uint32_t buffer; /* slab, window, host, mirror */
    uint32_t device; /* for staging and a mirror, the one whose driver pins it; a host has none */
    int64_t first_row, end_row; /* slab: the rows that this plan needs; window */
    size_t bytes;               /* all but a slab */
    uint32_t arena;             /* window: its store... */
    size_t offset;              /* ...and its first byte there */
    char *host;                 /* host */
    struct array_view view;     /* host */
    struct overlap overlap;     /* host */
};

static inline bool store_is_on_host(const struct store *store)
{
    return store->kind == STORE_HOST || store->kind == STORE_MIRROR ||
           store->kind == STORE_STAGING || store->is_paged;
}

/* ---- Instructions ---- */

enum operation : uint8_t {
    OP_LAUNCH,  /* the work-items `box` of the task's kernel, on the slabs of the lane's device
                 * or on windows */
    OP_COPY,    /* the elements `box` of `buffer`, between two stores */
    OP_ZERO,    /* writes zeros over the elements `box` of `buffer` in `to`, which is on the host */
    OP_BARRIER, /* does nothing but wait */
    OP_MARK,    /* does nothing; see above */
    OP_CALL,    /* the task's host function, on mirrors */
    OP_TEST, /* the task's condition, on the mirror `from`; each decides one start of an iteration
              */

    /* The halves of a message, with the elements `box` of `buffer`, between staging here and a
     * device of another rank. For the latter, `from` or `to` is its number. An empty one has no
     * store. */
    OP_SEND,
    OP_RECEIVE,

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
    /* In a plain plan, the instructions of one execution of a task are consecutive, and the first
     * has this set. For a kernel they include the copies that bring its data. */
    bool starts_task : 1;
    bool signals : 1;       /* some instruction waits for this one */
    bool is_piece : 1;      /* of a launch that lowering has cut */
    enum obstacle obstacle; /* of a launch that is not merged */
    uint32_t lane;
    uint32_t task; /* for a copy that lowering added, that of the instruction that needed it */
    uint32_t first_wait, wait_count;
    uint32_t merge; /* 0, or for a launch of several tasks, one past its place in the plan's */
    union {
        struct { /* a copy, a zeroing, a test or a message */
            uint32_t buffer, from, to;
        };
        struct {                        /* a launch */
            uint32_t local[DIMENSIONS]; /* the task's if it has one; zeros leave it to the driver */
            /* 0, or one past its first entry in the plan's `windows`. It has one for each argument.
             */
            uint32_t windows;
        };
        uint32_t length; /* a loop */
    };
    union {
        struct box box;
        uint64_t times; /* a loop */
    };
};

typedef ARRAY(struct instruction) instruction_list;

/* A launch that does the same work-items of several tasks; see source/wrapper.h. A batch's are
 * independent. Otherwise each work-item, or with barriers each group, does them in order. */
struct merge {
    uint32_t first_member, member_count; /* in the plan's `members` */
    bool is_batch, has_barriers;
    bool is_on_gpu;             /* where a barrier is the cheapest fence, so there is one anyway */
    uint32_t local[DIMENSIONS]; /* that each member would have alone */
    size_t first_word;          /* of a batch, in its device's table */
};

struct plan {
    uint32_t device_count;
    device_set kernel_devices; /* those that were given kernels */
    bool has_pins;
    bool is_lowered; /* lowering changed something */
    ARRAY(struct plan_buffer) buffers;
    ARRAY(struct store) stores;
    ARRAY(uint32_t) slabs;   /* for each buffer, for each device: a store or NO_INDEX */
    ARRAY(uint32_t) windows; /* a store, or NO_INDEX if the argument has no paged slab to touch */
    ARRAY(struct task) tasks;
    ARRAY(uint32_t) open_tasks; /* those with a user's array or a body */
    ARRAY(struct task_argument) arguments;
    ARRAY(uint32_t) argument_numbers;
    instruction_list instructions;
    ARRAY(struct wait) waits;
    ARRAY(struct merge) merges;
    ARRAY(uint32_t) members; /* tasks */
    struct costs costs;      /* that it was made with */
    struct arena arena;
    ARRAY(struct footprint *) footprints; /* of helpers */

    /* On a shared machine, `instructions` are this rank's, made from these plain ones of all. */
    instruction_list shared_instructions;
    uint64_t graph_hash, plan_hash; /* which all ranks must agree on */
};

/* A view, for what the plan does to the buffers and the nodes. */
static inline struct plan plan_of_all_ranks(const struct plan *plan)
{
    struct plan whole = *plan;
    if (plan->shared_instructions.count > 0)
        whole.instructions = plan->shared_instructions;
    return whole;
}

/* Lanes are numbered below this, whether the plan uses them or not. */
static inline uint32_t plan_lane_count(const struct plan *plan)
{
    return plan->device_count * LANES_PER_DEVICE;
}

static inline uint32_t plan_slab(const struct plan *plan, uint32_t buffer, uint32_t device)
{
    return plan->slabs.items[(size_t)buffer * plan->device_count + device];
}

static inline bool plan_slab_is_external(const struct plan *plan, uint32_t buffer, uint32_t device)
{
    return device == 0 && plan->buffers.items[buffer].is_external;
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

/* The bytes of its buffer that an allocation holds for some rows; see byte_range_around. */
struct byte_range plan_row_range(const struct plan *plan, uint32_t buffer, int64_t first_row,
                                 int64_t end_row);

static inline struct byte_range plan_whole_range(const struct plan *plan, uint32_t buffer)
{
    return plan_row_range(plan, buffer, 0, plan->buffers.items[buffer].extent.end[0]);
}

/* Rounds bytes up to where the next part of an allocation could start. */
static inline size_t align_window(const struct device *device, size_t bytes)
{
    const size_t alignment = max_size(device->window_alignment, ORIGIN_ALIGNMENT);
    return (bytes + alignment - 1) / alignment * alignment;
}

/* What a slab, a window, scratch or an arena takes up. */
size_t plan_store_bytes(const struct plan *plan, const struct store *store);

static inline const struct task_argument *plan_argument(const struct plan *plan,
                                                        const struct task *task, uint32_t position)
{
    return &plan->arguments.items[plan->argument_numbers.items[task->first_argument + position]];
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
    const uint32_t buffer = argument_buffer(task, plan_argument(plan, task, position), device);
    return buffer == NO_INDEX ? NO_INDEX : plan_slab(plan, buffer, device);
}

/* Whether it is an upload's or a download's own, and not one that brings data along the way. */
static inline bool touches_own_array(const struct task *task, const struct instruction *instruction)
{
    return (task->kind == TASK_UPLOAD || task->kind == TASK_DOWNLOAD) &&
           (instruction->operation == OP_ZERO ||
            (instruction->operation == OP_COPY &&
             (instruction->from == task->host || instruction->to == task->host)));
}

/* Whether a launch's pointers must be moved back: if some slab or window of its arguments starts
 * after row 0, or, unless it is `given_views`, after the start of its allocation. */
bool launch_is_shifted(const struct plan *plan, const struct instruction *launch, bool given_views);

static inline const struct merge *launch_merge(const struct plan *plan,
                                               const struct instruction *launch)
{
    return launch->merge ? &plan->merges.items[launch->merge - 1] : nullptr;
}

/* Any other instruction is its own one member. */
static inline uint32_t member_count(const struct plan *plan, const struct instruction *instruction)
{
    return instruction->merge ? launch_merge(plan, instruction)->member_count : 1;
}

static inline struct instruction member_at(const struct plan *plan,
                                           const struct instruction *instruction, uint32_t index)
{
    struct instruction member = *instruction;
    const struct merge *const merge = launch_merge(plan, instruction);
    if (!merge)
        return member;
    member.task = plan->members.items[merge->first_member + index];
    for (int d = 0; d < DIMENSIONS; d++)
        member.local[d] = merge->local[d];
    member.merge = 0;
    return member;
}

/* The slab or window that a launch passes for an argument, or NO_INDEX for none. */
uint32_t launch_store(const struct plan *plan, const struct instruction *launch, uint32_t position);

/* How a store lays out the elements `box` of a buffer; a slab or a window as if it were whole. */
struct array_view plan_view(const struct plan *plan, uint32_t store, uint32_t buffer,
                            const struct box *box);

/* Whether a device with memory of its own copies to or from unpinned host memory. */
bool copy_is_pageable(const struct plan *plan, const struct machine *machine,
                      const struct instruction *copy);

/* Whether a device has room for all the rows that the plan touches. */
bool plan_fits_alone(const struct plan *plan, const struct device *device);

/* Works out each user's array's overlap from the addresses, and says whether any changed. */
cldag_status plan_find_overlaps(struct plan *plan, bool *has_changed);

void plan_free(struct plan *plan);

/* A map for each of the plan's buffers: of zeros, or a copy of its layout before the run. On
 * failure too, the caller calls plan_maps_free. */
cldag_status plan_maps_new(const struct plan *plan, bool copies, struct region_map **layouts);

/* Frees an array that has a map for each of the plan's buffers. Accepts NULL. */
void plan_maps_free(const struct plan *plan, struct region_map *maps);

/* ---- What an instruction touches ---- */

struct access {
    uint32_t buffer;
    uint32_t store;
    struct box box;
    bool writes;   /* a launch or call may leave elements alone, so it needs them current too... */
    bool discards; /* ...unless it says this */
    uint16_t position; /* of the argument */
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
