/* No stale read. With no race, every run equals the serial one, so this follows that one and
 * notes which version of each element every store holds. */
#include "plan/verify_checks.h"

#include <inttypes.h>

/* Any other version names the step that wrote it and the device where it did. Slabs that start out
 * stale count as NEVER_WRITTEN, which a written element's current version never is again. */
enum { NEVER_WRITTEN, FROM_BEFORE };

static uint64_t new_version(size_t step, uint32_t device)
{
    return (step + 1) * DEVICE_LIMIT + device;
}

static uint32_t version_device(uint64_t version)
{
    return version % DEVICE_LIMIT;
}

struct buffer_state {
    struct region_map current;                 /* as it was before the execution under way */
    struct region_map written;                 /* by the launches of that execution; 0 elsewhere */
    struct region_map on_device[DEVICE_LIMIT]; /* also where this plan has no slab */
};

/* Scratch or staging. */
struct parcel {
    const struct instruction *filled_by;
    struct region_map versions;
};

struct versions {
    const struct verifier *verifier;
    const struct plan *plan;
    struct buffer_state *buffers;
    struct parcel *parcels;     /* for each store */
    size_t first_step;          /* of the execution under way */
    region_list *outer, *inner; /* for the loops of the checks, and of expect_current */
    region_list *innermost;     /* for those of expect and transfer */
};

/* The error says what is stale, for the caller to say who minds. */
static cldag_status expect(struct versions *versions, const struct region_map *held,
                           uint32_t buffer, const struct region *expected)
{
    TRY(region_map_list(held, &expected->box, versions->innermost));
    ARRAY_EACH (const struct region, region, versions->innermost) {
        const int64_t *const at = region->box.begin;
        if (region->value != expected->value)
            return FAULT("element [%" PRId64 "][%" PRId64 "][%" PRId64 "] of buffer %u is stale",
                         at[0], at[1], at[2], buffer);
    }
    return CLDAG_OK;
}

static cldag_status expect_current(struct versions *versions, const struct region_map *held,
                                   uint32_t buffer, const struct box *box)
{
    TRY(region_map_list(&versions->buffers[buffer].current, box, versions->inner));
    ARRAY_EACH (const struct region, region, versions->inner)
        TRY(expect(versions, held, buffer, region));
    return CLDAG_OK;
}

static cldag_status transfer(struct versions *versions, const struct region_map *from,
                             struct region_map *to, const struct box *box)
{
    TRY(region_map_list(from, box, versions->innermost));
    ARRAY_EACH (const struct region, region, versions->innermost)
        TRY(region_map_set(to, &region->box, region->value));
    return CLDAG_OK;
}

static cldag_status check_launch_access(struct versions *versions, uint32_t device,
                                        const struct access *access)
{
    const struct buffer_state *const buffer = &versions->buffers[access->buffer];
    const struct region_map *const held = &buffer->on_device[device];
    TRY(region_map_list(&buffer->written, &access->box, versions->outer));
    ARRAY_EACH (const struct region, region, versions->outer) {
        const uint32_t writer = version_device(region->value);
        if (region->value != 0 && writer == device)
            TRY(expect(versions, held, access->buffer, region));
        else if (region->value != 0 && access->writes)
            return FAULT("device %u writes the same elements of buffer %u in this execution",
                         writer, access->buffer);
        else
            TRY(expect_current(versions, held, access->buffer, &region->box));
    }
    return CLDAG_OK;
}

static cldag_status follow_launch(struct versions *versions, size_t step)
{
    const uint32_t index = versions->verifier->steps.items[step];
    const uint32_t device = lane_device(versions->plan->instructions.items[index].lane);
    const access_list *const accesses = &versions->verifier->accesses[index];
    ARRAY_EACH (const struct access, access, accesses)
        TRY(check_launch_access(versions, device, access));
    ARRAY_EACH (const struct access, access, accesses) {
        struct buffer_state *const buffer = &versions->buffers[access->buffer];
        if (!access->writes)
            continue;
        TRY(region_map_set(&buffer->written, &access->box, new_version(step, device)));
        TRY(region_map_set(&buffer->on_device[device], &access->box, new_version(step, device)));
    }
    return CLDAG_OK;
}

/* For any store but a host store. */
static struct region_map *held_by(struct versions *versions, uint32_t index)
{
    const struct store *const store = &versions->plan->stores.items[index];
    return store->kind == STORE_SLAB ? &versions->buffers[store->buffer].on_device[store->device]
                                     : &versions->parcels[index].versions;
}

static cldag_status follow_copy(struct versions *versions, const struct instruction *copy)
{
    const enum store_kind from = versions->plan->stores.items[copy->from].kind;
    const enum store_kind to = versions->plan->stores.items[copy->to].kind;
    const struct instruction *const fill = versions->parcels[copy->from].filled_by;
    if ((from == STORE_SCRATCH || from == STORE_STAGING) &&
        !(fill && fill->buffer == copy->buffer && box_equal(&fill->box, &copy->box)))
        return FAULT("store %u was not last filled with this buffer and box", copy->from);
    if (to == STORE_HOST)
        return expect_current(versions, held_by(versions, copy->from), copy->buffer, &copy->box);
    if (to != STORE_SLAB) {
        versions->parcels[copy->to].filled_by = copy;
        region_map_free(&versions->parcels[copy->to].versions);
    }
    struct region_map *const target = held_by(versions, copy->to);
    if (from == STORE_HOST)
        return region_map_set(target, &copy->box, new_version(versions->first_step, 0));
    return transfer(versions, held_by(versions, copy->from), target, &copy->box);
}

static cldag_status follow_step(struct versions *versions, size_t step,
                                const struct instruction *instruction)
{
    if (instruction->operation == OP_LAUNCH)
        return follow_launch(versions, step);
    if (instruction->operation == OP_COPY)
        return follow_copy(versions, instruction);
    if (instruction->operation == OP_ZERO &&
        region_map_max(&versions->buffers[instruction->buffer].current, &instruction->box) !=
            NEVER_WRITTEN)
        return FAULT("it gives zeros for written elements of buffer %u", instruction->buffer);
    return CLDAG_OK;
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
    if (task->kind == TASK_UPLOAD)
        return region_map_set(&versions->buffers[task->buffer].current,
                              &plan->buffers.items[task->buffer].extent,
                              new_version(versions->first_step, 0));
    for (size_t step = versions->first_step; step <= last_step; step++)
        ARRAY_EACH (const struct access, access, &verifier->accesses[verifier->steps.items[step]])
            if (access->writes)
                TRY(publish_writes(versions, access));
    return CLDAG_OK;
}

static cldag_status follow_steps(struct versions *versions)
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

static cldag_status load_layout_before(struct versions *versions, uint32_t index)
{
    const struct plan_buffer *const buffer = &versions->plan->buffers.items[index];
    struct buffer_state *const state = &versions->buffers[index];
    TRY(region_map_list(&buffer->layout_before, &buffer->extent, versions->outer));
    ARRAY_EACH (const struct region, region, versions->outer) {
        if (region->value != 0)
            TRY(region_map_set(&state->current, &region->box, FROM_BEFORE));
        DEVICE_SET_EACH (device, region->value)
            TRY(region_map_set(&state->on_device[device], &region->box, FROM_BEFORE));
    }
    return CLDAG_OK;
}

static cldag_status check_layout_after(struct versions *versions, uint32_t index)
{
    const struct plan_buffer *const buffer = &versions->plan->buffers.items[index];
    const struct buffer_state *const state = &versions->buffers[index];
    TRY(region_map_list(&buffer->layout_after, &buffer->extent, versions->outer));
    ARRAY_EACH (const struct region, region, versions->outer) {
        if (region->value == 0 && region_map_max(&state->current, &region->box) != NEVER_WRITTEN)
            return FAULT("the layout after names no device for written elements of buffer %u",
                         index);
        DEVICE_SET_EACH (device, region->value) {
            const cldag_status status =
                expect_current(versions, &state->on_device[device], index, &region->box);
            if (status != CLDAG_OK) {
                error_prefix("the layout after names device %u", device);
                return status;
            }
        }
    }
    return CLDAG_OK;
}

static cldag_status follow_plan(struct versions *versions)
{
    const struct plan *const plan = versions->plan;
    for (uint32_t i = 0; i < plan->buffers.count; i++)
        TRY(load_layout_before(versions, i));
    TRY(follow_steps(versions));
    for (uint32_t i = 0; i < plan->buffers.count; i++)
        TRY(check_layout_after(versions, i));
    return CLDAG_OK;
}

static void free_state(const struct plan *plan, struct buffer_state *buffers,
                       struct parcel *parcels)
{
    for (size_t i = 0; i < plan->buffers.count; i++) {
        region_map_free(&buffers[i].current);
        region_map_free(&buffers[i].written);
        for (uint32_t device = 0; device < plan->device_count; device++)
            region_map_free(&buffers[i].on_device[device]);
    }
    for (size_t i = 0; parcels && i < plan->stores.count; i++)
        region_map_free(&parcels[i].versions);
    free(buffers);
    free(parcels);
}

cldag_status verify_versions(const struct verifier *verifier)
{
    const struct plan *const plan = verifier->plan;
    struct buffer_state *buffers = NULL;
    struct parcel *parcels = NULL;
    region_list lists[3] = {0};
    TRY(ALLOCATE(&buffers, plan->buffers.count));
    cldag_status status = ALLOCATE(&parcels, plan->stores.count);
    if (status == CLDAG_OK)
        status =
            follow_plan(&(struct versions){verifier, plan, buffers, parcels, .outer = &lists[0],
                                           .inner = &lists[1], .innermost = &lists[2]});
    free_state(plan, buffers, parcels);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        ARRAY_FREE(&lists[i]);
    return status;
}
