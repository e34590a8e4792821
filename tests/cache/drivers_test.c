/* A program from the cache acts as one from source does, whatever the driver keeps in a binary. */
#include "cache/fixture.h"
#include "support/device.h"

#include <stdio.h>
#include <stdlib.h>

enum { MESSAGE_SIZE = 1000 };

/* Gives a program that was loaded with no argument info. */
static cldag_program *load(cldag_context *context, const char *text)
{
    for (int i = 0; i < WARMING_BUILDS; i++)
        cldag_program_free(cldag_program_from_source(context, text, nullptr));
    layer_set_faults((struct layer_faults){.lacks_argument_info = true});
    cldag_program *const program = cldag_program_from_source(context, text, nullptr);
    ck_assert_msg(program, "%s", cldag_last_error());
    return program;
}

/* A wrong scalar, a write to a const buffer, and too much local memory. */
static void read_refusals(cldag_context *context, cldag_program *program,
                          char messages[3][MESSAGE_SIZE])
{
    static const char *const causes[] = {"float scale", "const", "local"};
    cldag_buffer *const buffer = cldag_buffer_new(context, CLDAG_FLOAT, CLDAG_SHAPE(8));
    const cldag_arg lists[3][3] = {
        {cldag_in(buffer, nullptr), cldag_int(1), cldag_local(4)},
        {cldag_out(buffer, nullptr), cldag_float(1), cldag_local(4)},
        {cldag_in(buffer, nullptr), cldag_float(1), cldag_local(1 << 30)}};
    for (int i = 0; i < 3; i++) {
        cldag_graph *const graph = cldag_graph_new(context);
        cldag_add_kernel_array(graph, program, "step", CLDAG_RANGE(8), lists[i], 3);
        ck_assert_int_ne(cldag_run(graph), CLDAG_OK);
        ASSERT_ERROR_SAYS(causes[i]);
        snprintf(messages[i], MESSAGE_SIZE, "%s", cldag_last_error());
    }
}

START_TEST(arguments_are_checked_as_after_a_source_build)
{
    static const char text[] = "kernel void step(global const float *restrict in, float scale,\n"
                               "                 local float *room) { room[0] = scale * in[0]; }\n";
    char cold[3][MESSAGE_SIZE];
    char warm[3][MESSAGE_SIZE];
    cldag_context *const context = open_one_device();
    read_refusals(context, cldag_program_from_source(context, text, nullptr), cold);
    read_refusals(context, load(context, text), warm);
    for (int i = 0; i < 3; i++)
        ck_assert_str_eq(warm[i], cold[i]);
    cldag_context_free(context);
}
END_TEST

START_TEST(a_build_that_fails_without_a_diagnostic_is_tried_again)
{
    cldag_context *const context = open_one_device();
    layer_set_faults((struct layer_faults){.spoilt_builds = layer_source_programs() + 2});
    assert_fills(context, cldag_program_from_source(context, FILL, "-DVALUE=7"), 7);

    layer_set_faults((struct layer_faults){.spoilt_builds = SIZE_MAX});
    ck_assert_ptr_null(cldag_program_from_source(context, FILL, "-DVALUE=8"));
    ASSERT_ERROR_SAYS("does not build");

    layer_set_faults((struct layer_faults){});
    const size_t before = layer_source_programs();
    ck_assert_ptr_null(cldag_program_from_source(context, FILL, nullptr));
    ck_assert_uint_eq(layer_source_programs(), before + 1);
    cldag_context_free(context);
}
END_TEST

/* The second round takes any driver for NVIDIA's, which gets a spare parameter. */
START_TEST(a_kernel_without_parameters_runs)
{
    layer_set_faults((struct layer_faults){.platform_name = _i ? "NVIDIA CUDA" : nullptr});
    cldag_context *const context = open_one_device();
    layer_set_faults((struct layer_faults){});
    cldag_graph *const graph = cldag_graph_new(context);
    cldag_add_kernel(graph, load(context, "kernel void idle(void) {}"), "idle", CLDAG_RANGE(4));
    ASSERT_OK(cldag_run(graph));
    ck_assert_uint_eq(layer_launches("idle"), 1);
    cldag_context_free(context);
}
END_TEST

/* The driver is taken for an unknown one, since PoCL's programs of this kind are not stored. */
START_TEST(a_required_group_size_is_kept)
{
    layer_set_faults((struct layer_faults){.platform_name = "unknown"});
    cldag_context *const context = open_one_device();
    layer_set_faults((struct layer_faults){});
    assert_fills(context,
                 load(context, "#define VALUE get_local_size(0)\n"
                               "__attribute__((reqd_work_group_size(2, 1, 1)))\n" FILL),
                 2);
    cldag_context_free(context);
}
END_TEST

START_TEST(a_refused_binary_is_built_again)
{
    cldag_context *const context = open_one_device();
    warm_fill(context, 1);
    layer_set_faults((struct layer_faults){.refuses_binaries = true});
    ck_assert(!fill_is_hit(context, 1));
    ck_assert_str_eq(cldag_last_error(), "");
    cldag_context_free(context);
    ck_assert_int_eq(layer_live_objects(), 0);
}
END_TEST

START_TEST(a_failed_build_is_not_stored)
{
    cldag_context *const context = open_one_device();
    ck_assert_ptr_null(cldag_program_from_source(context, FILL, nullptr));
    ASSERT_ERROR_SAYS("VALUE");
    ck_assert_uint_eq(count_files(FOLDER "/*"), 0);
    cldag_context_free(context);
}
END_TEST

static const struct {
    const char *platform, *text, *pocl_devices, *pocl_cache;
    size_t source_builds; /* of ROUNDS */
} policies[] = {
    {"unknown", FILL, "pthread", "1", 1},
    {"Oclgrind", FILL, "pthread", "1", 5},
    {nullptr, FILL, "pthread", "1", 2},
    {nullptr, FILL "kernel void b(int x) {} kernel void c(int x) {}", "pthread", "1", 4},
    {nullptr, "__attribute__((reqd_work_group_size(2, 1, 1)))\n" FILL, "pthread", "1", 5},
    {nullptr, FILL, "pthread", "0", 5},
    {nullptr, FILL, "pthread pthread", "1", 2},
    {nullptr, FILL, "basic pthread", "1", 5},
};

START_TEST(each_driver_is_stored_when_that_pays)
{
    enum { ROUNDS = 5 };
    ck_assert_int_eq(setenv("POCL_DEVICES", policies[_i].pocl_devices, 1), 0);
    ck_assert_int_eq(setenv("POCL_KERNEL_CACHE", policies[_i].pocl_cache, 1), 0);
    layer_set_faults((struct layer_faults){.platform_name = policies[_i].platform});
    cldag_context *const context = test_context_on("cpu", "shared", "never");
    cldag_program *program = nullptr;
    for (int i = 0; i < ROUNDS; i++)
        program = cldag_program_from_source(context, policies[_i].text, "-DVALUE=1");
    ck_assert_uint_eq(layer_source_programs(), policies[_i].source_builds);
    assert_fills(context, program, 1);
    cldag_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("cache and drivers");
    TCase *const tests = add_cache_tests(suite);
    tcase_add_test(tests, arguments_are_checked_as_after_a_source_build);
    tcase_add_loop_test(tests, a_kernel_without_parameters_runs, 0, 2);
    tcase_add_test(tests, a_required_group_size_is_kept);
    tcase_add_test(tests, a_refused_binary_is_built_again);
    tcase_add_test(tests, a_failed_build_is_not_stored);
    tcase_add_test(tests, a_build_that_fails_without_a_diagnostic_is_tried_again);
    tcase_add_loop_test(tests, each_driver_is_stored_when_that_pays, 0,
                        sizeof policies / sizeof *policies);
    return suite;
}
