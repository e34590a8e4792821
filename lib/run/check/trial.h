/* Runs a few of a launch's work-items on stand-ins for its buffers, which leaves the real ones as
 * they are. A stand-in has the real values of the elements that those items declare, and a ground
 * of made-up ones around them. A kernel that keeps to its footprints cannot tell. */
#ifndef CLDAG_RUN_CHECK_TRIAL_H
#define CLDAG_RUN_CHECK_TRIAL_H

#include "run/command.h"

/* What the probe's items declare of an element. */
enum role {
    ROLE_NONE,
    ROLE_INPUT,
    ROLE_OUTPUT,
    ROLE_OVERWRITTEN /* by no other item, so it starts as ground */
};

/* Ones are for kernels that treat all outlandish values alike, as a filter that keeps edges does.
 */
enum ground { GROUND_LOW, GROUND_HIGH, GROUND_ONES, GROUNDS };

struct stand_in {
    uint32_t buffer;
    uint32_t position;  /* of its first argument */
    bool is_constant;   /* so it has no room for padding */
    bool may_be_padded; /* its elements, so that a kernel need not write all their bytes */
    struct region_map roles;
    region_list regions; /* the same as a list */

    /* In bytes of the buffer, which are below 0 in the padding before it. */
    struct {
        int64_t begin, end;
    } declared, watched, held;
    int64_t reach; /* of the items, if they do not keep to the buffer; at least its end */
    struct allocation copy;
};

/* The fields up to `pads_front` are the caller's to set, and the rest start as zeros. */
struct trial {
    struct runner *runner;
    const struct binding *binding;
    struct instruction launch; /* of one task, on the probe's items */
    const uint64_t *iterations;
    cl_command_queue queue;
    bool tries_ones;
    bool pads_front; /* which takes a wrapper, and so perhaps a build */

    enum ground other; /* which is compared with the low one */
    ARRAY(struct stand_in) stand_ins;
    const struct allocation **arguments;
    struct allocation findings;
    uint32_t *found;  /* by the last run, as in opencl/inspect.h */
    bool is_on_zeros; /* instead of the first ground */
};

/* `has_room` says whether the device had the memory. In any case the caller calls trial_close. */
cldag_status trial_open(struct trial *trial, bool *has_room);
void trial_close(struct trial *trial);

/* Whether the items may add to floating-point elements. The usual grounds are so large that they
 * would swallow a stray addition. */
bool trial_may_add_floats(const struct trial *trial);

/* The watched bytes of all the stand-ins, one after another. */
int64_t trial_watched_bytes(const struct trial *trial);

/* Runs the items and waits. The first `turn` of those bytes have the other ground. */
cldag_status trial_run(struct trial *trial, int64_t turn);

static inline const struct plan_buffer *stand_in_buffer(const struct trial *trial,
                                                        const struct stand_in *stand_in)
{
    return &trial->binding->plan->buffers.items[stand_in->buffer];
}

#endif
