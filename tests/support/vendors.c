#include "support/vendors.h"

#include "support/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

static bool uses_oclgrind(void)
{
    return strcmp(test_device(), "cpu") == 0;
}

TCase *vendors_case(void)
{
    TCase *const tcase = tcase_create("vendors");
    if (uses_oclgrind())
        tcase_add_unchecked_fixture(tcase, make_vendors_folder, remove_vendors_folder);
    return tcase;
}

void vendors_choose(void)
{
    if (!uses_oclgrind())
        return;
    ck_assert_int_eq(setenv("OCL_ICD_VENDORS", folder, 1), 0);
    ck_assert_int_eq(setenv("OCLGRIND_LOG", oclgrind_log, 1), 0);
}

void vendors_assert_mixed(const cldag_context *context)
{
    const size_t devices = cldag_device_count(context);
    ck_assert_uint_ge(devices, 2);
    ck_assert_str_ne(cldag_device_name(context, 0), cldag_device_name(context, devices - 1));
}

void vendors_assert_no_reports(void)
{
    if (!uses_oclgrind())
        return;
    char report[1000] = "";
    FILE *const log = fopen(oclgrind_log, "r");
    ck_assert_ptr_nonnull(log);
    ck_assert_msg(fread(report, 1, sizeof report - 1, log) == 0, "Oclgrind: %s", report);
    fclose(log);
}
