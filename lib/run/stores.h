/* Finds the memory for a plan's stores. */
#ifndef CLDAG_RUN_STORES_H
#define CLDAG_RUN_STORES_H

#include "run/runner.h"

/* For those of one domain. Only host memory is allocated so early. */
cldag_status bind_stores(struct runner *runner, struct binding *binding, uint32_t domain);

static inline uint32_t runner_domain(const struct runner *runner, uint32_t device)
{
    return runner->driver.machine.devices[device].domain;
}

#endif
