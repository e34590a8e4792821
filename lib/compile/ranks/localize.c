/* Makes this rank's plan out of the plain one, which is written as if one process had all devices.
 *
 * Each rank has its own instance of every store in host memory. So a relay gets a message from the
 * sender's staging to the receiver's, and a download one to each other rank that wants it. Every
 * rank does its own tests and host functions. No wait crosses between ranks: only messages order
 * them. The later passes keep those in the order that they have here, which is why they match. */
#include "compile/instruction.h"
#include "geometry/blocks.h"

enum { PARCEL_BYTES = 4 << 20, SLOTS = 4 };

/* Staging for downloads that go to, or come from, other ranks. */
struct ring {
    uint32_t stores[SLOTS]; /* plus one; 0 until needed */
    uint32_t turn;
};

struct localizer {
    struct compiler *compiler;
    struct plan *plan;
    const struct machine *machine;
    uint32_t *homes;    /* each rank's first device, for what any of its devices could do */
    uint32_t *readers;  /* for each store that is staging, the device that copies from it */
    struct ring *rings; /* for each device, to send and to receive */
    const struct instruction *current;
};

static uint32_t rank_of(const struct localizer *localizer, uint32_t device)
{
    return localizer->machine->devices[device].rank;
}

static uint32_t own_home(const struct localizer *localizer)
{
    return localizer->homes[localizer->machine->rank];
}

static cldag_status add(const struct localizer *localizer, struct instruction instruction)
{
    instruction.task = localizer->current->task;
    return append_instruction(localizer->plan, &instruction);
}

static cldag_status add_at_home(const struct localizer *localizer)
{
    struct instruction moved = *localizer->current;
    moved.lane = lane_of(own_home(localizer), moved.lane % LANES_PER_DEVICE);
    return add(localizer, moved);
}

/* Adds this rank's half, if any, of a message with the buffer and the box of `contents`. */
static cldag_status add_message(const struct localizer *localizer, struct instruction contents,
                                uint32_t staging, uint32_t from, uint32_t to)
{
    const bool sends = machine_owns(localizer->machine, from);
    if (!sends && !machine_owns(localizer->machine, to))
        return CLDAG_OK;
    if (staging != NO_INDEX)
        localizer->plan->stores.items[staging].device = sends ? from : to;
    struct instruction message = {.operation = sends ? OP_SEND : OP_RECEIVE,
                                  .lane =
                                      sends ? lane_of(from, LANE_SEND) : lane_of(to, LANE_RECEIVE),
                                  .buffer = contents.buffer,
                                  .box = contents.box};
    message.from = sends ? staging : from;
    message.to = sends ? to : staging;
    return add(localizer, message);
}

/* A node that is pinned, or lies in a loop that is, has to do with one rank's host memory. */
static bool is_wanted_by(const struct localizer *localizer, uint32_t rank)
{
    const struct task_notes *const notes =
        &localizer->compiler->notes.items[localizer->current->task];
    return notes->pin == NOT_PINNED || notes->feeds_test || rank_of(localizer, notes->pin) == rank;
}

static cldag_status take_staging(const struct localizer *localizer, uint32_t device, bool receives,
                                 const struct instruction *parcel, uint32_t *store)
{
    struct plan *const plan = localizer->plan;
    struct ring *const ring = &localizer->rings[2 * (size_t)device + receives];
    uint32_t *const slot = &ring->stores[ring->turn++ % SLOTS];
    if (*slot == 0) {
        TRY(ARRAY_PUSH(&plan->stores, (struct store){.kind = STORE_STAGING,
                                                     .is_pinned = !receives,
                                                     .buffer = NO_INDEX,
                                                     .device = device}));
        *slot = (uint32_t)plan->stores.count;
    }
    *store = *slot - 1;
    size_t *const bytes = &plan->stores.items[*store].bytes;
    *bytes = max_size(*bytes, (size_t)plan_box_bytes(plan, parcel->buffer, &parcel->box));
    return CLDAG_OK;
}

static cldag_status send_parcel(const struct localizer *localizer, struct instruction parcel)
{
    const uint32_t device = lane_device(parcel.lane);
    bool is_staged = false;
    for (uint32_t rank = 0; rank < localizer->machine->rank_count; rank++) {
        if (rank == localizer->machine->rank || !is_wanted_by(localizer, rank))
            continue;
        if (!is_staged) {
            TRY(take_staging(localizer, device, false, &parcel, &parcel.to));
            TRY(add(localizer, parcel));
        }
        is_staged = true;
        TRY(add_message(localizer, parcel, parcel.to, device, localizer->homes[rank]));
    }
    return CLDAG_OK;
}

static cldag_status receive_parcel(const struct localizer *localizer, struct instruction parcel)
{
    const uint32_t home = own_home(localizer);
    TRY(take_staging(localizer, home, true, &parcel, &parcel.from));
    TRY(add_message(localizer, parcel, parcel.from, lane_device(parcel.lane), home));
    parcel.lane = lane_of(home, LANE_CONTROL);
    return add(localizer, parcel);
}

static cldag_status add_download(const struct localizer *localizer)
{
    struct instruction copy = *localizer->current;
    const bool holds = machine_owns(localizer->machine, lane_device(copy.lane));
    const bool wants = is_wanted_by(localizer, localizer->machine->rank);
    const struct blocks blocks =
        blocks_of(&copy.box,
                  PARCEL_BYTES / (int64_t)localizer->plan->buffers.items[copy.buffer].element_size);
    for (int64_t i = 0; (holds || wants) && i < blocks.count; i++) {
        copy.box = blocks_at(&blocks, i);
        TRY(holds ? send_parcel(localizer, copy) : receive_parcel(localizer, copy));
    }
    return holds && wants ? add(localizer, *localizer->current) : CLDAG_OK;
}

static cldag_status add_copy_or_relay(const struct localizer *localizer)
{
    const struct instruction *const copy = localizer->current;
    const uint32_t device = lane_device(copy->lane);
    const enum store_kind target = localizer->plan->stores.items[copy->to].kind;
    if (target == STORE_HOST || target == STORE_MIRROR)
        return add_download(localizer);
    if (machine_owns(localizer->machine, device))
        TRY(add(localizer, *copy));
    const uint32_t reader = localizer->readers[copy->to];
    return target == STORE_STAGING && rank_of(localizer, reader) != rank_of(localizer, device)
               ? add_message(localizer, *copy, copy->to, device, reader)
               : CLDAG_OK;
}

/* Each instruction of a barrier node is a join. Empty messages go to the first rank and back. */
static cldag_status add_barrier(const struct localizer *localizer)
{
    const uint32_t *const homes = localizer->homes;
    const struct instruction empty = {.buffer = NO_INDEX};
    TRY(add_at_home(localizer));
    if (localizer->plan->tasks.items[localizer->current->task].kind != TASK_BARRIER)
        return CLDAG_OK;
    for (uint32_t rank = 1; rank < localizer->machine->rank_count; rank++)
        TRY(add_message(localizer, empty, NO_INDEX, homes[rank], homes[0]));
    for (uint32_t rank = 1; rank < localizer->machine->rank_count; rank++)
        TRY(add_message(localizer, empty, NO_INDEX, homes[0], homes[rank]));
    return CLDAG_OK;
}

static cldag_status add_own_share(const struct localizer *localizer)
{
    const struct instruction *const instruction = localizer->current;
    const bool is_wanted = is_wanted_by(localizer, localizer->machine->rank);
    switch (instruction->operation) {
    case OP_COPY:
        return add_copy_or_relay(localizer);
    case OP_LAUNCH:
        return machine_owns(localizer->machine, lane_device(instruction->lane))
                   ? add(localizer, *instruction)
                   : CLDAG_OK;
    case OP_BARRIER:
        return add_barrier(localizer);
    case OP_TEST:
        return add_at_home(localizer);
    case OP_ZERO:
        return is_wanted ? add_at_home(localizer) : CLDAG_OK;
    case OP_CALL:
        return is_wanted ? add(localizer, *instruction) : CLDAG_OK;
    default:
        return add(localizer, *instruction);
    }
}

static bool passes_edges_on(const struct compiler *compiler, uint32_t task)
{
    for (; task != NO_INDEX; task = compiler->plan->tasks.items[task].parent)
        if (compiler->notes.items[task].is_followed && compiler->notes.items[task].after)
            return true;
    return false;
}

static cldag_status write_local(void *state, const instruction_list *old)
{
    struct localizer *const localizer = state;
    const struct instruction barrier = {.operation = OP_BARRIER,
                                        .lane = lane_of(own_home(localizer), LANE_COMPUTE)};
    ARRAY_EACH (const struct instruction, instruction, old) {
        const size_t before = localizer->plan->instructions.count;
        localizer->current = instruction;
        TRY(ARRAY_PUSH(&localizer->plan->shared_instructions, *instruction));
        TRY(add_own_share(localizer));
        if (localizer->plan->instructions.count == before && instruction->starts_task &&
            passes_edges_on(localizer->compiler, instruction->task))
            TRY(add(localizer, barrier));
    }
    return CLDAG_OK;
}

static cldag_status check_arrays(const struct plan *plan)
{
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions) {
        const struct task *const task = &plan->tasks.items[instruction->task];
        if (task->is_helper || !touches_own_array(task, instruction) ||
            plan->stores.items[task->host].host)
            continue;
        error_set(CLDAG_ERROR_ARGUMENT, "the host array is NULL, but this rank needs it; pin the "
                                        "node to a device of the rank that has the array");
        node_blame(task_node(task));
        return CLDAG_ERROR_ARGUMENT;
    }
    return CLDAG_OK;
}

static cldag_status localize_all(struct localizer *localizer)
{
    struct plan *const plan = localizer->plan;
    const struct machine *const machine = localizer->machine;
    TRY(ALLOCATE(&localizer->readers, plan->stores.count));
    TRY(ALLOCATE(&localizer->homes, machine->rank_count));
    TRY(ALLOCATE(&localizer->rings, 2 * (size_t)machine->device_count));
    for (uint32_t device = machine->device_count; device-- > 0;)
        localizer->homes[rank_of(localizer, device)] = device;
    ARRAY_EACH (const struct instruction, copy, &plan->instructions)
        if (copy->operation == OP_COPY)
            localizer->readers[copy->from] = lane_device(copy->lane);
    ARRAY_EACH (struct store, store, &plan->stores)
        if (store->kind == STORE_MIRROR)
            store->device = own_home(localizer);
    TRY(rewrite(localizer->compiler, write_local, localizer));
    TRY(check_arrays(plan));
    return plan_find_overlaps(plan, &(bool){});
}

cldag_status localize(struct compiler *compiler)
{
    struct localizer localizer = {
        .compiler = compiler, .plan = compiler->plan, .machine = compiler->machine};
    identify_plan(compiler->plan);
    const cldag_status status = localize_all(&localizer);
    free(localizer.readers);
    free(localizer.homes);
    free(localizer.rings);
    return status;
}
