#include "cache/entry.h"

#include "base/text.h"

#include <string.h>

static void put_number(struct text *out, uint64_t number)
{
    text_append(out, (const char *)&number, sizeof number);
}

static void put_bytes(struct text *out, const void *bytes, size_t size)
{
    put_number(out, size);
    if (size > 0)
        text_append(out, bytes, size);
}

static void put_signature(struct text *out, const struct kernel *kernel)
{
    put_bytes(out, kernel->name, strlen(kernel->name));
    put_number(out, kernel->parameters.count);
    ARRAY_EACH (const struct parameter, parameter, &kernel->parameters) {
        put_number(out, parameter->kind);
        put_number(out, parameter->is_const);
        put_number(out, parameter->is_restrict);
        put_bytes(out, parameter->name, strlen(parameter->name));
        put_bytes(out, parameter->type_name, strlen(parameter->type_name));
    }
}

void cache_entry_save(const struct cache_folder *folder, struct cache_key key,
                      const struct cache_entry *entry)
{
    struct text out = {};
    put_number(&out, entry->source_builds);
    put_number(&out, entry->signatures.count);
    ARRAY_EACH (const struct kernel, kernel, &entry->signatures)
        put_signature(&out, kernel);
    put_bytes(&out, entry->binary, entry->binary_size);
    if (!out.failed)
        cache_save(folder, key, out.bytes.items, out.bytes.count);
    ARRAY_FREE(&out.bytes);
}

/* Failure sticks, and from then on every field reads as zero. */
struct reader {
    const char *at;
    size_t left;
    bool failed;
};

static const char *take(struct reader *in, uint64_t size)
{
    in->failed |= size > in->left;
    if (in->failed)
        return nullptr;
    in->at += size;
    in->left -= (size_t)size;
    return in->at - size;
}

static uint64_t take_number(struct reader *in)
{
    uint64_t number = 0;
    const char *const bytes = take(in, sizeof number);
    if (bytes)
        memcpy(&number, bytes, sizeof number);
    return number;
}

/* A terminated copy. */
static void *take_copy(struct reader *in, uint64_t size)
{
    const char *const bytes = take(in, size);
    char *const copy = bytes ? calloc((size_t)size + 1, 1) : nullptr;
    in->failed |= !copy;
    return copy ? memcpy(copy, bytes, (size_t)size) : nullptr;
}

static char *take_string(struct reader *in)
{
    return take_copy(in, take_number(in));
}

static void take_parameter(struct reader *in, struct parameter *parameter)
{
    const uint64_t kind = take_number(in);
    in->failed |= kind > PARAMETER_OPAQUE;
    parameter->kind = (enum parameter_kind)kind;
    parameter->is_const = take_number(in);
    parameter->is_restrict = take_number(in);
    parameter->name = take_string(in);
    parameter->type_name = take_string(in);
}

static cldag_status take_signature(struct reader *in, struct kernel *kernel)
{
    kernel->name = take_string(in);
    const uint64_t count = take_number(in);
    for (size_t i = 0; i < count && !in->failed; i++) {
        TRY(ARRAY_PUSH(&kernel->parameters, (struct parameter){}));
        take_parameter(in, &kernel->parameters.items[i]);
    }
    return CLDAG_OK;
}

static cldag_status take_entry(struct reader *in, struct cache_entry *entry)
{
    entry->source_builds = take_number(in);
    const uint64_t count = take_number(in);
    for (size_t i = 0; i < count && !in->failed; i++) {
        TRY(ARRAY_PUSH(&entry->signatures, (struct kernel){}));
        TRY(take_signature(in, &entry->signatures.items[i]));
    }
    const uint64_t size = take_number(in);
    entry->binary = size > 0 ? take_copy(in, size) : nullptr;
    entry->binary_size = (size_t)size;
    return CLDAG_OK;
}

struct cache_entry cache_entry_load(const struct cache_folder *folder, struct cache_key key)
{
    struct cache_entry entry = {};
    size_t size;
    char *const contents = cache_load(folder, key, &size);
    if (!contents)
        return entry;
    struct reader in = {.at = contents, .left = size};
    if (take_entry(&in, &entry) != CLDAG_OK || in.failed || in.left > 0)
        cache_entry_free(&entry);
    free(contents);
    return entry;
}

void cache_entry_free(struct cache_entry *entry)
{
    kernel_list_free(&entry->signatures);
    free(entry->binary);
    *entry = (struct cache_entry){};
}
