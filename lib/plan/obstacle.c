#include "plan/plan.h"

static const char *const reasons[] = {
    [OBSTACLE_NONE] = "merging would not yet have repaid its build; if launches take only "
                      "microseconds, or work element by element, try CLDAG_MERGE=always",
    [OBSTACLE_NO_KERNEL] = "only the kernels of kernel, fill and copy nodes are merged",
    [OBSTACLE_KERNEL_FORM] =
        "another kernel cannot call this one: it has local variables, a constant pointer, no "
        "parameters, or a declaration that cldag cannot repeat; make such a pointer const global",
    [OBSTACLE_PAGED] = "its data is streamed through a device that lacks the room for it; raise "
                       "CLDAG_MEMORY_LIMIT if that is set, or use more devices",
    [OBSTACLE_LATE_VALUES] = "it takes cldag_index or cldag_value_of; pass a buffer instead",
    [OBSTACLE_PRIVATES] = "it is split, and accumulates into private copies",
    [OBSTACLE_LARGE_GROUPS] = "its work-groups have more than 256 items; set a smaller local size",
    [OBSTACLE_EXPLICIT_EDGE] = "cldag_node_after orders it or its loop; leave out the edges that "
                               "follow from footprints",
    [OBSTACLE_BUILD] = "merging would save too little for a build of its own, or the graph has "
                       "merged forms enough that save more",
    [OBSTACLE_LOCAL_ARGUMENT] =
        "it takes cldag_local, so it merges only with independent launches of the same kernel",
    [OBSTACLE_SEES_GROUPS] = "it can observe its work-group, so off a GPU it merges only with "
                             "independent launches of the same kernel",
    [OBSTACLE_LONG] = "it runs too long to gain from merging",
    [OBSTACLE_NO_NEIGHBOUR] = "no launch that could merge comes next to it on its device, without "
                              "a copy or the edge of a loop between",
    [OBSTACLE_UNLIKE] = "its neighbour has another program, range, local size or lane; build "
                        "both from one program and give them one range",
    [OBSTACLE_FULL] = "it and its neighbours have too many steps or arguments for one launch",
    [OBSTACLE_DEPENDENCE] = "by the footprints, it and its neighbour share data between different "
                            "work-items; narrow the footprints if that is not so",
    [OBSTACLE_NO_GAIN] = "it is large, and gains only from a neighbour whose data it shares item "
                         "by item"};

static_assert(MERGED_GROUP_LIMIT == 256, "a reason quotes it");

enum obstacle launch_obstacle(const struct plan *plan, const struct instruction *launch)
{
    const struct task *const task = &plan->tasks.items[launch->task];
    if (task->cost_class == NO_INDEX || !task->kernel)
        return OBSTACLE_NO_KERNEL;
    if (!plan->costs.classes.items[task->cost_class].can_merge)
        return OBSTACLE_KERNEL_FORM;
    if (launch->windows)
        return OBSTACLE_PAGED;
    if (task->has_late_values)
        return OBSTACLE_LATE_VALUES;
    if (task->uses_privates)
        return OBSTACLE_PRIVATES;
    return (uint64_t)launch->local[0] * launch->local[1] * launch->local[2] > MERGED_GROUP_LIMIT
               ? OBSTACLE_LARGE_GROUPS
               : OBSTACLE_NONE;
}

const char *why_unmerged(const struct plan *plan, const struct machine *machine,
                         const struct instruction *launch)
{
    if (launch->merge)
        return nullptr;
    if (machine->merge == MERGE_NEVER)
        return "CLDAG_MERGE is never, or CLDAG_CHECK is 1";
    return reasons[launch->obstacle ? launch->obstacle : launch_obstacle(plan, launch)];
}
