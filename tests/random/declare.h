/* Writes out the footprints that a launch's table implies. */
#ifndef CLDAG_TESTS_RANDOM_DECLARE_H
#define CLDAG_TESTS_RANDOM_DECLARE_H

#include "random/case.h"

/* Each text is NULL for anywhere. The caller frees them. */
struct declaration {
    bool is_read, is_written;
    char *reads, *writes;
};

struct declaration declare_operand(const struct random_case *script,
                                   const struct case_launch *launch, int index);

/* The caller frees it. */
char *declare_box(const struct case_buffer *buffer, const struct case_box *box);

#endif
