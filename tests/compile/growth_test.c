/* Planning grows no faster than the graph, however its loops nest and however many there are. */
#include "compile/imagined.h"
#include "plan/predict.h"
#include "plan/verify/verify.h"

enum { SIDE = 1024 };

static size_t cleared_bytes;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap fixes these names */
void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size);

void *__wrap_calloc(size_t count, size_t size)
{
    cleared_bytes += count * size;
    return __real_calloc(count, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void add_sweep(struct graph *graph, cldag_buffer *grid, const char *footprint)
{
    ADD_KERNEL(graph, CLDAG_RANGE(SIDE), cldag_inout(grid, footprint, footprint));
}

/* Each level wants the grid cut otherwise than the one inside it, so no first pass is steady. Bit i
 * of `whiles` makes level i a while loop. */
static struct graph *restless_nest(int depth, uint64_t whiles, uint64_t times)
{
    cldag_buffer *const grid = imagined_buffer(CLDAG_SHAPE(SIDE, SIDE));
    cldag_buffer *const flag = imagined_buffer(CLDAG_SHAPE(1));
    struct graph *nest = imagined_graph();
    add_sweep(nest, grid, "[x][*]");
    ADD_KERNEL(nest, CLDAG_RANGE(1), cldag_in(grid, "[0][0]"), cldag_out(flag, "[0]"));
    for (int level = 0; level < depth; level++) {
        struct graph *const outer = imagined_graph();
        add_sweep(outer, grid, "[*][x]");
        add_upload(outer, imagined_buffer(CLDAG_SHAPE(SIDE)));
        if (whiles >> level & 1)
            add_while(outer, flag, nest, times);
        else
            add_repeat(outer, nest, times);
        add_download(outer, grid);
        nest = outer;
    }
    return nest;
}

static const uint64_t mixtures[] = {0, UINT64_MAX, 0x55555555, 0xcccccccc};

/* The verifier's own time doubles with each level. */
START_TEST(nests_of_every_kind_are_planned_rightly)
{
    const struct machine machine = imagined_gpus(2, SPLIT_ALWAYS);
    for (int depth = 1; depth <= 6; depth++)
        plan_of(restless_nest(depth, mixtures[_i], 3), &machine);
}
END_TEST

START_TEST(the_deepest_nest_has_a_plan_of_its_own_size)
{
    static const uint64_t counts[] = {2, 3, BOX_VOLUME_LIMIT};
    for (size_t i = 0; i < 2 * COUNT_OF(counts); i++) {
        const struct machine machine = imagined_gpus(4, i % 2 ? SPLIT_AUTO : SPLIT_ALWAYS);
        const struct compile_options options = {.is_repeated = true, .merges = true};
        const struct plan *const half = plan_with(
            restless_nest(NESTING_LIMIT / 2, mixtures[_i], counts[i / 2]), &machine, options);
        const struct plan *const whole =
            plan_with(restless_nest(NESTING_LIMIT, mixtures[_i], counts[i / 2]), &machine, options);
        ck_assert_uint_le(whole->instructions.count, 3 * half->instructions.count);
        double seconds;
        ASSERT_OK(plan_predict(whole, &machine, &seconds));
        ck_assert_msg(seconds > 0, "the prediction is %g seconds", seconds);
    }
}
END_TEST

/* What planning clears for so many loops, each on a buffer that fits only in pieces. */
static size_t cost_of_paged_loops(size_t loops)
{
    struct machine machine = imagined_gpus(1, SPLIT_AUTO);
    machine.devices[0].largest_allocation = sizeof(float) * SIDE * SIDE / 2;
    struct graph *const graph = imagined_graph();
    for (size_t i = 0; i < loops; i++) {
        struct graph *const body = imagined_graph();
        add_sweep(body, imagined_buffer(CLDAG_SHAPE(SIDE, SIDE)), "[x][*]");
        add_repeat(graph, body, 5);
    }
    cleared_bytes = 0;
    const struct plan *const plan = plan_with(graph, &machine, (struct compile_options){});
    ck_assert_uint_ge(plan->windows.count, 2 * loops);
    return cleared_bytes;
}

START_TEST(each_paged_loop_costs_the_same)
{
    ck_assert_uint_le(cost_of_paged_loops(800), 5 * cost_of_paged_loops(200));
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("growth");
    TCase *const all = tcase_create("growth");
    tcase_add_loop_test(all, nests_of_every_kind_are_planned_rightly, 0, COUNT_OF(mixtures));
    tcase_add_loop_test(all, the_deepest_nest_has_a_plan_of_its_own_size, 0, COUNT_OF(mixtures));
    tcase_add_test(all, each_paged_loop_costs_the_same);
    suite_add_tcase(suite, all);
    return suite;
}
