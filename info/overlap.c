#include "label.h"
#include "reports.h"
#include "verdict.h"

#include <stdlib.h>
#include <string.h>

static const char source[] = {
#embed "kernels/overlap.cl" suffix(, 0)
};

static void print_trial(const cldag_context *context, const struct trial *trial)
{
    for (size_t device = 0; device < trial->devices; device++)
        printf("  %8.2f ms  %s alone\n", trial->alone[device] * 1e3,
               label_of(context, device).text);
    printf("  %8.2f ms  %zu devices at once\n\n", trial->together * 1e3, trial->devices_used);
}

static void note_circumstances(const cldag_context *context, struct evidence *evidence)
{
    const char *const link = getenv("CLDAG_LINK");
    evidence->shares_context = link && strcmp(link, "shared") == 0;
    for (size_t device = 0; device < cldag_device_count(context); device++) {
        const cldag_device_kind kind = cldag_device_kind_of(context, device);
        evidence->has_parts |= part_count(context, device) > 1;
        evidence->has_cpu |= kind == CLDAG_DEVICE_CPU;
        for (size_t other = 0; other < device; other++)
            evidence->mixes_drivers |= cldag_device_kind_of(context, other) == kind &&
                                       strcmp(cldag_device_driver(context, other),
                                              cldag_device_driver(context, device)) != 0;
    }
}

bool report_overlap(cldag_context *context)
{
    for (size_t device = 0; device < cldag_device_count(context); device++)
        printf("%s  %s\n", label_of(context, device).text, cldag_device_name(context, device));
    cldag_program *const program = cldag_program_from_source(context, source, nullptr);
    struct evidence evidence = {};
    note_circumstances(context, &evidence);

    puts("\nOne long kernel on each device:");
    if (!try_long_kernels(context, program, &evidence.long_kernels))
        return false;
    print_trial(context, &evidence.long_kernels);

    size_t rows;
    if (!try_stencil(context, program, &evidence.stencil, &rows))
        return false;
    printf("%d sweeps of a stencil over %zu rows of %d cells, each checked:\n", STENCIL_SWEEPS,
           rows, STENCIL_COLUMNS);
    print_trial(context, &evidence.stencil);

    verdict_print(&evidence, stdout);
    return true;
}
