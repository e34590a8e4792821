/* A part sees the whole launch, whichever dimension is cut and however it asks. */
#include "field/rig.h"

#include <stdio.h>
#include <stdlib.h>

/* The ways are a macro, a helper and a header's function. The last dimension is out of range. */
enum { WAYS = 3, DIMENSIONS = 4, FIELDS = 8, RECORD_WORDS = WAYS * DIMENSIONS * FIELDS };

struct built_ins {
    uint32_t work_dim, global_size, global_id, global_offset;
    uint32_t local_size, local_id, num_groups, group_id;
};

struct record {
    struct built_ins seen[WAYS][DIMENSIONS];
};

/* The cut dimension is longer than any local size that cldag might choose. */
enum { LONG_SIDE = 1190, SHORT_SIDE = 4, MOST_ITEMS = LONG_SIDE * SHORT_SIDE * SHORT_SIDE };

struct launch {
    size_t dimensions;
    size_t cut;
    size_t local_side; /* 0 leaves the choice to cldag */
};

static struct record split[MOST_ITEMS], whole[MOST_ITEMS];

static cldag_program *build(struct rig rig)
{
    const char *const srcdir = getenv("srcdir");
    ck_assert_msg(srcdir, "srcdir must name the source folder, as it does in `make check`");
    char path[4096], options[64];
    snprintf(path, sizeof path, "%s/tests/field/built_ins.cl", srcdir);
    snprintf(options, sizeof options, "-DWAYS=%d -DDIMENSIONS=%d -DFIELDS=%d", WAYS, DIMENSIONS,
             FIELDS);
    return cldag_program_from_file(rig.context, path, options);
}

static size_t side(struct launch launch, size_t dimension)
{
    if (dimension >= launch.dimensions)
        return 1;
    return dimension == launch.cut ? LONG_SIDE : SHORT_SIDE;
}

static size_t item_count(struct launch launch)
{
    return side(launch, 0) * side(launch, 1) * side(launch, 2);
}

static cldag_node *add_store(struct rig rig, cldag_program *program, struct launch launch,
                             struct record *host)
{
    static const char *const footprints[] = {"[x][*]", "[y][*]", "[z][*]"};
    cldag_buffer *const records =
        cldag_buffer_new(rig.context, CLDAG_UINT,
                         CLDAG_SHAPE(LONG_SIDE, item_count(launch) / LONG_SIDE * RECORD_WORDS));
    cldag_node *const node = cldag_add_kernel(
        rig.graph, program, "store",
        cldag_range_of(launch.dimensions, side(launch, 0), side(launch, 1), side(launch, 2)),
        cldag_out(records, footprints[launch.cut]), cldag_uint((uint32_t)launch.cut),
        cldag_uint(0));
    const size_t local = launch.local_side;
    if (local)
        cldag_node_set_local(node, cldag_range_of(launch.dimensions, local,
                                                  launch.dimensions > 1 ? local : 1,
                                                  launch.dimensions > 2 ? local : 1));
    cldag_add_download(rig.graph, records, host);
    cldag_buffer_free(records);
    return node;
}

/* What OpenCL defines for the cut dimension, so that two equally wrong runs do not pass. */
static void assert_cut_dimension_is_right(struct launch launch)
{
    const uint32_t local = split[0].seen[0][launch.cut].local_size;
    ck_assert(launch.local_side ? local == launch.local_side : local > 0 && LONG_SIDE % local == 0);
    for (size_t item = 0; item < item_count(launch); item++) {
        const uint32_t id = (uint32_t)(item / (item_count(launch) / LONG_SIDE));
        const struct built_ins expected = {
            (uint32_t)launch.dimensions, LONG_SIDE, id, 0, local, id % local,
            LONG_SIDE / local,           id / local};
        for (size_t way = 0; way < WAYS; way++)
            ASSERT_SAME_WORDS(&split[item].seen[way][launch.cut], &expected, FIELDS);
    }
}

static void assert_split_equals_whole(struct rig rig, cldag_program *program, struct launch launch)
{
    rig.graph = cldag_graph_new(rig.context);
    const cldag_node *const node = add_store(rig, program, launch, split);
    cldag_node_pin(add_store(rig, program, launch, whole), 0);
    ASSERT_OK(cldag_run(rig.graph));

    assert_cut_dimension_is_right(launch);
    ASSERT_SAME_WORDS(split, whole, item_count(launch) * RECORD_WORDS);
    const size_t groups = split[0].seen[0][launch.cut].num_groups;
    ck_assert_uint_gt(groups, 1);
    ck_assert_uint_eq(cldag_node_device_count(node), groups < rig.devices ? groups : rig.devices);
    cldag_graph_free(rig.graph);
}

static void try_every_cut(int arrangement, size_t local_side)
{
    const struct rig rig = rig_open(arrangement);
    cldag_program *const program = build(rig);
    for (size_t dimensions = 1; dimensions <= 3; dimensions++)
        for (size_t cut = 0; cut < dimensions; cut++)
            assert_split_equals_whole(rig, program, (struct launch){dimensions, cut, local_side});
    rig_close(rig);
}

START_TEST(with_a_local_size)
{
    try_every_cut(_i, 2);
}
END_TEST

START_TEST(without_a_local_size)
{
    try_every_cut(_i, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("built-ins");
    rig_add_test(suite, with_a_local_size, RIG_SAMPLE);
    rig_add_test(suite, without_a_local_size, RIG_SAMPLE);
    return suite;
}
