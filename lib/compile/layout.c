#include "compile/layout.h"

cldag_status layout_add(struct compiler *compiler, struct region_map *layout, const struct box *box,
                        uint32_t device, bool skips_empty)
{
    TRY(region_map_list(layout, box, &compiler->regions));
    ARRAY_EACH (struct region, region, &compiler->regions) {
        if (region->value ? !is_stale(compiler, region->value, device) : skips_empty)
            continue;
        TRY(packed_add(compiler->machine, &region->value, device));
        TRY(region_map_set(layout, &region->box, region->value));
    }
    return CLDAG_OK;
}

cldag_status layout_write(struct compiler *compiler, struct region_map *layouts,
                          const struct task *task, const part_list *parts)
{
    ARRAY_EACH (const struct part, part, parts) {
        TRY(plan_task_accesses(compiler->plan, task, &part->items, part->device,
                               &compiler->accesses));
        ARRAY_EACH (const struct access, access, &compiler->accesses)
            if (access->writes)
                TRY(region_map_set(&layouts[access->buffer], &access->box,
                                   packed_of(compiler->machine, part->device)));
    }
    return CLDAG_OK;
}

static void touch(struct plan *plan, uint32_t buffer, const struct box *box)
{
    struct box *const touched = &plan->buffers.items[buffer].touched;
    *touched = box_hull(touched, box);
}

cldag_status take_layouts(struct compiler *compiler)
{
    struct plan *const plan = compiler->plan;
    ARRAY_EACH (const struct task, task, &plan->tasks) {
        if (task->buffer != NO_INDEX)
            touch(plan, task->buffer, task->range);
        TRY(plan_task_accesses(plan, task, task->range, 0, &compiler->accesses));
        ARRAY_EACH (const struct access, access, &compiler->accesses)
            touch(plan, access->buffer, &access->box);
    }
    const struct compile_options *const options = compiler->options;
    for (size_t i = 0; i < plan->buffers.count && (!options->is_imagined || options->earlier);
         i++) {
        struct plan_buffer *const buffer = &plan->buffers.items[i];
        TRY(region_map_paste(&buffer->layout_before,
                             options->is_imagined
                                 ? &options->earlier->buffers.items[i].layout_after
                                 : &((const struct buffer *)buffer->handle)->layout,
                             &buffer->touched));
    }
    return CLDAG_OK;
}
