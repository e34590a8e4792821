/* Adds the waits between lanes, leaving out those that others imply.
 *
 * It walks the plan with each loop run twice. An instruction can need only what happened since its
 * own last execution, so the second iteration shows every edge between iterations. What a
 * conditional loop waited for is forgotten at its end, since it may not have run. */
#include "compile/history.h"

#include <string.h>

struct execution {
    uint32_t instruction;
    moment mark;  /* that stands in for it once its conditional loop has ended, or 0 */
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
    for (; task != NO_INDEX; task = walker->compiler->plan->tasks.items[task].parent) {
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
    for (uint32_t lane = 0; lane < walker->lane_count; lane++)
        if (walker->executions.items[needs->after[lane]].mark)
            needs->after[lane] = walker->executions.items[needs->after[lane]].mark;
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
    for (uint32_t i = 0; i < instruction->wait_count; i++, at = walker->waits.items[at].next) {
        const moment then = walker->latest[walker->waits.items[at].wait.instruction];
        if (!walker->executions.items[then].mark)
            learn(walker, then, clock);
    }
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

/* The host reads a value from a mirror as it submits a launch, so that launch cannot lean on what
 * its lane will have waited for by the time it starts. */
static bool is_read_on_host(const struct compiler *compiler)
{
    ARRAY_EACH (const struct access, access, &compiler->accesses)
        if (compiler->plan->stores.items[access->store].kind == STORE_MIRROR && !access->writes)
            return true;
    return false;
}

static cldag_status record(struct walker *walker, uint32_t index, size_t clock)
{
    const uint32_t lane = walker->compiler->plan->instructions.items[index].lane;
    walker->latest[index] = walker->lane_ends[lane] = (moment)walker->executions.count;
    return ARRAY_PUSH(&walker->executions, (struct execution){index, 0, clock});
}

static cldag_status execute(struct walker *walker, uint32_t index)
{
    struct instruction *const instruction = &walker->compiler->plan->instructions.items[index];
    if (walker->executions.count > INT32_MAX)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the graph's repeats nest too deeply to be planned");
    struct needs needs;
    TRY(find_needs(walker, instruction, (moment)walker->executions.count, &needs));

    TRY(ARRAY_RESERVE(&walker->clocks, walker->clocks.count + walker->lane_count));
    const moment before = walker->lane_ends[instruction->lane];
    const size_t inherited = walker->executions.items[before].clock;
    const bool stands_alone =
        instruction->operation == OP_LAUNCH && is_read_on_host(walker->compiler);
    moment *const clock = walker->clocks.items + walker->clocks.count;
    memcpy(clock, walker->clocks.items + (stands_alone ? 0 : inherited),
           walker->lane_count * sizeof *clock);
    TRY(meet_needs(walker, instruction, &needs, clock));
    /* An instruction without waits shares the clock of the one before it on its lane. */
    if (instruction->wait_count == 0)
        return record(walker, index, inherited);
    if (stands_alone && before)
        learn(walker, before, clock);
    walker->clocks.count += walker->lane_count;
    return record(walker, index, walker->clocks.count - walker->lane_count);
}

static cldag_status walk_span(struct walker *walker, uint32_t first, uint32_t end);

/* Leaves `*index` at the loop's last instruction: its end, or its last mark. */
static cldag_status walk_loop(struct walker *walker, uint32_t *index)
{
    const struct plan *const plan = walker->compiler->plan;
    const struct instruction *const head = &plan->instructions.items[*index];
    const size_t opened = walker->executions.count;
    moment before[LANE_LIMIT];
    memcpy(before, walker->lane_ends, walker->lane_count * sizeof *before);
    for (uint64_t pass = 0; pass < head->times && pass < 2; pass++)
        TRY(walk_span(walker, *index + 1, *index + 1 + head->length));
    *index += head->length + 1;

    const size_t closed = walker->executions.count;
    while (*index + 1 < plan->instructions.count &&
           plan->instructions.items[*index + 1].operation == OP_MARK) {
        const uint32_t lane = plan->instructions.items[++*index].lane;
        TRY(record(walker, *index, walker->executions.items[before[lane]].clock));
    }
    for (size_t then = opened; closed < walker->executions.count && then < closed; then++)
        walker->executions.items[then].mark =
            walker->lane_ends[executed_at(walker, (moment)then)->lane];
    return CLDAG_OK;
}

static cldag_status walk_span(struct walker *walker, uint32_t first, uint32_t end)
{
    for (uint32_t index = first; index < end; index++) {
        const struct instruction *const instruction =
            &walker->compiler->plan->instructions.items[index];
        if (instruction->operation == OP_LOOP)
            TRY(walk_loop(walker, &index));
        else if (instruction->lane != NO_INDEX)
            TRY(execute(walker, index));
    }
    return CLDAG_OK;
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
    TRY(ARRAY_PUSH(&walker->executions, (struct execution){NO_INDEX, 0, 0}));
    for (uint32_t lane = 0; lane < walker->lane_count; lane++)
        TRY(ARRAY_PUSH(&walker->clocks, 0));

    TRY(walk_span(walker, 0, (uint32_t)plan->instructions.count));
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
