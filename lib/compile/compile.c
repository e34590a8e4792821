#include "compile/compiler.h"

cldag_status add_argument(struct plan *plan, const struct task_argument *argument, uint32_t *number)
{
    *number = (uint32_t)plan->arguments.count;
    return ARRAY_PUSH(&plan->arguments, *argument);
}

cldag_status add_task(struct compiler *compiler, const struct task *task, uint16_t pin)
{
    struct plan *const plan = compiler->plan;
    TRY(ARRAY_PUSH(&plan->tasks, *task));
    plan->tasks.items[plan->tasks.count - 1].end = (uint32_t)plan->tasks.count;
    if (task->kind == TASK_REPEAT || (task->host != NO_INDEX && !task->is_helper))
        TRY(ARRAY_PUSH(&plan->open_tasks, (uint32_t)plan->tasks.count - 1));
    compiler->task_kinds |= 1U << task->kind;
    return ARRAY_PUSH(&compiler->notes,
                      (struct task_notes){.pin = pin, .first_child = NO_INDEX, .next = NO_INDEX});
}

static cldag_status lower(struct compiler *compiler)
{
    TRY(find_paging(compiler));
    TRY(pipeline(compiler));
    TRY(page(compiler));
    TRY(stage(compiler));
    const struct compile_options *const options = compiler->options;
    return options->merges && !options->stays_unmerged ? merge(compiler) : CLDAG_OK;
}

static cldag_status run_passes(struct compiler *compiler, const struct graph *graph)
{
    TRY(flatten(compiler, graph));
    if (machine_is_shared(compiler->machine))
        identify_graph(compiler);
    TRY(choose_groups(compiler));
    TRY(take_layouts(compiler));
    TRY(classify(compiler));
    TRY(place(compiler));
    TRY(direct_uploads(compiler));
    TRY(order_tasks(compiler));
    TRY(emit(compiler));
    TRY(allocate(compiler));
    if (machine_is_shared(compiler->machine))
        TRY(localize(compiler));
    if (!compiler->options->stays_plain)
        TRY(lower(compiler));
    TRY(mark(compiler));
    return depend(compiler);
}

cldag_status compile(const struct graph *graph, const struct machine *machine,
                     const struct compile_options *options, struct plan *plan)
{
    *plan = (struct plan){.device_count = machine->device_count};
    struct compiler compiler = {.machine = machine,
                                .options = options,
                                .plan = plan,
                                .devices = options->lone_device
                                               ? device_set_of(options->lone_device - 1)
                                               : machine_devices(machine)};
    const cldag_status status = run_passes(&compiler, graph);

    ARRAY_EACH (struct region_map, destinations, &compiler.destinations)
        region_map_free(destinations);
    ARRAY_FREE(&compiler.destinations);
    ARRAY_FREE(&compiler.parts);
    arena_free(&compiler.edges);
    arena_free(&compiler.tables);
    ARRAY_FREE(&compiler.notes);
    ARRAY_FREE(&compiler.accesses);
    ARRAY_FREE(&compiler.regions);
    if (status != CLDAG_OK)
        plan_free(plan);
    return status;
}
