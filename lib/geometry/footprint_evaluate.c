#include "geometry/footprint_form.h"

#include <math.h>
#include <string.h>

bool footprint_is_anywhere(const struct footprint *footprint)
{
    return footprint && footprint->is_anywhere;
}

bool footprint_uses_groups(const struct footprint *footprint)
{
    return footprint && footprint->uses_groups;
}

static int64_t items_per_id(const struct bracket *bracket, const int64_t local[DIMENSIONS])
{
    return bracket->id.of_group ? local[bracket->id.dimension] : 1;
}

/* The first and last id among `items`, which is not empty. */
static void ids_of(const struct bracket *bracket, const struct box *items,
                   const int64_t local[DIMENSIONS], int64_t *first, int64_t *last)
{
    *first = items->begin[bracket->id.dimension];
    *last = items->end[bracket->id.dimension] - 1;
    if (bracket->id.of_group) {
        *first /= local[bracket->id.dimension];
        *last /= local[bracket->id.dimension];
    }
}

/* Leaves out the items whose range is empty, so that they widen no bracket of the term. Returns
 * whether any remain. */
static bool keep_live_items(const struct bracket *bracket, const int64_t local[DIMENSIONS],
                            struct box *items)
{
    int64_t first = 0;
    int64_t last = 0;
    ids_of(bracket, items, local, &first, &last);
    if (max_i64(first, bracket->live.begin) >= min_i64(last + 1, bracket->live.end))
        return false;
    if (first < bracket->live.begin)
        items->begin[bracket->id.dimension] = bracket->live.begin * items_per_id(bracket, local);
    if (last >= bracket->live.end)
        items->end[bracket->id.dimension] = bracket->live.end * items_per_id(bracket, local);
    return true;
}

/* Bounds are monotonic, so their extremes lie at the first and the last id. */
static struct interval hull(const struct bracket *bracket, const struct box *items,
                            const int64_t local[DIMENSIONS])
{
    int64_t first = 0;
    int64_t last = 0;
    ids_of(bracket, items, local, &first, &last);
    const struct bound *const low = &bracket->low;
    const struct bound *const high = &bracket->high;
    return (struct interval){bound_at(low, low->scale < 0 ? last : first),
                             bound_at(high, high->scale < 0 ? first : last) + 1};
}

/* Indices that wrap round the end of the dimension still end past it. */
static struct interval bring_inside(struct interval indices, enum edge_rule edge, int64_t size)
{
    if (indices.begin >= indices.end || size == 0)
        return (struct interval){};
    if (edge == EDGE_WRAP) {
        const int64_t length = indices.end - indices.begin;
        const int64_t begin = length < size ? floor_remainder(indices.begin, size) : 0;
        return (struct interval){begin, begin + min_i64(length, size)};
    }
    if (edge == EDGE_CLAMP)
        indices = (struct interval){min_i64(indices.begin, size - 1), max_i64(indices.end, 1)};
    return (struct interval){max_i64(indices.begin, 0), min_i64(indices.end, size)};
}

/* Cuts each of the boxes in two where it wraps, and gives their new number. */
static size_t unwrap(struct box *boxes, size_t count, int dimension, int64_t size)
{
    for (size_t i = 0; i < count; i++) {
        boxes[count + i] = boxes[i];
        boxes[count + i].end[dimension] = size;
        boxes[i].begin[dimension] = 0;
        boxes[i].end[dimension] -= size;
    }
    return 2 * count;
}

static bool keep_term_items(const struct footprint *footprint, const struct bracket *term,
                            const int64_t local[DIMENSIONS], struct box *items)
{
    for (int d = 0; d < footprint->dimensions; d++)
        if (!keep_live_items(&term[d], local, items))
            return false;
    return true;
}

static void add_term(const struct footprint *footprint, const struct bracket *term,
                     struct box items, const int64_t local[DIMENSIONS],
                     struct footprint_boxes *boxes)
{
    if (!keep_term_items(footprint, term, local, &items))
        return;
    /* It is built in place: copying fields that were just written one by one stalls the CPU. */
    struct box *const box = &boxes->box[boxes->count];
    *box = (struct box){.end = {1, 1, 1}};
    for (int d = 0; d < footprint->dimensions; d++) {
        const struct interval inside =
            bring_inside(hull(&term[d], &items, local), term[d].edge, footprint->buffer_size[d]);
        if (inside.begin >= inside.end)
            return;
        box->begin[d] = inside.begin;
        box->end[d] = inside.end;
    }
    size_t count = 1;
    for (int d = footprint->dimensions - 1; d >= 0; d--)
        if (box->end[d] > footprint->buffer_size[d])
            count = unwrap(box, count, d, footprint->buffer_size[d]);
    boxes->count += count;
}

void footprint_evaluate(const struct footprint *footprint, const struct box *items,
                        const int64_t local[DIMENSIONS], struct footprint_boxes *boxes)
{
    boxes->count = 0;
    if (!footprint || box_is_empty(items))
        return;
    if (footprint->whole.end[0] > 0 && (items->begin[0] | items->begin[1] | items->begin[2]) == 0 &&
        memcmp(items->end, footprint->range_size, sizeof items->end) == 0) {
        boxes->box[boxes->count++] = footprint->whole;
        return;
    }
    for (int i = 0; i < footprint->bracket_count; i += footprint->dimensions)
        add_term(footprint, &footprint->brackets[i], *items, local, boxes);
}

static double term_reach(const struct footprint *footprint, const struct bracket *term,
                         struct box items, const int64_t local[DIMENSIONS])
{
    if (!keep_term_items(footprint, term, local, &items))
        return 0;
    double last = 0;
    for (int d = 0; d < footprint->dimensions; d++) {
        const int64_t size = footprint->buffer_size[d];
        const int64_t end = hull(&term[d], &items, local).end;
        const bool stays_inside = term[d].edge == EDGE_WRAP || term[d].edge == EDGE_CLAMP;
        last = last * (double)size + (double)((stays_inside ? min_i64(end, size) : end) - 1);
    }
    return last + 1;
}

double footprint_reach(const struct footprint *footprint, const struct box *items,
                       const int64_t local[DIMENSIONS])
{
    double reach = 0;
    for (int i = 0; footprint && !box_is_empty(items) && i < footprint->bracket_count;
         i += footprint->dimensions)
        reach = fmax(reach, term_reach(footprint, &footprint->brackets[i], *items, local));
    return reach;
}

/* footprint_next_step for one bound, over `size` items of which `width` share each id. */
static int64_t next_step(const struct bound *bound, int64_t width, int64_t size, int64_t item,
                         int direction)
{
    const int64_t from = direction > 0 ? max_i64(item, 0) : min_i64(item, size) - 1;
    if (!bound_divides(bound) || from < 0 || from >= size)
        return -1;
    const struct interval plateau = bound_plateau(bound, from / width);
    const int64_t step = direction > 0 ? plateau.end : plateau.begin;
    return step > 0 && step <= (size - 1) / width ? step * width : -1;
}

static int64_t nearer(int64_t a, int64_t b, int direction)
{
    return direction > 0 && a >= 0 && b >= 0 ? min_i64(a, b) : max_i64(a, b);
}

int64_t footprint_next_step(const struct footprint *footprint, int dimension, int64_t id,
                            int direction, const int64_t local[DIMENSIONS])
{
    int64_t nearest = -1;
    for (int i = 0; footprint && i < footprint->bracket_count; i++) {
        const struct bracket *const bracket = &footprint->brackets[i];
        if (bracket->id.dimension != dimension)
            continue;
        const int64_t width = items_per_id(bracket, local);
        const int64_t size = footprint->range_size[dimension];
        nearest = nearer(nearest, next_step(&bracket->low, width, size, id, direction), direction);
        nearest = nearer(nearest, next_step(&bracket->high, width, size, id, direction), direction);
    }
    return nearest;
}
