/* Launches of one program over the same work-items can run as one, if no work-item depends on
 * another's, or with barriers, if no group does. Each device has one fused launch open, which is
 * written when something comes that conflicts with it. */
#include "compile/merge/merger.h"
#include "source/traits.h"
#include "source/wrapper.h"

#include <string.h>

enum { PARAMETER_BYTES = 1024 }; /* that every device takes */

/* A buffer argument of some step. */
struct use {
    uint32_t buffer;
    const struct footprint *footprint;
    bool writes;
};

struct chain {
    struct instruction launch;
    uint32_t tasks[FUSED_STEP_LIMIT];
    uint32_t count;            /* 0 if none is open */
    size_t parameter_bytes[2]; /* without and with origins */
    bool has_origins, has_barriers;
    ARRAY(struct use) uses; /* each once */
};

struct fuser {
    struct compiler *compiler;
    struct chain *chains; /* for each device */
    device_set open;
};

static size_t count_parameter_bytes(const struct plan *plan, const struct task *task,
                                    bool has_origins)
{
    size_t bytes = 0;
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const struct task_argument *const argument = plan_argument(plan, task, i);
        /* A larger value may need as much again for its alignment. */
        const size_t own =
            argument->size > sizeof(uint64_t) ? 2 * (size_t)argument->size : sizeof(uint64_t);
        bytes += argument->buffer != NO_INDEX && has_origins ? 2 * own : own;
    }
    return bytes;
}

static bool is_on_gpu(const struct compiler *compiler, const struct instruction *launch)
{
    return compiler->machine->devices[lane_device(launch->lane)].kind == CLDAG_DEVICE_GPU;
}

/* Steps would each need their local memory at once. A long kernel with loops gains too little. And
 * only a GPU's compiler copes with a row of kernels that may have barriers of their own. */
static enum obstacle fuse_obstacle(const struct compiler *compiler,
                                   const struct instruction *instruction)
{
    const enum obstacle general = merge_obstacle(compiler, instruction);
    if (general)
        return general;
    const struct task *const task = &compiler->plan->tasks.items[instruction->task];
    ARRAY_EACH (const struct parameter, parameter, &task_kernel(task)->parameters)
        if (parameter->kind == PARAMETER_LOCAL)
            return OBSTACLE_LOCAL_ARGUMENT;
    if (task_has_trait(task, TRAIT_SEES_GROUPS) && !is_on_gpu(compiler, instruction))
        return OBSTACLE_SEES_GROUPS;
    const bool is_plain =
        !task_has_trait(task, TRAIT_LOOPS) && instruction->lane % LANES_PER_DEVICE == LANE_COMPUTE;
    return is_plain || is_tiny(compiler, instruction) ? OBSTACLE_NONE : OBSTACLE_LONG;
}

static bool is_alike(const struct plan *plan, const struct instruction *a,
                     const struct instruction *b)
{
    const struct task *const first = &plan->tasks.items[a->task];
    const struct task *const second = &plan->tasks.items[b->task];
    return a->lane == b->lane && task_kernel(first)->program == task_kernel(second)->program &&
           first->dimensions == second->dimensions && box_equal(first->range, second->range) &&
           box_equal(&a->box, &b->box) && memcmp(a->local, b->local, sizeof a->local) == 0 &&
           (first->local[0] > 0) == (second->local[0] > 0);
}

static enum privacy use_privacy(const struct chain *chain, const struct task *task,
                                struct use added, bool *is_shared)
{
    unsigned lone = 0;
    unsigned one_group = 0;
    for (int d = 0; d < DIMENSIONS; d++) {
        lone |= (unsigned)(box_size(&chain->launch.box, d) == 1) << d;
        one_group |= (unsigned)(box_size(&chain->launch.box, d) == task->local[d]) << d;
    }
    /* With a local size, a work-item may touch what any of its group declares. */
    const bool has_groups = task->local[0] * task->local[1] * task->local[2] > 1;
    enum privacy privacy = PRIVATE_TO_ITEMS;
    ARRAY_EACH (const struct use, use, &chain->uses) {
        *is_shared |= use->buffer == added.buffer;
        if (use->buffer != added.buffer || !(use->writes || added.writes))
            continue;
        enum privacy own = footprints_privacy(use->footprint, added.footprint, lone, one_group);
        own = has_groups && own == PRIVATE_TO_ITEMS ? PRIVATE_TO_GROUPS : own;
        privacy = own < privacy ? own : privacy;
    }
    return privacy;
}

static struct use use_at(const struct plan *plan, const struct task *task, uint32_t index)
{
    const struct task_argument *const argument = plan_argument(plan, task, index / 2);
    return (struct use){argument->buffer, index % 2 ? argument->writes : argument->reads,
                        index % 2};
}

/* Larger launches gain only by sharing data. A CPU's compiler has to turn barriers into loops over
 * work-items, and PoCL's can crash on a barrier beside a kernel's own branches and loops. */
static enum obstacle follow_obstacle(const struct compiler *compiler, const struct chain *chain,
                                     const struct instruction *launch, bool *needs_barriers)
{
    const struct plan *const plan = compiler->plan;
    const struct task *const task = &plan->tasks.items[launch->task];
    const bool is_small_group = is_one_group(compiler, launch) &&
                                is_one_group(compiler, &chain->launch) && is_tiny(compiler, launch);
    if (is_small_group && chain->has_barriers)
        return OBSTACLE_NONE;
    bool is_shared = false;
    for (uint32_t i = 0; i < 2U * task->argument_count; i++) {
        const struct use use = use_at(plan, task, i);
        const enum privacy privacy =
            use.footprint ? use_privacy(chain, task, use, &is_shared) : PRIVATE_TO_ITEMS;
        if (privacy == PRIVATE_TO_NONE && !is_small_group)
            return OBSTACLE_DEPENDENCE;
        *needs_barriers |= privacy != PRIVATE_TO_ITEMS;
    }
    if (*needs_barriers && !is_on_gpu(compiler, launch))
        return OBSTACLE_DEPENDENCE;
    return is_shared || is_tiny(compiler, launch) ? OBSTACLE_NONE : OBSTACLE_NO_GAIN;
}

static cldag_status add_use(struct chain *chain, struct use added)
{
    ARRAY_EACH (const struct use, use, &chain->uses)
        if (use->footprint == added.footprint)
            return CLDAG_OK;
    return ARRAY_PUSH(&chain->uses, added);
}

/* Each step is compiled anew, so those of a long program are kept few. */
static uint32_t step_limit(const struct task *task)
{
    enum { FUSED_TEXT_BYTES = 64 << 10, FEWEST_STEPS = 8 };
    const size_t fitting = FUSED_TEXT_BYTES / max_size(task_kernel(task)->text_bytes, 1);
    return (uint32_t)min_size(
        max_size(fitting, task_has_trait(task, TRAIT_LOOPS) ? 2 : FEWEST_STEPS), FUSED_STEP_LIMIT);
}

/* An empty chain takes any launch that may fuse. */
static cldag_status try_joining(const struct compiler *compiler, struct chain *chain,
                                const struct instruction *launch, enum obstacle *obstacle)
{
    const struct plan *const plan = compiler->plan;
    const struct task *const task = &plan->tasks.items[launch->task];
    const bool has_origins = chain->has_origins || launch_is_shifted(plan, launch, false);
    bool needs_barriers = false;
    if (chain->count == 0)
        *obstacle = OBSTACLE_NONE;
    else if (!is_alike(plan, &chain->launch, launch))
        *obstacle = OBSTACLE_UNLIKE;
    else if (chain->count >= step_limit(task) ||
             chain->parameter_bytes[has_origins] + count_parameter_bytes(plan, task, has_origins) >
                 PARAMETER_BYTES)
        *obstacle = OBSTACLE_FULL;
    else
        *obstacle = follow_obstacle(compiler, chain, launch, &needs_barriers);
    if (*obstacle)
        return CLDAG_OK;
    if (chain->count == 0) {
        chain->launch = *launch;
        chain->launch.obstacle = OBSTACLE_NO_NEIGHBOUR;
    }
    chain->tasks[chain->count++] = launch->task;
    chain->parameter_bytes[false] += count_parameter_bytes(plan, task, false);
    chain->parameter_bytes[true] += count_parameter_bytes(plan, task, true);
    chain->has_origins = has_origins;
    chain->has_barriers |= needs_barriers;
    for (uint32_t i = 0; i < 2U * task->argument_count; i++)
        if (use_at(plan, task, i).footprint)
            TRY(add_use(chain, use_at(plan, task, i)));
    return CLDAG_OK;
}

static void reset(struct chain *chain)
{
    chain->uses.count = 0;
    *chain = (struct chain){.uses = chain->uses};
}

static cldag_status write_chain(const struct compiler *compiler, const struct chain *chain)
{
    struct plan *const plan = compiler->plan;
    struct instruction launch = chain->launch;
    if (chain->count == 1)
        return append_instruction(plan, &launch);
    const size_t first = plan->members.count;
    for (uint32_t i = 0; i < chain->count; i++)
        TRY(ARRAY_PUSH(&plan->members, chain->tasks[i]));
    for (int d = 0; d < DIMENSIONS && chain->has_barriers && is_one_group(compiler, &chain->launch);
         d++)
        launch.local[d] = (uint32_t)box_size(&launch.box, d);
    if (compiler->machine->devices[lane_device(launch.lane)].overlaps_only_alike)
        launch.lane = lane_of(lane_device(launch.lane), LANE_COMPUTE);
    return append_merged(plan, launch, &chain->launch, first,
                         (struct merge){.has_barriers = chain->has_barriers,
                                        .is_on_gpu = is_on_gpu(compiler, &launch)});
}

static cldag_status close_chain(struct fuser *fuser, uint32_t device)
{
    if (!device_set_has(&fuser->open, device))
        return CLDAG_OK;
    TRY(write_chain(fuser->compiler, &fuser->chains[device]));
    reset(&fuser->chains[device]);
    device_set_remove(&fuser->open, device);
    return CLDAG_OK;
}

static cldag_status close_chains(struct fuser *fuser)
{
    DEVICE_SET_EACH (device, &fuser->open)
        TRY(close_chain(fuser, device));
    return CLDAG_OK;
}

/* A launch touches only its own device's slabs, and a copy conflicts with a chain by whole buffers.
 */
static cldag_status close_crossed(struct fuser *fuser, const struct instruction *instruction)
{
    const struct plan *const plan = fuser->compiler->plan;
    if (instruction->lane == NO_INDEX || has_explicit_edge(fuser->compiler, instruction->task) ||
        (instruction->operation != OP_LAUNCH && instruction->operation != OP_COPY))
        return close_chains(fuser);
    if (instruction->operation == OP_LAUNCH)
        return close_chain(fuser, lane_device(instruction->lane));
    for (int end = 0; end < 2; end++) {
        const struct store *const store =
            &plan->stores.items[end ? instruction->to : instruction->from];
        bool is_crossed = false;
        ARRAY_EACH (const struct use, use, &fuser->chains[store->device].uses)
            is_crossed |= store->kind == STORE_SLAB && use->buffer == store->buffer;
        if (is_crossed)
            TRY(close_chain(fuser, store->device));
    }
    return CLDAG_OK;
}

static cldag_status take(struct fuser *fuser, const struct instruction *instruction)
{
    struct instruction alone = *instruction;
    alone.obstacle = fuse_obstacle(fuser->compiler, instruction);
    if (alone.obstacle) {
        TRY(close_crossed(fuser, instruction));
        return append_instruction(fuser->compiler->plan, &alone);
    }
    const uint32_t device = lane_device(instruction->lane);
    struct chain *const chain = &fuser->chains[device];
    enum obstacle between;
    TRY(try_joining(fuser->compiler, chain, instruction, &between));
    /* It is the reason of either launch that ends up alone. The later kinds say more. */
    if (between) {
        enum obstacle none;
        chain->launch.obstacle =
            between > chain->launch.obstacle ? between : chain->launch.obstacle;
        TRY(close_chain(fuser, device));
        TRY(try_joining(fuser->compiler, chain, instruction, &none));
        chain->launch.obstacle = between;
    }
    device_set_add(&fuser->open, device);
    return CLDAG_OK;
}

/* How many iterations of a loop would make one launch on each device. No chain is open. */
static cldag_status count_fitting(struct fuser *fuser, const struct instruction *head,
                                  uint64_t *fitting)
{
    const bool can_unroll =
        head->length > 0 && !task_is_conditional(&fuser->compiler->plan->tasks.items[head->task]);
    enum obstacle obstacle = can_unroll ? OBSTACLE_NONE : OBSTACLE_NO_NEIGHBOUR;
    for (uint32_t i = 1; !obstacle && i <= head->length; i++)
        obstacle = fuse_obstacle(fuser->compiler, head + i);
    for (*fitting = 0; !obstacle && *fitting < head->times; *fitting += !obstacle)
        for (uint32_t i = 1; !obstacle && i <= head->length; i++)
            TRY(try_joining(fuser->compiler, &fuser->chains[lane_device(head[i].lane)], head + i,
                            &obstacle));
    for (uint32_t device = 0; device < fuser->compiler->plan->device_count; device++)
        reset(&fuser->chains[device]);
    return CLDAG_OK;
}

static cldag_status take_iterations(struct fuser *fuser, const struct instruction *head,
                                    uint64_t times)
{
    for (uint64_t iteration = 0; iteration < times; iteration++)
        for (uint32_t i = 1; i <= head->length; i++)
            TRY(take(fuser, head + i));
    return close_chains(fuser);
}

static cldag_status take_unrolled(struct fuser *fuser, const struct instruction *head,
                                  uint64_t fitting)
{
    struct instruction shorter = *head;
    shorter.times /= fitting;
    TRY(append_instruction(fuser->compiler->plan, &shorter));
    TRY(take_iterations(fuser, head, fitting));
    TRY(append_instruction(fuser->compiler->plan, head + head->length + 1));
    return take_iterations(fuser, head, head->times % fitting);
}

static cldag_status write_fused(void *state, const instruction_list *old)
{
    struct fuser *const fuser = state;
    for (size_t i = 0; i < old->count; i++) {
        const struct instruction *const instruction = &old->items[i];
        uint64_t fitting = 0;
        if (instruction->operation == OP_LOOP) {
            TRY(close_chains(fuser));
            TRY(count_fitting(fuser, instruction, &fitting));
        }
        TRY(fitting > 1 ? take_unrolled(fuser, instruction, fitting) : take(fuser, instruction));
        i += fitting > 1 ? instruction->length + 1 : 0;
    }
    return close_chains(fuser);
}

cldag_status fuse(struct compiler *compiler)
{
    struct fuser fuser = {.compiler = compiler};
    TRY(PER_DEVICE(compiler, &fuser.chains));
    const cldag_status status = rewrite(compiler, write_fused, &fuser);
    for (size_t i = 0; i < compiler->plan->device_count; i++)
        ARRAY_FREE(&fuser.chains[i].uses);
    return status;
}
