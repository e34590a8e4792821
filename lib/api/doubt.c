#include "api/doubt.h"

#include "graph/name.h"

static cldag_buffer *buffer_at(const struct plan *plan, size_t index)
{
    return public_buffer(plan->buffers.items[index].handle);
}

/* The user may set their own memory right without telling. */
static bool can_be_doubted(const cldag_buffer *buffer)
{
    return !buffer->buffer.is_external && !buffer->buffer.is_temporary;
}

/* What an instruction does to buffers' values: copies between devices do nothing to them. */
static cldag_status list_effects(const struct plan *plan, const struct instruction *instruction,
                                 access_list *effects)
{
    const enum task_kind kind = plan->tasks.items[instruction->task].kind;
    if (instruction->operation == OP_LAUNCH)
        return plan_task_accesses(plan, &plan->tasks.items[instruction->task], &instruction->box,
                                  lane_device(instruction->lane), effects);
    effects->count = 0;
    if (!touches_own_array(&plan->tasks.items[instruction->task], instruction))
        return CLDAG_OK;
    return ARRAY_PUSH(effects, (struct access){.buffer = instruction->buffer,
                                               .box = instruction->box,
                                               .writes = kind == TASK_UPLOAD});
}

static cldag_status mark_writes(const struct plan *plan, access_list *effects)
{
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions) {
        TRY(instruction->merge ? plan_accesses(plan, instruction, effects)
                               : list_effects(plan, instruction, effects));
        ARRAY_EACH (const struct access, effect, effects)
            if (effect->writes && can_be_doubted(buffer_at(plan, effect->buffer)))
                TRY(region_map_set(&buffer_at(plan, effect->buffer)->doubt, &effect->box, 1));
    }
    return CLDAG_OK;
}

void doubt_writes(const struct plan *plan)
{
    const struct error failure = *error_last();
    access_list effects = {};
    if (mark_writes(plan, &effects) != CLDAG_OK)
        for (size_t i = 0; i < plan->buffers.count; i++)
            buffer_at(plan, i)->doubts_all = can_be_doubted(buffer_at(plan, i));
    ARRAY_FREE(&effects);
    error_set(failure.status, "%s", failure.message);
}

struct follower {
    const struct plan *plan;
    access_list effects;
};

/* An output keeps what its kernel leaves alone, which is to be expected of some footprints. */
static bool renews(const struct plan *plan, const struct instruction *instruction,
                   const struct access *effect)
{
    const struct task *const task = &plan->tasks.items[instruction->task];
    if (!effect->writes || effect->discards || instruction->operation != OP_LAUNCH ||
        task->is_helper)
        return effect->writes;
    const struct footprint *const writes = plan_argument(plan, task, effect->position)->writes;
    return !footprint_is_anywhere(writes) && !footprint_has_gaps(writes);
}

static cldag_status follow_one(struct follower *follower, const struct instruction *instruction,
                               struct region_map *doubts)
{
    TRY(list_effects(follower->plan, instruction, &follower->effects));
    ARRAY_EACH (const struct access, effect, &follower->effects) {
        if (effect->writes || region_map_max(&doubts[effect->buffer], &effect->box) == 0)
            continue;
        error_set(CLDAG_ERROR_ARGUMENT, "it reads elements that a failed run left in doubt; "
                                        "upload, fill or overwrite them first");
        const cldag_node *const node = follower->plan->tasks.items[instruction->task].node;
        if (!node_is_transfer(node))
            buffer_blame(&buffer_at(follower->plan, effect->buffer)->buffer);
        node_blame(node);
        return CLDAG_ERROR_ARGUMENT;
    }
    ARRAY_EACH (const struct access, effect, &follower->effects)
        if (renews(follower->plan, instruction, effect))
            TRY(region_map_set(&doubts[effect->buffer], &effect->box, 0));
    return CLDAG_OK;
}

static cldag_status follow(struct follower *follower, uint32_t first, uint32_t end,
                           struct region_map *doubts);

/* What a body that may be skipped writes is sure only inside it. */
static cldag_status follow_copy(struct follower *follower, uint32_t first, uint32_t end,
                                const struct region_map *doubts, struct region_map **copies)
{
    TRY(ALLOCATE(copies, follower->plan->buffers.count));
    for (size_t i = 0; i < follower->plan->buffers.count; i++)
        TRY(region_map_copy(&(*copies)[i], &doubts[i]));
    return follow(follower, first, end, *copies);
}

static cldag_status follow(struct follower *follower, uint32_t first, uint32_t end,
                           struct region_map *doubts)
{
    const struct plan *const plan = follower->plan;
    for (uint32_t i = first; i < end; i++) {
        const struct instruction *const instruction = &plan->instructions.items[i];
        if (instruction->operation != OP_LOOP ||
            !task_is_conditional(&plan->tasks.items[instruction->task])) {
            for (uint32_t m = 0; m < member_count(plan, instruction); m++) {
                const struct instruction member = member_at(plan, instruction, m);
                TRY(follow_one(follower, &member, doubts));
            }
            continue;
        }
        struct region_map *copies = nullptr;
        const cldag_status status =
            follow_copy(follower, i + 1, i + 1 + instruction->length, doubts, &copies);
        plan_maps_free(plan, copies);
        TRY(status);
        i += instruction->length;
    }
    return CLDAG_OK;
}

cldag_status doubt_check(const struct plan *plan, struct region_map **after)
{
    *after = nullptr;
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
    struct follower follower = {.plan = plan};
    const cldag_status status =
        *after ? follow(&follower, 0, (uint32_t)plan->instructions.count, *after) : CLDAG_OK;
    ARRAY_FREE(&follower.effects);
    return status;
}
