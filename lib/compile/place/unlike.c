/* Some drivers cannot overlap two launches of one kernel that differ in shape. */
#include "base/numbering.h"
#include "compile/place/placer.h"

#include <string.h>

/* `firsts` has the first task of each kernel, or NO_INDEX once another has differed from it. */
static cldag_status find_unlike(const struct compiler *compiler, struct numbering *kernels,
                                uint32_t *firsts)
{
    const struct task *const tasks = compiler->plan->tasks.items;
    for (uint32_t i = 0; i < compiler->plan->tasks.count; i++) {
        uint32_t number;
        bool is_new;
        if (!tasks[i].kernel)
            continue;
        TRY(numbering_get(kernels, task_kernel(&tasks[i])->hash, 0, &number, &is_new));
        const uint32_t first = is_new ? i : firsts[number];
        const bool is_alike =
            first != NO_INDEX && compiler->notes.items[i].part_count <= 1 &&
            box_equal(tasks[first].range, tasks[i].range) &&
            memcmp(tasks[first].local, tasks[i].local, sizeof tasks->range->end) == 0;
        firsts[number] = is_alike ? first : NO_INDEX;
    }
    return CLDAG_OK;
}

static bool is_on_picky_lane(const struct compiler *compiler, const struct task_notes *notes)
{
    return notes->lane > 0 && compiler->machine->devices[notes->device].overlaps_only_alike;
}

cldag_status gather_unlike(struct compiler *compiler)
{
    const struct plan *const plan = compiler->plan;
    bool is_needed = false;
    ARRAY_EACH (const struct task_notes, notes, &compiler->notes)
        is_needed |= is_on_picky_lane(compiler, notes);
    if (!is_needed)
        return CLDAG_OK;
    struct numbering kernels = {};
    uint32_t *firsts;
    TRY(ALLOCATE(&firsts, plan->tasks.count));
    const cldag_status status = find_unlike(compiler, &kernels, firsts);
    for (uint32_t i = 0, number; status == CLDAG_OK && i < plan->tasks.count; i++)
        if (is_on_picky_lane(compiler, &compiler->notes.items[i]) &&
            numbering_find(&kernels, task_kernel(&plan->tasks.items[i])->hash, 0, &number) &&
            firsts[number] == NO_INDEX)
            compiler->notes.items[i].lane = 0;
    numbering_free(&kernels);
    free(firsts);
    return status;
}
