#include "compile/cost.h"

#include "source/traits.h"

enum {
    SLOWEST_WORTHWHILE = 8, /* times slower than the fastest */
    ITEM_BYTES = 8,         /* the least that a work-item costs */
    LOOP_FACTOR = 8
};

double combined_rate(const struct machine *machine, device_set devices)
{
    double rate = 0;
    DEVICE_SET_EACH (device, devices)
        rate += machine->devices[device].bytes_per_second;
    return rate;
}

device_set worthwhile_devices(const struct machine *machine)
{
    const device_set all = machine_devices(machine);
    device_set chosen = all;
    DEVICE_SET_EACH (device, machine->split == SPLIT_ALWAYS ? 0 : all)
        DEVICE_SET_EACH (other, all)
            if (machine->devices[device].bytes_per_second * SLOWEST_WORTHWHILE <
                machine->devices[other].bytes_per_second)
                chosen &= ~device_bit(device);
    return chosen;
}

struct box fair_rows(const struct machine *machine, device_set devices, uint32_t device,
                     const struct box *extent)
{
    const double rows_per_rate = (double)extent->end[0] / combined_rate(machine, devices);
    const device_set earlier = devices & (device_bit(device) - 1);
    const device_set through = devices & (earlier | device_bit(device));
    return box_slice(extent, 0, (int64_t)(combined_rate(machine, earlier) * rows_per_rate + 0.5),
                     (int64_t)(combined_rate(machine, through) * rows_per_rate + 0.5));
}

cldag_status task_work(struct compiler *compiler, const struct task *task, double *work)
{
    const struct plan *const plan = compiler->plan;
    TRY(plan_task_accesses(plan, task, &task->range, NO_INDEX, &compiler->accesses));
    double bytes = 0;
    ARRAY_EACH (const struct access, access, &compiler->accesses)
        bytes += (double)plan_box_bytes(plan, access->buffer, &access->box);
    const double least = (double)box_volume(&task->range) * ITEM_BYTES;
    *work = (bytes > least ? bytes : least) *
            (task->function || task_has_trait(task, TRAIT_LOOPS) ? LOOP_FACTOR : 1);
    return CLDAG_OK;
}

double part_seconds(const struct device *device, const struct task *task, double work,
                    const struct box *items)
{
    const double share = (double)box_volume(items) / (double)box_volume(&task->range);
    return device->launch_seconds + work * share / device->bytes_per_second;
}

double slab_bytes(const struct plan *plan, const access_list *accesses)
{
    double bytes = 0;
    ARRAY_EACH (const struct access, access, accesses)
        bytes += (double)(box_size(&access->box, 0) * plan_row_bytes(plan, access->buffer));
    return bytes;
}
