/* The example's method, kernels and work-groups in plain OpenCL, as a careful user would write it:
 * scalars stay on the device, arguments are set once, and an iteration blocks once, to read r.r. */
#include "../examples/common/complain.h"
#include "../examples/common/rounding.h"
#include "../examples/sparse/solver.h"
#include "plain.h"

#include <stdio.h>
#include <stdlib.h>

static const char dot_source[] = {
#embed "bench/dot.cl" suffix(, 0)
};

enum { DOT_GROUP = 256, DOT_GROUPS_PER_UNIT = 8 }; /* as many threads as a unit holds */

struct dot {
    cl_kernel by_groups, total;
};

struct solver {
    const struct system *system;
    double goal;
    struct plain plain;
    cl_mem offsets, columns, values, x, r, p, q, rr, old_rr, pq, partials;
    cl_kernel multiply, shrink, advance;
    struct dot dot_rr, dot_pq;
    size_t dot_groups, iterations;
};

static struct plain_arg memory(const cl_mem *buffer)
{
    return (struct plain_arg){sizeof(cl_mem), buffer};
}

static struct dot make_dot(struct solver *s, cl_mem result, cl_mem a, cl_mem b)
{
    const cl_uint rows = (cl_uint)s->system->rows, groups = (cl_uint)s->dot_groups;
    const struct plain_arg first[] = {
        memory(&a), memory(&b), memory(&s->partials), {sizeof rows, &rows}, {}};
    const struct plain_arg second[] = {
        memory(&s->partials), memory(&result), {sizeof groups, &groups}, {}};
    return (struct dot){plain_kernel(&s->plain, "dot_by_groups", first),
                        plain_kernel(&s->plain, "dot_total", second)};
}

static void make_buffers(struct solver *s)
{
    const size_t rows = s->system->rows, entries = s->system->entries;
    s->offsets = plain_buffer(&s->plain, (rows + 1) * sizeof(cl_uint));
    s->columns = plain_buffer(&s->plain, entries * sizeof(cl_uint));
    s->values = plain_buffer(&s->plain, entries * sizeof(double));
    s->x = plain_buffer(&s->plain, rows * sizeof(double));
    s->r = plain_buffer(&s->plain, rows * sizeof(double));
    s->p = plain_buffer(&s->plain, rows * sizeof(double));
    s->q = plain_buffer(&s->plain, rows * sizeof(double));
    s->rr = plain_buffer(&s->plain, sizeof(double));
    s->old_rr = plain_buffer(&s->plain, sizeof(double));
    s->pq = plain_buffer(&s->plain, sizeof(double));
    s->partials = plain_buffer(&s->plain, s->dot_groups * sizeof(double));
}

static void make_kernels(struct solver *s)
{
    const struct plain_arg rows = {sizeof(cl_uint), &(cl_uint){(cl_uint)s->system->rows}};
    const struct plain_arg r = memory(&s->r), p = memory(&s->p), q = memory(&s->q);
    const struct plain_arg rr = memory(&s->rr), pq = memory(&s->pq), old_rr = memory(&s->old_rr);
    const struct plain_arg multiply[] = {
        memory(&s->offsets), memory(&s->columns), memory(&s->values), p, q, rows, {}};
    const struct plain_arg shrink[] = {r, q, rr, pq, old_rr, rows, {}};
    const struct plain_arg advance[] = {memory(&s->x), p, r, rr, pq, old_rr, rows, {}};
    s->multiply = plain_kernel(&s->plain, "multiply", multiply);
    s->shrink = plain_kernel(&s->plain, "shrink", shrink);
    s->advance = plain_kernel(&s->plain, "advance", advance);
    s->dot_rr = make_dot(s, s->rr, s->r, s->r);
    s->dot_pq = make_dot(s, s->pq, s->p, s->q);
}

static bool set_up(struct solver *s)
{
    char options[32];
    snprintf(options, sizeof options, "-DGROUP=%d", DOT_GROUP);
    if (!plain_open(&s->plain, nullptr, (const char *[]){solver_source, dot_source, nullptr},
                    options))
        return false;
    const size_t wanted = divide_up(s->system->rows, (size_t)2 * DOT_GROUP);
    const size_t resident = DOT_GROUPS_PER_UNIT * s->plain.compute_units;
    s->dot_groups = wanted < resident ? wanted : resident;
    make_buffers(s);
    make_kernels(s);
    return plain_finish(&s->plain);
}

struct solver *solver_new(const struct system *system, double goal)
{
    struct solver *solver = malloc(sizeof *solver);
    if (!solver) {
        complain("out of memory");
        return nullptr;
    }
    *solver = (struct solver){.system = system, .goal = goal};
    if (set_up(solver))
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

static void launch(struct solver *s, cl_kernel kernel, size_t items, size_t group)
{
    plain_launch(&s->plain, kernel, 1, &(size_t){round_up(items, group)}, &group);
}

static void launch_dot(struct solver *s, struct dot dot)
{
    launch(s, dot.by_groups, s->dot_groups * DOT_GROUP, DOT_GROUP);
    launch(s, dot.total, DOT_GROUP, DOT_GROUP);
}

static void launch_product(struct solver *s)
{
    launch(s, s->multiply, s->system->rows, GROUP_ROWS);
    launch_dot(s, s->dot_pq);
}

bool solver_load(struct solver *solver)
{
    const struct system *system = solver->system;
    const size_t rows = system->rows, entries = system->entries;
    double *zeros = calloc(rows, sizeof *zeros);
    if (!zeros)
        return complain("out of memory");
    plain_write(&solver->plain, solver->x, rows * sizeof(double), zeros);
    free(zeros);
    plain_write(&solver->plain, solver->offsets, (rows + 1) * sizeof(cl_uint), system->offsets);
    plain_write(&solver->plain, solver->columns, entries * sizeof(cl_uint), system->columns);
    plain_write(&solver->plain, solver->values, entries * sizeof(double), system->values);
    plain_write(&solver->plain, solver->r, rows * sizeof(double), system->b);
    plain_write(&solver->plain, solver->p, rows * sizeof(double), system->b);
    launch_dot(solver, solver->dot_rr);
    launch_product(solver);
    return plain_finish(&solver->plain);
}

bool solver_iterate(struct solver *solver)
{
    for (solver->iterations = 0; solver->iterations < MOST_ITERATIONS; solver->iterations++) {
        double rr = 0;
        plain_read(&solver->plain, solver->rr, sizeof rr, &rr);
        if (!(rr > solver->goal * solver->goal))
            break;
        launch(solver, solver->shrink, solver->system->rows, GROUP_ROWS);
        launch_dot(solver, solver->dot_rr);
        launch(solver, solver->advance, solver->system->rows, GROUP_ROWS);
        launch_product(solver);
    }
    return plain_finish(&solver->plain);
}

bool solver_fetch(struct solver *solver, double *x, size_t *iterations)
{
    plain_describe(&solver->plain);
    *iterations = solver->iterations;
    plain_read(&solver->plain, solver->x, solver->system->rows * sizeof *x, x);
    return plain_finish(&solver->plain);
}
