/* Independent chains of narrow kernels, as every side of that benchmark runs them. Launch `step` of
 * a chain churns its one group of values with that step. */
#ifndef BENCH_CHAIN_SET_H
#define BENCH_CHAIN_SET_H

#include "churn.h"
#include "settle.h"

enum { CHAINS = 16, CHAIN_LENGTH = 50, CHAIN_VALUES = CHAINS * CHURN_GROUP };

/* Prints the speed if the values, chain after chain, are right for the runs that were made. */
static inline bool chain_set_report(const char *name, const uint32_t *values, uint32_t rounds,
                                    struct timing timing)
{
    struct map chain = MAP_IDENTITY;
    for (uint32_t step = 0; step < CHAIN_LENGTH; step++)
        chain = map_then(chain, churn_map(step, rounds));
    const bool right = churn_check(values, CHAIN_VALUES, map_repeated(chain, timing.runs));
    if (right)
        print_figure(name, CHAINS * CHAIN_LENGTH / timing.seconds, "kernels/s");
    return right;
}

#endif
