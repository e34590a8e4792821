/* The verifier on conditions, counts, mirrors and private copies. */
#include "plan/control_sample.h"

static struct sample s;

static void judge(const char *words, int at_line)
{
    const cldag_status status = plan_verify(&s.plan, &s.machine);
    sample_free(&s);
    assert_verdict(status, words, __FILE__, at_line);
}

/* Each applies its edits to a fresh sample. */
#define REFUSED(words, ...) (sample_build(&s), __VA_ARGS__, judge(words, __LINE__))
#define ACCEPTED(...) REFUSED(nullptr, __VA_ARGS__)

/* The instruction keeps its waits, and its lane if it has one. */
static void do_nothing_at(uint32_t index)
{
    s.code[index].operation = OP_MARK;
    s.code[index].task = THEN;
    if (s.code[index].lane == NO_INDEX)
        s.code[index].lane = COMPUTE_0;
}

START_TEST(every_wait_of_the_sample_is_needed)
{
    ACCEPTED(do_nothing_at(SPARE));
    REFUSED("races with", s.code[sample_edges[_i].waiter].wait_count = 0);
}
END_TEST

START_TEST(instructions_must_suit_their_lanes_and_tasks)
{
    REFUSED("wrong kind of lane", s.code[CALL].lane = CONTROL_0);
    REFUSED("wrong kind of lane", s.code[TEST_THEN].lane = COMPUTE_0);
    REFUSED("wrong kind of lane", s.code[DO_STEP].lane = CALLS);
    REFUSED("wrong kind of lane", s.code[DO_STEP].lane = UPLOAD_0);
    REFUSED("marker with a lane", s.code[COUNT].lane = COMPUTE_0);
    REFUSED("no host function", s.code[CALL].task = STEP);
    REFUSED("without its mirror", s.arguments[FUNCTION_DATA].mirror = VALUE);
    REFUSED("other than a mirror", s.arguments[SCATTER_VALUE].mirror = FLAG);
    REFUSED("does not announce", s.tasks[SCATTER].has_late_values = false);
    REFUSED("tests no condition", s.code[TEST_THEN].task = STEP);
    REFUSED("other than its task's mirror", s.code[TEST_THEN].from = VALUE);
}
END_TEST

static void fetch_again_between_the_branches(void)
{
    put(&s, SPARE, OP_COPY, COMPUTE_0, FETCH_TESTED);
    add_wait(&s.plan, SPARE, TEST_THEN);
    add_wait(&s.plan, TEST_ELSE, SPARE);
}

START_TEST(each_decision_needs_a_test_of_the_right_value)
{
    REFUSED("no test of its task", do_nothing_at(TEST_ELSE));
    REFUSED("no test of its task", s.code[TEST_ELSE].task = THEN);
    REFUSED("instruction 6 takes a decision", s.code[IF].times = s.tasks[THEN].times = 5);
    REFUSED("not its task's limit", s.code[IF].times = 2);
    REFUSED("before the last decision", put(&s, SPARE, OP_TEST, CONTROL_0, THEN));
    REFUSED("decides nothing", do_nothing_at(ELSE), do_nothing_at(END_ELSE));
    REFUSED("instruction 2: the mirror 3 was not filled", do_nothing_at(GET_TESTED));
    REFUSED("another value than the other branch", fetch_again_between_the_branches());
}
END_TEST

static void clear_only_in_the_branch(void)
{
    s.arguments[STEP_FLAG] = s.arguments[CLEAR_PRIVATE];
    do_nothing_at(DO_CLEAR);
}

/* The branch alone waits for the fetch of the flag, which a later kernel overwrites. */
static void wait_only_in_the_branch(void)
{
    s.code[GET_TESTED].lane = UPLOAD_0;
    add_wait(&s.plan, DO_STEP, GET_TESTED);
    put(&s, SPARE, OP_LAUNCH, COMPUTE_0, STEP);
    s.tasks[STEP].argument_count = 1;
    add_wait(&s.plan, GET_VALUE, SPARE);
}

START_TEST(nothing_may_rely_on_a_branch_being_taken)
{
    REFUSED("may be skipped", add_wait(&s.plan, GET_VALUE, DO_STEP));
    REFUSED("pattern 1: instruction 14: it uses the temporary", clear_only_in_the_branch());
    REFUSED("pattern 1: instruction 8 races with 0", wait_only_in_the_branch());
    ACCEPTED(wait_only_in_the_branch(), add_wait(&s.plan, SPARE, GET_TESTED));
}
END_TEST

START_TEST(counts_must_be_kept)
{
    REFUSED("wrong count", do_nothing_at(RESET));
    REFUSED("does not count", do_nothing_at(COUNT));
    REFUSED("without a reset", put(&s, SPARE, OP_COUNT, NO_INDEX, THEN));
    REFUSED("counted no iteration", s.tasks[THEN].is_counted = false, do_nothing_at(COUNT));
    REFUSED("does not hold it", s.arguments[STEP_INDEX].loop = OTHERWISE);
}
END_TEST

START_TEST(a_value_needs_the_launchs_own_wait)
{
    REFUSED("14 races with 12", s.code[DO_SCATTER].wait_count = 0,
            add_wait(&s.plan, DO_CLEAR, GET_VALUE));
    REFUSED("14 races with 12", s.code[DO_SCATTER].wait_count = 0,
            s.code[GET_VALUE].lane = COMPUTE_0);
}
END_TEST

START_TEST(mirrors_must_be_filled_and_sent_back)
{
    REFUSED("mirror 4 was not filled", do_nothing_at(GET_VALUE));
    REFUSED("mirror 5 was not filled",
            s.code[GET_DATA].box = s.data[FETCH_DATA].range = line(0, 7));
    REFUSED("for another node", s.arguments[SCATTER_VALUE].mirror = TESTED);
    REFUSED("mirror 5 is never uploaded",
            s.code[PUT_DATA].box = s.data[SEND_DATA].range = line(0, 7));
    ACCEPTED(do_nothing_at(GET_DATA), s.arguments[FUNCTION_DATA].reads = nullptr,
             s.arguments[FUNCTION_DATA].discards = true);
}
END_TEST

START_TEST(private_copies_must_be_cleared_and_merged)
{
    REFUSED("no temporary buffer", s.arguments[SCATTER_DATA].privates = DATA);
    REFUSED("before it is written", do_nothing_at(DO_CLEAR));
    REFUSED("never merged", do_nothing_at(DO_MERGE));
    REFUSED("instruction 15: the private copy", s.code[DO_MERGE].task = CLEAR);
}
END_TEST

/* The merge stands between the call and its upload, where the data is still as it was. */
static void read_after_the_call(void)
{
    s.arguments[MERGE_DATA].writes = nullptr;
    put(&s, DO_MERGE, OP_COPY, COMPUTE_0, FETCH_DATA);
    put(&s, GET_DATA, OP_CALL, CALLS, FUNCTION);
    put(&s, CALL, OP_LAUNCH, COMPUTE_0, MERGE);
    add_wait(&s.plan, GET_DATA, DO_MERGE);
    add_wait(&s.plan, CALL, GET_DATA);
}

START_TEST(only_independent_tasks_may_change_places)
{
    REFUSED("15 goes ahead of 16", s.tasks[MERGE].parent = SEND_DATA);
    ACCEPTED(read_after_the_call());
    ACCEPTED(s.tasks[CLEAR].parent = OTHERWISE);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("control");
    TCase *const tests = tcase_create("control");
    tcase_add_loop_test(tests, every_wait_of_the_sample_is_needed, 0, COUNT_OF(sample_edges));
    tcase_add_test(tests, instructions_must_suit_their_lanes_and_tasks);
    tcase_add_test(tests, each_decision_needs_a_test_of_the_right_value);
    tcase_add_test(tests, nothing_may_rely_on_a_branch_being_taken);
    tcase_add_test(tests, counts_must_be_kept);
    tcase_add_test(tests, a_value_needs_the_launchs_own_wait);
    tcase_add_test(tests, mirrors_must_be_filled_and_sent_back);
    tcase_add_test(tests, private_copies_must_be_cleared_and_merged);
    tcase_add_test(tests, only_independent_tasks_may_change_places);
    suite_add_tcase(suite, tests);
    return suite;
}
