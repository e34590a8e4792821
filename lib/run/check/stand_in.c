/* Decides what each stand-in of a trial holds, and allocates it. */
#include "base/type.h"
#include "run/check/trial.h"
#include "source/kernel.h"

#include <math.h>

/* Far from the declared elements, the ground reaches as far as the device streams in this time. */
static constexpr double WATCHING_SECONDS = 2.5e-3;

enum { LEAST_MARGIN = 8 << 20, LEAST_PADDING = 4 << 10, MOST_PADDING = 1 << 20 };

/* A kernel whose footprint goes further past a buffer's end is taken to check its bounds. */
enum { LONGEST_OVERRUN = 1 << 30 };

static const struct task *trial_task(const struct trial *trial)
{
    return &trial->binding->plan->tasks.items[trial->launch.task];
}

static struct stand_in *find(const struct trial *trial, uint32_t buffer)
{
    ARRAY_EACH (struct stand_in, stand_in, &trial->stand_ins)
        if (stand_in->buffer == buffer)
            return stand_in;
    return nullptr;
}

/* Arguments of one buffer share their stand-in. */
static cldag_status list_stand_ins(struct trial *trial)
{
    const struct task *const task = trial_task(trial);
    const struct kernel *const kernel = task->kernel;
    TRY(ALLOCATE(&trial->arguments, task->argument_count));
    TRY(ARRAY_RESERVE(&trial->stand_ins, task->argument_count));
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const uint32_t buffer = argument_buffer(task, plan_argument(trial->binding->plan, task, i),
                                                lane_device(trial->launch.lane));
        if (buffer == NO_INDEX)
            continue;
        if (!find(trial, buffer))
            TRY(ARRAY_PUSH(&trial->stand_ins, (struct stand_in){.buffer = buffer, .position = i}));
        struct stand_in *const stand_in = find(trial, buffer);
        stand_in->is_constant |= kernel->parameters.items[i].kind == PARAMETER_CONSTANT;
        stand_in->may_be_padded |= stand_in_buffer(trial, stand_in)->scalar_type == 0 &&
                                   !type_is_dense(kernel->parameters.items[i].type_name);
        trial->arguments[i] = &stand_in->copy;
    }
    return CLDAG_OK;
}

/* Makes those elements of `box` that have the role `from` ordinary outputs. */
static cldag_status demote(struct stand_in *stand_in, const struct box *box, enum role from)
{
    TRY(region_map_list(&stand_in->roles, box, &stand_in->regions));
    ARRAY_EACH (const struct region, region, &stand_in->regions)
        if (region->value == from)
            TRY(region_map_set(&stand_in->roles, &region->box, ROLE_OUTPUT));
    return CLDAG_OK;
}

static cldag_status list_accesses(const struct trial *trial, const struct box *items,
                                  access_list *accesses)
{
    accesses->count = 0;
    return box_is_empty(items) ? CLDAG_OK
                               : plan_task_accesses(trial->binding->plan, trial_task(trial), items,
                                                    lane_device(trial->launch.lane), accesses);
}

/* An item beyond the probe may be the one that is to overwrite an element that both declare. */
static cldag_status leave_to_others(const struct trial *trial, access_list *accesses)
{
    const struct box *const range = trial_task(trial)->range;
    const struct box *const probe = &trial->launch.box;
    for (int side = 0; side < 2 * DIMENSIONS; side++) {
        const int d = side / 2;
        const struct box others = side % 2 ? box_slice(range, d, probe->end[d], range->end[d])
                                           : box_slice(range, d, 0, probe->begin[d]);
        TRY(list_accesses(trial, &others, accesses));
        ARRAY_EACH (const struct access, access, accesses)
            if (access->discards)
                TRY(demote(find(trial, access->buffer), &access->box, ROLE_OVERWRITTEN));
    }
    return CLDAG_OK;
}

static cldag_status give_roles(const struct trial *trial, access_list *accesses)
{
    TRY(list_accesses(trial, &trial->launch.box, accesses));
    ARRAY_EACH (const struct access, access, accesses)
        if (!access->writes)
            TRY(region_map_set(&find(trial, access->buffer)->roles, &access->box, ROLE_INPUT));
    ARRAY_EACH (const struct access, access, accesses)
        if (access->discards)
            TRY(region_map_set(&find(trial, access->buffer)->roles, &access->box,
                               ROLE_OVERWRITTEN));
    ARRAY_EACH (const struct access, access, accesses) {
        struct stand_in *const stand_in = find(trial, access->buffer);
        if (!access->writes)
            TRY(demote(stand_in, &access->box, ROLE_OVERWRITTEN));
        else if (!access->discards)
            TRY(region_map_set(&stand_in->roles, &access->box, ROLE_OUTPUT));
    }
    return leave_to_others(trial, accesses);
}

static cldag_status find_declared(const struct trial *trial, struct stand_in *stand_in)
{
    const struct plan_buffer *const buffer = stand_in_buffer(trial, stand_in);
    TRY(region_map_list(&stand_in->roles, &buffer->extent, &stand_in->regions));
    struct box hull = {};
    ARRAY_EACH (const struct region, region, &stand_in->regions)
        if (region->value != ROLE_NONE)
            hull = box_hull(&hull, &region->box);
    const int64_t row_bytes = plan_row_bytes(trial->binding->plan, stand_in->buffer);
    stand_in->declared.begin = hull.begin[0] * row_bytes;
    stand_in->declared.end = hull.end[0] * row_bytes;
    return CLDAG_OK;
}

static int64_t buffer_bytes(const struct trial *trial, const struct stand_in *stand_in)
{
    return plan_box_bytes(trial->binding->plan, stand_in->buffer,
                          &stand_in_buffer(trial, stand_in)->extent);
}

/* With too large a range, or one whose axes are swapped, a kernel runs far past the end. */
static void find_reach(const struct trial *trial, struct stand_in *stand_in)
{
    const struct task *const task = trial_task(trial);
    const double size = (double)buffer_bytes(trial, stand_in);
    double reach = 0;
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const struct task_argument *const argument = plan_argument(trial->binding->plan, task, i);
        if (trial->arguments[i] == &stand_in->copy)
            reach = fmax(reach,
                         fmax(footprint_reach(argument->reads, &trial->launch.box, task->local),
                              footprint_reach(argument->writes, &trial->launch.box, task->local)));
    }
    reach *= (double)stand_in_buffer(trial, stand_in)->element_size;
    const bool overruns = reach > size && reach - size <= LONGEST_OVERRUN && !stand_in->is_constant;
    stand_in->reach = (int64_t)(overruns ? reach : size);
}

static int64_t align_down(int64_t bytes)
{
    return bytes & -(int64_t)ORIGIN_ALIGNMENT;
}

static int64_t align_up(int64_t bytes)
{
    return -align_down(-bytes);
}

/* Gives the bytes that it then holds. With the whole buffer, no slip can reach other memory. */
static int64_t lay_out(const struct trial *trial, struct stand_in *stand_in, int64_t margin,
                       bool holds_whole)
{
    const struct plan *const plan = trial->binding->plan;
    const bool can_shift = ((const struct kernel *)trial_task(trial)->kernel)->can_be_wrapped;
    const int64_t padding =
        stand_in->is_constant
            ? 0
            : min_i64(2 * plan_row_bytes(plan, stand_in->buffer) + LEAST_PADDING, MOST_PADDING);
    const int64_t first = trial->pads_front && can_shift ? -padding : 0;
    const int64_t last = stand_in->reach + padding;
    const bool is_all_past =
        stand_in->declared.end == 0 && stand_in->reach > buffer_bytes(trial, stand_in);
    const int64_t begin = is_all_past ? stand_in->reach : stand_in->declared.begin;
    const int64_t end = is_all_past ? stand_in->reach : stand_in->declared.end;
    stand_in->watched.begin = align_down(max_i64(begin - margin, first));
    stand_in->watched.end = align_up(max_i64(min_i64(end + margin, last), 1));
    stand_in->held = stand_in->watched;
    if (holds_whole || !can_shift)
        stand_in->held.begin = align_down(first);
    if (holds_whole)
        stand_in->held.end = align_up(max_i64(last, 1));
    return stand_in->held.end - stand_in->held.begin;
}

static bool lay_out_all(const struct trial *trial, int64_t margin, bool holds_whole, uint64_t room)
{
    const struct device *const device =
        &trial->runner->driver.machine.devices[lane_device(trial->launch.lane)];
    uint64_t total = 0;
    ARRAY_EACH (struct stand_in, stand_in, &trial->stand_ins) {
        const uint64_t bytes = (uint64_t)lay_out(trial, stand_in, margin, holds_whole);
        total += bytes;
        if (bytes > device->largest_allocation || total > room)
            return false;
    }
    return true;
}

static bool fit(const struct trial *trial, size_t findings_bytes)
{
    const uint32_t device = lane_device(trial->launch.lane);
    const double streamed =
        trial->runner->driver.machine.devices[device].bytes_per_second * WATCHING_SECONDS;
    const uint64_t spare = residence_spare_bytes(&trial->runner->residences[device]);
    const uint64_t room = spare - min_size(spare, findings_bytes);
    int64_t margin = max_i64((int64_t)streamed, LEAST_MARGIN);
    ARRAY_EACH (struct stand_in, stand_in, &trial->stand_ins)
        find_reach(trial, stand_in);
    if (lay_out_all(trial, margin, true, room))
        return true;
    ARRAY_EACH (struct stand_in, stand_in, &trial->stand_ins)
        stand_in->reach = buffer_bytes(trial, stand_in);
    if (lay_out_all(trial, margin, true, room))
        return true;
    while (margin >= ORIGIN_ALIGNMENT && !lay_out_all(trial, margin, false, room))
        margin /= 2;
    return margin >= ORIGIN_ALIGNMENT;
}

cldag_status trial_open(struct trial *trial, bool *has_room)
{
    const struct driver *const driver = &trial->runner->driver;
    const uint32_t device = lane_device(trial->launch.lane);
    TRY(list_stand_ins(trial));
    access_list accesses = {};
    const cldag_status status = give_roles(trial, &accesses);
    ARRAY_FREE(&accesses);
    TRY(status);
    ARRAY_EACH (struct stand_in, stand_in, &trial->stand_ins)
        TRY(find_declared(trial, stand_in));
    const struct byte_range findings = {0, (1 + trial->stand_ins.count) * sizeof *trial->found};
    *has_room = fit(trial, findings.end);
    if (!*has_room)
        return CLDAG_OK;
    /* A range that starts below 0 wraps round, as origins do. */
    ARRAY_EACH (struct stand_in, stand_in, &trial->stand_ins)
        TRY(allocation_unset(
            driver, device,
            (struct byte_range){(size_t)stand_in->held.begin, (size_t)stand_in->held.end},
            &stand_in->copy));
    TRY(ALLOCATE(&trial->found, 1 + trial->stand_ins.count));
    return allocation_unset(driver, device, findings, &trial->findings);
}

void trial_close(struct trial *trial)
{
    const struct driver *const driver = &trial->runner->driver;
    const uint32_t device = lane_device(trial->launch.lane);
    queue_drain(trial->queue);
    ARRAY_EACH (struct stand_in, stand_in, &trial->stand_ins) {
        region_map_free(&stand_in->roles);
        ARRAY_FREE(&stand_in->regions);
        allocation_free(driver, device, &stand_in->copy);
    }
    allocation_free(driver, device, &trial->findings);
    ARRAY_FREE(&trial->stand_ins);
    free(trial->arguments);
    free(trial->found);
}
