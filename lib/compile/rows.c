#include "compile/rows.h"

#include <math.h>

device_set worthwhile_devices(const struct machine *machine, const device_set *devices)
{
    device_set worthwhile = *devices;
    if (machine->split == SPLIT_ALWAYS)
        return worthwhile;
    double fastest = 0;
    DEVICE_SET_EACH (device, devices)
        fastest = fmax(fastest, machine->devices[device].bytes_per_second);
    DEVICE_SET_EACH (device, devices)
        if (machine->devices[device].bytes_per_second * SLOWEST_WORTHWHILE < fastest)
            device_set_remove(&worthwhile, device);
    return worthwhile;
}

void add_up_rates(const struct machine *machine, const device_set *devices, double *rates_through)
{
    double rate = 0;
    for (uint32_t device = 0; device < machine->device_count; device++) {
        rate += device_set_has(devices, device) ? machine->devices[device].bytes_per_second : 0;
        rates_through[device] = rate;
    }
}

struct box fair_rows(const struct machine *machine, const double *rates_through, uint32_t device,
                     const struct box *extent)
{
    const double rows_per_rate = (double)extent->end[0] / rates_through[machine->device_count - 1];
    const double earlier = device > 0 ? rates_through[device - 1] : 0;
    return box_slice(extent, 0, (int64_t)(earlier * rows_per_rate + 0.5),
                     (int64_t)(rates_through[device] * rows_per_rate + 0.5));
}

double slab_bytes(const struct plan *plan, const access_list *accesses)
{
    double bytes = 0;
    ARRAY_EACH (const struct access, access, accesses)
        bytes += (double)(box_size(&access->box, 0) * plan_row_bytes(plan, access->buffer));
    return bytes;
}
