/* A lowered plan computes what the plain one does. From one loop marker to the next, the plain plan
 * runs first, with each instruction done as its pieces, and notes which version of each element
 * they see. Then the lowered plan runs, and its pieces must see the same. */
#include "plan/verify/checks.h"

#include <inttypes.h>

/* Version 0 is garbage, and each of the plain plan's stores starts with one of its own. Later ones
 * are numbered in the order that the plain plan writes them. */
struct holding {
    struct region_map plain, lowered;
    const struct instruction *filled_by; /* of lowered scratch or staging */
};

struct sight {
    const struct access *access;
    struct region region;
};

/* A piece's latest execution in the plain plan. */
struct record {
    uint64_t version;
    size_t first_sight, end_sight;
};

struct likeness {
    const struct verifier *verifier;
    const struct plan *plan;
    struct holding *holdings; /* for each store */
    struct record *records;   /* for each lowered instruction */
    ARRAY(struct sight) sights;
    ARRAY(uint32_t) live; /* the windows that hold something */
    uint64_t last_version;
    struct region_map found;
    region_list outer, inner;
};

static bool is_users(const struct likeness *likeness, const struct access *access)
{
    return likeness->plan->stores.items[access->store].kind == STORE_HOST;
}

static cldag_status differs(const struct box *box, uint32_t buffer)
{
    return FAULT("element [%" PRId64 "][%" PRId64 "][%" PRId64
                 "] of buffer %u is not as in the plain plan",
                 box->begin[0], box->begin[1], box->begin[2], buffer);
}

/* ---- The plain plan ---- */

static struct region_map *plain_map(const struct likeness *likeness,
                                    const struct instruction *origin, const struct access *access)
{
    const struct store *const store = &likeness->plan->stores.items[access->store];
    uint32_t index = access->store;
    if (origin->operation == OP_COPY)
        index = access->writes ? origin->to : origin->from;
    else if (store->kind == STORE_WINDOW)
        index = plan_slab(likeness->plan, store->buffer, store->device);
    return &likeness->holdings[index].plain;
}

static bool accumulates(const struct plan *plan, const struct instruction *origin,
                        const struct access *access)
{
    return origin->operation == OP_LAUNCH &&
           plan_argument(plan, &plan->tasks.items[origin->task], access->position)->accumulates;
}

/* Versions above `before` are by earlier pieces of this execution of `origin`. */
static cldag_status record_piece(struct likeness *likeness, const struct instruction *origin,
                                 uint32_t piece, uint64_t before)
{
    const access_list *const accesses = &likeness->verifier->accesses[piece];
    struct record *const record = &likeness->records[piece];
    record->version = ++likeness->last_version;
    record->first_sight = likeness->sights.count;
    ARRAY_EACH (const struct access, access, accesses) {
        const struct region_map *const map = plain_map(likeness, origin, access);
        REQUIRE(!access->writes || accumulates(likeness->plan, origin, access) ||
                    region_map_max(map, &access->box) <= before,
                piece, "writes the same elements as an earlier piece");
        if (access->discards || is_users(likeness, access))
            continue;
        TRY(region_map_list(map, &access->box, &likeness->outer));
        ARRAY_EACH (const struct region, region, &likeness->outer)
            TRY(ARRAY_PUSH(&likeness->sights, (struct sight){access, *region}));
    }
    record->end_sight = likeness->sights.count;
    ARRAY_EACH (const struct access, access, accesses)
        if (access->writes)
            TRY(region_map_set(plain_map(likeness, origin, access), &access->box, record->version));
    return CLDAG_OK;
}

static cldag_status follow_plain(struct likeness *likeness, uint32_t index)
{
    const struct pieces *const pieces = &likeness->verifier->pieces;
    const struct instruction *const origin = &pieces->plain->plan->instructions.items[index];
    if (origin->operation == OP_COPY && pieces->firsts[index] == NO_INDEX)
        return region_map_paste(&likeness->holdings[origin->to].plain,
                                &likeness->holdings[origin->from].plain, &origin->box);
    const uint64_t before = likeness->last_version;
    PIECES_EACH (piece, pieces, index)
        TRY(record_piece(likeness, origin, piece, before));
    return CLDAG_OK;
}

/* ---- The lowered plan ---- */

static cldag_status occupy_bytes(struct likeness *likeness, uint32_t window)
{
    const struct store *const stores = likeness->plan->stores.items;
    size_t kept = 0;
    for (size_t i = 0; i < likeness->live.count; i++) {
        const uint32_t other = likeness->live.items[i];
        if (other != window && windows_overlap(&stores[other], &stores[window]))
            region_map_free(&likeness->holdings[other].lowered);
        else if (other != window)
            likeness->live.items[kept++] = other;
    }
    likeness->live.count = kept;
    return ARRAY_PUSH(&likeness->live, window);
}

static cldag_status follow_access(struct likeness *likeness, const struct instruction *instruction,
                                  const struct access *access)
{
    const struct store *const store = &likeness->plan->stores.items[access->store];
    const struct instruction **const fill = &likeness->holdings[access->store].filled_by;
    if (store->kind == STORE_WINDOW && access->writes)
        return occupy_bytes(likeness, access->store);
    if (is_dense(store) && access->writes)
        *fill = instruction;
    if (is_dense(store) &&
        !(*fill && (*fill)->buffer == access->buffer && box_equal(&(*fill)->box, &access->box)))
        return FAULT("store %u was not last filled with this buffer and box", access->store);
    return CLDAG_OK;
}

static cldag_status follow_piece(struct likeness *likeness, uint32_t index)
{
    const struct record *const record = &likeness->records[index];
    for (size_t i = record->first_sight; i < record->end_sight; i++) {
        const struct sight *const sight = &likeness->sights.items[i];
        TRY(region_map_list(&likeness->holdings[sight->access->store].lowered, &sight->region.box,
                            &likeness->outer));
        ARRAY_EACH (const struct region, region, &likeness->outer)
            if (region->value != sight->region.value)
                return differs(&region->box, sight->access->buffer);
    }
    ARRAY_EACH (const struct access, access, &likeness->verifier->accesses[index])
        if (access->writes)
            TRY(region_map_set(&likeness->holdings[access->store].lowered, &access->box,
                               record->version));
    return CLDAG_OK;
}

static cldag_status follow_lowered(struct likeness *likeness, uint32_t index)
{
    const struct instruction *const instruction = &likeness->plan->instructions.items[index];
    ARRAY_EACH (const struct access, access, &likeness->verifier->accesses[index])
        TRY(follow_access(likeness, instruction, access));
    if (likeness->verifier->pieces.origins[index] != NO_INDEX)
        return follow_piece(likeness, index);
    if (instruction->operation != OP_COPY)
        return CLDAG_OK;
    return region_map_paste(&likeness->holdings[instruction->to].lowered,
                            &likeness->holdings[instruction->from].lowered, &instruction->box);
}

/* ---- Both ---- */

/* Marks in `found` the elements that the lowered `holder` has as the plain `store` does. */
static cldag_status find_alike(struct likeness *likeness, uint32_t store, uint32_t holder,
                               const struct box *extent)
{
    TRY(region_map_list(&likeness->holdings[holder].lowered, extent, &likeness->outer));
    ARRAY_EACH (const struct region, held, &likeness->outer) {
        TRY(region_map_list(&likeness->holdings[store].plain, &held->box, &likeness->inner));
        ARRAY_EACH (const struct region, wanted, &likeness->inner)
            if (wanted->value == held->value)
                TRY(region_map_set(&likeness->found, &wanted->box, 1));
    }
    return CLDAG_OK;
}

/* Until the plan ends, a live window may stand in for its slab. */
static cldag_status compare_store(struct likeness *likeness, uint32_t index, bool is_end)
{
    const struct plan *const plan = likeness->plan;
    const struct store *const store = &plan->stores.items[index];
    const struct holding *const holding = &likeness->holdings[index];
    if ((store->kind != STORE_SLAB && store->kind != STORE_MIRROR) ||
        plan->buffers.items[store->buffer].is_temporary ||
        region_map_equal(&holding->plain, &holding->lowered))
        return CLDAG_OK;
    const struct box *const extent = &plan->buffers.items[store->buffer].extent;
    region_map_free(&likeness->found);
    TRY(find_alike(likeness, index, index, extent));
    ARRAY_EACH (const uint32_t, live, &likeness->live) {
        const struct store *const window = &plan->stores.items[*live];
        if (!is_end && plan_slab(plan, window->buffer, window->device) == index)
            TRY(find_alike(likeness, index, *live, extent));
    }
    TRY(region_map_list(&likeness->found, extent, &likeness->outer));
    ARRAY_EACH (const struct region, region, &likeness->outer)
        if (region->value == 0)
            return differs(&region->box, store->buffer);
    return CLDAG_OK;
}

/* Follows one plan's steps from `*step` to just past its next loop marker, or its end. */
static cldag_status follow_stretch(struct likeness *likeness, const struct verifier *verifier,
                                   size_t *step)
{
    const bool is_plain = verifier != likeness->verifier;
    while (++*step <= verifier->steps.count) {
        const uint32_t index = verifier->steps.items[*step - 1];
        if (is_loop_marker(&verifier->plan->instructions.items[index]))
            break;
        const cldag_status status = (is_plain ? follow_plain : follow_lowered)(likeness, index);
        if (status != CLDAG_OK) {
            error_prefix("%sinstruction %u", is_plain ? "the plain " : "", index);
            return status;
        }
    }
    return CLDAG_OK;
}

static cldag_status compare_stores(struct likeness *likeness, size_t step)
{
    const struct verifier *const verifier = likeness->verifier;
    const bool is_end = step > verifier->steps.count;
    for (uint32_t i = 0; i < verifier->pieces.plain->plan->stores.count; i++) {
        const cldag_status status = compare_store(likeness, i, is_end);
        if (status == CLDAG_OK)
            continue;
        if (is_end)
            error_prefix("store %u at the end", i);
        else
            error_prefix("store %u at instruction %u", i, verifier->steps.items[step - 1]);
        return status;
    }
    return CLDAG_OK;
}

static cldag_status follow_both(struct likeness *likeness)
{
    const struct verifier *const plain = likeness->verifier->pieces.plain;
    TRY(ALLOCATE(&likeness->records, likeness->plan->instructions.count));
    for (uint32_t i = 0; i < plain->plan->stores.count; i++) {
        const struct store *const store = &plain->plan->stores.items[i];
        struct holding *const holding = &likeness->holdings[i];
        if (!is_dense(store))
            TRY(region_map_set(&holding->plain, &plain->plan->buffers.items[store->buffer].extent,
                               ++likeness->last_version));
        TRY(region_map_copy(&holding->lowered, &holding->plain));
    }
    for (size_t plain_step = 0, step = 0; step <= likeness->verifier->steps.count;) {
        likeness->sights.count = 0;
        TRY(follow_stretch(likeness, plain, &plain_step));
        TRY(follow_stretch(likeness, likeness->verifier, &step));
        TRY(compare_stores(likeness, step));
    }
    return CLDAG_OK;
}

cldag_status verify_likeness(const struct verifier *verifier)
{
    struct likeness likeness = {.verifier = verifier, .plan = verifier->plan};
    TRY(ALLOCATE(&likeness.holdings, verifier->plan->stores.count));
    const cldag_status status = follow_both(&likeness);
    for (size_t i = 0; i < verifier->plan->stores.count; i++) {
        region_map_free(&likeness.holdings[i].plain);
        region_map_free(&likeness.holdings[i].lowered);
    }
    free(likeness.holdings);
    free(likeness.records);
    ARRAY_FREE(&likeness.sights);
    ARRAY_FREE(&likeness.live);
    region_map_free(&likeness.found);
    ARRAY_FREE(&likeness.outer);
    ARRAY_FREE(&likeness.inner);
    return status;
}
