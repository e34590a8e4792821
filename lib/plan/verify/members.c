/* The members of a merged launch can share it. No footprint is reasoned about: any two work-items
 * lie on either side of some cut through the launch, so each cut is tried. */
#include "plan/verify/checks.h"

enum { CUT_LIMIT = 256 }; /* along one dimension; a longer one is sampled */

struct sides {
    const struct plan *plan;
    const struct instruction *launch;
    access_list first, second;
};

bool accesses_conflict(const access_list *first, const access_list *second)
{
    ARRAY_EACH (const struct access, a, first)
        ARRAY_EACH (const struct access, b, second)
            if ((a->writes || b->writes) && a->store == b->store && box_overlaps(&a->box, &b->box))
                return true;
    return false;
}

static cldag_status list_side(const struct sides *sides, uint32_t number, const struct box *items,
                              access_list *list)
{
    struct instruction member = member_at(sides->plan, sides->launch, number);
    member.box = *items;
    return plan_accesses(sides->plan, &member, list);
}

/* The items `first` of each member against the items `second` of each other. */
static cldag_status check_apart(struct sides *sides, const struct box *first,
                                const struct box *second)
{
    const uint32_t count = member_count(sides->plan, sides->launch);
    for (uint32_t a = 0; a < count; a++) {
        TRY(list_side(sides, a, first, &sides->first));
        for (uint32_t b = 0; b < count; b++) {
            TRY(list_side(sides, b, second, &sides->second));
            if (a != b && accesses_conflict(&sides->first, &sides->second))
                return FAULT("instruction %td has members %u and %u in a race",
                             sides->launch - sides->plan->instructions.items, a, b);
        }
    }
    return CLDAG_OK;
}

static cldag_status check_cuts(struct sides *sides, bool has_barriers)
{
    const struct box *const box = &sides->launch->box;
    for (int d = 0; d < DIMENSIONS; d++) {
        const int64_t unit = has_barriers && sides->launch->local[d] ? sides->launch->local[d] : 1;
        const int64_t step = unit * (box_size(box, d) / unit / (CUT_LIMIT + 1) + 1);
        for (int64_t cut = box->begin[d] + unit; cut < box->end[d]; cut += step) {
            const struct box below = box_slice(box, d, box->begin[d], cut);
            const struct box above = box_slice(box, d, cut, box->end[d]);
            TRY(check_apart(sides, &below, &above));
        }
    }
    return CLDAG_OK;
}

/* A batch's table is written once, and holds only offsets for its buffers. */
static cldag_status check_batched(const struct plan *plan, uint32_t index,
                                  const struct instruction *member)
{
    const struct instruction *const launch = &plan->instructions.items[index];
    const struct task *const task = &plan->tasks.items[member->task];
    REQUIRE(task->kernel == plan->tasks.items[launch->task].kernel && launch->local[0] > 0, index,
            "batches unlike kernels, or lets the driver group them");
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const uint32_t own = launch_store(plan, member, i);
        const uint32_t first = launch_store(plan, launch, i);
        REQUIRE(!plan_argument(plan, task, i)->is_variable, index, "batches a variable");
        REQUIRE(own == first ||
                    (own != NO_INDEX && first != NO_INDEX && plan->stores.items[own].is_lodged &&
                     plan->stores.items[first].is_lodged),
                index, "batches slabs that are not lodged");
    }
    return CLDAG_OK;
}

static cldag_status check_merge(struct sides *sides, uint32_t index)
{
    const struct plan *const plan = sides->plan;
    const struct instruction *const launch = sides->launch;
    const struct merge *const merge = launch_merge(plan, launch);
    bool has_groups = false;
    for (uint32_t i = 0; i < merge->member_count; i++) {
        const struct instruction member = member_at(plan, launch, i);
        const struct task *const task = &plan->tasks.items[member.task];
        REQUIRE(box_equal(task->range, plan->tasks.items[launch->task].range) &&
                    !task->has_late_values,
                index, "has a member of another range, or with a late value");
        for (int d = 0; d < DIMENSIONS; d++) {
            REQUIRE(task->local[d] == 0 || task->local[d] == launch->local[d], index,
                    "has not a member's local size");
            has_groups |= task->local[d] > 1;
        }
        if (merge->is_batch)
            TRY(check_batched(plan, index, &member));
    }
    /* A work-item may touch what any of its group declares. */
    return merge->is_batch || (has_groups && !merge->has_barriers)
               ? check_apart(sides, &launch->box, &launch->box)
               : check_cuts(sides, merge->has_barriers);
}

cldag_status verify_members(const struct plan *plan)
{
    struct sides sides = {.plan = plan};
    cldag_status status = CLDAG_OK;
    for (uint32_t i = 0; i < plan->instructions.count && status == CLDAG_OK; i++) {
        sides.launch = &plan->instructions.items[i];
        if (sides.launch->merge)
            status = check_merge(&sides, i);
    }
    ARRAY_FREE(&sides.first);
    ARRAY_FREE(&sides.second);
    return status;
}
