/* The chains of chains.c as StarPU tasks, on one device. */
#include "../examples/common/complain.h"
#include "../examples/common/count.h"
#include "chain_set.h"
#include "peer.h"

#include <stdio.h>
#include <stdlib.h>

const char program_name[] = "chains_starpu";

enum { SCALARS = 3 };

struct tasks {
    struct peer_kernel kernel;
    starpu_data_handle_t handles[CHAINS];
    uint32_t scalars[CHAIN_LENGTH][SCALARS];
};

static bool run_tasks(void *user)
{
    struct tasks *tasks = user;
    for (size_t chain = 0; chain < CHAINS; chain++)
        for (size_t step = 0; step < CHAIN_LENGTH; step++)
            peer_submit(&tasks->kernel, &tasks->handles[chain], tasks->scalars[step], 0);
    return peer_finish();
}

static bool measure(uint32_t *values, uint32_t rounds)
{
    if (!peer_open("lws", 1, churn_source))
        return false;
    struct tasks tasks;
    peer_kernel_init(&tasks.kernel, "churn", 1, SCALARS, CHURN_GROUP);
    for (uint32_t step = 0; step < CHAIN_LENGTH; step++) {
        tasks.scalars[step][0] = step;
        tasks.scalars[step][1] = rounds;
        tasks.scalars[step][2] = CHURN_FACTOR;
    }
    for (size_t chain = 0; chain < CHAINS; chain++)
        starpu_vector_data_register(&tasks.handles[chain], STARPU_MAIN_RAM,
                                    (uintptr_t)(values + chain * CHURN_GROUP), CHURN_GROUP,
                                    sizeof *values);
    struct timing timing;
    const bool timed = time_settled((struct job){.run = run_tasks, .user = &tasks}, 1, &timing);
    for (size_t chain = 0; chain < CHAINS; chain++)
        starpu_data_unregister(tasks.handles[chain]); /* which brings the values back */
    peer_close();
    return timed && chain_set_report("starpu", values, rounds, timing);
}

int main(int argc, char **argv)
{
    size_t rounds = 0;
    if (argc != 2 || !parse_count("ROUNDS", argv[1], 1, UINT32_MAX, &rounds)) {
        fputs("Usage: chains_starpu ROUNDS, as chains prints them\n", stderr);
        return EXIT_USAGE;
    }
    uint32_t *values = churn_values_new(CHAIN_VALUES);
    const bool right = values && measure(values, (uint32_t)rounds);
    free(values);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
