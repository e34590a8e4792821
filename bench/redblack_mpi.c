/* The example's kernels with a hand-written halo exchange: plain OpenCL on one device of each MPI
 * rank, and a band of rows for each. A baseline for the red-black example under mpirun. */
#include "../examples/common/complain.h"
#include "../examples/solver/launch.h"
#include "../examples/solver/solver.h"
#include "grid_arguments.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { ABOVE, BELOW, SIDES };

struct solver {
    const struct options *options;
    const struct grid *start;
    struct launch launch;
    struct plain plain;
    int rank, ranks;
    size_t first_item, items;        /* of the range's second dimension */
    size_t first_row, end_row, halo; /* in rows */
    char *outgoing[SIDES], *incoming[SIDES];
    cl_mem buffers[2];
    cl_kernel kernels[2]; /* for each colour, or from each buffer */
    size_t current;       /* the buffer that has the grid */
};

static bool is_tuned(const struct solver *solver)
{
    return solver->options->kernel != KERNEL_TEXTBOOK;
}

static size_t row_bytes(const struct solver *solver)
{
    return solver->start->pitch * grid_cell_bytes(solver->start);
}

/* Where a rank's band starts: its first work-item, or with `in_rows`, its first row. */
static size_t band_start(const struct solver *solver, int rank, bool in_rows)
{
    const struct launch *launch = &solver->launch;
    const size_t groups = launch->range[1] / launch->local[1];
    const size_t item = groups * (size_t)rank / (size_t)solver->ranks * launch->local[1];
    const size_t row = is_tuned(solver) ? item * launch->tile_rows : item;
    return !in_rows ? item : row < solver->start->rows ? row : solver->start->rows;
}

enum { TUNED_ITERATIONS = 8 }; /* the position of that argument */

/* The last argument is the colour, or the number of iterations. */
static cl_kernel make_kernel(struct solver *solver, size_t which)
{
    const struct grid *grid = solver->start;
    const struct grid_arguments shared = grid_arguments_of(grid, solver->options->omega);
    const cl_int last = (cl_int)(is_tuned(solver) ? solver->launch.depth : which);
    const cl_int height = (cl_int)solver->launch.tile_rows;
    struct plain_arg arguments[TUNED_ITERATIONS + 2] = {};
    struct plain_arg *next = arguments;
    *next++ = (struct plain_arg){sizeof(cl_mem), &solver->buffers[is_tuned(solver) ? which : 0]};
    if (is_tuned(solver))
        *next++ = (struct plain_arg){sizeof(cl_mem), &solver->buffers[1 - which]};
    next = grid_arguments_list(&shared, next);
    if (is_tuned(solver))
        *next++ = (struct plain_arg){sizeof height, &height};
    *next = (struct plain_arg){sizeof last, &last};
    return plain_kernel(&solver->plain, is_tuned(solver) ? "tuned" : "textbook", arguments);
}

static bool lay_band(struct solver *solver)
{
    solver->halo = is_tuned(solver) ? 2 * solver->launch.depth : 1;
    solver->first_item = band_start(solver, solver->rank, false);
    solver->items = band_start(solver, solver->rank + 1, false) - solver->first_item;
    solver->first_row = band_start(solver, solver->rank, true);
    solver->end_row = band_start(solver, solver->rank + 1, true);
    for (int rank = 0; rank < solver->ranks; rank++)
        if (band_start(solver, rank + 1, true) - band_start(solver, rank, true) <= solver->halo)
            return complain("the grid has too few rows for %d ranks", solver->ranks);
    for (int side = 0; side < SIDES; side++) {
        solver->outgoing[side] = malloc(solver->halo * row_bytes(solver));
        solver->incoming[side] = malloc(solver->halo * row_bytes(solver));
        if (!solver->outgoing[side] || !solver->incoming[side])
            return complain("out of memory");
    }
    return true;
}

static bool set_up(struct solver *solver)
{
    const struct machine machine = {(size_t)solver->ranks, (size_t)solver->ranks};
    const struct options *options = solver->options;
    solver->launch = is_tuned(solver)
                         ? launch_tuned(solver->start, options->omega, FORM_CPU, machine)
                         : launch_textbook(solver->start);
    char *source = launch_source(&solver->launch, solver->start, options->omega);
    /* Some versions of PoCL fail if several processes build one new text at once. */
    if (solver->rank > 0)
        MPI_Barrier(MPI_COMM_WORLD);
    const bool opened = source && lay_band(solver) &&
                        plain_open(&solver->plain, "cpu", (const char *[]){source, nullptr},
                                   solver->launch.defines);
    if (solver->rank == 0)
        MPI_Barrier(MPI_COMM_WORLD);
    free(source);
    if (!opened)
        return false;
    for (size_t i = 0; i < (is_tuned(solver) ? 2 : 1); i++)
        solver->buffers[i] = plain_buffer(&solver->plain, grid_bytes(solver->start));
    for (size_t i = 0; i < 2; i++)
        solver->kernels[i] = make_kernel(solver, i);
    return plain_finish(&solver->plain);
}

struct solver *solver_new(const struct options *options, const struct grid *start)
{
    struct solver *solver = options->tolerance == 0 ? malloc(sizeof *solver) : nullptr;
    if (!solver) {
        complain("this baseline takes no --tolerance, and needs memory");
        return nullptr;
    }
    *solver = (struct solver){.options = options, .start = start};
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &solver->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &solver->ranks);
    if (set_up(solver))
        return solver;
    solver_free(solver);
    return nullptr;
}

void solver_free(struct solver *solver)
{
    if (!solver)
        return;
    plain_close(&solver->plain);
    for (int side = 0; side < SIDES; side++) {
        free(solver->outgoing[side]);
        free(solver->incoming[side]);
    }
    free(solver);
    MPI_Finalize();
}

static void move_rows(struct solver *solver, bool is_up, size_t first, size_t count, void *host)
{
    struct plain *plain = &solver->plain;
    cl_mem buffer = solver->buffers[solver->current];
    const size_t offset = first * row_bytes(solver), bytes = count * row_bytes(solver);
    plain_note(plain,
               is_up ? clEnqueueWriteBuffer(plain->queue, buffer, CL_TRUE, offset, bytes, host, 0,
                                            nullptr, nullptr)
                     : clEnqueueReadBuffer(plain->queue, buffer, CL_TRUE, offset, bytes, host, 0,
                                           nullptr, nullptr),
               "copy rows");
}

static void exchange_halos(struct solver *solver)
{
    const int neighbours[SIDES] = {solver->rank > 0 ? solver->rank - 1 : MPI_PROC_NULL,
                                   solver->rank + 1 < solver->ranks ? solver->rank + 1
                                                                    : MPI_PROC_NULL};
    const size_t own[SIDES] = {solver->first_row, solver->end_row - solver->halo};
    const size_t theirs[SIDES] = {solver->first_row - solver->halo, solver->end_row};
    const int bytes = (int)(solver->halo * row_bytes(solver));
    MPI_Request requests[2 * SIDES];
    for (int side = 0; side < SIDES; side++) {
        MPI_Irecv(solver->incoming[side], bytes, MPI_BYTE, neighbours[side], 0, MPI_COMM_WORLD,
                  &requests[side]);
        if (neighbours[side] != MPI_PROC_NULL)
            move_rows(solver, false, own[side], solver->halo, solver->outgoing[side]);
        MPI_Isend(solver->outgoing[side], bytes, MPI_BYTE, neighbours[side], 0, MPI_COMM_WORLD,
                  &requests[SIDES + side]);
    }
    MPI_Waitall(2 * SIDES, requests, MPI_STATUSES_IGNORE);
    for (int side = 0; side < SIDES; side++)
        if (neighbours[side] != MPI_PROC_NULL)
            move_rows(solver, true, theirs[side], solver->halo, solver->incoming[side]);
}

static void launch_band(struct solver *solver, cl_kernel kernel)
{
    const size_t offset[] = {0, solver->first_item};
    const size_t range[] = {solver->launch.range[0], solver->items};
    exchange_halos(solver);
    plain_note(&solver->plain,
               clEnqueueNDRangeKernel(solver->plain.queue, kernel, 2, offset, range,
                                      solver->launch.local, 0, nullptr, nullptr),
               "launch");
}

static bool finish(struct solver *solver)
{
    const bool is_done = plain_finish(&solver->plain);
    MPI_Barrier(MPI_COMM_WORLD);
    return is_done;
}

bool solver_load(struct solver *solver)
{
    solver->current = 0;
    move_rows(solver, true, solver->first_row, solver->end_row - solver->first_row,
              (char *)solver->start->cells + solver->first_row * row_bytes(solver));
    return finish(solver);
}

bool solver_iterate(struct solver *solver, size_t iterations, struct outcome *outcome)
{
    const size_t depth = solver->launch.depth;
    for (size_t sweep = 0; !is_tuned(solver) && sweep < 2 * iterations; sweep++)
        launch_band(solver, solver->kernels[sweep % 2]);
    for (size_t done = 0; is_tuned(solver) && done < iterations; done += depth) {
        const cl_int count = (cl_int)(iterations - done < depth ? iterations - done : depth);
        cl_kernel kernel = solver->kernels[solver->current];
        plain_note(&solver->plain, clSetKernelArg(kernel, TUNED_ITERATIONS, sizeof count, &count),
                   "set an argument");
        launch_band(solver, kernel);
        solver->current = 1 - solver->current;
    }
    *outcome = (struct outcome){.iterations = iterations};
    return finish(solver);
}

bool solver_fetch(struct solver *solver, struct grid *result)
{
    char *const cells = result->cells;
    move_rows(solver, false, solver->first_row, solver->end_row - solver->first_row,
              cells + solver->first_row * row_bytes(solver));
    for (int rank = 1; rank < solver->ranks; rank++) {
        char *const band = cells + band_start(solver, rank, true) * row_bytes(solver);
        const size_t rows = band_start(solver, rank + 1, true) - band_start(solver, rank, true);
        const int bytes = (int)(rows * row_bytes(solver));
        if (solver->rank == rank)
            MPI_Send(band, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
        else if (solver->rank == 0)
            MPI_Recv(band, bytes, MPI_BYTE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return finish(solver);
}

void solver_describe(const struct solver *solver)
{
    printf("kernel: %s, on %d ranks\n", is_tuned(solver) ? "tuned" : "textbook", solver->ranks);
    plain_describe(&solver->plain);
}
