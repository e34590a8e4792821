/* Conjugate gradients as one while loop. Each device gets only the rows that it multiplies. */
#include "solver.h"

#include "../common/rounding.h"
#include "../common/run.h"
#include "reach.h"

#include <stdio.h>
#include <stdlib.h>

struct solver {
    const struct system *system;
    struct reach reach;
    cldag_context *context;
    cldag_program *program;
    cldag_buffer *offsets, *columns, *values;
    cldag_buffer *x, *r, *p, *q;
    cldag_buffer *rr, *old_rr, *pq; /* of one element */
    cldag_graph *load, *iterate;
    const cldag_node *loop, *product;
};

/* q = A p, and p.q */
static void add_product(struct solver *s, cldag_graph *graph, cldag_range range, cldag_arg rows)
{
    cldag_node *product = cldag_add_kernel(
        graph, s->program, "multiply", range, cldag_in(s->offsets, "[x..x+1]"),
        cldag_in(s->columns, s->reach.entries), cldag_in(s->values, s->reach.entries),
        cldag_in(s->p, s->reach.vector), cldag_overwrite(s->q, "[x]"), rows);
    cldag_node_set_local(product, CLDAG_RANGE(GROUP_ROWS));
    cldag_add_dot(graph, s->pq, s->p, s->q);
    s->product = product;
}

static void build_graphs(struct solver *s, double goal)
{
    const cldag_range range = CLDAG_RANGE(round_up(s->system->rows, GROUP_ROWS));
    const cldag_arg rows = cldag_uint((uint32_t)s->system->rows);

    /* An upload sends each element to the devices that later nodes of its graph need it on. */
    s->load = cldag_graph_new(s->context);
    cldag_add_upload(s->load, s->offsets, s->system->offsets);
    cldag_add_upload(s->load, s->columns, s->system->columns);
    cldag_add_upload(s->load, s->values, s->system->values);
    cldag_add_upload(s->load, s->r, s->system->b);
    cldag_add_upload(s->load, s->p, s->system->b);
    cldag_add_fill(s->load, s->x, cldag_double(0));
    cldag_add_reduce(s->load, s->rr, CLDAG_SUM_OF_SQUARES, s->r);
    add_product(s, s->load, range, rows);

    /* The body starts with the residual, so that the devices have work while the host tests it. A
     * bare buffer may be read anywhere, and of "[x]" in one element only item 0's part exists. */
    cldag_graph *body = cldag_graph_new(s->context);
    cldag_node *shrink = cldag_add_kernel(body, s->program, "shrink", range,
                                          cldag_inout(s->r, "[x]", "[x]"), cldag_in(s->q, "[x]"),
                                          s->rr, s->pq, cldag_overwrite(s->old_rr, "[x]"), rows);
    cldag_node_set_local(shrink, CLDAG_RANGE(GROUP_ROWS));
    cldag_add_reduce(body, s->rr, CLDAG_SUM_OF_SQUARES, s->r);
    cldag_node *advance = cldag_add_kernel(
        body, s->program, "advance", range, cldag_inout(s->x, "[x]", "[x]"),
        cldag_inout(s->p, "[x]", "[x]"), cldag_in(s->r, "[x]"), s->rr, s->pq, s->old_rr, rows);
    cldag_node_set_local(advance, CLDAG_RANGE(GROUP_ROWS));
    add_product(s, body, range, rows);

    s->iterate = cldag_graph_new(s->context);
    s->loop = cldag_add_while(s->iterate, cldag_above(s->rr, goal * goal), body, MOST_ITERATIONS);
}

static cldag_buffer *new_doubles(cldag_context *context, size_t count)
{
    return cldag_buffer_new(context, CLDAG_DOUBLE, CLDAG_SHAPE(count));
}

struct solver *solver_new(const struct system *system, double goal)
{
    struct solver *solver = malloc(sizeof *solver);
    if (!solver) {
        complain("out of memory");
        return nullptr;
    }
    cldag_context *context = cldag_context_new(nullptr);
    *solver = (struct solver){
        .system = system,
        .reach = reach_of(system),
        .context = context,
        .program = cldag_program_from_source(context, solver_source, nullptr),
        .offsets = cldag_buffer_new(context, CLDAG_UINT, CLDAG_SHAPE(system->rows + 1)),
        .columns = cldag_buffer_new(context, CLDAG_UINT, CLDAG_SHAPE(system->entries)),
        .values = new_doubles(context, system->entries),
        .x = new_doubles(context, system->rows),
        .r = new_doubles(context, system->rows),
        .p = new_doubles(context, system->rows),
        .q = new_doubles(context, system->rows),
        .rr = new_doubles(context, 1),
        .old_rr = new_doubles(context, 1),
        .pq = new_doubles(context, 1),
    };
    build_graphs(solver, goal);
    return solver;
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

bool solver_iterate(struct solver *solver)
{
    return run(solver->iterate);
}

bool solver_fetch(struct solver *solver, double *x, size_t *iterations)
{
    printf("footprints: %s of the entries, %s of the vector\n", solver->reach.entries,
           solver->reach.vector);
    for (size_t device = 0; device < cldag_device_count(solver->context); device++)
        printf("device %zu: %5.1f%%  %s\n", device,
               100 * cldag_node_device_share(solver->product, device),
               cldag_device_name(solver->context, device));
    *iterations = cldag_node_iterations(solver->loop);

    cldag_graph *fetch = cldag_graph_new(solver->context);
    cldag_add_download(fetch, solver->x, x);
    return run(fetch);
}
