/* Unrolls a plan's loops under one pattern of decisions. */
#include "plan/verify/checks.h"

enum {
    UNROLLED_PASSES = 3, /* a first, a last, and one with a pass on either side */
    STEP_LIMIT = 1 << 22 /* since unrolling is exponential in the depth of loops */
};

struct unroller {
    struct verifier *verifier;
    const struct plan *plan;
    uint32_t pattern;
    uint64_t state;   /* of the mixture */
    uint32_t tested;  /* the task whose decision is not taken yet, or NO_INDEX */
    uint64_t *counts; /* for each task: 0 until it is reset, then 1 + the iterations begun */
    size_t visits;
};

static uint64_t choose_passes(struct unroller *unroller, const struct instruction *loop)
{
    const uint64_t most = loop->times < UNROLLED_PASSES ? loop->times : UNROLLED_PASSES;
    if (unroller->pattern == PATTERN_ALWAYS ||
        !task_is_conditional(&unroller->plan->tasks.items[loop->task]))
        return most;
    unroller->state = unroller->state * UINT64_C(6364136223846793005) + 1;
    return unroller->pattern == PATTERN_NEVER ? 0 : (unroller->state >> 40) % (most + 1);
}

static cldag_status take_decision(struct unroller *unroller, uint32_t index)
{
    REQUIRE(unroller->tested == unroller->plan->instructions.items[index].task, index,
            "takes a decision that no test of its task has made");
    unroller->tested = NO_INDEX;
    return CLDAG_OK;
}

static cldag_status check_indices(const struct unroller *unroller, uint32_t index,
                                  const struct task *task)
{
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const uint32_t loop = plan_argument(unroller->plan, task, i)->loop;
        REQUIRE(loop == NO_INDEX || unroller->counts[loop] > 1, index,
                "takes the index of a loop that has counted no iteration");
    }
    return CLDAG_OK;
}

static cldag_status visit(struct unroller *unroller, uint32_t index)
{
    const struct instruction *const instruction = &unroller->plan->instructions.items[index];
    const struct task *const task = &unroller->plan->tasks.items[instruction->task];
    uint64_t *const count = &unroller->counts[instruction->task];
    switch (instruction->operation) {
    case OP_RESET_COUNT:
        *count = 1;
        break;
    case OP_COUNT:
        REQUIRE(*count > 0 && *count <= task->times, index, "counts on without a reset");
        ++*count;
        break;
    case OP_TEST:
        REQUIRE(unroller->tested == NO_INDEX, index, "tests before the last decision is taken");
        unroller->tested = instruction->task;
        break;
    case OP_LAUNCH:
    case OP_CALL:
        TRY(check_indices(unroller, index, task));
        break;
    default:
        break;
    }
    return ARRAY_PUSH(&unroller->verifier->steps, index);
}

static cldag_status unroll_span(struct unroller *unroller, uint32_t first, uint32_t end);

static cldag_status unroll_loop(struct unroller *unroller, uint32_t index)
{
    const struct instruction *const loop = &unroller->plan->instructions.items[index];
    const struct task *const task = &unroller->plan->tasks.items[loop->task];
    const uint32_t end = index + 1 + loop->length;
    if (task->is_counted) {
        REQUIRE(unroller->counts[loop->task] == task->times - loop->times + 1, index,
                "starts from the wrong count");
        REQUIRE(loop[1].operation == OP_COUNT && loop[1].task == loop->task, index,
                "does not count its iterations");
    }
    if (task_is_conditional(task))
        TRY(take_decision(unroller, index));
    for (uint64_t passes = choose_passes(unroller, loop); passes > 0; passes--) {
        TRY(unroll_span(unroller, index + 1, end + 1));
        if (task_is_conditional(task) && task->times > 1)
            TRY(take_decision(unroller, end));
    }
    return CLDAG_OK;
}

static cldag_status unroll_span(struct unroller *unroller, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        const struct instruction *const instruction = &unroller->plan->instructions.items[i];
        if (++unroller->visits > STEP_LIMIT)
            return FAULT("it unrolls to more than %d steps; verify fewer nested loops", STEP_LIMIT);
        TRY(visit(unroller, i));
        if (instruction->operation == OP_LOOP) {
            TRY(unroll_loop(unroller, i));
            i += instruction->length + 1;
        }
    }
    return CLDAG_OK;
}

cldag_status verify_steps(struct verifier *verifier, uint32_t pattern)
{
    struct unroller unroller = {.verifier = verifier,
                                .plan = verifier->plan,
                                .pattern = pattern,
                                .state = pattern,
                                .tested = NO_INDEX};
    verifier->steps.count = 0;
    TRY(ALLOCATE(&unroller.counts, verifier->plan->tasks.count));
    const cldag_status status =
        unroll_span(&unroller, 0, (uint32_t)verifier->plan->instructions.count);
    free(unroller.counts);
    TRY(status);
    return unroller.tested == NO_INDEX ? CLDAG_OK : FAULT("its last test decides nothing");
}
