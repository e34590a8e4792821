/* Red-black Gauss-Seidel as cldag graphs. */
#include "solver.h"

#include "../common/run.h"
#include "job.h"
#include "passes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct solver {
    struct passes passes;
    enum form form;
    cldag_graph *load;

    /* Kept, with its plan, for as long as the count stays the same. */
    cldag_graph *iterate;
    size_t iterations;

    /* For a tolerance. */
    size_t interval;
    cldag_buffer *squared_norm;
    union {
        float as_float;
        double as_double;
    } last_squared_norm;
    const cldag_node *loop, *rest;

    const cldag_node *idle_kernel, *busy_kernel; /* whose shares are reported */
};

/* Iterations and then their residual, for the caller to free. */
static cldag_graph *new_stretch(struct solver *solver, size_t iterations)
{
    cldag_graph *graph = cldag_graph_new(solver->passes.context);
    passes_add_iterations(&solver->passes, graph, iterations);
    passes_add_return(&solver->passes, graph);
    passes_add_residual(&solver->passes, graph, solver->squared_norm);
    return graph;
}

/* The loop takes whole intervals, and the `if` whatever remains of the limit. */
static void add_until_converged(struct solver *solver, cldag_graph *graph)
{
    const double tolerance = solver->passes.options->tolerance;
    const cldag_condition unconverged = cldag_above(solver->squared_norm, tolerance * tolerance);
    cldag_graph *rest = new_stretch(solver, solver->iterations % solver->interval);
    const cldag_node *rest_kernel = solver->passes.last_kernel;
    cldag_graph *body = new_stretch(solver, solver->interval);
    solver->busy_kernel =
        solver->iterations < solver->interval ? rest_kernel : solver->passes.last_kernel;

    passes_add_residual(&solver->passes, graph, solver->squared_norm);
    solver->loop = cldag_add_while(graph, unconverged, body, solver->iterations / solver->interval);
    solver->rest = cldag_add_if(graph, unconverged, rest, nullptr);
    cldag_add_download(graph, solver->squared_norm, &solver->last_squared_norm);
    cldag_graph_free(body);
    cldag_graph_free(rest);
}

static int show_progress(void *user, double fraction)
{
    const struct solver *solver = user;
    fprintf(stderr, "\r%3.0f%% of %s%zu iterations", 100 * fraction, solver->loop ? "at most " : "",
            solver->iterations);
    return 0;
}

static void build_iterate(struct solver *solver, size_t iterations)
{
    cldag_graph_free(solver->iterate);
    solver->iterate = cldag_graph_new(solver->passes.context);
    solver->iterations = iterations;
    if (solver->passes.options->tolerance > 0) {
        add_until_converged(solver, solver->iterate);
    } else {
        passes_add_iterations(&solver->passes, solver->iterate, iterations);
        solver->busy_kernel = solver->passes.last_kernel;
    }
    if (isatty(STDERR_FILENO))
        cldag_graph_on_progress(solver->iterate, show_progress, solver);
}

/* The idle launches make cldag send each row to the device that will work on it, which would
 * otherwise happen during the timed iterations. */
static void build_load(struct solver *solver)
{
    struct passes *passes = &solver->passes;
    solver->load = cldag_graph_new(passes->context);
    cldag_add_upload(solver->load, passes->buffers[0], passes->grid->cells);
    passes_add_idle(passes, solver->load);
    solver->idle_kernel = passes->last_kernel;
}

static bool choose_launch(struct solver *solver)
{
    struct passes *passes = &solver->passes;
    const struct options *options = passes->options;
    if (options->kernel == KERNEL_TEXTBOOK) {
        passes->launch = launch_textbook(passes->grid);
        return true;
    }

    struct machine machine = {.devices = cldag_device_count(passes->context)};
    bool all_cpus = true;
    for (size_t device = 0; device < machine.devices; device++) {
        machine.compute_units += cldag_device_compute_units(passes->context, device);
        all_cpus &= cldag_device_kind_of(passes->context, device) == CLDAG_DEVICE_CPU;
    }
    machine.devices *= options->machine_copies;
    machine.compute_units *= options->machine_copies;
    /* A GPU would reserve the ring of rows for every thread that it can hold. */
    if (options->form == FORM_CPU && !all_cpus)
        return complain("--form cpu runs on CPUs only; add --devices cpu or choose another form");
    solver->form = options->form != FORM_AUTO ? options->form : all_cpus ? FORM_CPU : FORM_GPU;
    passes->launch = launch_tuned(passes->grid, options->omega, solver->form, machine);
    return true;
}

static bool set_up(struct solver *solver)
{
    struct passes *passes = &solver->passes;
    const struct grid *grid = passes->grid;
    passes->context = job_context_new(passes->options->devices);
    if (!passes->context)
        return complain("%s", cldag_last_error());
    if (!choose_launch(solver))
        return false;

    char *source = launch_source(&passes->launch, grid, passes->options->omega);
    if (!source)
        return false;
    /* From here on errors stick, and the first run reports them. */
    passes->program = cldag_program_from_source(passes->context, source, passes->launch.defines);
    free(source);

    for (size_t i = 0; i < 2; i++)
        passes->buffers[i] = cldag_buffer_new(passes->context, cell_type(grid),
                                              CLDAG_SHAPE(grid->rows, grid->pitch));
    solver->squared_norm = cldag_buffer_new(passes->context, cell_type(grid), CLDAG_SHAPE(1));
    solver->interval = launch_test_interval(grid, passes->options->omega);
    build_load(solver);
    return true;
}

struct solver *solver_new(const struct options *options, const struct grid *start)
{
    struct solver *solver = malloc(sizeof *solver);
    if (!solver) {
        complain("out of memory");
        return nullptr;
    }
    *solver = (struct solver){.passes = {.options = options, .grid = start}};
    if (set_up(solver))
        return solver;
    solver_free(solver);
    return nullptr;
}

void solver_free(struct solver *solver)
{
    if (solver)
        cldag_context_free(solver->passes.context);
    free(solver);
}

bool solver_load(struct solver *solver)
{
    return run(solver->load);
}

bool solver_iterate(struct solver *solver, size_t iterations, struct outcome *outcome)
{
    if (!solver->iterate || iterations != solver->iterations)
        build_iterate(solver, iterations);
    const cldag_status status = cldag_run(solver->iterate);
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr); /* erases the progress line */
    if (status != CLDAG_OK)
        return complain("%s", cldag_last_error());

    *outcome = (struct outcome){.iterations = iterations};
    if (solver->loop) {
        outcome->iterations = cldag_node_iterations(solver->loop) * solver->interval +
                              cldag_node_iterations(solver->rest) * (iterations % solver->interval);
        outcome->residual = sqrt(solver->passes.grid->precision == PRECISION_FLOAT
                                     ? solver->last_squared_norm.as_float
                                     : solver->last_squared_norm.as_double);
    }
    if (outcome->iterations == 0)
        solver->busy_kernel = nullptr;
    return true;
}

bool solver_fetch(struct solver *solver, struct grid *result)
{
    cldag_graph *fetch = cldag_graph_new(solver->passes.context);
    /* The pin brings it to the first rank alone, if there are several. */
    cldag_node_pin(cldag_add_download(fetch, solver->passes.result, result->cells), 0);
    const bool fetched = run(fetch);
    cldag_graph_free(fetch);
    return fetched;
}

cldag_graph *solver_graph(const struct solver *solver)
{
    return solver->iterate;
}

const struct passes *solver_passes(const struct solver *solver)
{
    return &solver->passes;
}

void solver_describe(const struct solver *solver)
{
    const struct passes *passes = &solver->passes;
    const struct launch *launch = &passes->launch;
    if (passes->options->kernel == KERNEL_TEXTBOOK)
        puts("kernel: textbook");
    else
        printf("kernel: tuned, %s form, %zu iterations a pass, %zux%zu tiles\n",
               form_name(solver->form), launch->depth, launch->tile_rows, launch->tile_columns);

    const cldag_node *kernel = solver->busy_kernel ? solver->busy_kernel : solver->idle_kernel;
    const size_t devices = cldag_device_count(passes->context);
    for (size_t device = 0; device < devices; device++)
        printf("device %zu: %5.1f%%  %s\n", device, 100 * cldag_node_device_share(kernel, device),
               cldag_device_name(passes->context, device));
    const char *why_whole = cldag_node_why_whole(kernel);
    if (devices > 1 && why_whole)
        printf("not split: %s\n", why_whole);
}
