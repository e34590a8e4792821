#include "run/runner.h"

static cldag_status open_domain(void *driver, uint32_t domain)
{
    return driver_open_domain(driver, domain);
}

cldag_status runner_open(struct runner *runner)
{
    return team_run_all(&runner->team, open_domain, &runner->driver);
}

static void pool_free(const struct driver *driver, uint32_t device, allocation_pool *pool)
{
    for (size_t i = 0; i < pool->count; i++) {
        allocation_free(driver, device, pool->items[i]);
        free(pool->items[i]);
    }
    ARRAY_FREE(pool);
}

void runner_close(struct runner *runner)
{
    team_close(&runner->team);
    for (uint32_t device = 0; device < runner->driver.machine.device_count; device++) {
        pool_free(&runner->driver, device, &runner->scratch[device]);
        pool_free(&runner->driver, device, &runner->staging[device]);
    }
    driver_close(&runner->driver);
}
