/* An OpenCL layer that makes any driver strict, watches it, and gives it faults on request.
 *
 * A test links it, and the ICD loader then finds that same copy, so these functions steer the
 * layer that is in use. It always rejects what PoCL forgives and other drivers do not: an event of
 * another context, an empty range or transfer, and a misaligned sub-buffer. */
#ifndef CLDAG_TESTS_LAYER_H
#define CLDAG_TESTS_LAYER_H

#include <stdbool.h>
#include <stddef.h>

enum layer_action {
    LAYER_ALLOCATE,
    LAYER_KERNEL,
    LAYER_READ,
    LAYER_WRITE,
    LAYER_COPY,
    LAYER_FILL,
    LAYER_MAP,  /* or unmap */
    LAYER_ORDER /* a marker or a barrier */
};

struct layer_command {
    enum layer_action action;
    size_t device; /* its root device's place in the platform; for an allocation, the first one's */
    size_t bytes;
    char kernel[64]; /* the user's name for it, also when a wrapper launches a part of it */
};

struct layer_faults {
    /* Called on the enqueuing thread before each enqueue, which it may hold up. */
    void (*before_enqueue)(const struct layer_command *command);
    const char *failing_kernel;
    /* Answers to give instead of the driver's. */
    const char *platform_name, *platform_version, *device_name, *driver_version;
    bool refuses_binaries;
    bool lacks_argument_info;
    /* These two need a driver that can wait for user events. */
    bool idle_until_flushed;
    bool slow_reads; /* reads and copies start late, though their enqueue returns at once */
};

/* Asks the loader for the layer. Call it before OpenCL starts. */
void layer_request(void);

/* The loader ignores a layer that it cannot find, so tests must ask. */
bool layer_is_loaded(void);

/* Call the rest only while no other thread is using OpenCL. */

void layer_set_faults(struct layer_faults new_faults);

/* The commands that reached the driver, in order. Valid until the next one. */
const struct layer_command *layer_history(size_t *count);
size_t layer_launches(const char *kernel);
size_t layer_bytes(enum layer_action action, size_t device);

/* Programs made so far. These two may be called at any time. */
size_t layer_source_programs(void);
size_t layer_binary_programs(void);

/* References that the program holds, to contexts, queues, memory, programs, kernels and events. */
long layer_live_objects(void);
long layer_peak_events(void);

/* The most memory that buffers have taken at once on all devices together, each until its first
 * release. Pinned host memory does not count. */
long layer_peak_bytes(void);

#endif
