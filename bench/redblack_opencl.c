/* The example's textbook kernel, with the same text and work-groups, launched by plain OpenCL on
 * the first GPU or CPU: a baseline for the red-black example. */
#include "../examples/common/complain.h"
#include "../examples/solver/launch.h"
#include "../examples/solver/solver.h"
#include "grid_arguments.h"

#include <stdio.h>
#include <stdlib.h>

struct solver {
    const struct grid *start;
    struct launch launch;
    struct plain plain;
    cl_mem buffer;
    cl_kernel kernels[2]; /* one for each colour, so that the loop sets no argument */
};

static cl_kernel make_kernel(struct solver *solver, double omega, cl_int colour)
{
    const struct grid_arguments shared = grid_arguments_of(solver->start, omega);
    struct plain_arg arguments[8] = {{sizeof(cl_mem), &solver->buffer}};
    *grid_arguments_list(&shared, arguments + 1) = (struct plain_arg){sizeof colour, &colour};
    return plain_kernel(&solver->plain, "textbook", arguments);
}

static bool set_up(struct solver *solver, const struct options *options)
{
    char *source = launch_source(&solver->launch, solver->start, options->omega);
    const bool opened =
        source && plain_open(&solver->plain, options->devices, (const char *[]){source, nullptr},
                             solver->launch.defines);
    free(source);
    if (!opened)
        return false;
    solver->buffer = plain_buffer(&solver->plain, grid_bytes(solver->start));
    for (cl_int colour = 0; colour < 2; colour++)
        solver->kernels[colour] = make_kernel(solver, options->omega, colour);
    return plain_finish(&solver->plain);
}

struct solver *solver_new(const struct options *options, const struct grid *start)
{
    if (options->kernel != KERNEL_TEXTBOOK || options->tolerance > 0) {
        complain("this baseline needs --kernel textbook, and no --tolerance");
        return nullptr;
    }
    struct solver *solver = malloc(sizeof *solver);
    if (!solver) {
        complain("out of memory");
        return nullptr;
    }
    *solver = (struct solver){.start = start, .launch = launch_textbook(start)};
    if (set_up(solver, options))
        return solver;
    solver_free(solver);
    return nullptr;
}

void solver_free(struct solver *solver)
{
    if (solver)
        plain_close(&solver->plain);
    free(solver);
}

bool solver_load(struct solver *solver)
{
    plain_write(&solver->plain, solver->buffer, grid_bytes(solver->start), solver->start->cells);
    return plain_finish(&solver->plain);
}

bool solver_iterate(struct solver *solver, size_t iterations, struct outcome *outcome)
{
    for (size_t sweep = 0; sweep < 2 * iterations; sweep++)
        plain_launch(&solver->plain, solver->kernels[sweep % 2], 2, solver->launch.range,
                     solver->launch.local);
    *outcome = (struct outcome){.iterations = iterations};
    return plain_finish(&solver->plain);
}

bool solver_fetch(struct solver *solver, struct grid *result)
{
    plain_read(&solver->plain, solver->buffer, grid_bytes(result), result->cells);
    return plain_finish(&solver->plain);
}

void solver_describe(const struct solver *solver)
{
    puts("kernel: textbook");
    plain_describe(&solver->plain);
}
