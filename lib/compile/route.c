/* A transfer's route has up to three stops between the slabs:
 *
 *     slab -> [scratch on the sender] -> [pinned staging] -> [scratch on the receiver] -> slab
 *
 * Staging carries a relay. Scratch keeps other lanes off a slab where the driver needs that, and
 * packs narrow columns, which a link moves very slowly. */
#include "compile/route.h"

#include "base/integer.h"
#include "compile/instruction.h"
#include "geometry/stride.h"

enum {
    PARCEL_BYTES = 4 << 20,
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

static cldag_status move_to_slab(struct router *router, struct parcel *parcel, enum lane_role role)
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
    parcel->slot = NULL;
    return move_to_slab(router, parcel, unpacks ? LANE_COMPUTE : LANE_UPLOAD);
}

static cldag_status take_slot(struct router *router, struct parcel *parcel)
{
    const size_t devices = router->compiler->machine->device_count;
    if (!router->channels)
        TRY(ALLOCATE(&router->channels, devices * devices));
    struct channel *channel =
        &router->channels[parcel->transfer.from * devices + parcel->transfer.to];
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

/* Cuts a parcel down to size, along `dimension` and then the inner ones. */
static cldag_status send_in_parcels(struct router *router, struct parcel parcel, int dimension)
{
    const struct box whole = parcel.transfer.box;
    const int64_t bytes = plan_box_bytes(router->compiler->plan, parcel.transfer.buffer, &whole);
    if (bytes <= PARCEL_BYTES || dimension == DIMENSIONS)
        return send_parcel(router, parcel);
    const int64_t step = max_i64(PARCEL_BYTES / (bytes / box_size(&whole, dimension)), 1);
    for (int64_t at = whole.begin[dimension]; at < whole.end[dimension]; at += step) {
        parcel.transfer.box =
            box_slice(&whole, dimension, at, min_i64(at + step, whole.end[dimension]));
        TRY(send_in_parcels(router, parcel, dimension + 1));
    }
    return CLDAG_OK;
}

cldag_status route_send(struct router *router, const struct transfer *transfer)
{
    struct parcel parcel = {.transfer = *transfer};
    TRY(slab_store(router->compiler, transfer->buffer, transfer->from, &parcel.store));
    if (machine_relays(router->compiler->machine, transfer->from, transfer->to) ||
        needs_scratch(router->compiler, transfer, transfer->from))
        return send_in_parcels(router, parcel, 0);
    return move_to_slab(router, &parcel, LANE_UPLOAD);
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
    free(router->channels);
    ARRAY_FREE(&router->parcels);
}
