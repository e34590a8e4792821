#include "random/guise.h"

#include "api/handles.h"
#include "support/device.h"

#include <check.h>
#include <malloc.h>
#include <string.h>

void guise_apply(cldag_context *context, unsigned guise)
{
    struct driver *const driver = &context->runner.driver;
    struct machine *const machine = &driver->machine;
    machine->merge = guise & MERGING ? MERGE_ALWAYS : MERGE_NEVER;
    for (uint32_t i = 0; i < machine->device_count; i++) {
        struct device *const device = &machine->devices[i];
        if (guise & SLOW) {
            device->bytes_per_second = 1e4;
            device->parallel_items = 0;
            device->gauges[GAUGE_SMALL_COPY] = 0.05;
        }
        if (guise & WIDE) {
            device->compute_units = 4;
            device->parallel_items = 1e5;
        }
        if ((guise & MERGING) && strstr(device->name, "Oclgrind"))
            device->kind = CLDAG_DEVICE_GPU;
        if (guise & UNEVEN)
            device->bytes_per_second *= 1 + i * 2 % 3;
        if (guise & NO_SHARING)
            device->lanes_share_allocations = false;
        if (guise & OWN_MEMORY)
            device->uses_host_memory = false;
        /* PoCL 7 can crash on the sub-buffers that paging would then take. */
        if ((guise & OWN_MEMORY) && !(guise & SMALL_MEMORY))
            driver->devices[i].physical.quirks.uses_given_memory = false;
        device->exposes_slabs = (guise & EXPOSED_SLABS) && device->kind == CLDAG_DEVICE_CPU &&
                                driver->devices[i].physical.quirks.uses_given_memory;
    }
}

void guise_prepare(void)
{
    /* PoCL would otherwise compile a kernel again for each local size. */
    ck_assert_int_eq(setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0), 0);
    layer_request();
}

cldag_context *guise_open(int devices, const char *link, const char *split, unsigned guise)
{
    /* The layer cannot poison the host memory that a CPU's slabs and all staging lie in. */
    (void)mallopt(M_PERTURB, (unsigned char)~LAYER_POISON);
    guise_prepare();
    cldag_context *const context =
        guise & VENDORS ? test_context_on("all", link, split) : test_context(devices, link, split);
    ck_assert(layer_is_loaded());
    guise_apply(context, guise);
    guise_forget_costs(context);
    return context;
}

void guise_close(cldag_context *context)
{
    cldag_context_free(context);
    ck_assert_uint_eq(layer_rejections(), 0);
    ck_assert_uint_eq(layer_in_flight(), 0);
    ck_assert_int_eq(layer_live_objects(), 0);
}

void guise_forget_costs(cldag_context *context)
{
    book_free(&context->ledger.book);
    context->ledger = (struct ledger){.is_read = true, .saved_at = INT64_MAX};
}

/* A late start takes a second thread, which Oclgrind does not allow. */
struct layer_faults guise_faults(unsigned guise, int seed, int round)
{
    enum { DELAYED, WATCHED, QUICK, MANNERS };
    return (struct layer_faults){.seed = (unsigned)seed,
                                 .delays = round % MANNERS == DELAYED && !(guise & VENDORS),
                                 .watches_kernels = round % MANNERS == WATCHED,
                                 .late_polls = round % MANNERS != QUICK,
                                 .forbids_sharing = guise & NO_SHARING};
}
