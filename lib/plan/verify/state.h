/* Which version of each element every store holds, at one step of the serial order. */
#ifndef CLDAG_PLAN_VERIFY_STATE_H
#define CLDAG_PLAN_VERIFY_STATE_H

#include "plan/verify/checks.h"

/* Any other version names the step that wrote it and the device where it did. Slabs that start out
 * stale count as NEVER_WRITTEN, which a written element's current version never is again. */
enum { NEVER_WRITTEN, FROM_BEFORE, GARBAGE };

static inline uint64_t new_version(size_t step, uint32_t device)
{
    return (step + 1) * DEVICE_LIMIT + device;
}

static inline uint32_t version_device(uint64_t version)
{
    return version % DEVICE_LIMIT;
}

struct buffer_state {
    struct region_map current;    /* as it was before the execution under way */
    struct region_map written;    /* by the launches of that execution; 0 elsewhere */
    struct region_map *on_device; /* for each, also where this plan has no slab */
    bool is_unmerged;             /* a private copy that a kernel has accumulated into */
};

/* Scratch, staging or a mirror. */
struct parcel {
    const struct instruction *filled_by;
    struct region_map versions;
    struct region_map fetches; /* of a mirror: 1 + the step of the download to each element */
    struct region_map unsent;  /* what a host function wrote there; it is current once uploaded */
    bool awaits_twin;          /* one of an if's two branches has tested it... */
    uint64_t tested;           /* ...and found this version */
};

struct versions {
    const struct verifier *verifier;
    const struct plan *plan;
    struct buffer_state *buffers;
    struct parcel *parcels; /* for each store */
    size_t *task_ends;      /* for each task: 1 + the last step of its previous execution, or 0 */
    size_t first_step;      /* of the execution under way */
    region_list *outer, *inner; /* for the loops of the checks, and of versions_expect_current */
    region_list *innermost;     /* for those of the other two below */
};

/* The errors of these two say what is stale, for the caller to say who minds. */
cldag_status versions_expect(struct versions *versions, const struct region_map *held,
                             uint32_t buffer, const struct region *expected);
cldag_status versions_expect_current(struct versions *versions, const struct region_map *held,
                                     uint32_t buffer, const struct box *box);

cldag_status versions_transfer(struct versions *versions, const struct region_map *from,
                               struct region_map *to, const struct box *box);

/* Takes the state from before the first step to after the last. */
cldag_status versions_follow(struct versions *versions);

#endif
