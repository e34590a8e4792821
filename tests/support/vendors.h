/* Devices of two vendors: PoCL with Oclgrind, or with the test device if that is not the CPU. */
#ifndef CLDAG_TESTS_VENDORS_H
#define CLDAG_TESTS_VENDORS_H

#include <check.h>
#include <cldag.h>

/* The case "vendors", for tests that call the rest. */
TCase *vendors_case(void);

/* Makes "all" select them. Call it before OpenCL starts. */
void vendors_choose(void);

void vendors_assert_mixed(const cldag_context *context);

/* Oclgrind reports any access outside a device's slab. */
void vendors_assert_no_reports(void);

#endif
