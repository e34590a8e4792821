/* No race. Steps are numbered from 1 in serial order, and a step's clock gives, for each lane, the
 * last step there that lane order and waits put before it. Only an instruction's latest execution
 * is remembered: its lane puts the earlier ones before that. */
#include "plan/verify_checks.h"

#include <string.h>

struct clock {
    uint32_t step[LANE_LIMIT];
};

struct use {
    uint32_t instruction, lane;
    const struct access *access;
};
typedef ARRAY(struct use) use_list;

struct order {
    const struct verifier *verifier;
    const struct plan *plan;
    uint32_t lane_count;
    uint32_t *steps;      /* for each instruction, of its latest execution, or 0 */
    struct clock *clocks; /* for each instruction, of its latest execution; zeros before any */
    uint32_t latest[LANE_LIMIT]; /* each lane's instruction, or NO_INDEX */
    uint32_t barrier;            /* the latest join, or NO_INDEX */
    use_list *uses; /* for each store, and then one list for all host stores, which may overlap */
};

static use_list *uses_of(const struct order *order, uint32_t store)
{
    const bool is_host = order->plan->stores.items[store].kind == STORE_HOST;
    return &order->uses[is_host ? order->plan->stores.count : store];
}

/* Whether the latest execution of `earlier`, if there is one, is done by the time of `clock`. */
static bool is_done_by(const struct order *order, uint32_t earlier, const struct clock *clock)
{
    if (earlier == NO_INDEX)
        return true;
    const uint32_t lane = order->plan->instructions.items[earlier].lane;
    return order->steps[earlier] <= clock->step[lane];
}

bool share_host_bytes(const struct plan *plan, const struct access *a, const struct access *b)
{
    const struct store *const one = &plan->stores.items[a->store];
    const struct store *const other = &plan->stores.items[b->store];
    if (one->host == other->host && memcmp(&one->view, &other->view, sizeof one->view) == 0)
        return box_overlaps(&a->box, &b->box);
    const struct byte_span first = bytes_on_host(plan, a);
    const struct byte_span second = bytes_on_host(plan, b);
    return (uintptr_t)one->host + first.begin < (uintptr_t)other->host + second.end &&
           (uintptr_t)other->host + second.begin < (uintptr_t)one->host + first.end;
}

/* The accesses are to one store, or to two host stores. */
static bool conflict(const struct order *order, const struct access *a, const struct access *b)
{
    if (!a->writes && !b->writes)
        return false;
    const struct store *const store = &order->plan->stores.items[a->store];
    if (store->kind == STORE_HOST)
        return share_host_bytes(order->plan, a, b);
    const bool has_independent_elements =
        store->kind == STORE_MIRROR ||
        (store->kind == STORE_SLAB &&
         order->verifier->machine->devices[store->device].lanes_share_allocations);
    return !has_independent_elements || box_overlaps(&a->box, &b->box);
}

static void merge_clock(const struct order *order, struct clock *clock, uint32_t instruction)
{
    const struct clock *const other = &order->clocks[instruction];
    for (uint32_t lane = 0; lane < order->lane_count; lane++)
        if (clock->step[lane] < other->step[lane])
            clock->step[lane] = other->step[lane];
}

static void merge_waits(const struct order *order, struct clock *clock,
                        const struct instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->wait_count; i++)
        merge_clock(order, clock,
                    order->plan->waits.items[instruction->first_wait + i].instruction);
}

/* The clock of the instruction's previous execution is no later than its lane's, so it can stay. */
static void advance(struct order *order, uint32_t index, uint32_t step)
{
    const struct instruction *const instruction = &order->plan->instructions.items[index];
    struct clock *const clock = &order->clocks[index];
    if (order->latest[instruction->lane] != NO_INDEX)
        merge_clock(order, clock, order->latest[instruction->lane]);
    merge_waits(order, clock, instruction);
    clock->step[instruction->lane] = order->steps[index] = step;
    order->latest[instruction->lane] = index;
}

static cldag_status check_barriers(struct order *order, uint32_t index)
{
    const struct instruction *const instruction = &order->plan->instructions.items[index];
    if (instruction->operation != OP_MARK &&
        !is_done_by(order, order->barrier, &order->clocks[index]))
        return FAULT("instruction %u may run before the barrier %u", index, order->barrier);
    if (instruction->operation != OP_BARRIER ||
        order->plan->tasks.items[instruction->task].kind != TASK_BARRIER)
        return CLDAG_OK;
    for (uint32_t lane = 0; lane < order->lane_count; lane++)
        if (!is_done_by(order, order->latest[lane], &order->clocks[index]))
            return FAULT("instruction %u may run after the barrier %u", order->latest[lane], index);
    order->barrier = index;
    return CLDAG_OK;
}

static cldag_status check_races(const struct order *order, uint32_t index,
                                const struct access *access, const struct clock *clock)
{
    const use_list uses = *uses_of(order, access->store);
    ARRAY_EACH (const struct use, use, &uses)
        if (order->steps[use->instruction] > clock->step[use->lane] &&
            conflict(order, use->access, access))
            return FAULT("instruction %u races with %u%s on store %u", index, use->instruction,
                         use->instruction > index ? " of an earlier pass" : "", access->store);
    return CLDAG_OK;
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
        struct clock submission = {0};
        merge_waits(order, &submission, instruction);
        TRY(check_races(order, index, access, &submission));
    }
    return CLDAG_OK;
}

static cldag_status follow_steps(struct order *order)
{
    const struct verifier *const verifier = order->verifier;
    const struct plan *const plan = order->plan;
    TRY(ALLOCATE(&order->steps, plan->instructions.count));
    TRY(ALLOCATE(&order->clocks, plan->instructions.count));
    for (uint32_t lane = 0; lane < order->lane_count; lane++)
        order->latest[lane] = NO_INDEX;
    for (uint32_t i = 0; i < plan->instructions.count; i++)
        ARRAY_EACH (const struct access, access, &verifier->accesses[i]) {
            use_list *const uses = uses_of(order, access->store);
            TRY(ARRAY_PUSH(uses, (struct use){i, plan->instructions.items[i].lane, access}));
        }
    for (uint32_t step = 0; step < verifier->steps.count; step++) {
        const uint32_t index = verifier->steps.items[step];
        TRY(check_values(order, index));
        advance(order, index, step + 1);
        ARRAY_EACH (const struct access, access, &verifier->accesses[index])
            TRY(check_races(order, index, access, &order->clocks[index]));
        TRY(check_barriers(order, index));
    }
    return CLDAG_OK;
}

cldag_status verify_order(const struct verifier *verifier)
{
    const struct plan *const plan = verifier->plan;
    struct order order = {.verifier = verifier,
                          .plan = plan,
                          .lane_count = plan->device_count * LANES_PER_DEVICE,
                          .barrier = NO_INDEX};
    TRY(ALLOCATE(&order.uses, plan->stores.count + 1));
    const cldag_status status = follow_steps(&order);
    for (size_t i = 0; i <= plan->stores.count; i++)
        ARRAY_FREE(&order.uses[i]);
    free(order.uses);
    free(order.steps);
    free(order.clocks);
    return status;
}
