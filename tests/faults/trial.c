#include "faults/trial.h"

#include "api/plans.h"
#include "random/guise.h"
#include "random/paths.h"
#include "source/scratch.h"
#include "support/suite.h"

#include <string.h>
#include <sys/mman.h>

enum { BLOCK_BYTES = 64 << 10, WARMING_TRIALS = 3, UNTOUCHED = 0x55 };

static struct trial {
    const struct scenario *scenario;
    struct fault fault;
    const char *label;
    struct layer_failure failure;
    atomic_size_t enqueues;
    atomic_bool is_reached;
} trial;

static struct work work;

/* Check allocates when it records an assertion that holds, so these record nothing. */
#define EXPECT(condition)                                                                          \
    ((condition) ? (void)0                                                                         \
                 : (disarm(), ck_abort_msg("%s: not %s; the last error is \"%.1000s\"",            \
                                           trial.label, #condition, cldag_last_error())))

/* Unmapping may be done under the context's lock. */
static void cancel_in_time(const struct layer_command *command)
{
    if (command->action == LAYER_MAP || ++trial.enqueues != trial.fault.cancelling_enqueue)
        return;
    trial.is_reached = true;
    cldag_cancel(work.graph);
}

static void set_faults(struct fault fault)
{
    fault.layer.before_enqueue = fault.cancelling_enqueue ? cancel_in_time : nullptr;
    fault.layer.platform_name = trial.scenario->platform;
    fault.layer.forbids_sharing = trial.scenario->platform != nullptr;
    layer_set_faults(fault.layer);
    host_set_faults(fault.host);
}

static void disarm(void)
{
    trial.failure = layer_failure();
    if (trial.failure.function || host_has_failed())
        trial.is_reached = true;
    set_faults((struct fault){});
}

static cldag_status open_context(const struct scenario *scenario)
{
    work.context = cldag_context_new(scenario->devices);
    if (!work.context)
        return error_last()->status;
    guise_apply(work.context, scenario->guise);
    if (scenario->guise & SMALL_BLOCKS)
        work.context->runner.driver.machine.block_bytes = BLOCK_BYTES;
    /* Else each trial would plan by what the last one measured. */
    if (!scenario->is_cold)
        guise_forget_costs(work.context);
    return CLDAG_OK;
}

static void close_context(const struct scenario *scenario)
{
    if (!scenario->is_cold)
        guise_forget_costs(work.context);
    cldag_context_free(work.context);
}

static int go_on(void *, double)
{
    return 0;
}

static cldag_status run(const struct scenario *scenario)
{
    memset(work.output, UNTOUCHED, work_bytes(&work));
    if (scenario->is_started) {
        cldag_graph_on_progress(work.graph, go_on, nullptr);
        (void)cldag_start(work.graph);
    }
    const cldag_status status =
        scenario->is_started ? cldag_wait(work.graph) : cldag_run(work.graph);
    EXPECT(layer_in_flight() == 0);
    EXPECT(status != CLDAG_OK || memcmp(work.output, work.cells.values, work_bytes(&work)) == 0);
    return status;
}

/* Outside the stages that use them, any touch of the host arrays is a crash. */
static void lend_arrays(bool lends)
{
    EXPECT(mprotect(work.input, 2 * sizeof(int[MOST_CELLS]),
                    lends ? PROT_READ | PROT_WRITE : PROT_NONE) == 0);
}

static cldag_status call_stage(enum stage stage)
{
    switch (stage) {
    case STAGE_CONTEXT:
        return open_context(trial.scenario);
    case STAGE_PROGRAM:
        return work_build_program(&work);
    case STAGE_BIAS:
        return work_upload_bias(&work);
    case STAGE_GRAPH:
        return work_build_graph(&work, trial.scenario->work);
    default:
        return run(trial.scenario);
    }
}

static cldag_status do_stage(enum stage stage)
{
    lend_arrays(true);
    const cldag_status status = call_stage(stage);
    lend_arrays(false);
    return status;
}

static bool says(const char *words)
{
    return strstr(cldag_last_error(), words);
}

static void check_driver_error(enum stage stage, cldag_status status)
{
    const struct layer_failure *const failure = &trial.failure;
    if (strcmp(failure->function, "clGetDeviceIDs") == 0 && stage == STAGE_CONTEXT) {
        EXPECT(status == CLDAG_ERROR_DEVICE && says("no OpenCL device"));
        return;
    }
    EXPECT(status == CLDAG_ERROR_CALLBACK
               ? says("returned -5")
               : status == CLDAG_ERROR_DEVICE && says("failed with CL_"));
    EXPECT(stage == STAGE_CONTEXT || says("device 0 (") || says("device 1 ("));
    if (failure->device != LAYER_NO_DEVICE && trial.scenario->pocl_devices &&
        trial.fault.layer.failure_odds == 0)
        EXPECT(says(failure->device == 0 ? "device 0 (" : "device 1 ("));
}

static void check_error(enum stage stage, cldag_status status)
{
    EXPECT(trial.is_reached);
    if (trial.failure.function)
        check_driver_error(stage, status);
    else if (trial.fault.cancelling_enqueue)
        EXPECT(status == CLDAG_CANCELLED && says("cancelled"));
    else
        EXPECT(status == CLDAG_ERROR_MEMORY &&
               says(trial.fault.host.failing_thread ? "cannot start" : "out of host memory"));
}

/* What the graph only reads is kept. What it writes is refused, or else is as before the run. */
static void check_data(enum stage stage)
{
    static const int zeros[MOST_CELLS];
    static int found[MOST_CELLS];
    const size_t bytes = work_bytes(&work);
    EXPECT(work_read(&work, &work.bias, found) == CLDAG_OK);
    EXPECT(memcmp(found, work.bias.values, bytes) == 0);
    if (work_read(&work, &work.cells, found) == CLDAG_OK)
        EXPECT(memcmp(found, stage == STAGE_RUN ? zeros : work.cells.values, bytes) == 0);
    else
        EXPECT(says("in doubt"));
}

static void check_plan(const struct scenario *scenario)
{
    const struct plan *const plan = &work.graph->plans[0]->plan;
    EXPECT(!scenario->paths || !(scenario->paths & ~paths_of(plan, context_machine(work.context))));
    EXPECT(!(scenario->lowerings & ~lowerings_of(plan, plan)));
    EXPECT(!(scenario->mergings & ~mergings_of(plan)));
}

static void empty_cache(void)
{
    EXPECT(nftw(scratch_root, scratch_remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0);
    EXPECT(mkdir(scratch_root, S_IRWXU) == 0);
}

static void begin(const struct scenario *scenario, struct fault fault, const char *label)
{
    trial = (struct trial){scenario, fault, label, .is_reached = false};
    work.rows = scenario->guise & SMALL_BLOCKS ? MOST_ROWS : FEW_ROWS;
    work.graph = nullptr;
    work.bias.buffer = work.cells.buffer = work.spares[0].buffer = work.spares[1].buffer = nullptr;
    if (scenario->is_cold)
        empty_cache();
    set_faults((struct fault){});
}

/* Gives whether some stage failed. */
static bool live(const struct scenario *scenario)
{
    bool has_failed = false;
    for (enum stage stage = STAGE_CONTEXT; stage <= scenario->last; stage++) {
        if (stage == scenario->first)
            set_faults(trial.fault);
        const cldag_status status = do_stage(stage);
        if (status == CLDAG_OK)
            continue;
        EXPECT(!has_failed);
        has_failed = true;
        disarm();
        check_error(stage, status);
        if (stage >= STAGE_RUN)
            check_data(stage);
        EXPECT(do_stage(stage) == CLDAG_OK);
    }
    return has_failed;
}

enum verdict trial_make(const struct scenario *scenario, struct fault fault, const char *label)
{
    const size_t allocations = host_live_allocations();
    begin(scenario, fault, label);
    const bool has_failed = live(scenario);
    close_context(scenario);
    disarm();
    EXPECT(layer_live_objects() == 0 && layer_in_flight() == 0 && layer_rejections() == 0);
    EXPECT(host_early_frees() == 0);
    EXPECT(host_live_threads() == 0);
    EXPECT(host_live_allocations() == allocations);
    return has_failed ? FAULT_REPORTED : trial.is_reached ? FAULT_ABSORBED : FAULT_NOT_REACHED;
}

static void set_variable(const char *name, const char *value, const char *otherwise)
{
    ck_assert_int_eq(setenv(name, value ? value : otherwise, 1), 0);
}

TCase *trial_case(const struct scenario *scenario)
{
    TCase *const tcase = tcase_create(scenario->name);
    if (scenario->is_cold)
        tcase_add_unchecked_fixture(tcase, scratch_create, scratch_remove);
    return tcase;
}

void trial_prepare(const struct scenario *scenario)
{
    set_variable("POCL_DEVICES", scenario->pocl_devices, "pthread");
    set_variable("CLDAG_LINK", scenario->link, "auto");
    set_variable("CLDAG_CHECK", scenario->check, "0");
    set_variable("CLDAG_SPLIT", nullptr, "always");
    set_variable("CLDAG_MEMORY_LIMIT", scenario->memory_limit, "");
    if (scenario->is_cold)
        set_variable("CLDAG_CACHE", nullptr, scratch_root);
    guise_prepare();
    work_open(&work);
    for (int i = 0; i < WARMING_TRIALS; i++) {
        begin(scenario, (struct fault){}, "without a fault");
        EXPECT(!live(scenario) && layer_is_loaded());
        if (scenario->last >= STAGE_RUN)
            check_plan(scenario);
        close_context(scenario);
    }
}

void trial_end(void)
{
    lend_arrays(true);
}
