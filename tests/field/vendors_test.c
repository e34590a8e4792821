/* Devices of two vendors work in one graph. */
#include "field/redblack.h"
#include "field/rig.h"
#include "support/device.h"
#include "support/vendors.h"

static const char *const links[] = {"auto", "relay", "shared"};

START_TEST(two_vendors_share_a_grid)
{
    vendors_choose();
    layer_request();
    cldag_context *const context = test_context_on("all", links[_i], "always");
    ck_assert(layer_is_loaded());
    vendors_assert_mixed(context);

    const cldag_node *const sweep =
        assert_redblack_is_exact(context, redblack_build(context), 41, 31, 5);
    ck_assert_uint_eq(cldag_node_device_count(sweep), cldag_device_count(context));
    cldag_context_free(context);
    ck_assert_int_eq(layer_live_objects(), 0);
    vendors_assert_no_reports();
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("vendors");
    TCase *const tcase = vendors_case();
    tcase_add_loop_test(tcase, two_vendors_share_a_grid, 0, sizeof links / sizeof *links);
    suite_add_tcase(suite, tcase);
    return suite;
}
