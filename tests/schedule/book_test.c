/* The book of measurements. */
#include "machine/book.h"
#include "support/random.h"
#include "support/suite.h"

#include <math.h>
#include <stdlib.h>

static void merge(struct book *into, const struct book *from)
{
    char *bytes;
    size_t size;
    ck_assert(book_write(from, &bytes, &size));
    book_read(into, bytes, size);
    free(bytes);
}

START_TEST(only_the_latest_usable_readings_count)
{
    static const double unusable[] = {0, -1, NAN, INFINITY, 1e300, 1e-300};
    struct book book = {};
    for (size_t i = 0; i < sizeof unusable / sizeof *unusable; i++)
        book_add(&book, 1, unusable[i]);
    ck_assert(!book_find(&book, 1) && !book_find(nullptr, 1));
    book_add(&book, 1, 1);
    book_add(&book, 1, 100);
    ck_assert_double_eq(readings_median(book_find(&book, 1)), 1);
    for (int value = 5; value < 9; value++)
        book_add(&book, 1, value);
    ck_assert_double_eq(readings_median(book_find(&book, 1)), 7);
    ck_assert_double_eq(readings_least(book_find(&book, 1)), 5);
    book_free(&book);
}
END_TEST

START_TEST(a_full_book_forgets_the_least_recently_measured)
{
    struct book book = {};
    for (uint64_t subject = 0; subject < BOOK_SUBJECT_LIMIT; subject++)
        book_add(&book, subject, 1);
    book_add(&book, 0, 1);
    book_add(&book, BOOK_SUBJECT_LIMIT, 2);
    ck_assert(book_find(&book, 0) && !book_find(&book, 1) && book_find(&book, 2));
    ck_assert_uint_eq(book_find(&book, BOOK_SUBJECT_LIMIT)->count, 1);

    struct book other = {};
    book_add(&other, 1, 1);
    merge(&book, &other);
    ck_assert(!book_find(&book, 1) && book_find(&book, 2));
    book_free(&book);
    book_free(&other);
}
END_TEST

START_TEST(merging_keeps_what_this_process_measured)
{
    struct book ours = {}, theirs = {};
    book_add(&ours, 1, 10);
    ck_assert_uint_eq(book_count_use(&ours, 2), 1);
    book_add(&theirs, 1, 20);
    book_add(&theirs, 2, 30);
    merge(&ours, &theirs);
    book_add(&theirs, 2, 3);
    merge(&ours, &theirs);
    ck_assert_double_eq(readings_median(book_find(&ours, 1)), 10);
    ck_assert_double_eq(readings_median(book_find(&ours, 2)), 3);
    ck_assert_uint_eq(book_count_use(&ours, 2), 2);
    ck_assert_uint_eq(book_count_use(&theirs, 2), 1);
    book_free(&ours);
    book_free(&theirs);
}
END_TEST

START_TEST(bad_bytes_give_no_bad_reading)
{
    enum { SUBJECTS = 8 };
    struct book sound = {};
    for (uint64_t i = 0; i < (uint64_t)SUBJECTS * READINGS_KEPT; i++)
        book_add(&sound, i % SUBJECTS, 1);
    uint64_t state = 0;
    for (int trial = 0; trial < 500; trial++) {
        struct book book = {};
        char *bytes;
        size_t size;
        ck_assert(book_write(&sound, &bytes, &size));
        for (int i = 0; i < 20; i++)
            bytes[random_between(&state, 0, (int)size - 1)] =
                (char)random_between(&state, -128, 127);
        book_read(&book, bytes, (size_t)random_between(&state, 0, (int)size));
        for (uint64_t subject = 0; subject < SUBJECTS; subject++) {
            const struct readings *const found = book_find(&book, subject);
            ck_assert(!found || (found->count <= READINGS_KEPT && readings_least(found) > 0 &&
                                 isfinite(readings_median(found))));
        }
        free(bytes);
        book_free(&book);
    }
    book_free(&sound);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("book");
    TCase *const tests = tcase_create("book");
    tcase_add_test(tests, only_the_latest_usable_readings_count);
    tcase_add_test(tests, a_full_book_forgets_the_least_recently_measured);
    tcase_add_test(tests, merging_keeps_what_this_process_measured);
    tcase_add_test(tests, bad_bytes_give_no_bad_reading);
    suite_add_tcase(suite, tests);
    return suite;
}
