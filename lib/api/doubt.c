#include "api/doubt.h"

static cldag_buffer *buffer_at(const struct plan *plan, size_t index)
{
    return public_buffer(plan->buffers.items[index].handle);
}

/* What an instruction does to buffers' values: copies between devices do nothing to them. */
static cldag_status list_effects(const struct plan *plan, const struct instruction *instruction,
                                 access_list *effects)
{
    const enum task_kind kind = plan->tasks.items[instruction->task].kind;
    if (instruction->operation == OP_LAUNCH)
        return plan_accesses(plan, instruction, effects);
    effects->count = 0;
    if (instruction->operation == OP_BARRIER || (kind != TASK_UPLOAD && kind != TASK_DOWNLOAD))
        return CLDAG_OK;
    return ARRAY_PUSH(effects, (struct access){instruction->buffer, NO_INDEX, instruction->box,
                                               kind == TASK_UPLOAD});
}

static cldag_status mark_writes(const struct plan *plan, access_list *effects)
{
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions) {
        TRY(list_effects(plan, instruction, effects));
        ARRAY_EACH (const struct access, effect, effects)
            if (effect->writes)
                TRY(region_map_set(&buffer_at(plan, effect->buffer)->doubt, &effect->box, 1));
    }
    return CLDAG_OK;
}

void doubt_writes(const struct plan *plan)
{
    const struct error failure = *error_last();
    access_list effects = {0};
    if (mark_writes(plan, &effects) != CLDAG_OK)
        for (size_t i = 0; i < plan->buffers.count; i++)
            buffer_at(plan, i)->doubts_all = true;
    ARRAY_FREE(&effects);
    error_set(failure.status, "%s", failure.message);
}

static cldag_status follow(const struct plan *plan, struct region_map *doubts, access_list *effects)
{
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions) {
        TRY(list_effects(plan, instruction, effects));
        ARRAY_EACH (const struct access, effect, effects) {
            if (effect->writes || region_map_max(&doubts[effect->buffer], &effect->box) == 0)
                continue;
            error_set(CLDAG_ERROR_ARGUMENT, "it reads elements that a failed run left in doubt; "
                                            "upload or compute them anew first");
            node_blame(plan->tasks.items[instruction->task].node);
            return CLDAG_ERROR_ARGUMENT;
        }
        ARRAY_EACH (const struct access, effect, effects)
            if (effect->writes)
                TRY(region_map_set(&doubts[effect->buffer], &effect->box, 0));
    }
    return CLDAG_OK;
}

cldag_status doubt_check(const struct plan *plan, struct region_map **after)
{
    *after = NULL;
    for (size_t i = 0; i < plan->buffers.count; i++) {
        cldag_buffer *const buffer = buffer_at(plan, i);
        if (buffer->doubts_all)
            TRY(region_map_set(&buffer->doubt, &buffer->buffer.extent, 1));
        buffer->doubts_all = false;
        if (region_map_max(&buffer->doubt, &buffer->buffer.extent) == 0)
            continue;
        if (!*after)
            TRY(ALLOCATE(after, plan->buffers.count));
        TRY(region_map_copy(&(*after)[i], &buffer->doubt));
    }
    access_list effects = {0};
    const cldag_status status = *after ? follow(plan, *after, &effects) : CLDAG_OK;
    ARRAY_FREE(&effects);
    return status;
}
