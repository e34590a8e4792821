#include "label.h"

#include <stdio.h>
#include <string.h>

static size_t parts_below(const cldag_context *context, size_t device, size_t end)
{
    const char *const selector = cldag_device_selector(context, device);
    size_t parts = 0;
    for (size_t other = 0; other < end; other++)
        parts += strcmp(cldag_device_selector(context, other), selector) == 0;
    return parts;
}

size_t part_count(const cldag_context *context, size_t device)
{
    return parts_below(context, device, cldag_device_count(context));
}

struct label label_of(const cldag_context *context, size_t device)
{
    const char *const selector = cldag_device_selector(context, device);
    const size_t parts = part_count(context, device);
    struct label label;
    if (parts == 1)
        snprintf(label.text, sizeof label.text, "%s", selector);
    else
        snprintf(label.text, sizeof label.text, "%s/%zu part %zu", selector, parts,
                 parts_below(context, device, device) + 1);
    return label;
}
