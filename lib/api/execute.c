/* One run, from its plan to what it leaves in the buffers' books. */
#include "api/doubt.h"
#include "api/loads.h"
#include "api/ranks/ranks.h"
#include "api/reports.h"
#include "base/clock.h"

struct execution {
    struct request *request;
    cldag_context *context;
    struct ready_plan *ready;
    struct plan whole;         /* a view of its plan with the instructions of all ranks */
    struct region_map *doubts; /* as doubt_check gives them */
    struct meter meter;
    struct watch watch;
};

static cldag_status find_plan(struct execution *execution)
{
    struct request *const request = execution->request;
    if (request->refusal != CLDAG_OK)
        return FAIL(request->refusal, "%s",
                    request->reason ? request->reason : "out of host memory");
    if (request->control.is_cancelled)
        return FAIL(CLDAG_CANCELLED, "the run was cancelled before it began");
    snapshot_apply(&request->snapshot);
    if (request->purpose == PURPOSE_PREDICT)
        return forecast_make(request->graph, &request->forecast);
    TRY(plans_get(request->graph, &execution->ready));
    execution->whole = plan_of_all_ranks(&execution->ready->plan);
    return CLDAG_OK;
}

/* Plans differ if the ranks' kernels have other limits, or their host arrays overlap otherwise. */
static cldag_status find_shared_plan(struct execution *execution)
{
    cldag_context *const context = execution->context;
    for (int attempt = 0; attempt < 2; attempt++) {
        bool must_replan;
        cldag_status status = find_plan(execution);
        pthread_mutex_unlock(&context->lock);
        if (status == CLDAG_OK)
            status = plans_bind(execution->request->graph, execution->ready);
        status = ranks_agree_on_plan(execution->request, status, execution->ready, &must_replan);
        pthread_mutex_lock(&context->lock);
        if (status != CLDAG_OK || must_replan)
            plans_forget(execution->request->graph);
        if (status != CLDAG_OK || !must_replan)
            return status;
    }
    return FAIL(CLDAG_ERROR_INTERNAL, "the ranks have made different plans of the same graph");
}

static cldag_status report_plan(const struct execution *execution)
{
    cldag_context *const context = execution->context;
    if (context->plan_reported == execution->ready->number)
        return CLDAG_OK;
    context->plan_reported = 0;
    TRY(report_loads(&execution->whole, context_machine(context)));
    context->plan_reported = execution->ready->number;
    return CLDAG_OK;
}

/* `doubts` gets the maps to be freed. */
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

static cldag_status replay(struct execution *execution, struct run_outcome *outcome)
{
    struct run_control *const control = &execution->request->control;
    const struct binding *const binding = &execution->ready->binding;
    const int64_t began = clock_nanoseconds();
    TRY(doubt_check(&execution->whole, &execution->doubts));
    TRY(runner_replay(&execution->context->runner, binding, control));
    outcome->seconds = (double)(clock_nanoseconds() - began) / NANOSECONDS_PER_SECOND;
    if (control->observer)
        outcome->observed_commands = control->commands_done;
    if (control->commands_done > 0)
        outcome->typical_seconds =
            outcome->seconds * binding->expected_commands / (double)control->commands_done;
    return CLDAG_OK;
}

/* The caller does not hold the lock. Other ranks must hear of a `status` that keeps this one from
 * starting. */
static cldag_status run_plan(struct execution *execution, cldag_status status,
                             struct run_outcome *outcome)
{
    struct request *const request = execution->request;
    if (status == CLDAG_OK)
        status = replay(execution, outcome);
    if (execution->context->runner.network)
        status = ranks_agree_on_run(request, status, outcome);
    if (status == CLDAG_OK)
        status = record_results(&execution->whole, execution->doubts);
    if (status != CLDAG_OK && request->control.has_started)
        doubt_writes(&execution->whole);
    plan_maps_free(&execution->whole, execution->doubts);
    return status;
}

static cldag_status prepare_run(struct execution *execution)
{
    const struct tuning *const tuning = &execution->request->graph->tuning;
    TRY(report_plan(execution));
    if (!tuning_wants_timing(tuning, &execution->context->ledger))
        return CLDAG_OK;
    TRY(meter_init(&execution->meter, &execution->ready->plan, context_machine(execution->context),
                   tuning->runs > 0));
    execution->request->control.meter = &execution->meter;
    return CLDAG_OK;
}

static cldag_status show_plan(struct execution *execution)
{
    struct request *const request = execution->request;
    const struct planned_graph graph = {request->graph->graph.number, execution->ready->number,
                                        execution->context->names_given, &execution->ready->plan,
                                        request->graph->tuning.runs > 0};
    return watch_plan(&execution->watch, &graph,
                      request->purpose == PURPOSE_RUN ? &request->control : nullptr);
}

static void learn(const struct execution *execution, struct run_outcome *outcome)
{
    cldag_context *const context = execution->context;
    struct request *const request = execution->request;
    execution->ready->runs++;
    /* The time of checks would be taken for that of the work. */
    if (context->runner.checker.mode == CHECK_ALL)
        return;
    if (request->control.meter)
        outcome->timed_commands = meter_record(&execution->meter, ledger_book(&context->ledger));
    tuning_record(&request->graph->tuning, context_machine(context), &context->ledger, outcome);
}

static cldag_status execute(struct execution *execution)
{
    cldag_context *const context = execution->context;
    struct request *const request = execution->request;
    const bool is_run = request->purpose == PURPOSE_RUN;
    cldag_status status = context->runner.network && request->purpose != PURPOSE_PREDICT
                              ? find_shared_plan(execution)
                              : find_plan(execution);
    const bool has_plan = status == CLDAG_OK && execution->ready;
    if (has_plan)
        status = show_plan(execution);
    if (has_plan && is_run && status == CLDAG_OK)
        status = prepare_run(execution);
    snapshot_release(&request->snapshot);
    pthread_cond_broadcast(&context->changed);
    if (!has_plan)
        return status;
    struct run_outcome outcome = {};
    pthread_mutex_unlock(&context->lock);
    if (status == CLDAG_OK)
        status = plans_bind(request->graph, execution->ready);
    if (is_run)
        status = run_plan(execution, status, &outcome);
    pthread_mutex_lock(&context->lock);
    if (status == CLDAG_OK && is_run)
        learn(execution, &outcome);
    return status;
}

cldag_status request_execute(struct request *request)
{
    struct execution execution = {.request = request, .context = request->graph->handle.context};
    execution.watch = watch_begin(execution.context);
    const cldag_status status = watch_end(&execution.watch, execute(&execution));
    request->control.meter = nullptr;
    meter_free(&execution.meter);
    free(request->reason);
    return status;
}
