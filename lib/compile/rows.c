#include "compile/rows.h"

#include <math.h>

static double combined_rate(const struct machine *machine, device_set devices)
{
    double rate = 0;
    DEVICE_SET_EACH (device, devices)
        rate += machine->devices[device].bytes_per_second;
    return rate;
}

device_set worthwhile_devices(const struct machine *machine, device_set devices)
{
    double fastest = 0;
    DEVICE_SET_EACH (device, machine->split == SPLIT_ALWAYS ? 0 : devices)
        fastest = fmax(fastest, machine->devices[device].bytes_per_second);
    DEVICE_SET_EACH (device, devices)
        if (machine->devices[device].bytes_per_second * SLOWEST_WORTHWHILE < fastest)
            devices ^= device_bit(device);
    return devices;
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

double slab_bytes(const struct plan *plan, const access_list *accesses)
{
    double bytes = 0;
    ARRAY_EACH (const struct access, access, accesses)
        bytes += (double)(box_size(&access->box, 0) * plan_row_bytes(plan, access->buffer));
    return bytes;
}
