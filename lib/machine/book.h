/* The latest measurements of each subject, which is known only by a hash. All zeros is an empty
 * book. It forgets the subjects that were least recently measured, and anything that it lacks the
 * memory for. */
#ifndef CLDAG_MACHINE_BOOK_H
#define CLDAG_MACHINE_BOOK_H

#include <stddef.h>
#include <stdint.h>

enum { BOOK_SUBJECT_LIMIT = 8192, READINGS_KEPT = 5 };

struct readings {
    uint32_t count;
    float values[READINGS_KEPT]; /* above 0, the latest first */
};

struct book {
    struct book_entry *entries;
};

/* NULL if there are none. `book` may be NULL. */
const struct readings *book_find(const struct book *book, uint64_t subject);

/* Passes over a value that is not positive and finite. */
void book_add(struct book *book, uint64_t subject, double value);

/* Leaves a subject with no readings. */
void book_forget(struct book *book, uint64_t subject);

/* Counts a use of a subject in this process, and gives the number so far. */
uint64_t book_count_use(struct book *book, uint64_t subject);
uint64_t book_uses(const struct book *book, uint64_t subject);

/* Of an even number, the lower: disturbances only ever add time. */
double readings_median(const struct readings *readings);
double readings_least(const struct readings *readings);

/* The caller frees `bytes`. False without memory. */
bool book_write(const struct book *book, char **bytes, size_t *size);

/* Takes from what book_write gave the subjects that this process has not measured itself. */
void book_read(struct book *book, const char *bytes, size_t size);

void book_free(struct book *book);

#endif
