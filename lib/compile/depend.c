/* Adds the waits between lanes, leaving out those that others imply.
 *
 * It walks the plan with each loop run twice. An instruction can need only what happened since its
 * own last execution, so the second iteration shows every edge between iterations. */
#include "compile/history.h"
#include "plan/cursor.h"

#include <string.h>

struct execution {
    uint32_t instruction;
    size_t clock; /* where in `clocks` to find, for each other lane, what is done by then */
};

struct found_wait {
    struct wait wait;
    uint32_t next; /* of the same instruction */
};

struct lane_moment {
    uint32_t lane;
    moment moment;
};
typedef ARRAY(struct lane_moment) lane_moments;

struct walker {
    struct compiler *compiler;
    uint32_t lane_count;
    struct history history;
    ARRAY(struct execution) executions; /* by moment; the first stands for "nothing yet" */
    ARRAY(moment) clocks;
    ARRAY(struct found_wait) waits; /* chained from each instruction's first_wait */
    moment *latest;                 /* for each instruction */
    lane_moments *task_ends;        /* for each task that an explicit edge follows */
    moment lane_ends[LANE_LIMIT];
    struct lane_moment join; /* the last barrier node */
};

static const struct instruction *executed_at(const struct walker *walker, moment then)
{
    return &walker->compiler->plan->instructions.items[walker->executions.items[then].instruction];
}

static cldag_status note_end(lane_moments *ends, struct lane_moment end)
{
    ARRAY_EACH (struct lane_moment, known, ends) {
        if (known->lane == end.lane) {
            *known = end;
            return CLDAG_OK;
        }
    }
    return ARRAY_PUSH(ends, end);
}

/* An edge to or from a repeat holds for every instruction inside it. */
static cldag_status follow_explicit_edges(struct walker *walker, uint32_t task,
                                          struct lane_moment now, struct needs *needs)
{
    for (; task != NO_INDEX; task = walker->compiler->notes.items[task].parent) {
        const struct task_notes *const notes = &walker->compiler->notes.items[task];
        ARRAY_EACH (const uint32_t, earlier, &notes->after)
            ARRAY_EACH (const struct lane_moment, end, &walker->task_ends[*earlier])
                needs_add(needs, end->lane, end->moment, CAUSE_EXPLICIT);
        if (notes->is_followed)
            TRY(note_end(&walker->task_ends[task], now));
    }
    return CLDAG_OK;
}

static cldag_status find_needs(struct walker *walker, const struct instruction *instruction,
                               moment now, struct needs *needs)
{
    struct compiler *const compiler = walker->compiler;
    const struct lane_moment here = {instruction->lane, now};
    memset(needs->after, 0, walker->lane_count * sizeof *needs->after);
    TRY(plan_accesses(compiler->plan, instruction, &compiler->accesses));
    ARRAY_EACH (const struct access, access, &compiler->accesses)
        TRY(history_access(&walker->history, access, instruction->lane, now, needs));
    TRY(follow_explicit_edges(walker, instruction->task, here, needs));

    needs_add(needs, walker->join.lane, walker->join.moment, CAUSE_BARRIER);
    if (compiler->plan->tasks.items[instruction->task].kind == TASK_BARRIER) {
        for (uint32_t lane = 0; lane < walker->lane_count; lane++)
            needs_add(needs, lane, walker->lane_ends[lane], CAUSE_BARRIER);
        walker->join = here;
    }
    needs->after[instruction->lane] = 0;
    return CLDAG_OK;
}

/* Brings `clock` up to what is done once the instruction at `then` is. */
static void learn(const struct walker *walker, moment then, moment *clock)
{
    const moment *const other = walker->clocks.items + walker->executions.items[then].clock;
    for (uint32_t lane = 0; lane < walker->lane_count; lane++)
        clock[lane] = other[lane] > clock[lane] ? other[lane] : clock[lane];
    moment *const own = &clock[executed_at(walker, then)->lane];
    *own = then > *own ? then : *own;
}

/* The lane of the latest need that `clock` does not meet, which may imply the earlier ones. */
static uint32_t latest_unmet(const struct walker *walker, const struct needs *needs,
                             const moment *clock)
{
    uint32_t found = NO_INDEX;
    for (uint32_t lane = 0; lane < walker->lane_count; lane++)
        if (needs->after[lane] > clock[lane] &&
            (found == NO_INDEX || needs->after[lane] > needs->after[found]))
            found = lane;
    return found;
}

static cldag_status meet_needs(struct walker *walker, struct instruction *instruction,
                               const struct needs *needs, moment *clock)
{
    uint32_t at = instruction->first_wait;
    for (uint32_t i = 0; i < instruction->wait_count; i++, at = walker->waits.items[at].next)
        learn(walker, walker->latest[walker->waits.items[at].wait.instruction], clock);
    for (uint32_t lane; (lane = latest_unmet(walker, needs, clock)) != NO_INDEX;) {
        const struct wait wait = {walker->executions.items[needs->after[lane]].instruction,
                                  needs->cause[lane]};
        TRY(ARRAY_PUSH(&walker->waits, (struct found_wait){wait, instruction->first_wait}));
        instruction->first_wait = (uint32_t)walker->waits.count - 1;
        instruction->wait_count++;
        learn(walker, needs->after[lane], clock);
    }
    return CLDAG_OK;
}

static cldag_status execute(struct walker *walker, uint32_t index)
{
    struct instruction *const instruction = &walker->compiler->plan->instructions.items[index];
    if (walker->executions.count > INT32_MAX / LANES_PER_DEVICE)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the graph's repeats nest too deeply to be planned");
    const moment now = (moment)walker->executions.count;
    struct needs needs;
    TRY(find_needs(walker, instruction, now, &needs));

    /* An instruction without waits shares the clock of the one before it on its lane. */
    struct execution execution = {
        index, walker->executions.items[walker->lane_ends[instruction->lane]].clock};
    const size_t bytes = walker->lane_count * sizeof(moment);
    TRY(ARRAY_RESERVE(&walker->clocks, walker->clocks.count + walker->lane_count));
    moment *const clock = walker->clocks.items + walker->clocks.count;
    memcpy(clock, walker->clocks.items + execution.clock, bytes);
    TRY(meet_needs(walker, instruction, &needs, clock));
    if (instruction->wait_count > 0) {
        execution.clock = walker->clocks.count;
        walker->clocks.count += walker->lane_count;
    }
    walker->latest[index] = walker->lane_ends[instruction->lane] = now;
    return ARRAY_PUSH(&walker->executions, execution);
}

static cldag_status gather_waits(const struct walker *walker)
{
    struct plan *const plan = walker->compiler->plan;
    ARRAY_EACH (struct instruction, instruction, &plan->instructions) {
        uint32_t at = instruction->first_wait;
        instruction->first_wait = (uint32_t)plan->waits.count;
        for (uint32_t i = 0; i < instruction->wait_count; i++, at = walker->waits.items[at].next) {
            TRY(ARRAY_PUSH(&plan->waits, walker->waits.items[at].wait));
            plan->instructions.items[walker->waits.items[at].wait.instruction].signals = true;
        }
    }
    return CLDAG_OK;
}

static cldag_status walk(struct walker *walker)
{
    const struct plan *const plan = walker->compiler->plan;
    TRY(history_init(&walker->history, plan, walker->compiler->machine));
    TRY(ALLOCATE(&walker->latest, plan->instructions.count));
    TRY(ALLOCATE(&walker->task_ends, plan->tasks.count));
    TRY(ARRAY_PUSH(&walker->executions, (struct execution){NO_INDEX, 0}));
    for (uint32_t lane = 0; lane < walker->lane_count; lane++)
        TRY(ARRAY_PUSH(&walker->clocks, 0));

    struct cursor cursor = cursor_start(plan, 2);
    for (uint32_t index; (index = cursor_next(&cursor)) != NO_INDEX;)
        TRY(execute(walker, index));
    return gather_waits(walker);
}

cldag_status depend(struct compiler *compiler)
{
    struct walker walker = {.compiler = compiler,
                            .lane_count = compiler->plan->device_count * LANES_PER_DEVICE};
    const cldag_status status = walk(&walker);
    history_free(&walker.history);
    for (size_t i = 0; walker.task_ends && i < compiler->plan->tasks.count; i++)
        ARRAY_FREE(&walker.task_ends[i]);
    free(walker.task_ends);
    free(walker.latest);
    ARRAY_FREE(&walker.executions);
    ARRAY_FREE(&walker.clocks);
    ARRAY_FREE(&walker.waits);
    return status;
}
