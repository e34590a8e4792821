/* Every size that a user gives is taken up to its limit, and refused beyond it or where it would
 * wrap round. */
#include "api/fixture.h"

#include <stdlib.h>

static constexpr size_t LIMIT = (size_t)1 << 48;
static constexpr size_t WORD = (size_t)1 << 32; /* its square wraps round to 0 */

static const char source[] = "kernel void bump(global uchar *a) { a[get_global_id(0)]++; }\n"
                             "kernel void idle(long k, local int *tile) {}\n";

static cldag_buffer *new_bytes(const struct fixture *fixture, cldag_shape shape)
{
    return cldag_buffer_new(fixture->context, CLDAG_UCHAR, shape);
}

static cldag_node *add_idle(const struct fixture *fixture, cldag_range range)
{
    return ADD_KERNEL(*fixture, "idle", range, cldag_long(0), cldag_local(4));
}

START_TEST(shapes_and_ranges_hold_2_to_the_48)
{
    static const size_t largest[][3] = {
        {LIMIT, 1, 1}, {1, 1, LIMIT}, {1 << 16, 1 << 16, 1 << 16}, {LIMIT, 0, 1}};
    static const size_t beyond[][3] = {{LIMIT + 1, 1, 1}, {1, LIMIT, 2},
                                       {WORD, WORD, 1},   {0, WORD, WORD},
                                       {SIZE_MAX, 0, 1},  {2, 1, SIZE_MAX / 2 + 1}};
    struct fixture f = fixture_open(1, source);
    for (size_t i = 0; i < sizeof largest / sizeof *largest; i++) {
        const size_t *const size = largest[i];
        ck_assert_ptr_nonnull(new_bytes(&f, CLDAG_SHAPE(size[0], size[1], size[2])));
        ck_assert_ptr_nonnull(add_idle(&f, CLDAG_RANGE(size[0], size[1], size[2])));
    }
    for (size_t i = 0; i < sizeof beyond / sizeof *beyond; i++) {
        const cldag_shape shape = CLDAG_SHAPE(beyond[i][0], beyond[i][1], beyond[i][2]);
        const cldag_range range = CLDAG_RANGE(beyond[i][0], beyond[i][1], beyond[i][2]);
        cldag_add_fill(f.graph, new_bytes(&f, shape), cldag_uchar(0));
        ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "shape past the limit of 2^48");
        add_idle(&f, range);
        ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "range past the limit of 2^48");
        cldag_node_set_local(add_idle(&f, CLDAG_RANGE(0, 0, 0)), range);
        ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "local size past the limit of 2^48");
        ck_assert_int_eq(cldag_call(f.program, "bump", CLDAG_RANGE(1),
                                    cldag_array(&f, CLDAG_UCHAR, shape, nullptr)),
                         CLDAG_ERROR_ARGUMENT);
        ASSERT_ERROR_SAYS("shape past the limit of 2^48");
    }
    cldag_context_free(f.context);
}
END_TEST

START_TEST(the_sizes_of_elements_and_values_do_not_wrap_round)
{
    static const size_t beyond[] = {LIMIT + 1, ((size_t)1 << 56) + 8, SIZE_MAX / 2 + 9, SIZE_MAX};
    const int64_t value = 0;
    struct fixture f = fixture_open(1, source);
    ck_assert_ptr_nonnull(cldag_buffer_new(f.context, CLDAG_BYTES(LIMIT), CLDAG_SHAPE(1)));
    ck_assert_ptr_null(cldag_buffer_new(f.context, CLDAG_BYTES(LIMIT), CLDAG_SHAPE(2)));
    ck_assert_ptr_nonnull(cldag_buffer_new(f.context, CLDAG_DOUBLE, CLDAG_SHAPE(LIMIT / 8)));
    ck_assert_ptr_null(cldag_buffer_new(f.context, CLDAG_DOUBLE, CLDAG_SHAPE(LIMIT / 8 + 1)));
    for (size_t i = 0; i < sizeof beyond / sizeof *beyond; i++) {
        for (size_t count = 0; count < 2; count++) {
            ck_assert(!cldag_buffer_new(f.context, CLDAG_BYTES(beyond[i]), CLDAG_SHAPE(count)));
            ASSERT_ERROR_SAYS("at most 2^48");
        }
        const cldag_arg values[] = {cldag_bytes(&value, beyond[i]),
                                    cldag_variable(CLDAG_BYTES(beyond[i]), &value)};
        for (size_t v = 0; v < 2; v++) {
            ADD_KERNEL(f, "idle", CLDAG_RANGE(1), values[v], cldag_local(4));
            ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "1 to 65536 bytes");
        }
        ADD_KERNEL(f, "idle", CLDAG_RANGE(1), cldag_long(0), cldag_local(beyond[i]));
        ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "bytes of local memory");
        ck_assert_ptr_null(cldag_pinned_new(f.context, beyond[i]));
        ASSERT_ERROR_SAYS("past the limit of 2^48");
    }
    cldag_context_free(f.context);
}
END_TEST

START_TEST(boxes_and_pitches_do_not_wrap_round)
{
    static const size_t spans[][2] = {{1, SIZE_MAX}, {SIZE_MAX, 2}, {5, 0}, {0, 5}};
    static const size_t pitches[][2] = {
        {LIMIT / 4 + 1, 0}, {4, LIMIT / 2 + 4}, {SIZE_MAX / 2 + 5, 0}, {4, SIZE_MAX / 2 + 9}};
    char host[64];
    struct fixture f = fixture_open(1, source);
    cldag_buffer *const cube = new_bytes(&f, CLDAG_SHAPE(4, 4, 4));
    const cldag_box small = cldag_box_of(CLDAG_AT(0, 0, 0), CLDAG_SHAPE(2, 2, 2));
    ck_assert_ptr_nonnull(cldag_add_upload_box(f.graph, cube, small, host, LIMIT / 4, 0));
    ck_assert_ptr_nonnull(cldag_add_download_box(f.graph, cube, small, host, 4, LIMIT / 2));
    for (size_t i = 0; i < sizeof spans / sizeof *spans; i++) {
        const cldag_box box =
            cldag_box_of(CLDAG_AT(0, spans[i][0], 0), CLDAG_SHAPE(1, spans[i][1], 1));
        cldag_add_upload_box(f.graph, cube, box, host, 0, 0);
        ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "in dimension 1");
        cldag_add_fill_box(f.graph, cube, box, cldag_uchar(0));
        ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "in dimension 1");
        cldag_add_copy_box(f.graph, cube, box.origin, new_bytes(&f, CLDAG_SHAPE(9, 9, 9)),
                           cldag_box_of(CLDAG_AT(0, 0, 0), box.shape));
        ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "in dimension 1");
        cldag_add_download_box(f.graph, cube, small, host, pitches[i][0], pitches[i][1]);
        ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "pitch", "at most 2^48");
    }
    cldag_context_free(f.context);
}
END_TEST

START_TEST(counts_of_iterations_and_devices_are_limited)
{
    static const size_t like[1025];
    double seconds;
    struct fixture f = fixture_open(1, source);
    cldag_graph *const body = cldag_graph_new(f.context);
    cldag_add_kernel(body, f.program, "bump", CLDAG_RANGE(LIMIT),
                     cldag_inout(new_bytes(&f, CLDAG_SHAPE(4096)), "[x]", "[x]"));
    cldag_add_repeat(f.graph, body, LIMIT);
    ASSERT_OK(cldag_predict(f.graph, like, 1024, &seconds));
    ck_assert_double_gt(seconds, 1e-3 * (double)LIMIT);
    ck_assert_double_finite(seconds);
    ck_assert_int_eq(cldag_predict(f.graph, like, 1025, &seconds), CLDAG_ERROR_ARGUMENT);
    ck_assert_int_eq(cldag_predict(f.graph, like, WORD + 1, &seconds), CLDAG_ERROR_ARGUMENT);
    ck_assert_int_eq(cldag_predict(f.graph, &(size_t){WORD}, 1, &seconds), CLDAG_ERROR_ARGUMENT);

    cldag_add_repeat(f.graph, body, LIMIT + 1);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "past the limit of 2^48");
    cldag_node_pin(add_idle(&f, CLDAG_RANGE(1)), WORD);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "cannot pin to device 4294967296");
    cldag_context_free(f.context);
}
END_TEST

static int do_nothing(void *user, void *const *arguments)
{
    return user == arguments;
}

/* No machine has the memory, so each must fail before it has tried for long. */
static void assert_largest_buffers_are_refused(int devices, cldag_shape shape)
{
    struct fixture f = fixture_open(devices, source);
    cldag_buffer *const buffer = new_bytes(&f, shape);
    cldag_buffer *const sum = new_bytes(&f, CLDAG_SHAPE(1));
    cldag_add_fill(f.graph, buffer, cldag_uchar(1));
    ASSERT_REFUSED(&f, CLDAG_ERROR_MEMORY, "bytes");
    cldag_add_copy(f.graph, new_bytes(&f, shape), buffer);
    ASSERT_REFUSED(&f, CLDAG_ERROR_MEMORY, "bytes");
    cldag_add_reduce(f.graph, sum, CLDAG_SUM, buffer);
    ASSERT_REFUSED(&f, CLDAG_ERROR_MEMORY, "bytes");
    cldag_add_upload(f.graph, buffer, &f);
    ASSERT_REFUSED(&f, CLDAG_ERROR_MEMORY, "bytes");
    cldag_add_host(f.graph, do_nothing, nullptr, cldag_in(buffer, nullptr));
    ASSERT_REFUSED(&f, CLDAG_ERROR_MEMORY, "(host)", "bytes of one buffer on the host");
    ADD_KERNEL(f, "bump", CLDAG_RANGE(1), cldag_inout(buffer, nullptr, nullptr));
    ASSERT_REFUSED(&f, CLDAG_ERROR_MEMORY, "bytes");
    ck_assert_ptr_null(cldag_pinned_new(f.context, LIMIT));
    cldag_context_free(f.context);
}

START_TEST(the_largest_buffers_are_refused_with_their_size)
{
    assert_largest_buffers_are_refused(1, CLDAG_SHAPE(LIMIT));
    assert_largest_buffers_are_refused(2, CLDAG_SHAPE(1 << 21, 1 << 22));
    assert_largest_buffers_are_refused(2, CLDAG_SHAPE(1, LIMIT));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("sizes", shapes_and_ranges_hold_2_to_the_48,
                    the_sizes_of_elements_and_values_do_not_wrap_round,
                    boxes_and_pitches_do_not_wrap_round,
                    counts_of_iterations_and_devices_are_limited,
                    the_largest_buffers_are_refused_with_their_size);
}
