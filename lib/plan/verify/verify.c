#include "plan/verify/verify.h"

#include "plan/verify/checks.h"

/* `plain` is NULL if the plan is that itself, or is merged. */
static cldag_status check_pattern(struct verifier *verifier, struct verifier *plain,
                                  uint32_t pattern)
{
    TRY(verify_steps(verifier, pattern));
    TRY(verify_order(verifier));
    if (!plain)
        return verifier->is_merged ? CLDAG_OK : verify_versions(verifier);
    TRY(verify_steps(plain, pattern));
    return verify_likeness(verifier);
}

static cldag_status check_patterns(struct verifier *verifier, struct verifier *plain)
{
    TRY(check_pattern(verifier, plain, PATTERN_ALWAYS));
    bool decides = false;
    ARRAY_EACH (const struct instruction, instruction, &verifier->plan->instructions)
        decides |= instruction->operation == OP_TEST;
    for (uint32_t pattern = PATTERN_NEVER; decides && pattern < PATTERNS; pattern++) {
        const cldag_status status = check_pattern(verifier, plain, pattern);
        if (status != CLDAG_OK) {
            error_prefix("with the decisions of pattern %u", pattern);
            return status;
        }
    }
    return CLDAG_OK;
}

static cldag_status check_shape(struct verifier *verifier)
{
    TRY(ALLOCATE(&verifier->accesses, verifier->plan->instructions.count));
    TRY(verify_tables(verifier));
    TRY(verify_form(verifier));
    return verify_waits(verifier);
}

static cldag_status check_plain(struct verifier *verifier)
{
    if (verifier->plan->is_lowered)
        return FAULT("it is lowered; compile a plain one too, and use plan_verify_lowered");
    TRY(check_shape(verifier));
    TRY(verify_executions(verifier->plan));
    TRY(verify_sequence(verifier));
    return check_patterns(verifier, nullptr);
}

static cldag_status check_lowered(struct verifier *verifier, struct verifier *plain)
{
    TRY(check_shape(plain));
    TRY(check_shape(verifier));
    TRY(verify_memory(verifier));
    TRY(verify_pieces(verifier));
    return check_patterns(verifier, plain);
}

static cldag_status check_merged(struct verifier *verifier, const struct plan *unmerged)
{
    TRY(check_shape(verifier));
    TRY(verify_memory(verifier));
    TRY(verify_deeds(unmerged, verifier->plan));
    TRY(verify_members(verifier->plan));
    return check_patterns(verifier, nullptr);
}

static void free_verifier(struct verifier *verifier)
{
    for (size_t i = 0; verifier->accesses && i < verifier->plan->instructions.count; i++)
        ARRAY_FREE(&verifier->accesses[i]);
    free(verifier->accesses);
    ARRAY_FREE(&verifier->steps);
    free(verifier->pieces.origins);
    free(verifier->pieces.firsts);
    free(verifier->pieces.nexts);
}

cldag_status plan_verify(const struct plan *plan, const struct machine *machine)
{
    struct verifier verifier = {.plan = plan, .machine = machine};
    const cldag_status status = check_plain(&verifier);
    if (status != CLDAG_OK)
        error_prefix("verifying the plan");
    free_verifier(&verifier);
    return status;
}

cldag_status plan_verify_lowered(const struct plan *plain, const struct plan *lowered,
                                 const struct machine *machine)
{
    struct verifier before = {.plan = plain, .machine = machine};
    struct verifier after = {.plan = lowered, .machine = machine, .pieces.plain = &before};
    const cldag_status status = check_lowered(&after, &before);
    if (status != CLDAG_OK)
        error_prefix("verifying the lowered plan");
    free_verifier(&before);
    free_verifier(&after);
    return status;
}

cldag_status plan_verify_merged(const struct plan *unmerged, const struct plan *merged,
                                const struct machine *machine)
{
    struct verifier verifier = {.plan = merged, .machine = machine, .is_merged = true};
    const cldag_status status = check_merged(&verifier, unmerged);
    if (status != CLDAG_OK)
        error_prefix("verifying the merged plan");
    free_verifier(&verifier);
    return status;
}
