#include "faults/host.h"

#include "layer/layer.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Declares real_NAME, and wrapped_NAME, which the linker puts in its place. */
#define WRAP(type, name, parameters)                                                               \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type wrapped_##name parameters __asm__("__wrap_" #name)

WRAP(void *, malloc, (size_t bytes));
WRAP(void *, calloc, (size_t count, size_t size));
WRAP(void *, realloc, (void *old, size_t bytes));
WRAP(char *, strdup, (const char *text));
WRAP(char *, strndup, (const char *text, size_t length));
WRAP(int, posix_memalign, (void **memory, size_t alignment, size_t bytes));
WRAP(void, free, (void *memory));
WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*start)(void *), void *user));
WRAP(int, pthread_join, (pthread_t thread, void **result));

#define uthash_malloc(bytes) real_malloc(bytes)
#define uthash_free(memory, bytes) real_free(memory)
#include <uthash.h>

static struct host_faults faults;
static atomic_size_t allocations, starts, live_threads, early_frees;
static atomic_bool has_failed;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct block {
    void *memory;
    size_t bytes;
    UT_hash_handle hh;
} *blocks;

void host_set_faults(struct host_faults new_faults)
{
    faults = new_faults;
    allocations = starts = 0;
    has_failed = false;
}

bool host_has_failed(void)
{
    return has_failed;
}

size_t host_live_allocations(void)
{
    return HASH_COUNT(blocks);
}

size_t host_live_threads(void)
{
    return live_threads;
}

size_t host_early_frees(void)
{
    return early_frees;
}

static bool allocation_fails(void)
{
    if (++allocations != faults.failing_allocation)
        return false;
    has_failed = true;
    errno = ENOMEM;
    return true;
}

static void *remember(void *memory, size_t bytes)
{
    if (!memory)
        return nullptr;
    struct block *const block = real_malloc(sizeof *block);
    if (!block)
        abort();
    *block = (struct block){.memory = memory, .bytes = bytes};
    pthread_mutex_lock(&lock);
    HASH_ADD_PTR(blocks, memory, block);
    pthread_mutex_unlock(&lock);
    return memory;
}

/* Gives its size, or 0 for memory that came from within a shared library. */
static size_t forget(void *memory)
{
    struct block *block;
    pthread_mutex_lock(&lock);
    HASH_FIND_PTR(blocks, &memory, block);
    if (block)
        HASH_DEL(blocks, block);
    pthread_mutex_unlock(&lock);
    const size_t bytes = block ? block->bytes : 0;
    real_free(block);
    return bytes;
}

static void *poisoned(void *memory, size_t bytes)
{
    return memory ? memset(memory, LAYER_POISON, bytes) : nullptr;
}

void *wrapped_malloc(size_t bytes)
{
    return allocation_fails() ? nullptr : remember(poisoned(real_malloc(bytes), bytes), bytes);
}

void *wrapped_calloc(size_t count, size_t size)
{
    return allocation_fails() ? nullptr : remember(real_calloc(count, size), count * size);
}

void *wrapped_realloc(void *old, size_t bytes)
{
    if (allocation_fails())
        return nullptr;
    forget(old);
    return remember(real_realloc(old, bytes), bytes);
}

char *wrapped_strdup(const char *text)
{
    return allocation_fails() ? nullptr : remember(real_strdup(text), strlen(text) + 1);
}

char *wrapped_strndup(const char *text, size_t length)
{
    return allocation_fails() ? nullptr
                              : remember(real_strndup(text, length), strnlen(text, length) + 1);
}

int wrapped_posix_memalign(void **memory, size_t alignment, size_t bytes)
{
    const int code = allocation_fails() ? ENOMEM : real_posix_memalign(memory, alignment, bytes);
    if (code == 0)
        remember(poisoned(*memory, bytes), bytes);
    return code;
}

/* What is still in use stays, so that the test can report it rather than crash. */
void wrapped_free(void *memory)
{
    const size_t bytes = forget(memory);
    if (layer_is_using(memory, bytes))
        early_frees++;
    else
        real_free(poisoned(memory, bytes));
}

int wrapped_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                           void *(*start)(void *), void *user)
{
    if (++starts == faults.failing_thread) {
        has_failed = true;
        return EAGAIN;
    }
    const int code = real_pthread_create(thread, attributes, start, user);
    live_threads += code == 0;
    return code;
}

int wrapped_pthread_join(pthread_t thread, void **result)
{
    live_threads--;
    return real_pthread_join(thread, result);
}
