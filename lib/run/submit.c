/* Decides when a held command can go, and sends it. */
#include "run/replayer.h"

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
    replayer->run->runner->blame_node(replayer->plan->tasks.items[instruction->task].node);
    return status;
}

static bool is_ready(const struct replayer *replayer, const struct lane *lane, const uint64_t *held)
{
    const struct instruction *const instruction = held_instruction(replayer, held);
    const bool waits_on_host =
        replayer->run->binding->instructions[held[HELD_INSTRUCTION]].waits_on_host;
    for (uint32_t i = 0; i < instruction->wait_count; i++) {
        const uint32_t other = waited_lane(replayer->plan, instruction, i);
        const uint64_t serial = held[HELD_WAITS + i];
        if (serial <= replayer->run->progress.done[other])
            continue;
        if (waits_on_host || !lane_is_queue(other) ||
            machine_relays(replayer->machine, lane_device(other), lane_device(lane->index)) ||
            replayer->own[other]->last.serial < serial)
            return false;
    }
    return lane_has_room(lane);
}

struct lane *earliest_ready(const struct replayer *replayer)
{
    struct lane *found = NULL;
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
    replayer->unflushed = NULL;
    return lane ? blame_instruction(replayer, lane->last.instruction, queue_flush(lane->queue))
                : CLDAG_OK;
}

static cldag_status enqueue(struct replayer *replayer, struct lane *lane, const uint64_t *held)
{
    const struct instruction *const instruction = held_instruction(replayer, held);
    const uint32_t index = (uint32_t)held[HELD_INSTRUCTION];
    cl_event event = NULL;
    struct submission submission = {.queue = lane->queue};
    /* Of several waits on one lane, the latest implies the rest. */
    cl_event waits[LANE_LIMIT];
    uint32_t lanes[LANE_LIMIT];
    uint64_t serials[LANE_LIMIT];
    for (uint32_t i = 0; i < instruction->wait_count; i++) {
        const uint32_t other = waited_lane(replayer->plan, instruction, i);
        const uint64_t serial = held[HELD_WAITS + i];
        uint32_t at = 0;
        while (at < submission.wait_count && lanes[at] != other)
            at++;
        if (serial <=
            (at < submission.wait_count ? serials[at] : replayer->run->progress.done[other]))
            continue;
        submission.wait_count += at == submission.wait_count;
        lanes[at] = other;
        serials[at] = serial;
        waits[at] = lane_event(replayer->own[other], serial);
    }
    submission.waits = submission.wait_count > 0 ? waits : NULL;
    submission.event = instruction->signals || lane_needs_event(lane) ||
                               replayer->run->binding->instructions[index].ends_lane
                           ? &event
                           : NULL;
    const cldag_status status =
        command_submit(replayer->run->runner, replayer->run->binding, index,
                       held + HELD_WAITS + instruction->wait_count, &submission);
    /* A native function that failed may have enqueued something first. */
    lane_submitted(lane, index, held[HELD_SERIAL], event);
    TRY(blame_instruction(replayer, index, status));
    replayer->unflushed = lane;
    return event ? flush_submitted(replayer) : CLDAG_OK;
}

static cldag_status do_on_host(struct replayer *replayer, const struct lane *lane,
                               const uint64_t *held)
{
    struct run *const run = replayer->run;
    const struct instruction *const instruction = held_instruction(replayer, held);
    const uint32_t index = (uint32_t)held[HELD_INSTRUCTION];
    if (instruction->operation == OP_ZERO)
        command_zero(run->binding, index);
    if (instruction->operation == OP_TEST)
        TRY(progress_decide(&run->progress, command_test(run->binding, index)));
    if (instruction->operation == OP_CALL)
        TRY(blame_instruction(replayer, index,
                              function_call(run->runner, run->binding, index,
                                            held + HELD_WAITS + instruction->wait_count, NULL)));
    progress_advance(&run->progress, lane->index, held[HELD_SERIAL], 1);
    return CLDAG_OK;
}

cldag_status submit_first(struct replayer *replayer, struct lane *lane)
{
    const uint64_t *const held = lane_first_held(lane);
    const size_t words = held_words(replayer->plan, held_instruction(replayer, held));
    if (replayer->unflushed != lane)
        TRY(flush_submitted(replayer));
    TRY(lane_is_queue(lane->index) ? enqueue(replayer, lane, held)
                                   : do_on_host(replayer, lane, held));
    lane_drop_held(lane, words);
    replayer->held_count--;
    return CLDAG_OK;
}
