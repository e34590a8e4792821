#ifndef EXAMPLES_ROUNDING_H
#define EXAMPLES_ROUNDING_H

#include <stddef.h>

static inline size_t divide_up(size_t value, size_t divisor)
{
    return (value + divisor - 1) / divisor;
}

static inline size_t round_up(size_t value, size_t multiple)
{
    return divide_up(value, multiple) * multiple;
}

#endif
