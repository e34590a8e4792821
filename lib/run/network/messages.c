#include "base/clock.h"
#include "run/network/network.h"

enum { LISTENING_NANOSECONDS = 2000000 };

cldag_status network_status(const char *answer)
{
    return answer ? FAIL(CLDAG_ERROR_DEVICE, "MPI failed: %s", answer) : CLDAG_OK;
}

cldag_status network_post(struct network *network, bool is_send, void *bytes, size_t size,
                          uint32_t rank, uint32_t tag, void **request)
{
    struct transport *const link = network->transport;
    *request = nullptr;
    pthread_mutex_lock(&network->lock);
    cldag_status status = ARRAY_RESERVE(&network->abandoned, network->posted + 1);
    pump_wake(network);
    if (status == CLDAG_OK)
        status = network_status(is_send ? link->send(link, bytes, size, rank, tag, request)
                                        : link->receive(link, bytes, size, rank, tag, request));
    network->posted += status == CLDAG_OK;
    network->live += status == CLDAG_OK;
    pthread_mutex_unlock(&network->lock);
    return status;
}

cldag_status network_poll(struct network *network, void **request)
{
    if (!*request)
        return CLDAG_OK;
    bool is_done;
    pthread_mutex_lock(&network->lock);
    const cldag_status status =
        network_status(network->transport->test(network->transport, *request, &is_done));
    network->posted -= is_done;
    network->live -= is_done;
    network->was_polled = true;
    pthread_mutex_unlock(&network->lock);
    if (is_done)
        *request = nullptr;
    return status;
}

/* MPI need not cancel a send, so its receiver has to drop it. */
void network_abandon(struct network *network, bool is_send, void *request)
{
    if (!request)
        return;
    pthread_mutex_lock(&network->lock);
    if (!is_send)
        (void)network->transport->cancel(network->transport, request);
    network->abandoned.items[network->abandoned.count++] = request;
    network->live--;
    pthread_mutex_unlock(&network->lock);
}

cldag_status network_listen(struct network *network)
{
    const int64_t now = clock_nanoseconds();
    if (now - network->listened_at >= LISTENING_NANOSECONDS) {
        bool has_come = false;
        network->listened_at = now;
        pthread_mutex_lock(&network->lock);
        const cldag_status status =
            network_status(network->transport->peek(network->transport, ALARM_TAG, &has_come));
        pthread_mutex_unlock(&network->lock);
        TRY(status);
        if (has_come)
            network->is_alarmed = true;
    }
    return network->is_alarmed ? FAIL(CLDAG_CANCELLED, "another rank has failed") : CLDAG_OK;
}
