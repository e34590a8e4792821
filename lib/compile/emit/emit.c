/* Walks the tasks in order and writes their instructions. */
#include "compile/emit/emit.h"

#include "compile/instruction.h"

static cldag_status add_barrier(struct compiler *compiler)
{
    const struct instruction barrier = {.operation = OP_BARRIER,
                                        .lane = lane_of(home_device(compiler), LANE_COMPUTE)};
    return add_instruction(compiler, &barrier);
}

static cldag_status add_call(struct compiler *compiler, const struct task *task)
{
    const struct instruction call = {
        .operation = OP_CALL, .lane = lane_of(0, LANE_CALLS), .box = *task->range};
    return add_instruction(compiler, &call);
}

static cldag_status emit_work(struct mover *mover, uint32_t index)
{
    const struct plan *const plan = mover->compiler->plan;
    const struct task *const task = &plan->tasks.items[index];
    const struct task_notes *const notes = &mover->compiler->notes.items[index];
    switch (task->kind) {
    case TASK_UPLOAD:
        return move_upload(mover, task, &mover->compiler->destinations.items[notes->destinations]);
    case TASK_DOWNLOAD:
        /* A hop to another queue would take longer than the copy. */
        return move_download(mover, task, notes->feeds_test ? LANE_COMPUTE : LANE_DOWNLOAD);
    case TASK_KERNEL:
        return task->uses_privates ? emit_accumulating(mover, index)
                                   : move_and_launch(mover, index);
    case TASK_BARRIER:
        return add_barrier(mover->compiler);
    case TASK_REDUCE:
        return emit_reduce(mover, index);
    case TASK_CALL:
        return add_call(mover->compiler, task);
    case TASK_RETURN:
        return move_to_layout(mover, task->buffer,
                              &plan->buffers.items[task->buffer].layout_before);
    default:
        return emit_repeat(mover, index);
    }
}

cldag_status emit_tasks(struct mover *mover, uint32_t first)
{
    struct compiler *const compiler = mover->compiler;
    for (uint32_t task = first; task != NO_INDEX; task = compiler->notes.items[task].next) {
        const size_t start = compiler->plan->instructions.count;
        begin_task(compiler, task);
        TRY(emit_work(mover, task));
        /* A task that may do nothing still passes explicit edges on. */
        const struct task_notes *const notes = &compiler->notes.items[task];
        if (notes->is_followed && notes->after && !uses_lanes(compiler->plan, start)) {
            begin_task(compiler, task);
            TRY(add_barrier(compiler));
        }
    }
    return CLDAG_OK;
}

static cldag_status emit_all(struct mover *mover, struct compiler *compiler)
{
    struct plan *const plan = compiler->plan;
    TRY(mover_init(mover, compiler));
    TRY(emit_tasks(mover, compiler->first_task));
    for (size_t i = 0; i < plan->buffers.count; i++) {
        plan->buffers.items[i].layout_after = mover->layouts[i];
        mover->layouts[i] = (struct region_map){};
    }
    return CLDAG_OK;
}

cldag_status emit(struct compiler *compiler)
{
    struct mover mover;
    const cldag_status status = emit_all(&mover, compiler);
    mover_free(&mover);
    return status;
}
