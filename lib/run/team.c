#include "run/team.h"

#include <string.h>

void team_init(struct team *team, struct driver *driver)
{
    *team = (struct team){.driver = driver,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .called = PTHREAD_COND_INITIALIZER,
                          .finished = PTHREAD_COND_INITIALIZER};
}

static void *serve(void *user)
{
    const struct member *const member = user;
    struct team *const team = member->team;
    if (!team->stays_put)
        driver_move_near(team->driver, member->domain);
    pthread_mutex_lock(&team->lock);
    while (!team->is_closing) {
        if (!device_set_has(&team->busy, member->domain)) {
            pthread_cond_wait(&team->called, &team->lock);
            continue;
        }
        pthread_mutex_unlock(&team->lock);
        const cldag_status status = team->job(team->user, member->domain);
        pthread_mutex_lock(&team->lock);
        if (status != CLDAG_OK && team->failure.status == CLDAG_OK)
            team->failure = *error_last();
        device_set_remove(&team->busy, member->domain);
        if (device_set_is_empty(&team->busy))
            pthread_cond_signal(&team->finished);
    }
    pthread_mutex_unlock(&team->lock);
    return nullptr;
}

static cldag_status start_threads(struct team *team, const domain_set *domains)
{
    DEVICE_SET_EACH (domain, domains) {
        if (device_set_has(&team->started, domain))
            continue;
        struct member *const member = &team->members[own_slot(domain)];
        *member = (struct member){.team = team, .domain = domain};
        const int code = pthread_create(&member->thread, nullptr, serve, member);
        if (code != 0)
            return FAIL(CLDAG_ERROR_MEMORY, "cannot start a device's thread: %s", strerror(code));
        device_set_add(&team->started, domain);
    }
    return CLDAG_OK;
}

cldag_status team_start(struct team *team, const domain_set *domains, team_job *job, void *user)
{
    TRY(start_threads(team, domains));
    pthread_mutex_lock(&team->lock);
    team->job = job;
    team->user = user;
    team->failure.status = CLDAG_OK;
    team->busy = *domains;
    pthread_cond_broadcast(&team->called);
    pthread_mutex_unlock(&team->lock);
    return CLDAG_OK;
}

cldag_status team_finish(struct team *team)
{
    pthread_mutex_lock(&team->lock);
    while (!device_set_is_empty(&team->busy))
        pthread_cond_wait(&team->finished, &team->lock);
    pthread_mutex_unlock(&team->lock);
    if (team->failure.status != CLDAG_OK)
        return FAIL(team->failure.status, "%s", team->failure.message);
    return CLDAG_OK;
}

cldag_status team_run(struct team *team, const domain_set *domains, team_job *job, void *user)
{
    if (device_set_count(domains) <= 1)
        return device_set_is_empty(domains) ? CLDAG_OK : job(user, device_set_next(domains, 0));
    TRY(team_start(team, domains, job, user));
    return team_finish(team);
}

cldag_status team_run_all(struct team *team, team_job *job, void *user)
{
    domain_set own = {};
    for (uint32_t domain = team->driver->first_domain; domain < team->driver->end_domain; domain++)
        device_set_add(&own, domain);
    return team_run(team, &own, job, user);
}

void team_close(struct team *team)
{
    pthread_mutex_lock(&team->lock);
    team->is_closing = true;
    pthread_cond_broadcast(&team->called);
    pthread_mutex_unlock(&team->lock);
    DEVICE_SET_EACH (domain, &team->started)
        pthread_join(team->members[own_slot(domain)].thread, nullptr);
    pthread_cond_destroy(&team->called);
    pthread_cond_destroy(&team->finished);
    pthread_mutex_destroy(&team->lock);
}
