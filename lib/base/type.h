/* Element and scalar types. */
#ifndef CLDAG_BASE_TYPE_H
#define CLDAG_BASE_TYPE_H

#include <cldag.h>

/* In bytes; 0 if `type` is no type. */
size_t type_size(cldag_type type);

/* The OpenCL C name of a scalar type, or NULL. */
const char *type_name(cldag_type type);

bool type_is_integer(cldag_type type);

/* Whether the bits of one scalar type are ordinarily read as the other: signedness aside, they are
 * the same. */
bool type_matches(cldag_type a, cldag_type b);

/* Reads the name of a scalar or vector type, with or without a `*`. Gives false for other names,
 * such as typedefs and structs. `lanes` counts padding, so it is 4 for float3. */
bool type_parse(const char *name, cldag_type *scalar, size_t *lanes);

/* Whether such a name is of a type that is sure to have no padding. */
bool type_is_dense(const char *name);

/* The integer of `type` at `bytes`. A ulong past INT64_MAX gives INT64_MAX. */
int64_t type_read_integer(cldag_type type, const void *bytes);

/* A scalar type other than half, which the host can compute with. */
bool type_is_number(cldag_type type);

/* Numbers of one type. Integers wrap round, and need a whole start and step of at most 63 bits. */
struct progression {
    cldag_type type;
    double start, step;
};

/* Stores start + step * count. */
void progression_write(const struct progression *progression, uint64_t count, void *bytes);

/* The values of cldag_condition.comparison. */
enum comparison { COMPARE_NOTHING, COMPARE_NONZERO, COMPARE_ABOVE, COMPARE_BELOW };

struct condition {
    enum comparison comparison;
    bool is_negated;
    cldag_type type;
    double threshold;
};

bool condition_holds(const struct condition *condition, const void *bytes);

#endif
