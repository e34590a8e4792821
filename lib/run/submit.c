/* Decides when a held command can go, and sends it. */
#include "base/clock.h"
#include "run/replayer.h"

static constexpr double SHORTEST_SECONDS = 1e-6;

static const struct instruction *held_instruction(const struct replayer *replayer,
                                                  const uint64_t *held)
{
    return &replayer->plan->instructions.items[held[HELD_INSTRUCTION]];
}

static uint32_t waited_lane(const struct plan *plan, const struct instruction *waiter, uint32_t i)
{
    return plan->instructions.items[plan->waits.items[waiter->first_wait + i].instruction].lane;
}

cldag_status blame_instruction(const struct replayer *replayer, uint32_t index, cldag_status status)
{
    if (status == CLDAG_OK)
        return status;
    const struct instruction *const instruction = &replayer->plan->instructions.items[index];
    if (lane_is_queue(instruction->lane))
        (void)driver_blame(&replayer->run->runner->driver, lane_device(instruction->lane), status);
    blame_members(replayer->run->binding, instruction);
    return status;
}

static bool is_ready(const struct replayer *replayer, const struct lane *lane, const uint64_t *held)
{
    const struct instruction *const instruction = held_instruction(replayer, held);
    const struct bound_instruction *const bound =
        &replayer->run->binding->instructions[held[HELD_INSTRUCTION]];
    if (bound->reaches_out && replayer->run->progress.allocating > 0)
        return false;
    for (uint32_t i = 0; i < instruction->wait_count; i++) {
        const uint32_t other = waited_lane(replayer->plan, instruction, i);
        const uint64_t serial = held[HELD_WAITS + i];
        if (serial <= replayer->run->progress.done[other])
            continue;
        if (bound->waits_on_host || !lane_is_queue(other) ||
            machine_relays(replayer->machine, lane_device(other), lane_device(lane->index)) ||
            replayer->own[other]->last.serial < serial)
            return false;
    }
    return lane_has_room(lane);
}

struct lane *earliest_ready(const struct replayer *replayer)
{
    struct lane *found = nullptr;
    uint64_t earliest = UINT64_MAX;
    for (uint32_t i = 0; replayer->held_count > 0 && i < replayer->lane_count; i++) {
        struct lane *const lane = &replayer->lanes[i];
        const uint64_t *const held = lane_first_held(lane);
        if (held && held[HELD_SERIAL] < earliest && is_ready(replayer, lane, held)) {
            found = lane;
            earliest = held[HELD_SERIAL];
        }
    }
    return found;
}

cldag_status flush_submitted(struct replayer *replayer)
{
    const struct lane *const lane = replayer->unflushed;
    replayer->unflushed = nullptr;
    return lane ? blame_instruction(replayer, lane->last.instruction, queue_flush(lane->queue))
                : CLDAG_OK;
}

/* Of several waits on one lane, the latest implies the rest. */
static cl_uint list_waits(const struct replayer *replayer, const uint64_t *held, cl_event *waits)
{
    const struct instruction *const instruction = held_instruction(replayer, held);
    const uint64_t *const serials = held + HELD_WAITS;
    cl_uint count = 0;
    for (uint32_t i = 0; i < instruction->wait_count; i++) {
        const uint32_t other = waited_lane(replayer->plan, instruction, i);
        bool is_needed = serials[i] > replayer->run->progress.done[other];
        for (uint32_t j = 0; is_needed && j < instruction->wait_count; j++)
            is_needed =
                serials[j] <= serials[i] || waited_lane(replayer->plan, instruction, j) != other;
        if (is_needed)
            waits[count++] = lane_event(replayer->own[other], serials[i]);
    }
    return count;
}

/* Sets the probe's charge to one without a slot unless the command is to be timed. */
static void choose_probe(const struct replayer *replayer, const struct instruction *instruction,
                         bool is_native, struct probe *probe)
{
    struct meter *const meter = replayer->run->control->meter;
    const struct charge charge = instruction_charge(replayer->plan, replayer->machine, instruction);
    if (meter_wants(meter, charge, is_native))
        probe->charge = charge;
}

/* A CPU's driver may run a kernel as it takes it, so there only the very shortest tell. */
static void time_submission(const struct replayer *replayer, const struct instruction *launch,
                            int64_t began)
{
    const double seconds = (double)(clock_nanoseconds() - began) / NANOSECONDS_PER_SECOND;
    const struct costs *const costs = &replayer->plan->costs;
    const uint32_t device = lane_device(launch->lane);
    const struct charge own = instruction_charge(replayer->plan, replayer->machine, launch);
    const struct charge charge = {gauge_slot(costs, device, GAUGE_SUBMIT), 1, 0};
    if (own.slot != NO_SLOT &&
        (replayer->machine->devices[device].kind == CLDAG_DEVICE_GPU ||
         own.amount * costs->values[own.slot] < SHORTEST_SECONDS) &&
        meter_wants(replayer->run->control->meter, charge, false))
        meter_add(replayer->run->control->meter, charge, seconds);
}

static cldag_status keep_probe(struct lane *lane, struct probe probe, cldag_status status)
{
    if (status == CLDAG_OK)
        status = ARRAY_RESERVE(&lane->probes, lane->probes.count + 1);
    if (status == CLDAG_OK)
        status = event_retain(probe.event);
    if (status == CLDAG_OK)
        lane->probes.items[lane->probes.count++] = probe;
    else
        event_release(probe.stamp);
    return status;
}

/* Begins the span of a held command, if the run is observed. */
static struct time_span begin_span(const struct replayer *replayer, const struct lane *lane,
                                   const uint64_t *held)
{
    return (struct time_span){.begin = replayer->witness ? clock_nanoseconds() : 0,
                              .serial = held[HELD_SERIAL],
                              .instruction = (uint32_t)held[HELD_INSTRUCTION],
                              .lane = lane->index};
}

static cldag_status send(struct replayer *replayer, struct lane *lane, const uint64_t *held)
{
    const struct run *const run = replayer->run;
    const struct instruction *const instruction = held_instruction(replayer, held);
    const uint32_t index = (uint32_t)held[HELD_INSTRUCTION];
    struct bound_instruction *const bound = &run->binding->instructions[index];
    const bool is_native = instruction->operation == OP_LAUNCH &&
                           !replayer->plan->tasks.items[instruction->task].kernel;
    struct command command = {.index = index,
                              .iterations = held + HELD_WAITS + instruction->wait_count};
    if (bound->may_be_checked) {
        TRY(checker_is_due(&run->runner->checker, replayer->plan, instruction,
                           &command.is_checked));
        bound->may_be_checked = command.is_checked || run->runner->checker.mode == CHECK_ALL;
    }
    struct probe probe = {.charge.slot = NO_SLOT};
    if (run->control->meter && !(command.is_checked && instruction->merge))
        choose_probe(replayer, instruction, is_native, &probe);
    const bool is_timed = probe.charge.slot != NO_SLOT;
    const bool is_witnessed = witness_wants(replayer->witness, instruction);
    const bool takes_several = instruction->operation == OP_LAUNCH &&
                               (!bound->kernel || (instruction->merge && command.is_checked));

    cl_event waits[OWN_DEVICE_LIMIT * QUEUES_PER_DEVICE + 1];
    struct submission submission = {.wait_count = list_waits(replayer, held, waits)};
    TRY(driver_queue(&run->runner->driver, lane_device(lane->index), lane->index % LANES_PER_DEVICE,
                     is_timed || replayer->witness, &submission.queue));
    TRY(lane_turn_to(lane, submission.queue, &waits[submission.wait_count]));
    submission.wait_count += waits[submission.wait_count] != nullptr;
    submission.waits = submission.wait_count > 0 ? waits : nullptr;
    if (instruction->signals || lane_needs_event(lane) || bound->ends_lane || bound->needs_views ||
        is_timed || is_witnessed)
        submission.event = &probe.event;
    probe.found_idle = lane_is_idle(lane) && submission.wait_count == 0;

    const int64_t began = run->control->meter ? clock_nanoseconds() : 0;
    const struct time_span span = begin_span(replayer, lane, held);
    int64_t submitted = span.begin;
    cldag_status status =
        bound->needs_views ? views_open(run->binding, instruction, &lane->views) : CLDAG_OK;
    command.stamp = (is_timed || is_witnessed) && takes_several ? &probe.stamp : nullptr;
    command.checked_at = is_witnessed ? &submitted : nullptr;
    if (status == CLDAG_OK)
        status = command_submit(run->runner, run->binding, &command, &submission);
    if (bound->needs_views)
        views_close(run->binding, instruction);
    if (run->control->meter && bound->kernel && !submission.event && !command.is_checked)
        time_submission(replayer, instruction, began);
    /* A native function that failed may have enqueued something first. */
    lane_submitted(lane, index, held[HELD_SERIAL], probe.event);
    if (is_witnessed && status == CLDAG_OK)
        status = witness_command(replayer->witness, span, submitted, &probe);
    if (is_timed)
        status = keep_probe(lane, probe, status);
    else
        event_release(probe.stamp);
    TRY(status);
    replayer->unflushed = probe.event ? nullptr : lane;
    return probe.event ? queue_flush(lane->queue) : CLDAG_OK;
}

static cldag_status do_on_host(struct replayer *replayer, struct lane *lane, const uint64_t *held)
{
    struct run *const run = replayer->run;
    const struct instruction *const instruction = held_instruction(replayer, held);
    const uint32_t index = (uint32_t)held[HELD_INSTRUCTION];
    const struct time_span span = begin_span(replayer, lane, held);
    if (lane->copier) {
        command_copy_on_host(
            run->binding, index, lane->copier,
            instruction->operation == OP_COPY ? witness_job(replayer->witness, span) : nullptr);
        lane_submitted(lane, index, held[HELD_SERIAL], nullptr);
        return CLDAG_OK;
    }
    if (lane->network) {
        void *message;
        TRY(blame_instruction(replayer, index, command_post(run->binding, index, &message)));
        if (instruction->operation != OP_MARK)
            (void)witness_job(replayer->witness, span);
        lane_posted(lane, index, held[HELD_SERIAL], message);
        return CLDAG_OK;
    }
    if (instruction->operation == OP_ZERO || instruction->operation == OP_COPY)
        command_write_on_host(run->binding, index);
    if (instruction->operation == OP_TEST)
        TRY(progress_decide(&run->progress, command_test(run->binding, index)));
    cldag_status status = CLDAG_OK;
    if (instruction->operation == OP_CALL)
        status = function_call(run->runner, run->binding, index,
                               held + HELD_WAITS + instruction->wait_count, nullptr);
    if (instruction->operation == OP_CALL || instruction->operation == OP_ZERO ||
        instruction->operation == OP_COPY)
        witness_deed(replayer->witness, span);
    TRY(blame_instruction(replayer, index, status));
    progress_advance(&run->progress, lane->index, held[HELD_SERIAL], 1);
    return CLDAG_OK;
}

cldag_status submit_first(struct replayer *replayer, struct lane *lane)
{
    const uint64_t *const held = lane_first_held(lane);
    const size_t words = held_words(replayer->plan, held_instruction(replayer, held));
    if (replayer->unflushed != lane)
        TRY(flush_submitted(replayer));
    TRY(lane_is_queue(lane->index) ? blame_instruction(replayer, (uint32_t)held[HELD_INSTRUCTION],
                                                       send(replayer, lane, held))
                                   : do_on_host(replayer, lane, held));
    lane_drop_held(lane, words);
    replayer->held_count--;
    return CLDAG_OK;
}
