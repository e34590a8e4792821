/* Walks the tasks in order and writes their instructions, folding repeats into loops. */
#include "compile/instruction.h"
#include "compile/move.h"

#include <string.h>

struct saved_layout {
    uint32_t buffer;
    struct region_map layout;
};
typedef ARRAY(struct saved_layout) saved_layouts;

static cldag_status emit_tasks(struct mover *mover, uint32_t first, uint32_t end);

static int by_buffer(const void *a, const void *b)
{
    const uint32_t first = ((const struct saved_layout *)a)->buffer;
    const uint32_t second = ((const struct saved_layout *)b)->buffer;
    return (first > second) - (first < second);
}

/* Lists once each buffer that a repeat's body uses. */
static cldag_status list_buffers(const struct plan *plan, uint32_t repeat, saved_layouts *saved)
{
    for (uint32_t i = repeat + 1; i < plan->tasks.items[repeat].end; i++) {
        const struct task *const task = &plan->tasks.items[i];
        for (uint32_t a = 0; a <= task->argument_count; a++) {
            const uint32_t buffer = a < task->argument_count
                                        ? plan->arguments.items[task->first_argument + a].buffer
                                        : task->buffer;
            if (buffer != NO_INDEX)
                TRY(ARRAY_PUSH(saved, (struct saved_layout){.buffer = buffer}));
        }
    }
    if (saved->count == 0)
        return CLDAG_OK;
    qsort(saved->items, saved->count, sizeof *saved->items, by_buffer);
    size_t kept = 1;
    for (size_t i = 1; i < saved->count; i++)
        if (saved->items[i].buffer != saved->items[kept - 1].buffer)
            saved->items[kept++] = saved->items[i];
    saved->count = kept;
    return CLDAG_OK;
}

/* Makes a loop of the instructions from `first` on. */
static cldag_status enclose(struct compiler *compiler, uint32_t repeat, size_t first,
                            uint64_t times)
{
    const size_t count = compiler->plan->instructions.count - first;
    if (count == 0)
        return CLDAG_OK;
    const struct instruction end = {.operation = OP_END_LOOP, .lane = NO_INDEX, .task = repeat};
    TRY(add_instruction(compiler, &end));
    TRY(add_instruction(compiler, &end));
    struct instruction *const body = compiler->plan->instructions.items + first;
    memmove(body + 1, body, count * sizeof *body);
    *body = (struct instruction){
        .operation = OP_LOOP, .lane = NO_INDEX, .task = repeat, .times = times};
    return CLDAG_OK;
}

/* Writes passes of the body until one leaves the data where it found it; that pass serves for all
 * the rest. Placement is fixed, so it is the first or the second. */
static cldag_status emit_passes(struct mover *mover, uint32_t repeat, saved_layouts *saved)
{
    const struct plan *const plan = mover->compiler->plan;
    const struct task *const task = &plan->tasks.items[repeat];
    TRY(list_buffers(plan, repeat, saved));
    for (uint64_t left = task_node(task)->repeat.times; left > 0; left--) {
        ARRAY_EACH (struct saved_layout, before, saved)
            TRY(region_map_copy(&before->layout, &mover->layouts[before->buffer]));
        const size_t first = plan->instructions.count;
        TRY(emit_tasks(mover, repeat + 1, task->end));
        bool is_steady = left > 1;
        ARRAY_EACH (const struct saved_layout, before, saved)
            is_steady &= region_map_equal(&before->layout, &mover->layouts[before->buffer]);
        if (is_steady)
            return enclose(mover->compiler, repeat, first, left);
    }
    return CLDAG_OK;
}

static cldag_status emit_repeat(struct mover *mover, uint32_t repeat)
{
    saved_layouts saved = {0};
    const cldag_status status = emit_passes(mover, repeat, &saved);
    ARRAY_EACH (struct saved_layout, before, &saved)
        region_map_free(&before->layout);
    ARRAY_FREE(&saved);
    return status;
}

static cldag_status add_barrier(struct compiler *compiler)
{
    const struct instruction barrier = {.operation = OP_BARRIER,
                                        .lane = lane_of(home_device(compiler), LANE_COMPUTE)};
    return add_instruction(compiler, &barrier);
}

static cldag_status emit_work(struct mover *mover, uint32_t index)
{
    const struct task *const task = &mover->compiler->plan->tasks.items[index];
    const struct task_notes *const notes = &mover->compiler->notes.items[index];
    switch (task->kind) {
    case TASK_UPLOAD:
        return move_upload(mover, task, &notes->destinations);
    case TASK_DOWNLOAD:
        return move_download(mover, task);
    case TASK_KERNEL:
        return move_and_launch(mover, task, &notes->parts);
    case TASK_BARRIER:
        return add_barrier(mover->compiler);
    default:
        return emit_repeat(mover, index);
    }
}

static cldag_status emit_tasks(struct mover *mover, uint32_t first, uint32_t end)
{
    struct compiler *const compiler = mover->compiler;
    struct plan *const plan = compiler->plan;
    for (uint32_t task = first; task < end; task = plan->tasks.items[task].end) {
        const struct task_notes *const notes = &compiler->notes.items[task];
        const size_t start = plan->instructions.count;
        TRY(emit_work(mover, task));
        /* A task with nothing to do still passes explicit edges on. */
        if (plan->instructions.count == start && notes->is_followed && notes->after.count > 0)
            TRY(add_barrier(compiler));
        else if (plan->tasks.items[task].kind == TASK_REPEAT)
            continue;
        for (size_t i = start; i < plan->instructions.count; i++) {
            plan->instructions.items[i].task = task;
            plan->instructions.items[i].starts_task = i == start;
        }
    }
    return CLDAG_OK;
}

static cldag_status emit_all(struct mover *mover, struct compiler *compiler)
{
    struct plan *const plan = compiler->plan;
    TRY(mover_init(mover, compiler));
    TRY(emit_tasks(mover, 0, (uint32_t)plan->tasks.count));
    for (size_t i = 0; i < plan->buffers.count; i++) {
        plan->buffers.items[i].layout_after = mover->layouts[i];
        mover->layouts[i] = (struct region_map){0};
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
