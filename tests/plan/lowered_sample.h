/* A right pair of plans for one device, built by hand, for tests to spoil. A source is uploaded, a
 * loop adds it to a grid, and the grid is downloaded. The lowered plan does each in two halves: the
 * source comes through staging, and the grid is paged. Every wait of the lowered plan is needed. */
#ifndef CLDAG_TESTS_PLAN_LOWERED_SAMPLE_H
#define CLDAG_TESTS_PLAN_LOWERED_SAMPLE_H

#include "plan/hand_built.h"

enum {
    ELEMENT = 256,
    HALF = LENGTH / 2,
    HALF_BYTES = HALF * ELEMENT,
    WHOLE_BYTES = 2 * HALF_BYTES
};

/* Each buffer's slab is the store of the same number. */
enum { SOURCE, GRID, BUFFERS };
enum { INPUT = BUFFERS, OUTPUT, PLAIN_STORES };
enum { STAGING = PLAIN_STORES, ARENA, WINDOW_A, WINDOW_B, STORES };
enum { UPLOAD, REPEAT, ADD, DOWNLOAD, TASKS };
enum { OWN, NEIGHBOURS, ALL, FOOTPRINTS };
enum { PLAIN_PUT, PLAIN_LOOP, PLAIN_ADD, PLAIN_END, PLAIN_GET, PLAIN_INSTRUCTIONS };
enum {
    STAGE_A,
    PUT_A,
    STAGE_B,
    PUT_B,
    BEFORE, /* a spare */
    LOOP,
    FILL_A,
    ADD_A,
    BACK_A,
    FILL_B,
    ADD_B,
    BACK_B,
    END_LOOP,
    AFTER, /* a spare */
    GET_A,
    GET_B,
    INSTRUCTIONS
};

static const struct {
    uint32_t waiter, target;
} sample_edges[] = {{PUT_A, STAGE_A}, {STAGE_B, PUT_A}, {PUT_B, STAGE_B}, {FILL_A, BACK_A},
                    {ADD_A, FILL_A},  {BACK_A, ADD_A},  {FILL_B, BACK_B}, {ADD_B, FILL_B},
                    {BACK_B, ADD_B},  {GET_A, BACK_A},  {GET_B, BACK_B}};

/* The plans point into the arrays. */
struct sample {
    struct machine machine;
    struct device devices[1];
    struct plan plain, lowered;
    struct plan_buffer buffers[BUFFERS];
    struct store plain_stores[PLAIN_STORES], stores[STORES];
    uint32_t slabs[BUFFERS], windows[2 * BUFFERS];
    struct task tasks[TASKS];
    struct task_data data[TASKS];
    struct task_argument arguments[BUFFERS]; /* one for each */
    uint32_t argument_numbers[BUFFERS];
    struct instruction plain_code[PLAIN_INSTRUCTIONS], code[INSTRUCTIONS];
    struct wait plain_waits[PLAIN_INSTRUCTIONS * WAITS_EACH], waits[INSTRUCTIONS * WAITS_EACH];
    struct footprint *footprints[FOOTPRINTS];
    char host[BUFFERS][WHOLE_BYTES];
};

static inline struct instruction copy(uint32_t task, uint32_t lane, uint32_t from, uint32_t to,
                                      struct box box)
{
    return (struct instruction){OP_COPY,
                                .starts_task = true,
                                .lane = lane,
                                .task = task,
                                .buffer = task == UPLOAD ? SOURCE : GRID,
                                .from = from,
                                .to = to,
                                .box = box};
}

static inline void build_data(struct sample *s)
{
    const struct box whole = line(0, LENGTH);
    for (uint32_t i = 0; i < BUFFERS; i++) {
        s->buffers[i] =
            (struct plan_buffer){.extent = whole, .touched = whole, .element_size = ELEMENT};
        set_line(&s->buffers[i].layout_after, 0, LENGTH, set_bit(0));
        s->slabs[i] = i;
        s->stores[i] = (struct store){STORE_SLAB, .buffer = i, .end_row = LENGTH};
        s->stores[INPUT + i] =
            (struct store){STORE_HOST, .buffer = i, .bytes = WHOLE_BYTES, .host = s->host[i],
                           .view = array_view_of(&whole, ELEMENT)};
    }
    set_line(&s->buffers[GRID].layout_before, 0, LENGTH, set_bit(0));
    for (int i = 0; i < PLAIN_STORES; i++)
        s->plain_stores[i] = s->stores[i];
    s->stores[GRID].is_paged = true;
    s->stores[STAGING] = (struct store){STORE_STAGING, .bytes = HALF_BYTES};
    s->stores[ARENA] = (struct store){STORE_ARENA, .bytes = WHOLE_BYTES};
}

static inline void build_tasks(struct sample *s)
{
    const char *const texts[FOOTPRINTS] = {"[x]", "[x-1..x+1]", "[*]"};
    const struct footprint_scope scope = cube_scope(1, LENGTH, LENGTH);
    for (int i = 0; i < FOOTPRINTS; i++)
        ASSERT_OK(footprint_parse(texts[i], &scope, &s->footprints[i]));
    s->arguments[SOURCE] = argument(SOURCE, s->footprints[NEIGHBOURS], nullptr);
    s->arguments[GRID] = argument(GRID, s->footprints[OWN], s->footprints[OWN]);
    s->tasks[UPLOAD] = (struct task){TASK_UPLOAD, .buffer = SOURCE, .host = INPUT};
    s->tasks[REPEAT] = (struct task){TASK_REPEAT, .times = 1000};
    s->tasks[ADD] = (struct task){TASK_KERNEL, .dimensions = 1, .argument_count = BUFFERS};
    s->tasks[DOWNLOAD] = (struct task){TASK_DOWNLOAD, .buffer = GRID, .host = OUTPUT};
    for (int i = 0; i < TASKS; i++)
        s->data[i].range = scope.range;
    link_tasks(&s->plain, s->data);
}

static inline void build_plain_code(struct sample *s)
{
    struct instruction *const code = s->plain_code;
    code[PLAIN_PUT] = copy(UPLOAD, UPLOAD_0, INPUT, SOURCE, line(0, LENGTH));
    code[PLAIN_LOOP] =
        (struct instruction){OP_LOOP, .lane = NO_INDEX, .task = REPEAT, .length = 1, .times = 1000};
    code[PLAIN_ADD] =
        (struct instruction){OP_LAUNCH, .starts_task = true, .task = ADD, .box = line(0, LENGTH)};
    code[PLAIN_END] = (struct instruction){OP_END_LOOP, .lane = NO_INDEX, .task = REPEAT};
    code[PLAIN_GET] = copy(DOWNLOAD, DOWNLOAD_0, GRID, OUTPUT, line(0, LENGTH));
    serialise(&s->plain);
}

static inline void build_half(struct sample *s, uint32_t half)
{
    const struct box box = line((int64_t)half * HALF, (int64_t)(half + 1) * HALF);
    const uint32_t window = WINDOW_A + half;
    s->stores[window] = (struct store){STORE_WINDOW,
                                       .buffer = GRID,
                                       .first_row = box.begin[0],
                                       .end_row = box.end[0],
                                       .bytes = HALF_BYTES,
                                       .arena = ARENA,
                                       .offset = (size_t)half * HALF_BYTES};
    s->windows[half * BUFFERS + SOURCE] = NO_INDEX;
    s->windows[half * BUFFERS + GRID] = window;
    struct instruction *const upload = &s->code[half ? STAGE_B : STAGE_A];
    upload[0] = copy(UPLOAD, LANE_INBOUND, INPUT, STAGING, box);
    upload[1] = copy(UPLOAD, UPLOAD_0, STAGING, SOURCE, box);
    struct instruction *const body = &s->code[half ? FILL_B : FILL_A];
    body[0] = copy(ADD, UPLOAD_0, GRID, window, box);
    body[1] =
        (struct instruction){OP_LAUNCH, .task = ADD, .windows = 1 + half * BUFFERS, .box = box};
    body[2] = copy(ADD, DOWNLOAD_0, window, GRID, box);
    s->code[GET_A + half] = copy(DOWNLOAD, LANE_OUTBOUND + half, GRID, OUTPUT, box);
}

/* Leaves out the wait at index `dropped_edge` of sample_edges, unless that is NO_INDEX. */
static inline void build_lowered(struct sample *s, uint32_t dropped_edge)
{
    s->lowered = s->plain;
    s->lowered.is_lowered = true;
    POINT_AT(s->lowered.stores, s->stores);
    POINT_AT(s->lowered.instructions, s->code);
    POINT_AT(s->lowered.waits, s->waits);
    POINT_AT(s->lowered.windows, s->windows);
    build_half(s, 0);
    build_half(s, 1);
    s->code[BEFORE] = s->code[AFTER] = (struct instruction){OP_MARK, .task = REPEAT};
    s->code[LOOP] = s->plain_code[PLAIN_LOOP];
    s->code[LOOP].length = END_LOOP - LOOP - 1;
    s->code[END_LOOP] = s->plain_code[PLAIN_END];
    for (uint32_t i = 0; i < COUNT_OF(sample_edges); i++)
        if (i != dropped_edge)
            add_wait(&s->lowered, sample_edges[i].waiter, sample_edges[i].target);
}

static inline void sample_build(struct sample *s, uint32_t dropped_edge)
{
    *s = (struct sample){.machine = {.device_count = 1, .copiers = 2}, .plain.device_count = 1};
    s->machine.devices = s->devices;
    s->machine.devices[0] = (struct device){.compute_units = 1,
                                            .lanes_share_allocations = true,
                                            .memory_bytes = (uint64_t)2 * WHOLE_BYTES,
                                            .largest_allocation = WHOLE_BYTES,
                                            .window_alignment = ELEMENT};
    POINT_AT(s->plain.buffers, s->buffers);
    POINT_AT(s->plain.stores, s->plain_stores);
    POINT_AT(s->plain.slabs, s->slabs);
    POINT_AT(s->plain.tasks, s->tasks);
    POINT_AT(s->plain.arguments, s->arguments);
    POINT_AT(s->plain.argument_numbers, s->argument_numbers);
    POINT_AT(s->plain.instructions, s->plain_code);
    POINT_AT(s->plain.waits, s->plain_waits);
    build_data(s);
    build_tasks(s);
    build_plain_code(s);
    build_lowered(s, dropped_edge);
}

static inline void sample_free(struct sample *s)
{
    for (int i = 0; i < BUFFERS; i++) {
        region_map_free(&s->buffers[i].layout_before);
        region_map_free(&s->buffers[i].layout_after);
    }
    for (int i = 0; i < FOOTPRINTS; i++)
        free(s->footprints[i]);
}

#endif
