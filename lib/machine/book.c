#include "machine/book.h"

#include <math.h>
#include <stdlib.h>

#define HASH_NONFATAL_OOM 1
#define HASH_FUNCTION(key, length, hash) ((hash) = (unsigned)*(const uint64_t *)(key))
#include <uthash.h>

/* As it is stored. */
struct record {
    uint64_t subject;
    struct readings readings;
};

/* Listed from the least recently measured. */
struct book_entry {
    struct record record;
    uint64_t uses;
    bool is_own; /* measured by this process */
    UT_hash_handle hh;
};

static struct book_entry *find(const struct book *book, uint64_t subject)
{
    struct book_entry *entry;
    HASH_FIND(hh, book->entries, &subject, sizeof subject, entry);
    return entry;
}

static void unlist(struct book *book, struct book_entry *entry)
{
    HASH_DEL(book->entries, entry);
}

/* Moves or adds a subject to the end of the list. NULL without memory. */
static struct book_entry *renew(struct book *book, uint64_t subject)
{
    struct book_entry *entry = find(book, subject);
    if (!entry && HASH_COUNT(book->entries) == BOOK_SUBJECT_LIMIT)
        entry = book->entries;
    if (entry)
        unlist(book, entry);
    else if (!(entry = calloc(1, sizeof *entry)))
        return nullptr;
    if (entry->record.subject != subject)
        *entry = (struct book_entry){.record.subject = subject};
    HASH_ADD(hh, book->entries, record.subject, sizeof subject, entry);
    if (entry->hh.tbl)
        return entry;
    free(entry);
    return nullptr;
}

const struct readings *book_find(const struct book *book, uint64_t subject)
{
    const struct book_entry *const entry = book ? find(book, subject) : nullptr;
    return entry && entry->record.readings.count > 0 ? &entry->record.readings : nullptr;
}

static bool is_usable(double value)
{
    return value > 1e-30 && value < 1e30;
}

void book_add(struct book *book, uint64_t subject, double value)
{
    struct book_entry *const entry = is_usable(value) ? renew(book, subject) : nullptr;
    if (!entry)
        return;
    struct readings *const readings = &entry->record.readings;
    memmove(readings->values + 1, readings->values, (READINGS_KEPT - 1) * sizeof(float));
    readings->values[0] = (float)value;
    readings->count += readings->count < READINGS_KEPT;
    entry->is_own = true;
}

void book_forget(struct book *book, uint64_t subject)
{
    struct book_entry *const entry = find(book, subject);
    if (entry) {
        entry->record.readings.count = 0;
        entry->is_own = true;
    }
}

uint64_t book_count_use(struct book *book, uint64_t subject)
{
    struct book_entry *entry = find(book, subject);
    if (!entry)
        entry = renew(book, subject);
    return entry ? ++entry->uses : 0;
}

uint64_t book_uses(const struct book *book, uint64_t subject)
{
    const struct book_entry *const entry = find(book, subject);
    return entry ? entry->uses : 0;
}

double readings_median(const struct readings *readings)
{
    float median = INFINITY;
    for (uint32_t i = 0; i < readings->count; i++) {
        uint32_t at_most = 0;
        for (uint32_t j = 0; j < readings->count; j++)
            at_most += readings->values[j] <= readings->values[i];
        if (2 * at_most >= readings->count)
            median = fminf(median, readings->values[i]);
    }
    return median;
}

double readings_least(const struct readings *readings)
{
    float least = INFINITY;
    for (uint32_t i = 0; i < readings->count; i++)
        least = fminf(least, readings->values[i]);
    return least;
}

bool book_write(const struct book *book, char **bytes, size_t *size)
{
    struct record *const records = calloc(HASH_COUNT(book->entries) + 1, sizeof *records);
    if (!records)
        return false;
    size_t count = 0;
    for (const struct book_entry *entry = book->entries; entry; entry = entry->hh.next)
        if (entry->record.readings.count > 0)
            records[count++] = entry->record;
    *bytes = (char *)records;
    *size = count * sizeof *records;
    return true;
}

static bool is_sound(const struct readings *readings)
{
    bool is = readings->count <= READINGS_KEPT;
    for (uint32_t i = 0; is && i < readings->count; i++)
        is = is_usable(readings->values[i]);
    return is;
}

/* Others' subjects are taken only while there is room, so they never push out this process's. */
void book_read(struct book *book, const char *bytes, size_t size)
{
    struct record record;
    for (size_t at = 0; size - at >= sizeof record; at += sizeof record) {
        memcpy(&record, bytes + at, sizeof record);
        struct book_entry *entry = find(book, record.subject);
        if (!entry && HASH_COUNT(book->entries) < BOOK_SUBJECT_LIMIT)
            entry = renew(book, record.subject);
        if (entry && !entry->is_own && is_sound(&record.readings))
            entry->record = record;
    }
}

void book_free(struct book *book)
{
    struct book_entry *entry = book->entries;
    HASH_CLEAR(hh, book->entries);
    while (entry) {
        struct book_entry *const next = entry->hh.next;
        free(entry);
        entry = next;
    }
}
