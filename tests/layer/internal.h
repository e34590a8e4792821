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
void intercept_flushes(cl_icd_dispatch *table);
void intercept_objects(cl_icd_dispatch *table);
void intercept_programs(cl_icd_dispatch *table);

void record_command(const struct layer_command *command);
void record_objects(long change);
void record_events(long change);
void record_allocation(cl_mem memory, const void *host, size_t bytes);
void record_release(cl_mem memory);

/* A gate holds back the commands that a queue gets after it. */
void gate_until_flush(cl_command_queue queue);
void gate_for_a_while(cl_command_queue queue);
void gate_open(cl_command_queue queue);

/* Ends the test if the layer's own work failed. */
#define REQUIRE(condition) ((condition) ? (void)0 : give_up(#condition))
_Noreturn void give_up(const char *condition);

cl_context context_of_queue(cl_command_queue queue);
cl_device_id first_device_of(cl_context context);
size_t place_in_platform(cl_device_id device);

#endif
