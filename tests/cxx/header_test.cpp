/* The header's macros mean in C++ what they mean in C. */
#include <cldag.h>

extern "C" {
#include "support/device.h"
#include "support/suite.h"
}

#include <array>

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

Suite *test_suite()
{
    Suite *const suite = suite_create("C++");
    TCase *const macros = tcase_create("macros");
    tcase_add_test(macros, shapes_and_ranges_take_any_integers);
    tcase_add_test(macros, kernels_take_any_number_of_arguments);
    suite_add_tcase(suite, macros);
    return suite;
}
