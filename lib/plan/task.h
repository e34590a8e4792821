/* Tasks: the work of the user's nodes, once for each place where they stand. A node may need
 * several, such as a host node with the downloads before it and the uploads after. */
#ifndef CLDAG_PLAN_TASK_H
#define CLDAG_PLAN_TASK_H

#include "base/type.h"
#include "geometry/footprint.h"

#define NO_INDEX UINT32_MAX

enum task_kind {
    TASK_UPLOAD,
    TASK_DOWNLOAD,
    TASK_KERNEL, /* or a native function */
    TASK_BARRIER,
    TASK_REPEAT, /* or with a condition, a while or one branch of an if */
    TASK_REDUCE, /* its helpers do the work */
    TASK_CALL,   /* of a host function */
    TASK_RETURN  /* brings the user's own memory up to date */
};

struct task_argument {
    uint32_t buffer; /* or NO_INDEX */
    const struct footprint *reads, *writes;
    bool discards; /* what it writes need not be current beforehand */
    /* When a kernel that accumulates is split, device d has the buffer privates + d instead. */
    uint32_t privates; /* or NO_INDEX */
    /* The store that holds a host function's copy of the buffer, or with no buffer, the value. */
    uint32_t mirror; /* or NO_INDEX */

    const void *value; /* NULL for a buffer, local memory, or a value that comes late */
    size_t size;       /* of the value or the local memory */
    const struct progression *index; /* of the iterations of the task `loop` */
    uint32_t loop;                   /* or NO_INDEX for iteration 0 */
};

static inline struct task_argument task_argument_none(void)
{
    return (struct task_argument){
        .buffer = NO_INDEX, .privates = NO_INDEX, .mirror = NO_INDEX, .loop = NO_INDEX};
}

struct task {
    enum task_kind kind;
    void *node;      /* opaque */
    uint32_t parent; /* the repeat that holds it, the task that it helps, or NO_INDEX */
    uint32_t end;    /* the tasks between this one and `end` are the body of a repeat */
    bool is_helper;  /* it fetches, prepares or finishes something for the node's own task */

    /* The work-items of a kernel, or the elements of an upload or a download. */
    struct box range;
    uint32_t buffer; /* upload, download, return; the tested one of a repeat */
    uint32_t host;   /* the store that has its elements on the host */

    void *kernel; /* opaque; NULL for a function */
    void (*function)(void);
    void *user;
    int dimensions;            /* of the range */
    int64_t local[DIMENSIONS]; /* zeros if each launch may have any */
    uint32_t first_argument, argument_count;
    bool uses_privates;
    bool has_late_values;  /* indices or mirrors, which may differ at each execution */
    const char *why_whole; /* for a kernel that is not split */

    uint64_t times;               /* at most */
    struct condition condition;   /* with no comparison for a plain repeat */
    bool is_counted;              /* something needs to know the iteration */
    _Atomic uint64_t *iterations; /* where to report their number, or NULL */
};

static inline bool task_is_conditional(const struct task *task)
{
    return task->condition.comparison != COMPARE_NOTHING;
}

#endif
