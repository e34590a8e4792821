/* Plain OpenCL on one device and in-order queues, for the baselines. The first error sticks, and
 * plain_finish reports it. */
#ifndef BENCH_PLAIN_H
#define BENCH_PLAIN_H

#include <CL/cl.h>

enum { PLAIN_MOST_OBJECTS = 512 };

struct plain {
    cl_device_id device;
    size_t compute_units;
    cl_context context;
    cl_command_queue queue; /* where commands go; at first, one that the opening made */
    cl_program program;
    cl_mem buffers[PLAIN_MOST_OBJECTS];
    cl_kernel kernels[PLAIN_MOST_OBJECTS];
    cl_command_queue queues[PLAIN_MOST_OBJECTS];
    size_t buffer_count, kernel_count, queue_count;
    cl_int error;
    const char *failed_action;
};

struct plain_arg {
    size_t size;
    const void *value;
};

/* `kind` is "gpu" or "cpu", with or without ":0", or NULL for what CLDAG_DEVICES says. */
bool plain_choose_type(const char *kind, cl_device_type *type);

/* The first device of a kind. */
bool plain_find(const char *kind, cl_device_id *device);

/* These build the texts, if any, which end with NULL, as one program. Whether or not they succeed,
 * close it. */
bool plain_open(struct plain *plain, const char *kind, const char **texts, const char *options);
bool plain_open_device(struct plain *plain, cl_device_id device, const char **texts,
                       const char *options);
void plain_close(struct plain *plain);

/* Releases the buffers and kernels made so far. */
void plain_clear(struct plain *plain);

/* Takes the status of a call made elsewhere. */
void plain_note(struct plain *plain, cl_int error, const char *action);

/* All last until released. A kernel's arguments are set here once, and end with one of size 0. */
cl_command_queue plain_queue(struct plain *plain);
cl_mem plain_buffer(struct plain *plain, size_t bytes);
void *plain_pinned(struct plain *plain, size_t bytes);
cl_kernel plain_kernel(struct plain *plain, const char *name, const struct plain_arg *arguments);

/* These block. */
void plain_write(struct plain *plain, cl_mem buffer, size_t bytes, const void *host);
void plain_read(struct plain *plain, cl_mem buffer, size_t bytes, void *host);

void plain_launch(struct plain *plain, cl_kernel kernel, cl_uint dimensions, const size_t *range,
                  const size_t *local);

/* Waits for every queue, and complains if anything has failed. */
bool plain_finish(struct plain *plain);

/* Prints the device as the examples do. */
void plain_describe(const struct plain *plain);

#endif
