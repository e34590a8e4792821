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
    ARRAY(uint32_t)
    steps; /* the instructions in serial order with loops unrolled, but no markers */
};

/* How conditions fall. The patterns between these are seeded mixtures. */
enum { PATTERN_ALWAYS, PATTERN_NEVER, PATTERNS = 10 };

/* Loops and their counts, which are on no lane. */
static inline bool is_loop_marker(const struct instruction *instruction)
{
    return instruction->operation >= OP_LOOP && instruction->operation <= OP_COUNT;
}

/* Whether the execution of a task stops just before `index`, given that one is under way. */
static inline bool ends_execution(const struct plan *plan, uint32_t index)
{
    return index == plan->instructions.count || plan->instructions.items[index].starts_task ||
           is_loop_marker(&plan->instructions.items[index]);
}

static inline bool is_store_of(const struct plan *plan, uint32_t store, enum store_kind kind,
                               uint32_t buffer)
{
    return store < plan->stores.count && plan->stores.items[store].kind == kind &&
           plan->stores.items[store].buffer == buffer;
}

struct byte_span {
    size_t begin, end;
};

/* From the first byte of an access to a user's array or a mirror, to just past the last. */
static inline struct byte_span bytes_on_host(const struct plan *plan, const struct access *access)
{
    const struct array_view view = plan_view(plan, access->store, access->buffer, &access->box);
    struct byte_span span = {0, plan->buffers.items[access->buffer].element_size};
    for (int d = 0; d < DIMENSIONS; d++) {
        span.begin += (size_t)(access->box.begin[d] - view.origin[d]) * view.pitch[d];
        span.end += (size_t)(access->box.end[d] - 1 - view.origin[d]) * view.pitch[d];
    }
    return span;
}

/* Of two accesses to users' arrays. Those that lie askew are compared by their spans alone. */
bool share_host_bytes(const struct plan *plan, const struct access *a, const struct access *b);

/* Buffers, stores and tasks agree with each other and with the machine. */
cldag_status verify_tables(const struct verifier *verifier);

/* Instructions are well formed, each taken alone. Fills in `accesses`. */
cldag_status verify_form(struct verifier *verifier);

/* Loops nest, and waits cannot deadlock. */
cldag_status verify_waits(const struct plan *plan);

/* Instructions fall into executions of tasks, and the launches of each tile its range. */
cldag_status verify_executions(const struct plan *plan);

/* A task goes ahead of an earlier one only if neither depends on the other. */
cldag_status verify_sequence(const struct verifier *verifier);

/* Fills in `steps`. On the way, each decision has its own test and each count is right. */
cldag_status verify_steps(struct verifier *verifier, uint32_t pattern);

/* These two follow `steps`. */
cldag_status verify_order(const struct verifier *verifier);
cldag_status verify_versions(const struct verifier *verifier);

#endif
