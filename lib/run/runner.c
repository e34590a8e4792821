#include "run/runner.h"

void runner_init(struct runner *runner)
{
    team_init(&runner->team, &runner->driver);
    checker_init(&runner->checker);
}

static cldag_status open_domain(void *driver, uint32_t domain)
{
    return driver_open_domain(driver, domain);
}

cldag_status runner_open(struct runner *runner)
{
    const uint32_t count = runner->driver.machine.device_count;
    TRY(ALLOCATE(&runner->copiers, count));
    TRY(ALLOCATE(&runner->residences, count));
    for (uint32_t device = 0; device < count; device++)
        residence_init(&runner->residences[device], &runner->driver, device);
    return team_run_all(&runner->team, open_domain, &runner->driver);
}

void runner_close(struct runner *runner)
{
    network_free(runner->network);
    team_close(&runner->team);
    checker_close(&runner->checker);
    for (uint32_t device = 0; runner->residences && device < runner->driver.machine.device_count;
         device++) {
        for (size_t i = 0; i < COUNT_OF(runner->copiers[device]); i++)
            copier_free(runner->copiers[device][i]);
        residence_close(&runner->residences[device]);
    }
    free(runner->residences);
    free(runner->copiers);
    driver_close(&runner->driver);
}
