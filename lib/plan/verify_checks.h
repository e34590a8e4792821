/* The verifier's checks. Each relies on those declared before it. */
#ifndef CLDAG_PLAN_VERIFY_CHECKS_H
#define CLDAG_PLAN_VERIFY_CHECKS_H

#include "plan/plan.h"

#define FAULT(...) FAIL(CLDAG_ERROR_INTERNAL, __VA_ARGS__)
#define FAULT_AT(instruction, text) FAULT("instruction %u " text, instruction)

/* Returns a fault, worded as a sentence about the instruction, unless `condition` holds. */
#define REQUIRE(condition, instruction, text)                                                      \
    TRY((condition) ? CLDAG_OK : FAULT_AT(instruction, text))

struct verifier {
    const struct plan *plan;
    const struct machine *machine;
    access_list *accesses; /* for each instruction */
    ARRAY(uint32_t) steps; /* the instructions in serial order with loops unrolled, markers too */
};

static inline bool is_loop_marker(const struct instruction *instruction)
{
    return instruction->operation == OP_LOOP || instruction->operation == OP_END_LOOP;
}

/* Whether the execution of a task stops just before `index`, given that one is under way. */
static inline bool ends_execution(const struct plan *plan, uint32_t index)
{
    return index == plan->instructions.count || plan->instructions.items[index].starts_task ||
           is_loop_marker(&plan->instructions.items[index]);
}

/* Loops nest, and waits cannot deadlock. */
cldag_status verify_waits(const struct plan *plan);

/* Tables and instructions are well formed, each taken alone. Fills in `accesses`. */
cldag_status verify_form(struct verifier *verifier);

/* Instructions fall into executions of tasks, and the launches of each tile its range. */
cldag_status verify_executions(const struct plan *plan);

/* These two follow `steps`. */
cldag_status verify_order(const struct verifier *verifier);
cldag_status verify_versions(const struct verifier *verifier);

#endif
