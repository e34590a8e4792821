/* The state of placement, which plays the tasks through on an estimated clock, in nanoseconds.
 *
 * It is HEFT: tasks are taken by the length of the longest path from them to the end, and each goes
 * where it would finish first, into a gap if there is one. */
#ifndef CLDAG_COMPILE_PLACE_PLACER_H
#define CLDAG_COMPILE_PLACE_PLACER_H

#include "compile/place/agenda.h"
#include "compile/place/precedence.h"
#include "compile/place/split.h"

#define ONE_DEVICE "the context has one device; CLDAG_DEVICES can select more"
#define EMPTY_RANGE "its range is empty"

struct task_times {
    int64_t rank;       /* the longest path from its start, with each task on its fastest device */
    int64_t start, end; /* in the latest pass */
    float host_bytes;   /* of the uploads that it is first to need, and the downloads it feeds */
};

struct row_span {
    int64_t first, end;
};

struct placer {
    struct compiler *compiler;
    struct task_times *times; /* for each task */
    bool is_tight;            /* the buffers may not all fit each device */

    /* One attempt. */
    device_set devices, used;
    struct region_map *layouts; /* uploaded data lies nowhere until a task needs it */
    struct precedence precedence;
    struct agenda (*agendas)[COMPUTE_LANE_LIMIT]; /* for each device */
    int64_t origin;                               /* nothing starts earlier */
    int64_t last;                                 /* the latest end */
    struct row_span *slabs;                       /* if it is tight, as plan->slabs */
    double *slab_bytes;                           /* for each device, like the next two */
    double *rates_through;                        /* of the worthwhile ones; see fair_rows */
    double *sending;             /* the seconds that each spends on a task's parts so far */
    struct shares latest_shares; /* of the last task that was split */

    /* Working space. */
    struct shares by_rate, other_shares, best_shares;
    double *amounts; /* for each device */
    part_list tried, best;
    struct cutter cutter;
};

/* A kernel task that is being placed. */
struct candidate {
    uint32_t index;
    struct task *task;
    int64_t ready;
    uint8_t lane;       /* of the task that it waits for longest */
    double move_weight; /* below 1 where a loop shares the cost of a move among its iterations */
    double work_left;   /* of its body, itself included, in the units of ranks */
    int64_t path_left;  /* its rank within that body */
};

/* When and where a part would run. */
struct booking {
    int64_t start, end;
    uint8_t lane;
    bool fits;
    uint32_t moves; /* regions that it would fetch */
};

/* attempt.c */

/* Places every task, and gives the seconds of a run. */
cldag_status attempt(struct placer *placer, const device_set *devices, double *seconds);

/* rank.c */

/* Sets each task's rank and host bytes. */
cldag_status rank_tasks(struct placer *placer);

/* What a task adds to a rank. */
int64_t fastest_time(const struct compiler *compiler, const struct task *task);

/* estimate.c */

/* Comes before the estimates of a split task's parts. */
static inline void begin_split(struct placer *placer)
{
    for (uint32_t i = 0; i < placer->compiler->plan->device_count; i++)
        placer->sending[i] = 0;
}

/* compiler->accesses has what the part touches. */
cldag_status estimate_part(struct placer *placer, const struct candidate *candidate,
                           const struct part *part, bool is_split, struct booking *booking);

/* Books the parts that the task has been given, and sets its times. */
cldag_status book_parts(struct placer *placer, const struct candidate *candidate);

/* For a reduction, which is placed when it is emitted, by where its data lies then. */
cldag_status estimate_reduction(struct placer *placer, const struct task *task, int64_t *duration);

/* choose.c */

/* Gives the task its parts, and sets its `why_whole`. */
cldag_status choose_parts(struct placer *placer, const struct candidate *candidate);

/* unlike.c */

/* Moves kernels whose launches differ back to the first lane, on devices that need that. */
cldag_status gather_unlike(struct compiler *compiler);

#endif
