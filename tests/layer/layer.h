/* An OpenCL layer that makes any driver strict, watches it, and gives it faults on request.
 *
 * A test links it, and the ICD loader then finds that same copy, so these functions steer the
 * layer that is in use. It always rejects what PoCL forgives and other drivers do not: an event of
 * another context, an empty range or transfer, a misaligned sub-buffer, and waiting for or polling
 * a command that was not flushed. It poisons new memory, and ends the process at a race. */
#ifndef CLDAG_TESTS_LAYER_H
#define CLDAG_TESTS_LAYER_H

#include <stddef.h>
#include <stdint.h>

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
    size_t spoilt_builds; /* the first so many builds from source fail with no diagnostic */
    /* Answers to give instead of the driver's. */
    const char *platform_name, *platform_version, *device_name, *driver_version;
    bool refuses_binaries;
    bool lacks_argument_info;
    /* These two need a driver that can wait for user events. */
    bool idle_until_flushed;
    bool slow_reads; /* reads and copies start late, though their enqueue returns at once */

    /* These two count from 1. Of an event's polls, only one that finds it ended is a call. */
    size_t failing_call;    /* does nothing, unless it is a release, and gives an error */
    size_t failing_command; /* is accepted and skipped; only events, its own or later ones, tell */
    bool swallows_flushes;

    unsigned seed;         /* for the next three */
    unsigned failure_odds; /* one call in so many fails */
    bool delays;     /* some calls take a while, some enqueues block, some commands start late */
    bool late_polls; /* the host hears late of a command's end, so it orders less by chance */

    /* Which bytes a kernel touches is not known, so by default it races with nothing. */
    bool watches_kernels; /* runs commands one by one, and takes the bytes that change as written */
    bool forbids_sharing; /* any use of a cl_mem races with a write to any part of it */
    bool tolerates_races; /* they are only counted */
};

constexpr size_t LAYER_NO_DEVICE = SIZE_MAX;

/* The first call or command that was made to fail. */
struct layer_failure {
    const char *function; /* NULL if there was none */
    size_t device;        /* of an enqueue, as in its command; else LAYER_NO_DEVICE */
};

enum { LAYER_POISON = 0xa5 }; /* fills a new buffer, unless the program gives it memory */

/* Asks the loader for the layer. Call it before OpenCL starts. */
void layer_request(void);

/* The loader ignores a layer that it cannot find, so tests must ask. */
bool layer_is_loaded(void);

/* Call the rest only while no other thread is using OpenCL. */

void layer_set_faults(struct layer_faults new_faults);
struct layer_failure layer_failure(void); /* since the faults were set */

/* Two commands race if one writes a byte that the other touches, on a device or on the host, and
 * neither a queue, a wait list nor a wait by the host orders them. */
size_t layer_races(void);

/* Calls that broke one of the other rules. */
size_t layer_rejections(void);

/* Commands that the host has not waited for, whether or not they happen to have ended. */
size_t layer_in_flight(void);

/* Whether one of those touches this host memory. It may be called at any time. */
bool layer_is_using(const void *host, size_t bytes);

/* The commands that reached the driver, in order. Valid until the next one. */
const struct layer_command *layer_history(size_t *count);
size_t layer_launches(const char *kernel);
size_t layer_bytes(enum layer_action action, size_t device);

/* Programs made so far. These two may be called at any time. */
size_t layer_source_programs(void);
size_t layer_binary_programs(void);

/* References that the program holds, to OpenCL objects of any kind. */
long layer_live_objects(void);
long layer_peak_events(void);

/* The most memory that buffers have taken at once on all devices together, each until its first
 * release. Pinned host memory does not count. */
long layer_peak_bytes(void);

#endif
