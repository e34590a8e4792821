#include "api/forecast.h"

#include "api/plans.h"
#include "compile/compile.h"

/* The plan may have been made with older costs. */
static cldag_status predict_here(cldag_graph *graph, double *seconds)
{
    cldag_context *const context = graph->handle.context;
    struct ready_plan *ready;
    TRY(plans_get(graph, &ready));
    struct plan plan = ready->plan;
    TRY(costs_look_up(&plan.costs, context_machine(context), ledger_book(&context->ledger),
                      &plan.costs.values));
    const cldag_status status = plan_predict(&plan, context_machine(context), seconds);
    free(plan.costs.values);
    return status;
}

/* On failure too, the caller frees `imagined`. */
static cldag_status imagine(const struct machine *real, const struct forecast *forecast,
                            struct machine *imagined)
{
    const size_t count = forecast->like ? forecast->count : real->device_count;
    if (count < 1 || count > DEVICE_LIMIT)
        return FAIL(CLDAG_ERROR_ARGUMENT, "an imagined machine has 1 to %d devices, not %zu",
                    DEVICE_LIMIT, count);
    TRY(machine_copy(imagined, real, (uint32_t)count));
    imagined->rank = EVERY_RANK;
    if (!forecast->like)
        return CLDAG_OK;
    imagined->domain_count = imagined->device_count;
    for (uint32_t i = 0; i < imagined->device_count; i++) {
        if (forecast->like[i] >= real->device_count)
            return FAIL(CLDAG_ERROR_ARGUMENT,
                        "cannot imagine a device like %zu; the context has devices 0 to %u",
                        forecast->like[i], real->device_count - 1);
        imagined->devices[i] = real->devices[forecast->like[i]];
        imagined->devices[i].domain = imagined->devices[i].island = i;
        imagined->devices[i].shares_hardware = false;
        imagined->devices[i].rank = real->rank_count > 1 ? i : 0;
    }
    return CLDAG_OK;
}

/* A first plan only shows where a run leaves the data. */
static cldag_status predict_elsewhere(cldag_graph *graph, const struct machine *machine,
                                      struct plan plans[2], double *seconds)
{
    cldag_context *const context = graph->handle.context;
    struct compile_options options = {.book = ledger_book(&context->ledger),
                                      .is_repeated = true,
                                      .merges =
                                          graph->tuning.merges || machine->merge == MERGE_ALWAYS,
                                      .is_pinned = pinned_holds,
                                      .user = context,
                                      .is_imagined = true};
    TRY(compile(&graph->graph, machine, &options, &plans[0]));
    options.earlier = &plans[0];
    TRY(compile(&graph->graph, machine, &options, &plans[1]));
    return plan_predict(&plans[1], machine, seconds);
}

cldag_status forecast_make(cldag_graph *graph, const struct forecast *forecast)
{
    if (!forecast->seconds)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the place for the predicted seconds is NULL");
    /* A plan of one rank's own would be out of step with the others', and lack their work. */
    if (!forecast->like && !machine_is_shared(context_machine(graph->handle.context)))
        return predict_here(graph, forecast->seconds);
    struct machine machine = {};
    struct plan plans[2] = {{}};
    cldag_status status = imagine(context_machine(graph->handle.context), forecast, &machine);
    if (status == CLDAG_OK)
        status = predict_elsewhere(graph, &machine, plans, forecast->seconds);
    plan_free(&plans[0]);
    plan_free(&plans[1]);
    machine_free(&machine);
    return status;
}
