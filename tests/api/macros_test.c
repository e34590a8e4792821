/* Macros and declarations that could clash with the code that cldag adds to a program. */
#include "api/fixture.h"

enum { ITEMS = 384, GROUP = 8 };

#define KERNEL(name, value)                                                                        \
    "kernel void " name "(global int *out) { out[get_global_id(0)] = " value "; }\n"
#define INDEX "get_group_id(0) * 8 + get_local_id(0)"

/* Asserts that the kernel, split over two devices, writes `base` plus each item's index. */
static void assert_counts_from(int base, const char *name, const char *source, const char *options)
{
    struct fixture f = fixture_on(test_context(2, "auto", "always"), "");
    f.program = cldag_program_from_source(f.context, source, options);
    ck_assert_msg(f.program, "%.2000s", cldag_last_error());
    int32_t host[ITEMS];
    cldag_buffer *const out = cldag_buffer_new(f.context, CLDAG_INT, CLDAG_SHAPE(ITEMS));
    cldag_node *const node = ADD_KERNEL(f, name, CLDAG_RANGE(ITEMS), cldag_out(out, "[x]"));
    cldag_node_set_local(node, CLDAG_RANGE(GROUP));
    cldag_add_download(f.graph, out, host);
    ASSERT_OK(cldag_run(f.graph));
    ck_assert_uint_eq(cldag_node_device_count(node), 2);
    ASSERT_EACH(i, ITEMS, host[i] == base + (int)i);
    cldag_context_free(f.context);
}

START_TEST(the_source_may_wrap_test_and_undefine_built_ins)
{
    assert_counts_from(2 * (ITEMS + 1) + ITEMS / GROUP, "k",
                       "#define get_global_size(d) ((int)get_global_size(d) + 1)\n"
                       "#ifndef get_group_id\n#define ID " INDEX "\n#endif\n"
                       "#undef get_num_groups\n"
                       "#define CAT(a, b) a##b\n"
                       "#define get_work_dim_less_1 0\n" KERNEL(
                           "k", "ID + get_global_size(0) + CAT(get_global, _size)(0) + "
                                "get_num_groups(CAT(get_work_dim, _less_1))"),
                       nullptr);
}
END_TEST

/* Some drivers apply options to their own declarations too, so a macro there can do little. */
START_TEST(options_may_wrap_built_ins)
{
    assert_counts_from(ITEMS, "k",
                       "#ifdef get_global_size\n" KERNEL("k", "ID + get_global_size(0)") "#endif\n",
                       "-Dget_global_size=get_global_size -DID=get_group_id(0)*8+get_local_id(0)");
}
END_TEST

START_TEST(later_macros_leave_wrappers_alone)
{
    assert_counts_from(0, "k",
                       "typedef struct { int a; } pair;\n"
                       "kernel void other(global int *out, pair p) {}\n" KERNEL("k", INDEX)
                           KERNEL("step", "0") "#define k 3\n#define pair 4\n#define ulong 5\n"
                                               "#undef step\n#define step 6\n",
                       nullptr);
}
END_TEST

START_TEST(a_kernel_without_a_wrapper_leaves_the_others_theirs)
{
    assert_counts_from(
        0, "k",
        "kernel void a(global int *out, struct { int q; } s) {}\n"
        "kernel void b(global int *out, struct t { int q; } s) {}\n" KERNEL("k", INDEX),
        nullptr);
}
END_TEST

START_TEST(constant_and_skipped_variables_are_accepted)
{
    assert_counts_from(
        7, "k",
        "constant int seven = 7;\n#ifdef DEBUG_COUNT\nglobal int count;\n#endif\n" KERNEL(
            "k", "seven + " INDEX),
        nullptr);
}
END_TEST

/* A driver without such variables has a complaint of its own besides. */
START_TEST(a_writable_program_variable_is_refused)
{
    cldag_context *const context = test_context(1, "auto", "always");
    ck_assert_ptr_null(
        cldag_program_from_source(context, "\nglobal int s;\n" KERNEL("k", "s++"), nullptr));
    ASSERT_ERROR_SAYS("<source>:2");
    ASSERT_ERROR_SAYS("pass it in a buffer");
    cldag_context_free(context);
}
END_TEST

START_TEST(a_value_is_checked_through_its_typedef)
{
    struct fixture f = fixture_open(2, "typedef long wide;\n"
                                       "kernel void k(global wide *out, wide value) {\n"
                                       "  out[get_global_id(0)] = value; }");
    int64_t host[ITEMS];
    cldag_buffer *const out = cldag_buffer_new(f.context, CLDAG_LONG, CLDAG_SHAPE(ITEMS));
    ADD_KERNEL(f, "k", CLDAG_RANGE(ITEMS), cldag_out(out, "[x]"), cldag_int(1));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "use cldag_long");
    ADD_KERNEL(f, "k", CLDAG_RANGE(ITEMS), cldag_out(out, "[x]"), cldag_long(INT64_MAX));
    fixture_read(&f, out, host);
    ASSERT_EACH(i, ITEMS, host[i] == INT64_MAX);
    cldag_context_free(f.context);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("macros", the_source_may_wrap_test_and_undefine_built_ins,
                    options_may_wrap_built_ins, later_macros_leave_wrappers_alone,
                    a_kernel_without_a_wrapper_leaves_the_others_theirs,
                    constant_and_skipped_variables_are_accepted,
                    a_writable_program_variable_is_refused, a_value_is_checked_through_its_typedef);
}
