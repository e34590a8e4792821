/* A transfer's route has up to three stops between the slabs:
 *
 *     slab -> [scratch on the sender] -> [pinned staging] -> [scratch on the receiver] -> slab
 *
 * Staging carries a relay. Scratch keeps other lanes off a slab where the driver needs that, and
 * packs narrow columns, which a link moves very slowly. */
#include "compile/emit/route.h"

#include "base/integer.h"
#include "compile/instruction.h"
#include "geometry/blocks.h"
#include "geometry/stride.h"

enum {
    SMALLEST_PARCEL = 512 << 10,
    LARGEST_PARCEL = 4 << 20,
    SLOTS = 4 /* parcels on their way between two devices, which bounds the pinned memory */
};

enum stop { SENDER_SCRATCH, STAGING, RECEIVER_SCRATCH, STOPS };

struct slot {
    uint32_t stores[STOPS]; /* plus one; 0 until needed */
    size_t parcel;          /* plus one; 0 once it is received */
};

struct channel {
    struct slot slots[SLOTS];
    uint32_t next;
};

struct parcel {
    struct transfer transfer;
    struct slot *slot; /* NULL once it is received */
    uint32_t store;    /* where it waits */
};

static cldag_status stop_store(struct router *router, const struct parcel *parcel, enum stop stop,
                               uint32_t *store)
{
    struct plan *const plan = router->compiler->plan;
    const struct transfer *const transfer = &parcel->transfer;
    if (parcel->slot->stores[stop] == 0) {
        /* Only a device with memory of its own gains from pinning. */
        const bool receiver_pins =
            router->compiler->machine->devices[transfer->from].uses_host_memory;
        const bool at_receiver = stop == STAGING ? receiver_pins : stop == RECEIVER_SCRATCH;
        TRY(ARRAY_PUSH(&plan->stores,
                       (struct store){.kind = stop == STAGING ? STORE_STAGING : STORE_SCRATCH,
                                      .is_pinned = stop == STAGING,
                                      .buffer = NO_INDEX,
                                      .device = at_receiver ? transfer->to : transfer->from}));
        parcel->slot->stores[stop] = (uint32_t)plan->stores.count;
    }
    *store = parcel->slot->stores[stop] - 1;
    size_t *const bytes = &plan->stores.items[*store].bytes;
    *bytes =
        (size_t)max_i64((int64_t)*bytes, plan_box_bytes(plan, transfer->buffer, &transfer->box));
    return CLDAG_OK;
}

static cldag_status copy_on(struct router *router, struct parcel *parcel, uint32_t lane,
                            uint32_t store)
{
    TRY(add_copy(router->compiler, lane, parcel->transfer.buffer, &parcel->transfer.box,
                 parcel->store, store));
    parcel->store = store;
    return CLDAG_OK;
}

static cldag_status move_to_stop(struct router *router, struct parcel *parcel, uint32_t lane,
                                 enum stop stop)
{
    uint32_t store;
    TRY(stop_store(router, parcel, stop, &store));
    return copy_on(router, parcel, lane, store);
}

static cldag_status move_to_slab(struct router *router, struct parcel *parcel, uint32_t role)
{
    const struct transfer *const transfer = &parcel->transfer;
    uint32_t slab;
    TRY(slab_store(router->compiler, transfer->buffer, transfer->to, &slab));
    return copy_on(router, parcel, lane_of(transfer->to, role), slab);
}

static bool needs_scratch(const struct compiler *compiler, const struct transfer *transfer,
                          uint32_t at)
{
    const struct device *const devices = compiler->machine->devices;
    const struct plan_buffer *const buffer = &compiler->plan->buffers.items[transfer->buffer];
    if (!machine_relays(compiler->machine, transfer->from, transfer->to))
        return !devices[transfer->from].lanes_share_allocations ||
               !devices[transfer->to].lanes_share_allocations;
    const struct array_view view = array_view_of(&buffer->extent, buffer->element_size);
    const struct stride_pattern pattern = stride_pattern_of(&view, &view, &transfer->box);
    return !devices[at].lanes_share_allocations ||
           (!devices[at].uses_host_memory && stride_pattern_is_narrow(&pattern));
}

static cldag_status receive(struct router *router, struct parcel *parcel)
{
    const struct transfer *const transfer = &parcel->transfer;
    const bool unpacks = needs_scratch(router->compiler, transfer, transfer->to);
    if (unpacks && machine_relays(router->compiler->machine, transfer->from, transfer->to))
        TRY(move_to_stop(router, parcel, lane_of(transfer->to, LANE_UPLOAD), RECEIVER_SCRATCH));
    parcel->slot->parcel = 0;
    parcel->slot = nullptr;
    return move_to_slab(router, parcel, unpacks ? LANE_COMPUTE : LANE_UPLOAD);
}

static cldag_status find_channel(struct router *router, const struct transfer *transfer,
                                 struct channel **channel)
{
    uint32_t number;
    bool is_new;
    TRY(numbering_get(&router->pairs, transfer->from, transfer->to, &number, &is_new));
    if (is_new) {
        TRY(ARENA_ALLOCATE(&router->compiler->tables, channel, 1));
        TRY(ARRAY_PUSH(&router->channels, *channel));
    }
    *channel = router->channels.items[number];
    return CLDAG_OK;
}

static cldag_status take_slot(struct router *router, struct parcel *parcel)
{
    struct channel *channel;
    TRY(find_channel(router, &parcel->transfer, &channel));
    parcel->slot = &channel->slots[channel->next];
    channel->next = (channel->next + 1) % SLOTS;
    const size_t occupant = parcel->slot->parcel;
    return occupant ? receive(router, &router->parcels.items[occupant - 1]) : CLDAG_OK;
}

static cldag_status send_parcel(struct router *router, struct parcel parcel)
{
    const struct transfer *const transfer = &parcel.transfer;
    TRY(take_slot(router, &parcel));
    if (needs_scratch(router->compiler, transfer, transfer->from))
        TRY(move_to_stop(router, &parcel, lane_of(transfer->from, LANE_COMPUTE), SENDER_SCRATCH));
    if (machine_relays(router->compiler->machine, transfer->from, transfer->to))
        TRY(move_to_stop(router, &parcel, lane_of(transfer->from, LANE_DOWNLOAD), STAGING));
    TRY(ARRAY_PUSH(&router->parcels, parcel));
    parcel.slot->parcel = router->parcels.count;
    return CLDAG_OK;
}

/* A transfer in several parcels has both its legs at work together. Scratch takes at most an eighth
 * of a device's memory. */
static int64_t parcel_bytes(const struct compiler *compiler, const struct transfer *transfer)
{
    const struct machine *const machine = compiler->machine;
    int64_t bytes =
        clamp_i64(plan_box_bytes(compiler->plan, transfer->buffer, &transfer->box) / (SLOTS - 1),
                  SMALLEST_PARCEL, LARGEST_PARCEL);
    for (int end = 0; end < 2; end++) {
        const struct device *const device = &machine->devices[end ? transfer->to : transfer->from];
        const uint64_t share = device->memory_bytes / 8 / 2 / SLOTS / machine->device_count;
        bytes = min_i64(bytes, min_i64((int64_t)share, (int64_t)device->largest_allocation));
    }
    return bytes;
}

static bool takes_one_copy(const struct compiler *compiler, const struct transfer *transfer)
{
    const bool is_exposed =
        machine_relays_directly(compiler->machine, transfer->from, transfer->to) &&
        !plan_slab_is_external(compiler->plan, transfer->buffer, transfer->from);
    return (!machine_relays(compiler->machine, transfer->from, transfer->to) || is_exposed) &&
           !needs_scratch(compiler, transfer, transfer->from) &&
           !needs_scratch(compiler, transfer, transfer->to);
}

cldag_status route_send(struct router *router, const struct transfer *transfer, uint32_t role)
{
    struct parcel parcel = {.transfer = *transfer};
    TRY(slab_store(router->compiler, transfer->buffer, transfer->from, &parcel.store));
    if (takes_one_copy(router->compiler, transfer))
        return move_to_slab(router, &parcel, role);
    const size_t element_size =
        router->compiler->plan->buffers.items[transfer->buffer].element_size;
    const struct blocks blocks =
        blocks_of(&transfer->box, parcel_bytes(router->compiler, transfer) / (int64_t)element_size);
    for (int64_t i = 0; i < blocks.count; i++) {
        parcel.transfer.box = blocks_at(&blocks, i);
        TRY(send_parcel(router, parcel));
    }
    return CLDAG_OK;
}

cldag_status route_receive(struct router *router)
{
    ARRAY_EACH (struct parcel, parcel, &router->parcels)
        if (parcel->slot)
            TRY(receive(router, parcel));
    router->parcels.count = 0;
    return CLDAG_OK;
}

void router_free(struct router *router)
{
    numbering_free(&router->pairs);
    ARRAY_FREE(&router->channels);
    ARRAY_FREE(&router->parcels);
}
