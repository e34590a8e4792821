/* Integer functions of one id, and the arithmetic under which they keep their form. */
#ifndef CLDAG_GEOMETRY_BOUND_H
#define CLDAG_GEOMETRY_BOUND_H

#include <stdint.h>

/* No coefficient is larger in size, which leaves room to add and subtract values unchecked. */
constexpr int64_t BOUND_LIMIT = INT64_C(1) << 60;

/* (scale * id + phase) / divisor + offset, rounded down. It never both rises and falls.
 * In lowest terms, with 0 <= phase < divisor, so a constant or a line has a divisor of 1. */
struct bound {
    int64_t scale, phase, divisor, offset;
};

enum bound_fault {
    BOUND_OK,
    BOUND_TOO_LARGE,
    BOUND_TWO_QUOTIENTS,
    BOUND_SCALED_QUOTIENT,
    BOUND_PRODUCT_OF_IDS,
    BOUND_DIVIDED_BY_ID,
    BOUND_DIVIDED_BY_ZERO,
    BOUND_REMAINDER_OF_ID
};

/* These two need a positive divisor. */
static inline int64_t floor_divide(int64_t dividend, int64_t divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

static inline int64_t floor_remainder(int64_t dividend, int64_t divisor)
{
    const int64_t remainder = dividend % divisor;
    return remainder < 0 ? remainder + divisor : remainder;
}

static inline struct bound bound_constant(int64_t value)
{
    return (struct bound){.divisor = 1, .offset = value};
}

static inline bool bound_divides(const struct bound *bound)
{
    return bound->divisor > 1;
}

/* The bound must fit `id`. */
static inline int64_t bound_at(const struct bound *bound, int64_t id)
{
    const int64_t dividend = bound->scale * id + bound->phase;
    return (bound_divides(bound) ? floor_divide(dividend, bound->divisor) : dividend) +
           bound->offset;
}

/* Whether bound_at is safe for the ids from 0 to `last_id`. */
bool bound_fits(const struct bound *bound, int64_t last_id);

/* Each replaces `left` by the result. A fault leaves it unspecified. */
enum bound_fault bound_add(struct bound *left, const struct bound *right);
enum bound_fault bound_subtract(struct bound *left, const struct bound *right);
enum bound_fault bound_multiply(struct bound *left, const struct bound *right);
enum bound_fault bound_divide(struct bound *left, const struct bound *right);
enum bound_fault bound_remainder(struct bound *left, const struct bound *right);

struct interval {
    int64_t begin, end;
};

/* The ids at which a dividing bound has the value that it has at `id`. */
struct interval bound_plateau(const struct bound *bound, int64_t id);

/* The ids from 0 to `last_id` at which the bound is 0 or more. */
struct interval bound_not_negative(const struct bound *bound, int64_t last_id);

#endif
