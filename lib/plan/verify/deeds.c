/* A merged plan does what the unmerged one does, as often, and only launches change places, with
 * what they do not conflict with. Plain loops are unrolled in full, since merging recounts them. */
#include "plan/verify/checks.h"

#include <string.h>

enum { DEED_LIMIT = 1 << 22, CONDITIONAL_PASSES = 2 };

/* One execution of an instruction, or of a member of one. */
struct deed {
    uint32_t instruction, member;
    bool is_matched;
};

struct story {
    const struct plan *plan;
    ARRAY(struct deed) deeds;
    access_list accesses;
};

/* Marks follow from the lanes in use, which may differ. */
static cldag_status tell(struct story *story, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        const struct instruction *const instruction = &story->plan->instructions.items[i];
        const enum operation operation = instruction->operation;
        const bool decides = task_is_conditional(&story->plan->tasks.items[instruction->task]);
        const bool is_told =
            operation != OP_MARK && (decides || (operation != OP_LOOP && operation != OP_END_LOOP));
        for (uint32_t m = 0; is_told && m < member_count(story->plan, instruction); m++)
            TRY(ARRAY_PUSH(&story->deeds, (struct deed){i, m, false}));
        if (story->deeds.count > DEED_LIMIT)
            return FAULT("it unrolls to more than %d steps; verify shorter loops", DEED_LIMIT);
        if (operation != OP_LOOP)
            continue;
        for (uint64_t pass = 0;
             pass < instruction->times && !(decides && pass == CONDITIONAL_PASSES); pass++)
            TRY(tell(story, i + 1, i + instruction->length + 2));
        i += instruction->length + 1;
    }
    return CLDAG_OK;
}

static struct instruction done_by(const struct story *story, const struct deed *deed)
{
    return member_at(story->plan, &story->plan->instructions.items[deed->instruction],
                     deed->member);
}

/* A launch may change its lane. */
static bool are_same(const struct instruction *a, const struct instruction *b)
{
    if (a->operation != b->operation || a->task != b->task)
        return false;
    if (is_loop_marker(a))
        return a->operation != OP_LOOP || a->times == b->times;
    if (a->operation == OP_LAUNCH)
        return lane_device(a->lane) == lane_device(b->lane) && box_equal(&a->box, &b->box) &&
               a->windows == b->windows && memcmp(a->local, b->local, sizeof a->local) == 0;
    return a->lane == b->lane && box_equal(&a->box, &b->box) && a->from == b->from &&
           a->to == b->to;
}

/* Nothing with an explicit edge is put off, and nothing with windows, which may share bytes. */
static bool can_overtake(const struct plan *plan, const struct instruction *later,
                         const struct instruction *earlier)
{
    for (uint32_t i = 0; i < earlier->wait_count; i++)
        if (plan->waits.items[earlier->first_wait + i].cause == CAUSE_EXPLICIT)
            return false;
    return earlier->operation == OP_LAUNCH && !earlier->windows &&
           (later->operation == OP_LAUNCH || later->operation == OP_COPY);
}

/* Finds a deed of the merged plan among the others from `first` on. */
static cldag_status match(struct story *before, struct story *after, const struct deed *deed,
                          size_t first)
{
    const struct instruction own = done_by(after, deed);
    TRY(plan_accesses(after->plan, &own, &after->accesses));
    for (size_t i = first; i < before->deeds.count; i++) {
        struct deed *const candidate = &before->deeds.items[i];
        if (candidate->is_matched)
            continue;
        const struct instruction other = done_by(before, candidate);
        candidate->is_matched = are_same(&own, &other);
        if (candidate->is_matched)
            return CLDAG_OK;
        TRY(plan_accesses(before->plan, &other, &before->accesses));
        if (!can_overtake(before->plan, &own, &other) ||
            accesses_conflict(&before->accesses, &after->accesses))
            return FAULT("instruction %u goes ahead of %u of the unmerged plan", deed->instruction,
                         candidate->instruction);
    }
    return FAULT_AT(deed->instruction, "does more than the unmerged plan");
}

static cldag_status compare(struct story *before, struct story *after)
{
    TRY(tell(before, 0, (uint32_t)before->plan->instructions.count));
    TRY(tell(after, 0, (uint32_t)after->plan->instructions.count));
    size_t first = 0;
    ARRAY_EACH (const struct deed, deed, &after->deeds) {
        TRY(match(before, after, deed, first));
        while (first < before->deeds.count && before->deeds.items[first].is_matched)
            first++;
    }
    return first == before->deeds.count ? CLDAG_OK
                                        : FAULT("it leaves out instruction %u of the unmerged plan",
                                                before->deeds.items[first].instruction);
}

cldag_status verify_deeds(const struct plan *unmerged, const struct plan *merged)
{
    struct story stories[] = {{.plan = unmerged}, {.plan = merged}};
    const cldag_status status = compare(&stories[0], &stories[1]);
    for (size_t i = 0; i < COUNT_OF(stories); i++) {
        ARRAY_FREE(&stories[i].deeds);
        ARRAY_FREE(&stories[i].accesses);
    }
    return status;
}
