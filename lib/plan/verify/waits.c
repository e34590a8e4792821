/* No deadlock. A wait means an execution that is earlier in the unrolled serial order, and each
 * lane runs in that order. So the earliest unfinished step is at the head of its lane with all its
 * waits met, and can run.
 *
 * That holds if every wait names something that runs on a lane and signals its end. A wait on the
 * waiter itself or on a later instruction has an earlier execution to mean only if a loop holds
 * both. Without one the edge is void, or a hang if it is taken at its word. */
#include "plan/verify/checks.h"

static cldag_status check_loop(const struct plan *plan, uint32_t index)
{
    const struct instruction *const loop = &plan->instructions.items[index];
    const struct task *const task = &plan->tasks.items[loop->task];
    if (task_is_conditional(task))
        REQUIRE(loop->times == task->times && loop->times > 0, index, "has not its task's limit");
    else
        REQUIRE(loop->times >= 2, index, "is a loop of fewer than 2 passes");
    REQUIRE(task->times - loop->times <= 1, index, "makes more or fewer passes than its task");
    return CLDAG_OK;
}

static cldag_status check_nesting(const struct plan *plan, bool is_merged)
{
    const struct instruction *const code = plan->instructions.items;
    uint32_t open[LOOP_DEPTH_LIMIT];
    int depth = 0;
    for (uint32_t i = 0; i < plan->instructions.count; i++) {
        if (code[i].operation == OP_LOOP) {
            TRY(is_merged ? CLDAG_OK : check_loop(plan, i));
            if (depth == LOOP_DEPTH_LIMIT)
                return FAULT_AT(i, "nests loops too deeply");
            open[depth++] = i;
        }
        if (code[i].operation == OP_END_LOOP) {
            if (depth == 0)
                return FAULT_AT(i, "ends a loop that never began");
            const uint32_t start = open[--depth];
            REQUIRE(code[start].length == i - start - 1 && code[start].task == code[i].task, start,
                    "does not match the end of its loop");
        }
    }
    return depth == 0 ? CLDAG_OK : FAULT("a loop never ends");
}

/* `guards` gets, for each instruction, 1 + the innermost conditional loop that holds it, or 0. */
static void find_guards(const struct plan *plan, uint32_t *guards)
{
    for (uint32_t i = 0; i < plan->instructions.count; i++) {
        const struct instruction *const loop = &plan->instructions.items[i];
        if (loop->operation == OP_LOOP && task_is_conditional(&plan->tasks.items[loop->task]))
            for (uint32_t inside = 1; inside <= loop->length; inside++)
                guards[i + inside] = i + 1;
    }
}

static bool is_within(const struct plan *plan, uint32_t index, uint32_t guard)
{
    return guard == 0 ||
           (index >= guard && index < guard + plan->instructions.items[guard - 1].length);
}

/* Instructions from `horizon` on never run before the waiter. */
static cldag_status check_waiter(const struct plan *plan, const uint32_t *guards, uint32_t index,
                                 uint32_t horizon)
{
    const struct instruction *const waiter = &plan->instructions.items[index];
    if (waiter->wait_count == 0)
        return CLDAG_OK;
    REQUIRE(!is_loop_marker(waiter), index, "is a loop marker that waits");
    REQUIRE((uint64_t)waiter->first_wait + waiter->wait_count <= plan->waits.count, index,
            "has waits out of range");
    for (uint32_t i = 0; i < waiter->wait_count; i++) {
        const uint32_t target = plan->waits.items[waiter->first_wait + i].instruction;
        REQUIRE(target < plan->instructions.count, index, "waits on an instruction out of range");
        if (is_loop_marker(&plan->instructions.items[target]))
            return FAULT("instruction %u waits on %u, a loop marker", index, target);
        if (target >= horizon)
            return FAULT("instruction %u waits on %u, which never runs before it", index, target);
        if (!plan->instructions.items[target].signals)
            return FAULT("instruction %u waits on %u, which does not signal", index, target);
        if (!is_within(plan, index, guards[target]))
            return FAULT("instruction %u waits on %u, which may be skipped", index, target);
    }
    return CLDAG_OK;
}

static cldag_status check_waiters(const struct plan *plan, const uint32_t *guards)
{
    for (uint32_t i = 0; i < plan->instructions.count;) {
        const struct instruction *const first = &plan->instructions.items[i];
        const bool is_loop = first->operation == OP_LOOP;
        for (const uint32_t end = i + (is_loop ? first->length + 2 : 1); i < end; i++)
            TRY(check_waiter(plan, guards, i, is_loop ? end : i));
    }
    return CLDAG_OK;
}

cldag_status verify_waits(const struct verifier *verifier)
{
    const struct plan *const plan = verifier->plan;
    TRY(check_nesting(plan, verifier->is_merged));
    uint32_t *guards;
    TRY(ALLOCATE(&guards, plan->instructions.count));
    find_guards(plan, guards);
    const cldag_status status = check_waiters(plan, guards);
    free(guards);
    return status;
}
