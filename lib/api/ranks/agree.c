#include "api/ranks/ranks.h"
#include "base/hash.h"
#include "base/numbering.h"

#include <inttypes.h>
#include <math.h>

static cldag_buffer *buffer_at(const struct plan *plan, size_t index)
{
    return public_buffer(plan->buffers.items[index].handle);
}

/* Which buffers a graph names, and what its variables hold, is not part of a plan. */
static uint64_t hash_request(const struct plan *plan)
{
    uint64_t hash = plan->graph_hash;
    for (size_t i = 0; i < plan->buffers.count; i++)
        hash = hash_number(hash, buffer_at(plan, i)->shared_number);
    ARRAY_EACH (const struct task_argument, argument, &plan->arguments)
        if (argument->is_variable && argument->is_dense)
            hash = hash_bytes(hash, argument->value, argument->size);
    return hash;
}

/* What a kernel's devices allow it, as far as that shapes a plan. Less is always safe. */
enum { GROUP_LIMIT, SAFE_GROUP, CAN_BE_WRAPPED, LOCAL_LIMIT, LIMITS = LOCAL_LIMIT + DIMENSIONS };
struct limits {
    int64_t values[LIMITS];
};

struct kernel_table {
    struct numbering numbers;
    ARRAY(struct kernel *) kernels;
    ARRAY(struct limits) limits;
};

static cldag_status list_kernel(struct kernel *kernel, struct kernel_table *table)
{
    uint32_t number;
    bool is_new;
    TRY(numbering_get(&table->numbers, (uintptr_t)kernel, 0, &number, &is_new));
    if (!is_new)
        return CLDAG_OK;
    const int64_t *const local = kernel->local_limit;
    TRY(ARRAY_PUSH(&table->kernels, kernel));
    return ARRAY_PUSH(&table->limits,
                      (struct limits){{kernel->group_limit, kernel->safe_group,
                                       kernel->can_be_wrapped, local[0], local[1], local[2]}});
}

/* Helpers are left out, since plans may differ in them. */
static cldag_status list_kernels(const struct plan *plan, struct kernel_table *table)
{
    ARRAY_EACH (const struct task, task, &plan->tasks) {
        if (task->is_helper)
            continue;
        if (task->kernel)
            TRY(list_kernel(task->kernel, table));
        if (task->kind != TASK_REDUCE)
            continue;
        /* Whether these fit decides how a GPU reduces. */
        const struct reduce_kernels *const kernels =
            &((const cldag_node *)task->node)->launch.reduce;
        TRY(list_kernel(kernels->elements[1], table));
        TRY(list_kernel(kernels->partials[1], table));
    }
    return CLDAG_OK;
}

static void tighten(struct kernel *kernel, const struct limits *other)
{
    kernel->group_limit = min_i64(kernel->group_limit, other->values[GROUP_LIMIT]);
    kernel->safe_group = min_i64(kernel->safe_group, other->values[SAFE_GROUP]);
    kernel->can_be_wrapped &= other->values[CAN_BE_WRAPPED] != 0;
    for (int d = 0; d < DIMENSIONS; d++)
        kernel->local_limit[d] = min_i64(kernel->local_limit[d], other->values[LOCAL_LIMIT + d]);
}

/* Each rank has built the programs for its own devices only. */
static cldag_status share_limits(cldag_context *context, const struct plan *plan)
{
    struct network *const network = context->runner.network;
    struct kernel_table table = {};
    char *all;
    size_t stride;
    cldag_status status = list_kernels(plan, &table);
    const size_t size = table.limits.count * sizeof *table.limits.items;
    status = network_gather(network, status, table.limits.items, size, &all, &stride);
    pthread_mutex_lock(&context->lock);
    for (uint32_t rank = 0; status == CLDAG_OK && rank < network->rank_count; rank++)
        for (size_t i = 0; network->statements[rank].size == size && i < table.kernels.count; i++)
            tighten(table.kernels.items[i], (const struct limits *)(all + rank * stride) + i);
    pthread_mutex_unlock(&context->lock);
    free(all);
    numbering_free(&table.numbers);
    ARRAY_FREE(&table.kernels);
    ARRAY_FREE(&table.limits);
    return status;
}

cldag_status ranks_agree_on_plan(const struct request *request, cldag_status status,
                                 const struct ready_plan *ready, bool *must_replan)
{
    cldag_graph *const graph = request->graph;
    cldag_context *const context = graph->handle.context;
    struct network *const network = context->runner.network;
    struct statement own = {.subject = request->purpose == PURPOSE_RUN ? SUBJECT_RUNNING
                                                                       : SUBJECT_PLANNING,
                            .seconds = graph->tuning.planning_seconds};
    *must_replan = false;
    if (status != CLDAG_OK)
        return network_meet(network, status, own);
    own.graph = hash_request(&ready->plan);
    own.plan = ready->plan.plan_hash;
    TRY(network_meet(network, status, own));
    for (uint32_t rank = 0; rank < network->rank_count; rank++) {
        const struct statement *const other = &network->statements[rank];
        if (other->graph != network->statements[0].graph)
            return FAIL(CLDAG_ERROR_ARGUMENT,
                        "the graphs of ranks 0 and %" PRIu32
                        " differ; every rank must add the same "
                        "nodes, with the same programs, buffers, values and settings",
                        rank);
        *must_replan |= other->plan != own.plan;
        graph->tuning.planning_seconds = fmax(graph->tuning.planning_seconds, other->seconds);
    }
    if (*must_replan) {
        graph->ignores_addresses = true;
        return share_limits(context, &ready->plan);
    }
    for (size_t i = 0; i < ready->plan.buffers.count; i++)
        if (buffer_at(&ready->plan, i)->shared_number == 0)
            buffer_at(&ready->plan, i)->shared_number = ++context->buffers_shared;
    return CLDAG_OK;
}

cldag_status ranks_agree_on_run(struct request *request, cldag_status status,
                                struct run_outcome *outcome)
{
    struct network *const network = request->graph->handle.context->runner.network;
    struct run_control *const control = &request->control;
    status = network_conclude(network, status,
                              (struct statement){.subject = SUBJECT_ENDING,
                                                 .has_started = control->has_started,
                                                 .is_timed = control->meter != nullptr,
                                                 .seconds = outcome->seconds,
                                                 .typical_seconds = outcome->typical_seconds});
    for (uint32_t rank = 0; rank < network->rank_count; rank++) {
        const struct statement *const other = &network->statements[rank];
        control->has_started |= other->has_started;
        control->meter = other->is_timed ? control->meter : nullptr;
        outcome->seconds = fmax(outcome->seconds, other->seconds);
        outcome->typical_seconds = fmax(outcome->typical_seconds, other->typical_seconds);
    }
    /* The run has succeeded, whatever becomes of its readings. */
    if (status == CLDAG_OK && control->meter && meter_share(control->meter, network) != CLDAG_OK)
        control->meter = nullptr;
    return status;
}
