#include "compile/emit/move.h"

#include "compile/emit/strips.h"
#include "compile/instruction.h"
#include "compile/layout.h"

cldag_status mover_init(struct mover *mover, struct compiler *compiler)
{
    *mover = (struct mover){.compiler = compiler, .router = {.compiler = compiler}};
    TRY(PER_DEVICE(compiler, &mover->pieces));
    TRY(plan_maps_new(compiler->plan, true, &mover->layouts));
    return plan_maps_new(compiler->plan, false, &mover->arriving);
}

void mover_free(struct mover *mover)
{
    plan_maps_free(mover->compiler->plan, mover->layouts);
    plan_maps_free(mover->compiler->plan, mover->arriving);
    ARRAY_FREE(&mover->transfers);
    ARRAY_FREE(&mover->nearby);
    ARRAY_FREE(&mover->regions);
    ARRAY_FREE(&mover->wanted);
    router_free(&mover->router);
}

/* Copies between the host and one device the elements of mover->regions whose sets include it.
 * Going through a map joins them into few copies. */
static cldag_status copy_share(struct mover *mover, const struct task *task, uint32_t lane,
                               struct region_map *share)
{
    const uint32_t device = lane_device(lane);
    struct compiler *const compiler = mover->compiler;
    ARRAY_EACH (const struct region, region, &mover->regions)
        if (packed_has(compiler->machine, region->value, device))
            TRY(region_map_set(share, &region->box, 1));
    TRY(region_map_list(share, task->range, &compiler->regions));
    uint32_t slab;
    TRY(slab_store(compiler, task->buffer, device, &slab));
    const bool up = task->kind == TASK_UPLOAD;
    ARRAY_EACH (const struct region, region, &compiler->regions)
        if (region->value)
            TRY(add_copy(compiler, lane, task->buffer, &region->box, up ? task->host : slab,
                         up ? slab : task->host));
    return CLDAG_OK;
}

static cldag_status copy_shares(struct mover *mover, const struct task *task, enum lane_role role)
{
    device_set devices = {};
    ARRAY_EACH (const struct region, region, &mover->regions) {
        const device_set holders = unpack_set(mover->compiler->machine, region->value);
        device_set_unite(&devices, &holders);
    }
    DEVICE_SET_EACH (device, &devices) {
        struct region_map share = {};
        const cldag_status status = copy_share(mover, task, lane_of(device, role), &share);
        region_map_free(&share);
        TRY(status);
    }
    return CLDAG_OK;
}

cldag_status move_upload(struct mover *mover, const struct task *task,
                         const struct region_map *destinations)
{
    TRY(region_map_list(destinations, task->range, &mover->regions));
    TRY(copy_shares(mover, task, LANE_UPLOAD));
    return region_map_paste(&mover->layouts[task->buffer], destinations, task->range);
}

cldag_status move_download(struct mover *mover, const struct task *task, enum lane_role role)
{
    struct compiler *const compiler = mover->compiler;
    TRY(region_map_list(&mover->layouts[task->buffer], task->range, &mover->regions));
    ARRAY_EACH (struct region, region, &mover->regions) {
        const struct instruction zero = {.operation = OP_ZERO,
                                         .lane = lane_of(home_device(compiler), LANE_CONTROL),
                                         .buffer = task->buffer,
                                         .to = task->host,
                                         .box = region->box};
        if (region->value)
            region->value =
                packed_of(compiler->machine, packed_next(compiler->machine, region->value, 0));
        else
            TRY(add_instruction(compiler, &zero));
    }
    return copy_shares(mover, task, role);
}

/* A holder that needs no relay, else the one with the fastest link. */
static uint32_t best_source(const struct compiler *compiler, packed_set holders, uint32_t to,
                            double bytes)
{
    const struct machine *const machine = compiler->machine;
    const struct costs *const costs = &compiler->plan->costs;
    uint32_t best = packed_next(machine, holders, 0);
    PACKED_SET_EACH (holder, machine, holders) {
        if (!machine_relays(machine, holder, to))
            return holder;
        if (costs_transfer(costs, machine, holder, to, bytes) <
            costs_transfer(costs, machine, best, to, bytes))
            best = holder;
    }
    return best;
}

/* Lists transfers for the elements of a stale region that are not on their way yet. */
static cldag_status order_region(struct mover *mover, uint32_t buffer, const struct region *stale,
                                 uint32_t device)
{
    struct compiler *const compiler = mover->compiler;
    const uint32_t source =
        best_source(compiler, stale->value, device,
                    (double)plan_box_bytes(compiler->plan, buffer, &stale->box));
    TRY(region_map_list(&mover->arriving[buffer], &stale->box, &compiler->regions));
    ARRAY_EACH (const struct region, region, &compiler->regions)
        if (!packed_has(compiler->machine, region->value, device))
            TRY(ARRAY_PUSH(&mover->transfers,
                           (struct transfer){buffer, source, device, region->box}));
    return layout_add(compiler, &mover->arriving[buffer], &stale->box, device, false);
}

static cldag_status order_box(struct mover *mover, uint32_t buffer, const struct box *box,
                              uint32_t device)
{
    TRY(region_map_list(&mover->layouts[buffer], box, &mover->regions));
    ARRAY_EACH (const struct region, region, &mover->regions)
        if (is_stale(mover->compiler, region->value, device))
            TRY(order_region(mover, buffer, region, device));
    return CLDAG_OK;
}

static cldag_status order_data(struct mover *mover, const struct task *task,
                               const struct part *part)
{
    struct compiler *const compiler = mover->compiler;
    TRY(plan_task_accesses(compiler->plan, task, &part->items, part->device, &compiler->accesses));
    ARRAY_EACH (const struct access, access, &compiler->accesses) {
        uint32_t slab;
        TRY(slab_store(compiler, access->buffer, part->device, &slab));
        if (!access->discards && compiler->plan->device_count > 1)
            TRY(order_box(mover, access->buffer, &access->box, part->device));
    }
    return CLDAG_OK;
}

static cldag_status send_ordered(struct mover *mover, uint32_t role)
{
    ARRAY_EACH (const struct transfer, transfer, &mover->transfers) {
        TRY(route_send(&mover->router, transfer, role));
        TRY(layout_add(mover->compiler, &mover->layouts[transfer->buffer], &transfer->box,
                       transfer->to, true));
        region_map_free(&mover->arriving[transfer->buffer]);
    }
    return CLDAG_OK;
}

cldag_status move_to_layout(struct mover *mover, uint32_t buffer, const struct region_map *layout)
{
    mover->transfers.count = 0;
    TRY(region_map_list(layout, &mover->compiler->plan->buffers.items[buffer].touched,
                        &mover->wanted));
    ARRAY_EACH (const struct region, wanted, &mover->wanted)
        PACKED_SET_EACH (device, mover->compiler->machine, wanted->value)
            TRY(order_box(mover, buffer, &wanted->box, device));
    TRY(send_ordered(mover, LANE_UPLOAD));
    TRY(route_receive(&mover->router));
    return region_map_copy(&mover->layouts[buffer], layout);
}

static cldag_status cut_part(struct mover *mover, const struct task *task, const struct part *part,
                             struct pieces *pieces)
{
    mover->nearby.count = 0;
    ARRAY_EACH (const struct transfer, transfer, &mover->transfers)
        if (transfer->from == part->device || transfer->to == part->device)
            TRY(ARRAY_PUSH(&mover->nearby, *transfer));
    return cut_strips(mover->compiler, task, part, &mover->nearby, pieces);
}

/* The order is: send, interiors, receive, strips. It overlaps even on a driver that finishes each
 * command before it takes the next, and every send reads the data from before the task. */
cldag_status move_and_launch(struct mover *mover, uint32_t index)
{
    struct compiler *const compiler = mover->compiler;
    const struct task *const task = &compiler->plan->tasks.items[index];
    const uint32_t lane = LANE_COMPUTE + compiler->notes.items[index].lane;
    struct part whole;
    const part_list view = task_parts(compiler, index, &whole);
    const part_list *const parts = &view;
    mover->transfers.count = 0;
    ARRAY_EACH (const struct part, part, parts)
        TRY(order_data(mover, task, part));
    /* A CPU copies with the cores that compute, so another lane would only add a hop. */
    const bool copies_in_line =
        parts->count == 1 && compiler->machine->devices[whole.device].kind == CLDAG_DEVICE_CPU;
    TRY(send_ordered(mover, copies_in_line ? lane : LANE_UPLOAD));

    struct pieces *const pieces = mover->pieces;
    for (size_t i = 0; i < parts->count; i++) {
        TRY(cut_part(mover, task, &parts->items[i], &pieces[i]));
        TRY(add_launches(compiler, task, lane_of(parts->items[i].device, lane),
                         &pieces[i].interior));
    }
    TRY(route_receive(&mover->router));
    for (size_t i = 0; i < parts->count; i++)
        for (uint32_t side = 0; side < COUNT_OF(pieces[i].strips); side++)
            TRY(add_launches(
                compiler, task,
                lane_of(parts->items[i].device, pieces[i].are_side_by_side ? 1 + side : lane),
                &pieces[i].strips[side]));
    return layout_write(compiler, mover->layouts, task, parts);
}
