#include "geometry/stride.h"

struct array_view array_view_of(const struct box *box, size_t element_size)
{
    struct array_view view;
    for (int d = DIMENSIONS - 1; d >= 0; d--) {
        view.origin[d] = box->begin[d];
        view.pitch[d] = element_size;
        element_size *= (size_t)box_size(box, d);
    }
    return view;
}

struct stride_pattern stride_pattern_of(const struct array_view *view,
                                        const struct array_view *other, const struct box *box)
{
    size_t count[DIMENSIONS] = {view->pitch[DIMENSIONS - 1], 1, 1};
    size_t pitch[DIMENSIONS] = {1, 0, 0};
    size_t other_pitch = 1;
    size_t offset = 0;
    int level = 0;
    for (int d = DIMENSIONS - 1; d >= 0; d--) {
        const size_t size = (size_t)box_size(box, d);
        const bool goes_on = count[level] * pitch[level] == view->pitch[d] &&
                             count[level] * other_pitch == other->pitch[d];
        if (size > 1 && !goes_on && d < DIMENSIONS - 1) {
            pitch[++level] = view->pitch[d];
            other_pitch = other->pitch[d];
        }
        count[level] *= size;
        offset += (size_t)(box->begin[d] - view->origin[d]) * view->pitch[d];
    }
    /* OpenCL checks the pitches of unused levels too. */
    while (++level < DIMENSIONS)
        pitch[level] = count[level - 1] * pitch[level - 1];
    return (struct stride_pattern){offset, count[0], count[1], count[2], pitch[1], pitch[2]};
}

size_t stride_pattern_span(const struct stride_pattern *pattern)
{
    return (pattern->planes - 1) * pattern->plane_pitch + (pattern->runs - 1) * pattern->run_pitch +
           pattern->run_bytes;
}
