/* Finds the plain instruction that each lowered one is a piece of. Any way of tiling the plain
 * instructions will do, since the later checks hold the pieces to it. */
#include "plan/verify/checks.h"

struct tiling {
    struct region_map covered; /* 1 where it has a piece */
    int64_t volume;            /* of those */
    uint32_t last;
};

struct matcher {
    const struct verifier *verifier;
    const struct plan *plain, *lowered;
    struct pieces *pieces;
    struct tiling *tilings; /* for each plain instruction */
    uint32_t open;          /* the plain instructions before this one are tiled */
    uint32_t highest;       /* of the origins so far */
};

static cldag_status check_same_data(const struct plan *plain, const struct plan *lowered)
{
    if (plain->buffers.count != lowered->buffers.count ||
        plain->tasks.count != lowered->tasks.count || plain->stores.count > lowered->stores.count)
        return FAULT("it has not the plain plan's buffers, tasks and stores");
    for (uint32_t i = 0; i < plain->buffers.count; i++) {
        const struct plan_buffer *const one = &plain->buffers.items[i];
        const struct plan_buffer *const other = &lowered->buffers.items[i];
        if (!region_map_equal(&one->layout_before, &other->layout_before) ||
            !region_map_equal(&one->layout_after, &other->layout_after))
            return FAULT("buffer %u has not the plain plan's layouts", i);
    }
    for (uint32_t i = 0; i < lowered->stores.count; i++) {
        const struct store *const store = &lowered->stores.items[i];
        const bool is_added =
            is_dense(store) || store->kind == STORE_ARENA || store->kind == STORE_WINDOW;
        if (i < plain->stores.count ? !is_store_of(plain, i, store->kind, store->buffer)
                                    : !is_added)
            return FAULT("store %u is not the plain plan's", i);
    }
    return CLDAG_OK;
}

/* Whether the user could tell if it were left out, other than by what a store holds. */
static bool is_work(const struct plan *plan, const struct instruction *instruction)
{
    if (instruction->operation == OP_COPY)
        return plan->stores.items[instruction->from].kind == STORE_HOST ||
               plan->stores.items[instruction->to].kind == STORE_HOST;
    return instruction->operation == OP_BARRIER
               ? is_join(plan, instruction)
               : !is_loop_marker(instruction) && instruction->operation != OP_MARK;
}

static const struct box *work_of(const struct instruction *instruction)
{
    static const struct box point = {.end = {1, 1, 1}};
    return instruction->operation == OP_TEST || instruction->operation == OP_BARRIER
               ? &point
               : &instruction->box;
}

static bool has_room(const struct matcher *matcher, uint32_t index, const struct instruction *piece)
{
    const struct instruction *const origin = &matcher->plain->instructions.items[index];
    return origin->task == piece->task && origin->operation == piece->operation &&
           is_work(matcher->plain, origin) &&
           lane_device(origin->lane) == lane_device(piece->lane) &&
           box_contains(work_of(origin), work_of(piece)) &&
           region_map_max(&matcher->tilings[index].covered, work_of(piece)) == 0;
}

/* Whether a plain instruction is one before the next loop marker. */
static bool is_in_stretch(const struct plan *plain, uint32_t index)
{
    return index < plain->instructions.count && !is_loop_marker(&plain->instructions.items[index]);
}

static void skip_tiled(struct matcher *matcher)
{
    for (; is_in_stretch(matcher->plain, matcher->open); matcher->open++) {
        const struct instruction *const origin = &matcher->plain->instructions.items[matcher->open];
        if (is_work(matcher->plain, origin) &&
            matcher->tilings[matcher->open].volume < box_volume(work_of(origin)))
            return;
    }
}

/* Versions show any other change of order that matters. */
static bool must_keep_order(const struct verifier *verifier, uint32_t first, uint32_t second)
{
    const struct plan *const plan = verifier->plan;
    const enum operation one = plan->instructions.items[first].operation;
    const enum operation other = plan->instructions.items[second].operation;
    if (one == OP_BARRIER || other == OP_BARRIER || (one == OP_CALL && other == OP_CALL))
        return true;
    ARRAY_EACH (const struct access, a, &verifier->accesses[first])
        if (plan->stores.items[a->store].kind == STORE_HOST)
            ARRAY_EACH (const struct access, b, &verifier->accesses[second])
                if (plan->stores.items[b->store].kind == STORE_HOST && (a->writes || b->writes) &&
                    share_host_bytes(plan, a, b))
                    return true;
    return false;
}

static bool follows_explicitly(const struct plan *plain, uint32_t later, uint32_t earlier)
{
    const struct instruction *const waiter = &plain->instructions.items[later];
    for (uint32_t i = 0; i < waiter->wait_count; i++) {
        const struct wait *const wait = &plain->waits.items[waiter->first_wait + i];
        if (wait->cause == CAUSE_EXPLICIT && wait->instruction == earlier)
            return true;
    }
    return false;
}

static cldag_status check_overtakers(const struct matcher *matcher, uint32_t index)
{
    const struct pieces *const pieces = matcher->pieces;
    for (uint32_t later = pieces->origins[index] + 1; later <= matcher->highest; later++)
        PIECES_EACH (piece, pieces, later)
            if (follows_explicitly(matcher->plain, later, pieces->origins[index]) ||
                must_keep_order(matcher->verifier, piece, index))
                return FAULT("instruction %u goes ahead of %u, which it must follow", piece, index);
    return CLDAG_OK;
}

static cldag_status match_piece(struct matcher *matcher, uint32_t index)
{
    const struct instruction *const piece = &matcher->lowered->instructions.items[index];
    struct pieces *const pieces = matcher->pieces;
    skip_tiled(matcher);
    uint32_t origin = matcher->open;
    while (is_in_stretch(matcher->plain, origin) && !has_room(matcher, origin, piece))
        origin++;
    REQUIRE(is_in_stretch(matcher->plain, origin), index,
            "does what the plain plan does not, or does it again");
    struct tiling *const tiling = &matcher->tilings[origin];
    *(tiling->volume > 0 ? &pieces->nexts[tiling->last] : &pieces->firsts[origin]) = index;
    pieces->origins[index] = origin;
    tiling->last = index;
    tiling->volume += box_volume(work_of(piece));
    matcher->highest = origin > matcher->highest ? origin : matcher->highest;
    TRY(region_map_set(&tiling->covered, work_of(piece), 1));
    return check_overtakers(matcher, index);
}

static cldag_status end_stretch(struct matcher *matcher)
{
    skip_tiled(matcher);
    if (is_in_stretch(matcher->plain, matcher->open))
        return FAULT("it leaves out part of the plain instruction %u", matcher->open);
    return CLDAG_OK;
}

static cldag_status match_marker(struct matcher *matcher, uint32_t index)
{
    TRY(end_stretch(matcher));
    const struct instruction *const marker = &matcher->lowered->instructions.items[index];
    const struct instruction *const origin = matcher->plain->instructions.items + matcher->open;
    REQUIRE(matcher->open++ < matcher->plain->instructions.count &&
                origin->operation == marker->operation && origin->task == marker->task &&
                (marker->operation != OP_LOOP || origin->times == marker->times),
            index, "is not the plain plan's next loop marker");
    return CLDAG_OK;
}

static cldag_status allocate_indices(uint32_t **indices, size_t count)
{
    TRY(ALLOCATE(indices, count));
    for (size_t i = 0; i < count; i++)
        (*indices)[i] = NO_INDEX;
    return CLDAG_OK;
}

static cldag_status match_all(struct matcher *matcher)
{
    const struct plan *const lowered = matcher->lowered;
    TRY(allocate_indices(&matcher->pieces->origins, lowered->instructions.count));
    TRY(allocate_indices(&matcher->pieces->nexts, lowered->instructions.count));
    TRY(allocate_indices(&matcher->pieces->firsts, matcher->plain->instructions.count));
    for (uint32_t i = 0; i < lowered->instructions.count; i++)
        if (is_loop_marker(&lowered->instructions.items[i]))
            TRY(match_marker(matcher, i));
        else if (is_work(lowered, &lowered->instructions.items[i]))
            TRY(match_piece(matcher, i));
    TRY(end_stretch(matcher));
    if (matcher->open < matcher->plain->instructions.count)
        return FAULT("it leaves out the plain loop marker %u", matcher->open);
    return CLDAG_OK;
}

cldag_status verify_pieces(struct verifier *verifier)
{
    const struct plan *const plain = verifier->pieces.plain->plan;
    TRY(check_same_data(plain, verifier->plan));
    struct matcher matcher = {verifier, plain, verifier->plan, .pieces = &verifier->pieces};
    TRY(ALLOCATE(&matcher.tilings, plain->instructions.count));
    const cldag_status status = match_all(&matcher);
    for (size_t i = 0; i < plain->instructions.count; i++)
        region_map_free(&matcher.tilings[i].covered);
    free(matcher.tilings);
    return status;
}
