/* Fails each OpenCL call, command, allocation and thread start of some scenarios in turn, and
 * cancels at each enqueue. Or it takes only every CLDAG_TEST_STRIDEth, from one that
 * CLDAG_TEST_SEED picks. */
#include "api/handles.h"
#include "base/array.h"
#include "faults/host.h"
#include "faults/trial.h"
#include "opencl/partition.h"
#include "random/guise.h"
#include "random/paths.h"
#include "random/seeds.h"
#include "support/suite.h"

#include <stdio.h>

enum { DEFAULT_STRIDE = 101, STORMS = 100, STORM_ODDS = 50 };

#define RUNS STAGE_GRAPH, STAGE_RERUN
#define TWO_ROOTS "cpu", .pocl_devices = "pthread pthread"

static const struct scenario scenarios[] = {
    {"context", STAGE_CONTEXT, STAGE_CONTEXT, nullptr, "cpu/2", .link = "relay"},
    {"program", STAGE_PROGRAM, STAGE_PROGRAM, nullptr, TWO_ROOTS},
    {"cold", STAGE_CONTEXT, STAGE_RERUN, work_stencil, "cpu", .platform = "unknown",
     .is_cold = true},
    {"relay", RUNS, work_stencil, TWO_ROOTS, .guise = OWN_MEMORY, .paths = PATH_SPLIT | PATH_RELAY},
    {"shared", RUNS, work_stencil, TWO_ROOTS, .link = "shared", .paths = PATH_SPLIT | PATH_DIRECT},
    {"reduction", RUNS, work_reduction, TWO_ROOTS, .paths = PATH_SUBTREES | PATH_MIRROR_VALUE},
    {"loops", RUNS, work_loops, TWO_ROOTS, .guise = EXPOSED_SLABS,
     .paths = PATH_LOOP | PATH_DIRECT_RELAY},
    {"functions", RUNS, work_functions, TWO_ROOTS, .paths = PATH_CALL | PATH_NATIVE},
    {"staging", RUNS, work_stencil, "cpu", .guise = OWN_MEMORY | SMALL_BLOCKS,
     .lowerings = LOWERED_STAGED},
    {"limit", RUNS, work_stencil, "cpu", .memory_limit = "20K", .lowerings = LOWERED_PAGED},
    {"merging", RUNS, work_tiny_nodes, "cpu", .guise = MERGING,
     .mergings = MERGED_FUSED | MERGED_BATCH | MERGED_LODGED},
    {"guard", STAGE_GRAPH, STAGE_RUN, work_stencil, TWO_ROOTS, .link = "shared", .check = "auto"},
    {"start", RUNS, work_stencil, TWO_ROOTS, .is_started = true, .paths = PATH_SPLIT},
};

/* In a storm any call may fail, also one that cleans up after another. */
enum kind { CALL, COMMAND, ALLOCATION, THREAD, CANCEL, STORM, KINDS };
static const char *const kind_names[KINDS] = {"call",   "command", "allocation",
                                              "thread", "cancel",  "storm"};

static struct fault fault_of(enum kind kind, size_t number)
{
    return (struct fault){.layer = {.failing_call = kind == CALL ? number : 0,
                                    .failing_command = kind == COMMAND ? number : 0,
                                    .seed = (unsigned)number,
                                    .failure_odds = kind == STORM ? STORM_ODDS : 0},
                          .host = {.failing_allocation = kind == ALLOCATION ? number : 0,
                                   .failing_thread = kind == THREAD ? number : 0},
                          .cancelling_enqueue = kind == CANCEL ? number : 0};
}

/* Commands and threads are few, and each is unlike the last. Gives the faults that were reported.
 */
static int sweep(const struct scenario *scenario, enum kind kind)
{
    const int given = seeds_number_in("CLDAG_TEST_STRIDE", DEFAULT_STRIDE);
    const int stride = kind == THREAD                      ? 1
                       : kind == COMMAND || kind == CANCEL ? given / 8 + 1
                                                           : given;
    ck_assert_int_gt(given, 0);
    int verdicts[VERDICTS] = {};
    for (int number = 1 + seeds_chosen(0).first % stride;
         kind == STORM ? number <= STORMS : verdicts[FAULT_NOT_REACHED] == 0; number += stride) {
        char label[64];
        (void)snprintf(label, sizeof label, "%s %d", kind_names[kind], number);
        _mark_point(kind_names[kind], number);
        verdicts[trial_make(scenario, fault_of(kind, (size_t)number), label)]++;
    }
    printf("%s, %s: %d reported, %d absorbed\n", scenario->name, kind_names[kind],
           verdicts[FAULT_REPORTED], verdicts[FAULT_ABSORBED]);
    fflush(stdout);
    ck_assert_msg(kind != COMMAND || verdicts[FAULT_ABSORBED] == 0, "a failed command went unseen");
    return verdicts[FAULT_REPORTED];
}

START_TEST(every_fault_ends_in_an_error_or_a_right_result)
{
    trial_prepare(&scenarios[_i]);
    int reported = 0;
    for (enum kind kind = 0; kind < KINDS; kind++)
        reported += sweep(&scenarios[_i], kind);
    trial_end();
    ck_assert_int_gt(reported, 0);
}
END_TEST

/* The sample would pass over the few allocations that come once the driver's objects exist. */
START_TEST(a_built_in_program_that_cannot_be_kept_is_released)
{
    enum { MOST_ALLOCATIONS = 1 << 13, LAST_ALLOCATIONS = 48 };
    const struct scenario scenario = {"built-in",     STAGE_GRAPH, STAGE_GRAPH,
                                      work_reduction, "cpu",       .link = "auto"};
    trial_prepare(&scenario);
    size_t last = 0;
    for (size_t step = MOST_ALLOCATIONS / 2; step > 0; step /= 2)
        if (trial_make(&scenario, fault_of(ALLOCATION, last + step), "seeking the last") !=
            FAULT_NOT_REACHED)
            last += step;
    ck_assert_uint_gt(last, LAST_ALLOCATIONS);
    for (size_t number = last - LAST_ALLOCATIONS; number < last; number++)
        ck_assert_int_ne(trial_make(&scenario, fault_of(ALLOCATION, number), "one of the last"),
                         FAULT_NOT_REACHED);
    trial_end();
}
END_TEST

/* A process makes each partition once, so the sweeps find theirs made while they warm up. */
START_TEST(a_partition_that_fails_is_tried_again)
{
    ck_assert_int_eq(setenv("POCL_DEVICES", "pthread", 1), 0);
    ck_assert_int_eq(setenv("POCL_MAX_PTHREAD_COUNT", "2", 1), 0);
    guise_prepare();
    cldag_context *const context = cldag_context_new("cpu");
    ck_assert(context && layer_is_loaded());
    cl_device_id device = context->runner.driver.devices[0].id;
    const size_t allocations = host_live_allocations();
    const cl_device_id *parts;
    if (_i == 0)
        layer_set_faults((struct layer_faults){.failing_call = 1});
    host_set_faults((struct host_faults){.failing_allocation = (size_t)_i});
    ck_assert_int_eq(partition_find(device, 2, 2, &parts), _i ? CLDAG_ERROR_MEMORY : CLDAG_OK);
    ck_assert_ptr_null(parts);
    ASSERT_OK(partition_find(device, 2, 2, &parts));
    ck_assert_ptr_nonnull(parts);
    ck_assert_uint_eq(host_live_allocations(), allocations + 2); /* the list and the parts */
    guise_close(context);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("fault sweeps");
    for (int i = 0; i < (int)COUNT_OF(scenarios); i++) {
        TCase *const tcase = trial_case(&scenarios[i]);
        tcase_add_loop_test(tcase, every_fault_ends_in_an_error_or_a_right_result, i, i + 1);
        suite_add_tcase(suite, tcase);
    }
    TCase *const built_in = tcase_create("built-in");
    tcase_add_test(built_in, a_built_in_program_that_cannot_be_kept_is_released);
    suite_add_tcase(suite, built_in);
    TCase *const partition = tcase_create("partition");
    /* The driver's call, and then each of three allocations. */
    tcase_add_loop_test(partition, a_partition_that_fails_is_tried_again, 0, 4);
    suite_add_tcase(suite, partition);
    return suite;
}
