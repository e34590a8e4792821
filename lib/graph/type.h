/* Element and scalar types. */
#ifndef CLDAG_GRAPH_TYPE_H
#define CLDAG_GRAPH_TYPE_H

#include <cldag.h>
#include <stdbool.h>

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

/* The integer of `type` at `bytes`. A ulong past INT64_MAX gives INT64_MAX. */
int64_t type_read_integer(cldag_type type, const void *bytes);

#endif
