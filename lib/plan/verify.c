#include "plan/verify.h"

#include "plan/verify_checks.h"

static cldag_status check_pattern(struct verifier *verifier, uint32_t pattern)
{
    TRY(verify_steps(verifier, pattern));
    TRY(verify_order(verifier));
    return verify_versions(verifier);
}

static cldag_status run_checks(struct verifier *verifier)
{
    TRY(verify_tables(verifier));
    TRY(verify_form(verifier));
    TRY(verify_waits(verifier->plan));
    TRY(verify_executions(verifier->plan));
    TRY(verify_sequence(verifier));
    TRY(check_pattern(verifier, PATTERN_ALWAYS));
    bool decides = false;
    ARRAY_EACH (const struct instruction, instruction, &verifier->plan->instructions)
        decides |= instruction->operation == OP_TEST;
    for (uint32_t pattern = PATTERN_NEVER; decides && pattern < PATTERNS; pattern++) {
        const cldag_status status = check_pattern(verifier, pattern);
        if (status != CLDAG_OK) {
            error_prefix("with the decisions of pattern %u", pattern);
            return status;
        }
    }
    return CLDAG_OK;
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
