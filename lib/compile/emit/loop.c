/* Folds repeats into loops. Data must lie the same way wherever control can come from two places:
 * at the top of a loop, and after a body that may be skipped. */
#include "compile/emit/emit.h"
#include "compile/instruction.h"

#include <string.h>

/* Each level of loops may write its body twice, so only so many of the innermost do. */
enum { DOUBLING_LEVELS = 4 };

struct saved_layout {
    uint32_t buffer;
    struct region_map layout;
};

struct loop {
    struct mover *mover;
    uint32_t index;
    struct task task;
    ARRAY(struct saved_layout) saved; /* of each buffer that the body uses */
    size_t first;                     /* instruction of the latest pass */
};

static int by_buffer(const void *a, const void *b)
{
    const uint32_t first = ((const struct saved_layout *)a)->buffer;
    const uint32_t second = ((const struct saved_layout *)b)->buffer;
    return (first > second) - (first < second);
}

static cldag_status list_buffers(struct loop *loop)
{
    const struct plan *const plan = loop->mover->compiler->plan;
    for (uint32_t i = loop->index + 1; i < loop->task.end; i++) {
        const struct task *const task = &plan->tasks.items[i];
        for (uint32_t a = 0; a <= task->argument_count; a++) {
            const uint32_t buffer =
                a < task->argument_count ? plan_argument(plan, task, a)->buffer : task->buffer;
            if (buffer != NO_INDEX)
                TRY(ARRAY_PUSH(&loop->saved, (struct saved_layout){.buffer = buffer}));
        }
    }
    struct saved_layout *const saved = loop->saved.items;
    if (!saved)
        return CLDAG_OK;
    qsort(saved, loop->saved.count, sizeof *saved, by_buffer);
    size_t kept = 1;
    for (size_t i = 1; i < loop->saved.count; i++)
        if (saved[i].buffer != saved[kept - 1].buffer)
            saved[kept++] = saved[i];
    loop->saved.count = kept;
    return CLDAG_OK;
}

static cldag_status add_own(const struct loop *loop, enum operation operation, uint32_t lane)
{
    const struct instruction instruction = {
        .operation = operation, .lane = lane, .from = loop->task.host};
    begin_task(loop->mover->compiler, loop->index);
    return add_instruction(loop->mover->compiler, &instruction);
}

static cldag_status add_test(const struct loop *loop)
{
    return add_own(loop, OP_TEST, lane_of(home_device(loop->mover->compiler), LANE_CONTROL));
}

static cldag_status emit_pass(struct loop *loop)
{
    struct mover *const mover = loop->mover;
    ARRAY_EACH (struct saved_layout, saved, &loop->saved)
        TRY(region_map_copy(&saved->layout, &mover->layouts[saved->buffer]));
    loop->first = mover->compiler->plan->instructions.count;
    if (loop->task.is_counted)
        TRY(add_own(loop, OP_COUNT, NO_INDEX));
    TRY(emit_tasks(mover, mover->compiler->notes.items[loop->index].first_child));
    return task_is_conditional(&loop->task) && loop->task.times > 1 ? add_test(loop) : CLDAG_OK;
}

static bool pass_was_steady(const struct loop *loop)
{
    ARRAY_EACH (const struct saved_layout, saved, &loop->saved)
        if (!region_map_equal(&saved->layout, &loop->mover->layouts[saved->buffer]))
            return false;
    return true;
}

static cldag_status move_to_saved(const struct loop *loop)
{
    begin_task(loop->mover->compiler, loop->index);
    ARRAY_EACH (const struct saved_layout, saved, &loop->saved)
        TRY(move_to_layout(loop->mover, saved->buffer, &saved->layout));
    return CLDAG_OK;
}

/* Makes a loop of the latest pass. */
static cldag_status enclose(const struct loop *loop, uint64_t times)
{
    struct plan *const plan = loop->mover->compiler->plan;
    const size_t length = plan->instructions.count - loop->first;
    if (!task_is_conditional(&loop->task) && !uses_lanes(plan, loop->first))
        return CLDAG_OK;
    TRY(add_own(loop, OP_LOOP, NO_INDEX));
    struct instruction *const body = plan->instructions.items + loop->first;
    struct instruction head = body[length];
    head.times = times;
    head.length = (uint32_t)length;
    memmove(body + 1, body, length * sizeof *body);
    *body = head;
    return add_own(loop, OP_END_LOOP, NO_INDEX);
}

/* Placement is fixed, so the second pass leaves the data where the first did, with rare exceptions.
 */
static cldag_status emit_counted(struct loop *loop)
{
    TRY(emit_pass(loop));
    if (loop->task.times == 1)
        return CLDAG_OK;
    if (pass_was_steady(loop))
        return enclose(loop, loop->task.times);
    TRY(emit_pass(loop));
    if (loop->task.times == 2)
        return CLDAG_OK;
    TRY(move_to_saved(loop));
    return enclose(loop, loop->task.times - 1);
}

/* Throws the latest pass away. It has shown where the loop wants its data, which is moved there
 * beforehand. */
static cldag_status emit_anew(struct loop *loop)
{
    struct mover *const mover = loop->mover;
    mover->compiler->plan->instructions.count = loop->first;
    ARRAY_EACH (struct saved_layout, saved, &loop->saved) {
        const struct region_map wanted = mover->layouts[saved->buffer];
        mover->layouts[saved->buffer] = saved->layout;
        saved->layout = wanted;
    }
    TRY(move_to_saved(loop));
    TRY(emit_pass(loop));
    TRY(move_to_saved(loop));
    return enclose(loop, loop->task.times);
}

/* No first pass can be peeled off, since it may not run. */
static cldag_status emit_while(struct loop *loop)
{
    TRY(emit_pass(loop));
    return pass_was_steady(loop) ? enclose(loop, loop->task.times) : emit_anew(loop);
}

static cldag_status emit_outer(struct loop *loop)
{
    loop->mover->is_scouting = true;
    TRY(emit_pass(loop));
    loop->mover->is_scouting = false;
    return emit_anew(loop);
}

/* How deep loops nest in a task, itself included. */
static int64_t count_levels(const struct task *tasks, uint32_t index)
{
    int64_t inner = 0;
    for (uint32_t i = index + 1; i < tasks[index].end; i = tasks[i].end)
        inner = max_i64(inner, count_levels(tasks, i));
    return inner + (tasks[index].times > 1);
}

/* Narrows `before` to holders that are right whether or not the body ran. Where there is none, the
 * body has to bring the data back, so that skipping it costs nothing. */
static cldag_status keep_common(struct mover *mover, uint32_t buffer, struct region_map *before)
{
    struct compiler *const compiler = mover->compiler;
    TRY(region_map_list(&mover->layouts[buffer], &compiler->plan->buffers.items[buffer].touched,
                        &mover->regions));
    ARRAY_EACH (const struct region, after, &mover->regions) {
        TRY(region_map_list(before, &after->box, &compiler->regions));
        ARRAY_EACH (const struct region, region, &compiler->regions) {
            packed_set common = after->value;
            if (region->value)
                TRY(packed_intersect(compiler->machine, &common, region->value));
            if (common)
                TRY(region_map_set(before, &region->box, common));
        }
    }
    return CLDAG_OK;
}

static cldag_status emit_if(struct loop *loop)
{
    TRY(emit_pass(loop));
    ARRAY_EACH (struct saved_layout, saved, &loop->saved)
        TRY(keep_common(loop->mover, saved->buffer, &saved->layout));
    TRY(move_to_saved(loop));
    return enclose(loop, 1);
}

static cldag_status emit_loop(struct loop *loop)
{
    if (loop->task.is_counted)
        TRY(add_own(loop, OP_RESET_COUNT, NO_INDEX));
    if (loop->task.times == 0)
        return CLDAG_OK;
    if (loop->mover->is_scouting)
        return emit_pass(loop);
    TRY(list_buffers(loop));
    if (task_is_conditional(&loop->task))
        TRY(add_test(loop));
    if (loop->task.times > 1 &&
        count_levels(loop->mover->compiler->plan->tasks.items, loop->index) > DOUBLING_LEVELS)
        return emit_outer(loop);
    if (!task_is_conditional(&loop->task))
        return emit_counted(loop);
    return loop->task.times == 1 ? emit_if(loop) : emit_while(loop);
}

cldag_status emit_repeat(struct mover *mover, uint32_t index)
{
    struct loop loop = {
        .mover = mover, .index = index, .task = mover->compiler->plan->tasks.items[index]};
    const cldag_status status = emit_loop(&loop);
    ARRAY_EACH (struct saved_layout, saved, &loop.saved)
        region_map_free(&saved->layout);
    ARRAY_FREE(&loop.saved);
    return status;
}
