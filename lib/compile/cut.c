#include "compile/cut.h"

#include "compile/group.h"
#include "compile/rows.h"

enum { CUT_ATTEMPTS = 1024 };

/* Leaves what each side touches in cutter->left and cutter->right. */
static cldag_status try_cut(struct cutter *cutter, const struct cut_search *search, int64_t cut,
                            bool *is_clean)
{
    const struct box *const items = search->items;
    const int d = search->dimension;
    const struct box left = box_slice(items, d, items->begin[d], cut);
    const struct box right = box_slice(items, d, cut, items->end[d]);
    TRY(plan_task_accesses(cutter->plan, cutter->task, &left, NO_INDEX, &cutter->left));
    TRY(plan_task_accesses(cutter->plan, cutter->task, &right, NO_INDEX, &cutter->right));
    *is_clean = true;
    ARRAY_EACH (const struct access, a, &cutter->left)
        ARRAY_EACH (const struct access, b, &cutter->right)
            if (a->writes && b->writes && a->buffer == b->buffer &&
                box_overlaps(&a->box, &b->box) &&
                !(cutter->is_one_device &&
                  plan_argument(cutter->plan, cutter->task, a->position)->accumulates))
                *is_clean = false;
    return CLDAG_OK;
}

/* Only a bound that divides can make one cut clean and another not, so the next candidate is where
 * each such bound has taken a step. */
static int64_t next_candidate(const struct cutter *cutter, int dimension, int64_t cut,
                              int direction)
{
    const struct task *const task = cutter->task;
    int64_t next = NO_CUT;
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const struct footprint *const writes = plan_argument(cutter->plan, task, i)->writes;
        if (!writes)
            continue;
        const int64_t step = footprint_next_step(writes, dimension, cut, direction, task->local);
        if (step >= 0 && (next == NO_CUT || (step - next) * direction > 0))
            next = step;
    }
    const int64_t granule = task_granule(task, dimension);
    return next == NO_CUT ? NO_CUT : (next + (direction > 0 ? granule - 1 : 0)) / granule * granule;
}

static cldag_status walk_to_cut(struct cutter *cutter, const struct cut_search *search,
                                int direction, int64_t *cut)
{
    const int64_t end = search->items->end[search->dimension];
    for (int i = 0; *cut < end && search->floor < *cut && i < CUT_ATTEMPTS; i++) {
        bool is_clean;
        TRY(try_cut(cutter, search, *cut, &is_clean));
        if (is_clean)
            return CLDAG_OK;
        *cut = next_candidate(cutter, search->dimension, *cut, direction);
    }
    *cut = NO_CUT;
    return CLDAG_OK;
}

cldag_status find_cut(struct cutter *cutter, const struct cut_search *search, int64_t *cut)
{
    const int64_t ideal = *cut;
    int64_t below = ideal;
    TRY(walk_to_cut(cutter, search, 1, cut));
    if (*cut == ideal)
        return CLDAG_OK;
    TRY(walk_to_cut(cutter, search, -1, &below));
    if (*cut == NO_CUT || (below != NO_CUT && ideal - below < *cut - ideal))
        *cut = below;
    return CLDAG_OK;
}

cldag_status rank_dimensions(struct cutter *cutter, const struct box *items,
                             struct dimension_order *order)
{
    double bytes[DIMENSIONS];
    order->count = 0;
    for (int d = cutter->task->dimensions - 1; d >= 0; d--) {
        const struct cut_search search = {items, d, items->begin[d]};
        const int64_t granule = task_granule(cutter->task, d);
        int64_t cut = items->begin[d] + box_size(items, d) / granule / 2 * granule;
        bool is_clean;
        TRY(find_cut(cutter, &search, &cut));
        if (cut == NO_CUT)
            continue;
        TRY(try_cut(cutter, &search, cut, &is_clean));
        const double needed =
            slab_bytes(cutter->plan, &cutter->left) + slab_bytes(cutter->plan, &cutter->right);
        int at = order->count++;
        for (; at > 0 && needed < bytes[at - 1]; at--) {
            bytes[at] = bytes[at - 1];
            order->dimensions[at] = order->dimensions[at - 1];
        }
        bytes[at] = needed;
        order->dimensions[at] = d;
    }
    return CLDAG_OK;
}

void cutter_free(struct cutter *cutter)
{
    ARRAY_FREE(&cutter->left);
    ARRAY_FREE(&cutter->right);
}

const char *why_not_cut(const struct plan *plan, const struct task *task)
{
    if (!task->kernel)
        return "a native node runs on one device";
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const struct task_argument *const argument = plan_argument(plan, task, i);
        if (footprint_is_anywhere(argument->writes) && argument->privates == NO_INDEX)
            return "an output has the footprint NULL, which means anywhere; say which elements "
                   "each work-item writes";
    }
    for (int d = 0; d < DIMENSIONS; d++)
        if (task->range->end[d] > task_granule(task, d))
            return "its parts would write the same elements; narrow the outputs' footprints";
    return "its range is a single work-group";
}
