/* The link to a context's other ranks. Any thread may post and poll messages. One thread at a time
 * calls the functions that every rank must call, and no run is then under way. */
#ifndef CLDAG_RUN_NETWORK_NETWORK_H
#define CLDAG_RUN_NETWORK_NETWORK_H

#include "base/array.h"
#include "base/transport.h"

#include <pthread.h>
#include <stdatomic.h>

/* The tags below it are for data. MPI promises 32,768. */
enum { ALARM_TAG = 32767 };

/* What each rank says at a meeting. The meeting sets `status` and `is_bystander`. */
struct statement {
    uint32_t subject; /* the caller's own code, above 0, for why it has come */
    int32_t status;
    bool is_bystander; /* it has failed only because another rank did */
    bool has_started, is_timed;
    uint64_t graph, plan; /* hashes */
    uint64_t size;
    double seconds, typical_seconds;
};

struct network {
    struct transport *transport; /* NULL once the rank has left */
    uint32_t rank, rank_count;
    pthread_mutex_t lock;         /* over the transport */
    struct statement *statements; /* of the last meeting */
    atomic_size_t runs;           /* that are queued or under way */
    atomic_size_t *all_runs;      /* as the transport's */

    /* The requests that a failed run has left. There is always room for all that are posted. */
    ARRAY(void *) abandoned;
    size_t posted;
    atomic_bool is_alarmed;
    _Atomic int64_t listened_at;

    /* For pump.c, under the lock. */
    size_t live; /* messages that are posted, and neither done nor abandoned; none in a meeting */
    bool was_polled, has_pump, is_closing;
    pthread_t pump;
    pthread_cond_t has_posted;
};

/* Takes over the transport, also on failure. */
cldag_status network_new(struct transport *transport, struct network **network);

/* Waits until every rank leaves. Until then, the others' meetings fail. Accepts NULL. */
void network_free(struct network *network);

/* Counts a run that is queued, with 1, or that has ended, with -1. Accepts NULL. */
void network_count_run(struct network *network, int change);

/* ---- Messages (messages.c) ---- */

cldag_status network_post(struct network *network, bool is_send, void *bytes, size_t size,
                          uint32_t rank, uint32_t tag, void **request);

/* Sets the request to NULL once it is done or has failed. */
cldag_status network_poll(struct network *network, void **request);

/* Leaves a request to network_conclude, until when its bytes must last. Accepts NULL. */
void network_abandon(struct network *network, bool is_send, void *request);

/* Fails if another rank has raised the alarm. It is cheap enough for a hot loop. */
cldag_status network_listen(struct network *network);

/* Turns what the transport answers into an error. */
cldag_status network_status(const char *answer);

/* ---- The thread that keeps messages moving (pump.c) ---- */

/* Starts it if need be and if it can: messages only go slower without it, and a rank that could
 * not post any could not tell the others so. The caller holds the lock. */
void pump_wake(struct network *network);
void pump_stop(struct network *network);

/* ---- Meetings, which every rank must call (meetings.c) ---- */

/* Gives every rank's statement. It fails on all ranks alike if `status` is a failure on any, with
 * that one's message, or if they have not all come about one subject. */
cldag_status network_meet(struct network *network, cldag_status status, struct statement own);

/* The same after a run, however it went: no message is left anywhere. A rank that has failed first
 * raises the alarm, which ends the others' runs. */
cldag_status network_conclude(struct network *network, cldag_status status, struct statement own);

/* Gives what every rank has, `*stride` bytes apart. The statements have each one's size. The caller
 * frees `all`, also on failure. */
cldag_status network_gather(struct network *network, cldag_status status, const void *own,
                            size_t size, char **all, size_t *stride);

/* Gives a copy of the first rank's bytes, and their size. The caller frees `copy`, also on failure.
 */
cldag_status network_broadcast(struct network *network, const void *bytes, size_t *size,
                               char **copy);

/* The seconds of a message of `size` bytes between the first and the last rank, for those two. */
cldag_status network_time(struct network *network, void *bytes, size_t size, double *seconds);

#endif
