/* What the layer has seen. */
#include "layer/internal.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct layer_command *history;
static size_t history_count, history_capacity;
static long live_objects, live_events, peak_events, live_bytes, peak_bytes;
static struct held {
    cl_mem memory;
    uintptr_t host;
    size_t bytes;
    struct held *next;
} *held;

void record_command(const struct layer_command *command)
{
    pthread_mutex_lock(&lock);
    if (history_count == history_capacity) {
        history_capacity = 2 * history_capacity + 64;
        history = resized(history, history_capacity * sizeof *history);
    }
    history[history_count++] = *command;
    pthread_mutex_unlock(&lock);
}

void record_objects(long change)
{
    pthread_mutex_lock(&lock);
    live_objects += change;
    pthread_mutex_unlock(&lock);
}

void record_events(long change)
{
    pthread_mutex_lock(&lock);
    live_events += change;
    if (live_events > peak_events)
        peak_events = live_events;
    pthread_mutex_unlock(&lock);
}

/* A buffer over another's host memory takes no more. */
void record_allocation(cl_mem memory, const void *host, size_t bytes)
{
    struct held *const added = malloc(sizeof *added);
    REQUIRE(added != nullptr);
    pthread_mutex_lock(&lock);
    for (const struct held *other = held; host && other; other = other->next)
        if (other->host && (uintptr_t)host - other->host < other->bytes)
            bytes = 0;
    *added = (struct held){memory, (uintptr_t)host, bytes, held};
    held = added;
    live_bytes += (long)bytes;
    if (live_bytes > peak_bytes)
        peak_bytes = live_bytes;
    pthread_mutex_unlock(&lock);
}

void record_release(cl_mem memory)
{
    pthread_mutex_lock(&lock);
    struct held **link = &held;
    while (*link && (*link)->memory != memory)
        link = &(*link)->next;
    struct held *const found = *link;
    if (found) {
        live_bytes -= (long)found->bytes;
        *link = found->next;
        free(found);
    }
    pthread_mutex_unlock(&lock);
}

const struct layer_command *layer_history(size_t *count)
{
    *count = history_count;
    return history;
}

size_t layer_launches(const char *kernel)
{
    size_t launches = 0;
    for (size_t i = 0; i < history_count; i++)
        if (strcmp(history[i].kernel, kernel) == 0)
            launches++;
    return launches;
}

size_t layer_bytes(enum layer_action action, size_t device)
{
    size_t bytes = 0;
    for (size_t i = 0; i < history_count; i++)
        if (history[i].action == action && history[i].device == device)
            bytes += history[i].bytes;
    return bytes;
}

long layer_live_objects(void)
{
    return live_objects + live_events;
}

long layer_peak_events(void)
{
    return peak_events;
}

long layer_peak_bytes(void)
{
    return peak_bytes;
}
