#include "source/builtins.h"

#include <string.h>

enum {
    GROUPS = TRAIT_SEES_GROUPS,
    SIZE = TRAIT_SEES_RANGE | TRAIT_SEES_SIZE,
    LONGEST_SPLIT = 63 /* longer words are taken to be pastable, which bounds the work */
};

/* A name that ends in * stands for all that start so. */
static const struct builtin {
    const char *name;
    unsigned traits;
} builtins[] = {
    {"get_global_size", SIZE},
    {"get_global_linear_id", SIZE},
    {"get_global_offset", TRAIT_SEES_RANGE},
    {"get_num_groups", GROUPS | SIZE},
    {"get_group_id", GROUPS | TRAIT_SEES_RANGE},
    {"get_local_*", GROUPS},
    {"get_enqueued_*", GROUPS},
    {"get_sub_group_*", GROUPS},
    {"get_num_sub_groups", GROUPS},
    {"get_max_sub_group_size", GROUPS},
    {"barrier", GROUPS},
    {"work_group_*", GROUPS},
    {"sub_group_*", GROUPS},
    {"async_work_group_*", GROUPS},
    {"wait_group_events", GROUPS},
    {"local", GROUPS},
    {"__local", GROUPS},
    {"to_local", GROUPS},
    {"address_space", GROUPS | TRAIT_LOCAL_VARIABLES},
    {"opencl_local", GROUPS | TRAIT_LOCAL_VARIABLES},
    {"asm", GROUPS | TRAIT_SIDE_EFFECTS},
    {"__asm*", GROUPS | TRAIT_SIDE_EFFECTS},
    {"intel_sub_group_*", GROUPS},
    {"intel_work_group_*", GROUPS},
    {"qcom_sub_group_*", GROUPS},
    {"__builtin_amdgcn_*", GROUPS},
    {"__builtin_IB_*", GROUPS},
    {"__nvvm_*", GROUPS},
    {"__ockl_*", GROUPS},
    {"__spirv_*", GROUPS},
    {"intel_reqd_*", TRAIT_VENDOR_ATTRIBUTE},
    {"__intel_reqd_*", TRAIT_VENDOR_ATTRIBUTE},
    {"qcom_reqd_*", TRAIT_VENDOR_ATTRIBUTE},
    {"reqd_sub_group_size", TRAIT_VENDOR_ATTRIBUTE},
    {"amdgpu_*", TRAIT_VENDOR_ATTRIBUTE},
    {"__amdgpu_*", TRAIT_VENDOR_ATTRIBUTE},
    {"launch_bounds", TRAIT_VENDOR_ATTRIBUTE},
    {"__launch_bounds__", TRAIT_VENDOR_ATTRIBUTE},
    {"max_work_group_size", TRAIT_VENDOR_ATTRIBUTE},
    {"num_simd_work_items", TRAIT_VENDOR_ATTRIBUTE},
    {"printf", TRAIT_SIDE_EFFECTS},
    {"__builtin_printf", TRAIT_SIDE_EFFECTS},
    {"atom_*", TRAIT_SIDE_EFFECTS},
    {"atomic_*", TRAIT_SIDE_EFFECTS},
    {"__atomic_*", TRAIT_SIDE_EFFECTS},
    {"__opencl_atomic_*", TRAIT_SIDE_EFFECTS},
    {"__sync_*", TRAIT_SIDE_EFFECTS},
    {"for", TRAIT_LOOPS},
    {"while", TRAIT_LOOPS},
    {"goto", TRAIT_LOOPS},
};

static size_t stem_length(const struct builtin *builtin)
{
    return strcspn(builtin->name, "*");
}

unsigned builtin_traits(const char *word)
{
    for (const struct builtin *at = builtins; at != builtins + COUNT_OF(builtins); at++) {
        if (*word != *at->name)
            continue;
        const size_t length = stem_length(at);
        if (strncmp(word, at->name, length) == 0 && (at->name[length] || !word[length]))
            return at->traits;
    }
    return 0;
}

/* Sets reached[i] if the first i characters are a row of shorter words than the whole. Numbers are
 * not recorded, so anything from a digit on may be one. */
static void split(const struct names *words, const char *word, size_t length,
                  bool reached[LONGEST_SPLIT + 1])
{
    reached[0] = true;
    for (size_t start = 0; start < length; start++) {
        if (!reached[start])
            continue;
        reached[length] |= word[start] >= '0' && word[start] <= '9';
        size_t number;
        for (size_t end = start + 1; end <= length && end - start < length; end++)
            reached[end] = reached[end] || names_find(words, word + start, end - start, &number);
    }
}

bool can_be_pasted(const struct names *words, const char *word)
{
    const size_t length = strlen(word);
    if (length > LONGEST_SPLIT)
        return true;
    bool reached[LONGEST_SPLIT + 1] = {false};
    split(words, word, length, reached);
    return reached[length];
}

/* The last word may run on past the stem. */
static bool stem_can_be_pasted(const struct names *words, const char *stem, size_t length)
{
    bool reached[LONGEST_SPLIT + 1] = {false};
    split(words, stem, length, reached);
    for (size_t start = 1; start < length; start++)
        for (size_t i = 0; reached[start] && i < names_count(words); i++)
            if (strncmp(names_spelling(words, i), stem + start, length - start) == 0)
                return true;
    return false;
}

unsigned builtin_traits_by_pasting(const struct names *words)
{
    unsigned traits = 0;
    for (const struct builtin *at = builtins; at != builtins + COUNT_OF(builtins); at++) {
        const size_t length = stem_length(at);
        if (at->name[length] ? stem_can_be_pasted(words, at->name, length)
                             : can_be_pasted(words, at->name))
            traits |= at->traits & (GROUPS | SIZE) ? ASSUMED_TRAITS : at->traits;
    }
    return traits;
}
