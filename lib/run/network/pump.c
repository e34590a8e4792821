/* MPI moves a long message only while it is called, and a device's thread may be held up in its
 * driver for a whole kernel. The receiver would wait that long too, and ranks would take turns. So
 * a thread calls MPI now and then while messages are under way and nobody else does. */
#include "run/network/network.h"

#include "base/integer.h"

#include <time.h>

enum { SHORTEST_PAUSE = 100000, LONGEST_PAUSE = 1600000 }; /* nanoseconds */

static void *pump(void *user)
{
    struct network *const network = user;
    long pause = SHORTEST_PAUSE;
    pthread_mutex_lock(&network->lock);
    while (!network->is_closing) {
        const bool is_needed = network->live > 0 && !network->was_polled;
        /* The message's own poll reports any failure. */
        if (is_needed)
            (void)network->transport->peek(network->transport, ALARM_TAG, &(bool){});
        /* Waking it costs the poster a system call, so it sleeps deeply only after a quiet time. */
        if (network->live == 0 && !network->was_polled && pause == LONGEST_PAUSE) {
            pthread_cond_wait(&network->has_posted, &network->lock);
            pause = SHORTEST_PAUSE;
        } else {
            pause = is_needed ? SHORTEST_PAUSE : min_i64(2 * pause, LONGEST_PAUSE);
        }
        network->was_polled = false;
        pthread_mutex_unlock(&network->lock);
        (void)nanosleep(&(struct timespec){.tv_nsec = pause}, nullptr);
        pthread_mutex_lock(&network->lock);
    }
    pthread_mutex_unlock(&network->lock);
    return nullptr;
}

void pump_wake(struct network *network)
{
    if (!network->has_pump)
        network->has_pump = pthread_create(&network->pump, nullptr, pump, network) == 0;
    pthread_cond_signal(&network->has_posted);
}

void pump_stop(struct network *network)
{
    pthread_mutex_lock(&network->lock);
    network->is_closing = true;
    pthread_cond_signal(&network->has_posted);
    pthread_mutex_unlock(&network->lock);
    if (network->has_pump)
        pthread_join(network->pump, nullptr);
}
