#include "compile/compiler.h"

static cldag_status run_passes(struct compiler *compiler, const struct graph *graph)
{
    TRY(flatten(compiler, graph));
    TRY(choose_groups(compiler));
    TRY(place(compiler));
    TRY(direct_uploads(compiler));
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
