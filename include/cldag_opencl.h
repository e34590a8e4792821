/* Mixing cldag with other OpenCL code, such as CLBlast or a program that adopts it step by step.
 * Link with OpenCL too. */
#ifndef CLDAG_OPENCL_H
#define CLDAG_OPENCL_H

#include <CL/cl.h>
#include <cldag.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* A context over some devices of an existing OpenCL context, which it retains. One thread submits
 * to them all, and they are linked as with CLDAG_LINK=shared. */
cldag_context *cldag_context_wrap(cl_context context, const cl_device_id *devices, size_t count);

/* A buffer over existing memory of device 0's OpenCL context, which it retains. Each run takes its
 * contents from there and leaves them there. Finish your own commands on the memory before a run
 * starts, and give no two buffers the same bytes. */
cldag_buffer *cldag_buffer_wrap(cldag_context *context, cl_mem memory, cldag_type type,
                                cldag_shape shape);

/* What a native node's function gets. It lasts until the function returns. */
typedef struct cldag_native {
    size_t device;
    cl_command_queue queue; /* in order; the node's data is ready for what is enqueued on it */
    /* For each argument: a buffer's memory, which starts at element 0 and reaches at least to the
     * last row of its footprints, or else NULL. */
    const cl_mem *memory;
    /* For each argument: where its value is, or else NULL. */
    const void *const *values;
} cldag_native;

/* Enqueues commands, and need not wait for them. Anything but 0 fails the run. It is called on the
 * device's thread, so functions on different devices may be running at once. */
typedef int cldag_native_function(void *user, const cldag_native *native);

/* cldag_add_native(graph, function, user, arguments...) adds a node that runs whole on one device.
 * Its footprints use no ids. */
#define cldag_add_native(graph, function, ...)                                                     \
    CLDAG_CALL_(cldag_add_native_array, (graph, function), __VA_ARGS__, cldag_local(0))
cldag_node *cldag_add_native_array(cldag_graph *graph, cldag_native_function *function, void *user,
                                   const cldag_arg *arguments, size_t count);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
