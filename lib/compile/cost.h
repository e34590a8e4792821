/* Rough estimates of time and memory, from the machine's figures and the bytes that work touches.
 */
#ifndef CLDAG_COMPILE_COST_H
#define CLDAG_COMPILE_COST_H

#include "compile/compiler.h"

/* What it costs one device to hear from another, beyond the bytes. */
#define HOP_SECONDS 50e-6

/* In bytes a second. */
double combined_rate(const struct machine *machine, device_set devices);

/* The devices to share work among: under SPLIT_AUTO, those not far slower than the fastest. */
device_set worthwhile_devices(const struct machine *machine);

/* The rows of a buffer that a device would get if they were shared among `devices` by speed. */
struct box fair_rows(const struct machine *machine, device_set devices, uint32_t device,
                     const struct box *extent);

/* A buffer this large is likely to be split, and may not fit one device. */
enum { LARGE_BYTES = 16 << 20 };

/* The work of a whole kernel task, as the bytes that a device could stream in the same time. */
cldag_status task_work(struct compiler *compiler, const struct task *task, double *work);

/* How long `device` takes for `items` of a task whose whole work is `work`. */
double part_seconds(const struct device *device, const struct task *task, double work,
                    const struct box *items);

/* The bytes in the rows that `accesses` span, counted for each access. */
double slab_bytes(const struct plan *plan, const access_list *accesses);

#endif
