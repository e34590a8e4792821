/* Has each device reduce the rows that it holds, so that only partial results move. See
 * kernels/reduce.cl for why the cuts do not change the result. */
#include "base/integer.h"
#include "compile/emit/emit.h"
#include "compile/emit/helper.h"

#include <math.h>

/* One group does four blocks in about the time of another launch. */
enum { LAST_PASS_BITS = REDUCE_BLOCK_BITS + 2 };

/* These two are as in kernels/reduce.cl. */
struct pass {
    uint64_t source, count, shift, top;
    uint64_t first_block, blocks, target;
    uint64_t begin, end, slots;
};

struct cuts {
    uint64_t source, target;
    uint64_t begin, runs, ends[REDUCE_JOINED_RUNS];
};

/* Rows on one device, from where the run before ends. */
struct run {
    uint32_t device;
    int64_t end_row;
};

struct reduction {
    struct mover *mover;
    const struct plan *plan;
    uint32_t index;
    const struct reduce_kernels *kernels;
    uint32_t result, levels, subtrees, inputs[2];
    struct box extent; /* of the inputs */

    ARRAY(struct run) runs;
};

/* Maps each element to the devices that hold it of both inputs, or else of the first. */
static cldag_status find_holders(const struct reduction *reduction, struct region_map *holders)
{
    struct mover *const mover = reduction->mover;
    TRY(region_map_list(&mover->layouts[reduction->inputs[0]], &reduction->extent,
                        &mover->regions));
    ARRAY_EACH (const struct region, first, &mover->regions) {
        TRY(region_map_list(&mover->layouts[reduction->inputs[1]], &first->box,
                            &mover->compiler->regions));
        ARRAY_EACH (const struct region, second, &mover->compiler->regions) {
            packed_set both = second->value;
            if (first->value)
                TRY(packed_intersect(mover->compiler->machine, &both, first->value));
            TRY(region_map_set(holders, &second->box, both ? both : first->value));
        }
    }
    return region_map_list(holders, &reduction->extent, &mover->regions);
}

/* A run goes on for as long as its device holds the larger piece of each row. */
static cldag_status lay_runs(struct reduction *reduction, const region_list *regions)
{
    const struct machine *const machine = reduction->mover->compiler->machine;
    /* A device may hold its rows in two runs, as a periodic stencil leaves them. */
    const size_t most = min_size(2 * (size_t)reduction->plan->device_count, REDUCE_MOST_RUNS);
    for (size_t i = 0; i < regions->count;) {
        const struct region *largest = &regions->items[i];
        for (; i < regions->count && regions->items[i].box.begin[0] == largest->box.begin[0]; i++)
            if (regions->items[i].value &&
                (!largest->value || box_volume(&regions->items[i].box) > box_volume(&largest->box)))
                largest = &regions->items[i];
        const size_t count = reduction->runs.count;
        if (!largest->value || count == most ||
            (count > 0 &&
             packed_has(machine, largest->value, reduction->runs.items[count - 1].device)))
            continue;
        if (count > 0)
            reduction->runs.items[count - 1].end_row = largest->box.begin[0];
        TRY(ARRAY_PUSH(&reduction->runs, (struct run){packed_next(machine, largest->value, 0), 0}));
    }
    return CLDAG_OK;
}

static int64_t first_row(const struct reduction *reduction, uint32_t run)
{
    return run > 0 ? reduction->runs.items[run - 1].end_row : 0;
}

/* By how many times a run's inputs exceed what its device can comfortably hold at once. */
static double excess(const struct reduction *reduction, uint32_t run)
{
    const struct device *const device =
        &reduction->mover->compiler->machine->devices[reduction->runs.items[run].device];
    const int64_t rows = reduction->runs.items[run].end_row - first_row(reduction, run);
    const double bytes = (double)(rows * plan_row_bytes(reduction->plan, reduction->inputs[0]));
    return rows < 2 ? 0
                    : bytes / fmin((double)device->memory_bytes / 8,
                                   (double)device->largest_allocation / 2);
}

/* Halves the longest runs, so that inputs which do not fit can be paged a run at a time. */
static cldag_status shorten_runs(struct reduction *reduction)
{
    while (reduction->runs.count < REDUCE_MOST_RUNS) {
        uint32_t worst = 0;
        for (uint32_t run = 1; run < reduction->runs.count; run++)
            worst = excess(reduction, run) > excess(reduction, worst) ? run : worst;
        if (excess(reduction, worst) <= 1)
            break;
        TRY(ARRAY_RESERVE(&reduction->runs, reduction->runs.count + 1));
        struct run *const halved = &reduction->runs.items[worst];
        memmove(halved + 1, halved, (reduction->runs.count++ - worst) * sizeof *halved);
        halved->end_row = (first_row(reduction, worst) + halved->end_row) / 2;
    }
    return CLDAG_OK;
}

static cldag_status find_runs(struct reduction *reduction)
{
    const struct compiler *const compiler = reduction->mover->compiler;
    const uint32_t pin = compiler->notes.items[reduction->index].pin;
    if (pin == NOT_PINNED) {
        struct region_map holders = {};
        const cldag_status status = find_holders(reduction, &holders);
        region_map_free(&holders);
        TRY(status);
        TRY(lay_runs(reduction, &reduction->mover->regions));
    }
    if (reduction->runs.count == 0)
        TRY(ARRAY_PUSH(&reduction->runs,
                       (struct run){pin == NOT_PINNED ? home_device(compiler) : pin, 0}));
    reduction->runs.items[reduction->runs.count - 1].end_row = reduction->extent.end[0];
    return shorten_runs(reduction);
}

/* The last run takes the padding. */
static uint64_t run_end(const struct reduction *reduction, uint32_t run)
{
    const struct box rows = box_slice(&reduction->extent, 0, 0, reduction->runs.items[run].end_row);
    const uint64_t end = (uint64_t)box_volume(&rows);
    if (run + 1 < reduction->runs.count)
        return end;
    return end <= 1 ? 1 : UINT64_C(2) << (63 - __builtin_clzll(end - 1));
}

static int64_t count_subtrees(uint64_t begin, uint64_t end, int *most_bits)
{
    int64_t count = 0;
    for (*most_bits = 0; begin < end; count++) {
        const int bits =
            __builtin_ctzll(begin | UINT64_C(1) << (63 - __builtin_clzll(end - begin)));
        *most_bits = bits > *most_bits ? bits : *most_bits;
        begin += UINT64_C(1) << bits;
    }
    return count;
}

static struct pass describe_pass(const struct reduction *reduction, uint32_t run, int shift,
                                 bool is_last)
{
    const int64_t count = box_volume(&reduction->extent);
    const int next = shift + REDUCE_BLOCK_BITS;
    const int64_t row = run * reduce_levels_size(count);
    const int64_t begin = run > 0 ? (int64_t)run_end(reduction, run - 1) : 0;
    const int64_t end = (int64_t)run_end(reduction, run);
    const int64_t first_block = reduce_level_count(begin, next);
    const int64_t end_block = min_i64(end >> next, reduce_level_count(count, next));
    return (struct pass){.source =
                             shift > 0 ? (uint64_t)(row + reduce_level_start(count, shift)) : 0,
                         .count = (uint64_t)reduce_level_count(count, shift),
                         .shift = (uint64_t)shift,
                         .top = (uint64_t)(is_last ? shift + LAST_PASS_BITS : next),
                         .first_block = (uint64_t)first_block,
                         .blocks = is_last ? 0 : (uint64_t)max_i64(end_block - first_block, 0),
                         .target = (uint64_t)(row + reduce_level_start(count, next)),
                         .begin = (uint64_t)begin,
                         .end = (uint64_t)end,
                         .slots = (uint64_t)run * REDUCE_SLOTS};
}

static struct helper_argument rows_of(enum helper_use use, uint32_t buffer, int64_t first,
                                      int64_t end)
{
    return (struct helper_argument){
        .use = use, .buffer = buffer, .first_row = first, .end_row = end};
}

/* A lone run is one subtree, which is the result. */
static void describe_buffers(const struct reduction *reduction, uint32_t run, bool is_first,
                             bool is_last, struct helper_argument *arguments)
{
    const enum helper_use writes = is_first ? HELPER_OVERWRITES : HELPER_UPDATES;
    for (int i = 0; i < 2; i++)
        arguments[i] = is_first
                           ? rows_of(HELPER_READS, reduction->inputs[i], first_row(reduction, run),
                                     reduction->runs.items[run].end_row)
                           : rows_of(HELPER_READS, reduction->levels, run, run + 1);
    arguments[2] = rows_of(is_last ? HELPER_IGNORES : writes, reduction->levels, run, run + 1);
    arguments[3] = reduction->runs.count > 1 ? rows_of(writes, reduction->subtrees, run, run + 1)
                                             : rows_of(is_last ? HELPER_OVERWRITES : HELPER_IGNORES,
                                                       reduction->result, 0, 1);
}

static cldag_status emit_run(const struct reduction *reduction, uint32_t run)
{
    const uint32_t device = reduction->runs.items[run].device;
    const struct reduce_kernels *const kernels = reduction->kernels;
    const bool by_group =
        reduction->mover->compiler->machine->devices[device].kind == CLDAG_DEVICE_GPU &&
        kernels->elements[1]->group_limit >= REDUCE_GROUP &&
        kernels->partials[1]->group_limit >= REDUCE_GROUP;
    const size_t value_size = reduction->plan->buffers.items[reduction->result].element_size;
    int most_bits;
    const int64_t subtrees = count_subtrees(run > 0 ? run_end(reduction, run - 1) : 0,
                                            run_end(reduction, run), &most_bits);
    bool is_last = false;
    for (int shift = 0; !is_last; shift += REDUCE_BLOCK_BITS) {
        is_last = most_bits <= shift + LAST_PASS_BITS;
        const struct pass pass = describe_pass(reduction, run, shift, is_last);
        struct helper helper = {
            .owner = reduction->index,
            .device = device,
            .kernel = shift == 0 ? kernels->elements[by_group] : kernels->partials[by_group],
            .local = by_group ? REDUCE_GROUP : 1,
            .arguments = {[4] = {.use = HELPER_TAKES, .value = &pass, .size = sizeof pass},
                          [5] = {.use = HELPER_TAKES, .size = value_size * REDUCE_GROUP * 5}}};
        helper.items = ((int64_t)pass.blocks + subtrees) * helper.local;
        describe_buffers(reduction, run, shift == 0, is_last, helper.arguments);
        TRY(emit_helper(reduction->mover, &helper));
    }
    return CLDAG_OK;
}

/* Joins neighbouring runs on the first one's device. Run 0 has its subtrees in `source_row`. The
 * new ones go to `target_row`, or if that is 0, are the result. */
static cldag_status emit_join(const struct reduction *reduction, uint32_t first, uint32_t end,
                              uint32_t source_row, uint32_t target_row)
{
    struct cuts cuts = {.source = (uint64_t)(source_row + first) * REDUCE_SLOTS,
                        .target = (uint64_t)target_row * REDUCE_SLOTS,
                        .begin = first > 0 ? run_end(reduction, first - 1) : 0,
                        .runs = end - first};
    for (uint32_t run = first; run < end; run++)
        cuts.ends[run - first] = run_end(reduction, run);
    const struct helper helper = {
        .owner = reduction->index,
        .device = reduction->runs.items[first].device,
        .kernel = reduction->kernels->finish,
        .items = 1,
        .local = 1,
        .arguments = {
            rows_of(HELPER_READS, reduction->subtrees, source_row + first, source_row + end),
            rows_of(HELPER_OVERWRITES, target_row > 0 ? reduction->subtrees : reduction->result,
                    target_row, target_row + 1),
            {.use = HELPER_TAKES, .value = &cuts, .size = sizeof cuts}}};
    return emit_helper(reduction->mover, &helper);
}

/* In rounds, so that no device takes in the subtrees of many others. Each has rows of its own. */
static cldag_status join_runs(struct reduction *reduction)
{
    struct run *const runs = reduction->runs.items;
    for (uint32_t row = 0, count; (count = (uint32_t)reduction->runs.count) > 1; row += count) {
        const uint32_t joins = (uint32_t)divide_up(count, REDUCE_JOINED_RUNS);
        for (uint32_t i = 0; i < joins; i++)
            TRY(emit_join(reduction, i * count / joins, (i + 1) * count / joins, row,
                          joins > 1 ? row + count + i : 0));
        for (uint32_t i = 0; i < joins; i++)
            runs[i] = (struct run){runs[i * count / joins].device,
                                   runs[(i + 1) * count / joins - 1].end_row};
        reduction->runs.count = joins;
    }
    return CLDAG_OK;
}

static cldag_status emit_runs(struct reduction *reduction)
{
    TRY(find_runs(reduction));
    for (uint32_t run = 0; run < reduction->runs.count; run++)
        TRY(emit_run(reduction, run));
    return join_runs(reduction);
}

cldag_status emit_reduce(struct mover *mover, uint32_t index)
{
    const struct plan *const plan = mover->compiler->plan;
    const struct task *const task = &plan->tasks.items[index];
    struct reduction reduction = {
        .mover = mover,
        .plan = plan,
        .index = index,
        .kernels = &task_node(task)->launch.reduce,
        .result = plan_argument(plan, task, REDUCE_RESULT)->buffer,
        .levels = plan_argument(plan, task, REDUCE_LEVELS)->buffer,
        .subtrees = plan_argument(plan, task, REDUCE_SUBTREES)->buffer,
        .inputs = {plan_argument(plan, task, REDUCE_INPUT)->buffer,
                   plan_argument(plan, task, REDUCE_SECOND_INPUT)->buffer},
        .extent = plan->buffers.items[plan_argument(plan, task, REDUCE_INPUT)->buffer].extent};
    const cldag_status status = emit_runs(&reduction);
    ARRAY_FREE(&reduction.runs);
    region_map_free(&mover->layouts[reduction.levels]);
    region_map_free(&mover->layouts[reduction.subtrees]);
    return status;
}
