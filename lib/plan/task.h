/* Tasks: the work of the user's nodes, once for each place where they stand. A node may need
 * several, such as a host node with the downloads before it and the uploads after. */
#ifndef CLDAG_PLAN_TASK_H
#define CLDAG_PLAN_TASK_H

#include "base/type.h"
#include "geometry/footprint.h"

constexpr uint32_t NO_INDEX = UINT32_MAX;

enum task_kind : uint8_t {
    TASK_UPLOAD,
    TASK_DOWNLOAD,
    TASK_KERNEL, /* or a native function */
    TASK_BARRIER,
    TASK_REPEAT, /* or with a condition, a while or one branch of an if */
    TASK_REDUCE, /* its helpers do the work */
    TASK_CALL,   /* of a host function */
    TASK_RETURN  /* brings the user's own memory up to date */
};

/* Tasks share equal arguments. */
struct task_argument {
    const struct footprint *reads, *writes;
    const void *value; /* NULL for a buffer, local memory, or a value that comes late */
    const struct progression *index; /* of the iterations of the task `loop` */
    uint32_t loop;                   /* or NO_INDEX for iteration 0 */
    uint32_t size;                   /* of the value or the local memory */

    uint32_t buffer; /* or NO_INDEX */
    /* When a kernel that accumulates is split, device d has the buffer privates + d instead. */
    uint32_t privates; /* or NO_INDEX */
    /* The store that holds a host function's copy of the buffer, or with no buffer, the value. */
    uint32_t mirror;  /* or NO_INDEX */
    bool discards;    /* what it writes need not be current beforehand */
    bool is_variable; /* its value may differ from run to run */
    bool is_dense;    /* its value has no padding, so ranks can compare it */
    bool accumulates; /* so its work-items may write the same elements in any order */
};

static inline struct task_argument task_argument_none(void)
{
    return (struct task_argument){
        .buffer = NO_INDEX, .privates = NO_INDEX, .mirror = NO_INDEX, .loop = NO_INDEX};
}

/* Its pointers lead into the graph or into the plan's arena. */
struct task {
    enum task_kind kind;
    bool is_helper; /* it fetches, prepares or finishes something for the node's own task */
    bool uses_privates;
    bool has_late_values; /* indices or mirrors, which may differ at each execution */
    bool is_counted;      /* something needs to know the iteration of this repeat */
    uint8_t dimensions;   /* of the range */
    uint16_t argument_count;
    uint32_t first_argument; /* in the plan's `argument_numbers` */
    uint32_t parent;         /* the repeat that holds it, the task that it helps, or NO_INDEX */
    uint32_t end;            /* the tasks between this one and `end` are the body of a repeat */
    uint32_t buffer;         /* upload, download, return; the tested one of a repeat */
    uint32_t host;           /* the store that has its elements on the host */
    uint32_t cost_class;     /* of a kernel that is no helper; else NO_INDEX */
    void *node;              /* opaque */

    /* The work-items of a kernel, or the elements of an upload or a download. Never NULL. */
    const struct box *range;

    void *kernel;          /* opaque; NULL for a function */
    const int64_t *local;  /* never NULL; zeros if each launch may have any */
    const char *why_whole; /* for a kernel that is not split */
    uint64_t times;        /* of a repeat, at most; else 0 */
    union {
        struct { /* of any other */
            void (*function)(void);
            void *user;
        };
        struct {                               /* of a repeat */
            const struct condition *condition; /* NULL for a plain one */
            _Atomic uint64_t *iterations;      /* where to report their number, or NULL */
        };
    };
};

/* A task with an empty range, and no buffer, store, class or parent. */
struct task task_of_kind(enum task_kind kind);

static inline bool task_is_conditional(const struct task *task)
{
    return task->kind == TASK_REPEAT && task->condition;
}

/* Whether it is the second branch of an if. */
static inline bool task_is_otherwise(const struct task *task)
{
    return task_is_conditional(task) && task->condition->is_negated;
}

#endif
