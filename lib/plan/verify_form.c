/* What can be told of a table entry or an instruction by itself. */
#include "plan/verify_checks.h"

static bool store_is_in_range(const struct plan *plan, uint32_t index)
{
    const struct store *const store = &plan->stores.items[index];
    const bool has_buffer = store->buffer < plan->buffers.count;
    const bool has_device = store->device < plan->device_count;
    if (store->kind == STORE_SLAB)
        return has_buffer && has_device && plan_slab(plan, store->buffer, store->device) == index;
    if (store->kind == STORE_HOST)
        return has_buffer;
    return has_device && (store->kind == STORE_SCRATCH || store->kind == STORE_STAGING);
}

static bool is_store_of(const struct plan *plan, uint32_t store, enum store_kind kind,
                        uint32_t buffer)
{
    return store < plan->stores.count && plan->stores.items[store].kind == kind &&
           plan->stores.items[store].buffer == buffer;
}

static cldag_status check_buffer(const struct verifier *verifier, uint32_t index)
{
    const struct plan *const plan = verifier->plan;
    const struct plan_buffer *const buffer = &plan->buffers.items[index];
    const device_set all = machine_devices(verifier->machine);
    if (region_map_max(&buffer->layout_before, &buffer->extent) > all ||
        region_map_max(&buffer->layout_after, &buffer->extent) > all)
        return FAULT("a layout of buffer %u names a device out of range", index);
    for (uint32_t device = 0; device < plan->device_count; device++) {
        const uint32_t slab = plan_slab(plan, index, device);
        if (slab != NO_INDEX && !(is_store_of(plan, slab, STORE_SLAB, index) &&
                                  plan->stores.items[slab].device == device))
            return FAULT("store %u is not the slab of buffer %u on device %u", slab, index, device);
    }
    return CLDAG_OK;
}

static cldag_status check_tables(const struct verifier *verifier)
{
    const struct plan *const plan = verifier->plan;
    if (verifier->machine->device_count == 0 || verifier->machine->device_count > DEVICE_LIMIT)
        return FAULT("the machine's device count is out of range");
    if (plan->device_count != verifier->machine->device_count)
        return FAULT("it is for %u devices, and the machine has %u", plan->device_count,
                     verifier->machine->device_count);
    if (plan->slabs.count != plan->buffers.count * plan->device_count)
        return FAULT("the table of slabs has the wrong size");
    for (uint32_t i = 0; i < plan->buffers.count; i++)
        TRY(check_buffer(verifier, i));
    for (uint32_t i = 0; i < plan->stores.count; i++)
        if (!store_is_in_range(plan, i))
            return FAULT("store %u is out of range, or missing from the table of slabs", i);
    return CLDAG_OK;
}

static bool lies_within(const struct box *inner, const struct box *outer)
{
    const struct box both = box_intersection(inner, outer);
    return box_equal(&both, inner);
}

static cldag_status check_arguments(const struct plan *plan, uint32_t index,
                                    const struct task *task)
{
    REQUIRE((uint64_t)task->first_argument + task->argument_count <= plan->arguments.count, index,
            "has arguments out of range");
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const struct task_argument *argument = &plan->arguments.items[task->first_argument + i];
        if (argument->reads || argument->writes)
            REQUIRE(argument->buffer < plan->buffers.count, index, "has a buffer out of range");
        if (footprint_uses_groups(argument->reads) || footprint_uses_groups(argument->writes))
            for (int d = 0; d < DIMENSIONS; d++)
                REQUIRE(d >= task->dimensions || task->local[d] > 0, index,
                        "uses group ids with no local size");
    }
    return CLDAG_OK;
}

static cldag_status check_launch(const struct plan *plan, uint32_t index)
{
    const struct instruction *const launch = &plan->instructions.items[index];
    const struct task *const task = &plan->tasks.items[launch->task];
    const struct box *const box = &launch->box;
    REQUIRE(task->kind == TASK_KERNEL, index, "launches a task that is no kernel");
    REQUIRE(lies_within(box, &task->range), index, "launches items outside the range");
    for (int d = 0; d < DIMENSIONS; d++)
        if (task->local[d] != 0)
            REQUIRE(box->begin[d] % task->local[d] == 0 && box->end[d] % task->local[d] == 0, index,
                    "cuts through a work-group");
    return check_arguments(plan, index, task);
}

static bool is_on_device(const struct store *store)
{
    return store->kind == STORE_SLAB || store->kind == STORE_SCRATCH;
}

static cldag_status check_copy(const struct verifier *verifier, uint32_t index)
{
    const struct plan *const plan = verifier->plan;
    const struct instruction *const copy = &plan->instructions.items[index];
    REQUIRE(copy->from < plan->stores.count && copy->to < plan->stores.count, index,
            "has a store out of range");
    REQUIRE(copy->from != copy->to, index, "copies a store onto itself");
    const struct store *const from = &plan->stores.items[copy->from];
    const struct store *const to = &plan->stores.items[copy->to];
    const uint32_t device = lane_device(copy->lane);
    REQUIRE((is_on_device(from) && from->device == device) ||
                (is_on_device(to) && to->device == device),
            index, "has neither end on its lane's device");
    if (is_on_device(from) && is_on_device(to))
        REQUIRE(!machine_relays(verifier->machine, from->device, to->device), index,
                "copies straight between devices that need a relay");
    return CLDAG_OK;
}

static cldag_status check_operation(const struct verifier *verifier, uint32_t index)
{
    const struct plan *const plan = verifier->plan;
    const struct instruction *const instruction = &plan->instructions.items[index];
    REQUIRE(lane_device(instruction->lane) < plan->device_count, index, "has a lane out of range");
    REQUIRE(instruction->task < plan->tasks.count, index, "has a task out of range");
    if (instruction->operation == OP_BARRIER)
        return CLDAG_OK;
    REQUIRE(!box_is_empty(&instruction->box), index, "has an empty box");
    if (instruction->operation == OP_LAUNCH)
        return check_launch(plan, index);
    REQUIRE(instruction->buffer < plan->buffers.count, index, "has a buffer out of range");
    if (instruction->operation == OP_COPY)
        return check_copy(verifier, index);
    REQUIRE(instruction->operation == OP_ZERO, index, "has an operation out of range");
    REQUIRE(is_store_of(plan, instruction->to, STORE_HOST, instruction->buffer), index,
            "zeroes something other than a host store of its buffer");
    return CLDAG_OK;
}

static cldag_status check_access(const struct plan *plan, uint32_t index,
                                 const struct access *access)
{
    const struct plan_buffer *const buffer = &plan->buffers.items[access->buffer];
    REQUIRE(lies_within(&access->box, &buffer->extent), index, "reaches outside its buffer");
    REQUIRE(access->store != NO_INDEX, index, "touches a buffer that has no slab on its device");
    const struct store *const store = &plan->stores.items[access->store];
    if (store->kind == STORE_SCRATCH || store->kind == STORE_STAGING)
        REQUIRE((size_t)plan_box_bytes(plan, access->buffer, &access->box) <= store->bytes, index,
                "moves more bytes than its scratch or staging holds");
    else
        REQUIRE(store->buffer == access->buffer, index, "uses a store of another buffer");
    if (store->kind == STORE_SLAB)
        REQUIRE(access->box.begin[0] >= store->first_row && access->box.end[0] <= store->end_row,
                index, "reaches outside the rows of its slab");
    if (store->kind == STORE_HOST) {
        const struct task *const task = &plan->tasks.items[plan->instructions.items[index].task];
        REQUIRE(task->kind == (access->writes ? TASK_DOWNLOAD : TASK_UPLOAD) &&
                    task->host == access->store && task->buffer == access->buffer,
                index, "touches a host store in a way that its task does not");
    }
    return CLDAG_OK;
}

cldag_status verify_form(struct verifier *verifier)
{
    const struct plan *const plan = verifier->plan;
    TRY(check_tables(verifier));
    for (uint32_t i = 0; i < plan->instructions.count; i++) {
        if (is_loop_marker(&plan->instructions.items[i]))
            continue;
        TRY(check_operation(verifier, i));
        TRY(plan_accesses(plan, &plan->instructions.items[i], &verifier->accesses[i]));
        ARRAY_EACH (const struct access, access, &verifier->accesses[i])
            TRY(check_access(plan, i, access));
    }
    return CLDAG_OK;
}
