/* The layer finds the commands that race, and no others. */
#include "layer/plain.h"
#include "support/random.h"

#include <signal.h>
#include <string.h>

static cl_command_queue other;

static void open_two_queues(void)
{
    open_device();
    other = clCreateCommandQueue(context, device, 0, nullptr);
    layer_set_faults((struct layer_faults){.tolerates_races = true});
}

static void finish_both(void)
{
    ASSERT_CL(clFinish(queue));
    ASSERT_CL(clFinish(other));
}

/* Gives the number of races since the last call. */
static size_t take_races(void)
{
    static size_t taken;
    const size_t before = taken;
    finish_both();
    taken = layer_races();
    return taken - before;
}

static cl_event fill(cl_command_queue on, cl_mem memory, size_t first, size_t bytes,
                     const cl_event *wait)
{
    cl_event event;
    ASSERT_CL(clEnqueueFillBuffer(on, memory, "", 1, first, bytes, wait != nullptr, wait, &event));
    ASSERT_CL(clFlush(on));
    return event;
}

START_TEST(a_race_ends_the_process)
{
    layer_set_faults((struct layer_faults){});
    fill(queue, buffer, 0, 8, nullptr);
    fill(other, buffer, 7, 8, nullptr);
}
END_TEST

START_TEST(queues_wait_lists_and_waits_give_order)
{
    fill(queue, buffer, 0, 8, nullptr);
    fill(queue, buffer, 0, 8, nullptr);
    cl_event later = fill(queue, buffer, 8, 8, nullptr);
    fill(other, buffer, 16, 8, &later);
    later = fill(other, buffer, 0, 8, nullptr);
    ASSERT_CL(clWaitForEvents(1, &later));
    fill(queue, buffer, 0, 24, nullptr);
    ck_assert_uint_eq(take_races(), 0);

    cl_event too_early = fill(queue, buffer, 8, 8, nullptr);
    fill(queue, buffer, 0, 8, nullptr);
    fill(other, buffer, 0, 8, &too_early);
    ck_assert_uint_eq(take_races(), 1);
}
END_TEST

START_TEST(reads_race_only_in_their_host_memory)
{
    static char host[16];
    for (size_t gap = 7; gap <= 8; gap++) {
        ASSERT_CL(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 8, host, 0, nullptr, nullptr));
        ASSERT_CL(
            clEnqueueReadBuffer(other, buffer, CL_FALSE, 0, 8, host + gap, 0, nullptr, nullptr));
        ck_assert_uint_eq(take_races(), gap < 8);
    }
}
END_TEST

START_TEST(other_names_for_the_same_bytes_race)
{
    static alignas(BYTES) char host[BYTES];
    const cl_buffer_region half = {BYTES / 2, BYTES / 2};
    cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &half, nullptr);
    cl_mem outer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, host, nullptr);
    cl_mem inner =
        clCreateBuffer(context, CL_MEM_USE_HOST_PTR, half.size, host + half.origin, nullptr);
    for (size_t beyond = 0; beyond < 2; beyond++) {
        fill(queue, buffer, 0, half.origin + beyond, nullptr);
        fill(other, part, 0, 1, nullptr);
        fill(queue, outer, 0, half.origin + beyond, nullptr);
        fill(other, inner, 0, 1, nullptr);
        ck_assert_uint_eq(take_races(), 2 * beyond);
    }
}
END_TEST

enum { BOX_BYTES = 256 };

/* Reads a random box to the same place in `host`, and counts its bytes in `counts`. */
static void read_some_box(uint64_t *state, cl_command_queue on, char *host, char *counts)
{
    size_t origin[3], region[3];
    for (int d = 0; d < 3; d++) {
        origin[d] = (size_t)random_between(state, 0, 2);
        region[d] = (size_t)random_between(state, 1, 3);
    }
    const size_t row = (size_t)random_between(state, 5, 7), plane = 5 * row;
    for (size_t i = 0; i < region[0] * region[1] * region[2]; i++)
        counts[origin[0] + i % region[0] + (origin[1] + i / region[0] % region[1]) * row +
               (origin[2] + i / region[0] / region[1]) * plane]++;
    ASSERT_CL(clEnqueueReadBufferRect(on, buffer, CL_FALSE, origin, origin, region, row, plane, row,
                                      plane, host, 0, nullptr, nullptr));
}

START_TEST(boxes_race_exactly_where_they_share_a_byte)
{
    enum { PAIRS = 300 };
    static char host[BOX_BYTES];
    uint64_t state = 0;
    for (int pair = 0; pair < PAIRS; pair++) {
        char counts[BOX_BYTES] = {};
        read_some_box(&state, queue, host, counts);
        read_some_box(&state, other, host, counts);
        ck_assert_uint_eq(take_races(), memchr(counts, 2, sizeof counts) != nullptr);
    }
    ck_assert(layer_races() > PAIRS / 10 && layer_races() < PAIRS - PAIRS / 10);
}
END_TEST

START_TEST(a_watched_kernel_writes_what_it_changes)
{
    layer_set_faults((struct layer_faults){.watches_kernels = true, .tolerates_races = true});
    for (size_t first = 15; first <= 16; first++) {
        ASSERT_CL(launch(queue, 8, 8, nullptr));
        fill(other, buffer, 0, 8, nullptr);
        ASSERT_CL(launch(other, first, 8, nullptr));
        ck_assert_uint_eq(take_races(), first < 16);
    }
}
END_TEST

START_TEST(sharing_can_be_forbidden)
{
    for (size_t forbids = 0; forbids < 2; forbids++) {
        layer_set_faults(
            (struct layer_faults){.forbids_sharing = forbids, .tolerates_races = true});
        ASSERT_CL(launch(queue, 8, 8, nullptr));
        fill(other, buffer, 0, 8, nullptr);
        ck_assert_uint_eq(take_races(), forbids);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("races");
    TCase *const tcase = tcase_create("races");
    tcase_add_checked_fixture(tcase, open_two_queues, nullptr);
    tcase_add_test_raise_signal(tcase, a_race_ends_the_process, SIGABRT);
    tcase_add_test(tcase, queues_wait_lists_and_waits_give_order);
    tcase_add_test(tcase, reads_race_only_in_their_host_memory);
    tcase_add_test(tcase, other_names_for_the_same_bytes_race);
    tcase_add_test(tcase, boxes_race_exactly_where_they_share_a_byte);
    tcase_add_test(tcase, a_watched_kernel_writes_what_it_changes);
    tcase_add_test(tcase, sharing_can_be_forbidden);
    suite_add_tcase(suite, tcase);
    return suite;
}
