/* The state that the passes share, and the passes in the order they run. */
#ifndef CLDAG_COMPILE_COMPILER_H
#define CLDAG_COMPILE_COMPILER_H

#include "compile/compile.h"

/* The work-items of a kernel task that one device runs. */
struct part {
    uint32_t device;
    struct box items;
};
typedef ARRAY(struct part) part_list;

/* An explicit edge from an earlier task of the same body. */
struct task_edge {
    const struct task_edge *next;
    uint32_t earlier;
};

/* What the passes know about a task beyond what the plan keeps. */
struct task_notes {
    uint16_t pin;         /* its own or a repeat's, or NOT_PINNED */
    uint16_t part_count;  /* of a kernel */
    uint16_t device;      /* of one that has one part... */
    uint8_t lane;         /* ...and which of the compute lanes there */
    bool feeds_test : 1;  /* a download that a condition waits for */
    bool is_followed : 1; /* by an explicit edge */
    uint32_t next;        /* the order of emission within a body, ending in NO_INDEX */
    union {
        uint32_t first_child;  /* repeat */
        uint32_t first_part;   /* kernel with several */
        uint32_t destinations; /* upload */
    };
    const struct task_edge *after;
};

struct compiler {
    const struct machine *machine;
    const struct compile_options *options;
    struct plan *plan;
    ARRAY(struct task_notes) notes; /* for each task */
    struct arena edges;
    struct arena tables; /* the passes' own, as from PER_DEVICE */
    part_list parts;
    ARRAY(struct region_map) destinations; /* the packed_set that gets each uploaded element */
    uint32_t first_task;                   /* to be emitted, or NO_INDEX */
    unsigned task_kinds;                   /* a bit for each that the graph has */
    device_set devices;                    /* that may be given work without a pin */
    device_set paging;                     /* the devices that lack the room for their slabs */

    uint32_t current_task; /* that new instructions serve */
    bool task_has_started;

    /* Working space, to spare allocations. */
    access_list accesses;
    region_list regions;
};

/* Sets *pointer to a zeroed item for each device. They last as long as the compiler, so this is for
 * once in a pass. */
#define PER_DEVICE(compiler, pointer)                                                              \
    ARENA_ALLOCATE(&(compiler)->tables, pointer, (compiler)->plan->device_count)

/* Lists the tasks, buffers and host arrays, to be emitted in that order. */
cldag_status flatten(struct compiler *compiler, const struct graph *graph);

/* These two set the plan's hashes: after flatten, and for the plain plan. */
void identify_graph(struct compiler *compiler);
void identify_plan(struct plan *plan);

/* Settles each kernel task's local size. */
cldag_status choose_groups(struct compiler *compiler);

/* Notes where the elements that the plan touches lie before it. */
cldag_status take_layouts(struct compiler *compiler);

/* Sorts the kernel tasks into classes, and finds their costs. */
cldag_status classify(struct compiler *compiler);

/* Gives each kernel task its parts, and orders the tasks by when they should start. */
cldag_status place(struct compiler *compiler);

/* Gives each upload its destinations. */
cldag_status direct_uploads(struct compiler *compiler);

/* Orders the tasks so that what waits for a host function comes after what does not. */
cldag_status order_tasks(struct compiler *compiler);

/* Writes the plain plan: each task's own instructions, and the copies that bring its data. */
cldag_status emit(struct compiler *compiler);

/* Gives each slab the rows that the plan touches. */
cldag_status allocate(struct compiler *compiler);

/* Leaves this rank's instructions, with messages to and from the others. */
cldag_status localize(struct compiler *compiler);

/* On each device that lacks the room for its slabs, takes them all to be paged. Refuses one that
 * the host could not hold either. */
cldag_status find_paging(struct compiler *compiler);

/* Cuts large transfers and launches into pieces, and interleaves them. */
cldag_status pipeline(struct compiler *compiler);

/* Gives launches windows on their paged slabs, and refuses what cannot fit. */
cldag_status page(struct compiler *compiler);

/* Sends unpinned memory through pinned blocks, and shares copies on the host among copiers. */
cldag_status stage(struct compiler *compiler);

/* Makes single launches of several tasks' launches. */
cldag_status merge(struct compiler *compiler);

/* Adds the marks after conditional loops. */
cldag_status mark(struct compiler *compiler);

/* Adds the waits between lanes. */
cldag_status depend(struct compiler *compiler);

static inline bool has_task_of_kind(const struct compiler *compiler, enum task_kind kind)
{
    return compiler->task_kinds >> kind & 1;
}

/* Whether it, or a repeat that holds it, is to start after some other task. */
static inline bool has_explicit_edge(const struct compiler *compiler, uint32_t task)
{
    while (task != NO_INDEX && !compiler->notes.items[task].after)
        task = compiler->plan->tasks.items[task].parent;
    return task != NO_INDEX;
}

/* A view of a task's parts, which lasts as long as `whole` does. */
static inline part_list task_parts(const struct compiler *compiler, uint32_t index,
                                   struct part *whole)
{
    const struct task_notes *const notes = &compiler->notes.items[index];
    if (notes->part_count > 1)
        return (part_list){compiler->parts.items + notes->first_part, notes->part_count, 0};
    *whole = (struct part){notes->device, *compiler->plan->tasks.items[index].range};
    return (part_list){whole, notes->part_count, 0};
}

/* Where the order of emission of a repeat's body starts, or with NO_INDEX, the graph's. */
static inline uint32_t *first_in_body(struct compiler *compiler, uint32_t repeat)
{
    return repeat == NO_INDEX ? &compiler->first_task : &compiler->notes.items[repeat].first_child;
}

static inline const cldag_node *task_node(const struct task *task)
{
    return task->node;
}

static inline const struct kernel *task_kernel(const struct task *task)
{
    return task->kernel;
}

/* A function or a reduction has none. */
static inline bool task_has_trait(const struct task *task, unsigned trait)
{
    return task->kernel && (task_kernel(task)->traits & trait);
}

/* If not, its slabs and windows start at row 0. */
static inline bool task_can_be_wrapped(const struct task *task)
{
    return task->kernel && task_kernel(task)->can_be_wrapped;
}

/* Appends an argument, and gives its number. */
cldag_status add_argument(struct plan *plan, const struct task_argument *argument,
                          uint32_t *number);

/* Appends a task with no body, and its notes. */
cldag_status add_task(struct compiler *compiler, const struct task *task, uint16_t pin);

/* The device for instructions that any device could run: one that has work anyway. */
static inline uint32_t home_device(const struct compiler *compiler)
{
    const device_set *const busy = &compiler->plan->kernel_devices;
    return device_set_next(device_set_is_empty(busy) ? &compiler->devices : busy, 0);
}

#endif
