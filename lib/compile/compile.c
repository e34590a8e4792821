#include "compile/compiler.h"

cldag_status add_task(struct compiler *compiler, const struct task *task, uint32_t pin)
{
    struct plan *const plan = compiler->plan;
    TRY(ARRAY_PUSH(&plan->tasks, *task));
    plan->tasks.items[plan->tasks.count - 1].end = (uint32_t)plan->tasks.count;
    return ARRAY_PUSH(&compiler->notes,
                      (struct task_notes){.pin = pin, .first_child = NO_INDEX, .next = NO_INDEX});
}

static cldag_status run_passes(struct compiler *compiler, const struct graph *graph)
{
    TRY(flatten(compiler, graph));
    TRY(choose_groups(compiler));
    TRY(take_layouts(compiler));
    TRY(place(compiler));
    TRY(direct_uploads(compiler));
    TRY(order_tasks(compiler));
    TRY(emit(compiler));
    TRY(allocate(compiler));
    return depend(compiler);
}

cldag_status compile(const struct graph *graph, const struct machine *machine, struct plan *plan)
{
    *plan = (struct plan){.device_count = machine->device_count};
    struct compiler compiler = {.machine = machine, .plan = plan};
    const cldag_status status = run_passes(&compiler, graph);

    ARRAY_EACH (struct task_notes, notes, &compiler.notes) {
        ARRAY_FREE(&notes->after);
        ARRAY_FREE(&notes->parts);
        region_map_free(&notes->destinations);
    }
    ARRAY_FREE(&compiler.notes);
    ARRAY_FREE(&compiler.accesses);
    ARRAY_FREE(&compiler.regions);
    if (status != CLDAG_OK)
        plan_free(plan);
    return status;
}
