#include "machine/select.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { ANY_INDEX = -1 };

static const char *const kind_words[] = {
    [CLDAG_DEVICE_CPU] = "cpu", [CLDAG_DEVICE_GPU] = "gpu", [CLDAG_DEVICE_OTHER] = "other"};

struct item {
    const char *word;
    size_t length;
    long index, logical_devices;
};

static void trim(struct item *item)
{
    while (item->length > 0 && *item->word == ' ')
        item->word++, item->length--;
    while (item->length > 0 && item->word[item->length - 1] == ' ')
        item->length--;
}

/* Takes a final "<mark><digits>" off the word. Names may hold the marks too. */
static void take_number(struct item *item, char mark, long *number)
{
    size_t digits = item->length;
    while (digits > 0 && item->word[digits - 1] >= '0' && item->word[digits - 1] <= '9')
        digits--;
    if (digits > 0 && digits < item->length && item->word[digits - 1] == mark) {
        *number = strtol(item->word + digits, nullptr, 10);
        item->length = digits - 1;
    }
    trim(item);
}

static bool is_word(const struct item *item, const char *word)
{
    return strlen(word) == item->length && strncasecmp(item->word, word, item->length) == 0;
}

static bool matches(const struct item *item, const struct device *device)
{
    if (is_word(item, "all"))
        return true;
    if (is_word(item, "cpu") || is_word(item, "gpu"))
        return is_word(item, kind_words[device->kind]);
    for (const char *at = device->name; item->length > 0 && *at; at++)
        if (strncasecmp(at, item->word, item->length) == 0)
            return true;
    return false;
}

/* A device that is named twice counts once, with the larger number of logical devices. */
static cldag_status choose(struct selection *selection, uint32_t candidate, long logical_devices)
{
    uint32_t at = selection->count;
    long others = 0;
    for (uint32_t i = 0; i < selection->count; i++) {
        if (selection->choices[i].candidate == candidate)
            at = i;
        else
            others += selection->choices[i].logical_devices;
    }
    if (logical_devices < 1 || logical_devices > OWN_DEVICE_LIMIT - others)
        return FAIL(CLDAG_ERROR_ARGUMENT, "a context has 1 to %d logical devices",
                    OWN_DEVICE_LIMIT);
    if (at == selection->count)
        selection->choices[selection->count++] = (struct choice){candidate, 0};
    if (logical_devices > selection->choices[at].logical_devices)
        selection->choices[at].logical_devices = (uint32_t)logical_devices;
    return CLDAG_OK;
}

static cldag_status refuse(const struct item *item, const struct candidate_device *candidates,
                           uint32_t count)
{
    struct text text = {};
    for (uint32_t i = 0; i < count; i++)
        text_format(&text, "\n  all:%" PRIu32 "  %s (%s)", i, candidates[i].device.name,
                    kind_words[candidates[i].device.kind]);
    char *list;
    TRY(text_finish(&text, &list));
    error_set(CLDAG_ERROR_DEVICE,
              "no device matches \"%.*s\"; write all, gpu, cpu or part of a name, each with an "
              "optional :index and /N. The devices are:%s",
              (int)item->length, item->word, list);
    free(list);
    return CLDAG_ERROR_DEVICE;
}

/* Other libraries list devices as "0,1". Here those would match every "H100". Longer numbers, such
 * as "4090", are models. */
static bool looks_like_index(const struct item *item)
{
    return item->length > 0 && item->length <= 2 &&
           strspn(item->word, "0123456789") == item->length;
}

static cldag_status select_item(const struct item *written,
                                const struct candidate_device *candidates, uint32_t count,
                                struct selection *selection)
{
    struct item item = *written;
    trim(&item);
    take_number(&item, '/', &item.logical_devices);
    take_number(&item, ':', &item.index);
    if (looks_like_index(&item))
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "an index needs a kind or a name before it, as in gpu:%.*s", (int)item.length,
                    item.word);
    long matched = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!matches(&item, &candidates[i].device))
            continue;
        if (item.index == ANY_INDEX || item.index == matched)
            TRY(choose(selection, i, item.logical_devices));
        matched++;
    }
    return matched > 0 && item.index < matched ? CLDAG_OK : refuse(written, candidates, count);
}

static int preference(cldag_device_kind kind)
{
    return kind == CLDAG_DEVICE_GPU ? 2 : kind == CLDAG_DEVICE_CPU;
}

/* One platform only, since two may offer the same hardware. */
static cldag_status select_default(const struct candidate_device *candidates, uint32_t count,
                                   struct selection *selection)
{
    const struct candidate_device *best = candidates;
    for (uint32_t i = 1; i < count; i++) {
        const struct device *const device = &candidates[i].device;
        const int lead = preference(device->kind) - preference(best->device.kind);
        if (lead > 0 || (lead == 0 && device->bytes_per_second > best->device.bytes_per_second))
            best = &candidates[i];
    }
    for (uint32_t i = 0; i < count; i++)
        if (candidates[i].platform == best->platform &&
            candidates[i].device.kind == best->device.kind)
            TRY(choose(selection, i, 1));
    return CLDAG_OK;
}

cldag_status select_devices(const char *selector, const struct candidate_device *candidates,
                            uint32_t count, struct selection *selection)
{
    selection->count = 0;
    if (!selector)
        return select_default(candidates, count, selection);
    do {
        const struct item item = {selector, strcspn(selector, ","), ANY_INDEX, 1};
        TRY(select_item(&item, candidates, count, selection));
        selector += item.length;
    } while (*selector++ == ',');
    return CLDAG_OK;
}

void select_spell(const struct candidate_device *candidates, uint32_t candidate,
                  char selector[SELECTOR_SIZE])
{
    const cldag_device_kind kind = candidates[candidate].device.kind;
    const char *const word = kind == CLDAG_DEVICE_OTHER ? "all" : kind_words[kind];
    const struct item item = {.word = word, .length = strlen(word)};
    uint32_t index = 0;
    for (uint32_t i = 0; i < candidate; i++)
        index += matches(&item, &candidates[i].device);
    (void)snprintf(selector, SELECTOR_SIZE, "%.3s:%" PRIu32, word, index);
}

struct share selection_share_out(struct selection *selection, struct share place)
{
    const uint64_t choices = selection->count;
    const uint32_t first = (uint32_t)(place.index * choices / place.count);
    const uint32_t end = (uint32_t)((place.index + 1) * choices / place.count);
    selection->count = end > first ? end - first : 1;
    memmove(selection->choices, selection->choices + first,
            selection->count * sizeof *selection->choices);
    if (choices >= place.count)
        return (struct share){0, 1};
    const uint32_t first_user = (uint32_t)(((uint64_t)first * place.count + choices - 1) / choices);
    const uint32_t end_user = (uint32_t)(((first + 1ULL) * place.count + choices - 1) / choices);
    return (struct share){place.index - first_user, end_user - first_user};
}
