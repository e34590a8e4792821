#include "plan/verify_sample.h"

static struct sample s;

/* Verifies and frees the sample. NULL `words` mean that it must pass. */
static void judge(const char *words, int at_line)
{
    const cldag_status status = plan_verify(&s.plan, &s.machine);
    sample_free(&s);
    assert_verdict(status, words, __FILE__, at_line);
}

/* Each applies its edits to a fresh sample. */
#define REFUSED(words, ...) (sample_build(&s, NO_INDEX), __VA_ARGS__, judge(words, __LINE__))
#define ACCEPTED(...) REFUSED(nullptr, __VA_ARGS__)

/* The instruction keeps its place and its waits. */
static void do_nothing_at(uint32_t index)
{
    s.code[index].operation = OP_MARK;
    if (s.code[index].lane == NO_INDEX)
        s.code[index].lane = COMPUTE_0;
}

static void use_scratch(void)
{
    s.stores[HALO_0].kind = s.stores[HALO_1].kind = STORE_SCRATCH;
}

static void link_devices(void)
{
    s.machine.devices[1].island = 0;
}

START_TEST(right_plans_pass)
{
    ACCEPTED(s.code[LOOP].times = s.tasks[REPEAT].times = 2);
    ACCEPTED(s.code[LOOP].times = s.tasks[REPEAT].times = UINT64_MAX);
    ACCEPTED(s.data[BLUR].local[0] = s.code[BLUR_0].local[0] = s.code[BLUR_1].local[0] = 4);
    ACCEPTED(use_scratch(), link_devices());
    ACCEPTED(s.code[PUT_0].box = s.code[PUT_1].box = line(0, 8));
    ACCEPTED(s.stores[OUTPUT].host = s.stores[INPUT].host);
}
END_TEST

START_TEST(tables_must_agree)
{
    REFUSED("the machine has 3", s.machine.device_count = 3);
    REFUSED("count is out of range", s.machine.device_count = s.plan.device_count = 0);
    REFUSED("wrong size", s.plan.slabs.count--);
    REFUSED("is not the slab", s.slabs[GRID_0] = GRID_1);
    REFUSED("is not the slab", s.slabs[GRID_0] = STORES);
    REFUSED("missing from the table", s.slabs[GRID_0] = NO_INDEX);
    REFUSED("store 4 is out of range", s.stores[HALO_0].device = DEVICES);
    REFUSED("store 0 is out of range", s.stores[GRID_0].is_paged = true);
    REFUSED("use plan_verify_lowered", s.plan.is_lowered = true);
    REFUSED("store 6 is out of range", s.stores[INPUT].buffer = BUFFERS);
    REFUSED("device out of range", set_line(&s.buffers[GRID].layout_before, 0, 1, 4));
    REFUSED("device out of range", set_line(&s.buffers[GRID].layout_after, 0, 1, 4));
}
END_TEST

START_TEST(indices_must_be_in_range)
{
    REFUSED("lane out of range", s.code[ZERO].lane = DEVICES * LANES_PER_DEVICE);
    REFUSED("task out of range", s.code[ZERO].task = TASKS);
    REFUSED("buffer out of range", s.code[ZERO].buffer = BUFFERS);
    REFUSED("buffer out of range", s.arguments[0].buffer = NO_INDEX);
    REFUSED("operation out of range", s.code[ZERO].operation = OP_COUNT + 1);
    REFUSED("store out of range", s.code[PUT_0].to = STORES);
    REFUSED("arguments out of range", s.tasks[BACK].argument_count = 3);
    REFUSED("arguments out of range", s.argument_numbers[3] = 4);
    REFUSED("lane out of range", s.code[BLUR_0].lane = COMPUTE_0 + 2);
    REFUSED("lane out of range", s.code[PUT_0].lane = LANE_INBOUND, s.machine.copiers = 1);
    REFUSED("waits out of range", s.code[ZERO].first_wait = UINT32_MAX);
    REFUSED("instruction out of range", s.waits[s.code[ZERO].first_wait].instruction = NO_INDEX);
}
END_TEST

START_TEST(accesses_must_fit_their_stores)
{
    REFUSED("empty box", s.code[SEND_0].box = line(3, 3));
    REFUSED("empty box", s.code[BLUR_0].box = line(0, 0));
    REFUSED("outside its buffer", s.code[PUT_1].box = line(4, 9));
    REFUSED("outside the rows", s.stores[GRID_0].end_row = 4);
    REFUSED("outside the rows", s.stores[BLURRED_1].first_row = 5);
    REFUSED("outside the bytes", s.stores[OUTPUT].view.pitch[0] = 5);
    REFUSED("that its task does not", s.data[UPLOAD].range = line(1, 8));
    REFUSED("says that it touches", s.buffers[BLANK].touched = line(0, 7));
    REFUSED("untouched or temporary", s.buffers[GRID].touched = line(0, 7));
    REFUSED("untouched or temporary", s.buffers[GRID].is_temporary = true);
    REFUSED("more bytes", s.stores[HALO_0].bytes = 3);
    REFUSED("no slab", s.arguments[0].buffer = BLANK);
    REFUSED("another buffer", s.code[PUT_0].to = BLURRED_0);
    REFUSED("other than a host store", s.code[ZERO].to = HALO_0);
    REFUSED("that its task does not", s.code[GET_0].to = INPUT);
    REFUSED("that its task does not", s.code[RECEIVE_0].from = INPUT);
}
END_TEST

static void relay_directly(void)
{
    s.machine.devices[0].exposes_slabs = s.machine.devices[1].exposes_slabs = true;
    s.code[RECEIVE_0].from = GRID_1;
    serialise(&s.plan);
}

START_TEST(copies_must_be_possible)
{
    ACCEPTED(relay_directly());
    ACCEPTED(relay_directly(), s.code[RECEIVE_0].lane = COMPUTE_0 + 1);
    REFUSED("need a relay", relay_directly(), s.code[RECEIVE_0].lane = DOWNLOAD_1);
    REFUSED("need a relay", relay_directly(), s.machine.devices[1].exposes_slabs = false);
    REFUSED("need a relay", relay_directly(), use_scratch());
    ACCEPTED(relay_directly(), s.buffers[GRID].is_external = true);
    REFUSED("need a relay", relay_directly(), s.buffers[GRID].is_external = true,
            s.code[RECEIVE_1].from = GRID_0);
    REFUSED("neither end", s.code[PUT_0].to = HALO_0);
    REFUSED("neither end", s.code[PUT_0].lane = UPLOAD_1);
    REFUSED("onto itself", s.code[SEND_0].to = GRID_0);
    REFUSED("need a relay", s.code[RECEIVE_0].from = GRID_1);
    REFUSED("need a relay", use_scratch());
}
END_TEST

START_TEST(executions_must_do_their_whole_task_once)
{
    REFUSED("in no execution", s.code[SEND_0].starts_task = false);
    REFUSED("of another task", s.code[BACK_0].starts_task = false);
    REFUSED("no kernel", s.code[BLUR_0].task = JOIN);
    REFUSED("outside the range", s.code[BACK_1].box = line(4, 9));
    REFUSED("a second time", s.code[BACK_1].box = line(3, 8));
    REFUSED("through a work-group", s.data[BLUR].local[0] = 8);
    REFUSED("not its task's local size", s.data[BLUR].local[0] = 4);
    REFUSED("does not divide it", s.code[BLUR_0].local[0] = 3);
    REFUSED("no local size", s.arguments[0].reads = s.footprints[GROUP]);
    REFUSED("9 starts an execution that leaves out", s.code[BACK_1].box = line(5, 8));
    REFUSED("9 starts an execution that leaves out", s.code[BACK_1].starts_task = true);
    REFUSED("0 starts an execution that leaves out", s.code[PUT_0].box = line(1, 4));
    REFUSED("13 starts an execution that leaves out", s.code[GET_1].box = line(4, 7));
    REFUSED("15 starts an execution that leaves out", s.code[ZERO].box = line(0, 7));
    REFUSED("device 0 writes the same", s.arguments[1].writes = s.footprints[NEIGHBOURS]);
}
END_TEST

START_TEST(waits_must_not_deadlock)
{
    REFUSED("fewer than 2", s.code[LOOP].times = 1);
    REFUSED("more or fewer passes", s.code[LOOP].times = 998);
    REFUSED("does not match the end", s.code[LOOP].length--);
    REFUSED("never began", do_nothing_at(LOOP));
    REFUSED("never ends", do_nothing_at(END_LOOP));
    REFUSED("does not signal", s.code[PUT_0].signals = false);
    REFUSED("marker that waits", add_wait(&s.plan, LOOP, PUT_0));
    REFUSED("waits on 11, a loop marker", add_wait(&s.plan, BARRIER, END_LOOP));
    REFUSED("never runs before", add_wait(&s.plan, ZERO, ZERO));
    REFUSED("never runs before", add_wait(&s.plan, PUT_0, SEND_0));
    REFUSED("never runs before", add_wait(&s.plan, BACK_0, BARRIER));
    ACCEPTED(add_wait(&s.plan, BACK_0, BACK_0));
}
END_TEST

START_TEST(every_wait_of_the_sample_is_needed)
{
    const uint32_t waiter = sample_edges[_i].waiter;
    const bool crosses_passes = sample_edges[_i].target > waiter;
    sample_build(&s, (uint32_t)_i);
    if (waiter == BARRIER)
        judge("may run after the barrier 12", __LINE__);
    else if (waiter == ZERO)
        judge("15 may run before the barrier 12", __LINE__);
    else
        judge(crosses_passes ? "of an earlier pass" : "races with", __LINE__);
}
END_TEST

START_TEST(conflicts_depend_on_the_kind_of_store)
{
    char *const output = (char *)s.host[1];
    REFUSED("5 races with 3 on store 0", s.machine.devices[0].lanes_share_allocations = false);
    REFUSED("4 races with 3 on store 4", s.code[SEND_1].to = HALO_0);
    REFUSED("14 races with 13", s.code[GET_1].box = line(3, 8));
    REFUSED("15 races with 14", s.stores[ZEROS].host = output + sizeof s.host[1] - 1);
    REFUSED("15 races with 13", s.stores[ZEROS].host = output - sizeof s.host[1] + 1);
    ACCEPTED(s.stores[ZEROS].host = output - sizeof s.host[1]);
    /* A wider pitch takes the output into the next array. */
    REFUSED("15 races with 14", s.stores[OUTPUT].view.pitch[0] = 5, s.stores[OUTPUT].bytes = 39);
}
END_TEST

/* Device 1 fetches its halo straight from device 0, which has already blurred its half in place. */
static void fetch_halo_after_the_write(void)
{
    link_devices();
    s.arguments[1].buffer = GRID;
    s.code[RECEIVE_1] = launch(BLUR, COMPUTE_0, line(0, 4));
    s.code[BLUR_0] = copy(BLUR, COMPUTE_0, GRID_0, GRID_1, line(3, 4));
    serialise(&s.plan);
}

/* Device 0 makes both launches that copy back, and the second reads what the first wrote. */
static void read_own_write(void)
{
    s.arguments[2] = argument(GRID, s.footprints[NEIGHBOURS], nullptr);
    s.data[BACK].range = line(0, 4);
    s.code[BACK_0].box = line(0, 2);
    s.code[BACK_1].box = line(2, 4);
    s.code[BACK_1].lane = COMPUTE_0;
    add_wait(&s.plan, SEND_0, BACK_1);
    add_wait(&s.plan, RECEIVE_0, BACK_1);
    add_wait(&s.plan, BARRIER, BLUR_1);
}

/* Both tasks have one kernel. The second touches nothing, and has a lane of its own on device 0. */
static void overlap_launches(void)
{
    s.machine.devices[0].overlaps_only_alike = true;
    s.tasks[BLUR].kernel = s.tasks[BACK].kernel = &s;
    s.tasks[BACK].argument_count = 0;
    s.code[BACK_0].lane = COMPUTE_0 + 1;
    s.plan.instructions.count = BARRIER;
}

START_TEST(only_alike_launches_of_a_kernel_may_overlap)
{
    const char *const words = "9 may overlap 7";
    ACCEPTED(overlap_launches());
    REFUSED(words, overlap_launches(), s.code[BACK_0].local[0] = 2);
    REFUSED(words, overlap_launches(), s.code[BACK_0].box = line(0, 3),
            s.code[BACK_1].box = line(3, 8));
    REFUSED(words, overlap_launches(), s.data[BACK].range = line(0, 9),
            s.code[BACK_1].box = line(4, 9));
    ACCEPTED(overlap_launches(), s.code[BACK_0].local[0] = 2, s.tasks[BACK].kernel = &s.plan);
    ACCEPTED(overlap_launches(), s.code[BACK_0].local[0] = 2, serialise(&s.plan));
    ACCEPTED(overlap_launches(), s.code[BACK_0].local[0] = 2,
             s.machine.devices[0].overlaps_only_alike = false);
}
END_TEST

START_TEST(launches_must_find_the_version_from_before_their_execution)
{
    REFUSED("instruction 7: element [4][0][0] of buffer 0 is stale", do_nothing_at(RECEIVE_0));
    /* The upload brings this halo, so only the second pass lacks it. */
    REFUSED("instruction 7: element [4]", do_nothing_at(RECEIVE_0), s.code[PUT_0].box = line(0, 5));
    REFUSED("instruction 8: element [3]", fetch_halo_after_the_write());
    ACCEPTED(read_own_write());
    /* An output must be current too. */
    REFUSED("instruction 8: element [7][0][0] of buffer 1",
            set_line(&s.buffers[BLURRED].layout_before, 7, 8, set_bit(0)));
    ACCEPTED(set_line(&s.buffers[BLURRED].layout_before, 7, 8, set_bit(1)));
    ACCEPTED(set_line(&s.buffers[BLURRED].layout_before, 7, 8, set_bit(0)),
             s.arguments[1].discards = true);
    REFUSED("device 0 writes the same", s.arguments[1].writes = s.footprints[NEIGHBOURS],
            s.arguments[1].discards = true);
}
END_TEST

START_TEST(copies_must_deliver_what_is_current)
{
    REFUSED("store 5 was not last filled", do_nothing_at(SEND_1));
    REFUSED("store 5 was not last filled", s.code[SEND_1].box = line(5, 6));
    REFUSED("store 5 was not last filled", s.code[SEND_1].buffer = BLURRED,
            s.code[SEND_1].from = BLURRED_1, add_wait(&s.plan, BLUR_1, SEND_1));
    REFUSED("instruction 13: element [4]", s.code[GET_0].box = line(0, 5),
            s.code[GET_1].box = line(5, 8));
    REFUSED("zeros for written", set_line(&s.buffers[BLANK].layout_before, 2, 3, set_bit(1)));
}
END_TEST

static void leave_alone_on_device_1(void)
{
    s.plan.instructions.count = ZERO;
    set_line(&s.buffers[BLANK].layout_before, 0, 8, set_bit(1));
}

START_TEST(the_layout_after_must_be_true)
{
    REFUSED("names device 0: element [4]", set_line(&s.buffers[GRID].layout_after, 4, 5, 3));
    REFUSED("names no device", set_line(&s.buffers[GRID].layout_after, 7, 8, 0));
    REFUSED("does not return to device 0", s.tasks[JOIN].kind = TASK_RETURN,
            s.data[JOIN].range = line(0, 5));
    REFUSED("names no device", leave_alone_on_device_1());
    REFUSED("names device 0", leave_alone_on_device_1(),
            set_line(&s.buffers[BLANK].layout_after, 0, 8, set_bit(0)));
    ACCEPTED(leave_alone_on_device_1(), set_line(&s.buffers[BLANK].layout_after, 0, 8, set_bit(1)));
}
END_TEST

/* Replaces the instructions by loops round nothing. */
static void nest_loops(int depth)
{
    static struct instruction code[2 * (LOOP_DEPTH_LIMIT + 1)];
    for (int i = 0; i < 2 * depth; i++)
        code[i] = (struct instruction){i < depth ? OP_LOOP : OP_END_LOOP, .lane = NO_INDEX,
                                       .task = REPEAT, .times = 3,
                                       .length = (uint32_t)(2 * (depth - i - 1))};
    s.tasks[REPEAT].times = 3;
    s.plan.instructions.items = code;
    s.plan.instructions.count = 2 * (size_t)depth;
    s.plan.buffers.count = s.plan.slabs.count = s.plan.stores.count = 0;
}

START_TEST(deep_loops_are_refused_rather_than_unrolled)
{
    ACCEPTED(nest_loops(0));
    ACCEPTED(nest_loops(8));
    REFUSED("unrolls to more than", nest_loops(LOOP_DEPTH_LIMIT));
    REFUSED("too deeply", nest_loops(LOOP_DEPTH_LIMIT + 1));
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("verify");
    TCase *const tests = tcase_create("verify");
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, right_plans_pass);
    tcase_add_test(tests, tables_must_agree);
    tcase_add_test(tests, indices_must_be_in_range);
    tcase_add_test(tests, accesses_must_fit_their_stores);
    tcase_add_test(tests, copies_must_be_possible);
    tcase_add_test(tests, executions_must_do_their_whole_task_once);
    tcase_add_test(tests, waits_must_not_deadlock);
    tcase_add_loop_test(tests, every_wait_of_the_sample_is_needed, 0, COUNT_OF(sample_edges));
    tcase_add_test(tests, conflicts_depend_on_the_kind_of_store);
    tcase_add_test(tests, only_alike_launches_of_a_kernel_may_overlap);
    tcase_add_test(tests, launches_must_find_the_version_from_before_their_execution);
    tcase_add_test(tests, copies_must_deliver_what_is_current);
    tcase_add_test(tests, the_layout_after_must_be_true);
    tcase_add_test(tests, deep_loops_are_refused_rather_than_unrolled);
    suite_add_tcase(suite, tests);
    return suite;
}
