#include "compile/emit/helper.h"

#include "compile/instruction.h"

#include <inttypes.h>
#include <stdio.h>

static cldag_status describe_value(struct plan *plan, const struct helper_argument *given,
                                   struct task_argument *argument)
{
    argument->size = (uint32_t)given->size;
    if (!given->value)
        return CLDAG_OK;
    argument->value = arena_copy(&plan->arena, given->value, given->size);
    return argument->value ? CLDAG_OK : CLDAG_ERROR_MEMORY;
}

static cldag_status describe_rows(struct plan *plan, const struct helper_argument *given,
                                  struct task_argument *argument)
{
    argument->buffer = given->buffer;
    if (given->use == HELPER_IGNORES)
        return CLDAG_OK;
    const struct footprint_scope scope = {.buffer_dimensions = DIMENSIONS,
                                          .extent = plan->buffers.items[given->buffer].extent,
                                          .range = {.end = {1, 1, 1}}};
    char text[64];
    (void)snprintf(text, sizeof text, "[%" PRId64 "..%" PRId64 "][*][*]", given->first_row,
                   given->end_row - 1);
    struct footprint *rows;
    TRY(ARRAY_RESERVE(&plan->footprints, plan->footprints.count + 1));
    TRY(footprint_parse(text, &scope, &rows));
    plan->footprints.items[plan->footprints.count++] = rows;
    argument->reads = given->use == HELPER_OVERWRITES ? nullptr : rows;
    argument->writes = given->use == HELPER_READS ? nullptr : rows;
    argument->discards = given->use == HELPER_OVERWRITES;
    return CLDAG_OK;
}

static cldag_status describe_helper(struct plan *plan, const struct helper *helper,
                                    struct task *task)
{
    const struct box range = {.end = {helper->items, 1, 1}};
    const int64_t local[DIMENSIONS] = {helper->local, helper->local > 0, helper->local > 0};
    TRY(ARENA_KEEP(&plan->arena, &task->range, &range));
    TRY(ARENA_KEEP(&plan->arena, &task->local, &local));
    task->node = plan->tasks.items[helper->owner].node;
    task->parent = helper->owner;
    task->is_helper = true;
    task->kernel = helper->kernel;
    task->dimensions = 1;
    task->first_argument = (uint32_t)plan->argument_numbers.count;
    task->argument_count = (uint16_t)helper->kernel->parameters.count;
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const struct helper_argument *const given = &helper->arguments[i];
        struct task_argument argument = task_argument_none();
        uint32_t number;
        TRY(given->use == HELPER_TAKES ? describe_value(plan, given, &argument)
                                       : describe_rows(plan, given, &argument));
        TRY(add_argument(plan, &argument, &number));
        TRY(ARRAY_PUSH(&plan->argument_numbers, number));
    }
    return CLDAG_OK;
}

cldag_status emit_helper(struct mover *mover, const struct helper *helper)
{
    struct compiler *const compiler = mover->compiler;
    const uint32_t index = (uint32_t)compiler->plan->tasks.count;
    struct task task = task_of_kind(TASK_KERNEL);
    TRY(describe_helper(compiler->plan, helper, &task));
    TRY(add_task(compiler, &task, (uint16_t)helper->device));
    compiler->notes.items[index].device = (uint16_t)helper->device;
    compiler->notes.items[index].part_count = helper->items > 0;
    begin_task(compiler, index);
    return move_and_launch(mover, index);
}
