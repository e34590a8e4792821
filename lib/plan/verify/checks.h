/* The verifier's checks. Each relies on those declared before it. */
#ifndef CLDAG_PLAN_VERIFY_CHECKS_H
#define CLDAG_PLAN_VERIFY_CHECKS_H

#include "plan/plan.h"

#define FAULT(...) FAIL(CLDAG_ERROR_INTERNAL, __VA_ARGS__)
#define FAULT_AT(instruction, text) FAULT("instruction %u " text, instruction)

/* Returns a fault, worded as a sentence about the instruction, unless `condition` holds. */
#define REQUIRE(condition, instruction, text)                                                      \
    TRY((condition) ? CLDAG_OK : FAULT_AT(instruction, text))

/* How a lowered plan's instructions stand for the plain plan's. Copies that only move data between
 * cldag's own stores stand for nothing: they are judged by what arrives. */
struct pieces {
    const struct verifier *plain;
    uint32_t *origins; /* for each lowered instruction, the plain one, or NO_INDEX */
    uint32_t *firsts;  /* for each plain instruction, its first piece, or NO_INDEX */
    uint32_t *nexts;   /* for each piece, the next of its origin, or NO_INDEX */
};

#define PIECES_EACH(piece, pieces, origin)                                                         \
    for (uint32_t piece = (pieces)->firsts[origin]; piece != NO_INDEX;                             \
         piece = (pieces)->nexts[piece])

struct verifier {
    const struct plan *plan;
    const struct machine *machine;
    access_list *accesses; /* for each instruction */
    ARRAY(uint32_t) steps; /* the instructions in serial order, with loops unrolled */
    struct pieces pieces;  /* all zeros unless it is compared with a plain plan */
    bool is_merged;        /* so verify_deeds checks its values and the counts of its loops */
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

/* Scratch and staging, which hold one box at a time. */
static inline bool is_dense(const struct store *store)
{
    return store->kind == STORE_SCRATCH || store->kind == STORE_STAGING;
}

static inline bool windows_overlap(const struct store *a, const struct store *b)
{
    return a->kind == STORE_WINDOW && b->kind == STORE_WINDOW && a->arena == b->arena &&
           a->offset < b->offset + b->bytes && b->offset < a->offset + a->bytes;
}

/* As opposed to a barrier that only passes explicit edges on. */
static inline bool is_join(const struct plan *plan, const struct instruction *instruction)
{
    return instruction->operation == OP_BARRIER &&
           plan->tasks.items[instruction->task].kind == TASK_BARRIER;
}

/* From the first byte of an access to a user's array or a mirror, to just past the last. */
static inline struct byte_range bytes_on_host(const struct plan *plan, const struct access *access)
{
    const struct array_view view = plan_view(plan, access->store, access->buffer, &access->box);
    struct byte_range span = {0, plan->buffers.items[access->buffer].element_size};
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

/* What lies on each device fits it. */
cldag_status verify_memory(const struct verifier *verifier);

/* Instructions are well formed, each taken alone. Fills in `accesses`. */
cldag_status verify_form(struct verifier *verifier);

/* Loops nest, and waits cannot deadlock. */
cldag_status verify_waits(const struct verifier *verifier);

/* Instructions fall into executions of tasks, and the launches of each tile its range. */
cldag_status verify_executions(const struct plan *plan);

/* A task goes ahead of an earlier one only if neither depends on the other. */
cldag_status verify_sequence(const struct verifier *verifier);

/* Instead of those two, for a lowered plan: it has the plain one's data and loops, and between loop
 * markers, pieces that tile the same work. Fills in `pieces`, given `pieces.plain`. */
cldag_status verify_pieces(struct verifier *verifier);

/* Fills in `steps`. On the way, each decision has its own test and each count is right. */
cldag_status verify_steps(struct verifier *verifier, uint32_t pattern);

/* These follow `steps`. The second is for a plain plan, and the third for a lowered one. */
cldag_status verify_order(const struct verifier *verifier);
cldag_status verify_versions(const struct verifier *verifier);
cldag_status verify_likeness(const struct verifier *verifier);

/* Whether they share an element of some store that either writes. */
bool accesses_conflict(const access_list *first, const access_list *second);

/* For a merged plan: it does the same work, and what conflicts stays in order. */
cldag_status verify_deeds(const struct plan *unmerged, const struct plan *merged);

/* A batch's members do not conflict, and fused ones only within a work-item, or with barriers,
 * within a group. */
cldag_status verify_members(const struct plan *plan);

#endif
