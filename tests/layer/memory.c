#include "layer/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <uthash.h>

/* Where sharing is forbidden, a command also claims all of each buffer that it uses. Claims meet
 * only claims, in a space beside the allocation's. */
static constexpr uint64_t CLAIMS = UINT64_C(1) << 63;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct memory {
    cl_mem handle;
    int references;
    uint64_t number; /* of the allocation; handles are used again, and sub-buffers have their own */
    size_t first, bytes; /* in that */
    const char *host;    /* where that starts, or NULL */
    UT_hash_handle hh;
} *memories;

static struct kernel {
    cl_kernel handle;
    cl_mem *arguments; /* NULL for those that are no buffers */
    size_t count;
    UT_hash_handle hh;
} *kernels;

static struct memory *find_memory(cl_mem handle)
{
    struct memory *found;
    HASH_FIND_PTR(memories, &handle, found);
    return found;
}

static struct kernel *find_kernel(cl_kernel handle)
{
    struct kernel *found;
    HASH_FIND_PTR(kernels, &handle, found);
    return found;
}

static void add_memory(struct memory memory)
{
    struct memory *const added = malloc(sizeof *added);
    REQUIRE(added != nullptr);
    *added = memory;
    HASH_ADD_PTR(memories, handle, added);
}

void memory_created(cl_mem memory, const void *host, size_t bytes)
{
    static uint64_t last_number = HOST_SPACE;
    pthread_mutex_lock(&lock);
    add_memory((struct memory){memory, 1, ++last_number, 0, bytes, .host = host});
    pthread_mutex_unlock(&lock);
}

void memory_divided(cl_mem part, cl_mem whole, cl_buffer_region region)
{
    pthread_mutex_lock(&lock);
    const struct memory *const parent = find_memory(whole);
    REQUIRE(parent != nullptr);
    add_memory(
        (struct memory){part, 1, parent->number, region.origin, region.size, .host = parent->host});
    pthread_mutex_unlock(&lock);
}

void memory_count_reference(cl_mem memory, int change)
{
    pthread_mutex_lock(&lock);
    struct memory *const found = find_memory(memory);
    if (found && (found->references += change) == 0) {
        HASH_DEL(memories, found);
        free(found);
    }
    pthread_mutex_unlock(&lock);
}

static void claim(struct touches *touches, const struct memory *memory, bool writes)
{
    struct touch whole = touch_of_run(memory->first, memory->bytes, writes);
    whole.space = memory->number | CLAIMS;
    if (faults.forbids_sharing)
        touches_add(touches, whole);
}

/* Buffers over the same host memory are the same bytes, also in different contexts. */
void touch_memory(struct touches *touches, cl_mem memory, struct touch touch)
{
    pthread_mutex_lock(&lock);
    const struct memory *const found = find_memory(memory);
    if (found) {
        touch.space = found->host ? HOST_SPACE : found->number;
        touch.first += found->first + (uintptr_t)found->host;
        claim(touches, found, touch.writes);
        touches_add(touches, touch);
    } else {
        free(touch.mask);
    }
    pthread_mutex_unlock(&lock);
}

void kernel_argument_set(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    cl_mem memory = nullptr;
    if (value && size == sizeof(cl_mem))
        memcpy(&memory, value, size);
    pthread_mutex_lock(&lock);
    struct kernel *own = find_kernel(kernel);
    if (!own) {
        own = calloc(1, sizeof *own);
        REQUIRE(own != nullptr);
        own->handle = kernel;
        HASH_ADD_PTR(kernels, handle, own);
    }
    while (own->count <= index) {
        own->arguments = resized(own->arguments, (own->count + 1) * sizeof(cl_mem));
        own->arguments[own->count++] = nullptr;
    }
    own->arguments[index] = find_memory(memory) ? memory : nullptr;
    pthread_mutex_unlock(&lock);
}

void kernel_forget(cl_kernel kernel)
{
    pthread_mutex_lock(&lock);
    struct kernel *const found = find_kernel(kernel);
    if (found) {
        HASH_DEL(kernels, found);
        free(found->arguments);
        free(found);
    }
    pthread_mutex_unlock(&lock);
}

static unsigned char *read_whole(cl_command_queue queue, const struct operand *operand)
{
    unsigned char *const bytes = malloc(operand->bytes);
    REQUIRE(bytes && !driver->clEnqueueReadBuffer(queue, operand->memory, CL_TRUE, 0,
                                                  operand->bytes, bytes, 0, nullptr, nullptr));
    return bytes;
}

static void add_operand(struct launch *launch, const struct memory *memory)
{
    for (size_t i = 0; memory && i < launch->count; i++)
        if (launch->operands[i].memory == memory->handle)
            return;
    if (memory)
        launch->operands[launch->count++] =
            (struct operand){memory->handle, memory->bytes, nullptr};
}

struct launch launch_begin(cl_command_queue queue, cl_kernel kernel)
{
    struct launch launch = {};
    pthread_mutex_lock(&lock);
    const struct kernel *const own = find_kernel(kernel);
    if (own) {
        launch.operands = calloc(own->count, sizeof *launch.operands);
        REQUIRE(launch.operands != nullptr);
        for (size_t i = 0; i < own->count; i++)
            add_operand(&launch, find_memory(own->arguments[i]));
    }
    pthread_mutex_unlock(&lock);
    for (size_t i = 0; faults.watches_kernels && i < launch.count; i++)
        launch.operands[i].before = read_whole(queue, &launch.operands[i]);
    return launch;
}

static void touch_changes(struct touches *touches, cl_command_queue queue,
                          const struct operand *operand)
{
    struct touch touch = touch_of_run(0, operand->bytes, true);
    touch.mask = read_whole(queue, operand);
    for (size_t i = 0; i < operand->bytes; i++)
        touch.mask[i] = touch.mask[i] != operand->before[i];
    if (memchr(touch.mask, 1, operand->bytes))
        touch_memory(touches, operand->memory, touch);
    else
        free(touch.mask);
}

void launch_end(struct launch launch, cl_command_queue queue, struct touches *touches)
{
    for (size_t i = 0; i < launch.count; i++) {
        pthread_mutex_lock(&lock);
        const struct memory *const found = find_memory(launch.operands[i].memory);
        if (found)
            claim(touches, found, false);
        pthread_mutex_unlock(&lock);
        if (launch.operands[i].before)
            touch_changes(touches, queue, &launch.operands[i]);
        free(launch.operands[i].before);
    }
    free(launch.operands);
}
