/* One run, from its plan to what it leaves in the buffers' books. */
#include "api/doubt.h"
#include "api/loads.h"
#include "api/plans.h"
#include "api/queue.h"
#include "base/clock.h"

static cldag_status plan_request(struct request *request, struct ready_plan **ready)
{
    cldag_context *const context = request->graph->handle.context;
    if (request->control.is_cancelled)
        return FAIL(CLDAG_CANCELLED, "the run was cancelled before it began");
    snapshot_apply(&request->snapshot);
    if (request->purpose == PURPOSE_PREDICT)
        return forecast_make(request->graph, &request->forecast);
    TRY(plans_get(request->graph, ready));
    if (request->purpose != PURPOSE_RUN || context->plan_reported == (*ready)->number)
        return CLDAG_OK;
    context->plan_reported = 0;
    TRY(report_loads(&(*ready)->plan));
    context->plan_reported = (*ready)->number;
    return CLDAG_OK;
}

/* `doubts` is as doubt_check gave it, and gets the maps to be freed. */
static cldag_status record_results(const struct plan *plan, struct region_map *doubts)
{
    for (size_t i = 0; i < plan->buffers.count; i++) {
        const struct plan_buffer *const planned = &plan->buffers.items[i];
        cldag_buffer *const buffer = public_buffer(planned->handle);
        if (!region_map_equal(&planned->layout_before, &planned->layout_after))
            TRY(region_map_paste(&buffer->buffer.layout, &planned->layout_after,
                                 &planned->touched));
        if (doubts) {
            const struct region_map old = buffer->doubt;
            buffer->doubt = doubts[i];
            doubts[i] = old;
        }
    }
    return CLDAG_OK;
}

static cldag_status run_plan(struct request *request, const struct ready_plan *ready,
                             struct region_map **doubts)
{
    TRY(doubt_check(&ready->plan, doubts));
    cldag_status status =
        runner_replay(&request->graph->handle.context->runner, &ready->binding, &request->control);
    if (status == CLDAG_OK)
        status = record_results(&ready->plan, *doubts);
    if (status != CLDAG_OK && request->control.has_started)
        doubt_writes(&ready->plan);
    return status;
}

/* The caller does not hold the lock. */
static cldag_status bind_and_run(struct request *request, struct ready_plan *ready, double *seconds)
{
    TRY(plans_bind(request->graph, ready));
    if (request->purpose != PURPOSE_RUN)
        return CLDAG_OK;
    struct region_map *doubts = NULL;
    const int64_t began = clock_nanoseconds();
    const cldag_status status = run_plan(request, ready, &doubts);
    *seconds = (double)(clock_nanoseconds() - began) / NANOSECONDS_PER_SECOND;
    plan_maps_free(&ready->plan, doubts);
    return status;
}

static cldag_status run_and_learn(struct request *request, struct ready_plan *ready)
{
    cldag_context *const context = request->graph->handle.context;
    struct run_control *const control = &request->control;
    struct run_outcome outcome = {0};
    pthread_mutex_unlock(&context->lock);
    const cldag_status status = bind_and_run(request, ready, &outcome.seconds);
    pthread_mutex_lock(&context->lock);
    if (status != CLDAG_OK || request->purpose != PURPOSE_RUN)
        return status;
    ready->runs++;
    /* The time of checks would be taken for that of the work. */
    if (context->runner.checker.mode == CHECK_ALL)
        return CLDAG_OK;
    if (control->meter)
        outcome.timed_commands = meter_record(control->meter, ledger_book(&context->ledger));
    if (control->commands_done > 0)
        outcome.typical_seconds =
            outcome.seconds * ready->binding.expected_commands / (double)control->commands_done;
    tuning_record(&request->graph->tuning, context_machine(context), &context->ledger, &outcome);
    return CLDAG_OK;
}

cldag_status request_execute(struct request *request)
{
    cldag_graph *const graph = request->graph;
    cldag_context *const context = graph->handle.context;
    struct ready_plan *ready = NULL;
    cldag_status status = plan_request(request, &ready);
    snapshot_release(&request->snapshot);
    pthread_cond_broadcast(&context->changed);
    if (status != CLDAG_OK || !ready)
        return status;
    struct meter meter = {0};
    if (request->purpose == PURPOSE_RUN && tuning_wants_timing(&graph->tuning, &context->ledger)) {
        TRY(meter_init(&meter, &ready->plan, context_machine(context), graph->tuning.runs > 0));
        request->control.meter = &meter;
    }
    status = run_and_learn(request, ready);
    request->control.meter = NULL;
    meter_free(&meter);
    return status;
}
