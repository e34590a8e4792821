#include "run/check/checker.h"

#include "base/hash.h"
#include "run/check/probe.h"
#include "run/check/verdict.h"
#include "source/kernel.h"
#include "source/traits.h"

/* The guard tries no further probe after one whose run takes so long. */
static constexpr double SLOW_PROBE_SECONDS = 0.01;

/* A variant is a kernel with its footprints' texts, its sizes and its constants. The guard tries
 * each once, but only a few that differ in no text, and only so many of one kernel. */
enum level { LEVEL_KERNEL, LEVEL_TEXTS, LEVEL_VARIANT, LEVELS };
static const uint64_t most_guards[LEVELS] = {64, 4, 1};

/* A variant's subject of this level counts nothing: it is the set of probes that are still owed. */
enum { LEVEL_OWED = LEVELS + 1 };

struct likeness {
    uint64_t hashes[LEVELS];
};

void checker_init(struct checker *checker)
{
    checker->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

void checker_close(struct checker *checker)
{
    numbering_free(&checker->subjects);
    ARRAY_FREE(&checker->counts);
    pthread_mutex_destroy(&checker->lock);
}

bool checker_covers(const struct checker *checker, const struct plan *plan,
                    const struct instruction *instruction)
{
    const struct task *const task = &plan->tasks.items[instruction->task];
    const struct kernel *const kernel = task->kernel;
    if (checker->mode == CHECK_NONE || instruction->operation != OP_LAUNCH || !kernel ||
        kernel->is_built_in)
        return false;
    return checker->mode == CHECK_ALL || instruction->merge || instruction->is_piece ||
           !task->why_whole;
}

static struct likeness likeness_of(const struct plan *plan, const struct task *task)
{
    const uint64_t kernel = ((const struct kernel *)task->kernel)->hash;
    uint64_t texts = kernel;
    uint64_t rest = hash_bytes(hash_bytes(0, task->range, sizeof *task->range), task->local,
                               DIMENSIONS * sizeof *task->local);
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const struct task_argument *const argument = plan_argument(plan, task, i);
        const uint64_t declared[] = {footprint_wording(argument->reads),
                                     footprint_wording(argument->writes), argument->discards};
        texts = hash_bytes(texts, declared, sizeof declared);
        if (argument->buffer != NO_INDEX)
            rest =
                hash_bytes(rest, &plan->buffers.items[argument->buffer].extent, sizeof(struct box));
        else if (argument->value && !argument->is_variable)
            rest = hash_bytes(rest, argument->value, argument->size);
    }
    return (struct likeness){{kernel, texts, hash_number(texts, rest)}};
}

/* The count lasts until another subject is added. */
static cldag_status add_subject(struct checker *checker, unsigned level, uint64_t hash,
                                uint64_t **count)
{
    uint32_t number;
    bool is_new;
    TRY(ARRAY_RESERVE(&checker->counts, checker->counts.count + 1));
    TRY(numbering_get(&checker->subjects, level, hash, &number, &is_new));
    if (is_new)
        checker->counts.items[checker->counts.count++] = 0;
    *count = &checker->counts.items[number];
    return CLDAG_OK;
}

static cldag_status count_one(struct checker *checker, unsigned level, uint64_t hash)
{
    uint64_t *count;
    TRY(add_subject(checker, level, hash, &count));
    ++*count;
    return CLDAG_OK;
}

static uint64_t count_of(const struct checker *checker, unsigned level, uint64_t hash)
{
    uint32_t number;
    return numbering_find(&checker->subjects, level, hash, &number) ? checker->counts.items[number]
                                                                    : 0;
}

static bool is_new_variant(const struct checker *checker, const struct likeness *likeness)
{
    for (enum level level = 0; level < LEVELS; level++)
        if (count_of(checker, level, likeness->hashes[level]) >= most_guards[level])
            return false;
    return true;
}

/* The probes that would lie at a corner of the whole range, where kernels have special cases. */
static probe_set corners_of(const struct task *task, const struct box *items)
{
    bool is_first = true;
    bool is_last = true;
    for (int d = 0; d < DIMENSIONS; d++) {
        is_first &= items->begin[d] == task->range->begin[d];
        is_last &= items->end[d] == task->range->end[d];
    }
    return (probe_set)is_first << PROBE_FIRST_CORNER | (probe_set)is_last << PROBE_LAST_CORNER;
}

/* The first part to come is tried in its middle, and each corner by the part that has it. */
static probe_set guard_probes(const struct checker *checker, const struct plan *plan,
                              const struct instruction *member)
{
    const struct task *const task = &plan->tasks.items[member->task];
    if (((const struct kernel *)task->kernel)->traits & TRAIT_SIDE_EFFECTS)
        return 0;
    const struct likeness likeness = likeness_of(plan, task);
    const probe_set owed =
        is_new_variant(checker, &likeness)
            ? all_probes(QUICK_PROBES)
            : (probe_set)count_of(checker, LEVEL_OWED, likeness.hashes[LEVEL_VARIANT]);
    return owed & (1U << PROBE_MIDDLE | corners_of(task, &member->box));
}

/* A node's part has a subject of its own, whose count is of the executions that were let through.
 */
static uint64_t part_subject(const struct plan *plan, const struct instruction *launch)
{
    const struct task *const task = &plan->tasks.items[launch->task];
    return hash_bytes(likeness_of(plan, task).hashes[LEVEL_VARIANT] ^ (uintptr_t)task->node,
                      &launch->box, sizeof launch->box);
}

static cldag_status find_due(struct checker *checker, const struct plan *plan,
                             const struct instruction *launch, bool *is_due)
{
    *is_due = false;
    if (checker->mode == CHECK_GUARD) {
        for (uint32_t i = 0; !*is_due && i < member_count(plan, launch); i++) {
            const struct instruction member = member_at(plan, launch, i);
            *is_due = guard_probes(checker, plan, &member) != 0;
        }
        return CLDAG_OK;
    }
    const uint64_t subject = part_subject(plan, launch);
    const uint64_t passed = count_of(checker, LEVELS, subject);
    *is_due = (passed & (passed + 1)) == 0;
    return *is_due ? CLDAG_OK : count_one(checker, LEVELS, subject);
}

cldag_status checker_is_due(struct checker *checker, const struct plan *plan,
                            const struct instruction *launch, bool *is_due)
{
    pthread_mutex_lock(&checker->lock);
    const cldag_status status = find_due(checker, plan, launch, is_due);
    pthread_mutex_unlock(&checker->lock);
    return status;
}

/* Without a local size the kernel cannot tell what it gets, and a CPU's driver builds for each. */
static cldag_status try_probes(const struct trial *setting, probe_set probes, bool *is_slow)
{
    const bool is_thorough = setting->runner->checker.mode == CHECK_ALL;
    const struct task *const task = &setting->binding->plan->tasks.items[setting->launch.task];
    const bool is_on_gpu =
        setting->runner->driver.machine.devices[lane_device(setting->launch.lane)].kind ==
        CLDAG_DEVICE_GPU;
    int64_t unit[DIMENSIONS];
    struct box tried[THOROUGH_PROBES] = {};
    *is_slow = false;
    for (int d = 0; d < DIMENSIONS; d++)
        unit[d] = max_i64(task->local[d], 1);
    for (int number = 0; number < THOROUGH_PROBES && !*is_slow; number++) {
        if (!(probes >> number & 1))
            continue;
        struct trial trial = *setting;
        trial.tries_ones = is_thorough || number == PROBE_MIDDLE;
        trial.launch.box = tried[number] = probe_at(&setting->launch.box, unit, number);
        for (int d = 0; d < DIMENSIONS; d++)
            trial.launch.local[d] = (uint32_t)(is_on_gpu ? task->local[d] : unit[d]);
        int first_equal = 0;
        while (!box_equal(&tried[first_equal], &tried[number]))
            first_equal++;
        if (first_equal < number)
            continue;
        bool has_room = false;
        double seconds = 0;
        cldag_status status = trial_open(&trial, &has_room);
        if (status == CLDAG_OK && has_room)
            status = trial_judge(&trial, &seconds);
        trial_close(&trial);
        TRY(status);
        *is_slow = !is_thorough && seconds >= SLOW_PROBE_SECONDS;
        if (is_thorough && !has_room && number < QUICK_PROBES)
            return FAIL(CLDAG_ERROR_MEMORY, "CLDAG_CHECK=1 lacks the device memory for copies of "
                                            "the rows that a few work-items touch");
    }
    return CLDAG_OK;
}

static cldag_status guard(struct checker *checker, const struct trial *setting)
{
    const struct plan *const plan = setting->binding->plan;
    const struct task *const task = &plan->tasks.items[setting->launch.task];
    const struct likeness likeness = likeness_of(plan, task);
    if (checker->failed_run == setting->runner->runs &&
        checker->failed_variant == likeness.hashes[LEVEL_VARIANT])
        return FAIL(checker->failure.status, "%s", checker->failure.message);
    const probe_set probes = guard_probes(checker, plan, &setting->launch);
    if (probes == 0)
        return CLDAG_OK;
    bool is_slow;
    const cldag_status status = try_probes(setting, probes, &is_slow);
    if (status != CLDAG_OK) {
        checker->failed_run = setting->runner->runs;
        checker->failed_variant = likeness.hashes[LEVEL_VARIANT];
        checker->failure = *error_last();
        return status;
    }
    const bool is_first = probes >> PROBE_MIDDLE & 1;
    uint64_t *owed;
    TRY(add_subject(checker, LEVEL_OWED, likeness.hashes[LEVEL_VARIANT], &owed));
    *owed = is_slow ? 0 : (is_first ? all_probes(QUICK_PROBES) : *owed) & ~probes;
    for (enum level level = 0; is_first && level < LEVELS; level++)
        TRY(count_one(checker, level, likeness.hashes[level]));
    return CLDAG_OK;
}

cldag_status checker_try(struct runner *runner, const struct binding *binding,
                         const struct instruction *member, const uint64_t *iterations,
                         const struct submission *submission)
{
    struct checker *const checker = &runner->checker;
    const bool is_thorough = checker->mode == CHECK_ALL;
    const struct trial setting = {.runner = runner,
                                  .binding = binding,
                                  .launch = *member,
                                  .iterations = iterations,
                                  .queue = submission->queue,
                                  .pads_front = is_thorough};
    bool is_due = true;
    if (!is_thorough)
        TRY(checker_is_due(checker, binding->plan, member, &is_due));
    if (!is_due)
        return CLDAG_OK;
    if (submission->wait_count > 0)
        TRY(queue_barrier(&(struct submission){submission->queue, submission->wait_count,
                                               submission->waits, nullptr}));
    TRY(queue_finish_device(&runner->driver, lane_device(member->lane)));
    if (is_thorough)
        TRY(try_probes(&setting, all_probes(THOROUGH_PROBES), &(bool){}));
    pthread_mutex_lock(&checker->lock);
    const cldag_status status =
        is_thorough ? count_one(checker, LEVELS, part_subject(binding->plan, member))
                    : guard(checker, &setting);
    pthread_mutex_unlock(&checker->lock);
    return status;
}
