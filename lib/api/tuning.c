#include "api/tuning.h"

#include "base/hash.h"

#include <math.h>

/* Of the costs' drift, and of the difference between two trials. */
static constexpr double FIRST_TOLERANCE = 0.02;
static constexpr double LONE_TOLERANCE = 0.25;
static constexpr double TOLERANCE_GROWTH = 1.3;
static constexpr double NOISE_DECAY = 0.7;
/* A device that is predicted to be up to this much slower gets a trial. */
static constexpr double MODEL_ERROR = 1.3;
static constexpr double NEGLIGIBLE_TIMING = 1e-3; /* seconds of a run for each timed command */
static constexpr double FREE_PLANNING = 1e-3;     /* seconds */

static constexpr double BUILD_SECONDS = 0.3;
static constexpr double CACHED_BUILD_SECONDS = 0.02;

enum { TRIAL_RUNS = 3, FIRST_RETRIAL = 64 };

cldag_status tuning_begin(struct tuning *tuning, const struct plan *plan,
                          const struct machine *machine)
{
    const struct costs *const costs = &plan->costs;
    TRY(costs_copy_values(costs, machine, costs->values, &tuning->cost_values));
    uint64_t hash = hash_bytes(costs->shape, &costs->host_bytes, sizeof costs->host_bytes);
    ARRAY_EACH (const struct cost_class, cost_class, &costs->classes)
        hash = hash_bytes(hash ^ cost_class->subject, &cost_class->executions, sizeof(double));
    for (uint32_t i = 0; i < machine->device_count; i++) {
        const struct device *const device = &machine->devices[i];
        const uint64_t facts[] = {device->model, device->domain, device->island,
                                  device->memory_bytes, machine->split};
        hash = hash_bytes(hash, facts, sizeof facts);
    }
    tuning->fingerprint = hash;
    return CLDAG_OK;
}

static void drop_anchor(struct tuning *tuning)
{
    region_maps_free(tuning->anchor, tuning->anchor_count);
    tuning->anchor = nullptr;
}

void tuning_clear(struct tuning *tuning)
{
    drop_anchor(tuning);
    free(tuning->cost_values);
    *tuning = (struct tuning){};
}

/* Only shares between devices are sensitive to small changes. Costs that converge drift less with
 * each plan. Where they do not, the drift is taken for noise, and for a while as much is ignored.
 */
static bool heed_drift(struct tuning *tuning, const struct plan *plan, double drift)
{
    const double tolerance =
        (device_set_count(&plan->kernel_devices) > 1 ? FIRST_TOLERANCE : LONE_TOLERANCE) *
        pow(TOLERANCE_GROWTH, tuning->replans);
    if (drift <= fmax(tolerance, tuning->noise)) {
        tuning->noise *= NOISE_DECAY;
        tuning->last_drift = 0;
        return false;
    }
    if (drift > tuning->last_drift / 2)
        tuning->noise = TOLERANCE_GROWTH * fmin(drift, tuning->last_drift);
    tuning->last_drift = drift;
    return true;
}

/* With one device, costs decide only about lanes and merges. */
static bool costs_matter(const struct costs *costs, const struct machine *machine, double *values,
                         bool merges)
{
    struct costs measured = *costs;
    measured.values = values;
    return machine->device_count > 1 || merges || costs_want_lanes(&measured, machine);
}

/* Planning again waits until running has taken as long as planning did. */
static cldag_status review_costs(struct tuning *tuning, const struct plan *plan,
                                 const struct machine *machine, const struct book *book,
                                 bool *has_changed)
{
    const struct costs *const costs = &plan->costs;
    if (!tuning->has_news || tuning->run_seconds + FREE_PLANNING < tuning->planning_seconds)
        return CLDAG_OK;
    double *values;
    TRY(costs_look_up(costs, machine, book, &values));
    tuning->has_news = false;
    *has_changed =
        heed_drift(tuning, plan, costs_drift(costs, machine, values)) &&
        (costs_matter(costs, machine, values, tuning->merges) || costs_want_lanes(costs, machine));
    free(*has_changed ? tuning->cost_values : values);
    if (*has_changed) {
        tuning->cost_values = values;
        tuning->replans++;
    }
    return CLDAG_OK;
}

/* Its uses count the runs, and it has a reading if the work has ever been merged. */
static uint64_t merging_subject(const struct tuning *tuning)
{
    return ~tuning->fingerprint;
}

/* Planning a node takes about as long as launching it, so only loops repay merging in a first run.
 */
static cldag_status review_merging(struct tuning *tuning, const struct plan *plan,
                                   const struct machine *machine, const struct book *book,
                                   bool *has_changed)
{
    const uint64_t runs = book_uses(book, merging_subject(tuning));
    if (machine->merge != MERGE_AUTO || tuning->merges ||
        device_set_is_empty(&plan->kernel_devices) || runs < tuning->merge_review)
        return CLDAG_OK;
    struct costs costs = plan->costs;
    TRY(costs_look_up(&costs, machine, book, &costs.values));
    const uint32_t device = device_set_next(&plan->kernel_devices, 0);
    const double saving = costs_merging(&costs, machine, device, false);
    const double owed =
        (book_find(book, merging_subject(tuning)) ? CACHED_BUILD_SECONDS : BUILD_SECONDS) -
        costs_merging(&costs, machine, device, true) - saving * (double)runs;
    tuning->merges = *has_changed = owed <= 0;
    tuning->merge_review = runs + (uint64_t)fmin(fmax(ceil(owed / saving), 1), (double)runs + 1);
    free(tuning->merges ? tuning->cost_values : costs.values);
    if (tuning->merges)
        tuning->cost_values = costs.values;
    return CLDAG_OK;
}

/* A trial among ranks would bring all the data to one of them. */
static bool holds_trials(const struct machine *machine)
{
    return machine->device_count > 1 && machine->split != SPLIT_ALWAYS && machine->rank_count < 2;
}

static uint64_t trial_subject(const struct tuning *tuning, uint32_t lone_device)
{
    return hash_number(tuning->fingerprint + tuning->merges, lone_device);
}

/* 0 until the trial is over. */
static double trial_seconds(const struct tuning *tuning, const struct book *book,
                            uint32_t lone_device)
{
    const struct readings *const readings = book_find(book, trial_subject(tuning, lone_device));
    return readings && readings->count >= TRIAL_RUNS ? readings_least(readings) : 0;
}

/* The first of each model that has the memory, unless the compiler has chosen such a one alone. */
static device_set find_rivals(const struct tuning *tuning, const struct plan *plan,
                              const struct machine *machine)
{
    const bool is_alone = tuning->lone_device == 0 && device_set_count(&plan->kernel_devices) == 1;
    device_set rivals = is_alone ? plan->kernel_devices : (device_set){};
    for (uint32_t device = 0; device < machine->device_count; device++) {
        bool is_new = true;
        DEVICE_SET_EACH (other, &rivals)
            is_new &= machine->devices[other].model != machine->devices[device].model;
        if (is_new)
            device_set_add(&rivals, device);
    }
    if (is_alone)
        device_set_remove(&rivals, device_set_next(&plan->kernel_devices, 0));
    return rivals;
}

static uint32_t choose_lone_device(const struct tuning *tuning, const struct plan *plan,
                                   const struct machine *machine, const struct book *book)
{
    uint32_t best = 0;
    double best_seconds = trial_seconds(tuning, book, 0);
    if (best_seconds == 0)
        return 0;
    if (tuning->lone_device && trial_seconds(tuning, book, tuning->lone_device) == 0)
        return tuning->lone_device;
    double least_predicted = INFINITY;
    for (uint32_t device = 0; device < machine->device_count; device++)
        least_predicted = fmin(least_predicted, costs_alone(&plan->costs, machine, device));
    const device_set rivals = find_rivals(tuning, plan, machine);
    DEVICE_SET_EACH (device, &rivals) {
        const double seconds = trial_seconds(tuning, book, device + 1);
        if (seconds == 0 &&
            costs_alone(&plan->costs, machine, device) -
                    (tuning->merges ? costs_merging(&plan->costs, machine, device, false) : 0) <
                MODEL_ERROR * fmin(best_seconds, MODEL_ERROR * least_predicted) &&
            plan_fits_alone(plan, &machine->devices[device]))
            return device + 1;
        if (seconds > 0 && seconds < best_seconds) {
            best = device + 1;
            best_seconds = seconds;
        }
    }
    /* The first switch only starts a trial, and each later one has to gain twice as much. */
    const double margin = FIRST_TOLERANCE / 2 * pow(2, tuning->switches);
    return best_seconds * (1 + margin) < trial_seconds(tuning, book, tuning->lone_device)
               ? best
               : tuning->lone_device;
}

cldag_status tuning_review(struct tuning *tuning, const struct plan *plan,
                           const struct machine *machine, const struct book *book,
                           bool *has_changed)
{
    *has_changed = false;
    TRY(review_costs(tuning, plan, machine, book, has_changed));
    if (!*has_changed)
        TRY(review_merging(tuning, plan, machine, book, has_changed));
    const bool is_settled = tuning->runs == 0 || tuning->runs_since_change >= TRIAL_RUNS;
    if (!*has_changed && is_settled && holds_trials(machine) && !plan->has_pins &&
        !device_set_is_empty(&plan->kernel_devices)) {
        const uint32_t chosen = choose_lone_device(tuning, plan, machine, book);
        *has_changed = chosen != tuning->lone_device;
        tuning->switches += *has_changed;
        tuning->lone_device = chosen;
    }
    if (*has_changed) {
        drop_anchor(tuning);
        tuning->runs_since_change = 0;
        tuning->planning_seconds = tuning->run_seconds = 0;
    }
    return CLDAG_OK;
}

/* The count is the work's, not the graph's, since some programs build the graph anew for each run.
 */
bool tuning_wants_timing(const struct tuning *tuning, struct ledger *ledger)
{
    const uint64_t uses =
        book_count_use(ledger_book(ledger), trial_subject(tuning, tuning->lone_device));
    return ((uses & (uses - 1)) == 0 || tuning->timings_due > 0 ||
            (tuning->runs > 0 && tuning->runs_since_change == 0)) &&
           ledger_can_afford_timing(ledger);
}

/* Without new costs, a trial would blame the split for a device that has become slow. */
static void watch_for_slowdown(struct tuning *tuning, const struct run_outcome *outcome)
{
    if (outcome->timed_commands > 0) {
        tuning->timings_due -= tuning->timings_due > 0;
        tuning->timed_seconds = outcome->typical_seconds;
    } else if (tuning->timed_seconds > 0 &&
               outcome->typical_seconds > MODEL_ERROR * tuning->timed_seconds + NEGLIGIBLE_TIMING) {
        tuning->timings_due = READINGS_KEPT / 2 + 1;
    }
}

/* The compiler's choice may have lost its trial to some passing load, so it gets another now and
 * then. The runs alone are counted in the book, since they may be those of many short processes. */
static void age_verdict(struct tuning *tuning, struct ledger *ledger)
{
    const uint64_t subject = ~trial_subject(tuning, tuning->lone_device);
    const struct readings *const counted = book_find(&ledger->book, subject);
    const uint64_t runs = counted ? (uint64_t)counted->values[0] + 1 : 1;
    book_add(&ledger->book, subject, (double)runs);
    if (runs >= FIRST_RETRIAL && (runs & (runs - 1)) == 0 && __builtin_ctzll(runs) % 2 == 0) {
        book_forget(&ledger->book, trial_subject(tuning, 0));
        tuning->switches = 0;
    }
    ledger->has_news = true;
}

void tuning_record(struct tuning *tuning, const struct machine *machine, struct ledger *ledger,
                   const struct run_outcome *outcome)
{
    const bool is_on_trial =
        holds_trials(machine) && trial_seconds(tuning, &ledger->book, tuning->lone_device) == 0;
    book_count_use(&ledger->book, merging_subject(tuning));
    if (tuning->merges && tuning->runs_since_change == 0)
        book_add(&ledger->book, merging_subject(tuning), 1);
    if (machine->device_count > 1)
        watch_for_slowdown(tuning, outcome);
    if (tuning->lone_device)
        age_verdict(tuning, ledger);
    tuning->runs++;
    tuning->runs_since_change++;
    tuning->run_seconds += outcome->seconds;
    tuning->has_news |= outcome->timed_commands > 0;
    ledger->run_seconds += outcome->seconds;
    ledger->timed_commands += outcome->timed_commands;
    const double slowed = fmax(outcome->timed_commands, (double)outcome->observed_commands);
    if (holds_trials(machine) && outcome->seconds >= NEGLIGIBLE_TIMING * slowed)
        book_add(&ledger->book, trial_subject(tuning, tuning->lone_device),
                 outcome->typical_seconds);
    if (outcome->timed_commands > 0 || is_on_trial) {
        ledger->has_news = true;
        ledger_save_soon(ledger);
    }
}
