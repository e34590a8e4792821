/* No race. Steps are numbered from 1 in serial order, and a step's clock gives, for each lane in
 * use, the last step there that lane order and waits put before it. Only the clock of an
 * instruction's latest execution is remembered: its lane puts the earlier ones before that. */
#include "plan/verify/checks.h"

#include <string.h>

struct use {
    const struct access *access;
    uint32_t instruction, step;
    uint32_t previous; /* on its trail, or NO_INDEX */
};

/* The uses of some memory by one lane, the latest first. */
struct trail {
    uint32_t hand, latest;
};
typedef ARRAY(struct trail) trail_list;

/* An instruction's latest execution. */
struct tick {
    uint32_t hand; /* its lane's place in a clock */
    uint32_t step; /* or 0 */
};

struct order {
    const struct verifier *verifier;
    const struct plan *plan;
    uint32_t hand_count;
    uint32_t *hands;    /* for each lane, from 1; 0 if it is unused */
    struct tick *ticks; /* for each instruction */
    uint32_t *clocks;   /* the same, and a spare one; zeros before any execution */
    uint32_t *latest;   /* for each hand, its lane's instruction, or NO_INDEX */
    uint32_t barrier;   /* the latest join, or NO_INDEX */
    ARRAY(struct use) uses;
    trail_list *trails; /* for each store, and then one for all host stores, which may overlap */
    ARRAY(uint32_t) touchy; /* the launches of kernels that overlap only if they are alike */
};

static trail_list *trails_of(const struct order *order, uint32_t index)
{
    const struct store *const store = &order->plan->stores.items[index];
    if (store->kind == STORE_HOST)
        return &order->trails[order->plan->stores.count];
    return &order->trails[store->kind == STORE_WINDOW ? store->arena : index];
}

static uint32_t *clock_of(const struct order *order, size_t instruction)
{
    return order->clocks + instruction * order->hand_count;
}

/* Whether the latest execution of `earlier`, if there is one, is done by the time of `clock`. */
static bool is_done_by(const struct order *order, uint32_t earlier, const uint32_t *clock)
{
    return earlier == NO_INDEX || order->ticks[earlier].step <= clock[order->ticks[earlier].hand];
}

bool share_host_bytes(const struct plan *plan, const struct access *a, const struct access *b)
{
    const struct store *const one = &plan->stores.items[a->store];
    const struct store *const other = &plan->stores.items[b->store];
    if (one->host == other->host && memcmp(&one->view, &other->view, sizeof one->view) == 0)
        return box_overlaps(&a->box, &b->box);
    const struct byte_range first = bytes_on_host(plan, a);
    const struct byte_range second = bytes_on_host(plan, b);
    return (uintptr_t)one->host + first.begin < (uintptr_t)other->host + second.end &&
           (uintptr_t)other->host + second.begin < (uintptr_t)one->host + first.end;
}

/* The accesses are on one list of trails. */
static bool conflict(const struct order *order, const struct access *a, const struct access *b)
{
    if (!a->writes && !b->writes)
        return false;
    const struct store *const store = &order->plan->stores.items[a->store];
    if (store->kind == STORE_HOST)
        return share_host_bytes(order->plan, a, b);
    const struct device *const device = &order->verifier->machine->devices[store->device];
    if (is_dense(store) || !(store_is_on_host(store) || device->lanes_share_allocations))
        return true;
    return a->store == b->store ? box_overlaps(&a->box, &b->box)
                                : windows_overlap(store, &order->plan->stores.items[b->store]);
}

static void merge_clock(const struct order *order, uint32_t *clock, uint32_t instruction)
{
    const uint32_t *const other = clock_of(order, instruction);
    for (uint32_t hand = 0; hand < order->hand_count; hand++)
        if (clock[hand] < other[hand])
            clock[hand] = other[hand];
}

static void merge_waits(const struct order *order, uint32_t *clock,
                        const struct instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->wait_count; i++)
        merge_clock(order, clock,
                    order->plan->waits.items[instruction->first_wait + i].instruction);
}

/* The clock of the instruction's previous execution is no later than its lane's, so it can stay. */
static void advance(struct order *order, uint32_t index, uint32_t step)
{
    struct tick *const tick = &order->ticks[index];
    uint32_t *const clock = clock_of(order, index);
    if (order->latest[tick->hand] != NO_INDEX)
        merge_clock(order, clock, order->latest[tick->hand]);
    merge_waits(order, clock, &order->plan->instructions.items[index]);
    clock[tick->hand] = tick->step = step;
    order->latest[tick->hand] = index;
}

static cldag_status check_barriers(struct order *order, uint32_t index)
{
    const struct instruction *const instruction = &order->plan->instructions.items[index];
    const uint32_t *const clock = clock_of(order, index);
    if (instruction->operation != OP_MARK && !is_done_by(order, order->barrier, clock))
        return FAULT("instruction %u may run before the barrier %u", index, order->barrier);
    if (!is_join(order->plan, instruction))
        return CLDAG_OK;
    for (uint32_t hand = 0; hand < order->hand_count; hand++)
        if (!is_done_by(order, order->latest[hand], clock))
            return FAULT("instruction %u may run after the barrier %u", order->latest[hand], index);
    order->barrier = index;
    return CLDAG_OK;
}

static cldag_status check_races(const struct order *order, uint32_t index,
                                const struct access *access, const uint32_t *clock)
{
    const trail_list *const trails = trails_of(order, access->store);
    ARRAY_EACH (const struct trail, trail, trails)
        for (uint32_t at = trail->latest; at < order->uses.count;
             at = order->uses.items[at].previous) {
            const struct use *const use = &order->uses.items[at];
            if (use->step <= clock[trail->hand])
                break;
            if (conflict(order, use->access, access))
                return FAULT("instruction %u races with %u%s on store %u", index, use->instruction,
                             use->instruction > index ? " of an earlier pass" : "", access->store);
        }
    return CLDAG_OK;
}

static cldag_status add_use(struct order *order, uint32_t index, const struct access *access)
{
    const struct tick tick = order->ticks[index];
    trail_list *const trails = trails_of(order, access->store);
    size_t at = 0;
    while (at < trails->count && trails->items[at].hand != tick.hand)
        at++;
    if (at == trails->count)
        TRY(ARRAY_PUSH(trails, (struct trail){tick.hand, NO_INDEX}));
    const struct use use = {access, index, tick.step, trails->items[at].latest};
    trails->items[at].latest = (uint32_t)order->uses.count;
    return ARRAY_PUSH(&order->uses, use);
}

/* The host reads a launch's values from mirrors as it submits it. By then it has held the launch
 * for its own waits, but the lane may be far behind. */
static cldag_status check_values(const struct order *order, uint32_t index)
{
    const struct instruction *const instruction = &order->plan->instructions.items[index];
    ARRAY_EACH (const struct access, access, &order->verifier->accesses[index]) {
        if (instruction->operation != OP_LAUNCH ||
            order->plan->stores.items[access->store].kind != STORE_MIRROR)
            continue;
        uint32_t *const submission = clock_of(order, order->plan->instructions.count);
        memset(submission, 0, order->hand_count * sizeof *submission);
        merge_waits(order, submission, instruction);
        TRY(check_races(order, index, access, submission));
    }
    return CLDAG_OK;
}

static bool is_touchy(const struct order *order, const struct instruction *instruction)
{
    return instruction->operation == OP_LAUNCH &&
           order->plan->tasks.items[instruction->task].kernel &&
           order->verifier->machine->devices[lane_device(instruction->lane)].overlaps_only_alike;
}

static bool may_overlap(const struct plan *plan, const struct instruction *a,
                        const struct instruction *b)
{
    const struct task *const one = &plan->tasks.items[a->task];
    const struct task *const other = &plan->tasks.items[b->task];
    if (a->merge || b->merge) /* their kernels are not the user's, and might be equal */
        return lane_device(a->lane) != lane_device(b->lane) || !a->merge || !b->merge;
    return lane_device(a->lane) != lane_device(b->lane) || one->kernel != other->kernel ||
           (box_equal(&a->box, &b->box) && box_equal(one->range, other->range) &&
            memcmp(a->local, b->local, sizeof a->local) == 0);
}

static cldag_status check_overlaps(const struct order *order, uint32_t index)
{
    const struct instruction *const code = order->plan->instructions.items;
    if (is_touchy(order, &code[index]))
        ARRAY_EACH (const uint32_t, other, &order->touchy)
            if (!is_done_by(order, *other, clock_of(order, index)) &&
                !may_overlap(order->plan, &code[index], &code[*other]))
                return FAULT("instruction %u may overlap %u, an unlike launch of its kernel", index,
                             *other);
    return CLDAG_OK;
}

/* A plan shows the user's explicit edges only by its waits, so the plain one's must stay. */
static cldag_status check_explicit_edges(const struct order *order, uint32_t index)
{
    const struct pieces *const pieces = &order->verifier->pieces;
    if (!pieces->plain || pieces->origins[index] == NO_INDEX)
        return CLDAG_OK;
    const struct plan *const plain = pieces->plain->plan;
    const struct instruction *const origin = &plain->instructions.items[pieces->origins[index]];
    for (uint32_t i = 0; i < origin->wait_count; i++) {
        const struct wait *const wait = &plain->waits.items[origin->first_wait + i];
        if (wait->cause == CAUSE_EXPLICIT)
            PIECES_EACH (piece, pieces, wait->instruction)
                if (!is_done_by(order, piece, clock_of(order, index)))
                    return FAULT("instruction %u has lost its explicit edge from %u", index, piece);
    }
    return CLDAG_OK;
}

static cldag_status number_lanes(struct order *order)
{
    const struct plan *const plan = order->plan;
    TRY(ALLOCATE(&order->hands, plan_lane_count(plan)));
    TRY(ALLOCATE(&order->ticks, plan->instructions.count));
    for (uint32_t i = 0; i < plan->instructions.count; i++) {
        const struct instruction *const instruction = &plan->instructions.items[i];
        if (is_loop_marker(instruction))
            continue;
        if (order->hands[instruction->lane] == 0)
            order->hands[instruction->lane] = ++order->hand_count;
        order->ticks[i].hand = order->hands[instruction->lane] - 1;
        if (is_touchy(order, instruction))
            TRY(ARRAY_PUSH(&order->touchy, i));
    }
    return CLDAG_OK;
}

static cldag_status follow_steps(struct order *order)
{
    const struct verifier *const verifier = order->verifier;
    TRY(number_lanes(order));
    TRY(ALLOCATE(&order->clocks, (order->plan->instructions.count + 1) * order->hand_count));
    TRY(ALLOCATE(&order->latest, order->hand_count));
    for (uint32_t hand = 0; hand < order->hand_count; hand++)
        order->latest[hand] = NO_INDEX;
    for (uint32_t step = 0; step < verifier->steps.count; step++) {
        const uint32_t index = verifier->steps.items[step];
        if (is_loop_marker(&order->plan->instructions.items[index]))
            continue;
        TRY(check_values(order, index));
        advance(order, index, step + 1);
        ARRAY_EACH (const struct access, access, &verifier->accesses[index]) {
            TRY(check_races(order, index, access, clock_of(order, index)));
            TRY(add_use(order, index, access));
        }
        TRY(check_barriers(order, index));
        TRY(check_overlaps(order, index));
        TRY(check_explicit_edges(order, index));
    }
    return CLDAG_OK;
}

cldag_status verify_order(const struct verifier *verifier)
{
    const struct plan *const plan = verifier->plan;
    struct order order = {.verifier = verifier, .plan = plan, .barrier = NO_INDEX};
    TRY(ALLOCATE(&order.trails, plan->stores.count + 1));
    const cldag_status status = follow_steps(&order);
    for (size_t i = 0; i <= plan->stores.count; i++)
        ARRAY_FREE(&order.trails[i]);
    free(order.trails);
    ARRAY_FREE(&order.uses);
    free(order.hands);
    free(order.ticks);
    free(order.clocks);
    free(order.latest);
    ARRAY_FREE(&order.touchy);
    return status;
}
