/* Buffers: their shapes, their first contents, and what they keep. */
#include "api/fixture.h"

#include <string.h>

static const char source[] =
    "kernel void add(global uint *a, uint first, uint amount) {\n"
    "  a[first + get_global_id(0)] += amount; }\n"
    "kernel void peek(global uint *out, global const uint *in, ulong at) { *out = in[at] + 1; }\n";

static cldag_node *add(const struct fixture *fixture, cldag_buffer *buffer, uint32_t first,
                       size_t count, uint32_t amount)
{
    return ADD_KERNEL(*fixture, "add", CLDAG_RANGE(count),
                      cldag_inout(buffer, "[$first+x]", "[$first+x]"), cldag_uint(first),
                      cldag_uint(amount));
}

START_TEST(wrong_types_and_shapes_are_refused)
{
    cldag_context *const context = test_context(1, "auto", "auto");
    ck_assert_ptr_null(cldag_buffer_new(context, CLDAG_DOUBLE + 1, CLDAG_SHAPE(4)));
    ASSERT_ERROR_SAYS("a constant such as CLDAG_FLOAT");
    ck_assert_ptr_null(cldag_buffer_new(context, CLDAG_INT, CLDAG_SHAPE(1, 2, 3, 4)));
    ASSERT_ERROR_SAYS("4 sizes; give one to three");
    ck_assert_ptr_null(cldag_buffer_new(context, CLDAG_INT, CLDAG_SHAPE(-1)));
    ASSERT_ERROR_SAYS("was it negative?");
    ck_assert_ptr_null(
        cldag_buffer_new(context, CLDAG_INT, CLDAG_SHAPE(1 << 22, 1 << 21, 1 << 21)));
    ASSERT_ERROR_SAYS("the size 2097152 takes the buffer's shape past the limit of 2^48");
    ck_assert_ptr_null(cldag_buffer_new(context, CLDAG_BYTES(-1), CLDAG_SHAPE(1)));
    cldag_context_free(context);
}
END_TEST

START_TEST(each_type_has_its_size_and_starts_as_zeros)
{
    static const struct {
        cldag_type type;
        size_t size;
    } types[] = {{CLDAG_CHAR, 1}, {CLDAG_UCHAR, 1}, {CLDAG_SHORT, 2},  {CLDAG_USHORT, 2},
                 {CLDAG_INT, 4},  {CLDAG_UINT, 4},  {CLDAG_LONG, 8},   {CLDAG_ULONG, 8},
                 {CLDAG_HALF, 2}, {CLDAG_FLOAT, 4}, {CLDAG_DOUBLE, 8}, {CLDAG_BYTES(7), 7}};
    struct fixture f = fixture_open(2, source);
    for (size_t t = 0; t < sizeof types / sizeof *types; t++) {
        unsigned char host[256];
        memset(host, 1, sizeof host);
        fixture_read(&f, cldag_buffer_new(f.context, types[t].type, CLDAG_SHAPE(3, 1, 5)), host);
        ASSERT_EACH(i, sizeof host, host[i] == (i >= 15 * types[t].size));
    }
    cldag_context_free(f.context);
}
END_TEST

/* Each buffer is likely to get the memory that the one before it dirtied. */
START_TEST(kernels_see_zeros_in_a_new_buffer)
{
    struct fixture f = fixture_open(2, source);
    for (int round = 0; round < 4; round++) {
        uint32_t host[300];
        cldag_buffer *const buffer = cldag_buffer_new(f.context, CLDAG_UINT, CLDAG_SHAPE(300));
        add(&f, buffer, 100, 100, 7);
        fixture_read(&f, buffer, host);
        ASSERT_EACH(i, 300, host[i] == (i / 100 == 1 ? 7 : 0));
        cldag_buffer_free(buffer);
    }
    cldag_context_free(f.context);
}
END_TEST

START_TEST(empty_buffers_ranges_and_graphs_do_nothing)
{
    struct fixture f = fixture_open(2, source);
    ASSERT_OK(cldag_run(f.graph));
    uint32_t untouched = 9;
    cldag_buffer *const empty = cldag_buffer_new(f.context, CLDAG_UINT, CLDAG_SHAPE(0));
    cldag_buffer *const flat = cldag_buffer_new(f.context, CLDAG_UINT, CLDAG_SHAPE(5, 0));
    cldag_buffer *const one = cldag_buffer_new(f.context, CLDAG_UINT, CLDAG_SHAPE(1));
    cldag_add_upload(f.graph, empty, nullptr);
    cldag_add_upload(f.graph, flat, &untouched);
    add(&f, empty, 0, 0, 1);
    add(&f, one, 0, 0, 1);
    cldag_add_download(f.graph, empty, nullptr);
    cldag_add_download(f.graph, flat, &untouched);
    uint32_t host = 9;
    fixture_read(&f, one, &host);
    ck_assert_uint_eq(untouched, 9);
    ck_assert_uint_eq(host, 0);

    f.program = cldag_program_from_source(
        f.context, "kernel void spare(global uint *out, global uint *unused) { *out = 3; }",
        nullptr);
    ADD_KERNEL(f, "spare", CLDAG_RANGE(1), cldag_out(one, nullptr),
               cldag_inout(flat, nullptr, nullptr));
    fixture_read(&f, one, &host);
    ck_assert_uint_eq(host, 3);
    cldag_context_free(f.context);
}
END_TEST

START_TEST(contents_outlast_graphs_and_handles)
{
    struct fixture f = fixture_open(3, source);
    uint32_t host[300];
    cldag_buffer *const buffer = cldag_buffer_new(f.context, CLDAG_UINT, CLDAG_SHAPE(300));
    cldag_add_upload(f.graph, buffer, host);
    for (uint32_t i = 0; i < 300; i++)
        host[i] = i;
    ASSERT_OK(cldag_run(f.graph));
    memset(host, 0, sizeof host);
    fixture_renew(&f);

    add(&f, buffer, 0, 300, 1000);
    cldag_add_download(f.graph, buffer, host);
    cldag_buffer_free(buffer);
    cldag_program_free(f.program);
    for (size_t run = 1; run <= 3; run++) {
        ASSERT_OK(cldag_run(f.graph));
        ASSERT_EACH(i, 300, host[i] == i + 1000 * run);
    }
    cldag_context_free(f.context);
}
END_TEST

/* The windows move outwards from the middle, so each device's slab grows at both ends. */
START_TEST(slabs_keep_their_contents_as_they_grow)
{
    enum { WINDOW = 100, WINDOWS = 80, SIZE = WINDOW * WINDOWS };
    static uint32_t host[SIZE];
    struct fixture f = fixture_on(test_context(2, "relay", "always"), source);
    cldag_buffer *const buffer = cldag_buffer_new(f.context, CLDAG_UINT, CLDAG_SHAPE(SIZE));
    for (uint32_t i = 0; i < WINDOWS; i++) {
        const uint32_t window = i % 2 ? WINDOWS / 2 + i / 2 : WINDOWS / 2 - 1 - i / 2;
        add(&f, buffer, window * WINDOW, WINDOW, window + 1);
        ASSERT_OK(cldag_run(f.graph));
        fixture_renew(&f);
    }
    fixture_read(&f, buffer, host);
    ASSERT_EACH(i, SIZE, host[i] == i / WINDOW + 1);
    cldag_context_free(f.context);
}
END_TEST

START_TEST(only_the_touched_rows_of_a_huge_buffer_must_fit)
{
    const uint64_t size = UINT64_C(1) << 44;
    struct fixture f = fixture_open(2, source);
    cldag_buffer *const huge = cldag_buffer_new(f.context, CLDAG_UINT, CLDAG_SHAPE(size));
    cldag_buffer *const out = cldag_buffer_new(f.context, CLDAG_UINT, CLDAG_SHAPE(1));
    ADD_KERNEL(f, "peek", CLDAG_RANGE(1), cldag_out(out, nullptr), cldag_in(huge, nullptr),
               cldag_ulong(0));
    ASSERT_REFUSED(&f, CLDAG_ERROR_MEMORY, "node 0 (kernel \"peek\")", "70368744177664 bytes",
                   "use smaller buffers");

    uint32_t host = 0;
    ADD_KERNEL(f, "peek", CLDAG_RANGE(1), cldag_out(out, nullptr), cldag_in(huge, "[$at]"),
               cldag_ulong(size - 1));
    fixture_read(&f, out, &host);
    ck_assert_uint_eq(host, 1);
    cldag_context_free(f.context);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("buffers", wrong_types_and_shapes_are_refused,
                    each_type_has_its_size_and_starts_as_zeros, kernels_see_zeros_in_a_new_buffer,
                    empty_buffers_ranges_and_graphs_do_nothing, contents_outlast_graphs_and_handles,
                    slabs_keep_their_contents_as_they_grow,
                    only_the_touched_rows_of_a_huge_buffer_must_fit);
}
