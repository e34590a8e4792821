/* Whatever bytes are stored as costs, they give only usable readings, displace none that this
 * process made, and are stored again as they were taken. It writes the folder `cache`. */
#include "fuzz/fuzz.h"

#include "api/ledger.h"
#include "cache/store.h"

#include <math.h>

enum { OWN_SUBJECT = 1 };
static constexpr float OWN_READING = 42;

static void store(const uint8_t *data, size_t size)
{
    struct cache_folder folder;
    MUST(setenv("CLDAG_CACHE", "cache", 1) == 0 && cache_folder_find(&folder));
    cache_save(&folder, cache_key_of_costs(), (const char *)data, size);
}

static void check_subject(const struct book *before, const struct book *after, uint64_t subject)
{
    const struct readings *const readings = book_find(before, subject);
    const struct readings *const saved = book_find(after, subject);
    MUST(!readings == !saved);
    if (!readings)
        return;
    MUST(readings->count <= READINGS_KEPT && readings->count == saved->count);
    MUST(memcmp(readings->values, saved->values, saved->count * sizeof(float)) == 0);
    MUST(readings_least(readings) > 0 && readings_least(readings) <= readings_median(readings));
    MUST(isfinite(readings_median(readings)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct book expected = {};
    book_read(&expected, (const char *)data, size);
    book_add(&expected, OWN_SUBJECT, OWN_READING);

    struct ledger first = {.has_news = true};
    store(data, size);
    book_add(ledger_book(&first), OWN_SUBJECT, OWN_READING);
    ledger_close(&first);

    struct ledger second = {};
    const struct book *const saved = ledger_book(&second);
    MUST(book_find(saved, OWN_SUBJECT) && *book_find(saved, OWN_SUBJECT)->values == OWN_READING);
    for (size_t at = 0; at + sizeof(uint64_t) <= size; at += sizeof(uint64_t)) {
        uint64_t subject;
        memcpy(&subject, data + at, sizeof subject);
        check_subject(&expected, saved, subject);
    }
    ledger_close(&second);
    book_free(&expected);
    return 0;
}
