#include "compile/lower/piece.h"

#include "compile/group.h"

#include <inttypes.h>
#include <math.h>

enum {
    PIECE_BLOCKS = 4,      /* the least that is worth a piece of its own */
    WINDOW_BLOCKS = 16,    /* a piece's windows need be no larger to use the link well */
    OVERLAP_PIECES = 32,   /* more would hide little more of a transfer */
    PIECE_LIMIT = 1 << 18, /* of a launch; each takes up to a kilobyte of the plan */
    WINDOW_TURNS = 6       /* pieces whose windows should fit the device together */
};

static int64_t piece_bytes(const struct compiler *compiler)
{
    return PIECE_BLOCKS * compiler->machine->block_bytes;
}

bool is_large_transfer(const struct compiler *compiler, const struct instruction *instruction)
{
    const struct plan *const plan = compiler->plan;
    if (instruction->operation != OP_COPY ||
        plan_box_bytes(plan, instruction->buffer, &instruction->box) < 2 * piece_bytes(compiler))
        return false;
    const struct store *const from = &plan->stores.items[instruction->from];
    const struct store *const to = &plan->stores.items[instruction->to];
    const struct device *const device = &compiler->machine->devices[lane_device(instruction->lane)];
    return (from->kind == STORE_HOST || to->kind == STORE_HOST) &&
           (from->is_paged || to->is_paged ||
            (!device->uses_host_memory && device->lanes_share_allocations));
}

static cldag_status window_bytes(struct piecer *piecer, const struct instruction *launch,
                                 double *bytes)
{
    TRY(launch_needs(piecer->compiler, launch, &piecer->needs));
    *bytes = (double)needs_bytes(piecer->compiler, &piecer->needs);
    return CLDAG_OK;
}

/* A piece's windows are those that any piece needs, and a share of the others. */
static cldag_status fit_windows(struct piecer *piecer, const struct instruction *launch,
                                struct piecing *piecing)
{
    const struct compiler *const compiler = piecer->compiler;
    const uint32_t device = lane_device(launch->lane);
    const int d = piecing->dimension;
    const int64_t granule = task_granule(piecer->cutter.task, d);
    const int64_t granules = box_size(&launch->box, d) / granule;
    const int64_t middle = launch->box.begin[d] + granules / 2 * granule;
    struct instruction least = *launch;
    least.box = box_slice(&launch->box, d, middle, middle + granule);
    double whole;
    double fixed;
    TRY(window_bytes(piecer, launch, &whole));
    TRY(window_bytes(piecer, &least, &fixed));
    const double room = fmin(((double)piecer->window_room[device] - fixed) / WINDOW_TURNS,
                             (double)compiler->machine->devices[device].largest_allocation / 4);
    if (room <= -1 || whole <= fixed)
        return CLDAG_OK;
    const double needed = ceil((whole - fixed) / fmax(room, 1));
    const double brisk = (whole - fixed) / (double)(WINDOW_BLOCKS * compiler->machine->block_bytes);
    piecing->wanted =
        clamp_i64((int64_t)fmax(needed, fmin(brisk, (double)piecing->useful)), 1, granules);
    piecing->useful = max_i64(piecing->useful, piecing->wanted);
    if (piecing->wanted <= PIECE_LIMIT)
        return CLDAG_OK;
    error_set(CLDAG_ERROR_MEMORY,
              "its %.0f bytes would take more than %d pieces to pass through the %" PRIu64
              " that device %" PRIu32 " allows; raise CLDAG_MEMORY_LIMIT",
              whole, PIECE_LIMIT, compiler->machine->devices[device].memory_bytes, device);
    node_blame(task_node(piecer->cutter.task));
    return CLDAG_ERROR_MEMORY;
}

static cldag_status find_launch_piecing(struct piecer *piecer, const struct instruction *launch,
                                        struct piecing *piecing)
{
    struct compiler *const compiler = piecer->compiler;
    const struct plan *const plan = compiler->plan;
    const struct task *const task = &plan->tasks.items[launch->task];
    const uint32_t device = lane_device(launch->lane);
    const bool pages = device_set_has(&compiler->paging, device);
    int64_t bytes = 0;
    TRY(plan_accesses(plan, launch, &compiler->accesses));
    ARRAY_EACH (const struct access, access, &compiler->accesses)
        bytes = max_i64(bytes, plan_box_bytes(plan, access->buffer, &access->box));
    piecing->is_large = bytes >= piece_bytes(compiler);
    if (task->is_helper || compiler->machine->split == SPLIT_NEVER || !(pages || piecing->is_large))
        return CLDAG_OK;

    struct dimension_order order;
    piecer->cutter.task = task;
    TRY(rank_dimensions(&piecer->cutter, &launch->box, &order));
    if (order.count == 0)
        return CLDAG_OK;
    piecing->dimension = order.dimensions[0];
    const double filling = costs_filled_items(&plan->costs.classes.items[task->cost_class],
                                              &compiler->machine->devices[device], 0);
    if (pages || compiler->notes.items[launch->task].pin == NOT_PINNED)
        piecing->useful = clamp_i64((int64_t)((double)box_volume(&launch->box) / filling), 1,
                                    bytes / compiler->machine->block_bytes);
    return pages ? fit_windows(piecer, launch, piecing) : CLDAG_OK;
}

cldag_status find_piecing(struct piecer *piecer, const struct instruction *instruction,
                          struct piecing *piecing)
{
    const struct compiler *const compiler = piecer->compiler;
    *piecing = (struct piecing){.wanted = 1, .useful = 1};
    piecer->cutter.plan = compiler->plan;
    piecer->cutter.is_one_device = true;
    if (instruction->operation == OP_LAUNCH)
        return find_launch_piecing(piecer, instruction, piecing);
    if (!is_large_transfer(compiler, instruction))
        return CLDAG_OK;
    const int64_t bytes = plan_box_bytes(compiler->plan, instruction->buffer, &instruction->box);
    piecing->is_large = true;
    piecing->useful =
        min_i64(bytes / compiler->machine->block_bytes, box_size(&instruction->box, 0));
    piecing->wanted =
        min_i64(min_i64(bytes / piece_bytes(compiler), OVERLAP_PIECES), piecing->useful);
    return CLDAG_OK;
}

cldag_status take_piece(struct piecer *piecer, int dimension, int64_t count,
                        struct instruction *rest, struct instruction *piece)
{
    const struct task *const task = &piecer->compiler->plan->tasks.items[rest->task];
    const bool is_launch = rest->operation == OP_LAUNCH;
    const int64_t begin = rest->box.begin[dimension];
    const int64_t size = box_size(&rest->box, dimension);
    int64_t unit = is_launch ? task_granule(task, dimension) : 1;
    if (is_launch && size / count >= piece_unit(task, dimension))
        unit = piece_unit(task, dimension);
    int64_t cut = count > 1 ? begin + max_i64(size / unit / count, 1) * unit : begin + size;
    piecer->cutter.task = task;
    if (is_launch && cut < begin + size)
        TRY(find_cut(&piecer->cutter, &(struct cut_search){&rest->box, dimension, begin}, &cut));
    *piece = *rest;
    piece->box.end[dimension] = rest->box.begin[dimension] = cut == NO_CUT ? begin + size : cut;
    return CLDAG_OK;
}

void piecer_free(struct piecer *piecer)
{
    cutter_free(&piecer->cutter);
    ARRAY_FREE(&piecer->needs);
}
