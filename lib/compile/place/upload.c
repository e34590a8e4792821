/* Sends each uploaded element straight to the devices whose kernels will need it. */
#include "compile/layout.h"
#include "compile/rows.h"

struct director {
    struct compiler *compiler;
    /* For each buffer, the elements that still hold what an upload brought: the number of its
     * destinations, plus one. */
    struct region_map *fresh;
    region_list regions;
    double *rates_through; /* see fair_rows */
};

static cldag_status note_needs(struct director *director, const struct task *task,
                               const struct part *part)
{
    struct compiler *const compiler = director->compiler;
    TRY(plan_task_accesses(compiler->plan, task, &part->items, part->device, &compiler->accesses));
    ARRAY_EACH (const struct access, access, &compiler->accesses) {
        TRY(region_map_list(&director->fresh[access->buffer], &access->box, &director->regions));
        ARRAY_EACH (const struct region, region, &director->regions)
            if (region->value && !access->discards)
                TRY(layout_add(compiler, &compiler->destinations.items[region->value - 1],
                               &region->box, part->device, false));
    }
    return CLDAG_OK;
}

static cldag_status note_task(struct director *director, uint32_t index)
{
    struct compiler *const compiler = director->compiler;
    const struct task *const task = &compiler->plan->tasks.items[index];
    const struct task_notes *const notes = &compiler->notes.items[index];
    if (task->kind == TASK_UPLOAD)
        return region_map_set(&director->fresh[task->buffer], task->range, notes->destinations + 1);
    if (task->kind == TASK_REDUCE && notes->pin != NOT_PINNED)
        TRY(note_needs(director, task, &(struct part){notes->pin, *task->range}));
    struct part whole;
    const part_list parts = task_parts(compiler, index, &whole);
    ARRAY_EACH (const struct part, part, &parts)
        TRY(note_needs(director, task, part));
    ARRAY_EACH (const struct part, part, &parts) {
        TRY(plan_task_accesses(compiler->plan, task, &part->items, part->device,
                               &compiler->accesses));
        ARRAY_EACH (const struct access, access, &compiler->accesses)
            if (access->writes)
                TRY(region_map_set(&director->fresh[access->buffer], &access->box, 0));
    }
    return CLDAG_OK;
}

/* An upload in a loop may serve the next iteration, in which inner loops need not repeat. */
static cldag_status note_tasks(struct director *director, uint32_t first, uint32_t end,
                               bool repeats)
{
    const struct task *const tasks = director->compiler->plan->tasks.items;
    for (uint32_t i = first; i < end; i = tasks[i].end) {
        TRY(note_task(director, i));
        if (tasks[i].times > 0)
            TRY(note_tasks(director, i + 1, tasks[i].end, repeats));
        if (tasks[i].times > 1 && repeats)
            TRY(note_tasks(director, i + 1, tasks[i].end, false));
    }
    return CLDAG_OK;
}

/* Shares a box out as the whole buffer would be, but in a graph with pins, only among the devices
 * that it uses. */
static cldag_status spread(const struct director *director, uint32_t buffer, const struct box *box,
                           struct region_map *destinations)
{
    const struct compiler *const compiler = director->compiler;
    const struct machine *const machine = compiler->machine;
    const struct box *const extent = &compiler->plan->buffers.items[buffer].extent;
    device_set devices =
        compiler->plan->has_pins && !device_set_is_empty(&compiler->plan->kernel_devices)
            ? compiler->plan->kernel_devices
            : worthwhile_devices(machine, &compiler->devices);
    const bool is_large = plan_box_bytes(compiler->plan, buffer, extent) >= LARGE_BYTES;
    if (machine->split == SPLIT_NEVER || (machine->split == SPLIT_AUTO && !is_large))
        devices = device_set_of(home_device(compiler));
    add_up_rates(machine, &devices, director->rates_through);
    DEVICE_SET_EACH (device, &devices) {
        const struct box rows = fair_rows(machine, director->rates_through, device, extent);
        const struct box share = box_intersection(&rows, box);
        TRY(region_map_set(destinations, &share, packed_of(machine, device)));
    }
    return CLDAG_OK;
}

/* A few elements that no kernel needs go with their neighbours, which keeps slabs short. */
static cldag_status fill_gaps(const struct director *director, const struct task *task,
                              struct region_map *destinations)
{
    struct compiler *const compiler = director->compiler;
    TRY(region_map_list(destinations, task->range, &compiler->regions));
    packed_set neighbours = 0;
    ARRAY_EACH (const struct region, region, &compiler->regions)
        neighbours = neighbours ? neighbours : region->value;
    ARRAY_EACH (const struct region, region, &compiler->regions) {
        if (region->value)
            neighbours = region->value;
        else if (!neighbours ||
                 plan_box_bytes(compiler->plan, task->buffer, &region->box) >= LARGE_BYTES)
            TRY(spread(director, task->buffer, &region->box, destinations));
        else
            TRY(region_map_set(
                destinations, &region->box,
                packed_of(compiler->machine, packed_next(compiler->machine, neighbours, 0))));
    }
    return CLDAG_OK;
}

/* An upload that no kernel of this graph needs goes where the elements lay before, if anywhere. */
static cldag_status complete(const struct director *director, const struct task *task,
                             const struct task_notes *notes)
{
    struct compiler *const compiler = director->compiler;
    struct region_map *const destinations = &compiler->destinations.items[notes->destinations];
    if (notes->pin != NOT_PINNED)
        return region_map_set(destinations, task->range, packed_of(compiler->machine, notes->pin));
    if (region_map_max(destinations, task->range) == 0)
        TRY(region_map_paste(
            destinations, &compiler->plan->buffers.items[task->buffer].layout_before, task->range));
    return fill_gaps(director, task, destinations);
}

static cldag_status direct(struct director *director)
{
    struct compiler *const compiler = director->compiler;
    const struct plan *const plan = compiler->plan;
    TRY(plan_maps_new(plan, false, &director->fresh));
    TRY(PER_DEVICE(compiler, &director->rates_through));
    for (size_t i = 0; i < plan->tasks.count; i++) {
        if (plan->tasks.items[i].kind != TASK_UPLOAD)
            continue;
        compiler->notes.items[i].destinations = (uint32_t)compiler->destinations.count;
        TRY(ARRAY_PUSH(&compiler->destinations, (struct region_map){}));
    }
    if (compiler->destinations.count > 0 && plan->device_count > 1)
        TRY(note_tasks(director, 0, (uint32_t)plan->tasks.count, true));
    for (size_t i = 0; i < plan->tasks.count; i++)
        if (plan->tasks.items[i].kind == TASK_UPLOAD)
            TRY(complete(director, &plan->tasks.items[i], &compiler->notes.items[i]));
    return CLDAG_OK;
}

cldag_status direct_uploads(struct compiler *compiler)
{
    struct director director = {.compiler = compiler};
    const cldag_status status = direct(&director);
    plan_maps_free(compiler->plan, director.fresh);
    ARRAY_FREE(&director.regions);
    return status;
}
