/* The tasks as the nodes of one graph. */
#include "../run_once.h"
#include "runtime.h"

const char program_name[] = "tasks_cldag";

static cldag_context *context;
static cldag_program *program;
static cldag_buffer *buffers[MOST_TASK_BUFFERS];
static cldag_graph *graph;

bool runtime_open(void)
{
    context = cldag_context_new(nullptr);
    program = cldag_program_from_source(context, task_source, nullptr);
    if (program)
        return true;
    complain("%s", cldag_last_error());
    runtime_close();
    return false;
}

void runtime_close(void)
{
    cldag_context_free(context);
}

struct warm_up runtime_warm_up(void)
{
    return MERGING_WARM_UP;
}

static void add_task(const struct task *task)
{
    cldag_arg arguments[MOST_INPUTS + 1 + TASK_SCALARS];
    size_t count = 0;
    for (; count < task->inputs; count++)
        arguments[count] = cldag_in(buffers[task->buffers[count]], "[x]");
    cldag_buffer *result = buffers[task->buffers[count]];
    arguments[count++] =
        task->inputs == 0 ? cldag_inout(result, "[x]", "[x]") : cldag_out(result, "[x]");
    for (size_t i = 0; i < TASK_SCALARS; i++)
        arguments[count++] = cldag_uint(task->scalars[i]);
    cldag_add_kernel_array(graph, program, task_kernel_names[task->inputs], CLDAG_RANGE(TASK_ITEMS),
                           arguments, count);
}

bool runtime_load(struct workload *workload)
{
    cldag_graph *load = cldag_graph_new(context);
    for (size_t i = 0; i < workload->buffers; i++) {
        buffers[i] = cldag_buffer_new(context, CLDAG_UINT, CLDAG_SHAPE(TASK_ITEMS));
        cldag_add_upload(load, buffers[i], workload->values[i]);
    }
    graph = cldag_graph_new(context);
    for (size_t i = 0; i < workload->count; i++)
        add_task(&workload->tasks[i]);
    return run_once(load);
}

bool runtime_unload(struct workload *workload)
{
    cldag_graph *fetch = cldag_graph_new(context);
    for (size_t i = 0; i < workload->buffers; i++) {
        cldag_add_download(fetch, buffers[i], workload->values[i]);
        cldag_buffer_free(buffers[i]);
    }
    const bool fetched = run_once(fetch);
    cldag_graph_free(graph);
    return fetched;
}

bool runtime_run(void *)
{
    return run(graph);
}
