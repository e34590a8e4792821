/* Each execution of a task does the whole of it: launches tile the range, and the host store of an
 * upload or a download is touched all over that. */
#include "plan/verify/checks.h"

/* Space that the checks of one execution work in. */
struct coverage {
    struct region_map map; /* 1 where covered */
    region_list regions;
};

/* Whether an instruction's box counts towards its task, rather than bringing data. */
static bool does_own_work(const struct task *task, const struct instruction *instruction)
{
    if (instruction->operation == OP_COPY)
        return (task->kind == TASK_UPLOAD && instruction->from == task->host) ||
               (task->kind == TASK_DOWNLOAD && instruction->to == task->host);
    return instruction->operation == OP_LAUNCH || instruction->operation == OP_CALL ||
           instruction->operation == OP_ZERO;
}

static cldag_status check_whole(const struct plan *plan, uint32_t first, struct coverage *coverage)
{
    const struct task *const task = &plan->tasks.items[plan->instructions.items[first].task];
    if (task->kind == TASK_BARRIER || task->kind == TASK_REPEAT || task->kind == TASK_RETURN)
        return CLDAG_OK;
    TRY(region_map_list(&coverage->map, task->range, &coverage->regions));
    ARRAY_EACH (const struct region, region, &coverage->regions)
        REQUIRE(region->value != 0, first, "starts an execution that leaves out part of its task");
    return CLDAG_OK;
}

/* Checks the execution that starts at `*next`, and moves that past it. */
static cldag_status check_execution(const struct plan *plan, uint32_t *next,
                                    struct coverage *coverage)
{
    const uint32_t first = *next;
    const uint32_t task = plan->instructions.items[first].task;
    REQUIRE(plan->instructions.items[first].starts_task, first, "is in no execution of a task");
    region_map_free(&coverage->map);
    do {
        const struct instruction *const instruction = &plan->instructions.items[*next];
        REQUIRE(instruction->task == task, *next, "is in an execution of another task");
        if (instruction->operation == OP_LAUNCH || instruction->operation == OP_CALL)
            REQUIRE(region_map_max(&coverage->map, &instruction->box) == 0, *next,
                    "launches items a second time");
        if (does_own_work(&plan->tasks.items[task], instruction))
            TRY(region_map_set(&coverage->map, &instruction->box, 1));
    } while (!ends_execution(plan, ++*next));
    return check_whole(plan, first, coverage);
}

cldag_status verify_executions(const struct plan *plan)
{
    struct coverage coverage = {};
    cldag_status status = CLDAG_OK;
    for (uint32_t next = 0; next < plan->instructions.count && status == CLDAG_OK;)
        if (is_loop_marker(&plan->instructions.items[next]))
            next++;
        else
            status = check_execution(plan, &next, &coverage);
    region_map_free(&coverage.map);
    ARRAY_FREE(&coverage.regions);
    return status;
}
