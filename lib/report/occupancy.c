#include "report/occupancy.h"

enum { CHANGE_LIMIT = 1 << 19, FIRST_BIN_WIDTH = 64 };

struct change {
    int64_t time;
    uint8_t activity, device;
    bool is_end;
};

void times_add(struct times *sum, const struct times *added)
{
    sum->whole += added->whole;
    sum->late += added->late;
    for (size_t i = 0; i < OWN_DEVICE_LIMIT; i++) {
        sum->computing[i] += added->computing[i];
        sum->copying[i] += added->copying[i];
    }
    for (size_t i = 0; i <= OWN_DEVICE_LIMIT; i++)
        sum->together[i] += added->together[i];
    for (size_t i = 0; i < ACTIVITIES; i++)
        sum->instead[i] += added->instead[i];
}

int64_t times_together(const struct times *times, uint32_t count)
{
    int64_t sum = 0;
    for (; count <= OWN_DEVICE_LIMIT; count++)
        sum += times->together[count];
    return sum;
}

cldag_status occupancy_init(struct occupancy *occupancy, uint32_t device_count)
{
    *occupancy =
        (struct occupancy){.profile.bin_width = FIRST_BIN_WIDTH, .device_count = device_count};
    return ALLOCATE(&occupancy->profile.bins, device_count);
}

void occupancy_free(struct occupancy *occupancy)
{
    free(occupancy->profile.bins);
    ARRAY_FREE(&occupancy->changes);
}

static void stretch_profile(struct occupancy *occupancy, int64_t end)
{
    struct profile *const profile = &occupancy->profile;
    for (; profile->bin_width * BIN_COUNT < end; profile->bin_width *= 2) {
        for (uint32_t device = 0; device < occupancy->device_count; device++) {
            int64_t *const bins = profile->bins[device];
            for (size_t i = 0; i < BIN_COUNT; i++)
                bins[i] = 2 * i < BIN_COUNT ? bins[2 * i] + bins[2 * i + 1] : 0;
        }
    }
}

static void count_busy(struct occupancy *occupancy, enum activity activity, uint32_t device,
                       int64_t begin, int64_t end)
{
    const int64_t width = occupancy->profile.bin_width;
    if (activity == ACTIVITY_COPY)
        occupancy->times.copying[device] += end - begin;
    if (activity != ACTIVITY_KERNEL)
        return;
    occupancy->times.computing[device] += end - begin;
    for (int64_t bin = begin / width; bin * width < end; bin++)
        occupancy->profile.bins[device][bin] +=
            min_i64(end, (bin + 1) * width) - max_i64(begin, bin * width);
}

static void advance(struct occupancy *occupancy, int64_t end)
{
    const int64_t begin = occupancy->swept;
    if (end <= begin)
        return;
    stretch_profile(occupancy, end);
    for (enum activity activity = ACTIVITY_KERNEL; activity <= ACTIVITY_COPY; activity++)
        DEVICE_SET_EACH (device, &occupancy->busy[activity])
            count_busy(occupancy, activity, device, begin, end);
    occupancy->times.together[device_set_count(&occupancy->busy[ACTIVITY_KERNEL])] += end - begin;
    enum activity first = ACTIVITY_KERNEL;
    while (first < ACTIVITIES && device_set_is_empty(&occupancy->busy[first]))
        first++;
    if (first > ACTIVITY_KERNEL && first < ACTIVITIES)
        occupancy->times.instead[first] += end - begin;
    occupancy->times.whole = occupancy->swept = end;
}

static int by_time(const void *a, const void *b)
{
    const struct change *const first = a;
    const struct change *const second = b;
    return (first->time > second->time) - (first->time < second->time);
}

/* Goes through the earliest changes, and keeps the rest. */
static void sweep(struct occupancy *occupancy, size_t count)
{
    struct change *const changes = occupancy->changes.items;
    if (count == 0)
        return;
    qsort(changes, occupancy->changes.count, sizeof *changes, by_time);
    for (const struct change *change = changes; change < changes + count; change++) {
        advance(occupancy, change->time);
        uint32_t *const open = &occupancy->open[change->activity][change->device];
        *open = change->is_end ? *open - 1 : *open + 1;
        if (*open)
            device_set_add(&occupancy->busy[change->activity], change->device);
        else
            device_set_remove(&occupancy->busy[change->activity], change->device);
    }
    occupancy->changes.count -= count;
    for (size_t i = 0; i < occupancy->changes.count; i++)
        changes[i] = changes[count + i];
}

cldag_status occupancy_add(struct occupancy *occupancy, enum activity activity, uint32_t device,
                           int64_t begin, int64_t end)
{
    if (occupancy->changes.count + 2 > CHANGE_LIMIT)
        sweep(occupancy, CHANGE_LIMIT / 2);
    if (begin < occupancy->swept) {
        count_busy(occupancy, activity, device, begin, min_i64(end, occupancy->swept));
        occupancy->times.late += min_i64(end, occupancy->swept) - begin;
        begin = occupancy->swept;
    }
    if (end <= begin)
        return CLDAG_OK;
    TRY(ARRAY_RESERVE(&occupancy->changes, occupancy->changes.count + 2));
    for (int is_end = 0; is_end <= 1; is_end++)
        occupancy->changes.items[occupancy->changes.count++] =
            (struct change){is_end ? end : begin, (uint8_t)activity, (uint8_t)device, is_end};
    return CLDAG_OK;
}

void occupancy_finish(struct occupancy *occupancy, int64_t end)
{
    sweep(occupancy, occupancy->changes.count);
    advance(occupancy, end);
}
