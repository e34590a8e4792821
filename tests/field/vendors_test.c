/* Devices of two vendors work in one graph: PoCL with Oclgrind, or with the test device if that is
 * not the CPU. Oclgrind also reports any access outside a device's slab. */
#include "field/redblack.h"
#include "field/rig.h"
#include "support/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const links[] = {"auto", "relay", "shared"};

static char folder[] = "/tmp/cldag-vendors-XXXXXX";
static char pocl_icd[64], oclgrind_icd[64], oclgrind_log[64];

/* These two run in the parent, so that a failed test leaves no folder behind. */
static void make_vendors_folder(void)
{
    ck_assert_ptr_nonnull(mkdtemp(folder));
    snprintf(pocl_icd, sizeof pocl_icd, "%s/pocl.icd", folder);
    snprintf(oclgrind_icd, sizeof oclgrind_icd, "%s/oclgrind.icd", folder);
    snprintf(oclgrind_log, sizeof oclgrind_log, "%s/oclgrind.log", folder);
    ck_assert_int_eq(symlink("/etc/OpenCL/vendors/pocl.icd", pocl_icd), 0);

    const char *const library = getenv("OCLGRIND_ICD");
    ck_assert_msg(library && access(library, R_OK) == 0,
                  "install oclgrind, or configure with OCLGRIND_ICD naming its ICD library");
    FILE *const file = fopen(oclgrind_icd, "w");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "%s\n", library);
    ck_assert_int_eq(fclose(file), 0);
}

static void remove_vendors_folder(void)
{
    remove(pocl_icd);
    remove(oclgrind_icd);
    remove(oclgrind_log);
    remove(folder);
}

static void sweep_on_all_devices(const char *link)
{
    layer_request();
    cldag_context *const context = test_context_on("all", link, "always");
    ck_assert(layer_is_loaded());
    const size_t devices = cldag_device_count(context);
    ck_assert_uint_ge(devices, 2);
    ck_assert_str_ne(cldag_device_name(context, 0), cldag_device_name(context, devices - 1));

    const cldag_node *const sweep =
        assert_redblack_is_exact(context, redblack_build(context), 41, 31, 5);
    ck_assert_uint_eq(cldag_node_device_count(sweep), devices);
    cldag_context_free(context);
    ck_assert_int_eq(layer_live_objects(), 0);
}

START_TEST(pocl_and_oclgrind_share_a_grid)
{
    ck_assert_int_eq(setenv("OCL_ICD_VENDORS", folder, 1), 0);
    ck_assert_int_eq(setenv("OCLGRIND_LOG", oclgrind_log, 1), 0);
    sweep_on_all_devices(links[_i]);

    char report[1000] = "";
    FILE *const log = fopen(oclgrind_log, "r");
    ck_assert_ptr_nonnull(log);
    ck_assert_msg(fread(report, 1, sizeof report - 1, log) == 0, "Oclgrind: %s", report);
    fclose(log);
}
END_TEST

START_TEST(installed_vendors_share_a_grid)
{
    sweep_on_all_devices(links[_i]);
}
END_TEST

Suite *test_suite(void)
{
    const int link_count = sizeof links / sizeof *links;
    Suite *const suite = suite_create("vendors");
    TCase *const tcase = tcase_create("vendors");
    if (strcmp(test_device(), "cpu") == 0) {
        tcase_add_unchecked_fixture(tcase, make_vendors_folder, remove_vendors_folder);
        tcase_add_loop_test(tcase, pocl_and_oclgrind_share_a_grid, 0, link_count);
    } else {
        tcase_add_loop_test(tcase, installed_vendors_share_a_grid, 0, link_count);
    }
    suite_add_tcase(suite, tcase);
    return suite;
}
