/* One thread for each domain, so that a driver that blocks stalls only its own devices. */
#ifndef CLDAG_RUN_TEAM_H
#define CLDAG_RUN_TEAM_H

#include "opencl/driver.h"

#include <pthread.h>

/* Domains are numbered like devices, so the same sets serve. */
typedef device_set domain_set;

typedef cldag_status team_job(void *user, uint32_t domain);

struct team {
    struct driver *driver;
    bool stays_put; /* its threads are too short-lived to be worth moving near their devices */
    pthread_mutex_t lock;
    pthread_cond_t called, finished;
    struct member {
        struct team *team;
        pthread_t thread;
        uint32_t domain;
    } members[OWN_DEVICE_LIMIT];
    domain_set started, busy;
    bool is_closing;
    team_job *job;
    void *user;
    struct error failure; /* the job's first */
};

void team_init(struct team *team, struct driver *driver);

/* Runs `job` for each of `domains` at once, waits for all, and repeats the first failure. A lone
 * domain is served by the calling thread, which spares two wake-ups. */
cldag_status team_run(struct team *team, const domain_set *domains, team_job *job, void *user);

/* The halves of that, leaving the calling thread free in between. */
cldag_status team_start(struct team *team, const domain_set *domains, team_job *job, void *user);
cldag_status team_finish(struct team *team);

/* team_run for every domain of this process. */
cldag_status team_run_all(struct team *team, team_job *job, void *user);

void team_close(struct team *team);

#endif
