#include "api/queue.h"

#include <string.h>

static cldag_status enqueue(struct request *request, cldag_graph *graph)
{
    cldag_context *const context = graph->handle.context;
    const cldag_status status = snapshot_take(&request->snapshot, graph);
    if (status != CLDAG_OK) {
        snapshot_release(&request->snapshot);
        if (!context->runner.network)
            return status;
        request->refusal = status;
        request->reason = strdup(error_last()->message);
    }
    request->graph = graph;
    request->control.report = graph->report;
    request->control.user = graph->report_user;
    request->control.is_cancelled = context->is_closing;
    object_retain(&graph->graph.object);
    graph->runs++;
    network_count_run(context->runner.network, 1);
    *(context->last_request ? &context->last_request->next : &context->first_request) = request;
    context->last_request = request;
    return CLDAG_OK;
}

static void keep_failure(cldag_graph *graph, cldag_status status)
{
    if (status == CLDAG_OK || graph->started_status != CLDAG_OK)
        return;
    graph->started_status = status;
    graph->started_message = strdup(error_last()->message);
}

static cldag_status take_turn(cldag_context *context, struct request *request)
{
    const cldag_status status = request_execute(request);
    if (request->is_started)
        keep_failure(request->graph, status);
    context->first_request = request->next;
    if (!request->next)
        context->last_request = nullptr;
    request->graph->runs--;
    network_count_run(context->runner.network, -1);
    object_release(&request->graph->graph.object);
    pthread_cond_broadcast(&context->changed);
    return status;
}

static void *coordinate(void *user)
{
    cldag_context *const context = user;
    pthread_mutex_lock(&context->lock);
    while (context->first_request || !context->is_closing) {
        struct request *const request = context->first_request;
        if (request && request->is_started) {
            (void)take_turn(context, request);
            free(request);
        } else {
            pthread_cond_wait(&context->changed, &context->lock);
        }
    }
    pthread_mutex_unlock(&context->lock);
    return nullptr;
}

void queue_close(cldag_context *context)
{
    pthread_mutex_lock(&context->lock);
    context->is_closing = true;
    for (struct request *request = context->first_request; request; request = request->next)
        request->control.is_cancelled = true;
    pthread_cond_broadcast(&context->changed);
    while (context->first_request)
        pthread_cond_wait(&context->changed, &context->lock);
    pthread_mutex_unlock(&context->lock);
    if (context->has_coordinator)
        pthread_join(context->coordinator, nullptr);
}

static cldag_status enter(cldag_graph *graph)
{
    return graph ? context_enter(graph->handle.context) : refuse_null(HANDLE_GRAPH);
}

static cldag_status enter_to_wait(cldag_graph *graph)
{
    if (graph && runner_is_calling(&graph->handle.context->runner))
        return FAIL(CLDAG_ERROR_ARGUMENT, "a function that a run calls cannot wait for another run "
                                          "of its context; use cldag_start");
    return enter(graph);
}

static cldag_status queue_and_do(cldag_graph *graph, struct request *request)
{
    TRY(enter_to_wait(graph));
    cldag_context *const context = graph->handle.context;
    cldag_status status = enqueue(request, graph);
    while (status == CLDAG_OK && context->first_request != request)
        pthread_cond_wait(&context->changed, &context->lock);
    if (status == CLDAG_OK)
        status = take_turn(context, request);
    context_leave(context);
    return status;
}

cldag_status cldag_run(cldag_graph *graph)
{
    return queue_and_do(graph, &(struct request){.purpose = PURPOSE_RUN});
}

cldag_status cldag_plan(cldag_graph *graph)
{
    return queue_and_do(graph, &(struct request){.purpose = PURPOSE_PLAN});
}

cldag_status cldag_predict(cldag_graph *graph, const size_t *like, size_t count, double *seconds)
{
    return queue_and_do(
        graph, &(struct request){.purpose = PURPOSE_PREDICT, .forecast = {like, count, seconds}});
}

static cldag_status start(cldag_context *context, cldag_graph *graph)
{
    const int code = context->has_coordinator
                         ? 0
                         : pthread_create(&context->coordinator, nullptr, coordinate, context);
    if (code != 0)
        return FAIL(CLDAG_ERROR_MEMORY, "cannot start a thread for the run: %s", strerror(code));
    context->has_coordinator = true;
    struct request *request;
    TRY(ALLOCATE(&request, 1));
    request->is_started = true;
    const cldag_status status = enqueue(request, graph);
    if (status != CLDAG_OK)
        free(request);
    pthread_cond_broadcast(&context->changed);
    return status;
}

cldag_status cldag_start(cldag_graph *graph)
{
    TRY(enter(graph));
    const cldag_status status = start(graph->handle.context, graph);
    keep_failure(graph, status);
    context_leave(graph->handle.context);
    return status;
}

bool cldag_poll(cldag_graph *graph)
{
    if (enter(graph) != CLDAG_OK)
        return true;
    const bool has_ended = graph->runs == 0;
    context_leave(graph->handle.context);
    return has_ended;
}

cldag_status cldag_wait(cldag_graph *graph)
{
    TRY(enter_to_wait(graph));
    cldag_context *const context = graph->handle.context;
    while (graph->runs > 0)
        pthread_cond_wait(&context->changed, &context->lock);
    const cldag_status status = graph->started_status;
    if (status != CLDAG_OK)
        error_set(status, "%s",
                  graph->started_message ? graph->started_message : "out of host memory");
    free(graph->started_message);
    graph->started_message = nullptr;
    graph->started_status = CLDAG_OK;
    context_leave(context);
    return status;
}

void cldag_cancel(cldag_graph *graph)
{
    if (enter(graph) != CLDAG_OK)
        return;
    cldag_context *const context = graph->handle.context;
    for (struct request *request = context->first_request; request; request = request->next)
        if (request->graph == graph)
            request->control.is_cancelled = true;
    context_leave(context);
}

void cldag_graph_on_progress(cldag_graph *graph, cldag_progress_function *function, void *user)
{
    if (enter(graph) != CLDAG_OK)
        return;
    graph->report = function;
    graph->report_user = user;
    context_leave(graph->handle.context);
}
