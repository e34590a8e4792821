/* Follows each conditional loop with a mark on each lane that it uses; see plan/plan.h. */
#include "compile/instruction.h"

/* `is_marked` is false for each lane. */
static cldag_status mark_lanes(struct compiler *compiler, const struct instruction *head,
                               bool *is_marked)
{
    for (const struct instruction *inner = head + 1; inner <= head + head->length; inner++) {
        if (inner->lane == NO_INDEX || is_marked[inner->lane])
            continue;
        is_marked[inner->lane] = true;
        begin_task(compiler, head->task);
        TRY(add_instruction(compiler,
                            &(struct instruction){.operation = OP_MARK, .lane = inner->lane}));
    }
    return CLDAG_OK;
}

static cldag_status add_marks(struct compiler *compiler, const struct instruction *head)
{
    bool *is_marked;
    TRY(ALLOCATE(&is_marked, plan_lane_count(compiler->plan)));
    const cldag_status status = mark_lanes(compiler, head, is_marked);
    free(is_marked);
    return status;
}

static cldag_status write_marked(void *state, const instruction_list *old)
{
    struct compiler *const compiler = state;
    const struct instruction *heads[LOOP_DEPTH_LIMIT] = {nullptr};
    int depth = 0;
    ARRAY_EACH (const struct instruction, instruction, old) {
        TRY(append_instruction(compiler->plan, instruction));
        if (instruction->operation == OP_LOOP)
            heads[depth++] = instruction;
        if (instruction->operation == OP_END_LOOP && depth-- > 0 &&
            task_is_conditional(&compiler->plan->tasks.items[instruction->task]))
            TRY(add_marks(compiler, heads[depth]));
    }
    return CLDAG_OK;
}

cldag_status mark(struct compiler *compiler)
{
    if (has_task_of_kind(compiler, TASK_REPEAT))
        ARRAY_EACH (const struct task, task, &compiler->plan->tasks)
            if (task_is_conditional(task))
                return rewrite(compiler, write_marked, compiler);
    return CLDAG_OK;
}
