#include "geometry/bound.h"

#include <inttypes.h>
#include <stdckdint.h>

static bool within_limit(int64_t value)
{
    return value >= -BOUND_LIMIT && value <= BOUND_LIMIT;
}

/* A product past the limit becomes one that stays past it when a coefficient is added. */
static int64_t saturating_product(int64_t a, int64_t b)
{
    int64_t product = 0;
    if (ckd_mul(&product, a, b) || !within_limit(product))
        return 3 * BOUND_LIMIT;
    return product;
}

static int64_t greatest_common_divisor(int64_t a, int64_t b)
{
    while (a != 0) {
        const int64_t remainder = b % a;
        b = a;
        a = remainder;
    }
    return b;
}

static enum bound_fault reduce(struct bound *bound)
{
    if (!within_limit(bound->scale) || !within_limit(bound->phase) || !within_limit(bound->divisor))
        return BOUND_TOO_LARGE;
    if (bound->divisor != 1 || bound->phase != 0) {
        const int64_t common = greatest_common_divisor(imaxabs(bound->scale), bound->divisor);
        bound->offset += floor_divide(bound->phase, bound->divisor);
        bound->phase = floor_remainder(bound->phase, bound->divisor) / common;
        bound->scale /= common;
        bound->divisor /= common;
    }
    return within_limit(bound->offset) ? BOUND_OK : BOUND_TOO_LARGE;
}

/* -(n / c) is (c - 1 - n) / c. */
static struct bound negated(const struct bound *bound)
{
    return (struct bound){-bound->scale, bound->divisor - 1 - bound->phase, bound->divisor,
                          -bound->offset};
}

bool bound_fits(const struct bound *bound, int64_t last_id)
{
    return within_limit(saturating_product(bound->scale, last_id));
}

enum bound_fault bound_add(struct bound *left, const struct bound *right)
{
    if (bound_divides(left) && bound_divides(right))
        return BOUND_TWO_QUOTIENTS;
    const struct bound line = bound_divides(left) ? *right : *left;
    if (!bound_divides(left))
        *left = *right;
    left->scale += saturating_product(line.scale, left->divisor);
    left->offset += line.offset;
    return reduce(left);
}

enum bound_fault bound_subtract(struct bound *left, const struct bound *right)
{
    const struct bound opposite = negated(right);
    return bound_add(left, &opposite);
}

enum bound_fault bound_multiply(struct bound *left, const struct bound *right)
{
    if (left->scale != 0 && right->scale != 0)
        return BOUND_PRODUCT_OF_IDS;
    const int64_t factor = left->scale == 0 ? left->offset : right->offset;
    if (left->scale == 0)
        *left = *right;
    if (factor < 0)
        *left = negated(left);
    if (bound_divides(left) && imaxabs(factor) > 1)
        return BOUND_SCALED_QUOTIENT;
    left->scale = saturating_product(left->scale, imaxabs(factor));
    left->offset = saturating_product(left->offset, imaxabs(factor));
    return reduce(left);
}

/* (n / c + d) / k is (n + d % k * c) / (c * k) + d / k. */
enum bound_fault bound_divide(struct bound *left, const struct bound *right)
{
    if (right->scale != 0)
        return BOUND_DIVIDED_BY_ID;
    if (right->offset == 0)
        return BOUND_DIVIDED_BY_ZERO;
    const int64_t divisor = imaxabs(right->offset);
    if (right->offset < 0)
        *left = negated(left);
    left->phase += saturating_product(floor_remainder(left->offset, divisor), left->divisor);
    left->offset = floor_divide(left->offset, divisor);
    left->divisor = saturating_product(left->divisor, divisor);
    return reduce(left);
}

enum bound_fault bound_remainder(struct bound *left, const struct bound *right)
{
    if (left->scale != 0)
        return BOUND_REMAINDER_OF_ID;
    struct bound quotient = *left;
    const enum bound_fault fault = bound_divide(&quotient, right);
    if (fault == BOUND_OK)
        left->offset -= quotient.offset * right->offset;
    return fault;
}

struct interval bound_plateau(const struct bound *bound, int64_t id)
{
    const struct bound rising = bound->scale > 0 ? *bound : negated(bound);
    const int64_t climbed = floor_remainder(rising.scale * id + rising.phase, rising.divisor);
    return (struct interval){id - climbed / rising.scale,
                             id + (rising.divisor - 1 - climbed) / rising.scale + 1};
}

struct interval bound_not_negative(const struct bound *bound, int64_t last_id)
{
    const bool starts_negative = bound_at(bound, 0) < 0;
    if (starts_negative == (bound_at(bound, last_id) < 0))
        return (struct interval){0, starts_negative ? 0 : last_id + 1};
    int64_t before = 0;
    int64_t after = last_id; /* the sign changes between these two */
    while (after - before > 1) {
        const int64_t middle = before + (after - before) / 2;
        if ((bound_at(bound, middle) < 0) == starts_negative)
            before = middle;
        else
            after = middle;
    }
    return starts_negative ? (struct interval){after, last_id + 1} : (struct interval){0, after};
}
