#include "compile/helper.h"

#include "compile/instruction.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static cldag_status describe_value(struct plan *plan, const struct helper_argument *given,
                                   struct task_argument *argument)
{
    argument->size = given->size;
    if (!given->value)
        return CLDAG_OK;
    char *copy;
    TRY(ALLOCATE(&copy, given->size));
    argument->value = plan->owned.items[plan->owned.count++] =
        memcpy(copy, given->value, given->size);
    return CLDAG_OK;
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
    TRY(footprint_parse(text, &scope, &rows));
    plan->owned.items[plan->owned.count++] = rows;
    argument->reads = given->use == HELPER_OVERWRITES ? NULL : rows;
    argument->writes = given->use == HELPER_READS ? NULL : rows;
    argument->discards = given->use == HELPER_OVERWRITES;
    return CLDAG_OK;
}

cldag_status emit_helper(struct mover *mover, const struct helper *helper)
{
    struct compiler *const compiler = mover->compiler;
    struct plan *const plan = compiler->plan;
    const struct task task = {.kind = TASK_KERNEL,
                              .node = plan->tasks.items[helper->owner].node,
                              .parent = helper->owner,
                              .is_helper = true,
                              .range = {.end = {helper->items, 1, 1}},
                              .buffer = NO_INDEX,
                              .host = NO_INDEX,
                              .kernel = helper->kernel,
                              .dimensions = 1,
                              .local = {helper->local, helper->local > 0, helper->local > 0},
                              .first_argument = (uint32_t)plan->arguments.count,
                              .argument_count = (uint32_t)helper->kernel->parameters.count};
    TRY(ARRAY_RESERVE(&plan->owned, plan->owned.count + task.argument_count));
    for (uint32_t i = 0; i < task.argument_count; i++) {
        const struct helper_argument *const given = &helper->arguments[i];
        struct task_argument argument = task_argument_none();
        TRY(given->use == HELPER_TAKES ? describe_value(plan, given, &argument)
                                       : describe_rows(plan, given, &argument));
        TRY(ARRAY_PUSH(&plan->arguments, argument));
    }
    begin_task(compiler, (uint32_t)plan->tasks.count);
    TRY(add_task(compiler, &task, helper->device));
    struct part whole = {helper->device, task.range};
    return move_and_launch(mover, &task, &(const part_list){&whole, !box_is_empty(&task.range), 1});
}
