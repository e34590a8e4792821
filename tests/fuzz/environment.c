/* A variable's value is read exactly, or refused by name. Every variable has the input's value. */
#include "fuzz/fuzz.h"

#include "api/environment.h"

static char *value;

const char *driver_variable(const char *name)
{
    MUST(strncmp(name, "CLDAG_", strlen("CLDAG_")) == 0);
    return value;
}

static uint64_t times_plus(uint64_t number, uint64_t factor, uint64_t addend)
{
    return number > (UINT64_MAX - addend) / factor ? UINT64_MAX : number * factor + addend;
}

/* 0 if the text is no size. */
static uint64_t size_of(const char *text)
{
    uint64_t bytes = 0;
    for (; *text >= '0' && *text <= '9'; text++)
        bytes = times_plus(bytes, 10, (uint64_t)(*text - '0'));
    if (!*text)
        return bytes;
    for (const char *unit = "kmg"; *unit && !text[1]; unit++) {
        bytes = times_plus(bytes, 1024, 0);
        if (*text == *unit || *text == *unit - 'a' + 'A')
            return bytes;
    }
    return 0;
}

static void check_memory_limit(void)
{
    const uint64_t expected = *value ? size_of(value) : UINT64_MAX;
    uint64_t bytes;
    const cldag_status status = environment_memory_limit(&bytes);
    if (expected > 0)
        MUST(status == CLDAG_OK && bytes == expected);
    else
        MUST(status == CLDAG_ERROR_ARGUMENT && error_says("CLDAG_MEMORY_LIMIT"));
}

static void check_split(void)
{
    enum split_mode split;
    const cldag_status status = environment_split(&split);
    if (strcmp(value, "always") == 0 || strcmp(value, "never") == 0)
        MUST(status == CLDAG_OK && split == (*value == 'a' ? SPLIT_ALWAYS : SPLIT_NEVER));
    else if (!*value || strcmp(value, "auto") == 0)
        MUST(status == CLDAG_OK && split == SPLIT_AUTO);
    else
        MUST(status == CLDAG_ERROR_ARGUMENT && error_says("CLDAG_SPLIT"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    value = string_of(data, size);
    check_memory_limit();
    check_split();
    free(value);
    return 0;
}
