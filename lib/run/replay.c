/* Replays a plan: each domain on its own thread, and host functions on the caller's. */
#include "base/clock.h"
#include "run/replayer.h"

/* NOLINTNEXTLINE(readability-redundant-casting): GCC warns of comparing two enums */
static_assert((int)LANE_CONTROL == (int)QUEUES_PER_DEVICE, "the first lanes are queues");

enum { HELD_LIMIT = 1024, REPORT_NANOSECONDS = 100000000 };

static cldag_status poll(struct replayer *replayer, bool *has_advanced)
{
    for (uint32_t i = 0; i < replayer->lane_count; i++) {
        struct flight done = {};
        const uint64_t before = replayer->lanes[i].ordinal_done;
        const cldag_status status = lane_poll(&replayer->lanes[i], &done);
        TRY(blame_instruction(replayer, done.instruction, status));
        witness_collect(replayer->witness, replayer->lanes[i].index, done.serial);
        if (done.serial > 0)
            progress_advance(&replayer->run->progress, replayer->lanes[i].index, done.serial,
                             done.ordinal - before);
        *has_advanced |= done.serial > 0;
    }
    return CLDAG_OK;
}

/* With nothing to submit, makes sure that whatever the thread now waits for will show. */
static cldag_status settle(struct replayer *replayer, bool *is_finished)
{
    TRY(flush_submitted(replayer));
    *is_finished = has_walked_all(replayer) && replayer->held_count == 0;
    for (uint32_t i = 0; i < replayer->lane_count; i++) {
        struct lane *const lane = &replayer->lanes[i];
        if (has_walked_all(replayer) && !lane_first_held(lane))
            TRY(blame_instruction(replayer, lane->last.instruction, lane_watch_last(lane)));
        *is_finished &= lane->flight_count == 0;
    }
    if (replayer->thread == HOST_THREAD && replayer->run->control->report)
        *is_finished &= replayer->run->progress.running == 0;
    return CLDAG_OK;
}

static void report_progress(struct run *run, int64_t *reported_at)
{
    if (clock_nanoseconds() - *reported_at < REPORT_NANOSECONDS)
        return;
    const double fraction = (double)run->progress.commands_done / run->binding->commands;
    /* Only the end of a run is 1. */
    if (function_report(run->runner, run->control, fraction < 0.999 ? fraction : 0.999) != 0)
        run->control->is_cancelled = true;
    *reported_at = clock_nanoseconds();
}

/* Spinning gains nothing while a device has a full window, and takes a core from a CPU device. */
static bool is_eager(const struct replayer *replayer)
{
    for (uint32_t i = 0; i < replayer->lane_count; i++)
        if ((!lane_has_room(&replayer->lanes[i]) && !replayer->lanes[i].copier) ||
            replayer->machine->devices[lane_device(replayer->lanes[i].index)].kind ==
                CLDAG_DEVICE_CPU)
            return false;
    return replayer->thread != HOST_THREAD;
}

static cldag_status step(struct replayer *replayer, bool *is_finished, int64_t *idle_since)
{
    struct run *const run = replayer->run;
    const uint64_t seen = run->progress.changes;
    struct lane *const lane = earliest_ready(replayer);
    bool has_advanced = false;
    if (lane) {
        atomic_store_explicit(&run->control->has_started, true, memory_order_relaxed);
        TRY(submit_first(replayer, lane));
        *idle_since = 0;
        /* The next submission may block, so other threads and ranks hear the news first. */
        return run->progress.reader_count > 1 || run->runner->network
                   ? poll(replayer, &has_advanced)
                   : CLDAG_OK;
    }
    const uint32_t held = replayer->held_count;
    if (held < HELD_LIMIT)
        TRY(walk_on(replayer, &has_advanced));
    if (replayer->held_count > held)
        return CLDAG_OK;
    TRY(settle(replayer, is_finished));
    TRY(poll(replayer, &has_advanced));
    if (!has_advanced && !*is_finished)
        progress_pause(&run->progress, seen, is_eager(replayer), idle_since);
    return CLDAG_OK;
}

/* A failure passes down wait lists, so the earliest command that shows one is its source. If none
 * does, the last error stays. */
static cldag_status trace_failure(struct replayer *replayer)
{
    struct error failure = *error_last();
    uint64_t earliest = UINT64_MAX;
    for (uint32_t i = 0; i < replayer->lane_count; i++) {
        struct flight failed = {};
        const cldag_status status = lane_poll(&replayer->lanes[i], &failed);
        if (status == CLDAG_OK || failed.serial > earliest)
            continue;
        earliest = failed.serial;
        (void)blame_instruction(replayer, failed.instruction, status);
        failure = *error_last();
    }
    return FAIL(failure.status, "%s", failure.message);
}

static cldag_status replay(struct replayer *replayer)
{
    struct run *const run = replayer->run;
    const bool reports = replayer->thread == HOST_THREAD && run->control->report;
    int64_t reported_at = clock_nanoseconds();
    int64_t idle_since = 0;
    for (bool is_finished = false; !is_finished && !run->progress.has_failed;) {
        if (reports)
            report_progress(run, &reported_at);
        if (run->control->is_cancelled)
            return FAIL(CLDAG_CANCELLED, "the run was cancelled");
        if (run->runner->network)
            TRY(network_listen(run->runner->network));
        if (step(replayer, &is_finished, &idle_since) != CLDAG_OK)
            return trace_failure(replayer);
    }
    return CLDAG_OK;
}

static uint32_t lane_thread(const struct machine *machine, uint32_t lane)
{
    return lane == lane_of(0, LANE_CALLS) ? HOST_THREAD
                                          : machine->devices[lane_device(lane)].domain;
}

static cldag_status open_lane(struct run *run, struct lane *lane, uint32_t index)
{
    struct driver *const driver = &run->runner->driver;
    lane_open(lane, driver, index);
    lane->network = lane_has_messages(index) ? run->runner->network : nullptr;
    if (!lane_is_copier(index))
        return CLDAG_OK;
    struct copier **const copier =
        &run->runner->copiers[lane_device(index)][index % LANES_PER_DEVICE - LANE_INBOUND];
    if (!*copier)
        TRY(copier_new(driver, driver->machine.devices[lane_device(index)].domain, copier));
    lane->copier = *copier;
    copier_begin(lane->copier, &run->progress);
    return CLDAG_OK;
}

static cldag_status allocate(const struct replayer *replayer)
{
    /* Finding that all is there already takes less. */
    enum { NOTABLE_NANOSECONDS = 50000 };
    struct runner *const runner = replayer->run->runner;
    const int64_t began = replayer->witness ? clock_nanoseconds() : 0;
    TRY(binding_allocate(runner, replayer->run->binding, replayer->thread));
    const uint32_t lane =
        lane_of(driver_first_device(&runner->driver, replayer->thread), LANE_CONTROL);
    if (replayer->witness && clock_nanoseconds() - began >= NOTABLE_NANOSECONDS)
        witness_deed(replayer->witness,
                     (struct time_span){.begin = began, .instruction = NO_INDEX, .lane = lane});
    return CLDAG_OK;
}

static cldag_status prepare(struct replayer *replayer)
{
    struct run *const run = replayer->run;
    const uint32_t lanes = plan_lane_count(replayer->plan);
    TRY(ALLOCATE(&replayer->latest, replayer->plan->instructions.count));
    TRY(ALLOCATE(&replayer->counts, replayer->plan->tasks.count));
    TRY(ALLOCATE(&replayer->own, lanes));
    size_t count = 0;
    for (uint32_t i = 0; i < lanes; i++)
        count +=
            run->binding->uses_lane[i] && lane_thread(replayer->machine, i) == replayer->thread;
    TRY(ALLOCATE(&replayer->lanes, count));
    for (uint32_t i = 0; i < lanes; i++) {
        if (!run->binding->uses_lane[i] || lane_thread(replayer->machine, i) != replayer->thread)
            continue;
        replayer->own[i] = &replayer->lanes[replayer->lane_count++];
        TRY(open_lane(run, replayer->own[i], i));
    }
    TRY(witness_open(run->control->observer, replayer->lanes, replayer->lane_count,
                     &replayer->witness));
    if (replayer->thread != HOST_THREAD) {
        TRY(allocate(replayer));
        run->progress.allocating--;
        progress_announce(&run->progress);
        return CLDAG_OK;
    }
    /* With no host functions, the thread is only there to report. */
    if (count == 0)
        replayer->next = (uint32_t)replayer->plan->instructions.count;
    return CLDAG_OK;
}

static cldag_status replay_thread(void *user, uint32_t thread)
{
    struct run *const run = user;
    struct replayer replayer = {.run = run,
                                .plan = run->binding->plan,
                                .machine = &run->runner->driver.machine,
                                .thread = thread};
    cldag_status status = prepare(&replayer);
    if (status == CLDAG_OK)
        status = replay(&replayer);
    if (status != CLDAG_OK)
        progress_fail(&run->progress);
    for (uint32_t i = 0; i < replayer.lane_count; i++)
        lane_close(&replayer.lanes[i], run->progress.has_failed ? nullptr : run->control->meter);
    witness_close(replayer.witness);
    free(replayer.own);
    free(replayer.lanes);
    free(replayer.latest);
    free(replayer.counts);
    if (thread != HOST_THREAD)
        progress_leave(&run->progress);
    return status;
}

static cldag_status replay_beside_team(struct run *run)
{
    struct team *const team = &run->runner->team;
    TRY(team_start(team, &run->binding->domains, replay_thread, run));
    const cldag_status status = replay_thread(run, HOST_THREAD);
    const cldag_status theirs = team_finish(team);
    return theirs != CLDAG_OK ? theirs : status;
}

cldag_status runner_replay(struct runner *runner, const struct binding *binding,
                           struct run_control *control)
{
    struct run run = {.runner = runner, .binding = binding, .control = control};
    const bool has_calls = binding->uses_lane[lane_of(0, LANE_CALLS)];
    runner->runs++;
    TRY(progress_init(&run.progress, binding->plan->device_count, &binding->domains, has_calls));
    if (control->observer)
        control->observer->began = clock_nanoseconds();
    const cldag_status status =
        has_calls || control->report
            ? replay_beside_team(&run)
            : team_run(&runner->team, &binding->domains, replay_thread, &run);
    if (control->observer)
        control->observer->ended = clock_nanoseconds();
    control->commands_done = run.progress.commands_done;
    progress_destroy(&run.progress);
    if (status == CLDAG_OK && control->report)
        (void)function_report(runner, control, 1);
    return status;
}
