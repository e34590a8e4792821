/* What the trials' times mean, and what to try. It measures nothing, so tests can give it any. */
#ifndef INFO_VERDICT_H
#define INFO_VERDICT_H

#include "trial.h"

#include <stdio.h>

struct evidence {
    struct trial long_kernels, stencil;
    bool has_parts;      /* some devices are parts of one physical device */
    bool has_cpu;        /* some device is a CPU */
    bool mixes_drivers;  /* two drivers might be offering the same hardware */
    bool shares_context; /* CLDAG_LINK=shared */
};

void verdict_print(const struct evidence *evidence, FILE *out);

#endif
