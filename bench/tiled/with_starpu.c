/* Times tiled Cholesky as StarPU tasks, with priorities by the critical path. The warm-up
 * calibrates its history models, and leaves the tiles allocated on the devices. */
#include "../../examples/common/complain.h"
#include "../peer.h"
#include "matrix.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char program_name[] = "cholesky_starpu";

struct factoring {
    const struct matrix *matrix;
    struct peer_kernel kernels[STEPS];
    starpu_data_handle_t *handles;
};

static void release(void *handle)
{
    starpu_data_release(handle);
}

/* A tile starts for the host as soon as it is final. */
static void submit(void *user, struct task task)
{
    struct factoring *factoring = user;
    const int operands = step_kernels[task.step].operands;
    starpu_data_handle_t handles[MOST_OPERANDS] = {};
    for (int i = 0; i < operands; i++)
        handles[i] = factoring->handles[task.tiles[i]];
    peer_submit(&factoring->kernels[task.step], handles, &factoring->matrix->tile_size,
                task.priority);
    if (task.step == STEP_POTRF || task.step == STEP_TRSM)
        starpu_data_acquire_cb(handles[operands - 1], STARPU_R, release, handles[operands - 1]);
}

static bool restore(void *user)
{
    const struct factoring *factoring = user;
    for (size_t tile = 0; tile < factoring->matrix->count; tile++) {
        starpu_data_acquire(factoring->handles[tile], STARPU_W);
        matrix_restore(factoring->matrix, tile);
        starpu_data_release(factoring->handles[tile]);
    }
    return true;
}

static bool factor(void *user)
{
    const struct factoring *factoring = user;
    matrix_each_task(factoring->matrix, submit, user);
    const bool done = peer_finish();
    for (size_t tile = 0; tile < factoring->matrix->count; tile++) {
        starpu_data_acquire(factoring->handles[tile], STARPU_R);
        starpu_data_release(factoring->handles[tile]);
    }
    return done;
}

static bool measure(struct factoring *factoring, const char *policy)
{
    const struct matrix *matrix = factoring->matrix;
    if (!peer_open(policy, -1, tile_source))
        return false;
    for (size_t step = 0; step < STEPS; step++)
        peer_kernel_init(&factoring->kernels[step], step_kernels[step].name,
                         step_kernels[step].operands, 1, 1);
    for (size_t tile = 0; tile < matrix->count; tile++)
        starpu_vector_data_register(&factoring->handles[tile], STARPU_MAIN_RAM,
                                    (uintptr_t)matrix_tile(matrix, tile),
                                    (uint32_t)matrix->tile_elements, sizeof(double));
    struct timing timing;
    const bool right =
        time_settled((struct job){.prepare = restore, .run = factor, .user = factoring},
                     SETTLING_RUNS, &timing) &&
        matrix_report(matrix, "starpu", timing.seconds);
    for (size_t tile = 0; tile < matrix->count; tile++)
        starpu_data_unregister(factoring->handles[tile]);
    peer_close();
    return right;
}

int main(int argc, char **argv)
{
    if (argc != 4 || (strcmp(argv[1], "lws") != 0 && strcmp(argv[1], "dmdas") != 0)) {
        fputs("Usage: cholesky_starpu lws|dmdas TILES TILE_SIZE\n", stderr);
        return EXIT_USAGE;
    }
    struct matrix matrix;
    bool right = matrix_init(&matrix, argv[2], argv[3]);
    if (right) {
        struct factoring factoring = {
            .matrix = &matrix, .handles = calloc(matrix.count, sizeof(starpu_data_handle_t))};
        right = factoring.handles ? measure(&factoring, argv[1]) : complain("out of memory");
        free(factoring.handles);
    }
    matrix_clear(&matrix);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
