#include "geometry/stride.h"

struct stride_pattern stride_pattern_of(const struct box *extent, const struct box *box,
                                        size_t element_size)
{
    size_t count[DIMENSIONS] = {element_size, 1, 1};
    size_t pitch[DIMENSIONS] = {1, 0, 0};
    size_t step = element_size;
    int level = 0;
    for (int d = DIMENSIONS - 1; d >= 0; d--) {
        const size_t size = (size_t)box_size(box, d);
        if (size > 1 && count[level] * pitch[level] != step)
            pitch[++level] = step;
        count[level] *= size;
        step *= (size_t)box_size(extent, d);
    }
    /* OpenCL checks the pitches of unused levels too. */
    while (++level < DIMENSIONS)
        pitch[level] = count[level - 1] * pitch[level - 1];
    return (struct stride_pattern){.offset = (size_t)box_offset(extent, box->begin) * element_size,
                                   .run_bytes = count[0],
                                   .runs = count[1],
                                   .planes = count[2],
                                   .run_pitch = pitch[1],
                                   .plane_pitch = pitch[2]};
}

struct stride_pattern stride_pattern_packed(const struct stride_pattern *pattern)
{
    struct stride_pattern packed = *pattern;
    packed.offset = 0;
    packed.run_pitch = packed.run_bytes;
    packed.plane_pitch = packed.run_bytes * packed.runs;
    return packed;
}

size_t stride_pattern_span(const struct stride_pattern *pattern)
{
    return (pattern->planes - 1) * pattern->plane_pitch + (pattern->runs - 1) * pattern->run_pitch +
           pattern->run_bytes;
}
