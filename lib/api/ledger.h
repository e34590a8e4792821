/* A context's book of measurements, and its copy in the cache's folder. The caller holds the
 * context's lock. All zeros is a ledger that has not been read yet. */
#ifndef CLDAG_API_LEDGER_H
#define CLDAG_API_LEDGER_H

#include "machine/book.h"

struct ledger {
    struct book book;
    bool is_read, has_news;
    bool is_shared; /* with other ranks, so it takes in nothing that they do not */
    bool is_saved_elsewhere;
    int64_t saved_at;
    double run_seconds;      /* of all runs */
    uint64_t timed_commands; /* in them */
};

struct book *ledger_book(struct ledger *ledger);

/* The saved book, for the caller to free; or NULL. */
char *ledger_load(size_t *size);

/* Starts a new ledger from such bytes, as every rank does. */
void ledger_share(struct ledger *ledger, const char *bytes, size_t size, bool saves);

/* Whether the time that timing commands has cost is still small beside that of the runs. */
bool ledger_can_afford_timing(const struct ledger *ledger);

/* Saves the news, at most about once a second: a program need not free its context. */
void ledger_save_soon(struct ledger *ledger);

void ledger_close(struct ledger *ledger);

#endif
