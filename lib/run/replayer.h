/* One thread's share of a run.
 *
 * Every thread walks the whole plan and holds back the commands of its own lanes until they can be
 * submitted, earliest first. The earliest unfinished command of all is always first on its lane and
 * waits for nothing, so a run cannot stall. */
#ifndef CLDAG_RUN_REPLAYER_H
#define CLDAG_RUN_REPLAYER_H

#include "run/command.h"
#include "run/lane.h"
#include "run/progress.h"
#include "run/witness.h"

struct run {
    struct runner *runner;
    const struct binding *binding;
    struct run_control *control;
    struct progress progress;
};

struct replayer {
    struct run *run;
    const struct plan *plan;
    const struct machine *machine;
    uint32_t thread; /* a domain, or HOST_THREAD */
    struct lane *lanes;
    uint32_t lane_count;
    struct lane **own; /* by index; NULL for the lanes of other threads */
    struct lane *unflushed;
    uint32_t held_count;
    struct witness *witness; /* or NULL */

    /* The walk. */
    uint32_t next;
    int depth;
    struct open_loop {
        uint32_t body;
        uint64_t left;
    } loops[LOOP_DEPTH_LIMIT];
    uint64_t serial;
    uint64_t *latest; /* each instruction's latest serial */
    uint64_t *counts; /* the iterations that each task has begun */
};

/* A held command is these words, then the serial of each of its waits, then if it has late values,
 * the iteration for each of its arguments. */
enum { HELD_INSTRUCTION, HELD_SERIAL, HELD_WAITS };

static inline size_t held_words(const struct plan *plan, const struct instruction *instruction)
{
    const struct task *const task = &plan->tasks.items[instruction->task];
    return HELD_WAITS + instruction->wait_count +
           (task->has_late_values ? task->argument_count : 0);
}

static inline bool has_walked_all(const struct replayer *replayer)
{
    return replayer->next == replayer->plan->instructions.count;
}

/* Walks on to this thread's next command and holds it. It stops short at the end, or at a loop
 * whose test is not in yet. `has_advanced` says whether it got anywhere. */
cldag_status walk_on(struct replayer *replayer, bool *has_advanced);

/* The lane whose first held command is the earliest that can go, or NULL. */
struct lane *earliest_ready(const struct replayer *replayer);
cldag_status submit_first(struct replayer *replayer, struct lane *lane);

/* A driver may run nothing until it is flushed. A stream of commands on one lane is flushed only at
 * its events, but always before the thread turns to anything else. */
cldag_status flush_submitted(struct replayer *replayer);

/* Says in the last error which instruction failed, unless `status` is CLDAG_OK, and gives it back.
 */
cldag_status blame_instruction(const struct replayer *replayer, uint32_t index,
                               cldag_status status);

#endif
