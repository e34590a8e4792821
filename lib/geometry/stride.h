/* How a box lies in the bytes of an array. */
#ifndef CLDAG_GEOMETRY_STRIDE_H
#define CLDAG_GEOMETRY_STRIDE_H

#include "geometry/box.h"

struct byte_range {
    size_t begin, end;
};

enum { ORIGIN_ALIGNMENT = 256 };

/* What an allocation holds for some bytes of a buffer. It starts on a border that suits any type,
 * as the whole buffer would, and ends on a word. */
static inline struct byte_range byte_range_around(size_t begin, size_t end)
{
    const size_t word = sizeof(uint32_t);
    if (begin >= end)
        return (struct byte_range){};
    return (struct byte_range){begin - begin % ORIGIN_ALIGNMENT, (end + word - 1) / word * word};
}

/* An array in memory: the element at its first byte, and the bytes between neighbours along each
 * dimension. The last pitch is the size of an element. */
struct array_view {
    int64_t origin[DIMENSIONS];
    size_t pitch[DIMENSIONS];
};

/* The array that holds just `box`, without gaps. */
struct array_view array_view_of(const struct box *box, size_t element_size);

/* `planes` planes of `runs` runs of `run_bytes` contiguous bytes. */
struct stride_pattern {
    size_t offset;
    size_t run_bytes, runs, planes;
    size_t run_pitch, plane_pitch;
};

/* The pattern of `box`, which is not empty, in `view`, with the longest runs that are contiguous in
 * `other` too. */
struct stride_pattern stride_pattern_of(const struct array_view *view,
                                        const struct array_view *other, const struct box *box);

/* From the first byte to just past the last. */
size_t stride_pattern_span(const struct stride_pattern *pattern);

/* Copy engines slow to a crawl on many short runs, where a kernel does well. */
static inline bool stride_pattern_is_narrow(const struct stride_pattern *pattern)
{
    return pattern->run_bytes < 64 && pattern->runs * pattern->planes > 16;
}

#endif
