/* What libcldag needs of a link between processes, and libcldag-mpi gives it. This is no public
 * interface: the two are built together. */
#ifndef CLDAG_BASE_TRANSPORT_H
#define CLDAG_BASE_TRANSPORT_H

#include <cldag.h>
#include <stdatomic.h>

/* Nothing here blocks, and one thread calls at a time. Each function that can fail gives NULL, or a
 * message that lasts until the next call. A request is freed by the test that finds it done. */
struct transport {
    uint32_t rank, rank_count;
    uint32_t host_rank, host_rank_count; /* among the ranks of this host */

    /* A send is done only once it has been matched, so a sender cannot run far ahead. Messages of
     * one tag between two ranks are matched in order. */
    const char *(*send)(struct transport *self, const void *bytes, size_t size, uint32_t rank,
                        uint32_t tag, void **request);
    const char *(*receive)(struct transport *self, void *bytes, size_t size, uint32_t rank,
                           uint32_t tag, void **request);
    /* Every rank calls these two. `all` gets `size` bytes from each. */
    const char *(*gather)(struct transport *self, const void *own, size_t size, void *all,
                          void **request);
    const char *(*broadcast)(struct transport *self, void *bytes, size_t size, uint32_t root,
                             void **request);
    const char *(*test)(struct transport *self, void *request, bool *is_done);

    /* Asks a receive to end without its message. It must still be tested. */
    const char *(*cancel)(struct transport *self, void *request);
    /* Whether an unmatched message with the tag has come. */
    const char *(*peek)(struct transport *self, uint32_t tag, bool *has_come);
    /* Takes any one unmatched message, and drops it. This one waits for the rest of it. */
    const char *(*discard)(struct transport *self);

    void (*close)(struct transport *self);

    /* libcldag adds to this count the runs that are queued or under way. It outlasts the link. */
    atomic_size_t *all_runs;

    /* libcldag sets these. The link calls the function if it is about to go away, and that calls
     * `close` unless a run is under way. */
    void (*leave)(void *owner);
    void *owner;
};

/* Takes over the transport, also on failure. Without one, it fails with the message `refusal`. */
[[gnu::visibility("default")]] cldag_context *
cldag_context_join_(struct transport *transport, const char *devices, const char *refusal);

#endif
