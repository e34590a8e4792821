#include "link.h"

#include "../examples/common/complain.h"
#include "../examples/common/rounding.h"
#include "churn.h"
#include "settle.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 8, BLOCK_BYTES = 4 << 20, SLOTS = 2 };

/* One thread's slice of the data, in one direction. */
struct carrier {
    bool uploads;
    char *host;
    size_t bytes;
    cl_mem buffer;
    cl_command_queue queue;
    char *pinned; /* a block for each slot */
    cl_int error;
};

struct link {
    struct plain plain;
    struct carrier carriers[2 * THREADS]; /* up, then down */
    size_t active;                        /* from the first */
};

static size_t block_bytes(const struct carrier *carrier, size_t block)
{
    const size_t rest = carrier->bytes - block * BLOCK_BYTES;
    return rest < BLOCK_BYTES ? rest : BLOCK_BYTES;
}

static char *slot_of(const struct carrier *carrier, size_t block)
{
    return carrier->pinned + block % SLOTS * BLOCK_BYTES;
}

static cl_int start_block(const struct carrier *carrier, size_t block, cl_event *event)
{
    const size_t at = block * BLOCK_BYTES, bytes = block_bytes(carrier, block);
    char *slot = slot_of(carrier, block);
    if (carrier->uploads)
        memcpy(slot, carrier->host + at, bytes);
    const cl_int error = carrier->uploads
                             ? clEnqueueWriteBuffer(carrier->queue, carrier->buffer, CL_FALSE, at,
                                                    bytes, slot, 0, nullptr, event)
                             : clEnqueueReadBuffer(carrier->queue, carrier->buffer, CL_FALSE, at,
                                                   bytes, slot, 0, nullptr, event);
    return error == CL_SUCCESS ? clFlush(carrier->queue) : error;
}

static cl_int end_block(const struct carrier *carrier, size_t block, cl_event event)
{
    const cl_int error = clWaitForEvents(1, &event);
    clReleaseEvent(event);
    if (!carrier->uploads)
        memcpy(carrier->host + block * BLOCK_BYTES, slot_of(carrier, block),
               block_bytes(carrier, block));
    return error;
}

static void *carry(void *user)
{
    struct carrier *carrier = user;
    const size_t blocks = divide_up(carrier->bytes, BLOCK_BYTES);
    cl_event events[SLOTS] = {};
    for (size_t block = 0; block < blocks + SLOTS && carrier->error == CL_SUCCESS; block++) {
        if (block >= SLOTS)
            carrier->error = end_block(carrier, block - SLOTS, events[block % SLOTS]);
        if (block < blocks && carrier->error == CL_SUCCESS)
            carrier->error = start_block(carrier, block, &events[block % SLOTS]);
    }
    return nullptr;
}

static bool run_link(void *user)
{
    struct link *link = user;
    pthread_t threads[2 * THREADS];
    size_t started = 0;
    while (started < link->active &&
           pthread_create(&threads[started], nullptr, carry, &link->carriers[started]) == 0)
        started++;
    for (size_t i = 0; i < started; i++) {
        pthread_join(threads[i], nullptr);
        plain_note(&link->plain, link->carriers[i].error, "move a block");
    }
    return plain_finish(&link->plain) &&
           (started == link->active || complain("cannot start a thread"));
}

static bool time_link(struct link *link, size_t active, double *seconds)
{
    struct timing timing = {};
    link->active = active;
    const bool timed = time_settled((struct job){.run = run_link, .user = link}, 0, &timing);
    *seconds = timing.seconds;
    return timed;
}

static struct carrier new_carrier(struct plain *plain, bool uploads, char *host, size_t bytes)
{
    return (struct carrier){.uploads = uploads,
                            .host = host,
                            .bytes = bytes,
                            .buffer = plain_buffer(plain, bytes),
                            .queue = plain_queue(plain),
                            .pinned = plain_pinned(plain, (size_t)SLOTS * BLOCK_BYTES)};
}

/* The downloads take what the lone uploads left, which checks both directions. */
static bool measure(struct link *link, char *from, char *to, size_t bytes, struct link_times *times)
{
    struct carrier *up = link->carriers, *down = up + THREADS;
    const size_t slice = bytes / THREADS;
    for (size_t i = 0; i < THREADS; i++) {
        up[i] = new_carrier(&link->plain, true, from + i * slice, slice);
        down[i] = new_carrier(&link->plain, false, to + i * slice, slice);
    }
    if (!plain_finish(&link->plain) || !time_link(link, THREADS, &times->upload))
        return false;
    for (size_t i = 0; i < THREADS; i++) {
        cl_mem filled = up[i].buffer;
        up[i].buffer = down[i].buffer;
        down[i].buffer = filled;
    }
    return time_link(link, (size_t)2 * THREADS, &times->duplex);
}

bool link_measure(uint32_t *values, size_t count, struct link_times *times)
{
    uint32_t *returned = calloc(count, sizeof *returned);
    if (!returned)
        return complain("out of memory");
    struct link link;
    const bool right =
        plain_open(&link.plain, nullptr, nullptr, nullptr) &&
        measure(&link, (char *)values, (char *)returned, count * sizeof *values, times) &&
        churn_check(returned, count, MAP_IDENTITY);
    plain_close(&link.plain);
    free(returned);
    return right;
}
