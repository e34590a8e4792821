/* Tiled Cholesky, A = L L', with CLBlast in native nodes. The loops are those of the serial method;
 * cldag finds the irregular graph in them and spreads it over the devices. */
#include "common/count.h"
#include "common/definite.h"
#include "common/run.h"
#include "common/timing.h"

#include <clblast_c.h>
#include <cldag_opencl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const char program_name[] = "cholesky";

static const char source[] = {
#embed "kernels/cholesky.cl" suffix(, 0)
};

enum { MOST_TILES = 64, LARGEST_TILE = 1024, LANES = 128, MOST_DEVICES = 64 };

struct problem {
    size_t tiles, tile_size, size; /* along one side; `size` is the product of the others */
    double *a, *l;                 /* by rows */
    size_t products[MOST_DEVICES]; /* that each device did */
};

/* c = alpha a b' + beta c, from the arguments (a, b, c, alpha, beta). Every call has one shape, so
 * CLBlast compiles one kernel. */
static int multiply(void *user, const cldag_native *native)
{
    struct problem *problem = user;
    const size_t n = problem->tile_size;
    const double *alpha = native->values[3], *beta = native->values[4];
    cl_command_queue queue = native->queue;
    problem->products[native->device]++;
    return CLBlastDgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeYes, n, n, n,
                        *alpha, native->memory[0], 0, n, native->memory[1], 0, n, *beta,
                        native->memory[2], 0, n, &queue, nullptr);
}

static double *corner(const struct problem *problem, double *matrix, size_t i, size_t j)
{
    return matrix + (i * problem->size + j) * problem->tile_size;
}

static cldag_graph *build_graph(struct problem *problem, cldag_context *context)
{
    const size_t tiles = problem->tiles, pitch = problem->size * sizeof(double);
    const cldag_shape shape = CLDAG_SHAPE(problem->tile_size, problem->tile_size);
    const cldag_box whole = cldag_box_of(CLDAG_AT(0, 0), shape);
    cldag_program *program = cldag_program_from_source(context, source, nullptr);
    cldag_graph *graph = cldag_graph_new(context);

    cldag_buffer *a[MOST_TILES][MOST_TILES], *l[MOST_TILES][MOST_TILES];
    for (size_t i = 0; i < tiles; i++) {
        for (size_t j = 0; j <= i; j++) {
            a[i][j] = cldag_buffer_new(context, CLDAG_DOUBLE, shape);
            l[i][j] = cldag_buffer_new(context, CLDAG_DOUBLE, shape);
            cldag_add_upload_box(graph, a[i][j], whole, corner(problem, problem->a, i, j), pitch,
                                 0);
        }
    }

    for (size_t k = 0; k < tiles; k++) {
        /* With the diagonal tile's inverse, the triangular solves below it are products too. */
        cldag_buffer *inverse = cldag_buffer_new(context, CLDAG_DOUBLE, shape);
        cldag_node *factor =
            cldag_add_kernel(graph, program, "factor", CLDAG_RANGE(LANES), a[k][k],
                             cldag_overwrite(l[k][k], "[*][*]"), cldag_overwrite(inverse, "[*][*]"),
                             cldag_int((int32_t)problem->tile_size));
        cldag_node_set_local(factor, CLDAG_RANGE(LANES));
        for (size_t i = k + 1; i < tiles; i++)
            cldag_add_native(graph, multiply, problem, cldag_in(a[i][k], nullptr),
                             cldag_in(inverse, nullptr), cldag_overwrite(l[i][k], "[*][*]"),
                             cldag_double(1), cldag_double(0));
        for (size_t j = k + 1; j < tiles; j++)
            for (size_t i = j; i < tiles; i++)
                cldag_add_native(graph, multiply, problem, cldag_in(l[i][k], nullptr),
                                 cldag_in(l[j][k], nullptr), cldag_inout(a[i][j], nullptr, nullptr),
                                 cldag_double(-1), cldag_double(1));
    }

    for (size_t i = 0; i < tiles; i++)
        for (size_t j = 0; j <= i; j++)
            cldag_add_download_box(graph, l[i][j], whole, corner(problem, problem->l, i, j), pitch,
                                   0);
    return graph;
}

static bool factorise(struct problem *problem, size_t repeats)
{
    cldag_context *context = cldag_context_new(nullptr);
    cldag_graph *graph = build_graph(problem, context);
    const bool done = run(graph);
    for (size_t device = 0; done && device < cldag_device_count(context); device++)
        printf("device %zu: %zu products  %s\n", device, problem->products[device],
               cldag_device_name(context, device));

    /* The first run went mostly on compiling. */
    double seconds = 0;
    const bool timed =
        done && time_job((struct job){.run = run_graph, .user = graph}, repeats, &seconds);
    if (timed)
        printf("seconds: %.6f, with the transfers\nGFLOP/s: %.1f\n", seconds,
               pow((double)problem->size, 3) / 3e9 / seconds);
    CLBlastClearCache(); /* it holds on to the OpenCL contexts */
    cldag_context_free(context);
    return timed;
}

static void pose(struct problem *problem)
{
    const size_t n = problem->size;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            problem->a[i * n + j] = definite_element(n, i, j);
}

int main(int argc, char **argv)
{
    struct problem problem = {.tiles = 8, .tile_size = 128};
    size_t repeats = 1;
    if (argc > 4 || (argc > 1 && !parse_count("TILES", argv[1], 1, MOST_TILES, &problem.tiles)) ||
        (argc > 2 && !parse_count("TILE_SIZE", argv[2], 1, LARGEST_TILE, &problem.tile_size)) ||
        (argc > 3 && !parse_count("REPEATS", argv[3], 1, MOST_REPEATS, &repeats))) {
        fputs("Usage: cholesky [TILES [TILE_SIZE [REPEATS]]]\n", stderr);
        return EXIT_USAGE;
    }
    problem.size = problem.tiles * problem.tile_size;
    problem.a = calloc(problem.size, problem.size * sizeof(double));
    problem.l = calloc(problem.size, problem.size * sizeof(double));
    bool right = false;
    if (problem.a && problem.l) {
        pose(&problem);
        right = factorise(&problem, repeats) && definite_check_factor(problem.size, problem.l);
    } else {
        complain("the host lacks the memory for a %zux%zu matrix", problem.size, problem.size);
    }
    free(problem.a);
    free(problem.l);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
