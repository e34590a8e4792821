/* The scheduler's small structures: agendas, shelves and blocks. */
#include "compile/lower/shelf.h"
#include "compile/place/agenda.h"
#include "geometry/blocks.h"
#include "support/random.h"
#include "support/suite.h"

START_TEST(an_agenda_fills_gaps_and_books_nothing_twice)
{
    enum { BOOKINGS = 500, UNIT = 500 };
    struct agenda agenda = {};
    struct gap booked[BOOKINGS];
    uint64_t state = 1;
    int in_gaps = 0;
    for (int i = 0; i < BOOKINGS; i++) {
        const int64_t ready = (int64_t)UNIT * random_between(&state, 0, 40 * i);
        const int64_t duration = (int64_t)UNIT * random_between(&state, 1, 12);
        const int64_t start = agenda_find(&agenda, ready, duration);
        ck_assert_int_ge(start, ready);
        for (int j = 0; j < i; j++)
            if (booked[j].begin < start + duration && start < booked[j].end)
                ck_abort_msg("booking %d overlaps booking %d", i, j);
        in_gaps += start < agenda.end;
        booked[i] = (struct gap){start, start + duration};
        agenda_book(&agenda, start, start + duration);
    }
    ck_assert_int_gt(in_gaps, BOOKINGS / 2);
}
END_TEST

/* Gives the address. */
static size_t shelve(struct shelf *shelf, size_t bytes, uint32_t now, uint32_t next_use)
{
    struct shelf_place place;
    ck_assert(shelf_find(shelf, bytes, now, &place));
    ASSERT_OK(shelf_put(shelf, &place, bytes, now));
    shelf_at(shelf, place.address)->last_use = now;
    shelf_at(shelf, place.address)->next_use = next_use;
    return place.address;
}

START_TEST(a_shelf_displaces_what_is_needed_last)
{
    struct shelf shelf = {.bytes = 300, .arena_bytes = 300};
    shelve(&shelf, 100, 1, 20);
    const size_t latest = shelve(&shelf, 100, 2, 40);
    const size_t next_latest = shelve(&shelf, 100, 3, 30);
    ck_assert_uint_eq(shelve(&shelf, 100, 4, 10), latest);
    ck_assert_uint_eq(shelve(&shelf, 100, 5, 10), next_latest);
    ARRAY_FREE(&shelf.windows);
}
END_TEST

START_TEST(a_shelf_spares_windows_in_use_and_keeps_each_in_one_arena)
{
    struct shelf shelf = {.bytes = 200, .arena_bytes = 100};
    struct shelf_place place;
    ck_assert(!shelf_find(&shelf, 101, 1, &place));
    ck_assert_uint_eq(shelve(&shelf, 60, 1, NEVER), 0);
    ck_assert_uint_eq(shelve(&shelf, 60, 1, NEVER), 100);
    ck_assert(!shelf_find(&shelf, 60, 1, &place));
    ck_assert(shelf_find(&shelf, 60, 2, &place));
    ARRAY_FREE(&shelf.windows);
}
END_TEST

START_TEST(blocks_tile_their_box_within_the_limit)
{
    const struct box whole = {{2, 1, 3}, {7, 5, 10}};
    for (int64_t limit = 1; limit <= box_volume(&whole) + 1; limit++) {
        const struct blocks blocks = blocks_of(&whole, limit);
        int64_t volume = 0;
        bool is_sound = true;
        for (int64_t i = 0; i < blocks.count; i++) {
            const struct box block = blocks_at(&blocks, i);
            volume += box_volume(&block);
            is_sound &= !box_is_empty(&block) && box_volume(&block) <= limit &&
                        box_contains(&whole, &block);
            for (int64_t j = 0; j < i; j++) {
                const struct box earlier = blocks_at(&blocks, j);
                is_sound &= !box_overlaps(&earlier, &block);
            }
        }
        ck_assert(is_sound);
        ck_assert_int_eq(volume, box_volume(&whole));
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("parts");
    TCase *const tests = tcase_create("parts");
    tcase_add_test(tests, an_agenda_fills_gaps_and_books_nothing_twice);
    tcase_add_test(tests, a_shelf_displaces_what_is_needed_last);
    tcase_add_test(tests, a_shelf_spares_windows_in_use_and_keeps_each_in_one_arena);
    tcase_add_test(tests, blocks_tile_their_box_within_the_limit);
    suite_add_tcase(suite, tests);
    return suite;
}
