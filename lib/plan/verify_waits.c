/* No deadlock. A wait means an execution that is earlier in the unrolled serial order, and each
 * lane runs in that order. So the earliest unfinished step is at the head of its lane with all its
 * waits met, and can run.
 *
 * That holds if every wait names something that runs on a lane and signals its end. A wait on the
 * waiter itself or on a later instruction has an earlier execution to mean only if a loop holds
 * both. Without one the edge is void, or a hang if it is taken at its word. */
#include "plan/verify_checks.h"

static cldag_status check_nesting(const struct plan *plan)
{
    int depth = 0;
    for (uint32_t i = 0; i < plan->instructions.count; i++) {
        const struct instruction *const instruction = &plan->instructions.items[i];
        if (instruction->operation == OP_LOOP) {
            REQUIRE(instruction->times >= 2, i, "is a loop of fewer than 2 passes");
            REQUIRE(++depth <= LOOP_DEPTH_LIMIT, i, "nests loops too deeply");
        }
        if (instruction->operation == OP_END_LOOP)
            REQUIRE(--depth >= 0, i, "ends a loop that never began");
    }
    return depth == 0 ? CLDAG_OK : FAULT("a loop never ends");
}

/* The index just past the instruction at `start`, or past the whole loop if it begins one. */
static uint32_t skip_statement(const struct plan *plan, uint32_t start)
{
    uint32_t i = start;
    int depth = 0;
    do {
        const enum operation operation = plan->instructions.items[i++].operation;
        depth += (operation == OP_LOOP) - (operation == OP_END_LOOP);
    } while (depth > 0);
    return i;
}

/* Instructions from `horizon` on never run before the waiter. */
static cldag_status check_waiter(const struct plan *plan, uint32_t index, uint32_t horizon)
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
    }
    return CLDAG_OK;
}

cldag_status verify_waits(const struct plan *plan)
{
    TRY(check_nesting(plan));
    for (uint32_t i = 0; i < plan->instructions.count;) {
        const bool is_loop = plan->instructions.items[i].operation == OP_LOOP;
        for (const uint32_t end = skip_statement(plan, i); i < end; i++)
            TRY(check_waiter(plan, i, is_loop ? end : i));
    }
    return CLDAG_OK;
}
