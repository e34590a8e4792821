/* Decides when a graph's runs are timed, and when what they show calls for a new plan.
 *
 * All of a graph's plans use one set of costs, so that they agree on where data should lie. That
 * set is replaced when the measured costs have drifted from it. And since the model can be wrong,
 * whole runs are timed too: one device alone gets a trial if it might be quicker, and the winner
 * stays. Each change raises the bar for the next, so a graph settles.
 *
 * Launches are merged once the runs so far could have saved the time of a build that way. */
#ifndef CLDAG_API_TUNING_H
#define CLDAG_API_TUNING_H

#include "api/ledger.h"
#include "plan/plan.h"

/* All zeros is that of a graph that has no plan. */
struct tuning {
    double *cost_values;
    /* Where the data lay for the first plan that was made as repeated. Later ones are placed as if
     * it still did, or each might leave it in a new way that needs yet another plan. */
    struct region_map *anchor;
    size_t anchor_count;
    uint32_t lone_device; /* plus one; 0 for the compiler's choice */
    uint64_t fingerprint; /* of the work and the machine */
    bool merges;
    uint64_t merge_review; /* the number of runs at which to ask about that again */
    uint32_t replans, switches;
    double last_drift, noise; /* see heed_drift */
    uint64_t runs, runs_since_change;
    double timed_seconds; /* of the latest run that was timed */
    uint32_t timings_due; /* after a run that took much longer than that */
    bool has_news;        /* the book has changed since its costs were last compared */
    double planning_seconds, run_seconds; /* since the last change */
};

/* Takes the costs of a graph's first plan. */
cldag_status tuning_begin(struct tuning *tuning, const struct plan *plan,
                          const struct machine *machine);

/* `plan` is the latest. If this sets `has_changed`, the graph's plans are out of date. */
cldag_status tuning_review(struct tuning *tuning, const struct plan *plan,
                           const struct machine *machine, const struct book *book,
                           bool *has_changed);

/* Counts a run that is about to start, and says whether to time some of its commands. */
bool tuning_wants_timing(const struct tuning *tuning, struct ledger *ledger);

/* `seconds` are scaled to the plan's expected number of commands in `typical_seconds`. */
struct run_outcome {
    double seconds, typical_seconds;
    uint32_t timed_commands;
    uint64_t observed_commands; /* for a report, which slows a run as timing does */
};
void tuning_record(struct tuning *tuning, const struct machine *machine, struct ledger *ledger,
                   const struct run_outcome *outcome);

void tuning_clear(struct tuning *tuning);

#endif
