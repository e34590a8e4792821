/* A list of devices is refused with a cause, or makes a selection within the limits, which other
 * spellings of it make too. */
#include "fuzz/fuzz.h"

#include "base/text.h"
#include "machine/select.h"

#include <ctype.h>
#include <inttypes.h>

static const struct candidate_device candidates[] = {
    {{.name = "GPU 80GB", .kind = CLDAG_DEVICE_GPU}, 0},
    {{.name = "gfx90a:sramecc+:1", .kind = CLDAG_DEVICE_GPU}, 1},
    {{.name = "cpu-x86, 2/4", .kind = CLDAG_DEVICE_CPU}, 2},
    {{.name = "", .kind = CLDAG_DEVICE_OTHER}, 2}};

static cldag_status select_by(const char *selector, struct selection *selection)
{
    return select_devices(selector, candidates, COUNT_OF(candidates), selection);
}

static void check_same(struct text *spelling, const struct selection *expected)
{
    char *selector;
    struct selection found;
    MUST(text_finish(spelling, &selector) == CLDAG_OK);
    for (char *at = selector; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    MUST(select_by(selector, &found) == CLDAG_OK && found.count == expected->count);
    MUST(memcmp(found.choices, expected->choices, found.count * sizeof *found.choices) == 0);
    free(selector);
}

static void check(const char *selector, const struct selection *selection)
{
    struct text by_index = {};
    uint64_t devices = 0;
    unsigned chosen = 0;
    for (uint32_t i = 0; i < selection->count; i++) {
        const struct choice choice = selection->choices[i];
        MUST(choice.candidate < COUNT_OF(candidates) && !(chosen >> choice.candidate & 1));
        MUST(choice.logical_devices > 0);
        chosen |= 1U << choice.candidate;
        devices += choice.logical_devices;
        text_format(&by_index, "%sall:%" PRIu32 "/%" PRIu32, i > 0 ? "," : "", choice.candidate,
                    choice.logical_devices);
    }
    MUST(devices >= 1 && devices <= DEVICE_LIMIT);
    check_same(&by_index, selection);

    struct text twice = {};
    text_format(&twice, " %s , %s", selector, selector);
    check_same(&twice, selection);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *const selector = string_of(data, size);
    struct selection selection;
    const cldag_status status = select_by(selector, &selection);
    if (status == CLDAG_OK)
        check(selector, &selection);
    else if (status == CLDAG_ERROR_DEVICE)
        MUST(error_says("no device matches"));
    else
        MUST(status == CLDAG_ERROR_ARGUMENT &&
             (error_says("logical devices") || error_says("an index needs")));
    free(selector);
    return 0;
}
