/* Every collective step starts with the same exchange of statements. So ranks that have come for
 * different reasons find that out, where MPI alone would hang. */
#include "base/clock.h"
#include "base/integer.h"
#include "run/network/network.h"
#include "run/progress.h"

#include <inttypes.h>
#include <string.h>

enum { LEAVING = 0, GATHERING = INT32_MAX, BROADCASTING = GATHERING - 1, ROUND_TRIPS = 5 };

/* MPI's own waits spin a core. */
static cldag_status await(struct network *network, void *request, bool discards)
{
    struct transport *const link = network->transport;
    for (int64_t idle_since = 0;; pause_alone(&idle_since)) {
        bool is_done;
        TRY(network_status(link->test(link, request, &is_done)));
        if (is_done)
            return CLDAG_OK;
        if (discards)
            TRY(network_status(link->discard(link)));
    }
}

static cldag_status spread(struct network *network, void *bytes, size_t size, uint32_t root)
{
    void *request;
    TRY(network_status(
        network->transport->broadcast(network->transport, bytes, size, root, &request)));
    return await(network, request, false);
}

static cldag_status repeat_failure(struct network *network, uint32_t rank, struct error *failure)
{
    TRY(spread(network, failure, sizeof *failure, rank));
    return FAIL((cldag_status)network->statements[rank].status, "rank %" PRIu32 ": %s", rank,
                failure->message);
}

static cldag_status check_subjects(const struct network *network)
{
    const struct statement *const all = network->statements;
    for (uint32_t rank = 1; rank < network->rank_count; rank++) {
        if (all[rank].subject == all[0].subject)
            continue;
        if (all[rank].subject == LEAVING || all[0].subject == LEAVING)
            return FAIL(CLDAG_ERROR_ARGUMENT, "rank %" PRIu32 " has freed its context, or ended",
                        all[0].subject == LEAVING ? 0 : rank);
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "ranks 0 and %" PRIu32 " have made different calls; every rank must run and "
                    "plan the same graphs in the same order",
                    rank);
    }
    return CLDAG_OK;
}

/* `failure` is this rank's own. `is_whole` says whether the statements came. */
static cldag_status meet(struct network *network, struct statement own, struct error *failure,
                         bool discards, bool *is_whole)
{
    void *request;
    *is_whole = false;
    if (!network->transport)
        return FAIL(CLDAG_ERROR_DEVICE, "MPI has been finalized");
    TRY(network_status(network->transport->gather(network->transport, &own, sizeof own,
                                                  network->statements, &request)));
    TRY(await(network, request, discards));
    *is_whole = true;
    for (uint32_t rank = 0; rank < network->rank_count; rank++)
        if (network->statements[rank].status != CLDAG_OK && !network->statements[rank].is_bystander)
            return repeat_failure(network, rank, failure);
    return check_subjects(network);
}

cldag_status network_meet(struct network *network, cldag_status status, struct statement own)
{
    struct error failure = *error_last();
    own.status = (int32_t)status;
    return meet(network, own, &failure, false, &(bool){});
}

static cldag_status raise_alarm(struct network *network)
{
    for (uint32_t rank = 0; rank < network->rank_count; rank++) {
        void *request = nullptr;
        if (rank != network->rank)
            TRY(network_post(network, true, nullptr, 0, rank, ALARM_TAG, &request));
        network_abandon(network, true, request);
    }
    return CLDAG_OK;
}

/* A rank comes to the meeting only once its sends are matched, and drops what it is sent until all
 * have come. So by then every message has been received. */
cldag_status network_conclude(struct network *network, cldag_status status, struct statement own)
{
    struct error failure = *error_last();
    own.status = (int32_t)status;
    own.is_bystander = atomic_exchange(&network->is_alarmed, false);
    if (status != CLDAG_OK && !own.is_bystander)
        TRY(raise_alarm(network));
    for (; network->abandoned.count > 0; network->posted--)
        (void)await(network, network->abandoned.items[--network->abandoned.count], true);
    return meet(network, own, &failure, true, &(bool){});
}

static cldag_status gather_padded(struct network *network, const char *own, char *all,
                                  size_t stride)
{
    void *request;
    TRY(network_status(network->transport->gather(network->transport, own, stride, all, &request)));
    return await(network, request, false);
}

static cldag_status allocate_on_all(struct network *network, char **bytes, size_t size,
                                    struct statement own)
{
    const cldag_status status = ALLOCATE(bytes, size);
    TRY(network_meet(network, status, own));
    return status;
}

cldag_status network_gather(struct network *network, cldag_status status, const void *own,
                            size_t size, char **all, size_t *stride)
{
    const struct statement statement = {.subject = GATHERING, .size = size};
    *all = nullptr;
    *stride = 0;
    TRY(network_meet(network, status, statement));
    for (uint32_t rank = 0; rank < network->rank_count; rank++)
        *stride = max_size(*stride, network->statements[rank].size);
    TRY(allocate_on_all(network, all, *stride * (network->rank_count + 1), statement));
    char *const padded = *all + *stride * network->rank_count;
    if (size > 0)
        memcpy(padded, own, size);
    return gather_padded(network, padded, *all, *stride);
}

cldag_status network_broadcast(struct network *network, const void *bytes, size_t *size,
                               char **copy)
{
    const struct statement statement = {.subject = BROADCASTING, .size = bytes ? *size : 0};
    *copy = nullptr;
    TRY(network_meet(network, CLDAG_OK, statement));
    *size = network->statements[0].size;
    TRY(allocate_on_all(network, copy, *size, statement));
    if (network->rank == 0 && bytes)
        memcpy(*copy, bytes, *size);
    return spread(network, *copy, *size, 0);
}

cldag_status network_time(struct network *network, void *bytes, size_t size, double *seconds)
{
    const uint32_t last = network->rank_count - 1;
    *seconds = 0;
    for (int trip = 0; last > 0 && network->rank % last == 0 && trip < ROUND_TRIPS; trip++) {
        const int64_t began = clock_nanoseconds();
        for (int leg = 0; leg < 2; leg++) {
            void *request;
            TRY(network_post(network, (network->rank == 0) == (leg == 0), bytes, size,
                             last - network->rank, 0, &request));
            for (int64_t idle_since = 0; request; pause_alone(&idle_since))
                TRY(network_poll(network, &request));
        }
        const double taken = (double)(clock_nanoseconds() - began) / 2 / NANOSECONDS_PER_SECOND;
        *seconds = trip == 0 || taken < *seconds ? taken : *seconds;
    }
    return CLDAG_OK;
}

/* If the program ends in the middle of a run, it is for MPI to end the other ranks. */
static void leave(void *owner)
{
    struct network *const network = owner;
    if (!network->transport || network->runs > 0)
        return;
    const struct error before = *error_last();
    struct error unused = {};
    bool is_whole = true;
    while (is_whole &&
           meet(network, (struct statement){.subject = LEAVING}, &unused, false, &is_whole))
        continue;
    network->transport->close(network->transport);
    network->transport = nullptr;
    error_set(before.status, "%s", before.message);
}

cldag_status network_new(struct transport *transport, struct network **network)
{
    *network = calloc(1, sizeof **network + transport->rank_count * sizeof(struct statement));
    if (!*network) {
        transport->close(transport);
        return FAIL_NO_MEMORY();
    }
    **network = (struct network){.transport = transport,
                                 .rank = transport->rank,
                                 .rank_count = transport->rank_count,
                                 .lock = PTHREAD_MUTEX_INITIALIZER,
                                 .has_posted = PTHREAD_COND_INITIALIZER,
                                 .all_runs = transport->all_runs,
                                 .statements = (struct statement *)(*network + 1)};
    transport->leave = leave;
    transport->owner = *network;
    return CLDAG_OK;
}

void network_count_run(struct network *network, int change)
{
    if (!network)
        return;
    network->runs += (size_t)change;
    *network->all_runs += (size_t)change;
}

void network_free(struct network *network)
{
    if (!network)
        return;
    pump_stop(network);
    leave(network);
    pthread_cond_destroy(&network->has_posted);
    ARRAY_FREE(&network->abandoned);
    pthread_mutex_destroy(&network->lock);
    free(network);
}
