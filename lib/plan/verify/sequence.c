/* The instructions' order stands for the serial reading in the other checks, so it may differ from
 * the tasks' order only where that cannot show. Each task is judged by its first execution. */
#include "plan/verify/checks.h"

struct sequence {
    const struct verifier *verifier;
    bool *is_over;        /* for each task, whether its first execution has ended */
    ARRAY(uint32_t) done; /* the instructions of first executions so far */
};

/* Helper kernels are listed last, but stand where the task that they help does. */
static uint32_t rank_of(const struct plan *plan, uint32_t instruction)
{
    const uint32_t index = plan->instructions.items[instruction].task;
    const struct task *const task = &plan->tasks.items[index];
    return task->is_helper && task->kind == TASK_KERNEL ? task->parent : index;
}

/* Copies that only move data between devices do not count. */
static bool is_visible(const struct plan *plan, const struct instruction *instruction)
{
    const enum task_kind kind = plan->tasks.items[instruction->task].kind;
    if (instruction->operation == OP_COPY)
        return kind == TASK_UPLOAD || kind == TASK_DOWNLOAD;
    return instruction->operation == OP_BARRIER
               ? is_join(plan, instruction)
               : !is_loop_marker(instruction) && instruction->operation != OP_MARK;
}

static bool share_data(const struct plan *plan, const struct access *a, const struct access *b)
{
    const enum store_kind one = plan->stores.items[a->store].kind;
    const enum store_kind other = plan->stores.items[b->store].kind;
    if (one == STORE_HOST || other == STORE_HOST)
        return one == other && share_host_bytes(plan, a, b);
    if (one == STORE_MIRROR || other == STORE_MIRROR)
        return a->store == b->store && box_overlaps(&a->box, &b->box);
    return a->buffer == b->buffer && box_overlaps(&a->box, &b->box);
}

static bool must_keep_order(const struct verifier *verifier, uint32_t first, uint32_t second)
{
    const enum operation one = verifier->plan->instructions.items[first].operation;
    const enum operation other = verifier->plan->instructions.items[second].operation;
    if (one == OP_BARRIER || other == OP_BARRIER || (one == OP_CALL && other == OP_CALL))
        return true;
    ARRAY_EACH (const struct access, a, &verifier->accesses[first])
        ARRAY_EACH (const struct access, b, &verifier->accesses[second])
            if ((a->writes || b->writes) && share_data(verifier->plan, a, b))
                return true;
    return false;
}

static cldag_status check_overtakers(const struct sequence *sequence, uint32_t index)
{
    const struct plan *const plan = sequence->verifier->plan;
    ARRAY_EACH (const uint32_t, done, &sequence->done)
        if (rank_of(plan, *done) > rank_of(plan, index) &&
            must_keep_order(sequence->verifier, *done, index))
            return FAULT("instruction %u goes ahead of %u, whose task it must follow", *done,
                         index);
    return CLDAG_OK;
}

static cldag_status follow_instructions(struct sequence *sequence)
{
    const struct plan *const plan = sequence->verifier->plan;
    TRY(ALLOCATE(&sequence->is_over, plan->tasks.count));
    uint32_t previous = NO_INDEX;
    uint32_t highest = 0;
    for (uint32_t i = 0; i < plan->instructions.count; i++) {
        if (!is_visible(plan, &plan->instructions.items[i]))
            continue;
        const uint32_t rank = rank_of(plan, i);
        REQUIRE(rank < plan->tasks.count, i, "helps a task out of range");
        if (previous != NO_INDEX && previous != rank)
            sequence->is_over[previous] = true;
        previous = rank;
        if (sequence->is_over[rank])
            continue;
        if (rank < highest)
            TRY(check_overtakers(sequence, i));
        highest = rank > highest ? rank : highest;
        TRY(ARRAY_PUSH(&sequence->done, i));
    }
    return CLDAG_OK;
}

cldag_status verify_sequence(const struct verifier *verifier)
{
    struct sequence sequence = {.verifier = verifier};
    const cldag_status status = follow_instructions(&sequence);
    free(sequence.is_over);
    ARRAY_FREE(&sequence.done);
    return status;
}
