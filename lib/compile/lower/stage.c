/* A GPU's driver copies unpinned memory slowly, and blocks meanwhile. So large copies go in blocks:
 * copier threads take turns to move them between that memory and pinned staging, and the device
 * moves them on from there.
 *
 * Small copies before a device's first kernel or after its last overlap with nothing, so they go on
 * the compute lane and spare a hop. Such a download is staged too, or it would block until the
 * kernel has ended. */
#include "compile/instruction.h"
#include "geometry/blocks.h"

enum {
    SLOTS =
        2, /* of staging for each copier, so that it fills one while the device empties another */
    SMALLEST_BLOCK_SHARE = 8
};

/* A device's copiers in one direction. */
struct crew {
    uint32_t turn;
    uint32_t staging[COPIER_LIMIT * SLOTS]; /* stores, plus one; 0 until needed */
};

struct stager {
    struct compiler *compiler;
    size_t *first_launches, *last_launches; /* for each device, plus one; 0 if there is none */
    struct crew (*crews)[2];                /* for each device: inbound, outbound */
};

static bool needs_staging(const struct compiler *compiler, const struct instruction *copy)
{
    return copy_is_pageable(compiler->plan, compiler->machine, copy) &&
           machine_stages(compiler->machine,
                          plan_box_bytes(compiler->plan, copy->buffer, &copy->box));
}

static bool goes_to_copiers(const struct compiler *compiler, const struct instruction *instruction)
{
    return instruction->operation == OP_COPY &&
           (lane_is_copier(instruction->lane) || needs_staging(compiler, instruction));
}

static cldag_status find_staging(struct plan *plan, const struct instruction *block, uint32_t *slot,
                                 uint32_t *store)
{
    if (*slot == 0) {
        TRY(ARRAY_PUSH(&plan->stores, (struct store){.kind = STORE_STAGING,
                                                     .is_pinned = true,
                                                     .buffer = NO_INDEX,
                                                     .device = lane_device(block->lane)}));
        *slot = (uint32_t)plan->stores.count;
    }
    *store = *slot - 1;
    size_t *const bytes = &plan->stores.items[*store].bytes;
    *bytes = (size_t)max_i64((int64_t)*bytes, plan_box_bytes(plan, block->buffer, &block->box));
    return CLDAG_OK;
}

static cldag_status add_block(struct stager *stager, struct instruction block)
{
    struct plan *const plan = stager->compiler->plan;
    const uint32_t device = lane_device(block.lane);
    const bool is_staged = !lane_is_copier(block.lane);
    const bool is_outbound = is_staged ? store_is_on_host(&plan->stores.items[block.to])
                                       : block.lane == lane_of(device, LANE_OUTBOUND);
    const uint32_t copiers = stager->compiler->machine->copiers;
    struct crew *const crew = &stager->crews[device][is_outbound];
    const uint32_t turn = crew->turn++ % (copiers * SLOTS);
    struct instruction on_host = block;
    on_host.lane = lane_of(device, (is_outbound ? LANE_OUTBOUND : LANE_INBOUND) + turn % copiers);
    if (!is_staged)
        return append_instruction(plan, &on_host);
    struct instruction *const first = is_outbound ? &block : &on_host;
    struct instruction *const second = is_outbound ? &on_host : &block;
    TRY(find_staging(plan, &block, &crew->staging[turn], &first->to));
    second->from = first->to;
    TRY(append_instruction(plan, first));
    return append_instruction(plan, second);
}

/* Scratch and staging hold one box densely, so a copy of theirs stays whole. */
static bool is_dense(const struct store *store)
{
    return store->kind == STORE_SCRATCH || store->kind == STORE_STAGING;
}

static cldag_status add_blocks(struct stager *stager, struct instruction copy)
{
    const struct machine *const machine = stager->compiler->machine;
    const struct plan *const plan = stager->compiler->plan;
    if (is_dense(&plan->stores.items[copy.from]) || is_dense(&plan->stores.items[copy.to]))
        return add_block(stager, copy);
    const int64_t bytes =
        clamp_i64(divide_up(plan_box_bytes(plan, copy.buffer, &copy.box), machine->copiers),
                  machine->block_bytes / SMALLEST_BLOCK_SHARE, machine->block_bytes);
    const struct blocks blocks = blocks_of(
        &copy.box, divide_up(bytes, (int64_t)plan->buffers.items[copy.buffer].element_size));
    for (int64_t i = 0; i < blocks.count; i++) {
        copy.box = blocks_at(&blocks, i);
        TRY(add_block(stager, copy));
    }
    return CLDAG_OK;
}

/* Several would be quicker beside the kernels than in line with them. */
static bool goes_in_line(const struct stager *stager, const instruction_list *list, size_t index)
{
    enum { NEAR = 4 };
    const struct compiler *const compiler = stager->compiler;
    const struct instruction *const copy = &list->items[index];
    if (copy->operation != OP_COPY || !copy_is_pageable(compiler->plan, compiler->machine, copy) ||
        needs_staging(compiler, copy) || stager->first_launches[lane_device(copy->lane)] == 0)
        return false;
    const size_t first = stager->first_launches[lane_device(copy->lane)] - 1;
    const size_t last = stager->last_launches[lane_device(copy->lane)] - 1;
    return copy->lane == lane_of(lane_device(copy->lane), LANE_UPLOAD)
               ? index < first && first <= NEAR
               : index > last && index - last <= NEAR;
}

static cldag_status write_staged(void *state, const instruction_list *old)
{
    struct stager *const stager = state;
    struct plan *const plan = stager->compiler->plan;
    plan->is_lowered = true;
    for (size_t i = 0; i < old->count; i++) {
        struct instruction instruction = old->items[i];
        bool is_staged = goes_to_copiers(stager->compiler, &instruction);
        if (goes_in_line(stager, old, i)) {
            instruction.lane = lane_of(lane_device(instruction.lane), LANE_COMPUTE);
            is_staged = store_is_on_host(&plan->stores.items[instruction.to]);
        }
        TRY(is_staged ? add_blocks(stager, instruction) : append_instruction(plan, &instruction));
    }
    return CLDAG_OK;
}

static void note_launch(struct stager *stager, uint32_t device, size_t index)
{
    stager->last_launches[device] = index + 1;
    if (stager->first_launches[device] == 0)
        stager->first_launches[device] = index + 1;
}

/* A copy in a loop that has launches both comes before one and after one. */
static void find_launches(struct stager *stager)
{
    const instruction_list *const list = &stager->compiler->plan->instructions;
    for (size_t i = 0; i < list->count; i++) {
        const struct instruction *const instruction = &list->items[i];
        if (instruction->operation == OP_LAUNCH)
            note_launch(stager, lane_device(instruction->lane), i);
        if (instruction->operation == OP_LOOP || instruction->operation == OP_END_LOOP)
            DEVICE_SET_EACH (device, &stager->compiler->plan->kernel_devices)
                note_launch(stager, device, i);
    }
}

cldag_status stage(struct compiler *compiler)
{
    const instruction_list *const list = &compiler->plan->instructions;
    struct stager stager = {.compiler = compiler};
    TRY(PER_DEVICE(compiler, &stager.first_launches));
    TRY(PER_DEVICE(compiler, &stager.last_launches));
    TRY(PER_DEVICE(compiler, &stager.crews));
    find_launches(&stager);
    for (size_t i = 0; i < list->count; i++)
        if (goes_to_copiers(compiler, &list->items[i]) || goes_in_line(&stager, list, i))
            return rewrite(compiler, write_staged, &stager);
    return CLDAG_OK;
}
