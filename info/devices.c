#include "../examples/common/complain.h"
#include "label.h"
#include "link.h"
#include "reports.h"

#include <stdio.h>
#include <stdlib.h>

static void print_facts(const cldag_context *context, size_t device)
{
    const double mebibytes = (double)cldag_device_memory(context, device) / (1 << 20);
    const bool is_large = mebibytes >= 1024;
    char cores[1024];
    cldag_device_near_cores(context, device, cores, sizeof cores);
    printf("%s  %s\n", label_of(context, device).text, cldag_device_name(context, device));
    printf("  driver         %s\n", cldag_device_driver(context, device));
    printf("  compute units  %zu\n", cldag_device_compute_units(context, device));
    printf("  usable memory  %.1f %s\n", is_large ? mebibytes / 1024 : mebibytes,
           is_large ? "GiB" : "MiB");
    printf("  nearby cores   %s\n", *cores ? cores : "unknown");
}

static void print_direction(const char *name, struct link_direction direction)
{
    printf("  %-13s  %.1f GB/s pinned, %.1f GB/s with malloc, latency %.0f us\n", name,
           direction.pinned * 1e-9, direction.ordinary * 1e-9, direction.latency * 1e6);
}

bool report_devices(cldag_context *context)
{
    bool all_measured = true;
    for (size_t device = 0; device < cldag_device_count(context); device++) {
        if (device > 0)
            putchar('\n');
        print_facts(context, device);
        struct link link;
        if (link_measure(context, device, &link)) {
            print_direction("upload", link.up);
            print_direction("download", link.down);
        } else {
            all_measured = false;
        }
    }
    return all_measured;
}

bool report_default(void)
{
    cldag_context *const context = cldag_context_new(nullptr);
    if (!context)
        return complain("%s", cldag_last_error());
    const char *const variable = getenv("CLDAG_DEVICES");
    if (variable && *variable)
        printf("\nWith CLDAG_DEVICES=%s, programs use ", variable);
    else
        printf("\nUnless they or CLDAG_DEVICES choose others, programs use ");
    for (size_t device = 0; device < cldag_device_count(context); device++)
        printf("%s%s", device > 0 ? ", " : "", label_of(context, device).text);
    puts(".");
    cldag_context_free(context);
    return true;
}
