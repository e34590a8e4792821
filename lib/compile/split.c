#include "compile/split.h"

#include "base/integer.h"
#include "compile/cost.h"
#include "compile/group.h"

enum { CUT_ATTEMPTS = 1024, NO_CUT = -1 };

struct splitter {
    struct compiler *compiler;
    const struct task *task;
    access_list left, right;
    int order[DIMENSIONS]; /* the dimensions that can be cut, best first */
    int order_count;
};

/* A place to cut `items`, to be found above `floor`. */
struct cut_search {
    const struct box *items;
    int dimension;
    int64_t floor;
};

/* Leaves what each side touches in splitter->left and splitter->right. */
static cldag_status try_cut(struct splitter *splitter, const struct cut_search *search, int64_t cut,
                            bool *is_clean)
{
    const struct box *const items = search->items;
    const int d = search->dimension;
    const struct box left = box_slice(items, d, items->begin[d], cut);
    const struct box right = box_slice(items, d, cut, items->end[d]);
    TRY(plan_task_accesses(splitter->compiler->plan, splitter->task, &left, NO_INDEX,
                           &splitter->left));
    TRY(plan_task_accesses(splitter->compiler->plan, splitter->task, &right, NO_INDEX,
                           &splitter->right));
    *is_clean = true;
    ARRAY_EACH (const struct access, a, &splitter->left)
        ARRAY_EACH (const struct access, b, &splitter->right)
            if (a->writes && b->writes && a->buffer == b->buffer && box_overlaps(&a->box, &b->box))
                *is_clean = false;
    return CLDAG_OK;
}

/* Only a bound that divides can make one cut clean and another not, so the next candidate is where
 * each such bound has taken a step. */
static int64_t next_candidate(const struct splitter *splitter, int dimension, int64_t cut,
                              int direction)
{
    const struct task *const task = splitter->task;
    const struct task_argument *const arguments = plan_arguments(splitter->compiler->plan, task);
    int64_t next = NO_CUT;
    for (uint32_t i = 0; i < task->argument_count; i++) {
        if (!arguments[i].writes)
            continue;
        const int64_t step =
            footprint_next_step(arguments[i].writes, dimension, cut, direction, task->local);
        if (step >= 0 && (next == NO_CUT || (step - next) * direction > 0))
            next = step;
    }
    const int64_t granule = task_granule(task, dimension);
    return next == NO_CUT ? NO_CUT : (next + (direction > 0 ? granule - 1 : 0)) / granule * granule;
}

static cldag_status walk_to_cut(struct splitter *splitter, const struct cut_search *search,
                                int direction, int64_t *cut)
{
    const int64_t end = search->items->end[search->dimension];
    for (int i = 0; i<CUT_ATTEMPTS && * cut> search->floor && *cut < end; i++) {
        bool is_clean;
        TRY(try_cut(splitter, search, *cut, &is_clean));
        if (is_clean)
            return CLDAG_OK;
        *cut = next_candidate(splitter, search->dimension, *cut, direction);
    }
    *cut = NO_CUT;
    return CLDAG_OK;
}

/* Moves `cut` to the nearest clean one, or sets it to NO_CUT. */
static cldag_status find_cut(struct splitter *splitter, const struct cut_search *search,
                             int64_t *cut)
{
    const int64_t ideal = *cut;
    int64_t below = ideal;
    TRY(walk_to_cut(splitter, search, 1, cut));
    if (*cut == ideal)
        return CLDAG_OK;
    TRY(walk_to_cut(splitter, search, -1, &below));
    if (*cut == NO_CUT || (below != NO_CUT && ideal - below < *cut - ideal))
        *cut = below;
    return CLDAG_OK;
}

static int64_t clamp_i64(int64_t value, int64_t low, int64_t high)
{
    return max_i64(low, min_i64(value, high));
}

/* Appends slices of `items` along one dimension, for the first of `devices`. */
static cldag_status slice(struct splitter *splitter, const struct box *items, int dimension,
                          device_set devices, part_list *parts)
{
    const struct machine *const machine = splitter->compiler->machine;
    const int64_t unit = cut_unit(splitter->task, items, dimension);
    const int64_t begin = items->begin[dimension];
    const int64_t units = box_size(items, dimension) / unit;
    while (device_set_count(devices) > units)
        devices ^= device_bit(DEVICE_LIMIT - 1 - (uint32_t)__builtin_clzll(devices));

    const double units_per_rate = (double)units / combined_rate(machine, devices);
    struct cut_search search = {items, dimension, begin};
    device_set later = devices;
    DEVICE_SET_EACH (device, devices) {
        later ^= device_bit(device);
        int64_t cut = items->end[dimension];
        if (later) {
            const int64_t left = (int64_t)(combined_rate(machine, later) * units_per_rate + 0.5);
            cut = begin + unit * clamp_i64(units - left, (search.floor - begin) / unit + 1,
                                           units - device_set_count(later));
            TRY(find_cut(splitter, &search, &cut));
        }
        if (cut == NO_CUT)
            continue;
        TRY(ARRAY_PUSH(parts,
                       (struct part){device, box_slice(items, dimension, search.floor, cut)}));
        search.floor = cut;
    }
    return CLDAG_OK;
}

/* Ranks the dimensions by the memory that two halves would allocate, so a cut across the buffers'
 * rows comes first. Ties go to the outer dimension. */
static cldag_status rank_dimensions(struct splitter *splitter)
{
    const struct plan *const plan = splitter->compiler->plan;
    const struct box *const range = &splitter->task->range;
    double bytes[DIMENSIONS];
    for (int d = splitter->task->dimensions - 1; d >= 0; d--) {
        const struct cut_search search = {range, d, 0};
        const int64_t granule = task_granule(splitter->task, d);
        int64_t cut = range->end[d] / granule / 2 * granule;
        bool is_clean;
        TRY(find_cut(splitter, &search, &cut));
        if (cut == NO_CUT)
            continue;
        TRY(try_cut(splitter, &search, cut, &is_clean));
        const double needed =
            slab_bytes(plan, &splitter->left) + slab_bytes(plan, &splitter->right);
        int at = splitter->order_count++;
        for (; at > 0 && needed < bytes[at - 1]; at--) {
            bytes[at] = bytes[at - 1];
            splitter->order[at] = splitter->order[at - 1];
        }
        bytes[at] = needed;
        splitter->order[at] = d;
    }
    return CLDAG_OK;
}

/* Cuts each of `parts` again along another dimension, to give the idle devices work. */
static cldag_status subdivide(struct splitter *splitter, int dimension, device_set devices,
                              part_list *parts)
{
    device_set idle = devices;
    ARRAY_EACH (const struct part, part, parts)
        idle &= ~device_bit(part->device);
    for (size_t remaining = parts->count; remaining > 0 && idle; remaining--) {
        const struct part whole = parts->items[remaining - 1];
        device_set helpers = device_bit(whole.device);
        for (size_t n = (device_set_count(idle) + remaining - 1) / remaining; n > 0; n--)
            helpers |= device_bit(device_set_next(idle & ~helpers, 0));
        const size_t first = parts->count;
        TRY(slice(splitter, &whole.items, dimension, helpers, parts));
        idle |= device_bit(whole.device);
        for (size_t i = first; i < parts->count; i++)
            idle &= ~device_bit(parts->items[i].device);
        parts->items[remaining - 1] = parts->items[--parts->count];
    }
    return CLDAG_OK;
}

static cldag_status split(struct splitter *splitter, device_set devices, part_list *parts)
{
    const struct box *const range = &splitter->task->range;
    TRY(rank_dimensions(splitter));
    for (int i = 0; i < splitter->order_count; i++) {
        parts->count = 0;
        TRY(slice(splitter, range, splitter->order[i], devices, parts));
        if (parts->count == device_set_count(devices))
            return CLDAG_OK;
    }
    /* No one dimension has enough work-groups. */
    parts->count = 0;
    TRY(ARRAY_PUSH(parts, (struct part){device_set_next(devices, 0), *range}));
    for (int i = 0; i < splitter->order_count; i++)
        TRY(subdivide(splitter, splitter->order[i], devices, parts));
    return CLDAG_OK;
}

cldag_status split_task(struct compiler *compiler, const struct task *task, device_set devices,
                        part_list *parts)
{
    struct splitter splitter = {.compiler = compiler, .task = task};
    const cldag_status status = split(&splitter, devices, parts);
    ARRAY_FREE(&splitter.left);
    ARRAY_FREE(&splitter.right);
    return status;
}

const char *why_not_split(const struct plan *plan, const struct task *task)
{
    if (task->function)
        return "a native node runs on one device";
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const struct task_argument *const argument = &plan_arguments(plan, task)[i];
        if (footprint_is_anywhere(argument->writes) && argument->privates == NO_INDEX)
            return "an output has the footprint NULL, which means anywhere; say which elements "
                   "each work-item writes";
    }
    for (int d = 0; d < DIMENSIONS; d++)
        if (task->range.end[d] > task_granule(task, d))
            return "its parts would write the same elements; narrow the outputs' footprints";
    return "its range is a single work-group";
}
