#include "api/environment.h"

#include <string.h>

static const char *variable(const char *name)
{
    const char *const value = driver_variable(name);
    return value && *value ? value : nullptr;
}

/* The first word is the default. */
static cldag_status read_choice(const char *name, const char *const words[3], int *choice)
{
    const char *const value = variable(name);
    for (*choice = 0; *choice < 3; ++*choice)
        if (!value || strcmp(value, words[*choice]) == 0)
            return CLDAG_OK;
    return FAIL(CLDAG_ERROR_ARGUMENT, "%s is \"%s\"; write %s, %s or %s", name, value, words[0],
                words[1], words[2]);
}

const char *environment_devices(void)
{
    return variable("CLDAG_DEVICES");
}

cldag_status environment_split(enum split_mode *split)
{
    static const char *const words[] = {
        [SPLIT_AUTO] = "auto", [SPLIT_ALWAYS] = "always", [SPLIT_NEVER] = "never"};
    int choice;
    TRY(read_choice("CLDAG_SPLIT", words, &choice));
    *split = (enum split_mode)choice;
    return CLDAG_OK;
}

cldag_status environment_merge(enum merge_mode *merge)
{
    static const char *const words[] = {
        [MERGE_AUTO] = "auto", [MERGE_ALWAYS] = "always", [MERGE_NEVER] = "never"};
    int choice;
    TRY(read_choice("CLDAG_MERGE", words, &choice));
    *merge = (enum merge_mode)choice;
    return CLDAG_OK;
}

cldag_status environment_check(enum check_mode *check)
{
    static const char *const words[] = {
        [CHECK_GUARD] = "auto", [CHECK_NONE] = "0", [CHECK_ALL] = "1"};
    int choice;
    TRY(read_choice("CLDAG_CHECK", words, &choice));
    *check = (enum check_mode)choice;
    return CLDAG_OK;
}

cldag_status environment_link(enum link_mode *link)
{
    static const char *const words[] = {
        [LINK_AUTO] = "auto", [LINK_RELAY] = "relay", [LINK_SHARED] = "shared"};
    int choice;
    TRY(read_choice("CLDAG_LINK", words, &choice));
    *link = (enum link_mode)choice;
    return CLDAG_OK;
}

cldag_status environment_memory_limit(uint64_t *bytes)
{
    static const char units[] = "kKmMgG";
    const char *const value = variable("CLDAG_MEMORY_LIMIT");
    *bytes = UINT64_MAX;
    if (!value)
        return CLDAG_OK;
    const char *const rest = value + strspn(value, "0123456789");
    const char *const unit = *rest && !rest[1] ? strchr(units, *rest) : nullptr;
    const uint64_t number = rest > value ? strtoull(value, nullptr, 10) : 0;
    if (number == 0 || (*rest && !unit))
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "CLDAG_MEMORY_LIMIT is \"%s\"; write a whole number of bytes above 0, with an "
                    "optional K, M or G, such as 512M",
                    value);
    const int shift = unit ? 10 * ((int)(unit - units) / 2 + 1) : 0;
    if (number <= UINT64_MAX >> shift)
        *bytes = number << shift;
    return CLDAG_OK;
}

cldag_status environment_report(cldag_report_kind kind, struct report_request *request)
{
    static const char *const names[] = {[CLDAG_REPORT_STATS] = "CLDAG_STATS",
                                        [CLDAG_REPORT_TRACE] = "CLDAG_TRACE",
                                        [CLDAG_REPORT_DOT] = "CLDAG_DOT"};
    const char *const value = variable(names[kind]);
    const bool is_switch = kind == CLDAG_REPORT_STATS;
    *request = (struct report_request){names[kind], value && strcmp(value, "0") != 0,
                                       is_switch ? nullptr : value};
    if (request->is_wanted && is_switch != (strcmp(value, "1") == 0))
        return FAIL(CLDAG_ERROR_ARGUMENT, "%s is \"%s\"; write %s", names[kind], value,
                    is_switch ? "1 or 0" : "the name of a file");
    return CLDAG_OK;
}
