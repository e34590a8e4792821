/* Adds the waits between lanes, leaving out those that others imply.
 *
 * It walks the plan with each loop run twice. An instruction can need only what happened since its
 * own last execution, so the second iteration shows every edge between iterations. There, inner
 * loops run once: the first has shown their own edges, and more of their iterations could only
 * imply more. What a conditional loop waited for is forgotten at its end, since it may not have
 * run. */
#include "compile/wait/clocks.h"

/* Lanes are numbered here among those that the plan uses, a device at a time. */
struct execution {
    uint32_t instruction;
    moment previous; /* on its lane, or 0 */
    moment mark;     /* that stands in for it once its conditional loop has ended, or 0 */
    uint32_t clock;  /* the number of what says, for each other lane, what is done by then; or 0 */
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
    uint32_t *lane_numbers; /* from 1, or 0 if unused */
    struct history history;
    ARRAY(struct execution) executions; /* by moment; the first stands for "nothing yet" */
    struct clocks clocks;
    ARRAY(struct found_wait) waits; /* chained from each instruction's first_wait */
    moment *latest;                 /* for each instruction */
    lane_moments *task_ends; /* for each task that an explicit edge follows; NULL if none does */
    moment *lane_ends;
    struct needs needs;      /* of the instruction in hand */
    struct lane_moment join; /* the last barrier node */
};

static uint32_t lane_number(const struct walker *walker, uint32_t instruction)
{
    return walker->lane_numbers[walker->compiler->plan->instructions.items[instruction].lane] - 1;
}

static uint32_t lane_at(const struct walker *walker, moment then)
{
    return lane_number(walker, walker->executions.items[then].instruction);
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
        for (const struct task_edge *edge = notes->after; edge; edge = edge->next)
            ARRAY_EACH (const struct lane_moment, end, &walker->task_ends[edge->earlier])
                needs_add(needs, end->lane, end->moment, CAUSE_EXPLICIT);
        if (notes->is_followed)
            TRY(note_end(&walker->task_ends[task], now));
    }
    return CLDAG_OK;
}

/* To a driver, a launch uses every allocation that it is given, even one that it does not touch. */
static cldag_status add_given_stores(struct compiler *compiler, const struct instruction *launch)
{
    const struct plan *const plan = compiler->plan;
    for (uint32_t m = 0; m < member_count(plan, launch); m++) {
        const struct instruction member = member_at(plan, launch, m);
        for (uint32_t i = 0; i < plan->tasks.items[member.task].argument_count; i++) {
            const uint32_t store = launch_store(plan, &member, i);
            if (store != NO_INDEX)
                TRY(ARRAY_PUSH(&compiler->accesses, (struct access){.store = store}));
        }
    }
    return CLDAG_OK;
}

static cldag_status find_needs(struct walker *walker, const struct instruction *instruction,
                               struct lane_moment here, struct needs *needs)
{
    struct compiler *const compiler = walker->compiler;
    needs_clear(needs);
    TRY(plan_accesses(compiler->plan, instruction, &compiler->accesses));
    if (instruction->operation == OP_LAUNCH &&
        !compiler->machine->devices[lane_device(instruction->lane)].lanes_share_allocations)
        TRY(add_given_stores(compiler, instruction));
    ARRAY_EACH (const struct access, access, &compiler->accesses)
        TRY(history_access(&walker->history, access, here.lane, here.moment, needs));
    if (walker->task_ends)
        TRY(follow_explicit_edges(walker, instruction->task, here, needs));

    needs_add(needs, walker->join.lane, walker->join.moment, CAUSE_BARRIER);
    if (compiler->plan->tasks.items[instruction->task].kind == TASK_BARRIER) {
        for (uint32_t lane = 0; lane < walker->lane_count; lane++)
            needs_add(needs, lane, walker->lane_ends[lane], CAUSE_BARRIER);
        walker->join = here;
    }
    needs->after[here.lane] = 0;
    for (uint32_t i = 0; i < needs->lane_count; i++) {
        moment *const after = &needs->after[needs->lanes[i]];
        if (walker->executions.items[*after].mark)
            *after = walker->executions.items[*after].mark;
    }
    return CLDAG_OK;
}

/* Brings the clock in hand up to what is done once the instruction at `then` is. */
static void learn(struct walker *walker, moment then)
{
    clocks_merge(&walker->clocks, walker->executions.items[then].clock);
    clocks_raise(&walker->clocks, lane_at(walker, then), then);
}

/* The lane of the latest need that it does not meet, which may imply the earlier ones. */
static uint32_t latest_unmet(const struct walker *walker, const struct needs *needs)
{
    uint32_t found = NO_INDEX;
    for (uint32_t i = 0; i < needs->lane_count; i++) {
        const uint32_t lane = needs->lanes[i];
        if (needs->after[lane] > walker->clocks.in_hand[lane] &&
            (found == NO_INDEX || needs->after[lane] > needs->after[found]))
            found = lane;
    }
    return found;
}

static cldag_status meet_needs(struct walker *walker, struct instruction *instruction,
                               const struct needs *needs)
{
    uint32_t at = instruction->first_wait;
    for (uint32_t i = 0; i < instruction->wait_count; i++, at = walker->waits.items[at].next) {
        const moment then = walker->latest[walker->waits.items[at].wait.instruction];
        if (then && !walker->executions.items[then].mark)
            learn(walker, then);
    }
    for (uint32_t lane; (lane = latest_unmet(walker, needs)) != NO_INDEX;) {
        const struct wait wait = {walker->executions.items[needs->after[lane]].instruction,
                                  needs->cause[lane]};
        TRY(ARRAY_PUSH(&walker->waits, (struct found_wait){wait, instruction->first_wait}));
        instruction->first_wait = (uint32_t)walker->waits.count - 1;
        instruction->wait_count++;
        learn(walker, needs->after[lane]);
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

static cldag_status record(struct walker *walker, uint32_t index, uint32_t clock)
{
    moment *const end = &walker->lane_ends[lane_number(walker, index)];
    TRY(ARRAY_PUSH(&walker->executions, (struct execution){index, *end, 0, clock}));
    walker->latest[index] = *end = (moment)walker->executions.count - 1;
    return CLDAG_OK;
}

static cldag_status execute(struct walker *walker, uint32_t index)
{
    struct instruction *const instruction = &walker->compiler->plan->instructions.items[index];
    if (walker->executions.count > INT32_MAX)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the graph's repeats nest too deeply to be planned");
    struct needs *const needs = &walker->needs;
    const struct lane_moment here = {lane_number(walker, index), (moment)walker->executions.count};
    TRY(find_needs(walker, instruction, here, needs));

    const moment before = walker->lane_ends[here.lane];
    const uint32_t inherited = walker->executions.items[before].clock;
    const bool stands_alone =
        instruction->operation == OP_LAUNCH && is_read_on_host(walker->compiler);
    clocks_begin(&walker->clocks);
    clocks_merge(&walker->clocks, stands_alone ? 0 : inherited);
    TRY(meet_needs(walker, instruction, needs));
    /* An instruction without waits shares the clock of the one before it on its lane. */
    if (instruction->wait_count == 0)
        return record(walker, index, inherited);
    if (stands_alone && before)
        learn(walker, before);
    TRY(clocks_keep(&walker->clocks));
    return record(walker, index, walker->clocks.count);
}

static cldag_status walk_span(struct walker *walker, uint32_t first, uint32_t end, bool repeats);

/* Leaves `*index` at the loop's last instruction: its end, or its last mark. */
static cldag_status walk_loop(struct walker *walker, uint32_t *index, bool repeats)
{
    const struct plan *const plan = walker->compiler->plan;
    const struct instruction *const head = &plan->instructions.items[*index];
    const size_t opened = walker->executions.count;
    TRY(walk_span(walker, *index + 1, *index + 1 + head->length, repeats));
    if (repeats && head->times > 1)
        TRY(walk_span(walker, *index + 1, *index + 1 + head->length, false));
    *index += head->length + 1;

    const size_t closed = walker->executions.count;
    while (*index + 1 < plan->instructions.count &&
           plan->instructions.items[*index + 1].operation == OP_MARK) {
        moment before = walker->lane_ends[lane_number(walker, ++*index)];
        while (before >= opened)
            before = walker->executions.items[before].previous;
        TRY(record(walker, *index, walker->executions.items[before].clock));
    }
    for (size_t then = opened; closed < walker->executions.count && then < closed; then++)
        walker->executions.items[then].mark = walker->lane_ends[lane_at(walker, (moment)then)];
    return CLDAG_OK;
}

static cldag_status walk_span(struct walker *walker, uint32_t first, uint32_t end, bool repeats)
{
    for (uint32_t index = first; index < end; index++) {
        const struct instruction *const instruction =
            &walker->compiler->plan->instructions.items[index];
        if (instruction->operation == OP_LOOP)
            TRY(walk_loop(walker, &index, repeats));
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
    struct arena *const tables = &walker->compiler->tables;
    TRY(ARENA_ALLOCATE(tables, &walker->lane_numbers, plan_lane_count(plan)));
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions)
        if (instruction->lane != NO_INDEX)
            walker->lane_numbers[instruction->lane] = 1;
    for (uint32_t lane = 0; lane < plan_lane_count(plan); lane++)
        if (walker->lane_numbers[lane])
            walker->lane_numbers[lane] = ++walker->lane_count;
    if (walker->lane_count < 2)
        return CLDAG_OK;
    TRY(ARENA_ALLOCATE(tables, &walker->lane_ends, walker->lane_count));
    TRY(ARENA_ALLOCATE(tables, &walker->needs.after, walker->lane_count));
    TRY(ARENA_ALLOCATE(tables, &walker->needs.cause, walker->lane_count));
    TRY(ARENA_ALLOCATE(tables, &walker->needs.lanes, walker->lane_count));
    TRY(clocks_init(&walker->clocks, walker->lane_count));
    TRY(history_init(&walker->history, plan, walker->compiler->machine));
    TRY(ALLOCATE(&walker->latest, plan->instructions.count));
    if (walker->compiler->edges.latest)
        TRY(ALLOCATE(&walker->task_ends, plan->tasks.count));
    TRY(ARRAY_PUSH(&walker->executions, (struct execution){.instruction = NO_INDEX}));

    TRY(walk_span(walker, 0, (uint32_t)plan->instructions.count, true));
    return gather_waits(walker);
}

cldag_status depend(struct compiler *compiler)
{
    struct walker walker = {.compiler = compiler};
    const cldag_status status = walk(&walker);
    history_free(&walker.history);
    for (size_t i = 0; walker.task_ends && i < compiler->plan->tasks.count; i++)
        ARRAY_FREE(&walker.task_ends[i]);
    free(walker.task_ends);
    free(walker.latest);
    ARRAY_FREE(&walker.executions);
    clocks_free(&walker.clocks);
    ARRAY_FREE(&walker.waits);
    return status;
}
