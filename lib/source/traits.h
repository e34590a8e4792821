/* What a kernel may do, judged from the words that it can reach through helpers and macros. A trait
 * that cannot be ruled out is reported. */
#ifndef CLDAG_SOURCE_TRAITS_H
#define CLDAG_SOURCE_TRAITS_H

#include "source/source.h"

enum kernel_trait {
    /* Could tell one work-group size from another: local and group ids and sizes, barriers, local
     * memory, group and sub-group functions, inline assembly. */
    TRAIT_SEES_GROUPS = 1 << 0,
    /* Could tell the whole range from a part that was launched with a global offset:
     * get_global_size, get_num_groups, get_group_id, get_global_offset, get_global_linear_id. */
    TRAIT_SEES_RANGE = 1 << 1,
    /* Needs the size of the whole range: get_global_size, get_num_groups, get_global_linear_id. */
    TRAIT_SEES_SIZE = 1 << 2,
    /* Has a loop, so a work-item may cost much more than the bytes that it touches. */
    TRAIT_LOOPS = 1 << 3,
    /* Declares a variable in local memory, rather than only pointers into it. */
    TRAIT_LOCAL_VARIABLES = 1 << 4,
    /* Prints or uses atomics, so an extra run would show, or might give another result. */
    TRAIT_SIDE_EFFECTS = 1 << 5,
    /* Has a vendor's attribute that bears on how it is launched, like intel_reqd_sub_group_size.
     * This one is reported only where it is seen. */
    TRAIT_VENDOR_ATTRIBUTE = 1 << 6
};

/* Sets traits[i] to the traits of the kernel names[i]. Macros from -D options count. */
cldag_status source_traits(const struct source *source, const char *const *names, size_t count,
                           unsigned *traits);

/* Whether all the text is in sight, and its brackets pair up whatever macros and conditions do. */
cldag_status source_has_plain_scopes(const struct source *source, bool *has_plain_scopes);

#endif
