#include "api/built_in.h"
#include "api/environment.h"
#include "api/ranks/ranks.h"
#include "api/reports.h"

#include <cldag_opencl.h>

/* A child inherits a driver's state but not its threads, so it would hang on its first command. */
static bool is_forked_child;

static void note_fork(void)
{
    is_forked_child = true;
}

static void watch_forks(void)
{
    (void)pthread_atfork(nullptr, nullptr, note_fork);
}

static cldag_status refuse_after_fork(void)
{
    if (!is_forked_child)
        return CLDAG_OK;
    return FAIL(CLDAG_ERROR_DEVICE, "OpenCL cannot be used in a child once its parent has started "
                                    "it; fork before the first context, or exec after the fork");
}

cldag_status context_enter(cldag_context *context)
{
    if (!context)
        return refuse_null(HANDLE_CONTEXT);
    TRY(refuse_after_fork());
    pthread_mutex_lock(&context->lock);
    return CLDAG_OK;
}

void context_leave(cldag_context *context)
{
    pthread_mutex_unlock(&context->lock);
}

static struct tenant *tenants_of(void *buffer)
{
    return public_buffer(buffer)->tenants;
}

static void blame_node(const void *node)
{
    node_blame(node);
}

static cldag_status begin_context(cldag_context **made)
{
    static pthread_once_t watching = PTHREAD_ONCE_INIT;
    TRY(refuse_after_fork());
    TRY(ALLOCATE(made, 1));
    pthread_once(&watching, watch_forks);

    cldag_context *const context = *made;
    context->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    context->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    context->handles.previous = context->handles.next = &context->handles;
    runner_init(&context->runner);
    context->runner.tenants_of = tenants_of;
    context->runner.blame_node = blame_node;
    return CLDAG_OK;
}

static cldag_status read_settings(struct runner *runner)
{
    uint64_t limit;
    TRY(environment_split(&runner->driver.machine.split));
    TRY(environment_merge(&runner->driver.machine.merge));
    TRY(environment_check(&runner->checker.mode));
    if (runner->checker.mode == CHECK_ALL)
        runner->driver.machine.merge = MERGE_NEVER;
    TRY(environment_memory_limit(&limit));
    driver_limit_memory(&runner->driver, limit);
    return CLDAG_OK;
}

/* A file that one rank cannot write fails the context on all. */
static cldag_status open_reports(cldag_context *context)
{
    struct network *const network = context->runner.network;
    const cldag_status status = reports_open(context);
    return network ? network_meet(network, status, (struct statement){.subject = SUBJECT_JOINING})
                   : status;
}

static cldag_context *end_context(cldag_context *context, cldag_status status)
{
    if (status == CLDAG_OK)
        status = read_settings(&context->runner);
    if (context->runner.network)
        status = ranks_join(context, status);
    else if (status == CLDAG_OK)
        status = runner_open(&context->runner);
    if (status == CLDAG_OK)
        status = open_reports(context);
    if (status == CLDAG_OK)
        return context;
    cldag_context_free(context);
    return null_handle(HANDLE_CONTEXT);
}

static cldag_status select_for(cldag_context *context, const char *devices, struct share share)
{
    enum link_mode link;
    TRY(environment_link(&link));
    const char *const selector = devices && *devices ? devices : environment_devices();
    const cldag_status status = driver_select(&context->runner.driver, selector, link, share);
    if (status != CLDAG_OK && selector && selector != devices)
        error_prefix("CLDAG_DEVICES");
    return status;
}

cldag_context *cldag_context_new(const char *devices)
{
    cldag_context *context;
    if (begin_context(&context) != CLDAG_OK)
        return null_handle(HANDLE_CONTEXT);
    return end_context(context, select_for(context, devices, (struct share){0, 1}));
}

cldag_context *cldag_context_join_(struct transport *transport, const char *devices,
                                   const char *refusal)
{
    struct network *network;
    cldag_context *context;
    if (!transport)
        error_set(CLDAG_ERROR_ARGUMENT, "%s", refusal);
    if (!transport || network_new(transport, &network) != CLDAG_OK)
        return null_handle(HANDLE_CONTEXT);
    if (begin_context(&context) != CLDAG_OK) {
        network_free(network);
        return null_handle(HANDLE_CONTEXT);
    }
    context->runner.network = network;
    const struct share share = {transport->host_rank, transport->host_rank_count};
    return end_context(context, select_for(context, devices, share));
}

cldag_context *cldag_context_wrap(cl_context context, const cl_device_id *devices, size_t count)
{
    cldag_context *made;
    if (begin_context(&made) != CLDAG_OK)
        return null_handle(HANDLE_CONTEXT);
    return end_context(made, driver_adopt(&made->runner.driver, context, devices, count));
}

void cldag_context_free(cldag_context *context)
{
    if (!context || is_forked_child || runner_is_calling(&context->runner))
        return;
    queue_close(context);
    reports_close(context);
    while (context->handles.next != &context->handles)
        handle_close(context->handles.next);
    ledger_close(&context->ledger);
    built_ins_free(context);
    pinned_free_all(context);
    runner_close(&context->runner);
    pthread_cond_destroy(&context->changed);
    pthread_mutex_destroy(&context->lock);
    free(context);
}
