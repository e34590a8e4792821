/* Settles work-group sizes. A kernel that can observe its group gets a size that depends on the
 * kernel and the whole range alone, so its result does not depend on the split. */
#include "compile/group.h"

#include "base/integer.h"
#include "source/traits.h"

enum {
    WARP = 32,
    GOOD_GROUP = 256,      /* a size that every kind of device runs well */
    LARGE_LAUNCH = 1 << 16 /* work-items; fewer do not repay a second launch */
};

/* The largest divisor of `size` up to `limit`, among the multiples of a warp if there are any. */
static int64_t best_divisor(int64_t size, int64_t limit)
{
    const int64_t step = size % WARP == 0 && limit >= WARP ? WARP : 1;
    int64_t divisor = min_i64(size, limit / step * step);
    while (size % divisor != 0)
        divisor -= step;
    return divisor;
}

int64_t piece_unit(const struct task *task, int dimension)
{
    return dimension == 0 && task->local[0] == 0 ? GOOD_GROUP : task_granule(task, dimension);
}

int64_t cut_unit(const struct task *task, const struct box *items, int dimension)
{
    return box_size(items, 0) >= LARGE_LAUNCH ? piece_unit(task, dimension)
                                              : task_granule(task, dimension);
}

/* A group's size must divide the launch's, and for a prime that leaves 1. Gives the dimension to
 * trim, and the multiple that it should be, or -1. */
static int awkward_dimension(const struct box *items, int64_t *multiple)
{
    *multiple = GOOD_GROUP;
    for (int d = 0; d < DIMENSIONS && box_volume(items) >= LARGE_LAUNCH; d++) {
        const int64_t size = box_size(items, d);
        if (size > *multiple)
            return (d > 0 || size % WARP != 0) && best_divisor(size, *multiple) < *multiple / 2
                       ? d
                       : -1;
        *multiple /= size;
    }
    return -1;
}

void pick_free_local(const struct task *task, struct instruction *launch)
{
    const struct kernel *const kernel = task_kernel(task);
    int64_t room = min_i64(GOOD_GROUP, kernel->safe_group);
    for (int d = 0; d < DIMENSIONS; d++) {
        launch->local[d] = (uint32_t)best_divisor(box_size(&launch->box, d),
                                                  min_i64(room, kernel->local_limit[d]));
        room /= launch->local[d];
    }
}

/* For a kernel that cannot tell, a CPU's driver picks good groups. A GPU's looks at x alone. */
void take_launch(const struct task *task, const struct device *device, struct box *items,
                 struct instruction *launch)
{
    const bool is_free = task->local[0] == 0 && task->kernel;
    int64_t multiple;
    const int awkward = is_free ? awkward_dimension(items, &multiple) : -1;
    const int along = awkward >= 0 ? awkward : 0;
    launch->box = *items;
    launch->box.end[along] -= awkward >= 0 ? box_size(items, along) % multiple : 0;
    items->begin[along] = launch->box.end[along];

    for (int d = 0; d < DIMENSIONS; d++)
        launch->local[d] = (uint32_t)task->local[d];
    if (is_free && device->kind == CLDAG_DEVICE_GPU)
        pick_free_local(task, launch);
}

/* Outer dimensions join in only while the group is tiny, since they coarsen the cuts. */
static void pick_local(const struct task *task, int64_t local[DIMENSIONS])
{
    const struct kernel *const kernel = task_kernel(task);
    int64_t items = 1;
    for (int d = 0; d < DIMENSIONS; d++) {
        const int64_t wanted = min_i64(d == 0 ? GOOD_GROUP : 2 * (int64_t)WARP, kernel->safe_group);
        const int64_t limit = min_i64(max_i64(wanted / items, 1), kernel->local_limit[d]);
        local[d] = best_divisor(task->range->end[d], limit);
        items *= local[d];
    }
}

static cldag_status refuse_group_ids(const struct plan *plan, const struct task *task)
{
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const struct task_argument *argument = plan_argument(plan, task, i);
        if (footprint_uses_groups(argument->reads) || footprint_uses_groups(argument->writes)) {
            error_set(CLDAG_ERROR_ARGUMENT, "a footprint with gx, gy or gz needs a local size; "
                                            "call cldag_node_set_local");
            kernel_blame_argument(task_kernel(task), i);
            return CLDAG_ERROR_ARGUMENT;
        }
    }
    return CLDAG_OK;
}

/* `picked` is the last task that had a size picked, which the next is likely to share. */
static cldag_status choose_local(struct plan *plan, struct task *task, const struct task **picked)
{
    const struct kernel *const kernel = task_kernel(task);
    const int64_t *const given = kernel->required_local[0] > 0
                                     ? kernel->required_local
                                     : task_node(task)->launch.shape->local;
    if (given[0] > 0) {
        task->local = given;
        return node_check_local(task_node(task), given);
    }
    TRY(refuse_group_ids(plan, task));
    if (!task_has_trait(task, TRAIT_SEES_GROUPS) || box_is_empty(task->range))
        return CLDAG_OK;
    if (*picked && (*picked)->kernel == kernel && (*picked)->range == task->range) {
        task->local = (*picked)->local;
        return CLDAG_OK;
    }
    int64_t local[DIMENSIONS];
    pick_local(task, local);
    *picked = task;
    return ARENA_KEEP(&plan->arena, &task->local, &local);
}

cldag_status choose_groups(struct compiler *compiler)
{
    const struct task *picked = nullptr;
    ARRAY_EACH (struct task, task, &compiler->plan->tasks) {
        const cldag_status status =
            task->kernel ? choose_local(compiler->plan, task, &picked) : CLDAG_OK;
        if (status != CLDAG_OK) {
            node_blame(task_node(task));
            return status;
        }
    }
    return CLDAG_OK;
}
