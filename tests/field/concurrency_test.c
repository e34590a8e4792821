/* Devices work at the same time, and one that is slow or idle costs the others nothing. */
#include "field/rig.h"

#include <stdatomic.h>
#include <time.h>

/* PoCL's kernels run in this process, so they can meet at flags in host memory. A kernel raises
 * its own flag and waits for another, giving up after some seconds. */
static const char source[] =
    "kernel void meet(global const int *table, global int *met, ulong address, int own,\n"
    "                 int awaited) {\n"
    "    volatile global int *flags = (volatile global int *)address;\n"
    "    flags[own] = 1;\n"
    "    for (ulong tries = 0; !flags[awaited] && tries < 20000000000; tries++) {}\n"
    "    met[0] = flags[awaited] * table[own];\n"
    "}\n";

enum { KERNELS = 20, TABLE_SIZE = 10000 };

static atomic_int flags[KERNELS];
static int table[TABLE_SIZE], met[KERNELS];

struct meeting {
    struct rig rig;
    cldag_program *program;
};

static struct meeting open_meeting(int arrangement)
{
    for (int i = 0; i < TABLE_SIZE; i++)
        table[i] = 100 + i;
    const struct rig rig = rig_open(arrangement);
    return (struct meeting){rig, cldag_program_from_source(rig.context, source, nullptr)};
}

static cldag_buffer *add_table(struct meeting meeting)
{
    cldag_buffer *const buffer =
        cldag_buffer_new(meeting.rig.context, CLDAG_INT, CLDAG_SHAPE(TABLE_SIZE));
    cldag_add_upload(meeting.rig.graph, buffer, table);
    return buffer;
}

/* A kernel that awaits its own flag does not wait. */
static void add_meet(struct meeting meeting, cldag_buffer *input, size_t device, int own,
                     int awaited)
{
    cldag_buffer *const output = cldag_buffer_new(meeting.rig.context, CLDAG_INT, CLDAG_SHAPE(1));
    cldag_node_pin(cldag_add_kernel(meeting.rig.graph, meeting.program, "meet", CLDAG_RANGE(1),
                                    cldag_in(input, nullptr), cldag_out(output, "[0]"),
                                    cldag_ulong((uintptr_t)flags), cldag_int(own),
                                    cldag_int(awaited)),
                   device);
    cldag_add_download(meeting.rig.graph, output, &met[own]);
}

static void run_and_assert_all_met(struct meeting meeting, size_t kernels)
{
    ASSERT_OK(cldag_run(meeting.rig.graph));
    ASSERT_SAME_WORDS(met, table, kernels);
}

START_TEST(kernels_on_two_devices_overlap)
{
    const struct meeting meeting = open_meeting(_i);
    add_meet(meeting, add_table(meeting), 0, 0, 1);
    add_meet(meeting, add_table(meeting), 1, 1, 0);
    run_and_assert_all_met(meeting, 2);
    rig_close(meeting.rig);
}
END_TEST

/* Kernels 0 and 1 are on the devices of those numbers. */
static size_t blocked_device;
static atomic_int enqueues_blocked;
static atomic_bool gave_up;

static void block_until_other_device_has_run(const struct layer_command *command)
{
    if (command->device != blocked_device)
        return;
    enqueues_blocked++;
    for (int milliseconds = 0; !flags[1 - blocked_device] && !gave_up; milliseconds++) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, nullptr);
        gave_up = milliseconds == 30000;
    }
}

static void run_with_blocked_device(int arrangement, size_t device)
{
    const struct meeting meeting = open_meeting(arrangement);
    add_meet(meeting, add_table(meeting), 0, 0, 0);
    add_meet(meeting, add_table(meeting), 1, 1, 1);
    blocked_device = device;
    layer_set_faults((struct layer_faults){.before_enqueue = block_until_other_device_has_run});
    run_and_assert_all_met(meeting, 2);
    ck_assert_int_gt(enqueues_blocked, 0);
    ck_assert_msg(!gave_up, "the other device waited for the blocked one");
    rig_close(meeting.rig);
}

START_TEST(blocked_first_device_does_not_delay_second)
{
    run_with_blocked_device(_i, 0);
}
END_TEST

START_TEST(blocked_second_device_does_not_delay_first)
{
    run_with_blocked_device(_i, 1);
}
END_TEST

/* Kernels alternate between the devices. The first on one device waits for the last on the other,
 * which an edge in that direction between any two of them would prevent. */
static struct meeting run_readers_of_one_table(int arrangement, int waiter)
{
    const struct meeting meeting = open_meeting(arrangement);
    cldag_buffer *const shared = add_table(meeting);
    for (int i = 0; i < KERNELS; i++)
        add_meet(meeting, shared, (size_t)i % 2, i, i == waiter ? KERNELS - 1 - waiter : i);
    run_and_assert_all_met(meeting, KERNELS);
    return meeting;
}

START_TEST(readers_on_second_device_pass_those_on_first)
{
    rig_close(run_readers_of_one_table(_i, 0).rig);
}
END_TEST

START_TEST(readers_on_first_device_pass_those_on_second)
{
    rig_close(run_readers_of_one_table(_i, 1).rig);
}
END_TEST

START_TEST(table_is_uploaded_once_to_each_device)
{
    const struct meeting meeting = run_readers_of_one_table(_i, -1);
    for (size_t device = 0; device < 2; device++) {
        ck_assert_uint_ge(layer_bytes(LAYER_WRITE, device), sizeof table);
        ck_assert_uint_le(layer_bytes(LAYER_WRITE, device), sizeof table + sizeof met);
    }
    rig_close(meeting.rig);
}
END_TEST

START_TEST(unused_device_gets_no_memory_and_no_commands)
{
    const struct meeting meeting = open_meeting(_i);
    add_meet(meeting, add_table(meeting), 0, 0, 0);
    run_and_assert_all_met(meeting, 1);
    rig_close(meeting.rig);

    ck_assert_uint_ge(layer_bytes(LAYER_ALLOCATE, 0), sizeof table);
    size_t count = 0;
    const struct layer_command *const history = layer_history(&count);
    for (size_t i = 0; i < count; i++)
        ck_assert_uint_eq(history[i].device, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("concurrency");
    rig_add_test(suite, kernels_on_two_devices_overlap, RIG_POCL);
    rig_add_test(suite, blocked_first_device_does_not_delay_second, RIG_TWO_CONTEXTS);
    rig_add_test(suite, blocked_second_device_does_not_delay_first, RIG_TWO_CONTEXTS);
    rig_add_test(suite, readers_on_second_device_pass_those_on_first, RIG_POCL);
    rig_add_test(suite, readers_on_first_device_pass_those_on_second, RIG_POCL);
    rig_add_test(suite, table_is_uploaded_once_to_each_device, RIG_TWO_CONTEXTS);
    rig_add_test(suite, unused_device_gets_no_memory_and_no_commands, RIG_TWO_CONTEXTS);
    return suite;
}
