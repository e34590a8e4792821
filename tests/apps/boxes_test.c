/* Fills, copies, and transfers of boxes. */
#include "apps/fixture.h"
#include "support/random.h"

#include <string.h>

enum { SIDE = 6, CELLS = SIDE * SIDE * SIDE, HOST_BYTES = 8192 };

typedef struct {
    unsigned char bytes[6];
} element;

/* A buffer with sides of one length, and what it should hold. */
struct cube {
    size_t dimensions;
    cldag_buffer *buffer;
    element model[CELLS];
};

static struct cube new_cube(const struct fixture *f, size_t dimensions)
{
    return (struct cube){.dimensions = dimensions,
                         .buffer = cldag_buffer_new(f->context, CLDAG_BYTES(sizeof(element)),
                                                    cldag_shape_of(dimensions, SIDE, SIDE, SIDE))};
}

static void assert_as_modelled(struct fixture *f, const struct cube *cube)
{
    element found[CELLS] = {};
    fixture_read(f, cube->buffer, found);
    ASSERT_EACH(i, CELLS, memcmp(&found[i], &cube->model[i], sizeof *found) == 0);
}

static size_t volume(cldag_box box)
{
    size_t count = 1;
    for (size_t d = 0; d < box.shape.dimensions; d++)
        count *= box.shape.size[d];
    return count;
}

/* Where a box's element lies in a host array. `steps` are in bytes, innermost first. */
static size_t host_offset(cldag_box box, size_t index, const size_t steps[3])
{
    size_t offset = 0;
    for (size_t d = 0; d < 3 && d < box.shape.dimensions; d++) {
        const size_t size = box.shape.size[box.shape.dimensions - 1 - d];
        offset += index % size * steps[d];
        index /= size;
    }
    return offset;
}

static element *element_of(struct cube *cube, cldag_box box, size_t index)
{
    size_t origin = 0;
    for (size_t d = 0; d < cube->dimensions; d++)
        origin = origin * SIDE + box.origin.size[d];
    return cube->model + origin +
           host_offset(box, index, (const size_t[]){1, SIDE, (size_t)SIDE * SIDE});
}

static size_t draw(uint64_t *seed, size_t most)
{
    return (size_t)random_between(seed, 0, (int)most);
}

static void draw_bytes(uint64_t *seed, void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ((unsigned char *)bytes)[i] = (unsigned char)draw(seed, 255);
}

/* Some are empty. */
static cldag_box draw_box(uint64_t *seed, size_t dimensions)
{
    cldag_box box = {{.dimensions = dimensions}, {.dimensions = dimensions}};
    for (size_t d = 0; d < dimensions; d++) {
        box.shape.size[d] = draw(seed, SIDE);
        box.origin.size[d] = draw(seed, SIDE - box.shape.size[d]);
    }
    return box;
}

static void transfer_some_box(struct fixture *f, struct cube *cube, uint64_t *seed, bool uploads)
{
    const cldag_box box = draw_box(seed, cube->dimensions);
    const size_t last = cube->dimensions - 1;
    const size_t row_gap = last > 0 ? draw(seed, 3) * 5 : 0;
    const size_t plane_gap = last > 1 ? draw(seed, 2) : 0;
    const size_t row = box.shape.size[last] * sizeof(element) + row_gap;
    const size_t steps[] = {sizeof(element), row, row * (box.shape.size[1] + plane_gap)};
    unsigned char host[HOST_BYTES], expected[HOST_BYTES];
    draw_bytes(seed, host, sizeof host);
    memcpy(expected, host, sizeof host);
    for (size_t i = 0; i < volume(box); i++) {
        element *const outside = (element *)(expected + host_offset(box, i, steps));
        element *const inside = element_of(cube, box, i);
        *(uploads ? inside : outside) = *(uploads ? outside : inside);
    }
    const size_t pitches[] = {row_gap ? steps[1] : 0, plane_gap ? steps[2] : 0};
    if (uploads)
        cldag_node_pin(
            cldag_add_upload_box(f->graph, cube->buffer, box, host, pitches[0], pitches[1]),
            draw(seed, cldag_device_count(f->context) - 1));
    else
        cldag_add_download_box(f->graph, cube->buffer, box, host, pitches[0], pitches[1]);
    assert_as_modelled(f, cube);
    ASSERT_EACH(i, HOST_BYTES, host[i] == expected[i]);
}

START_TEST(transfers_touch_their_box_and_nothing_else)
{
    struct fixture f = apps_open(_i);
    uint64_t seed = 1;
    for (size_t dimensions = 1; dimensions <= 3; dimensions++) {
        struct cube cube = new_cube(&f, dimensions);
        for (int round = 0; round < 80; round++)
            transfer_some_box(&f, &cube, &seed, round % 2);
    }
    apps_close(f);
}
END_TEST

START_TEST(boxes_of_structs_are_filled_and_copied)
{
    struct fixture f = apps_open(_i);
    struct cube a = new_cube(&f, 3), b = new_cube(&f, 3);
    draw_bytes(&(uint64_t){2}, a.model, sizeof a.model);
    const cldag_shape shape = CLDAG_SHAPE(3, 2, 3);
    const cldag_box filled = cldag_box_of(CLDAG_AT(1, 3, 2), shape);
    const cldag_box source = cldag_box_of(CLDAG_AT(2, 2, 1), shape);
    const cldag_box target = cldag_box_of(CLDAG_AT(3, 0, 3), shape);
    const cldag_box beside = cldag_box_of(CLDAG_AT(1, 2, 3), shape);
    const element value = {{1, 2, 3, 4, 5, 6}};
    cldag_add_upload(f.graph, a.buffer, a.model);
    const cldag_node *const fill =
        cldag_add_fill_box(f.graph, a.buffer, filled, cldag_bytes(&value, sizeof value));
    const cldag_node *const copy =
        cldag_add_copy_box(f.graph, b.buffer, target.origin, a.buffer, source);
    cldag_add_copy_box(f.graph, b.buffer, beside.origin, b.buffer, target);
    ASSERT_OK(cldag_run(f.graph));
    ck_assert_int_eq((int)cldag_node_device_count(fill), _i);
    ck_assert_int_eq((int)cldag_node_device_count(copy), _i);
    fixture_renew(&f);

    for (size_t i = 0; i < volume(filled); i++)
        *element_of(&a, filled, i) = value;
    for (size_t i = 0; i < volume(source); i++)
        *element_of(&b, beside, i) = *element_of(&b, target, i) = *element_of(&a, source, i);
    assert_as_modelled(&f, &a);
    assert_as_modelled(&f, &b);
    apps_close(f);
}
END_TEST

START_TEST(whole_buffers_are_filled_and_copied)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const ramp = new_ramp(&f), *const copy = new_ints(&f, N);
    int values[N];
    cldag_add_copy(f.graph, copy, ramp);
    cldag_add_fill(f.graph, ramp, cldag_int(-7));
    fixture_read(&f, ramp, values);
    ASSERT_EACH(i, N, values[i] == -7);
    ASSERT_RAMP(&f, copy, 0);
    apps_close(f);
}
END_TEST

/* Ints move four at a time where the box's size and the addresses allow. */
START_TEST(boxes_of_ints_end_where_they_should)
{
    static const size_t cases[][3] = {
        {4, 48, 24}, {1, 48, 24}, {4, 51, 24}, {2, 50, 23}, {73, 0, 23}};
    struct fixture f = apps_open(_i);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const size_t from = cases[i][0], to = cases[i][1], count = cases[i][2];
        const cldag_box box = cldag_box_of(CLDAG_AT(from), CLDAG_SHAPE(count));
        cldag_buffer *const ramp = new_ramp(&f);
        int values[N];
        cldag_add_copy_box(f.graph, ramp, CLDAG_AT(to), ramp, box);
        cldag_add_fill_box(f.graph, ramp, box, cldag_int(-1));
        fixture_read(&f, ramp, values);
        ASSERT_EACH(at, N,
                    values[at] ==
                        (at - from < count ? -1 : (int)(at - to < count ? at - to + from : at)));
    }
    apps_close(f);
}
END_TEST

START_TEST(elements_too_large_for_an_argument_are_copied)
{
    enum { SIZE = 100000, COUNT = 2 };
    static unsigned char given[COUNT * SIZE], found[COUNT * SIZE];
    struct fixture f = apps_open(1);
    cldag_buffer *const a = cldag_buffer_new(f.context, CLDAG_BYTES(SIZE), CLDAG_SHAPE(COUNT));
    cldag_buffer *const b = cldag_buffer_new(f.context, CLDAG_BYTES(SIZE), CLDAG_SHAPE(COUNT));
    draw_bytes(&(uint64_t){3}, given, sizeof given);
    cldag_add_upload(f.graph, a, given);
    cldag_add_copy(f.graph, b, a);
    fixture_read(&f, b, found);
    ASSERT_EACH(i, sizeof given, found[i] == given[i]);
    apps_close(f);
}
END_TEST

START_TEST(empty_boxes_do_nothing)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const ramp = new_ramp(&f), *const empty = new_ints(&f, 0);
    const cldag_box none = cldag_box_of(CLDAG_AT(N), CLDAG_SHAPE(0));
    cldag_add_fill_box(f.graph, ramp, none, cldag_int(1));
    cldag_add_copy_box(f.graph, ramp, CLDAG_AT(N), ramp, none);
    cldag_add_upload_box(f.graph, ramp, none, nullptr, 0, 0);
    cldag_add_download_box(f.graph, ramp, none, nullptr, 0, 0);
    cldag_add_fill(f.graph, empty, cldag_int(1));
    cldag_add_copy(f.graph, empty, new_ints(&f, 0));
    const size_t before = bytes_moved();
    ASSERT_OK(cldag_run(f.graph));
    ck_assert_uint_eq(bytes_moved(), before);
    ASSERT_RAMP(&f, ramp, 0);
    apps_close(f);
}
END_TEST

START_TEST(bad_boxes_and_pitches_are_refused)
{
    struct fixture f = apps_open(1);
    cldag_buffer *const cube = cldag_buffer_new(f.context, CLDAG_INT, CLDAG_SHAPE(4, 4, 4));
    const cldag_box box = cldag_box_of(CLDAG_AT(1, 1, 1), CLDAG_SHAPE(2, 2, 2));
    int host[64];
    cldag_add_upload_box(f.graph, cube, cldag_box_of(CLDAG_AT(0), CLDAG_SHAPE(2)), host, 0, 0);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "node 0 (upload)", "3 dimensions");
    cldag_add_download_box(f.graph, cube, cldag_box_of(CLDAG_AT(0, 3, 0), box.shape), host, 0, 0);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "dimension 1", "2 elements from index 3");
    cldag_add_fill_box(f.graph, cube, cldag_box_of(CLDAG_AT(-1, 0, 0), box.shape), cldag_int(0));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "(fill)", "dimension 0");
    cldag_add_upload_box(f.graph, cube, box, host, 7, 0);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "row pitch is 7", "at least 8");
    cldag_add_upload_box(f.graph, cube, box, host, 16, 16);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "plane pitch is 16", "at least 32");
    cldag_add_upload_box(f.graph, cube, box, host, 16, 40);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "no multiple");
    cldag_add_upload_box(f.graph, cube, box, host, SIZE_MAX, 0);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "2^48");
    cldag_add_download_box(f.graph, cube, box, nullptr, 0, 0);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "host array is NULL");
    apps_close(f);
}
END_TEST

START_TEST(bad_fills_and_copies_are_refused)
{
    struct fixture f = apps_open(1);
    cldag_buffer *const ints = new_ints(&f, N);
    const cldag_box box = cldag_box_of(CLDAG_AT(0), CLDAG_SHAPE(8));
    cldag_add_fill(f.graph, ints, cldag_float(1));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "the value is float", "holds int");
    cldag_add_fill(f.graph, ints, cldag_in(ints, nullptr));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "takes a value");
    cldag_add_fill(f.graph, ints, cldag_value_of(nullptr));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "NULL");
    cldag_add_copy(f.graph, ints, cldag_buffer_new(f.context, CLDAG_FLOAT, CLDAG_SHAPE(N)));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "(copy)", "the source is float");
    cldag_add_copy(f.graph, ints, new_ints(&f, N + 1));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "differ in shape");
    cldag_add_copy_box(f.graph, ints, CLDAG_AT(7), ints, box);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "overlap");
    cldag_add_copy_box(f.graph, ints, CLDAG_AT(N - 7), ints, box);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "8 elements from index 89");
    apps_close(f);
}
END_TEST

Suite *test_suite(void)
{
    return apps_suite("boxes",
                      TESTS(transfers_touch_their_box_and_nothing_else,
                            boxes_of_structs_are_filled_and_copied,
                            whole_buffers_are_filled_and_copied,
                            boxes_of_ints_end_where_they_should, empty_boxes_do_nothing),
                      TESTS(elements_too_large_for_an_argument_are_copied,
                            bad_boxes_and_pitches_are_refused, bad_fills_and_copies_are_refused));
}
