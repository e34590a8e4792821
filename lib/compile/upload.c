/* Sends each uploaded element straight to the devices whose kernels will need it. */
#include "compile/cost.h"
#include "compile/layout.h"

/* With no kernel to go by, a buffer this large is likely to be split, and may not fit one device.
 */
enum { SPREAD_BYTES = 16 << 20 };

struct director {
    struct compiler *compiler;
    /* For each buffer: its latest upload, and 1 for the elements that still hold what it brought.
     */
    struct task_notes **uploads;
    struct region_map *fresh;
    region_list regions;
};

static cldag_status note_needs(struct director *director, const struct task *task,
                               const struct part *part)
{
    struct compiler *const compiler = director->compiler;
    TRY(plan_task_accesses(compiler->plan, task, &part->items, &compiler->accesses));
    ARRAY_EACH (const struct access, access, &compiler->accesses) {
        struct task_notes *const upload = director->uploads[access->buffer];
        if (!upload)
            continue;
        TRY(region_map_list(&director->fresh[access->buffer], &access->box, &director->regions));
        ARRAY_EACH (const struct region, region, &director->regions)
            if (region->value)
                TRY(layout_add(compiler, &upload->destinations, &region->box, part->device, false));
    }
    return CLDAG_OK;
}

static cldag_status note_kernel(struct director *director, const struct task *task,
                                const part_list *parts)
{
    struct compiler *const compiler = director->compiler;
    ARRAY_EACH (const struct part, part, parts)
        TRY(note_needs(director, task, part));
    ARRAY_EACH (const struct part, part, parts) {
        TRY(plan_task_accesses(compiler->plan, task, &part->items, &compiler->accesses));
        ARRAY_EACH (const struct access, access, &compiler->accesses)
            if (access->writes && director->uploads[access->buffer])
                TRY(region_map_set(&director->fresh[access->buffer], &access->box, 0));
    }
    return CLDAG_OK;
}

static cldag_status spread(const struct compiler *compiler, uint32_t buffer,
                           struct region_map *destinations)
{
    const struct machine *const machine = compiler->machine;
    const struct box *const extent = &compiler->plan->buffers.items[buffer].extent;
    device_set devices =
        compiler->kernel_devices ? compiler->kernel_devices : worthwhile_devices(machine);
    const bool is_large = plan_box_bytes(compiler->plan, buffer, extent) >= SPREAD_BYTES;
    if (machine->split == SPLIT_NEVER || (machine->split == SPLIT_AUTO && !is_large))
        devices = device_bit(device_set_next(devices, 0));

    const double rows_per_rate = (double)extent->end[0] / combined_rate(machine, devices);
    device_set later = devices;
    int64_t row = 0;
    DEVICE_SET_EACH (device, devices) {
        later ^= device_bit(device);
        const int64_t left = (int64_t)(combined_rate(machine, later) * rows_per_rate + 0.5);
        const struct box rows = box_slice(extent, 0, row, extent->end[0] - left);
        TRY(region_map_set(destinations, &rows, device_bit(device)));
        row = rows.end[0];
    }
    return CLDAG_OK;
}

/* Elements that no kernel needs go with their neighbours, which keeps slabs short. */
static cldag_status fill_gaps(struct compiler *compiler, const struct box *extent,
                              struct region_map *destinations)
{
    TRY(region_map_list(destinations, extent, &compiler->regions));
    device_set neighbours = 0;
    ARRAY_EACH (const struct region, region, &compiler->regions)
        neighbours = neighbours ? neighbours : region->value;
    ARRAY_EACH (const struct region, region, &compiler->regions) {
        if (region->value)
            neighbours = region->value;
        else
            TRY(region_map_set(destinations, &region->box,
                               device_bit(device_set_next(neighbours, 0))));
    }
    return CLDAG_OK;
}

/* An upload that no kernel of this graph needs goes where the buffer lay before, if anywhere. */
static cldag_status complete(struct compiler *compiler, const struct task *task,
                             struct task_notes *notes)
{
    const struct plan_buffer *const buffer = &compiler->plan->buffers.items[task->buffer];
    struct region_map *const destinations = &notes->destinations;
    if (notes->pin != NOT_PINNED)
        return region_map_set(destinations, &buffer->extent, device_bit(notes->pin));
    if (region_map_max(destinations, &buffer->extent) == 0)
        TRY(region_map_copy(destinations, &buffer->layout_before));
    if (region_map_max(destinations, &buffer->extent) == 0)
        return spread(compiler, task->buffer, destinations);
    return fill_gaps(compiler, &buffer->extent, destinations);
}

static cldag_status direct(struct director *director)
{
    struct compiler *const compiler = director->compiler;
    const struct plan *const plan = compiler->plan;
    TRY(ALLOCATE(&director->uploads, plan->buffers.count));
    TRY(layouts_new(plan, false, &director->fresh));
    for (size_t i = 0; i < plan->tasks.count; i++) {
        const struct task *const task = &plan->tasks.items[i];
        if (task->kind == TASK_REPEAT && task_node(task)->repeat.times == 0)
            i = task->end - 1;
        if (task->kind == TASK_KERNEL)
            TRY(note_kernel(director, task, &compiler->notes.items[i].parts));
        if (task->kind == TASK_UPLOAD) {
            director->uploads[task->buffer] = &compiler->notes.items[i];
            TRY(region_map_set(&director->fresh[task->buffer],
                               &plan->buffers.items[task->buffer].extent, 1));
        }
    }
    for (size_t i = 0; i < plan->tasks.count; i++)
        if (plan->tasks.items[i].kind == TASK_UPLOAD)
            TRY(complete(compiler, &plan->tasks.items[i], &compiler->notes.items[i]));
    return CLDAG_OK;
}

cldag_status direct_uploads(struct compiler *compiler)
{
    struct director director = {.compiler = compiler};
    const cldag_status status = direct(&director);
    free(director.uploads);
    plan_maps_free(compiler->plan, director.fresh);
    ARRAY_FREE(&director.regions);
    return status;
}
