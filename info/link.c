#include "link.h"

#include "../examples/common/complain.h"
#include "measure.h"

#include <stdlib.h>
#include <string.h>

enum { LARGE_BYTES = 64 << 20, LARGE_REPEATS = 5, SMALL_REPEATS = 101 };

struct trip {
    double up, down; /* seconds */
};

static uint32_t pattern(size_t i)
{
    return (uint32_t)i * 0x9e3779b1U + 1;
}

static bool time_trip(cldag_context *context, size_t device, uint32_t *host, size_t words,
                      struct trip *trip)
{
    const size_t repeats = words == 1 ? SMALL_REPEATS : LARGE_REPEATS;
    cldag_buffer *const buffer = cldag_buffer_new(context, CLDAG_UINT, CLDAG_SHAPE(words));
    cldag_graph *const up = cldag_graph_new(context), *const down = cldag_graph_new(context);
    cldag_node_pin(cldag_add_upload(up, buffer, host), device);
    cldag_add_download(down, buffer, host);

    for (size_t i = 0; i < words; i++)
        host[i] = pattern(i);
    bool right = measure(up, repeats, &trip->up, nullptr);
    memset(host, 0, words * sizeof *host);
    right = right && measure(down, repeats, &trip->down, nullptr);
    for (size_t i = 0; right && i < words; i++)
        right = host[i] == pattern(i) || complain("word %zu came back from the device changed", i);

    cldag_graph_free(up);
    cldag_graph_free(down);
    cldag_buffer_free(buffer);
    return right;
}

bool link_measure(cldag_context *context, size_t device, struct link *link)
{
    /* Every driver can allocate an eighth of its memory in one piece. */
    const uint64_t room = cldag_device_memory(context, device) / 8;
    const size_t words = (size_t)(room < LARGE_BYTES ? room : LARGE_BYTES) / sizeof(uint32_t);
    const size_t bytes = words * sizeof(uint32_t);
    if (words == 0)
        return complain("CLDAG_MEMORY_LIMIT leaves no room for a copy");

    uint32_t *const pinned = cldag_pinned_new(context, bytes), *const ordinary = malloc(bytes);
    struct trip fast = {}, slow = {}, word = {};
    const bool measured = (pinned && ordinary)
                              ? time_trip(context, device, pinned, words, &fast) &&
                                    time_trip(context, device, ordinary, words, &slow) &&
                                    time_trip(context, device, pinned, 1, &word)
                              : complain("%s", pinned ? "out of memory" : cldag_last_error());
    cldag_pinned_free(context, pinned);
    free(ordinary);
    if (measured)
        *link = (struct link){{(double)bytes / fast.up, (double)bytes / slow.up, word.up},
                              {(double)bytes / fast.down, (double)bytes / slow.down, word.down}};
    return measured;
}
