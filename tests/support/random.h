/* Seeded numbers that are the same on every platform. */
#ifndef CLDAG_TESTS_RANDOM_H
#define CLDAG_TESTS_RANDOM_H

#include <stdint.h>

/* A number from `low` to `high`, both included. Any value of `state` is a good seed. */
static inline int random_between(uint64_t *state, int low, int high)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    const uint64_t mixed = (*state ^ *state >> 29) * UINT64_C(0x9e3779b97f4a7c15);
    return low + (int)((mixed >> 33) % (uint64_t)(high - low + 1));
}

#endif
