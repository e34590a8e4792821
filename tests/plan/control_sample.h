/* A right plan for one device, built by hand, for tests to spoil. An if overwrites the flag that it
 * tests, and has an empty else. A kernel takes the flag's value and accumulates into a private copy
 * of the data. A host function then changes the data. */
#ifndef CLDAG_TESTS_PLAN_CONTROL_SAMPLE_H
#define CLDAG_TESTS_PLAN_CONTROL_SAMPLE_H

#include "plan/hand_built.h"

/* Each buffer's slab is the store of the same number. */
enum { FLAG, DATA, PRIVATE, BUFFERS };
enum { TESTED = BUFFERS, VALUE, MIRROR, STORES };
enum {
    FETCH_TESTED,
    THEN,
    STEP,
    OTHERWISE,
    FETCH_VALUE,
    SCATTER,
    FETCH_DATA,
    FUNCTION,
    SEND_DATA,
    CLEAR,
    MERGE,
    TASKS
};
enum {
    STEP_FLAG,
    STEP_INDEX,
    SCATTER_DATA,
    SCATTER_VALUE,
    FUNCTION_DATA,
    CLEAR_PRIVATE,
    MERGE_DATA,
    MERGE_PRIVATE,
    ARGUMENTS
};
enum {
    GET_TESTED,
    RESET,
    TEST_THEN,
    IF,
    COUNT,
    DO_STEP,
    END_IF,
    MARK,
    SPARE,
    TEST_ELSE,
    ELSE,
    END_ELSE,
    GET_VALUE,
    DO_CLEAR,
    DO_SCATTER,
    DO_MERGE,
    GET_DATA,
    CALL,
    PUT_DATA,
    INSTRUCTIONS
};

/* The plan points into the arrays. */
struct sample {
    struct machine machine;
    struct device devices[1];
    struct plan plan;
    struct plan_buffer buffers[BUFFERS];
    struct store stores[STORES];
    uint32_t slabs[BUFFERS];
    struct task tasks[TASKS];
    struct task_data data[TASKS];
    struct task_argument arguments[ARGUMENTS];
    uint32_t argument_numbers[ARGUMENTS];
    struct instruction code[INSTRUCTIONS];
    struct wait waits[INSTRUCTIONS * WAITS_EACH];
    struct footprint *first, *all;
    char nodes[TASKS]; /* only their addresses count */
};

static inline void build_data(struct sample *s)
{
    for (uint32_t i = 0; i < BUFFERS; i++) {
        const int64_t length = i == FLAG ? 1 : LENGTH;
        s->buffers[i] = (struct plan_buffer){.extent = line(0, length),
                                             .element_size = 4,
                                             .is_temporary = i == PRIVATE,
                                             .touched = line(0, length)};
        s->stores[i] = (struct store){STORE_SLAB, .buffer = i, .end_row = length};
        s->slabs[i] = i;
        set_line(&s->buffers[i].layout_before, 0, length, i != PRIVATE);
        set_line(&s->buffers[i].layout_after, 0, length, i != PRIVATE);
    }
    s->stores[TESTED] = s->stores[VALUE] = (struct store){STORE_MIRROR, .buffer = FLAG, .bytes = 4};
    s->stores[MIRROR] =
        (struct store){STORE_MIRROR, .buffer = DATA, .bytes = sizeof(float[LENGTH])};
}

static inline void build_arguments(struct sample *s)
{
    const struct footprint_scope scope = cube_scope(1, LENGTH, 1);
    ASSERT_OK(footprint_parse("[0]", &scope, &s->first));
    ASSERT_OK(footprint_parse("[*]", &scope, &s->all));
    struct task_argument *const arguments = s->arguments;
    arguments[STEP_FLAG] = argument(FLAG, nullptr, s->first);
    arguments[STEP_INDEX] = arguments[SCATTER_VALUE] = task_argument_none();
    arguments[SCATTER_DATA] = arguments[FUNCTION_DATA] = arguments[MERGE_DATA] =
        argument(DATA, s->all, s->all);
    arguments[CLEAR_PRIVATE] = argument(PRIVATE, nullptr, s->all);
    arguments[MERGE_PRIVATE] = argument(PRIVATE, s->all, nullptr);
    arguments[STEP_FLAG].discards = arguments[CLEAR_PRIVATE].discards = true;
    arguments[STEP_INDEX].loop = THEN;
    arguments[SCATTER_DATA].privates = PRIVATE;
    arguments[SCATTER_VALUE].mirror = VALUE;
    arguments[FUNCTION_DATA].mirror = MIRROR;
}

static inline struct task launch_task(enum task_kind kind, void *node, uint32_t first,
                                      uint16_t count)
{
    return (struct task){kind, .node = node, .first_argument = first, .argument_count = count,
                         .has_late_values = true};
}

static inline struct task mirror_task(struct sample *s, enum task_kind kind, uint32_t helped,
                                      uint32_t mirror)
{
    const uint32_t buffer = s->stores[mirror].buffer;
    return (struct task){kind, .node = &s->nodes[helped], .is_helper = true, .buffer = buffer,
                         .host = mirror};
}

static inline void build_tasks(struct sample *s)
{
    static const struct condition branches[] = {{COMPARE_NONZERO, .is_negated = false},
                                                {COMPARE_NONZERO, .is_negated = true}};
    struct task *const tasks = s->tasks;
    tasks[FETCH_TESTED] = mirror_task(s, TASK_DOWNLOAD, THEN, TESTED);
    tasks[THEN] = (struct task){
        TASK_REPEAT, .node = &s->nodes[THEN],  .end = OTHERWISE, .buffer = FLAG, .host = TESTED,
        .times = 1,  .condition = &branches[0]};
    tasks[OTHERWISE] = tasks[THEN];
    tasks[OTHERWISE].end = FETCH_VALUE;
    tasks[OTHERWISE].condition = &branches[1];
    tasks[THEN].is_counted = true;
    tasks[STEP] = launch_task(TASK_KERNEL, &s->nodes[STEP], STEP_FLAG, 2);
    tasks[FETCH_VALUE] = mirror_task(s, TASK_DOWNLOAD, SCATTER, VALUE);
    tasks[SCATTER] = launch_task(TASK_KERNEL, &s->nodes[SCATTER], SCATTER_DATA, 2);
    tasks[CLEAR] = launch_task(TASK_KERNEL, &s->nodes[SCATTER], CLEAR_PRIVATE, 1);
    tasks[MERGE] = launch_task(TASK_KERNEL, &s->nodes[SCATTER], MERGE_DATA, 2);
    tasks[SCATTER].uses_privates = tasks[CLEAR].is_helper = tasks[MERGE].is_helper = true;
    tasks[CLEAR].parent = tasks[MERGE].parent = SCATTER;
    tasks[FETCH_DATA] = mirror_task(s, TASK_DOWNLOAD, FUNCTION, MIRROR);
    tasks[FUNCTION] = launch_task(TASK_CALL, &s->nodes[FUNCTION], FUNCTION_DATA, 1);
    tasks[SEND_DATA] = mirror_task(s, TASK_UPLOAD, FUNCTION, MIRROR);
    for (int i = 0; i < TASKS; i++)
        s->data[i].range = line(0, i == FETCH_DATA || i == SEND_DATA ? LENGTH : 1);
    link_tasks(&s->plan, s->data);
}

/* The instruction that does the whole of a task, in the way that `operation` can. */
static inline void put(struct sample *s, uint32_t index, enum operation operation, uint32_t lane,
                       uint32_t task)
{
    const struct task *const done = &s->tasks[task];
    const bool is_download = done->kind == TASK_DOWNLOAD;
    struct instruction *const made = &s->code[index];
    *made = (struct instruction){operation,    .starts_task = true, .signals = true,
                                 .lane = lane, .task = task,        .box = *done->range};
    if (operation == OP_LOOP)
        made->times = done->times;
    if (operation == OP_COPY || operation == OP_TEST) {
        made->buffer = done->buffer;
        made->from = is_download ? done->buffer : done->host;
        made->to = is_download ? done->host : done->buffer;
    }
}

static inline void build_code(struct sample *s)
{
    static const uint32_t rows[INSTRUCTIONS][3] = {
        [GET_TESTED] = {OP_COPY, COMPUTE_0, FETCH_TESTED},
        [RESET] = {OP_RESET_COUNT, NO_INDEX, THEN},
        [TEST_THEN] = {OP_TEST, CONTROL_0, THEN},
        [IF] = {OP_LOOP, NO_INDEX, THEN},
        [COUNT] = {OP_COUNT, NO_INDEX, THEN},
        [DO_STEP] = {OP_LAUNCH, COMPUTE_0, STEP},
        [END_IF] = {OP_END_LOOP, NO_INDEX, THEN},
        [MARK] = {OP_MARK, COMPUTE_0, THEN},
        [SPARE] = {OP_MARK, COMPUTE_0, THEN},
        [TEST_ELSE] = {OP_TEST, CONTROL_0, OTHERWISE},
        [ELSE] = {OP_LOOP, NO_INDEX, OTHERWISE},
        [END_ELSE] = {OP_END_LOOP, NO_INDEX, OTHERWISE},
        [GET_VALUE] = {OP_COPY, DOWNLOAD_0, FETCH_VALUE},
        [DO_CLEAR] = {OP_LAUNCH, COMPUTE_0, CLEAR},
        [DO_SCATTER] = {OP_LAUNCH, COMPUTE_0, SCATTER},
        [DO_MERGE] = {OP_LAUNCH, COMPUTE_0, MERGE},
        [GET_DATA] = {OP_COPY, DOWNLOAD_0, FETCH_DATA},
        [CALL] = {OP_CALL, CALLS, FUNCTION},
        [PUT_DATA] = {OP_COPY, UPLOAD_0, SEND_DATA}};
    for (uint32_t i = 0; i < INSTRUCTIONS; i++)
        put(s, i, (enum operation)rows[i][0], rows[i][1], rows[i][2]);
    s->code[IF].length = END_IF - IF - 1;
}

static const struct {
    uint32_t waiter, target;
} sample_edges[] = {{TEST_THEN, GET_TESTED}, {GET_VALUE, MARK}, {DO_SCATTER, GET_VALUE},
                    {GET_DATA, DO_MERGE},    {CALL, GET_DATA},  {PUT_DATA, CALL}};

static inline void sample_build(struct sample *s)
{
    *s = (struct sample){.machine.device_count = 1, .plan.device_count = 1};
    s->machine.devices = s->devices;
    s->machine.devices[0].compute_units = 1;
    POINT_AT(s->plan.buffers, s->buffers);
    POINT_AT(s->plan.stores, s->stores);
    POINT_AT(s->plan.slabs, s->slabs);
    POINT_AT(s->plan.tasks, s->tasks);
    POINT_AT(s->plan.arguments, s->arguments);
    POINT_AT(s->plan.argument_numbers, s->argument_numbers);
    POINT_AT(s->plan.instructions, s->code);
    POINT_AT(s->plan.waits, s->waits);
    build_data(s);
    build_arguments(s);
    build_tasks(s);
    build_code(s);
    for (size_t i = 0; i < COUNT_OF(sample_edges); i++)
        add_wait(&s->plan, sample_edges[i].waiter, sample_edges[i].target);
}

static inline void sample_free(struct sample *s)
{
    for (int i = 0; i < BUFFERS; i++) {
        region_map_free(&s->buffers[i].layout_before);
        region_map_free(&s->buffers[i].layout_after);
    }
    free(s->first);
    free(s->all);
}

#endif
