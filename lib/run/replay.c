/* Replays a plan, each domain on its own thread.
 *
 * Every thread walks the whole plan and holds back the commands of its own lanes until they can be
 * submitted, earliest first. The earliest unfinished command of all is always first on its lane and
 * waits for nothing, so a run cannot stall. */
#include "plan/cursor.h"
#include "run/command.h"
#include "run/lane.h"
#include "run/progress.h"

_Static_assert((int)LANES_PER_DEVICE == (int)QUEUES_PER_DEVICE, "a lane is a queue");

enum { HELD_LIMIT = 1024 };

struct run {
    struct runner *runner;
    const struct binding *binding;
    struct progress progress;
};

struct replayer {
    struct run *run;
    const struct plan *plan;
    const struct machine *machine;
    struct lane *lanes;
    uint32_t lane_count;
    struct lane *own[LANE_LIMIT]; /* NULL for the lanes of other domains */
    struct lane *unflushed;

    struct cursor cursor;
    bool has_walked_all;
    uint64_t serial;
    uint64_t *latest; /* each instruction's latest serial */
    uint32_t held_count;
};

static const struct instruction *held_instruction(const struct replayer *replayer,
                                                  const uint64_t *held)
{
    return &replayer->plan->instructions.items[held[HELD_INSTRUCTION]];
}

static uint32_t waited_lane(const struct plan *plan, const struct instruction *waiter, uint32_t i)
{
    return plan->instructions.items[plan->waits.items[waiter->first_wait + i].instruction].lane;
}

static cldag_status blame(const struct replayer *replayer, uint32_t index, cldag_status status)
{
    if (status == CLDAG_OK)
        return status;
    const struct instruction *const instruction = &replayer->plan->instructions.items[index];
    (void)driver_blame(&replayer->run->runner->driver, lane_device(instruction->lane), status);
    replayer->run->runner->blame_node(replayer->plan->tasks.items[instruction->task].node);
    return status;
}

/* Walks on to this domain's next command, and holds it. */
static cldag_status hold_next(struct replayer *replayer)
{
    const struct plan *const plan = replayer->plan;
    for (uint32_t index; (index = cursor_next(&replayer->cursor)) != NO_INDEX;) {
        const struct instruction *const instruction = &plan->instructions.items[index];
        struct lane *const lane = replayer->own[instruction->lane];
        /* Slabs may have grown since the last run. */
        if (lane && replayer->latest[index] == 0 &&
            replayer->run->binding->launches[index].is_private)
            TRY(blame(replayer, index, command_set_arguments(replayer->run->binding, index)));
        replayer->latest[index] = ++replayer->serial;
        if (!lane)
            continue;
        TRY(ARRAY_RESERVE(&lane->held, lane->held.count + HELD_WAITS + instruction->wait_count));
        uint64_t *const held = lane->held.items + lane->held.count;
        held[HELD_INSTRUCTION] = index;
        held[HELD_SERIAL] = replayer->serial;
        for (uint32_t i = 0; i < instruction->wait_count; i++)
            held[HELD_WAITS + i] =
                replayer->latest[plan->waits.items[instruction->first_wait + i].instruction];
        lane->held.count += HELD_WAITS + instruction->wait_count;
        replayer->held_count++;
        return CLDAG_OK;
    }
    replayer->has_walked_all = true;
    return CLDAG_OK;
}

/* A GPU's driver blocks in a copy of the user's memory, so it must have nothing left to wait for.
 */
static bool occupies_thread(const struct replayer *replayer, const struct instruction *instruction)
{
    const enum task_kind kind = replayer->plan->tasks.items[instruction->task].kind;
    return instruction->operation == OP_ZERO ||
           ((kind == TASK_UPLOAD || kind == TASK_DOWNLOAD) &&
            !replayer->machine->devices[lane_device(instruction->lane)].uses_host_memory);
}

static bool is_ready(const struct replayer *replayer, const struct lane *lane, const uint64_t *held)
{
    const struct instruction *const instruction = held_instruction(replayer, held);
    for (uint32_t i = 0; i < instruction->wait_count; i++) {
        const uint32_t other = waited_lane(replayer->plan, instruction, i);
        const uint64_t serial = held[HELD_WAITS + i];
        if (serial <= replayer->run->progress.done[other])
            continue;
        if (machine_relays(replayer->machine, lane_device(other), lane_device(lane->index)) ||
            occupies_thread(replayer, instruction) || replayer->own[other]->last.serial < serial)
            return false;
    }
    return instruction->operation == OP_ZERO ? lane->ordinal_done == lane->last.ordinal
                                             : lane_has_room(lane);
}

static struct lane *earliest_ready(const struct replayer *replayer)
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

/* A driver may run nothing until it is flushed. A stream of commands on one lane is flushed only at
 * its events, but always before the thread turns to anything else. */
static cldag_status flush(struct replayer *replayer)
{
    const struct lane *const lane = replayer->unflushed;
    replayer->unflushed = NULL;
    return lane ? blame(replayer, lane->last.instruction, queue_flush(lane->queue)) : CLDAG_OK;
}

static cldag_status enqueue(struct replayer *replayer, struct lane *lane, const uint64_t *held)
{
    const struct instruction *const instruction = held_instruction(replayer, held);
    const uint32_t index = (uint32_t)held[HELD_INSTRUCTION];
    cl_event waits[2 * LANE_LIMIT];
    cl_event event = NULL;
    struct submission submission = {.queue = lane->queue};
    for (uint32_t i = 0; i < instruction->wait_count; i++) {
        const uint32_t other = waited_lane(replayer->plan, instruction, i);
        if (held[HELD_WAITS + i] > replayer->run->progress.done[other])
            waits[submission.wait_count++] = lane_event(replayer->own[other], held[HELD_WAITS + i]);
    }
    submission.waits = submission.wait_count > 0 ? waits : NULL;
    submission.event = instruction->signals || lane_needs_event(lane) ? &event : NULL;
    TRY(blame(replayer, index,
              command_submit(&replayer->run->runner->driver, replayer->run->binding, index,
                             &submission)));
    lane_submitted(lane, index, held[HELD_SERIAL], event);
    replayer->unflushed = lane;
    return event ? flush(replayer) : CLDAG_OK;
}

static cldag_status submit(struct replayer *replayer, struct lane *lane)
{
    const uint64_t *const held = lane_first_held(lane);
    const struct instruction *const instruction = held_instruction(replayer, held);
    if (replayer->unflushed != lane)
        TRY(flush(replayer));
    if (instruction->operation == OP_ZERO) {
        command_zero(replayer->run->binding, (uint32_t)held[HELD_INSTRUCTION]);
        progress_advance(&replayer->run->progress, lane->index, held[HELD_SERIAL]);
    } else {
        TRY(enqueue(replayer, lane, held));
    }
    lane_drop_held(lane, HELD_WAITS + instruction->wait_count);
    replayer->held_count--;
    return CLDAG_OK;
}

static cldag_status poll(struct replayer *replayer, bool *has_advanced)
{
    for (uint32_t i = 0; i < replayer->lane_count; i++) {
        struct flight done = {0};
        const cldag_status status = lane_poll(&replayer->lanes[i], &done);
        TRY(blame(replayer, done.instruction, status));
        if (done.serial > 0)
            progress_advance(&replayer->run->progress, replayer->lanes[i].index, done.serial);
        *has_advanced |= done.serial > 0;
    }
    return CLDAG_OK;
}

/* With nothing to submit, makes sure that whatever the thread now waits for will show. */
static cldag_status settle(struct replayer *replayer, bool *is_finished)
{
    TRY(flush(replayer));
    *is_finished = replayer->has_walked_all && replayer->held_count == 0;
    for (uint32_t i = 0; i < replayer->lane_count; i++) {
        struct lane *const lane = &replayer->lanes[i];
        const uint64_t *const held = lane_first_held(lane);
        if (held ? held_instruction(replayer, held)->operation == OP_ZERO
                 : replayer->has_walked_all)
            TRY(blame(replayer, lane->last.instruction, lane_watch_last(lane)));
        *is_finished &= lane->flight_count == 0;
    }
    return CLDAG_OK;
}

static cldag_status replay(struct replayer *replayer)
{
    struct progress *const progress = &replayer->run->progress;
    const bool has_company = device_set_count(replayer->run->binding->domains) > 1;
    int64_t idle_since = 0;
    for (bool is_finished = false; !is_finished && !progress->has_failed;) {
        const uint64_t seen = progress->changes;
        struct lane *const lane = earliest_ready(replayer);
        bool has_advanced = false;
        if (lane) {
            TRY(submit(replayer, lane));
            idle_since = 0;
            /* The next submission may block, so other threads hear the news first. */
            if (has_company)
                TRY(poll(replayer, &has_advanced));
        } else if (!replayer->has_walked_all && replayer->held_count < HELD_LIMIT) {
            TRY(hold_next(replayer));
        } else {
            TRY(settle(replayer, &is_finished));
            TRY(poll(replayer, &has_advanced));
            if (!has_advanced && !is_finished)
                progress_pause(progress, seen, &idle_since);
        }
    }
    return CLDAG_OK;
}

static cldag_status prepare(struct replayer *replayer, uint32_t domain)
{
    const struct driver *const driver = &replayer->run->runner->driver;
    const device_set devices = driver->domains[domain].members;
    TRY(ALLOCATE(&replayer->latest, replayer->plan->instructions.count));
    TRY(ALLOCATE(&replayer->lanes, (size_t)device_set_count(devices) * LANES_PER_DEVICE));
    DEVICE_SET_EACH (device, devices) {
        for (enum lane_role role = 0; role < LANES_PER_DEVICE; role++) {
            struct lane *const lane = &replayer->lanes[replayer->lane_count++];
            lane->index = lane_of(device, role);
            lane->queue = driver->devices[device].queues[role];
            replayer->own[lane->index] = lane;
        }
    }
    return CLDAG_OK;
}

static cldag_status replay_domain(void *user, uint32_t domain)
{
    struct run *const run = user;
    struct replayer replayer = {.run = run,
                                .plan = run->binding->plan,
                                .machine = &run->runner->driver.machine,
                                .cursor = cursor_start(run->binding->plan, UINT64_MAX)};
    cldag_status status = prepare(&replayer, domain);
    if (status == CLDAG_OK)
        status = replay(&replayer);
    if (status != CLDAG_OK)
        progress_fail(&run->progress);
    for (uint32_t i = 0; i < replayer.lane_count; i++)
        lane_close(&replayer.lanes[i]);
    free(replayer.lanes);
    free(replayer.latest);
    return status;
}

cldag_status runner_replay(struct runner *runner, const struct binding *binding)
{
    struct run run = {.runner = runner, .binding = binding};
    TRY(progress_init(&run.progress));
    const cldag_status status = team_run(&runner->team, binding->domains, replay_domain, &run);
    progress_destroy(&run.progress);
    return status;
}
