/* Calls the user's functions. */
#include "run/command.h"

#include <cldag_opencl.h>

static thread_local const struct runner *calling;

bool runner_is_calling(const struct runner *runner)
{
    return calling == runner;
}

int function_report(const struct runner *runner, const struct run_control *control, double fraction)
{
    const struct runner *const outer = calling;
    calling = runner;
    const int answer = control->report(control->user, fraction);
    calling = outer;
    return answer;
}

/* One of each for every argument. */
struct frame {
    void **pointers;
    cl_mem *memory;
    union late_value *late;
};

static cldag_status call(const struct binding *binding, uint32_t index, const uint64_t *iterations,
                         cl_command_queue queue, struct frame *frame)
{
    const struct instruction *const instruction = &binding->plan->instructions.items[index];
    const struct task *const task = &binding->plan->tasks.items[instruction->task];
    const uint32_t device = lane_device(instruction->lane);
    TRY(ALLOCATE(&frame->pointers, task->argument_count));
    TRY(ALLOCATE(&frame->memory, task->argument_count));
    TRY(ALLOCATE(&frame->late, task->argument_count));
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const struct task_argument *const argument = plan_argument(binding->plan, task, i);
        frame->pointers[i] = (void *)argument_value(
            binding, argument, argument->index ? iterations[i] : 0, &frame->late[i]);
        if (queue && argument->buffer != NO_INDEX)
            frame->memory[i] = bound_argument(binding, instruction, i)->memory;
    }
    const cldag_native native = {device, queue, frame->memory,
                                 (const void *const *)frame->pointers};
    const int answer = queue ? ((cldag_native_function *)task->function)(task->user, &native)
                             : ((cldag_host_function *)task->function)(task->user, frame->pointers);
    return answer == 0 ? CLDAG_OK : FAIL(CLDAG_ERROR_CALLBACK, "its function returned %d", answer);
}

cldag_status function_call(const struct runner *runner, const struct binding *binding,
                           uint32_t index, const uint64_t *iterations, cl_command_queue queue)
{
    const struct runner *const outer = calling;
    struct frame frame = {};
    calling = runner;
    const cldag_status status = call(binding, index, iterations, queue, &frame);
    calling = outer;
    free(frame.pointers);
    free(frame.memory);
    free(frame.late);
    return status;
}
