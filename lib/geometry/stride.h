/* How a box lies in the bytes of an array. */
#ifndef CLDAG_GEOMETRY_STRIDE_H
#define CLDAG_GEOMETRY_STRIDE_H

#include "geometry/box.h"

/* `planes` planes of `runs` runs of `run_bytes` contiguous bytes. */
struct stride_pattern {
    size_t offset;
    size_t run_bytes, runs, planes;
    size_t run_pitch, plane_pitch;
};

/* The pattern with the longest runs for `box`, which is not empty, in an array over `extent`. */
struct stride_pattern stride_pattern_of(const struct box *extent, const struct box *box,
                                        size_t element_size);

/* The same runs, laid end to end from offset 0. */
struct stride_pattern stride_pattern_packed(const struct stride_pattern *pattern);

/* From the first byte to just past the last. */
size_t stride_pattern_span(const struct stride_pattern *pattern);

/* Copy engines slow to a crawl on many short runs, where a kernel does well. */
static inline bool stride_pattern_is_narrow(const struct stride_pattern *pattern)
{
    return pattern->run_bytes < 64 && pattern->runs * pattern->planes > 16;
}

#endif
