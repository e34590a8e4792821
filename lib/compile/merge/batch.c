/* A batch's members differ in their scalars and in which small buffers they take. */
#include "base/hash.h"
#include "base/numbering.h"
#include "compile/group.h"
#include "compile/merge/merger.h"
#include "compile/place/precedence.h"
#include "source/traits.h"

enum {
    SMALL_BUFFER_BYTES = 256 << 10,
    BATCH_LIMIT = 1 << 15,
    /* On a GPU fewer single groups are quicker fused. */
    FEWEST_GROUPS = 4
};

struct entry {
    uint64_t depth, likeness; /* that is 0 for a launch that stays alone */
    uint32_t instruction;
};

struct batcher {
    struct compiler *compiler;
    const instruction_list *old;
    struct precedence precedence;
    device_set batching,
        lodging; /* the devices with room for that, and those that can lodge slabs too */
    ARRAY(struct entry) entries; /* of the run of launches so far */
    struct numbering
        likenesses; /* their hashes have addresses in them, which must not set an order */
    uint64_t floor, deepest;
};

static bool is_small(const struct plan *plan, const struct store *slab)
{
    const struct plan_buffer *const buffer = &plan->buffers.items[slab->buffer];
    return !buffer->is_external &&
           plan_box_bytes(plan, slab->buffer, &buffer->extent) <= SMALL_BUFFER_BYTES;
}

/* Lodged slabs are sub-buffers whose parent is in use beside them, and for a moment they are there
 * twice. A table may be as large as a word for every argument. */
static cldag_status find_lodging(struct batcher *batcher)
{
    struct compiler *const compiler = batcher->compiler;
    const struct plan *const plan = compiler->plan;
    uint64_t table = 0;
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions)
        table += plan->tasks.items[instruction->task].argument_count * sizeof(uint64_t);
    uint64_t *all;
    uint64_t *small;
    TRY(PER_DEVICE(compiler, &all));
    TRY(PER_DEVICE(compiler, &small));
    ARRAY_EACH (const struct store, store, &plan->stores) {
        if (!store_is_on_host(store))
            all[store->device] += plan_store_bytes(plan, store);
        if (store->kind == STORE_SLAB && is_small(plan, store))
            small[store->device] += align_window(&compiler->machine->devices[store->device],
                                                 plan_whole_range(plan, store->buffer).end);
    }
    for (uint32_t index = 0; index < plan->device_count; index++) {
        const struct device *const device = &compiler->machine->devices[index];
        if (device_set_has(&compiler->paging, index) ||
            all[index] + small[index] + table > device->memory_bytes ||
            small[index] + table > device->largest_allocation)
            continue;
        device_set_add(&batcher->batching, index);
        if (device->lanes_share_allocations)
            device_set_add(&batcher->lodging, index);
    }
    return CLDAG_OK;
}

/* A batch takes the dimension that a part's whole size would ride in. */
static uint64_t find_likeness(const struct batcher *batcher, const struct instruction *launch)
{
    const struct plan *const plan = batcher->compiler->plan;
    const struct task *const task = &plan->tasks.items[launch->task];
    const uint32_t device = lane_device(launch->lane);
    if (task->dimensions == DIMENSIONS || !device_set_has(&batcher->batching, device) ||
        (task_has_trait(task, TRAIT_SEES_SIZE) && !box_equal(&launch->box, task->range)))
        return 0;
    struct {
        struct box box, range;
        uint64_t kernel, device, dimensions, local[DIMENSIONS];
    } facts = {
        launch->box, *task->range,     (uintptr_t)task->kernel,
        device,      task->dimensions, {launch->local[0], launch->local[1], launch->local[2]}};
    uint64_t hash = hash_bytes(0, &facts, sizeof facts);
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const struct task_argument *const argument = plan_argument(plan, task, i);
        const uint32_t slab = argument_slab(plan, task, i, device);
        if (argument->value && (argument->is_variable || argument->size > sizeof(uint64_t)))
            return 0;
        if (slab != NO_INDEX && device_set_has(&batcher->lodging, device) &&
            is_small(plan, &plan->stores.items[slab]))
            continue;
        hash = hash_number(hash + i, (uint64_t)slab << 32 | argument->size);
    }
    return hash | 1;
}

/* Lanes overlap longer launches as well, up to their number. */
static size_t fewest_members(const struct compiler *compiler, const struct instruction *launch)
{
    const struct device *const device = &compiler->machine->devices[lane_device(launch->lane)];
    if (!is_tiny(compiler, launch))
        return device_compute_lanes(device) + 1;
    return device->kind == CLDAG_DEVICE_GPU && is_one_group(compiler, launch) &&
                   compiler->machine->merge != MERGE_ALWAYS
               ? FEWEST_GROUPS
               : 2;
}

static int by_depth(const void *a, const void *b)
{
    const struct entry *const first = a;
    const struct entry *const second = b;
    if (first->depth != second->depth)
        return first->depth > second->depth ? 1 : -1;
    if (first->likeness != second->likeness)
        return first->likeness > second->likeness ? 1 : -1;
    return (first->instruction > second->instruction) - (first->instruction < second->instruction);
}

/* The number of entries from `first` on that make a batch, or 1. */
static size_t batch_size(const struct batcher *batcher, size_t first)
{
    const struct entry *const entries = batcher->entries.items + first;
    size_t size = 1;
    while (first + size < batcher->entries.count && size < BATCH_LIMIT && entries->likeness &&
           entries[size].depth == entries->depth && entries[size].likeness == entries->likeness)
        size++;
    return size >= fewest_members(batcher->compiler, &batcher->old->items[entries->instruction])
               ? size
               : 1;
}

static void lodge_differing(struct plan *plan, const struct instruction *launch, uint32_t position)
{
    const uint32_t first = launch_store(plan, launch, position);
    bool differs = false;
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < member_count(plan, launch) && (pass == 0 || differs); i++) {
            const struct instruction member = member_at(plan, launch, i);
            const uint32_t slab = launch_store(plan, &member, position);
            differs |= slab != first;
            if (pass == 1)
                plan->stores.items[slab].is_lodged = true;
        }
    }
}

/* The driver would put several members in one group if it chose. */
static cldag_status append_batch(struct batcher *batcher, const struct entry *entries, size_t size)
{
    struct plan *const plan = batcher->compiler->plan;
    const struct instruction *const alone = &batcher->old->items[entries->instruction];
    struct instruction launch = *alone;
    const size_t first = plan->members.count;
    for (size_t i = 0; i < size; i++)
        TRY(ARRAY_PUSH(&plan->members, batcher->old->items[entries[i].instruction].task));
    if (launch.local[0] == 0)
        pick_free_local(&plan->tasks.items[launch.task], &launch);
    launch.lane = lane_of(lane_device(launch.lane), LANE_COMPUTE);
    TRY(append_merged(plan, launch, alone, first, (struct merge){.is_batch = true}));
    for (uint32_t i = 0; i < plan->tasks.items[launch.task].argument_count; i++)
        lodge_differing(plan, &plan->instructions.items[plan->instructions.count - 1], i);
    return CLDAG_OK;
}

/* Without a batch, the launches keep the order that placement gave them. */
static cldag_status write_run(struct batcher *batcher, uint32_t end)
{
    const size_t count = batcher->entries.count;
    struct entry *const entries = batcher->entries.items;
    bool has_batch = false;
    if (count > 1)
        qsort(entries, count, sizeof *entries, by_depth);
    for (size_t i = 0; i < count && !has_batch; i++)
        has_batch = batch_size(batcher, i) > 1;
    for (size_t i = 0, size = 1; i < count; i += size) {
        size = has_batch ? batch_size(batcher, i) : 1;
        TRY(size > 1
                ? append_batch(batcher, entries + i, size)
                : append_instruction(
                      batcher->compiler->plan,
                      &batcher->old->items[has_batch ? entries[i].instruction : end - count + i]));
    }
    batcher->entries.count = 0;
    batcher->floor = batcher->deepest;
    return CLDAG_OK;
}

static bool may_batch(const struct compiler *compiler, const struct instruction *instruction)
{
    return !merge_obstacle(compiler, instruction) &&
           (is_tiny(compiler, instruction) ||
            costs_room(&compiler->plan->costs, compiler->machine, lane_device(instruction->lane),
                       compiler->plan->tasks.items[instruction->task].cost_class,
                       (double)box_volume(&instruction->box)) > 1);
}

/* The launches of one execution of a task are independent, and so have one depth. */
static cldag_status add_entry(struct batcher *batcher, uint32_t index)
{
    const struct instruction *const launch = &batcher->old->items[index];
    struct entry entry = {0, find_likeness(batcher, launch), index};
    if (entry.likeness) {
        uint32_t number;
        bool is_new;
        TRY(numbering_get(&batcher->likenesses, entry.likeness, 0, &number, &is_new));
        entry.likeness = number + 1;
    }
    if (batcher->entries.count > 0 && !launch->starts_task && launch[-1].task == launch->task &&
        !batcher->compiler->plan->is_lowered) {
        entry.depth = batcher->entries.items[batcher->entries.count - 1].depth;
    } else {
        TRY(precedence_choose(&batcher->precedence, launch->task));
        TRY(precedence_find(&batcher->precedence, &entry.depth));
        entry.depth = (entry.depth > batcher->floor ? entry.depth : batcher->floor) + 1;
        TRY(precedence_mark(&batcher->precedence, entry.depth));
    }
    batcher->deepest = entry.depth > batcher->deepest ? entry.depth : batcher->deepest;
    return ARRAY_PUSH(&batcher->entries, entry);
}

static cldag_status write_batched(void *state, const instruction_list *old)
{
    struct batcher *const batcher = state;
    batcher->old = old;
    for (uint32_t i = 0; i < old->count; i++) {
        if (may_batch(batcher->compiler, &old->items[i])) {
            TRY(add_entry(batcher, i));
            continue;
        }
        TRY(write_run(batcher, i));
        TRY(append_instruction(batcher->compiler->plan, &old->items[i]));
    }
    return write_run(batcher, (uint32_t)old->count);
}

cldag_status batch(struct compiler *compiler)
{
    struct batcher batcher = {.compiler = compiler};
    TRY(find_lodging(&batcher));
    cldag_status status = precedence_init(&batcher.precedence, compiler);
    if (status == CLDAG_OK)
        status = rewrite(compiler, write_batched, &batcher);
    precedence_free(&batcher.precedence);
    numbering_free(&batcher.likenesses);
    ARRAY_FREE(&batcher.entries);
    return status;
}

cldag_status equip_batches(struct compiler *compiler)
{
    struct plan *const plan = compiler->plan;
    size_t *words;
    TRY(PER_DEVICE(compiler, &words));
    ARRAY_EACH (const struct instruction, launch, &plan->instructions) {
        if (!launch->merge || !launch_merge(plan, launch)->is_batch)
            continue;
        const uint32_t count = plan->tasks.items[launch->task].argument_count;
        plan->merges.items[launch->merge - 1].first_word = words[lane_device(launch->lane)];
        words[lane_device(launch->lane)] += (size_t)count * member_count(plan, launch);
    }
    for (uint32_t device = 0; device < plan->device_count; device++)
        if (words[device] > 0)
            TRY(ARRAY_PUSH(&plan->stores,
                           (struct store){.kind = STORE_TABLE,
                                          .buffer = NO_INDEX,
                                          .device = device,
                                          .bytes = words[device] * sizeof(uint64_t)}));
    return CLDAG_OK;
}
