#include "plan/verify.h"

#include "plan/verify_checks.h"

enum {
    UNROLLED_PASSES = 3, /* a first, a last, and one with a pass on either side */
    STEP_LIMIT = 1 << 22 /* since unrolling is exponential in the depth of loops */
};

static cldag_status unroll(struct verifier *verifier)
{
    const struct plan *const plan = verifier->plan;
    struct {
        uint32_t start;
        uint64_t passes_left;
    } loops[LOOP_DEPTH_LIMIT + 1] = {0};
    int depth = 0;
    for (uint32_t i = 0; i < plan->instructions.count; i++) {
        const struct instruction *const instruction = &plan->instructions.items[i];
        if (verifier->steps.count == STEP_LIMIT)
            return FAULT("it unrolls to more than %d steps; verify fewer nested loops", STEP_LIMIT);
        TRY(ARRAY_PUSH(&verifier->steps, i));
        if (instruction->operation == OP_LOOP) {
            loops[++depth].start = i;
            loops[depth].passes_left =
                instruction->times < UNROLLED_PASSES ? instruction->times : UNROLLED_PASSES;
        } else if (instruction->operation == OP_END_LOOP) {
            if (--loops[depth].passes_left > 0)
                i = loops[depth].start;
            else
                depth--;
        }
    }
    return CLDAG_OK;
}

static cldag_status run_checks(struct verifier *verifier)
{
    TRY(verify_waits(verifier->plan));
    TRY(verify_form(verifier));
    TRY(verify_executions(verifier->plan));
    TRY(unroll(verifier));
    TRY(verify_order(verifier));
    return verify_versions(verifier);
}

cldag_status plan_verify(const struct plan *plan, const struct machine *machine)
{
    struct verifier verifier = {.plan = plan, .machine = machine};
    TRY(ALLOCATE(&verifier.accesses, plan->instructions.count));
    const cldag_status status = run_checks(&verifier);
    if (status != CLDAG_OK)
        error_prefix("verifying the plan");
    for (size_t i = 0; i < plan->instructions.count; i++)
        ARRAY_FREE(&verifier.accesses[i]);
    free(verifier.accesses);
    ARRAY_FREE(&verifier.steps);
    return status;
}
