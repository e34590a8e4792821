/* Wrong calls of kernels. Each message names the node, the kernel, the argument and a remedy. */
#include "api/fixture.h"

static const char source[] =
    "kernel void scale(global float *out, global const float *in, float factor, int n) {}\n"
    "kernel void lookup(constant float *table) {}\n"
    "kernel void aim(float3 direction) {}\n"
    "kernel void stage(local int *first, local int *second) {}\n"
    "kernel void paint(read_only image2d_t picture) {}\n"
    "kernel void sample(sampler_t sampler) {}\n"
    "__attribute__((reqd_work_group_size(4, 2, 1))) kernel void tile(void) {}\n"
    "kernel void idle(void) {}\n";

static struct fixture f;
static cldag_buffer *floats;

static void set_up(void)
{
    f = fixture_open(2, source);
    floats = cldag_buffer_new(f.context, CLDAG_FLOAT, CLDAG_SHAPE(8));
}

#define ASSERT_WRONG(...) ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, __VA_ARGS__)

/* Adds a call of `scale` that is right but for one argument. */
static cldag_node *scale_with(size_t index, cldag_arg argument)
{
    cldag_arg arguments[] = {cldag_out(floats, "[x]"), cldag_in(floats, "[x]"), cldag_float(2),
                             cldag_int(8)};
    arguments[index] = argument;
    return cldag_add_kernel_array(f.graph, f.program, "scale", CLDAG_RANGE(8), arguments, 4);
}

START_TEST(names_counts_and_ranges)
{
    set_up();
    cldag_add_barrier(f.graph);
    ck_assert_ptr_null(ADD_KERNEL(f, "scael", CLDAG_RANGE(8)));
    ASSERT_WRONG("node 1 (kernel \"scael\")", "no such kernel", "scale", "idle");
    ADD_KERNEL(f, nullptr, CLDAG_RANGE(8));
    ASSERT_WRONG("node 0 (kernel)", "name", "NULL");
    cldag_add_kernel_array(f.graph, f.program, "scale", CLDAG_RANGE(8), nullptr, 4);
    ASSERT_WRONG("array of arguments is NULL");
    ADD_KERNEL(f, "scale", CLDAG_RANGE(8), cldag_out(floats, "[x]"));
    ASSERT_WRONG("node 0 (kernel \"scale\")", "takes 4 arguments but got 1");
    ADD_KERNEL(f, "idle", CLDAG_RANGE(8), cldag_int(1));
    ASSERT_WRONG("takes 0 arguments but got 1");
    ADD_KERNEL(f, "idle", CLDAG_RANGE(2, 2, 2, 2));
    ASSERT_WRONG("the range has 4 sizes; give one to three");
    ADD_KERNEL(f, "idle", CLDAG_RANGE(8, -1));
    ASSERT_WRONG("range", "was it negative?");
    cldag_context_free(f.context);
}
END_TEST

START_TEST(buffers)
{
    set_up();
    scale_with(0, cldag_float(1));
    ASSERT_WRONG("node 0 (kernel \"scale\")", "argument 0", "out", "use cldag_in, cldag_out or");
    scale_with(1, cldag_local(4));
    ASSERT_WRONG("argument 1", "takes a buffer");
    scale_with(1, (cldag_arg){});
    ASSERT_WRONG("argument 1", "takes a buffer");
    scale_with(1, cldag_in(cldag_buffer_new(f.context, CLDAG_INT, CLDAG_SHAPE(8)), "[x]"));
    ASSERT_WRONG("argument 1", "float*", "the buffer holds int", "CLDAG_BYTES(4)");
    scale_with(1, cldag_inout(floats, "[x]", "[x]"));
    ASSERT_WRONG("argument 1", "const pointer; use cldag_in");
    ADD_KERNEL(f, "lookup", CLDAG_RANGE(1), cldag_out(floats, nullptr));
    ASSERT_WRONG("table", "const pointer; use cldag_in");
    cldag_context_free(f.context);
}
END_TEST

START_TEST(values)
{
    static const float direction[3] = {};
    set_up();
    scale_with(2, cldag_double(2));
    ASSERT_WRONG("argument 2", "factor", "got cldag_double; use cldag_float");
    scale_with(2, cldag_int(2));
    ASSERT_WRONG("got cldag_int; use cldag_float");
    scale_with(3, cldag_ulong(8));
    ASSERT_WRONG("argument 3", "got cldag_ulong; use cldag_int");
    scale_with(3, cldag_in(floats, nullptr));
    ASSERT_WRONG("argument 3", "takes a value; use cldag_int");
    scale_with(3, cldag_bytes(nullptr, 4));
    ASSERT_WRONG("argument 3", "cldag_bytes needs a pointer");
    scale_with(3, cldag_bytes(direction, 0));
    ASSERT_WRONG("cldag_bytes needs a pointer");
    ADD_KERNEL(f, "aim", CLDAG_RANGE(1), cldag_bytes(direction, sizeof direction));
    ASSERT_WRONG("direction", "got 12 bytes; use cldag_bytes(pointer, 16)");
    ADD_KERNEL(f, "aim", CLDAG_RANGE(1), cldag_float(1));
    ASSERT_WRONG("use cldag_bytes(pointer, 16)");
    cldag_context_free(f.context);
}
END_TEST

START_TEST(local_memory_images_and_samplers)
{
    set_up();
    ADD_KERNEL(f, "stage", CLDAG_RANGE(1), cldag_local(4), cldag_out(floats, nullptr));
    ASSERT_WRONG("second", "use cldag_local");
    ADD_KERNEL(f, "stage", CLDAG_RANGE(1), cldag_local(0), cldag_local(4));
    ASSERT_WRONG("first", "a size above 0");
    ADD_KERNEL(f, "stage", CLDAG_RANGE(1), cldag_local(4), cldag_local((size_t)-1));
    ASSERT_WRONG("second", "that a device has left");
    ADD_KERNEL(f, "paint", CLDAG_RANGE(1), cldag_in(floats, nullptr));
    ASSERT_WRONG("picture", "not supported; keep the data in a buffer");
    ADD_KERNEL(f, "sample", CLDAG_RANGE(1), cldag_ulong(0));
    ASSERT_WRONG("argument 0", "not supported");
    cldag_context_free(f.context);
}
END_TEST

START_TEST(footprints)
{
    set_up();
    scale_with(1, cldag_in(floats, "[x"));
    ASSERT_WRONG("node 0 (kernel \"scale\")", "argument 1", "\"[x\"");
    scale_with(1, cldag_in(floats, "[0][x]"));
    ASSERT_WRONG("\"[0][x]\"", "bracket");
    scale_with(0, cldag_inout(floats, "[x]", "[y]"));
    ASSERT_WRONG("argument 0", "\"[y]\"");
    scale_with(1, cldag_in(floats, "[$count]"));
    ASSERT_WRONG("$count is no argument", "position");
    scale_with(1, cldag_in(floats, "[$4]"));
    ASSERT_WRONG("$4 is no argument");
    scale_with(1, cldag_in(floats, "[$factor]"));
    ASSERT_WRONG("$factor is not a fixed integer argument");
    scale_with(1, cldag_in(floats, "[gx]"));
    ASSERT_WRONG("node 0 (kernel \"scale\")", "argument 1", "call cldag_node_set_local");
    cldag_context_free(f.context);
}
END_TEST

static void launch_in_groups(const char *name, cldag_range range, cldag_range local)
{
    cldag_node_set_local(ADD_KERNEL(f, name, range), local);
}

START_TEST(local_sizes)
{
    set_up();
    launch_in_groups("idle", CLDAG_RANGE(8, 9), CLDAG_RANGE(2, 2));
    ASSERT_WRONG("node 0 (kernel \"idle\")", "2 does not divide the range 9 in y", "round");
    launch_in_groups("idle", CLDAG_RANGE(8), CLDAG_RANGE(0));
    ASSERT_WRONG("0 does not divide");
    launch_in_groups("idle", CLDAG_RANGE(8, 8), CLDAG_RANGE(2));
    ASSERT_WRONG("has 1 sizes but the range has 2");
    launch_in_groups("idle", CLDAG_RANGE(1 << 20), CLDAG_RANGE(1 << 20));
    ASSERT_WRONG("in x is past a device's limit");
    launch_in_groups("idle", CLDAG_RANGE(256, 256), CLDAG_RANGE(256, 256));
    ASSERT_WRONG("groups of 65536 work-items");
    launch_in_groups("tile", CLDAG_RANGE(8, 8), CLDAG_RANGE(2, 4));
    ASSERT_WRONG("requires the local size 4 x 2 x 1");
    ADD_KERNEL(f, "tile", CLDAG_RANGE(6, 8));
    ASSERT_WRONG("node 0 (kernel \"tile\")", "4 does not divide the range 6 in x");
    ADD_KERNEL(f, "tile", CLDAG_RANGE(8));
    ASSERT_WRONG("2 does not divide the range 1 in y");
    cldag_node_set_local(cldag_add_barrier(f.graph), CLDAG_RANGE(1));
    ASSERT_WRONG("node 0 (barrier)", "only a kernel node");
    cldag_context_free(f.context);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("checks", names_counts_and_ranges, buffers, values,
                    local_memory_images_and_samplers, footprints, local_sizes);
}
