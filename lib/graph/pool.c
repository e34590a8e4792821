#include "graph/pool.h"

#include "base/hash.h"
#include "graph/name.h"

/* Gives the place for the one thing that `description` stands for. It lasts until the next call. */
static cldag_status find_place(struct pool *pool, const void *description, size_t size,
                               void ***place)
{
    const XXH128_hash_t digest = XXH3_128bits(description, size);
    uint32_t number;
    bool is_new;
    TRY(ARRAY_RESERVE(&pool->shared, pool->shared.count + 1));
    TRY(numbering_get(&pool->digests, digest.low64, digest.high64, &number, &is_new));
    if (is_new)
        pool->shared.items[pool->shared.count++] = nullptr;
    *place = &pool->shared.items[number];
    return CLDAG_OK;
}

cldag_status pool_shape(struct pool *pool, const struct launch_shape *shape,
                        const struct launch_shape **kept)
{
    if (!pool->last_shape || memcmp(pool->last_shape, shape, sizeof *shape) != 0) {
        void **place;
        TRY(find_place(pool, shape, sizeof *shape, &place));
        if (!*place)
            TRY(ARENA_KEEP(&pool->arena, place, shape));
        pool->last_shape = *place;
    }
    *kept = pool->last_shape;
    return CLDAG_OK;
}

static cldag_status keep(struct pool *pool, const struct argument *made, struct argument **kept)
{
    TRY(ARENA_KEEP(&pool->arena, kept, made));
    (*kept)->number = pool->argument_count++;
    return made->buffer || made->kind == ARGUMENT_VARIABLE ? ARRAY_PUSH(&pool->attached, *kept)
                                                           : CLDAG_OK;
}

struct taker {
    struct pool *pool;
    const struct call *call;
    const struct launch_shape *shape;
    uint64_t free_local_bytes;
};

static cldag_status take_anew(struct taker *taker, size_t index, struct argument **kept)
{
    /* NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): taking it sets its kind */
    struct argument made = {};
    struct argument *placed = nullptr;
    cldag_status status =
        argument_take(taker->call, index, &taker->free_local_bytes, &taker->pool->arena, &made);
    if (status == CLDAG_OK)
        status = keep(taker->pool, &made, &placed);
    if (status != CLDAG_OK)
        argument_release(&made);
    else
        *kept = placed;
    return status;
}

static cldag_status take_buffer(struct taker *taker, size_t index, struct argument **kept)
{
    const struct call *const call = taker->call;
    const cldag_arg *const given = &call->arguments[index];
    uint64_t facts[] = {0,     0,           (uintptr_t)call->kernel, (uintptr_t)taker->shape,
                        index, given->kind, (uintptr_t)given->buffer};
    if (!footprint_text_hash(call, given->reads, &facts[0]) ||
        !footprint_text_hash(call, given->writes, &facts[1]))
        return take_anew(taker, index, kept);
    void **place;
    TRY(find_place(taker->pool, facts, sizeof facts, &place));
    *kept = *place;
    if (!*kept)
        TRY(take_anew(taker, index, kept));
    *place = *kept;
    return CLDAG_OK;
}

/* Scalars may all differ, so only the latest are looked among. Which are shared goes into a graph's
 * hashes, so it depends on no address. */
static cldag_status take_scalar(struct taker *taker, size_t index, struct argument **kept)
{
    const cldag_arg *const given = &taker->call->arguments[index];
    const struct kernel *const kernel = taker->call->kernel;
    const struct parameter *const parameter = kernel ? &kernel->parameters.items[index] : nullptr;
    const size_t size = type_size(given->type);
    const uint64_t hash = hash_bytes(index + (kernel ? kernel->hash : 0), given->value, size);
    struct argument **const recent = &taker->pool->recent_values[hash % RECENT_VALUES];
    if (!*recent || (*recent)->parameter != parameter || (*recent)->type != given->type ||
        memcmp((*recent)->value, given->value, size) != 0)
        TRY(take_anew(taker, index, recent));
    (*recent)->parameter = parameter;
    *kept = *recent;
    return CLDAG_OK;
}

static cldag_status take(struct taker *taker, size_t index, struct argument **kept)
{
    const cldag_arg *const given = &taker->call->arguments[index];
    if (given->kind == ARGUMENT_VALUE && type_name(given->type))
        return take_scalar(taker, index, kept);
    /* Each node that accumulates gets private copies of its own. */
    if (argument_names_buffer(given) && !argument_is_value(given) &&
        given->kind != ARGUMENT_ACCUMULATE)
        return take_buffer(taker, index, kept);
    return take_anew(taker, index, kept);
}

cldag_status pool_arguments(struct pool *pool, const struct call *call,
                            const struct launch_shape *shape, struct argument **arguments)
{
    if (call->kernel && call->count != call->kernel->parameters.count)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the kernel takes %zu arguments but got %zu",
                    call->kernel->parameters.count, call->count);
    struct taker taker = {pool, call, shape, call->kernel ? call->kernel->free_local_bytes : 0};
    for (size_t i = 0; i < call->count; i++) {
        const cldag_status status = take(&taker, i, &arguments[i]);
        if (status != CLDAG_OK) {
            if (argument_names_buffer(&call->arguments[i]) &&
                !argument_is_value(&call->arguments[i]))
                buffer_blame(buffer_of(call->arguments[i].buffer));
            kernel_blame_argument(call->kernel, i);
            return status;
        }
    }
    return CLDAG_OK;
}

void pool_free(struct pool *pool)
{
    for (size_t i = 0; i < pool->attached.count; i++)
        argument_release(pool->attached.items[i]);
    ARRAY_FREE(&pool->attached);
    ARRAY_FREE(&pool->shared);
    numbering_free(&pool->digests);
    arena_free(&pool->arena);
}
