#include "api/ledger.h"

#include "base/clock.h"
#include "cache/store.h"

#include <stdlib.h>

static constexpr double TIMED_COMMAND_SECONDS = 25e-6;
static constexpr double TIMING_SHARE = 0.01;
static constexpr double TIMING_ALLOWANCE = 0.1; /* seconds */

char *ledger_load(size_t *size)
{
    struct cache_folder folder;
    return cache_folder_find(&folder) ? cache_load(&folder, cache_key_of_costs(), size) : nullptr;
}

static void read_saved(struct ledger *ledger)
{
    size_t size;
    char *const bytes = ledger_load(&size);
    if (bytes)
        book_read(&ledger->book, bytes, size);
    free(bytes);
}

void ledger_share(struct ledger *ledger, const char *bytes, size_t size, bool saves)
{
    book_read(&ledger->book, bytes, size);
    ledger->saved_at = clock_nanoseconds();
    ledger->is_read = ledger->is_shared = true;
    ledger->is_saved_elsewhere = !saves;
}

struct book *ledger_book(struct ledger *ledger)
{
    if (!ledger->is_read) {
        ledger->saved_at = clock_nanoseconds();
        read_saved(ledger);
    }
    ledger->is_read = true;
    return &ledger->book;
}

bool ledger_can_afford_timing(const struct ledger *ledger)
{
    return (double)ledger->timed_commands * TIMED_COMMAND_SECONDS <
           TIMING_ALLOWANCE + TIMING_SHARE * ledger->run_seconds;
}

/* Other processes may have added to the entry meanwhile. */
static void save(struct ledger *ledger)
{
    struct cache_folder folder;
    char *bytes;
    size_t size;
    if (ledger->has_news && !ledger->is_saved_elsewhere && cache_folder_find(&folder)) {
        if (!ledger->is_shared)
            read_saved(ledger);
        if (book_write(&ledger->book, &bytes, &size)) {
            cache_save(&folder, cache_key_of_costs(), bytes, size);
            free(bytes);
        }
    }
    ledger->has_news = false;
    ledger->saved_at = clock_nanoseconds();
}

void ledger_save_soon(struct ledger *ledger)
{
    if (clock_nanoseconds() - ledger->saved_at > NANOSECONDS_PER_SECOND)
        save(ledger);
}

void ledger_close(struct ledger *ledger)
{
    save(ledger);
    book_free(&ledger->book);
}
