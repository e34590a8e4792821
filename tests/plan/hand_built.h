/* For building plans by hand, over buffers of one dimension. */
#ifndef CLDAG_TESTS_PLAN_HAND_BUILT_H
#define CLDAG_TESTS_PLAN_HAND_BUILT_H

#include "geometry/scope.h"
#include "plan/verify/verify.h"
#include "support/suite.h"

enum { LENGTH = 8, WAITS_EACH = 4 };
enum { COMPUTE_0, UPLOAD_0 = LANE_UPLOAD, DOWNLOAD_0, CONTROL_0, CALLS };
enum { COMPUTE_1 = LANES_PER_DEVICE, UPLOAD_1 = COMPUTE_1 + LANE_UPLOAD, DOWNLOAD_1 };

#define POINT_AT(array, fixed) ((array).items = (fixed), (array).count = COUNT_OF(fixed))

static inline struct box line(int64_t begin, int64_t end)
{
    return (struct box){{begin, 0, 0}, {end, 1, 1}};
}

static inline void set_line(struct region_map *layout, int64_t begin, int64_t end, packed_set set)
{
    const struct box box = line(begin, end);
    ASSERT_OK(region_map_set(layout, &box, set));
}

/* What a task points to. */
struct task_data {
    struct box range;
    int64_t local[DIMENSIONS];
};

/* Each argument of the plan gets its own index for a number. */
static inline void link_tasks(const struct plan *plan, const struct task_data *data)
{
    for (uint32_t i = 0; i < plan->tasks.count; i++) {
        plan->tasks.items[i].range = &data[i].range;
        plan->tasks.items[i].local = data[i].local;
    }
    for (uint32_t i = 0; i < plan->argument_numbers.count; i++)
        plan->argument_numbers.items[i] = i;
}

static inline struct task_argument argument(uint32_t buffer, const struct footprint *reads,
                                            const struct footprint *writes)
{
    struct task_argument made = task_argument_none();
    made.buffer = buffer;
    made.reads = reads;
    made.writes = writes;
    return made;
}

static inline void add_wait(const struct plan *plan, uint32_t waiter, uint32_t target)
{
    struct instruction *const instruction = &plan->instructions.items[waiter];
    instruction->first_wait = waiter * WAITS_EACH;
    plan->waits.items[instruction->first_wait + instruction->wait_count++].instruction = target;
    plan->instructions.items[target].signals = true;
}

/* Replaces the waits by a chain through all instructions. The plan has one loop. */
static inline void serialise(const struct plan *plan)
{
    uint32_t previous = NO_INDEX;
    uint32_t loop = NO_INDEX;
    for (uint32_t i = 0; i < plan->instructions.count; i++) {
        struct instruction *const instruction = &plan->instructions.items[i];
        instruction->wait_count = 0;
        if (instruction->operation == OP_LOOP)
            loop = i;
        if (instruction->operation == OP_END_LOOP)
            add_wait(plan, loop + 1, previous);
        if (instruction->lane == NO_INDEX)
            continue;
        if (previous != NO_INDEX)
            add_wait(plan, i, previous);
        previous = i;
    }
}

/* NULL `words` mean that the plan must have passed. */
static inline void assert_verdict(cldag_status status, const char *words, const char *file,
                                  int at_line)
{
    ck_assert_msg(status == (words ? CLDAG_ERROR_INTERNAL : CLDAG_OK), "line %d: %s", at_line,
                  status == CLDAG_OK ? "the plan passed" : cldag_last_error());
    if (words)
        assert_error_says(words, file, at_line);
}

#endif
