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

/* What the passes know about a task beyond what the plan keeps. */
struct task_notes {
    uint32_t pin;                   /* its own or a repeat's, or NOT_PINNED */
    uint32_t first_child, next;     /* the order of emission, ending in NO_INDEX */
    bool feeds_test;                /* a download that a condition waits for */
    bool is_followed;               /* by an explicit edge */
    ARRAY(uint32_t) after;          /* tasks */
    part_list parts;                /* kernel */
    struct region_map destinations; /* upload: the device_set that gets each element */
};

struct compiler {
    const struct machine *machine;
    struct plan *plan;
    ARRAY(struct task_notes) notes; /* for each task */
    uint32_t first_task;            /* to be emitted, or NO_INDEX */
    bool has_pins;
    uint32_t current_task; /* that new instructions serve */
    bool task_has_started;
    device_set kernel_devices; /* those that were given a part */

    /* Working space, to spare allocations. */
    access_list accesses;
    region_list regions;
};

/* Lists the tasks, buffers and host arrays. */
cldag_status flatten(struct compiler *compiler, const struct graph *graph);

/* Settles each kernel task's local size. */
cldag_status choose_groups(struct compiler *compiler);

/* Notes where the elements that the plan touches lie before it. */
cldag_status take_layouts(struct compiler *compiler);

/* Gives each kernel task its parts. */
cldag_status place(struct compiler *compiler);

/* Gives each upload its destinations. */
cldag_status direct_uploads(struct compiler *compiler);

/* Orders the tasks so that what waits for a host function comes after what does not. */
cldag_status order_tasks(struct compiler *compiler);

/* Writes the instructions: each task's own, and the copies that bring its data. */
cldag_status emit(struct compiler *compiler);

/* Sizes the slabs, and refuses what cannot fit. */
cldag_status allocate(struct compiler *compiler);

/* Adds the waits between lanes. */
cldag_status depend(struct compiler *compiler);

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

/* Appends a task with no body, and its notes. */
cldag_status add_task(struct compiler *compiler, const struct task *task, uint32_t pin);

/* The device for instructions that any device could run: one that has work anyway. */
static inline uint32_t home_device(const struct compiler *compiler)
{
    return compiler->kernel_devices ? device_set_next(compiler->kernel_devices, 0) : 0;
}

#endif
