/* The header's macros mean in C++ what they mean in C. */

/* These include <cldag.h>, which must bear being wrapped like any C header. */
extern "C" {
#include "support/device.h"
#include "support/suite.h"
}

#include <array>
#include <cldag_opencl.h>

START_TEST(shapes_and_ranges_take_any_integers)
{
    const int rows = 3;
    const long columns = 5;
    const cldag_shape shape = CLDAG_SHAPE(rows, columns);
    ck_assert_uint_eq(shape.dimensions, 2);
    ck_assert_uint_eq(shape.size[0], 3);
    ck_assert_uint_eq(shape.size[1], 5);

    const cldag_range range = CLDAG_RANGE(columns, rows, 7U);
    ck_assert_uint_eq(range.dimensions, 3);
    ck_assert_uint_eq(range.size[0], 5);
    ck_assert_uint_eq(range.size[2], 7);
}
END_TEST

START_TEST(kernels_take_any_number_of_arguments)
{
    std::array<int, 6> values{};
    cldag_context *const context = test_context(2, "auto", "always");
    cldag_program *const program =
        cldag_program_from_source(context,
                                  "kernel void nothing(void) {}\n"
                                  "kernel void count(global int *out, int first) {\n"
                                  "    out[get_global_id(0)] = first + get_global_id(0);\n"
                                  "}\n",
                                  nullptr);
    cldag_buffer *const buffer =
        cldag_buffer_new(context, CLDAG_BYTES(sizeof(int)), CLDAG_SHAPE(values.size()));
    cldag_graph *const graph = cldag_graph_new(context);
    cldag_add_kernel(graph, program, "nothing", CLDAG_RANGE(1));
    cldag_add_kernel(graph, program, "count", CLDAG_RANGE(values.size()), cldag_out(buffer, "[x]"),
                     cldag_int(10));
    cldag_add_download(graph, buffer, values.data());
    ASSERT_OK(cldag_run(graph));
    cldag_context_free(context);

    const std::array<int, 6> expected{{10, 11, 12, 13, 14, 15}};
    ck_assert(values == expected);
}
END_TEST

static const char increase[] =
    "kernel void increase(global int *a, int k) { a[get_global_id(0)] += k; }";

START_TEST(functions_take_lambdas_and_bare_buffers)
{
    cldag_context *const context = test_context(2, "auto", "always");
    cldag_program *const program = cldag_program_from_source(context, increase, nullptr);
    cldag_buffer *const buffer = cldag_buffer_new(context, CLDAG_INT, CLDAG_SHAPE(2, 3));
    cldag_graph *const graph = cldag_graph_new(context);
    std::array<int, 2> row{};
    int seen = 0;
    const auto look = [](void *user, void *const *arguments) {
        *static_cast<int *>(user) += static_cast<int *>(arguments[0])[5];
        return 0;
    };
    const auto check = [](void *, const cldag_native *native) { return native->memory[1] ? 0 : 1; };
    const auto idle = [](void *, void *const *) { return 0; };
    cldag_add_kernel(graph, program, "increase", CLDAG_RANGE(6), buffer, cldag_int(7));
    cldag_add_host(graph, look, &seen, buffer);
    cldag_add_host(graph, idle, nullptr);
    cldag_add_native(graph, check, nullptr, cldag_int(1), buffer);
    cldag_add_download_box(graph, buffer, cldag_box_of(CLDAG_AT(1, 1), CLDAG_SHAPE(1, 2)),
                           row.data(), 0, 0);
    ASSERT_OK(cldag_run(graph));
    cldag_context_free(context);
    ck_assert(seen == 7 && row[0] == 7 && row[1] == 7);
}
END_TEST

START_TEST(a_call_takes_host_arrays)
{
    std::array<int, 6> values{{1, 2, 3, 4, 5, 6}};
    cldag_context *const context = test_context(2, "auto", "always");
    ASSERT_OK(cldag_call(
        cldag_program_from_source(context, increase, nullptr), "increase", CLDAG_RANGE(6),
        cldag_array(values.data(), CLDAG_INT, CLDAG_SHAPE(6), "[x]"), cldag_int(10)));
    cldag_context_free(context);
    const std::array<int, 6> expected{{11, 12, 13, 14, 15, 16}};
    ck_assert(values == expected);
}
END_TEST

Suite *test_suite()
{
    Suite *const suite = suite_create("C++");
    TCase *const macros = tcase_create("macros");
    tcase_add_test(macros, shapes_and_ranges_take_any_integers);
    tcase_add_test(macros, kernels_take_any_number_of_arguments);
    tcase_add_test(macros, functions_take_lambdas_and_bare_buffers);
    tcase_add_test(macros, a_call_takes_host_arrays);
    suite_add_tcase(suite, macros);
    return suite;
}
