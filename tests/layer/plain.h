/* Plain OpenCL on PoCL, through the layer, for the layer's own tests. */
#ifndef CLDAG_TESTS_LAYER_PLAIN_H
#define CLDAG_TESTS_LAYER_PLAIN_H

#include "layer/layer.h"
#include "support/suite.h"

#include <CL/cl.h>

enum { BYTES = 4096 };

extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;
extern cl_mem buffer; /* of BYTES */

/* A fixture that sets those. */
void open_device(void);

/* Enqueues a kernel "mark" that changes one byte of `buffer` for each item, from `first` on. */
cl_int launch(cl_command_queue on, size_t first, size_t items, const cl_event *wait);

#define ASSERT_CL(call) ck_assert_int_eq(call, CL_SUCCESS)

#endif
