/* Where each cl_mem lies, and which ones each kernel is given. */
#ifndef CLDAG_TESTS_LAYER_MEMORY_H
#define CLDAG_TESTS_LAYER_MEMORY_H

#include "layer/touch.h"

/* `host` is the memory that it uses, or NULL. */
void memory_created(cl_mem memory, const void *host, size_t bytes);
void memory_divided(cl_mem part, cl_mem whole, cl_buffer_region region);
void memory_count_reference(cl_mem memory, int change);

/* Adds a touch whose bytes count from the start of a buffer. */
void touch_memory(struct touches *touches, cl_mem memory, struct touch touch);

void kernel_argument_set(cl_kernel kernel, cl_uint index, size_t size, const void *value);
void kernel_forget(cl_kernel kernel);

/* A launch's buffers, and if kernels are watched, what they held before it. */
struct launch {
    size_t count;
    struct operand {
        cl_mem memory;
        size_t bytes;
        unsigned char *before;
    } *operands;
};

struct launch launch_begin(cl_command_queue queue, cl_kernel kernel);

/* Adds what is known of the launch's touches, and frees it. */
void launch_end(struct launch launch, cl_command_queue queue, struct touches *touches);

#endif
