/* A right plan, built by hand, for tests to spoil. Two devices that relay each take half of a grid
 * of 8 elements. After an upload, a loop swaps halos, blurs the grid into a second buffer and
 * copies it back. Then come a join and two downloads, one of a buffer that was never written.
 * Every wait is needed. */
#ifndef CLDAG_TESTS_PLAN_VERIFY_SAMPLE_H
#define CLDAG_TESTS_PLAN_VERIFY_SAMPLE_H

#include "plan/hand_built.h"

enum { DEVICES = 2 };
enum { GRID, BLURRED, BLANK, BUFFERS };
enum { GRID_0, GRID_1, BLURRED_0, BLURRED_1, HALO_0, HALO_1, INPUT, OUTPUT, ZEROS, STORES };
enum { UPLOAD, BLUR, BACK, JOIN, DOWNLOAD, DOWNLOAD_BLANK, REPEAT, TASKS };
enum { OWN, NEIGHBOURS, GROUP, FOOTPRINTS };
enum {
    PUT_0,
    PUT_1,
    LOOP,
    SEND_0,
    SEND_1,
    RECEIVE_0,
    RECEIVE_1,
    BLUR_0,
    BLUR_1,
    BACK_0,
    BACK_1,
    END_LOOP,
    BARRIER,
    GET_0,
    GET_1,
    ZERO,
    INSTRUCTIONS
};

static const struct {
    uint32_t waiter, target;
} sample_edges[] = {{SEND_0, PUT_0},     {SEND_0, BACK_0},    {SEND_0, RECEIVE_1},
                    {SEND_1, PUT_1},     {SEND_1, BACK_1},    {SEND_1, RECEIVE_0},
                    {RECEIVE_0, SEND_1}, {RECEIVE_0, BLUR_0}, {RECEIVE_1, SEND_0},
                    {RECEIVE_1, BLUR_1}, {BLUR_0, RECEIVE_0}, {BLUR_1, RECEIVE_1},
                    {BACK_0, SEND_0},    {BACK_1, SEND_1},    {BARRIER, BACK_1},
                    {GET_0, BARRIER},    {GET_1, BARRIER},    {ZERO, BARRIER}};

/* The plan points into the arrays. */
struct sample {
    struct machine machine;
    struct device devices[DEVICES];
    struct plan plan;
    struct plan_buffer buffers[BUFFERS];
    struct store stores[STORES];
    uint32_t slabs[BUFFERS * DEVICES];
    struct task tasks[TASKS];
    struct task_data data[TASKS];
    struct task_argument arguments[4];
    uint32_t argument_numbers[4];
    struct instruction code[INSTRUCTIONS];
    struct wait waits[INSTRUCTIONS * WAITS_EACH];
    struct footprint *footprints[FOOTPRINTS];
    float host[3][LENGTH];
};

static inline struct instruction copy(uint32_t task, uint32_t lane, uint32_t from, uint32_t to,
                                      struct box box)
{
    return (struct instruction){OP_COPY,      .lane = lane, .task = task, .buffer = GRID,
                                .from = from, .to = to,     .box = box};
}

static inline struct instruction launch(uint32_t task, uint32_t lane, struct box box)
{
    return (struct instruction){OP_LAUNCH, .lane = lane, .task = task, .box = box};
}

static inline void build_data(struct sample *s)
{
    for (uint32_t i = 0; i < BUFFERS; i++)
        s->buffers[i] = (struct plan_buffer){
            .extent = line(0, LENGTH), .touched = line(0, LENGTH), .element_size = 4};
    for (uint32_t i = 0; i < COUNT_OF(s->slabs); i++)
        s->slabs[i] = i <= BLURRED_1 ? i : NO_INDEX;
    for (uint32_t device = 0; device < DEVICES; device++) {
        const int64_t half = INT64_C(4) * device;
        s->machine.devices[device] =
            (struct device){.compute_units = 2, .island = device, .lanes_share_allocations = true};
        for (uint32_t i = GRID; i <= BLURRED; i++) {
            s->stores[i * DEVICES + device] =
                (struct store){STORE_SLAB, .buffer = i, .device = device, .end_row = 8};
            set_line(&s->buffers[i].layout_after, half, half + 4, set_bit(device));
        }
        s->stores[HALO_0 + device] = (struct store){STORE_STAGING, .device = device, .bytes = 4};
    }
    s->stores[INPUT] = (struct store){STORE_HOST, .buffer = GRID, .host = (char *)s->host[0]};
    s->stores[OUTPUT] = (struct store){STORE_HOST, .buffer = GRID, .host = (char *)s->host[1]};
    s->stores[ZEROS] = (struct store){STORE_HOST, .buffer = BLANK, .host = (char *)s->host[2]};
    for (uint32_t i = INPUT; i <= ZEROS; i++) {
        s->stores[i].view = array_view_of(&s->buffers[GRID].extent, 4);
        s->stores[i].bytes = sizeof *s->host;
    }
}

static inline void build_tasks(struct sample *s)
{
    const char *const texts[FOOTPRINTS] = {"[x]", "[x-1..x+1]", "[gx]"};
    const struct footprint_scope scope = cube_scope(1, LENGTH, LENGTH);
    for (int i = 0; i < FOOTPRINTS; i++)
        ASSERT_OK(footprint_parse(texts[i], &scope, &s->footprints[i]));
    s->arguments[0] = argument(GRID, s->footprints[NEIGHBOURS], nullptr);
    s->arguments[1] = argument(BLURRED, nullptr, s->footprints[OWN]);
    s->arguments[2] = argument(BLURRED, s->footprints[OWN], nullptr);
    s->arguments[3] = argument(GRID, nullptr, s->footprints[OWN]);
    s->tasks[UPLOAD] = (struct task){TASK_UPLOAD, .buffer = GRID, .host = INPUT};
    s->tasks[BLUR] = (struct task){TASK_KERNEL, .dimensions = 1, .argument_count = 2};
    s->tasks[BACK] = s->tasks[BLUR];
    s->tasks[BACK].first_argument = 2;
    s->tasks[REPEAT] = (struct task){TASK_REPEAT, .times = 1000};
    s->tasks[JOIN].kind = TASK_BARRIER;
    s->tasks[DOWNLOAD] = (struct task){TASK_DOWNLOAD, .buffer = GRID, .host = OUTPUT};
    s->tasks[DOWNLOAD_BLANK] = (struct task){TASK_DOWNLOAD, .buffer = BLANK, .host = ZEROS};
    for (int i = 0; i < TASKS; i++)
        s->data[i].range = scope.range;
    link_tasks(&s->plan, s->data);
}

static inline void build_code(struct sample *s)
{
    struct instruction *const code = s->code;
    code[PUT_0] = copy(UPLOAD, UPLOAD_0, INPUT, GRID_0, line(0, 4));
    code[PUT_1] = copy(UPLOAD, UPLOAD_1, INPUT, GRID_1, line(4, 8));
    code[LOOP] = (struct instruction){OP_LOOP, .lane = NO_INDEX, .task = REPEAT, .times = 1000,
                                      .length = END_LOOP - LOOP - 1};
    code[SEND_0] = copy(BLUR, DOWNLOAD_0, GRID_0, HALO_0, line(3, 4));
    code[SEND_1] = copy(BLUR, DOWNLOAD_1, GRID_1, HALO_1, line(4, 5));
    code[RECEIVE_0] = copy(BLUR, UPLOAD_0, HALO_1, GRID_0, line(4, 5));
    code[RECEIVE_1] = copy(BLUR, UPLOAD_1, HALO_0, GRID_1, line(3, 4));
    code[BLUR_0] = launch(BLUR, COMPUTE_0, line(0, 4));
    code[BLUR_1] = launch(BLUR, COMPUTE_1, line(4, 8));
    code[BACK_0] = launch(BACK, COMPUTE_0, line(0, 4));
    code[BACK_1] = launch(BACK, COMPUTE_1, line(4, 8));
    code[END_LOOP] = (struct instruction){OP_END_LOOP, .lane = NO_INDEX, .task = REPEAT};
    code[BARRIER] = (struct instruction){OP_BARRIER, .lane = COMPUTE_0, .task = JOIN};
    code[GET_0] = copy(DOWNLOAD, DOWNLOAD_0, GRID_0, OUTPUT, line(0, 4));
    code[GET_1] = copy(DOWNLOAD, DOWNLOAD_1, GRID_1, OUTPUT, line(4, 8));
    code[ZERO] = (struct instruction){OP_ZERO,         .lane = CONTROL_0, .task = DOWNLOAD_BLANK,
                                      .buffer = BLANK, .to = ZEROS,       .box = line(0, 8)};
    const uint32_t starts[] = {PUT_0, SEND_0, BACK_0, BARRIER, GET_0, ZERO};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        code[starts[i]].starts_task = true;
}

/* Leaves out the wait at index `dropped_edge` of sample_edges, unless that is NO_INDEX. */
static inline void sample_build(struct sample *s, uint32_t dropped_edge)
{
    *s = (struct sample){.machine.device_count = DEVICES, .plan.device_count = DEVICES};
    s->machine.devices = s->devices;
    POINT_AT(s->plan.buffers, s->buffers);
    POINT_AT(s->plan.stores, s->stores);
    POINT_AT(s->plan.slabs, s->slabs);
    POINT_AT(s->plan.tasks, s->tasks);
    POINT_AT(s->plan.arguments, s->arguments);
    POINT_AT(s->plan.argument_numbers, s->argument_numbers);
    POINT_AT(s->plan.instructions, s->code);
    POINT_AT(s->plan.waits, s->waits);
    build_data(s);
    build_tasks(s);
    build_code(s);
    for (uint32_t i = 0; i < COUNT_OF(sample_edges); i++)
        if (i != dropped_edge)
            add_wait(&s->plan, sample_edges[i].waiter, sample_edges[i].target);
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
