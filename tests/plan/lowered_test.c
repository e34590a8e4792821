/* The verifier on pieces, windows and staging. */
#include "plan/lowered_sample.h"

static struct sample s;

static void judge(const char *words, int at_line)
{
    assert_verdict(plan_verify(&s.plain, &s.machine), nullptr, __FILE__, at_line);
    const cldag_status status = plan_verify_lowered(&s.plain, &s.lowered, &s.machine);
    sample_free(&s);
    assert_verdict(status, words, __FILE__, at_line);
}

/* Each applies its edits to a fresh sample. */
#define REFUSED(words, ...) (sample_build(&s, NO_INDEX), __VA_ARGS__, judge(words, __LINE__))
#define ACCEPTED(...) REFUSED(nullptr, __VA_ARGS__)

/* The instruction keeps its lane and its waits. */
static void drop(uint32_t index)
{
    s.code[index].operation = OP_MARK;
}

/* Afterwards nothing races. */
static void swap(uint32_t one, uint32_t other)
{
    const struct instruction kept = s.code[one];
    s.code[one] = s.code[other];
    s.code[other] = kept;
    serialise(&s.lowered);
}

START_TEST(every_wait_of_the_sample_is_needed)
{
    ACCEPTED(drop(BEFORE));
    sample_build(&s, (uint32_t)_i);
    judge("races with", __LINE__);
}
END_TEST

START_TEST(memory_must_suffice)
{
    ACCEPTED(s.lowered = s.plain);
    REFUSED("to 4096 bytes, of its 4095", s.machine.devices[0].memory_bytes--);
    REFUSED("store 1 takes device 0", s.lowered = s.plain, s.machine.devices[0].memory_bytes--);
    REFUSED("store 0 has 2048 bytes", s.machine.devices[0].largest_allocation--);
    REFUSED("store 5 has 2049 bytes", s.stores[ARENA].bytes++);
}
END_TEST

START_TEST(windows_must_be_well_formed)
{
    REFUSED("within an arena", s.stores[ARENA].bytes--);
    REFUSED("within an arena", s.stores[WINDOW_A].arena = STAGING);
    REFUSED("store 6 is out of range", s.stores[WINDOW_A].arena = STORES);
    REFUSED("store 1 is out of range", s.buffers[GRID].is_external = true);
    REFUSED("not aligned", s.stores[WINDOW_A].offset = ELEMENT / 2);
    REFUSED("too small", s.stores[WINDOW_A].bytes--);
    REFUSED("no paged slab", s.stores[GRID].is_paged = false);
    REFUSED("outside the rows", s.stores[WINDOW_A].end_row--);
    REFUSED("outside the rows", s.code[ADD_A].windows = s.code[ADD_B].windows);
    REFUSED("windows out of range", s.code[ADD_B].windows++);
    REFUSED("no window on a paged slab", s.code[ADD_A].windows = 0);
    REFUSED("no slab on its device", s.windows[GRID] = NO_INDEX);
    REFUSED("other than a window of its buffer", s.windows[SOURCE] = WINDOW_A);
    REFUSED("names an arena", s.code[FILL_A].to = ARENA);
}
END_TEST

START_TEST(copies_must_suit_their_lanes)
{
    REFUSED("lane out of range", s.machine.copiers = 1);
    REFUSED("reach into a device", s.code[FILL_A].lane = LANE_INBOUND);
    REFUSED("neither end", s.code[GET_A].lane = DOWNLOAD_0);
    REFUSED("not last filled", swap(STAGE_B, PUT_B));
    REFUSED("not last filled", s.code[PUT_A].box = line(0, HALF - 1));
    REFUSED("store 0 at instruction 5: element [0]", drop(PUT_A));
}
END_TEST

START_TEST(pieces_must_tile_the_plain_instructions)
{
    REFUSED("part of the plain instruction 0", drop(STAGE_A));
    REFUSED("part of the plain instruction 2", drop(ADD_B));
    REFUSED("part of the plain instruction 2", s.code[ADD_A].box = line(1, HALF));
    REFUSED("part of the plain instruction 4", drop(GET_B));
    REFUSED("10 does what the plain plan does not", s.code[ADD_B] = s.code[ADD_A]);
    REFUSED("4 does what the plain plan does not", swap(BEFORE, ADD_A));
    REFUSED("through a work-group", s.data[ADD].local[0] = s.plain_code[PLAIN_ADD].local[0] = 8);
    REFUSED("next loop marker", s.code[LOOP].times--);
    REFUSED("buffers, tasks and stores", s.plain.tasks.count = DOWNLOAD,
            s.plain.instructions.count = PLAIN_GET);
    REFUSED("store 4 is not the plain plan's", s.stores[STAGING] = s.stores[INPUT], drop(STAGE_A),
            drop(PUT_A), drop(STAGE_B), drop(PUT_B));
}
END_TEST

static void overwrite_the_grid(void)
{
    s.arguments[GRID].reads = nullptr;
    s.arguments[GRID].discards = true;
}

START_TEST(windows_must_be_filled_and_written_back)
{
    REFUSED("instruction 7: element [0][0][0] of buffer 1", drop(FILL_A));
    REFUSED("instruction 10: element [7]", s.code[FILL_B].box = line(HALF, LENGTH - 1));
    REFUSED("instruction 7: element [0][0][0] of buffer 1", drop(BACK_A));
    ACCEPTED(overwrite_the_grid(), drop(FILL_A));
    REFUSED("instruction 15: element [4]", overwrite_the_grid(), drop(FILL_B), drop(BACK_B));
    REFUSED("instruction 7: element [0]", swap(FILL_A, BACK_A));
}
END_TEST

static void share_bytes(void)
{
    s.stores[WINDOW_B].offset -= ELEMENT;
}

/* The first window is filled before the loop, and written back after it. */
static void keep_a_window(void)
{
    swap(BEFORE, FILL_A);
    swap(AFTER, BACK_A);
}

START_TEST(windows_must_take_turns_in_their_bytes)
{
    REFUSED("9 races with 7", share_bytes());
    REFUSED("9 races with 7", s.machine.devices[0].lanes_share_allocations = false);
    ACCEPTED(share_bytes(), serialise(&s.lowered));
    REFUSED("store 1 at instruction 12: element [0]", share_bytes(), swap(BACK_A, FILL_B));
    ACCEPTED(keep_a_window());
    REFUSED("store 1 at instruction 12", keep_a_window(), share_bytes());
    REFUSED("instruction 14: element [0]", keep_a_window(), drop(AFTER));
    REFUSED("store 1 at the end", keep_a_window(), drop(AFTER),
            s.plain.instructions.count = PLAIN_GET, s.lowered.instructions.count = GET_A);
}
END_TEST

/* Both windows hold the whole grid, and each piece writes all over it. */
static void write_everywhere(void)
{
    s.arguments[GRID].reads = s.arguments[GRID].writes = s.footprints[ALL];
    for (uint32_t i = WINDOW_A; i <= WINDOW_B; i++)
        s.stores[i] = (struct store){STORE_WINDOW, .buffer = GRID, .end_row = LENGTH,
                                     .bytes = WHOLE_BYTES, .arena = ARENA};
    s.code[FILL_A].box = s.code[BACK_A].box = s.code[FILL_B].box = s.code[BACK_B].box =
        line(0, LENGTH);
    serialise(&s.lowered);
}

/* The first piece reads the grid through the second window too. */
static void pass_the_grid_twice(size_t offset)
{
    write_everywhere();
    s.machine.devices[0].memory_bytes = s.machine.devices[0].largest_allocation = UINT64_MAX;
    s.stores[ARENA].bytes *= 2;
    s.stores[WINDOW_B].offset = offset;
    s.arguments[SOURCE].buffer = GRID;
    s.windows[SOURCE] = WINDOW_B;
}

START_TEST(only_accumulating_pieces_may_write_the_same_elements)
{
    REFUSED("10 writes the same elements as an earlier piece", write_everywhere());
    ACCEPTED(write_everywhere(), s.arguments[GRID].accumulates = true);
    REFUSED("instruction 10: element [0]", write_everywhere(), s.arguments[GRID].accumulates = true,
            drop(BACK_A));
    REFUSED("windows that share bytes", pass_the_grid_twice(WHOLE_BYTES - ELEMENT));
    REFUSED("in two windows", pass_the_grid_twice(WHOLE_BYTES));
}
END_TEST

/* With no loop between them, half of the download goes ahead of half of the upload. */
static void interleave_the_transfers(void)
{
    s.plain_code[PLAIN_LOOP] = s.plain_code[PLAIN_GET];
    s.plain_code[PLAIN_LOOP].wait_count = 0;
    add_wait(&s.plain, PLAIN_LOOP, PLAIN_PUT);
    s.plain.instructions.count = 2;
    s.code[BEFORE] = s.code[GET_A];
    s.code[LOOP] = s.code[GET_B];
    s.lowered.instructions.count = LOOP + 1;
    swap(PUT_B, BEFORE);
    swap(STAGE_B, PUT_B);
}

static void make_the_wait_explicit(uint32_t waiter)
{
    s.plain_waits[s.plain_code[waiter].first_wait].cause = CAUSE_EXPLICIT;
}

START_TEST(pieces_must_keep_the_order_that_the_user_sees)
{
    char *const input = s.host[0];
    ACCEPTED(interleave_the_transfers());
    ACCEPTED(interleave_the_transfers(), s.stores[OUTPUT].host = input);
    REFUSED("2 goes ahead of 3", interleave_the_transfers(), s.stores[OUTPUT].host = input + 1);
    REFUSED("2 goes ahead of 3", interleave_the_transfers(), make_the_wait_explicit(PLAIN_LOOP));
    ACCEPTED(make_the_wait_explicit(PLAIN_GET), serialise(&s.lowered));
    REFUSED("14 has lost its explicit edge from 10", make_the_wait_explicit(PLAIN_GET));
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("lowered");
    TCase *const tests = tcase_create("lowered");
    tcase_add_loop_test(tests, every_wait_of_the_sample_is_needed, 0, COUNT_OF(sample_edges));
    tcase_add_test(tests, memory_must_suffice);
    tcase_add_test(tests, windows_must_be_well_formed);
    tcase_add_test(tests, copies_must_suit_their_lanes);
    tcase_add_test(tests, pieces_must_tile_the_plain_instructions);
    tcase_add_test(tests, windows_must_be_filled_and_written_back);
    tcase_add_test(tests, windows_must_take_turns_in_their_bytes);
    tcase_add_test(tests, only_accumulating_pieces_may_write_the_same_elements);
    tcase_add_test(tests, pieces_must_keep_the_order_that_the_user_sees);
    suite_add_tcase(suite, tests);
    return suite;
}
