#ifndef EXAMPLES_NOISE_H
#define EXAMPLES_NOISE_H

#include <stdint.h>

/* A number from 0 to below 1 that looks random and depends on the key alone: the top bits of
 * SplitMix64's output. */
static inline double noise(uint64_t key)
{
    uint64_t bits = (key + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

#endif
