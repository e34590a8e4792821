#include "plan/predict.h"

#include <math.h>

/* The later half of them gives a loop's pace. */
enum { PLAYED_ITERATIONS = 6 };

static constexpr double FUSED_SHARE = 0.15;

static enum gauge copy_gauge(const struct plan *plan, const struct machine *machine,
                             const struct instruction *copy)
{
    const struct store *const from = &plan->stores.items[copy->from];
    const struct store *const to = &plan->stores.items[copy->to];
    if (lane_is_copier(copy->lane))
        return GAUGE_HOST;
    if (!store_is_on_host(from) && !store_is_on_host(to))
        return machine_relays(machine, from->device, to->device) ? GAUGE_UPLOAD : GAUGE_LOCAL;
    if (copy_is_pageable(plan, machine, copy))
        return GAUGE_PAGEABLE;
    return store_is_on_host(from) ? GAUGE_UPLOAD : GAUGE_DOWNLOAD;
}

static struct charge copy_charge(const struct plan *plan, const struct machine *machine,
                                 const struct instruction *copy)
{
    const struct costs *const costs = &plan->costs;
    const uint32_t device = lane_device(copy->lane);
    const double bytes = (double)plan_box_bytes(plan, copy->buffer, &copy->box);
    const enum gauge gauge = copy_gauge(plan, machine, copy);
    if (gauge == GAUGE_HOST)
        return (struct charge){gauge_slot(costs, device, gauge), bytes, 0};
    if (bytes < LARGE_COPY_BYTES)
        return (struct charge){gauge_slot(costs, device, GAUGE_SMALL_COPY), 1,
                               bytes * costs_gauge(costs, device, gauge)};
    return (struct charge){gauge_slot(costs, device, gauge), bytes,
                           costs_gauge(costs, device, GAUGE_SMALL_COPY)};
}

struct charge instruction_charge(const struct plan *plan, const struct machine *machine,
                                 const struct instruction *instruction)
{
    const struct task *const task = &plan->tasks.items[instruction->task];
    const uint32_t device = lane_device(instruction->lane);
    if (instruction->operation == OP_COPY)
        return copy_charge(plan, machine, instruction);
    if (instruction->operation != OP_LAUNCH || task->cost_class == NO_INDEX || instruction->merge)
        return (struct charge){NO_SLOT, 0, 0};
    const struct cost_class *const cost_class = &plan->costs.classes.items[task->cost_class];
    return (struct charge){class_slot(&plan->costs, device, task->cost_class, !task->why_whole),
                           costs_filled_items(cost_class, &machine->devices[device],
                                              (double)box_volume(&instruction->box)),
                           0};
}

struct player {
    const struct plan *plan;
    const struct machine *machine;
    double *ends;      /* of each instruction's latest execution */
    double *lane_ends; /* for each lane */
    double *submitted; /* when each domain's thread is free */
    double *busy;      /* until when each device has work, however many lanes share it */
    double last;
    double skipped; /* the time of the iterations that were not played */
    device_set domains;
    access_list accesses;
};

/* cldag's own kernels are bound by the bytes that they touch. */
static cldag_status helper_seconds(struct player *player, const struct instruction *launch,
                                   double *seconds)
{
    TRY(plan_accesses(player->plan, launch, &player->accesses));
    const struct access *previous = nullptr;
    ARRAY_EACH (const struct access, access, &player->accesses) {
        if (!previous || previous->buffer != access->buffer)
            *seconds += (double)plan_box_bytes(player->plan, access->buffer, &access->box) /
                        player->machine->devices[lane_device(launch->lane)].bytes_per_second;
        previous = access;
    }
    return CLDAG_OK;
}

/* A batch's members fill the device together. Later steps of a fused launch find their data in the
 * cache, and are guessed to add a small share of their time. */
static double merged_seconds(const struct player *player, const struct instruction *launch)
{
    const struct plan *const plan = player->plan;
    double longest = 0;
    double shared = 0;
    for (uint32_t i = 0; i < member_count(plan, launch); i++) {
        const struct instruction member = member_at(plan, launch, i);
        const struct charge charge = instruction_charge(plan, player->machine, &member);
        const double seconds = charge.amount * plan->costs.values[charge.slot];
        longest = fmax(longest, seconds);
        shared += seconds * (launch_merge(plan, launch)->is_batch
                                 ? (double)box_volume(&launch->box) / charge.amount
                                 : FUSED_SHARE);
    }
    return launch_merge(plan, launch)->is_batch ? fmax(longest, shared)
                                                : longest * (1 - FUSED_SHARE) + shared;
}

/* A relay's staging belongs to one of its ends, so the copy at the other pays for the message. */
static double message_seconds(const struct player *player, const struct instruction *copy)
{
    const struct store *const stores = player->plan->stores.items;
    const struct store *const store =
        &stores[stores[copy->from].kind == STORE_STAGING ? copy->from : copy->to];
    return store->kind != STORE_STAGING
               ? 0
               : machine_message_seconds(
                     player->machine, store->device, lane_device(copy->lane),
                     (double)plan_box_bytes(player->plan, copy->buffer, &copy->box));
}

static cldag_status duration(struct player *player, const struct instruction *instruction,
                             double *seconds)
{
    const struct costs *const costs = &player->plan->costs;
    const struct charge charge = instruction_charge(player->plan, player->machine, instruction);
    *seconds =
        charge.slot == NO_SLOT ? 0 : charge.fixed + charge.amount * costs->values[charge.slot];
    if (instruction->operation == OP_COPY)
        *seconds += message_seconds(player, instruction);
    if (instruction->operation != OP_LAUNCH)
        return CLDAG_OK;
    if (instruction->merge)
        *seconds = merged_seconds(player, instruction);
    else if (charge.slot == NO_SLOT)
        TRY(helper_seconds(player, instruction, seconds));
    *seconds = costs_launch(costs, player->machine, lane_device(instruction->lane), *seconds);
    return CLDAG_OK;
}

/* A latency is a way there and back, so each queue of a hop adds half of one. */
static double half_latency(const struct player *player, uint32_t lane)
{
    return lane_is_queue(lane)
               ? costs_gauge(&player->plan->costs, lane_device(lane), GAUGE_LATENCY) / 2
               : 0;
}

/* Gives the time by which the device can have done the launch's work, after all that it has. */
static double occupy(struct player *player, const struct instruction *launch, double start,
                     double seconds)
{
    const struct charge charge = instruction_charge(player->plan, player->machine, launch);
    const double filled =
        charge.slot == NO_SLOT ? 1 : (double)box_volume(&launch->box) / charge.amount;
    double *const busy = &player->busy[lane_device(launch->lane)];
    *busy = fmax(*busy, start) + seconds * filled;
    return *busy;
}

static cldag_status play(struct player *player, uint32_t index)
{
    const struct plan *const plan = player->plan;
    const struct instruction *const instruction = &plan->instructions.items[index];
    const uint32_t lane = instruction->lane;
    const uint32_t domain = player->machine->devices[lane_device(lane)].domain;
    device_set_add(&player->domains, domain);
    double start =
        fmax(player->lane_ends[lane], player->submitted[domain] + half_latency(player, lane));
    if (lane_is_queue(lane) && instruction->operation != OP_MARK)
        player->submitted[domain] += costs_gauge(&plan->costs, lane_device(lane), GAUGE_SUBMIT);
    for (uint32_t i = 0; i < instruction->wait_count; i++) {
        const uint32_t other = plan->waits.items[instruction->first_wait + i].instruction;
        if (player->ends[other] > 0)
            start = fmax(start, player->ends[other] + half_latency(player, lane) +
                                    half_latency(player, plan->instructions.items[other].lane));
    }
    double seconds;
    TRY(duration(player, instruction, &seconds));
    double end = start + seconds;
    if (instruction->operation == OP_LAUNCH)
        end = fmax(end, occupy(player, instruction, start, seconds));
    player->ends[index] = player->lane_ends[lane] = end;
    player->last = fmax(player->last, end + half_latency(player, lane));
    for (uint32_t i = 0; instruction->operation == OP_TEST && i < player->machine->domain_count;
         i++)
        player->submitted[i] = fmax(player->submitted[i], start);
    return CLDAG_OK;
}

static cldag_status play_span(struct player *player, uint32_t first, uint32_t end, int iterations);

/* The latest time on the lanes that a span uses. */
static double span_end(const struct player *player, uint32_t first, uint32_t end)
{
    double last = 0;
    for (uint32_t i = first; i < end; i++)
        last = fmax(last, player->ends[i]);
    return last;
}

/* Inner loops are played fewer times, or the work would grow as a power of the depth. */
static cldag_status play_loop(struct player *player, uint32_t index, int iterations)
{
    const struct instruction *const head = &player->plan->instructions.items[index];
    const struct task *const task = &player->plan->tasks.items[head->task];
    const double times = task_is_otherwise(task) ? 0 : loop_expected_times(task, head->times);
    const int played = (int)fmin(times, iterations);
    const uint32_t end = index + 1 + head->length;
    double halfway = player->last + player->skipped;
    for (int i = 0; i < played; i++) {
        if (i == played / 2 && i > 0)
            halfway = span_end(player, index + 1, end) + player->skipped;
        TRY(play_span(player, index + 1, end, played > 1 ? iterations / 2 : iterations));
    }
    const int paced = played - played / 2;
    if (played > 0)
        player->skipped += fmax(span_end(player, index + 1, end) + player->skipped - halfway, 0) /
                           paced * (times - played);
    return CLDAG_OK;
}

static cldag_status play_span(struct player *player, uint32_t first, uint32_t end, int iterations)
{
    for (uint32_t i = first; i < end; i++) {
        const struct instruction *const instruction = &player->plan->instructions.items[i];
        if (instruction->operation == OP_LOOP) {
            TRY(play_loop(player, i, iterations));
            i += instruction->length;
        } else if (instruction->lane != NO_INDEX) {
            TRY(play(player, i));
        }
    }
    return CLDAG_OK;
}

static cldag_status play_all(struct player *player)
{
    const struct plan *const plan = player->plan;
    TRY(ALLOCATE(&player->ends, plan->instructions.count));
    TRY(ALLOCATE(&player->lane_ends, plan_lane_count(plan)));
    TRY(ALLOCATE(&player->submitted, player->machine->domain_count));
    TRY(ALLOCATE(&player->busy, plan->device_count));
    return play_span(player, 0, (uint32_t)plan->instructions.count, PLAYED_ITERATIONS);
}

cldag_status plan_predict(const struct plan *plan, const struct machine *machine, double *seconds)
{
    struct player player = {.plan = plan, .machine = machine};
    const cldag_status status = play_all(&player);
    *seconds =
        player.last + player.skipped + (device_set_count(&player.domains) > 1 ? TEAM_SECONDS : 0);
    free(player.ends);
    free(player.lane_ends);
    free(player.submitted);
    free(player.busy);
    ARRAY_FREE(&player.accesses);
    return status;
}
