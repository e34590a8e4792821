#include "run/provision.h"

#include <utlist.h>

void residence_init(struct residence *residence, const struct driver *driver, uint32_t device)
{
    *residence =
        (struct residence){.driver = driver, .device = device, .lock = PTHREAD_MUTEX_INITIALIZER};
}

static void pool_free(struct residence *residence, allocation_pool *pool)
{
    for (size_t i = 0; i < pool->count; i++) {
        allocation_free(residence->driver, residence->device, pool->items[i]);
        free(pool->items[i]);
    }
    ARRAY_FREE(pool);
}

void residence_close(struct residence *residence)
{
    allocation_free(residence->driver, residence->device, &residence->table);
    pool_free(residence, &residence->scratch);
    pool_free(residence, &residence->staging[0]);
    pool_free(residence, &residence->staging[1]);
    pthread_mutex_destroy(&residence->lock);
}

void tenant_check_out(struct residence *residence, struct tenant *tenant)
{
    residence->bytes -= tenant->lodging ? 0 : allocation_size(&tenant->slab.resident);
    if (tenant->slab.resident.memory)
        DL_DELETE(residence->tenants, tenant);
}

void lodging_leave(struct residence *residence, struct lodging *lodging)
{
    if (!lodging || --lodging->tenants > 0)
        return;
    residence->bytes -= allocation_size(&lodging->allocation);
    allocation_free(residence->driver, residence->device, &lodging->allocation);
    free(lodging);
}

cldag_status tenant_check_in(struct residence *residence, struct tenant *tenant,
                             cldag_status status)
{
    if (tenant->slab.resident.memory) {
        residence->bytes += tenant->lodging ? 0 : allocation_size(&tenant->slab.resident);
        DL_APPEND(residence->tenants, tenant);
    } else {
        lodging_leave(residence, tenant->lodging);
        tenant->lodging = nullptr;
    }
    return status;
}

cldag_status residence_adopt(struct residence *residence, struct tenant *tenant, cl_mem memory,
                             size_t size)
{
    tenant->is_external = true;
    TRY(allocation_adopt(residence->driver, residence->device, memory, size,
                         &tenant->slab.resident));
    pthread_mutex_lock(&residence->lock);
    (void)tenant_check_in(residence, tenant, CLDAG_OK);
    pthread_mutex_unlock(&residence->lock);
    return CLDAG_OK;
}

void residence_release(struct residence *residence, struct tenant *tenant)
{
    pthread_mutex_lock(&residence->lock);
    tenant_check_out(residence, tenant);
    allocation_free(residence->driver, residence->device, &tenant->slab.resident);
    (void)tenant_check_in(residence, tenant, CLDAG_OK);
    pthread_mutex_unlock(&residence->lock);
    allocation_free(residence->driver, residence->device, &tenant->slab.backing);
}

uint64_t residence_spare_bytes(struct residence *residence)
{
    const uint64_t limit = residence->driver->machine.devices[residence->device].memory_bytes;
    pthread_mutex_lock(&residence->lock);
    const uint64_t spare = limit - min_size(residence->bytes, limit);
    pthread_mutex_unlock(&residence->lock);
    return spare;
}
