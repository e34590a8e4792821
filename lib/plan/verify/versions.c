/* No stale read. With no race, every run equals the serial one, so this follows that one and
 * notes which version of each element every store holds. */
#include "plan/verify/state.h"

/* For any store but a host store. */
static struct region_map *held_by(struct versions *versions, uint32_t index)
{
    const struct store *const store = &versions->plan->stores.items[index];
    return store->kind == STORE_SLAB ? &versions->buffers[store->buffer].on_device[store->device]
                                     : &versions->parcels[index].versions;
}

/* A temporary buffer starts as garbage, and a private copy is spent once it is merged. */
static cldag_status follow_temporary(struct versions *versions, const struct task *task,
                                     const struct access *access)
{
    struct buffer_state *const buffer = &versions->buffers[access->buffer];
    if (access->discards)
        return buffer->is_unmerged ? FAULT("the private copy %u is never merged", access->buffer)
                                   : CLDAG_OK;
    TRY(region_map_list(&buffer->current, &access->box, versions->outer));
    ARRAY_EACH (const struct region, region, versions->outer)
        if (region->value == NEVER_WRITTEN)
            return FAULT("it uses the temporary buffer %u before it is written", access->buffer);
    if (buffer->is_unmerged && task->is_helper)
        region_map_free(&buffer->current);
    buffer->is_unmerged = task->uses_privates;
    return CLDAG_OK;
}

/* Later work may go between a download to a mirror and its use, so the mirror need not be current.
 * It must have been filled for this very execution. */
static cldag_status check_mirror_access(struct versions *versions, uint32_t user,
                                        const struct access *access)
{
    const struct plan *const plan = versions->plan;
    if (region_map_max(&versions->parcels[access->store].unsent, &access->box) != 0)
        return FAULT("what a function wrote to the mirror %u is never uploaded", access->store);
    if (access->discards)
        return CLDAG_OK;
    TRY(region_map_list(&versions->parcels[access->store].fetches, &access->box, versions->outer));
    ARRAY_EACH (const struct region, region, versions->outer) {
        if (region->value <= versions->task_ends[user])
            return FAULT("the mirror %u was not filled for this execution", access->store);
        const uint32_t fetch = versions->verifier->steps.items[region->value - 1];
        if (plan->tasks.items[plan->instructions.items[fetch].task].node !=
            plan->tasks.items[user].node)
            return FAULT("the mirror %u was last filled for another node", access->store);
    }
    return CLDAG_OK;
}

static cldag_status check_launch_access(struct versions *versions, uint32_t device,
                                        const struct access *access)
{
    const struct buffer_state *const buffer = &versions->buffers[access->buffer];
    const struct region_map *const held = held_by(versions, access->store);
    TRY(region_map_list(&buffer->written, &access->box, versions->outer));
    ARRAY_EACH (const struct region, region, versions->outer) {
        const uint32_t writer = version_device(region->value);
        if (region->value != 0 && writer == device)
            TRY(versions_expect(versions, held, access->buffer, region));
        else if (region->value != 0 && access->writes)
            return FAULT("device %u writes the same elements of buffer %u in this execution",
                         writer, access->buffer);
        else if (!access->discards)
            TRY(versions_expect_current(versions, held, access->buffer, &region->box));
    }
    return CLDAG_OK;
}

/* Or a call. */
static cldag_status follow_launch(struct versions *versions, size_t step)
{
    const struct plan *const plan = versions->plan;
    const uint32_t index = versions->verifier->steps.items[step];
    const struct instruction *const launch = &plan->instructions.items[index];
    const uint32_t device = lane_device(launch->lane);
    const uint64_t version = new_version(step, device);
    const access_list *const accesses = &versions->verifier->accesses[index];
    ARRAY_EACH (const struct access, access, accesses)
        TRY(plan->stores.items[access->store].kind == STORE_MIRROR
                ? check_mirror_access(versions, launch->task, access)
                : check_launch_access(versions, device, access));
    ARRAY_EACH (const struct access, access, accesses) {
        if (plan->buffers.items[access->buffer].is_temporary)
            TRY(follow_temporary(versions, &plan->tasks.items[launch->task], access));
        if (!access->writes)
            continue;
        TRY(region_map_set(launch->operation == OP_CALL
                               ? &versions->parcels[access->store].unsent
                               : &versions->buffers[access->buffer].written,
                           &access->box, version));
        TRY(region_map_set(held_by(versions, access->store), &access->box, version));
    }
    return CLDAG_OK;
}

static bool is_one_of_two_branches(const struct plan *plan, const struct task *task)
{
    const struct task *const next =
        task->end < plan->tasks.count ? &plan->tasks.items[task->end] : nullptr;
    return task_is_otherwise(task) || (next && task_is_otherwise(next) && next->host == task->host);
}

/* Whichever branch of an if comes second must see what the first did, not what that wrote. */
static cldag_status follow_test(struct versions *versions, const struct instruction *test)
{
    const struct task *const task = &versions->plan->tasks.items[test->task];
    const struct box *const extent = &versions->plan->buffers.items[task->buffer].extent;
    struct parcel *const mirror = &versions->parcels[test->from];
    const uint64_t found = region_map_max(&mirror->versions, extent);
    if (mirror->awaits_twin) {
        mirror->awaits_twin = false;
        return found == mirror->tested ? CLDAG_OK
                                       : FAULT("it tests another value than the other branch did");
    }
    mirror->awaits_twin = is_one_of_two_branches(versions->plan, task);
    mirror->tested = found;
    return check_mirror_access(versions, test->task,
                               &(struct access){.store = test->from, .box = *extent});
}

static cldag_status follow_zero(struct versions *versions, const struct instruction *zero)
{
    if (region_map_max(&versions->buffers[zero->buffer].current, &zero->box) != NEVER_WRITTEN)
        return FAULT("it gives zeros for written elements of buffer %u", zero->buffer);
    if (versions->plan->stores.items[zero->to].kind == STORE_HOST)
        return CLDAG_OK;
    return region_map_set(held_by(versions, zero->to), &zero->box, NEVER_WRITTEN);
}

static cldag_status send_from_mirror(struct versions *versions, const struct instruction *copy)
{
    struct region_map *const unsent = &versions->parcels[copy->from].unsent;
    TRY(region_map_list(unsent, &copy->box, versions->outer));
    ARRAY_EACH (const struct region, region, versions->outer)
        if (region->value != 0)
            TRY(region_map_set(&versions->buffers[copy->buffer].written, &region->box,
                               region->value));
    return region_map_set(unsent, &copy->box, 0);
}

static cldag_status follow_copy(struct versions *versions, const struct instruction *copy)
{
    const enum store_kind from = versions->plan->stores.items[copy->from].kind;
    const enum store_kind to = versions->plan->stores.items[copy->to].kind;
    const struct instruction *const fill = versions->parcels[copy->from].filled_by;
    if (is_dense(&versions->plan->stores.items[copy->from]) &&
        !(fill && fill->buffer == copy->buffer && box_equal(&fill->box, &copy->box)))
        return FAULT("store %u was not last filled with this buffer and box", copy->from);
    if (to == STORE_HOST || to == STORE_MIRROR)
        TRY(versions_expect_current(versions, held_by(versions, copy->from), copy->buffer,
                                    &copy->box));
    if (to == STORE_HOST)
        return CLDAG_OK;
    if (is_dense(&versions->plan->stores.items[copy->to])) {
        versions->parcels[copy->to].filled_by = copy;
        region_map_free(&versions->parcels[copy->to].versions);
    }
    if (from == STORE_MIRROR)
        TRY(send_from_mirror(versions, copy));
    struct region_map *const target = held_by(versions, copy->to);
    if (from == STORE_HOST)
        return region_map_set(target, &copy->box, new_version(versions->first_step, 0));
    return versions_transfer(versions, held_by(versions, copy->from), target, &copy->box);
}

static cldag_status follow_step(struct versions *versions, size_t step,
                                const struct instruction *instruction)
{
    if ((instruction->operation == OP_COPY || instruction->operation == OP_ZERO) &&
        versions->plan->stores.items[instruction->to].kind == STORE_MIRROR)
        TRY(region_map_set(&versions->parcels[instruction->to].fetches, &instruction->box,
                           step + 1));
    switch (instruction->operation) {
    case OP_LAUNCH:
    case OP_CALL:
        return follow_launch(versions, step);
    case OP_COPY:
        return follow_copy(versions, instruction);
    case OP_ZERO:
        return follow_zero(versions, instruction);
    case OP_TEST:
        return follow_test(versions, instruction);
    default:
        return CLDAG_OK;
    }
}

static cldag_status publish_writes(struct versions *versions, const struct access *access)
{
    struct buffer_state *const buffer = &versions->buffers[access->buffer];
    TRY(region_map_list(&buffer->written, &access->box, versions->outer));
    ARRAY_EACH (const struct region, region, versions->outer)
        if (region->value != 0)
            TRY(region_map_set(&buffer->current, &region->box, region->value));
    return region_map_set(&buffer->written, &access->box, 0);
}

/* Makes current what the execution that ends with `last_step` wrote. */
static cldag_status finish_execution(struct versions *versions, size_t last_step)
{
    const struct verifier *const verifier = versions->verifier;
    const struct plan *const plan = versions->plan;
    const uint32_t last = verifier->steps.items[last_step];
    const struct task *const task = &plan->tasks.items[plan->instructions.items[last].task];
    versions->task_ends[plan->instructions.items[last].task] = last_step + 1;
    if (task->kind == TASK_UPLOAD && !box_is_empty(task->range) &&
        plan->stores.items[task->host].kind == STORE_HOST)
        return region_map_set(&versions->buffers[task->buffer].current, task->range,
                              new_version(versions->first_step, 0));
    for (size_t step = versions->first_step; step <= last_step; step++)
        ARRAY_EACH (const struct access, access, &verifier->accesses[verifier->steps.items[step]])
            if (access->writes)
                TRY(publish_writes(versions, access));
    return CLDAG_OK;
}

cldag_status versions_follow(struct versions *versions)
{
    for (size_t step = 0; step < versions->verifier->steps.count; step++) {
        const uint32_t index = versions->verifier->steps.items[step];
        const struct instruction *const instruction = &versions->plan->instructions.items[index];
        if (is_loop_marker(instruction))
            continue;
        if (instruction->starts_task)
            versions->first_step = step;
        const cldag_status status = follow_step(versions, step, instruction);
        if (status != CLDAG_OK) {
            error_prefix("instruction %u", index);
            return status;
        }
        if (ends_execution(versions->plan, index + 1))
            TRY(finish_execution(versions, step));
    }
    return CLDAG_OK;
}
