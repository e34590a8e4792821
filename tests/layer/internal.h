/* What the layer's files share. */
#ifndef CLDAG_TESTS_LAYER_INTERNAL_H
#define CLDAG_TESTS_LAYER_INTERNAL_H

#include "layer/layer.h"

#include <CL/cl_layer.h>

/* The calls below the layer. The layer's own calls use these, so that it does not see them. */
extern const cl_icd_dispatch *driver;
extern struct layer_faults faults;

/* Each puts its functions into the layer's table. */
void intercept_enqueues(cl_icd_dispatch *table);
void intercept_objects(cl_icd_dispatch *table);
void intercept_programs(cl_icd_dispatch *table);
void intercept_questions(cl_icd_dispatch *table);
void intercept_waits(cl_icd_dispatch *table);

enum { INJECTED = CL_OUT_OF_RESOURCES, MOST_QUEUES = 256 };

/* Every call asks one of these first, which may take a while. `status` may be NULL. */
bool call_fails(const char *function);
bool creation_fails(const char *function, cl_int *status);
bool enqueue_fails(const char *function, size_t device);

/* Whether a command that has been accepted fails. */
bool command_fails(const char *function, size_t device);

/* Calls a function that returns a code, unless it is to fail. */
#define UNLESS_FAILING(function, ...)                                                              \
    (call_fails(#function) ? INJECTED : driver->function(__VA_ARGS__))

/* The same for one that returns an object, and takes `status` last. */
#define NEW_UNLESS_FAILING(function, ...)                                                          \
    (creation_fails(#function, status) ? nullptr : driver->function(__VA_ARGS__, status))

/* A number below `count`, from the faults' seed. */
unsigned draw_below(unsigned count);

/* Counts and explains a broken rule, and gives `code` back. */
cl_int reject(cl_int code, const char *reason);

void record_command(const struct layer_command *command);
void record_objects(long change);
void record_events(long change);
void record_allocation(cl_mem memory, const void *host, size_t bytes);
void record_release(cl_mem memory);

/* A gate holds back the commands that a queue gets after it. */
void gate_until_flush(cl_command_queue queue);
void gate_for_a_while(cl_command_queue queue, long microseconds);
void gate_open(cl_command_queue queue);

/* What any call that flushes a queue does in the layer. */
void flush_implicitly(cl_command_queue queue);

/* Ends the test if the layer's own work failed. */
#define REQUIRE(condition) ((condition) ? (void)0 : give_up(#condition))
[[noreturn]] void give_up(const char *condition);

/* A realloc that ends the test if it fails. */
void *resized(void *memory, size_t bytes);

void pause_for_microseconds(long microseconds);

cl_device_id parent_of(cl_device_id device);
cl_context context_of_queue(cl_command_queue queue);
cl_device_id first_device_of(cl_context context);
size_t place_in_platform(cl_device_id device);

#endif
