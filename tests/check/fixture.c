#include "check/fixture.h"

static const char source[] =
    "#define X (int)get_global_id(0)\n"
    "#define Y (int)get_global_id(1)\n"
    "#define AT(y, x) ((y) * 64 + (x))\n"
    "bool is_inside(int y, int x) { return y >= 0 && y < 48 && x >= 0 && x < 64; }\n"
    "kernel void shift(global const float *in, global float *out, int dy, int dx)\n"
    "{ if (is_inside(Y + dy, X + dx)) out[AT(Y, X)] = in[AT(Y + dy, X + dx)]; }\n"
    "kernel void stray(global float *in, global float *out, int way)\n"
    "{\n"
    "    out[AT(Y, X)] = way == 0 ? in[AT(X % 48, Y)] : in[AT(Y, X)];\n"
    "    if (way == 1) in[AT(Y, X)] = -1;\n"
    "    if (way == 2 && Y < 47) out[AT(Y + 1, X)] = 0;\n"
    "    if (way == 3 && Y == 47 && X == 63) out[AT(48, 2)] = 1;\n"
    "    if (way == 4) out[AT(Y, X)] = in[AT(Y, X) - 1];\n"
    "    if (way == 5 && Y > 0) out[AT(Y, X)] = fmin(in[AT(Y, X)], in[AT(Y - 1, X)]);\n"
    "    if (way == 6 && Y > 0) out[AT(Y, X)] = fmax(in[AT(Y, X)], in[AT(Y - 1, X)]);\n"
    "    if ((way == 7 || way == 8) && Y < 47) out[AT(Y + 1, X)] += way - 7;\n"
    "    if (way == 9) out[AT(Y, X)] = in[AT(Y == 47 ? 0 : Y, X)];\n"
    "    if (way == 10) out[AT(Y, X)] = in[AT(Y == 0 ? 47 : Y, X)];\n"
    "    if (way == 11 && Y > 0 && fabs(in[AT(Y - 1, X)]) < 1e6f) out[AT(Y, X)] += 1;\n"
    "}\n"
    "kernel void mirror(global const float *in, global float *out)\n"
    "{ out[AT(47 - Y, 63 - X)] = in[AT(47 - Y, 63 - X) ^ (in == out ? 8 : 0)]; }\n"
    "struct padded { int large; char small; };\n"
    "kernel void members(global struct padded *out, global int3 *three, global int2 *two,\n"
    "                    int way)\n"
    "{\n"
    "    if (way != 1) out[X].large = out[X].small = X % 100;\n"
    "    three[X].x = three[X].y = three[X].z = two[X].x = X;\n"
    "    if (way != 2) two[X].y = X;\n"
    "}\n"
    "kernel void row_sums(global const float *in, global float *sums)\n"
    "{ if (X == 63) sums[Y] = in[AT(Y, 0)] + in[AT(Y, 63)]; }\n"
    "kernel void count(global const float *in, global int *total)\n"
    "{ if (in[AT(Y, X)] > 0) atomic_inc(total); }\n"
    "kernel void gather(global const int *places, global const int *in, global int *out)\n"
    "{ out[X] = in[places[X]]; }\n";

struct fixture check_open(const char *check, int devices)
{
    layer_request();
    ck_assert_int_eq(setenv("CLDAG_CHECK", check, 1), 0);
    const struct fixture fixture = fixture_on(test_context(devices, "relay", "always"), source);
    ck_assert(layer_is_loaded());
    return fixture;
}

cldag_buffer *new_grid(struct fixture *fixture)
{
    static float values[ROWS * COLUMNS];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = (float)i + 1;
    cldag_buffer *const grid =
        cldag_buffer_new(fixture->context, CLDAG_FLOAT, CLDAG_SHAPE(ROWS, COLUMNS));
    cldag_add_upload(fixture->graph, grid, values);
    ASSERT_OK(cldag_run(fixture->graph));
    fixture_renew(fixture);
    return grid;
}

cldag_node *add_shift(const struct fixture *fixture, cldag_buffer *in, const char *reads,
                      cldag_arg out, int dy, int dx)
{
    return ADD_KERNEL(*fixture, "shift", CLDAG_RANGE(COLUMNS, ROWS), cldag_in(in, reads), out,
                      cldag_int(dy), cldag_int(dx));
}
