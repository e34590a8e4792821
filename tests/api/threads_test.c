/* What the header lets threads do at once. Under ThreadSanitizer, these also show any race. */
#include "api/fixture.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 3, SIZE = 64, ROUNDS = 40 };

static const char source[] =
    "kernel void increase(global int *n, int step) { n[get_global_id(0)] += step; }";

static struct fixture shared;
static cldag_buffer *shared_buffer;

/* Gives whether all went right. Check's assertions are for the main thread. */
typedef bool job(int number);

struct worker {
    pthread_t thread;
    job *work;
    int number;
    char failure[512];
};

static void *work(void *user)
{
    struct worker *const worker = user;
    if (!worker->work(worker->number))
        snprintf(worker->failure, sizeof worker->failure, "failed: %s", cldag_last_error());
    return nullptr;
}

static void do_at_once(job *each)
{
    struct worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (struct worker){.work = each, .number = i + 1};
        ck_assert_int_eq(pthread_create(&workers[i].thread, nullptr, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_join(workers[i].thread, nullptr), 0);
    for (int i = 0; i < THREADS; i++)
        ck_assert_str_eq(workers[i].failure, "");
}

static cldag_buffer *new_ints(cldag_context *context)
{
    return cldag_buffer_new(context, CLDAG_INT, CLDAG_SHAPE(SIZE));
}

static cldag_node *add_increase(cldag_graph *graph, cldag_program *program, cldag_buffer *buffer,
                                int step)
{
    return cldag_add_kernel(graph, program, "increase", CLDAG_RANGE(SIZE),
                            cldag_inout(buffer, "[x]", "[x]"), cldag_int(step));
}

/* Makes all that a run needs, and frees it while the run may still be going on. */
static bool run_and_free(cldag_context *context, cldag_program *program, int step)
{
    int *const values = cldag_pinned_new(context, SIZE * sizeof *values);
    cldag_buffer *const buffer = new_ints(context);
    cldag_graph *const body = cldag_graph_new(context), *const graph = cldag_graph_new(context);
    add_increase(body, program, buffer, step);
    cldag_add_repeat(graph, body, 3);
    cldag_add_download(graph, buffer, values);
    (void)cldag_start(graph);
    cldag_buffer_free(buffer);
    cldag_graph_free(body);
    bool is_right = cldag_wait(graph) == CLDAG_OK;
    for (int i = 0; is_right && i < SIZE; i++)
        is_right = values[i] == 3 * step;
    cldag_graph_free(graph);
    cldag_pinned_free(context, values);
    return is_right;
}

static bool use_own_contexts(int number)
{
    bool is_right = true;
    for (int turn = 0; is_right && turn < 2; turn++) {
        cldag_context *const context = cldag_context_new(test_device());
        cldag_program *const program = cldag_program_from_source(context, source, nullptr);
        for (int round = 0; is_right && round < ROUNDS; round++)
            is_right = run_and_free(context, program, 100 * number + round);
        cldag_context_free(context);
    }
    return is_right;
}

/* The first contexts start the drivers too. */
START_TEST(contexts_are_made_used_and_freed_at_once)
{
    do_at_once(use_own_contexts);
}
END_TEST

static bool use_own_objects(int number)
{
    bool is_right = true;
    for (int round = 0; is_right && round < ROUNDS; round++) {
        cldag_program *const own = round % 20 == number
                                       ? cldag_program_from_source(shared.context, source, nullptr)
                                       : nullptr;
        is_right = run_and_free(shared.context, own ? own : shared.program, 100 * number + round);
        cldag_program_free(own);
    }
    return is_right;
}

START_TEST(objects_are_made_and_freed_during_other_threads_runs)
{
    shared = fixture_open(2, source);
    do_at_once(use_own_objects);
    cldag_context_free(shared.context);
}
END_TEST

/* The nodes add 0, so the result does not depend on which runs come after them. */
static bool use_shared_graph(int number)
{
    bool is_right = true;
    for (int round = 0; is_right && round < ROUNDS; round++) {
        double seconds;
        cldag_node *const node = add_increase(shared.graph, shared.program, shared_buffer, 0);
        cldag_node_pin(node, (size_t)number % 2);
        is_right = (round % 2 ? cldag_run : cldag_start)(shared.graph) == CLDAG_OK &&
                   cldag_node_device_count(node) <= 2 &&
                   cldag_predict(shared.graph, nullptr, 0, &seconds) == CLDAG_OK &&
                   (cldag_poll(shared.graph) || cldag_wait(shared.graph) == CLDAG_OK) &&
                   cldag_node_device_share(node, (size_t)number % 2) == 1;
    }
    return is_right;
}

START_TEST(one_graph_is_edited_and_run_by_several_threads)
{
    int values[SIZE];
    shared = fixture_open(2, source);
    shared_buffer = new_ints(shared.context);
    add_increase(shared.graph, shared.program, shared_buffer, 1);
    do_at_once(use_shared_graph);
    fixture_renew(&shared);
    fixture_read(&shared, shared_buffer, values);
    ASSERT_EACH(i, SIZE, values[i] == THREADS * ROUNDS);
    cldag_context_free(shared.context);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("threads", contexts_are_made_used_and_freed_at_once,
                    objects_are_made_and_freed_during_other_threads_runs,
                    one_graph_is_edited_and_run_by_several_threads);
}
