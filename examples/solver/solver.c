/* Red-black Gauss-Seidel as cldag graphs. The footprints are all that cldag needs to split the grid
 * over the devices and exchange halos. */
#include "solver.h"

#include "complain.h"
#include "launch.h"

#include <cldag.h>
#include <stdio.h>
#include <stdlib.h>

struct solver {
    const struct options *options;
    const struct grid *start;
    enum form form;
    struct launch launch;

    cldag_context *context;
    cldag_program *program;
    cldag_buffer *buffers[2]; /* the tuned kernel goes back and forth; the textbook one stays put */
    cldag_graph *load;

    /* Kept, with its plan, for as long as the count stays the same. */
    cldag_graph *iterate;
    size_t iterations;
    cldag_buffer *result;
    const cldag_node *last_kernel;
};

static bool run(cldag_graph *graph)
{
    return cldag_run(graph) == CLDAG_OK || complain("%s", cldag_last_error());
}

static cldag_arg int_arg(size_t value)
{
    return cldag_int((int32_t)value);
}

static cldag_arg omega_arg(const struct options *options)
{
    return options->precision == PRECISION_FLOAT ? cldag_float((float)options->omega)
                                                 : cldag_double(options->omega);
}

static void add_launch(struct solver *solver, cldag_graph *graph, const char *name,
                       const cldag_arg *arguments, size_t count)
{
    const size_t *range = solver->launch.range, *local = solver->launch.local;
    cldag_node *node = cldag_add_kernel_array(graph, solver->program, name,
                                              CLDAG_RANGE(range[0], range[1]), arguments, count);
    cldag_node_set_local(node, CLDAG_RANGE(local[0], local[1]));
    solver->last_kernel = node;
}

/* Relaxes one colour of the first `rows` rows. */
static void add_sweep(struct solver *solver, cldag_graph *graph, size_t rows, size_t colour)
{
    const cldag_arg arguments[] = {
        cldag_inout(solver->buffers[0], "[y-1..y+1][*]", "[y][*]"),
        int_arg(rows),
        int_arg(solver->start->columns),
        int_arg(solver->start->pitch),
        omega_arg(solver->options),
        int_arg(colour),
    };
    add_launch(solver, graph, "textbook", arguments, sizeof arguments / sizeof arguments[0]);
}

/* Does up to `depth` iterations from one buffer to the other. */
static void add_pass(struct solver *solver, cldag_graph *graph, size_t from, size_t iterations)
{
    const struct launch *launch = &solver->launch;
    const size_t halo = 2 * launch->depth;
    char reads[96];
    snprintf(reads, sizeof reads, "[$height*y-%zu..$height*y+$height-1+%zu][*]", halo, halo);
    const cldag_arg arguments[] = {
        cldag_in(solver->buffers[from], reads),
        cldag_out(solver->buffers[1 - from], "[$height*y..$height*y+$height-1][*]"),
        int_arg(solver->start->rows),
        int_arg(solver->start->columns),
        int_arg(solver->start->pitch),
        omega_arg(solver->options),
        int_arg(launch->tile_rows),
        int_arg(iterations),
        cldag_local(launch->scratch_bytes),
    };
    const size_t count = sizeof arguments / sizeof arguments[0];
    add_launch(solver, graph, "tuned", arguments, launch->scratch_bytes ? count : count - 1);
}

/* Adds every launch of the iterations, starting from buffers[0]. Returns where they end. */
static cldag_buffer *add_unrolled(struct solver *solver, cldag_graph *graph, size_t iterations)
{
    size_t current = 0;
    if (solver->options->kernel == KERNEL_TEXTBOOK) {
        for (size_t sweep = 0; sweep < 2 * iterations; sweep++)
            add_sweep(solver, graph, solver->start->rows, sweep % 2);
    } else {
        const size_t depth = solver->launch.depth;
        for (size_t done = 0; done < iterations; done += depth, current = 1 - current)
            add_pass(solver, graph, current, iterations - done < depth ? iterations - done : depth);
    }
    return solver->buffers[current];
}

static void build_iterate(struct solver *solver, size_t iterations)
{
    cldag_graph_free(solver->iterate);
    solver->iterate = cldag_graph_new(solver->context);
    solver->iterations = iterations;

    /* A loop's body has to end in the buffer that it starts from. */
    const size_t period = solver->options->kernel == KERNEL_TEXTBOOK ? 1 : 2 * solver->launch.depth;
    if (iterations >= period) {
        cldag_graph *body = cldag_graph_new(solver->context);
        add_unrolled(solver, body, period);
        cldag_add_repeat(solver->iterate, body, iterations / period);
        cldag_graph_free(body);
    }
    solver->result = add_unrolled(solver, solver->iterate, iterations % period);
}

/* Launches that change nothing follow the upload. They make cldag send each row to the device that
 * will work on it, which would otherwise happen during the timed iterations. */
static void build_load(struct solver *solver)
{
    solver->load = cldag_graph_new(solver->context);
    cldag_add_upload(solver->load, solver->buffers[0], solver->start->cells);
    if (solver->options->kernel == KERNEL_TEXTBOOK) {
        add_sweep(solver, solver->load, 0, 0);
    } else {
        add_pass(solver, solver->load, 0, 0);
        add_pass(solver, solver->load, 1, 0);
    }
}

static bool choose_launch(struct solver *solver)
{
    const struct options *options = solver->options;
    if (options->kernel == KERNEL_TEXTBOOK) {
        solver->launch = launch_textbook(solver->start);
        return true;
    }

    struct machine machine = {.devices = cldag_device_count(solver->context)};
    bool all_cpus = true;
    for (size_t device = 0; device < machine.devices; device++) {
        machine.compute_units += cldag_device_compute_units(solver->context, device);
        all_cpus &= cldag_device_kind_of(solver->context, device) == CLDAG_DEVICE_CPU;
    }
    /* A GPU would reserve the ring of rows for every thread that it can hold. */
    if (options->form == FORM_CPU && !all_cpus)
        return complain("--form cpu runs on CPUs only; add --devices cpu or choose another form");
    solver->form = options->form != FORM_AUTO ? options->form : all_cpus ? FORM_CPU : FORM_GPU;
    solver->launch = launch_tuned(solver->start, options->omega, solver->form, machine);
    return true;
}

static bool set_up(struct solver *solver)
{
    const struct grid *grid = solver->start;
    solver->context = cldag_context_new(solver->options->devices);
    if (!solver->context)
        return complain("%s", cldag_last_error());
    if (!choose_launch(solver))
        return false;

    char *source = launch_source(&solver->launch, grid, solver->options->omega);
    if (!source)
        return false;
    /* From here on errors stick, and the first run reports them. */
    solver->program = cldag_program_from_source(solver->context, source, solver->launch.defines);
    free(source);

    const cldag_type type = grid->precision == PRECISION_FLOAT ? CLDAG_FLOAT : CLDAG_DOUBLE;
    for (size_t i = 0; i < 2; i++)
        solver->buffers[i] =
            cldag_buffer_new(solver->context, type, CLDAG_SHAPE(grid->rows, grid->pitch));
    build_load(solver);
    return true;
}

struct solver *solver_new(const struct options *options, const struct grid *start)
{
    struct solver *solver = malloc(sizeof *solver);
    if (!solver) {
        complain("out of memory");
        return NULL;
    }
    *solver = (struct solver){.options = options, .start = start};
    if (set_up(solver))
        return solver;
    solver_free(solver);
    return NULL;
}

void solver_free(struct solver *solver)
{
    if (solver)
        cldag_context_free(solver->context);
    free(solver);
}

bool solver_load(struct solver *solver)
{
    return run(solver->load);
}

bool solver_iterate(struct solver *solver, size_t iterations)
{
    if (!solver->iterate || iterations != solver->iterations)
        build_iterate(solver, iterations);
    return run(solver->iterate);
}

bool solver_fetch(struct solver *solver, struct grid *result)
{
    cldag_graph *fetch = cldag_graph_new(solver->context);
    cldag_add_download(fetch, solver->result, result->cells);
    const bool fetched = run(fetch);
    cldag_graph_free(fetch);
    return fetched;
}

void solver_describe(const struct solver *solver)
{
    const struct launch *launch = &solver->launch;
    if (solver->options->kernel == KERNEL_TEXTBOOK)
        puts("kernel: textbook");
    else
        printf("kernel: tuned, %s form, %zu iterations a pass, %zux%zu tiles\n",
               form_name(solver->form), launch->depth, launch->tile_rows, launch->tile_columns);

    const size_t devices = cldag_device_count(solver->context);
    for (size_t device = 0; device < devices; device++)
        printf("device %zu: %5.1f%%  %s\n", device,
               100 * cldag_node_device_share(solver->last_kernel, device),
               cldag_device_name(solver->context, device));
    const char *why_whole = cldag_node_why_whole(solver->last_kernel);
    if (devices > 1 && why_whole)
        printf("not split: %s\n", why_whole);
}
