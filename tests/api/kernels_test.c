/* Kernels as people write them. Those with results run whole, and split over three devices. */
#include "api/fixture.h"

/* Large enough that the later parts' slabs lack the start of a buffer. */
enum { ITEMS = 384, DEVICES = 3 };

/* Runs the fixture's graph, whose node writes `buffer`, pinned in round 0 and split in round 1. */
static void run_round(struct fixture *fixture, int round, cldag_node *node, cldag_buffer *buffer,
                      void *host)
{
    if (round == 0)
        cldag_node_pin(node, DEVICES - 1);
    cldag_add_download(fixture->graph, buffer, host);
    ASSERT_OK(cldag_run(fixture->graph));
    ck_assert_uint_eq(cldag_node_device_count(node), round == 0 ? 1 : DEVICES);
    fixture_renew(fixture);
}

START_TEST(every_scalar_type_arrives)
{
    struct fixture f = fixture_open(
        DEVICES, "kernel void copy(char a, uchar b, short c, ushort d, int e, unsigned int f,\n"
                 "    long g, ulong h, float i, double j, global long *out) {\n"
                 "  const long all[] = {a, b, c, d, e, f, g, h, i * 4, j * 4};\n"
                 "  out[get_global_id(0)] = all[get_global_id(0) % 10]; }");
    static const int64_t expected[] = {INT8_MIN,   UINT8_MAX, INT16_MIN, UINT16_MAX, INT32_MIN,
                                       UINT32_MAX, INT64_MIN, INT64_MAX, -5,         40000000001};
    for (int round = 0; round < 2; round++) {
        int64_t host[ITEMS];
        cldag_buffer *const out = cldag_buffer_new(f.context, CLDAG_LONG, CLDAG_SHAPE(ITEMS));
        cldag_node *const node =
            ADD_KERNEL(f, "copy", CLDAG_RANGE(ITEMS), cldag_char(INT8_MIN), cldag_uchar(UINT8_MAX),
                       cldag_short(INT16_MIN), cldag_ushort(UINT16_MAX), cldag_int(INT32_MIN),
                       cldag_uint(UINT32_MAX), cldag_long(INT64_MIN), cldag_ulong(INT64_MAX),
                       cldag_float(-1.25F), cldag_double(1e10 + 0.25), cldag_out(out, "[x]"));
        run_round(&f, round, node, out, host);
        ASSERT_EACH(i, ITEMS, host[i] == expected[i % 10]);
    }
    cldag_context_free(f.context);
}
END_TEST

START_TEST(typedefs_vectors_and_constant_pointers_are_accepted)
{
    struct fixture f = fixture_open(
        DEVICES, "typedef float real; typedef global real *reals;\n"
                 "kernel void mix4(global float4 *restrict out, reals in, constant uint *table,\n"
                 "    real factor, float4 shift, const uint back) {\n"
                 "  const size_t x = get_global_id(0);\n"
                 "  out[x] = in[x] * factor + table[back - x] + shift; }");
    static const float shift[4] = {0, 0.25F, 0.5F, 0.75F};
    float reals[ITEMS];
    int32_t ints[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        reals[i] = (float)(ints[i] = i);
    for (int round = 0; round < 2; round++) {
        float host[ITEMS][4];
        cldag_buffer *const out = cldag_buffer_new(f.context, CLDAG_FLOAT, CLDAG_SHAPE(4 * ITEMS));
        cldag_buffer *const in = cldag_buffer_new(f.context, CLDAG_FLOAT, CLDAG_SHAPE(ITEMS));
        cldag_buffer *const table = cldag_buffer_new(f.context, CLDAG_INT, CLDAG_SHAPE(ITEMS));
        cldag_add_upload(f.graph, in, reals);
        cldag_add_upload(f.graph, table, ints);
        cldag_node *const node =
            ADD_KERNEL(f, "mix4", CLDAG_RANGE(ITEMS), cldag_out(out, "[4*x..4*x+3]"),
                       cldag_in(in, "[x]"), cldag_in(table, "[$5-x]"), cldag_float(3),
                       cldag_bytes(shift, sizeof shift), cldag_int(ITEMS - 1));
        run_round(&f, round, node, out, host);
        ASSERT_EACH(i, 4 * ITEMS,
                    host[i / 4][i % 4] == reals[i / 4] * 2 + ITEMS - 1 + shift[i % 4]);
    }
    cldag_context_free(f.context);
}
END_TEST

START_TEST(structs_and_strings_are_copied_when_a_node_is_added)
{
    struct fixture f = fixture_open(
        DEVICES, "struct line { int start, slope, spare; };\n"
                 "typedef struct { int low, high; } pair;\n"
                 "kernel void plot(global struct line *out, struct line line, pair pair) {\n"
                 "  const int x = get_global_id(0);\n"
                 "  out[x] = (struct line){line.start + line.slope * x, pair.low, pair.high}; }");
    for (int round = 0; round < 2; round++) {
        int32_t host[ITEMS][3];
        int32_t line[] = {5, 7, 0};
        static const int32_t pair[] = {-1, 9};
        char name[] = "plot";
        char footprint[] = "[x]";
        cldag_buffer *const out = cldag_buffer_new(f.context, CLDAG_BYTES(12), CLDAG_SHAPE(ITEMS));
        cldag_node *const node =
            ADD_KERNEL(f, name, CLDAG_RANGE(ITEMS), cldag_out(out, footprint),
                       cldag_bytes(line, sizeof line), cldag_bytes(pair, sizeof pair));
        line[1] = 0;
        name[0] = footprint[1] = '0';
        run_round(&f, round, node, out, host);
        ASSERT_EACH(i, ITEMS, host[i][0] == 5 + 7 * (int)i && host[i][1] == -1 && host[i][2] == 9);
    }
    cldag_context_free(f.context);
}
END_TEST

START_TEST(a_required_group_size_is_used_with_local_memory)
{
    struct fixture f = fixture_open(
        DEVICES, "__attribute__((reqd_work_group_size(8, 1, 1)))\n"
                 "kernel void mirror(global uint *out, local uint *ids) {\n"
                 "  ids[get_local_id(0)] = get_global_id(0);\n"
                 "  barrier(CLK_LOCAL_MEM_FENCE);\n"
                 "  out[get_global_id(0)] = ids[get_local_size(0) - 1 - get_local_id(0)]; }");
    for (int round = 0; round < 2; round++) {
        uint32_t host[ITEMS];
        cldag_buffer *const out = cldag_buffer_new(f.context, CLDAG_UINT, CLDAG_SHAPE(ITEMS));
        cldag_node *const node = ADD_KERNEL(f, "mirror", CLDAG_RANGE(ITEMS),
                                            cldag_out(out, "[8*gx..8*gx+7]"), cldag_local(32));
        run_round(&f, round, node, out, host);
        ASSERT_EACH(i, ITEMS, host[i] == (i ^ 7));
    }
    cldag_context_free(f.context);
}
END_TEST

/* PoCL cannot run such a kernel on a slab that lacks the start of its buffer. */
START_TEST(a_kernel_with_local_variables_may_leave_a_buffer_untouched)
{
    struct fixture f =
        fixture_open(DEVICES, "kernel void mark(global uint *out) { out[get_global_id(0)] = 1; }\n"
                              "kernel void mirror(global uint *out, global const uint *first) {\n"
                              "  local uint values[8];\n"
                              "  const uint x = get_global_id(0);\n"
                              "  values[x % 8] = x + (x == 0 ? first[0] : 0);\n"
                              "  barrier(CLK_LOCAL_MEM_FENCE);\n"
                              "  out[x] = values[7 - x % 8]; }");
    uint32_t host[ITEMS];
    cldag_buffer *const marks = cldag_buffer_new(f.context, CLDAG_UINT, CLDAG_SHAPE(ITEMS));
    cldag_buffer *const out = cldag_buffer_new(f.context, CLDAG_UINT, CLDAG_SHAPE(ITEMS));
    ADD_KERNEL(f, "mark", CLDAG_RANGE(ITEMS), cldag_out(marks, "[x]"));
    cldag_node_set_local(
        ADD_KERNEL(f, "mirror", CLDAG_RANGE(ITEMS), cldag_out(out, "[x]"), cldag_in(marks, "[-x]")),
        CLDAG_RANGE(8));
    fixture_read(&f, out, host);
    ASSERT_EACH(i, ITEMS, host[i] == (i ^ 7) + (i == 7));
    cldag_context_free(f.context);
}
END_TEST

START_TEST(a_kernel_may_be_named_like_a_built_in)
{
    struct fixture f =
        fixture_open(DEVICES, "kernel void step(global uint *out) {\n"
                              "  out[get_global_id(0)] = get_global_size(0) + get_global_id(0); }");
    for (int round = 0; round < 2; round++) {
        uint32_t host[ITEMS];
        cldag_buffer *const out = cldag_buffer_new(f.context, CLDAG_UINT, CLDAG_SHAPE(ITEMS));
        run_round(&f, round, ADD_KERNEL(f, "step", CLDAG_RANGE(ITEMS), cldag_out(out, "[x]")), out,
                  host);
        ASSERT_EACH(i, ITEMS, host[i] == ITEMS + i);
    }
    cldag_context_free(f.context);
}
END_TEST

/* `d` is a name that generated code might well use, and SIZE hides a built-in from the source. */
START_TEST(options_define_macros)
{
    struct fixture f = fixture_open(DEVICES, "");
    f.program = cldag_program_from_source(
        f.context, "kernel void fill(global TYPE *out) { out[get_global_id(0)] = SIZE(0) + d; }",
        "-DTYPE=uint -D d=5 -DSIZE=get_global_size -cl-std=CL1.2");
    for (int round = 0; round < 2; round++) {
        uint32_t host[ITEMS];
        cldag_buffer *const out = cldag_buffer_new(f.context, CLDAG_UINT, CLDAG_SHAPE(ITEMS));
        run_round(&f, round, ADD_KERNEL(f, "fill", CLDAG_RANGE(ITEMS), cldag_out(out, "[x]")), out,
                  host);
        ASSERT_EACH(i, ITEMS, host[i] == ITEMS + 5);
    }
    ck_assert_ptr_null(cldag_program_from_source(f.context, "", "-no-such-option"));
    ASSERT_ERROR_SAYS("-no-such-option");
    cldag_context_free(f.context);
}
END_TEST

START_TEST(a_kernel_needs_no_arguments)
{
    struct fixture f = fixture_open(DEVICES, "kernel void idle(void) {}");
    const cldag_node *const by_macro = ADD_KERNEL(f, "idle", CLDAG_RANGE(ITEMS));
    cldag_node *const by_array =
        cldag_add_kernel_array(f.graph, f.program, "idle", CLDAG_RANGE(ITEMS), nullptr, 0);
    cldag_node_pin(by_array, 1);
    ASSERT_OK(cldag_run(f.graph));
    ck_assert_uint_eq(cldag_node_device_count(by_macro), DEVICES);
    ck_assert_uint_eq(cldag_node_device_count(by_array), 1);
    cldag_context_free(f.context);
}
END_TEST

START_TEST(a_program_needs_no_kernels)
{
    struct fixture f = fixture_open(1, "int helper(void) { return 1; }");
    ADD_KERNEL(f, "helper", CLDAG_RANGE(1));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "no such kernel", "it has none");
    cldag_context_free(f.context);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("kernels", every_scalar_type_arrives,
                    typedefs_vectors_and_constant_pointers_are_accepted,
                    structs_and_strings_are_copied_when_a_node_is_added,
                    a_required_group_size_is_used_with_local_memory,
                    a_kernel_with_local_variables_may_leave_a_buffer_untouched,
                    a_kernel_may_be_named_like_a_built_in, options_define_macros,
                    a_kernel_needs_no_arguments, a_program_needs_no_kernels);
}
