/* Merges launches, and takes back the merges that would not repay a build of their own. */
#include "base/hash.h"
#include "base/numbering.h"
#include "compile/merge/merger.h"
#include "plan/predict.h"

#include <float.h>
#include <math.h>

#include <string.h>

/* Of the time that one device would take, which a form must save to be worth its build. */
static constexpr double LEAST_SHARE = 0.1;

enum { FORM_LIMIT = 8 };

static bool is_followed(const struct compiler *compiler, uint32_t task)
{
    while (task != NO_INDEX && !compiler->notes.items[task].is_followed)
        task = compiler->plan->tasks.items[task].parent;
    return task != NO_INDEX;
}

enum obstacle merge_obstacle(const struct compiler *compiler, const struct instruction *instruction)
{
    if (instruction->operation != OP_LAUNCH || instruction->merge)
        return OBSTACLE_NO_KERNEL;
    const enum obstacle own = launch_obstacle(compiler->plan, instruction);
    if (own)
        return own;
    if (!task_can_be_wrapped(&compiler->plan->tasks.items[instruction->task]))
        return OBSTACLE_KERNEL_FORM;
    return has_explicit_edge(compiler, instruction->task) ||
                   is_followed(compiler, instruction->task)
               ? OBSTACLE_EXPLICIT_EDGE
               : OBSTACLE_NONE;
}

bool is_tiny(const struct compiler *compiler, const struct instruction *launch)
{
    return compiler->machine->merge == MERGE_ALWAYS ||
           costs_are_tiny(&compiler->plan->costs, compiler->machine, lane_device(launch->lane),
                          compiler->plan->tasks.items[launch->task].cost_class,
                          (double)box_volume(&launch->box));
}

bool is_one_group(const struct compiler *compiler, const struct instruction *launch)
{
    const struct task *const task = &compiler->plan->tasks.items[launch->task];
    for (int d = 0; d < DIMENSIONS; d++)
        if (box_size(&launch->box, d) >
            (task->local[0] > 0 ? task->local[d] : task_kernel(task)->local_limit[d]))
            return false;
    return box_volume(&launch->box) <= min_i64(MERGED_GROUP_LIMIT, task_kernel(task)->safe_group);
}

cldag_status append_merged(struct plan *plan, struct instruction launch,
                           const struct instruction *alone, size_t first_member, struct merge merge)
{
    memcpy(merge.local, alone->local, sizeof merge.local);
    merge.first_member = (uint32_t)first_member;
    merge.member_count = (uint32_t)(plan->members.count - first_member);
    TRY(ARRAY_PUSH(&plan->merges, merge));
    launch.task = plan->members.items[first_member];
    launch.merge = (uint32_t)plan->merges.count;
    return append_instruction(plan, &launch);
}

/* The merges that share one generated kernel. */
struct sifter {
    struct compiler *compiler;
    struct numbering forms;
    ARRAY(double) savings; /* for each form, in a run */
    uint32_t *form_of;     /* for each merge */
};

static uint64_t hash_form(const struct plan *plan, const struct instruction *launch)
{
    const struct merge *const merge = launch_merge(plan, launch);
    uint64_t hash = 2U * merge->is_batch + merge->has_barriers;
    for (uint32_t i = 0; i < (merge->is_batch ? 1 : merge->member_count); i++)
        hash =
            hash_number(hash, (uintptr_t)plan->tasks.items[member_at(plan, launch, i).task].kernel);
    return hash;
}

static cldag_status tally(struct sifter *sifter)
{
    const struct plan *const plan = sifter->compiler->plan;
    double times[LOOP_DEPTH_LIMIT + 1] = {1};
    int depth = 0;
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions) {
        const struct task *const task = &plan->tasks.items[instruction->task];
        if (instruction->operation == OP_LOOP)
            times[depth + 1] = times[depth] * loop_expected_times(task, instruction->times);
        depth += (instruction->operation == OP_LOOP) - (instruction->operation == OP_END_LOOP);
        if (!instruction->merge)
            continue;
        uint32_t *const form = &sifter->form_of[instruction->merge - 1];
        bool is_new;
        TRY(numbering_get(&sifter->forms, hash_form(plan, instruction), 0, form, &is_new));
        if (is_new)
            TRY(ARRAY_PUSH(&sifter->savings, 0));
        sifter->savings.items[*form] +=
            times[depth] * (member_count(plan, instruction) - 1) *
            fmax(costs_merged_saving(&plan->costs, sifter->compiler->machine,
                                     lane_device(instruction->lane), task->cost_class,
                                     (double)box_volume(&instruction->box)),
                 DBL_MIN);
    }
    return CLDAG_OK;
}

/* Makes the savings of the forms that are to be built negative. */
static void choose_forms(struct sifter *sifter)
{
    double *const savings = sifter->savings.items;
    const struct compiler *const compiler = sifter->compiler;
    const double least = compiler->machine->merge == MERGE_ALWAYS
                             ? 0
                             : LEAST_SHARE * costs_alone(&compiler->plan->costs, compiler->machine,
                                                         home_device(compiler));
    for (size_t chosen = 0; chosen < min_size(FORM_LIMIT, sifter->savings.count); chosen++) {
        size_t next = 0;
        for (size_t i = 1; i < sifter->savings.count; i++)
            next = savings[i] > savings[next] ? i : next;
        if (savings[next] > least)
            savings[next] = -1;
    }
}

static cldag_status write_sifted(void *state, const instruction_list *old)
{
    const struct sifter *const sifter = state;
    struct plan *const plan = sifter->compiler->plan;
    ARRAY_EACH (const struct instruction, instruction, old) {
        if (instruction->merge &&
            sifter->savings.items[sifter->form_of[instruction->merge - 1]] < 0) {
            TRY(append_instruction(plan, instruction));
            continue;
        }
        for (uint32_t i = 0; i < member_count(plan, instruction); i++) {
            struct instruction member = member_at(plan, instruction, i);
            member.obstacle = instruction->merge ? OBSTACLE_BUILD : member.obstacle;
            TRY(append_instruction(plan, &member));
        }
    }
    return CLDAG_OK;
}

static cldag_status sift(struct sifter *sifter)
{
    TRY(ALLOCATE(&sifter->form_of, sifter->compiler->plan->merges.count));
    TRY(tally(sifter));
    choose_forms(sifter);
    return rewrite(sifter->compiler, write_sifted, sifter);
}

cldag_status merge(struct compiler *compiler)
{
    TRY(batch(compiler));
    TRY(fuse(compiler));
    if (compiler->plan->merges.count == 0)
        return CLDAG_OK;
    struct sifter sifter = {.compiler = compiler};
    const cldag_status status = sift(&sifter);
    numbering_free(&sifter.forms);
    ARRAY_FREE(&sifter.savings);
    free(sifter.form_of);
    TRY(status);
    return equip_batches(compiler);
}
