/* After a failed run, each element is either refused or as it was. */
#include "api/handles.h"
#include "apps/fixture.h"
#include "random/match.h"
#include "random/seeds.h"
#include "support/random.h"

#include <string.h>

/* A buffer whose elements are all in doubt. */
static cldag_buffer *new_doubted(struct fixture *f)
{
    cldag_buffer *const buffer = new_ramp(f);
    add_increase(f, f->graph, buffer, N, cldag_int(1));
    layer_set_faults((struct layer_faults){.failing_command = 1});
    ASSERT_REFUSED(f, CLDAG_ERROR_DEVICE, "node 0 (kernel \"increase\")", "device 0 (",
                   "CL_OUT_OF_RESOURCES");
    ck_assert_uint_eq(layer_in_flight(), 0);
    return buffer;
}

START_TEST(an_output_that_may_leave_elements_alone_clears_no_doubt)
{
    static const char *const footprints[] = {nullptr, "[2*x]"};
    struct fixture f = apps_open(1);
    cldag_buffer *const buffer = new_doubted(&f);
    int values[N];
    for (size_t i = 0; i < COUNT_OF(footprints); i++) {
        ADD_KERNEL(f, "count_from", CLDAG_RANGE(i == 0 ? 1 : N), cldag_out(buffer, footprints[i]),
                   cldag_int(0));
        cldag_add_download_box(f.graph, buffer, cldag_box_of(CLDAG_AT(1), CLDAG_SHAPE(1)), values,
                               0, 0);
        ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "node 1 (download)", "in doubt");
    }
    ADD_KERNEL(f, "count_from", CLDAG_RANGE(N), cldag_out(buffer, "[x]"), cldag_int(5));
    ASSERT_OK(cldag_run(f.graph));
    ASSERT_RAMP(&f, buffer, 5);
    apps_close(f);
}
END_TEST

START_TEST(doubt_goes_only_where_elements_are_written_anew)
{
    struct fixture f = apps_open(1);
    cldag_buffer *const buffer = new_doubted(&f);
    const cldag_box half = cldag_box_of(CLDAG_AT(0), CLDAG_SHAPE(N / 2));
    int values[N];
    cldag_add_fill_box(f.graph, buffer, half, cldag_int(7));
    cldag_add_download_box(f.graph, buffer, half, values, 0, 0);
    ASSERT_OK(cldag_run(f.graph));
    ASSERT_EACH(i, N / 2, values[i] == 7);
    cldag_add_download(f.graph, buffer, values);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "in doubt");
    apps_close(f);
}
END_TEST

static const struct {
    const char *link;
    int devices;
    unsigned guise;
} setups[] = {{"auto", 2, AS_IT_IS},
              {"relay", 2, SLOW | OWN_MEMORY},
              {"relay", 2, EXPOSED_SLABS | SMALL_MEMORY | SMALL_BLOCKS}};

enum { SETUPS = COUNT_OF(setups), DEFAULT_SEEDS = 8 * SETUPS };

static int runs, kept_regions, refused_regions;

static void check_region(const struct match *match, int index, const struct region *region)
{
    const struct case_buffer *const buffer = &match->script.buffers[index];
    struct case_box box;
    for (int d = 0; d < 3; d++) {
        box.origin[d] = (short)region->box.begin[d];
        box.size[d] = (short)box_size(&region->box, d);
    }
    const size_t size = (size_t)buffer->element_size;
    unsigned char *const found = calloc((size_t)case_box_volume(&box), size);
    cldag_graph *const graph = cldag_graph_new(match->context);
    cldag_add_download_box(graph, match->player.buffers[index],
                           cldag_box_of(player_shape(buffer->dimensions, box.origin),
                                        player_shape(buffer->dimensions, box.size)),
                           found, 0, 0);
    ck_assert_int_eq(cldag_run(graph), region->value ? CLDAG_ERROR_ARGUMENT : CLDAG_OK);
    ASSERT_EACH(i, region->value ? 0 : case_box_volume(&box),
                memcmp(found + i * size,
                       match->model.buffers[index] + case_box_byte(buffer, &box, (int)i),
                       size) == 0);
    ++*(region->value ? &refused_regions : &kept_regions);
    cldag_graph_free(graph);
    free(found);
}

/* The model has not made the run that failed. Wrapped memory is the user's to set right. */
static void check_buffers(const struct match *match)
{
    region_list regions = {};
    for (int i = 0; i < match->script.buffer_count; i++) {
        const cldag_buffer *const buffer = match->player.buffers[i];
        if (!buffer || match->script.buffers[i].is_wrapped)
            continue;
        ASSERT_OK(region_map_list(&buffer->doubt, &buffer->buffer.extent, &regions));
        ARRAY_EACH (const struct region, region, &regions)
            check_region(match, i, region);
    }
    ARRAY_FREE(&regions);
}

/* Gives whether the run failed. */
static bool run_with_fault(struct match *match, const struct step *step, uint64_t *state)
{
    const size_t number = (size_t)random_between(state, 1, 40);
    const bool is_late = random_between(state, 0, 1);
    layer_set_faults((struct layer_faults){.failing_command = is_late ? number : 0,
                                           .failing_call = is_late ? 0 : 5 * number});
    const cldag_status status = cldag_run(match->player.graphs[step->graph]);
    runs++;
    const bool is_reached = layer_failure().function;
    layer_set_faults((struct layer_faults){});
    ck_assert_uint_eq(layer_in_flight(), 0);
    ck_assert(status == CLDAG_OK ? !(is_late && is_reached)
                                 : is_reached || (match->guise & SMALL_MEMORY));
    if (status == CLDAG_OK)
        model_step(&match->model, step);
    return status != CLDAG_OK;
}

/* Plays a case until a run fails. Started runs are waited for, so that the fault is their own. */
static void play_until_failure(struct match *match)
{
    uint64_t state = (uint64_t)match->script.seed;
    for (int i = 0; i < match->script.step_count; i++) {
        const struct step *const step = &match->script.steps[i];
        if (step->kind != STEP_RUN && step->kind != STEP_START)
            match_step(match, i);
        else if (run_with_fault(match, step, &state))
            break;
    }
}

START_TEST(random_graphs_keep_what_is_not_in_doubt)
{
    const struct seeds seeds = seeds_chosen(DEFAULT_SEEDS);
    const unsigned guise = setups[_i].guise;
    cldag_context *const context = guise_open(setups[_i].devices, setups[_i].link, "always", guise);
    cldag_program *const program = player_program(context, false);
    int cases = 0;
    for (int seed = seeds.first; seed < seeds.end; seed++) {
        if (seed % SETUPS != _i)
            continue;
        struct match *const match = match_open(context, program, seed, guise);
        play_until_failure(match);
        check_buffers(match);
        match_close(match);
        cases++;
    }
    guise_close(context);
    seeds_report(cases, 0, 0, runs);
    ck_assert(!seeds.is_full || (kept_regions >= 10 && refused_regions >= 5));
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = SUITE_OF("doubt", an_output_that_may_leave_elements_alone_clears_no_doubt,
                                  doubt_goes_only_where_elements_are_written_anew);
    TCase *const random = tcase_create("random failures");
    tcase_add_loop_test(random, random_graphs_keep_what_is_not_in_doubt, 0, SETUPS);
    suite_add_tcase(suite, random);
    return suite;
}
