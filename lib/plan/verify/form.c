/* What can be told of an instruction by itself. */
#include "plan/verify/checks.h"

static cldag_status check_buffer_argument(const struct plan *plan, uint32_t index,
                                          const struct task *task,
                                          const struct task_argument *argument)
{
    REQUIRE(argument->buffer < plan->buffers.count, index, "has a buffer out of range");
    if (task->kind == TASK_CALL)
        REQUIRE(is_store_of(plan, argument->mirror, STORE_MIRROR, argument->buffer), index,
                "has a buffer without its mirror");
    for (uint32_t d = 0; argument->privates != NO_INDEX && d < plan->device_count; d++)
        REQUIRE(argument->privates + d < plan->buffers.count &&
                    plan->buffers.items[argument->privates + d].is_temporary,
                index, "has a private copy that is no temporary buffer");
    if (footprint_uses_groups(argument->reads) || footprint_uses_groups(argument->writes))
        for (int d = 0; d < DIMENSIONS; d++)
            REQUIRE(d >= task->dimensions || task->local[d] > 0, index,
                    "uses group ids with no local size");
    return CLDAG_OK;
}

static cldag_status check_late_value(const struct plan *plan, uint32_t index,
                                     const struct task *task, const struct task_argument *argument)
{
    REQUIRE(task->has_late_values, index, "has a late value that its task does not announce");
    REQUIRE(argument->mirror == NO_INDEX ||
                (argument->mirror < plan->stores.count &&
                 plan->stores.items[argument->mirror].kind == STORE_MIRROR),
            index, "takes a value from something other than a mirror");
    const uint32_t own = plan->instructions.items[index].task;
    REQUIRE(argument->loop == NO_INDEX ||
                (argument->loop < own && own < plan->tasks.items[argument->loop].end),
            index, "takes the index of a loop that does not hold it");
    return CLDAG_OK;
}

static cldag_status check_arguments(const struct plan *plan, uint32_t index,
                                    const struct task *task)
{
    REQUIRE((uint64_t)task->first_argument + task->argument_count <= plan->argument_numbers.count,
            index, "has arguments out of range");
    for (uint32_t i = 0; i < task->argument_count; i++) {
        REQUIRE(plan->argument_numbers.items[task->first_argument + i] < plan->arguments.count,
                index, "has arguments out of range");
        const struct task_argument *const argument = plan_argument(plan, task, i);
        const bool is_buffer = argument->reads || argument->writes;
        if (is_buffer)
            TRY(check_buffer_argument(plan, index, task, argument));
        if (argument->loop != NO_INDEX || (!is_buffer && argument->mirror != NO_INDEX))
            TRY(check_late_value(plan, index, task, argument));
    }
    return CLDAG_OK;
}

static cldag_status check_windows(const struct plan *plan, uint32_t index, const struct task *task)
{
    const struct instruction *const launch = &plan->instructions.items[index];
    REQUIRE((uint64_t)launch->windows - 1 + task->argument_count <= plan->windows.count, index,
            "has windows out of range");
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const uint32_t window = plan->windows.items[launch->windows - 1 + i];
        const uint32_t device = lane_device(launch->lane);
        const uint32_t buffer = argument_buffer(task, plan_argument(plan, task, i), device);
        REQUIRE(window == NO_INDEX || (is_store_of(plan, window, STORE_WINDOW, buffer) &&
                                       plan->stores.items[window].device == device),
                index, "takes something other than a window of its buffer on its device");
    }
    return CLDAG_OK;
}

static cldag_status check_launch(const struct plan *plan, uint32_t index)
{
    const struct instruction *const launch = &plan->instructions.items[index];
    const struct task *const task = &plan->tasks.items[launch->task];
    const struct box *const box = &launch->box;
    if (launch->operation == OP_CALL)
        REQUIRE(task->kind == TASK_CALL, index, "calls a task that is no host function");
    else
        REQUIRE(task->kind == TASK_KERNEL, index, "launches a task that is no kernel");
    REQUIRE(box_contains(task->range, box), index, "launches items outside the range");
    for (int d = 0; d < DIMENSIONS; d++) {
        const int64_t given = task->local[d];
        REQUIRE(given == 0 || (box->begin[d] % given == 0 && box->end[d] % given == 0), index,
                "cuts through a work-group");
        REQUIRE(given == 0 || launch->local[d] == given, index, "has not its task's local size");
        REQUIRE(launch->local[d] == 0 || box_size(box, d) % launch->local[d] == 0, index,
                "has a local size that does not divide it");
    }
    TRY(check_arguments(plan, index, task));
    return launch->windows ? check_windows(plan, index, task) : CLDAG_OK;
}

static bool is_on_device(const struct store *store, uint32_t device)
{
    return !store_is_on_host(store) && store->device == device;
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
    if (lane_is_copier(copy->lane)) {
        REQUIRE(store_is_on_host(from) && store_is_on_host(to), index,
                "has a copier reach into a device");
        return CLDAG_OK;
    }
    REQUIRE(is_on_device(from, device) || is_on_device(to, device), index,
            "has neither end on its lane's device");
    if (store_is_on_host(from) || store_is_on_host(to) ||
        !machine_relays(verifier->machine, from->device, to->device))
        return CLDAG_OK;
    REQUIRE(machine_relays_directly(verifier->machine, from->device, to->device) &&
                from->kind == STORE_SLAB && to->kind == STORE_SLAB && to->device == device &&
                !plan_slab_is_external(plan, copy->buffer, from->device),
            index, "copies straight between devices that need a relay");
    return CLDAG_OK;
}

static bool lane_exists(const struct verifier *verifier, uint32_t lane)
{
    const uint32_t role = lane % LANES_PER_DEVICE;
    if (lane_device(lane) >= verifier->plan->device_count)
        return false;
    if (lane_is_copier(lane))
        return verifier->plan->is_lowered &&
               (role - LANE_INBOUND) % COPIER_LIMIT < verifier->machine->copiers;
    return role >= LANE_UPLOAD ||
           role < device_compute_lanes(&verifier->machine->devices[lane_device(lane)]);
}

static bool suits_lane(const struct instruction *instruction)
{
    switch (instruction->operation) {
    case OP_MARK:
        return true;
    case OP_LAUNCH:
        return instruction->lane % LANES_PER_DEVICE < LANE_UPLOAD;
    case OP_COPY:
        return lane_is_queue(instruction->lane) || lane_is_copier(instruction->lane);
    case OP_CALL:
        return instruction->lane == lane_of(0, LANE_CALLS);
    case OP_ZERO:
    case OP_TEST:
        return instruction->lane == lane_of(lane_device(instruction->lane), LANE_CONTROL);
    default:
        return lane_is_queue(instruction->lane);
    }
}

static cldag_status check_test(const struct plan *plan, uint32_t index, const struct task *task)
{
    REQUIRE(task_is_conditional(task), index, "tests no condition");
    REQUIRE(plan->instructions.items[index].from == task->host &&
                is_store_of(plan, task->host, STORE_MIRROR, task->buffer),
            index, "tests something other than its task's mirror");
    return CLDAG_OK;
}

static cldag_status check_operation(const struct verifier *verifier, uint32_t index)
{
    const struct plan *const plan = verifier->plan;
    const struct instruction *const instruction = &plan->instructions.items[index];
    const enum operation operation = instruction->operation;
    REQUIRE(operation <= OP_COUNT, index, "has an operation out of range");
    REQUIRE(instruction->task < plan->tasks.count, index, "has a task out of range");
    const struct task *const task = &plan->tasks.items[instruction->task];
    if (is_loop_marker(instruction)) {
        REQUIRE(task->kind == TASK_REPEAT && instruction->lane == NO_INDEX, index,
                "is a loop marker with a lane or without a repeat");
        return CLDAG_OK;
    }
    REQUIRE(lane_exists(verifier, instruction->lane), index, "has a lane out of range");
    REQUIRE(suits_lane(instruction), index, "is on the wrong kind of lane");
    if (operation == OP_BARRIER || operation == OP_MARK)
        return CLDAG_OK;
    if (operation == OP_TEST)
        return check_test(plan, index, task);
    REQUIRE(!box_is_empty(&instruction->box), index, "has an empty box");
    if (operation == OP_LAUNCH || operation == OP_CALL)
        return check_launch(plan, index);
    REQUIRE(instruction->buffer < plan->buffers.count, index, "has a buffer out of range");
    if (operation == OP_COPY)
        return check_copy(verifier, index);
    REQUIRE(is_store_of(plan, instruction->to, STORE_HOST, instruction->buffer) ||
                is_store_of(plan, instruction->to, STORE_MIRROR, instruction->buffer),
            index, "zeroes something other than a host store of its buffer");
    return CLDAG_OK;
}

/* A copy or a zeroing, of a user's array or a mirror. */
static cldag_status check_transfer(const struct plan *plan, uint32_t index,
                                   const struct access *access)
{
    const struct task *const task = &plan->tasks.items[plan->instructions.items[index].task];
    const struct store *const store = &plan->stores.items[access->store];
    REQUIRE(task->kind == (access->writes ? TASK_DOWNLOAD : TASK_UPLOAD) &&
                task->host == access->store && task->buffer == access->buffer &&
                box_contains(task->range, &access->box),
            index, "touches a host store in a way that its task does not");
    const struct byte_range span = bytes_on_host(plan, access);
    REQUIRE(span.begin < span.end && span.end <= store->bytes, index,
            "reaches outside the bytes of its host store");
    return CLDAG_OK;
}

static cldag_status check_access(const struct plan *plan, uint32_t index,
                                 const struct access *access)
{
    const struct plan_buffer *const buffer = &plan->buffers.items[access->buffer];
    REQUIRE(box_contains(&buffer->extent, &access->box), index, "reaches outside its buffer");
    REQUIRE(access->store != NO_INDEX, index, "touches a buffer that has no slab on its device");
    const struct store *const store = &plan->stores.items[access->store];
    const enum operation operation = plan->instructions.items[index].operation;
    REQUIRE(store->kind != STORE_ARENA, index, "names an arena");
    REQUIRE(operation != OP_LAUNCH || !store->is_paged, index, "has no window on a paged slab");
    if (is_dense(store))
        REQUIRE((size_t)plan_box_bytes(plan, access->buffer, &access->box) <= store->bytes, index,
                "moves more bytes than its scratch or staging holds");
    else
        REQUIRE(store->buffer == access->buffer, index, "uses a store of another buffer");
    if (store->kind == STORE_SLAB || store->kind == STORE_WINDOW)
        REQUIRE(access->box.begin[0] >= store->first_row && access->box.end[0] <= store->end_row,
                index, "reaches outside the rows of its slab or window");
    if ((store->kind == STORE_HOST || store->kind == STORE_MIRROR) &&
        (operation == OP_COPY || operation == OP_ZERO))
        TRY(check_transfer(plan, index, access));
    /* Paging moves whole rows. */
    REQUIRE(buffer->is_temporary || box_contains(&buffer->touched, &access->box) ||
                (plan->is_lowered && operation == OP_COPY),
            index, "reaches outside what the plan says that it touches");
    return CLDAG_OK;
}

/* A work-item may read through one argument what it wrote through another. */
static cldag_status check_aliases(const struct plan *plan, uint32_t index,
                                  const access_list *accesses)
{
    const bool is_launch = plan->instructions.items[index].operation == OP_LAUNCH;
    ARRAY_EACH (const struct access, a, accesses)
        ARRAY_EACH (const struct access, b, accesses) {
            const struct store *const one = &plan->stores.items[a->store];
            const struct store *const other = &plan->stores.items[b->store];
            if (one == other || one->kind != STORE_WINDOW || other->kind != STORE_WINDOW)
                continue;
            REQUIRE(!windows_overlap(one, other), index, "uses windows that share bytes");
            REQUIRE(!(is_launch && a->writes && a->buffer == b->buffer &&
                      box_overlaps(&a->box, &b->box)),
                    index, "has the elements that it writes in two windows");
        }
    return CLDAG_OK;
}

cldag_status verify_form(struct verifier *verifier)
{
    const struct plan *const plan = verifier->plan;
    for (uint32_t i = 0; i < plan->instructions.count; i++) {
        TRY(check_operation(verifier, i));
        TRY(plan_accesses(plan, &plan->instructions.items[i], &verifier->accesses[i]));
        ARRAY_EACH (const struct access, access, &verifier->accesses[i])
            TRY(check_access(plan, i, access));
        if (plan->windows.count > 0)
            TRY(check_aliases(plan, i, &verifier->accesses[i]));
    }
    return CLDAG_OK;
}
