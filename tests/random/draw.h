/* Shorthands for the generator's choices. */
#ifndef CLDAG_TESTS_RANDOM_DRAW_H
#define CLDAG_TESTS_RANDOM_DRAW_H

#include "support/random.h"

static inline short draw(uint64_t *state, int low, int high)
{
    return (short)random_between(state, low, high);
}

static inline bool one_in(uint64_t *state, int count)
{
    return random_between(state, 1, count) == 1;
}

#define DRAW_FROM(state, ...)                                                                      \
    ((const short[]){                                                                              \
        __VA_ARGS__}[draw(state, 0, sizeof((const short[]){__VA_ARGS__}) / sizeof(short) - 1)])

#endif
