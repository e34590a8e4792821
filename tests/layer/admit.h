/* Every enqueue passes the rules, then the faults, and is then recorded. */
#ifndef CLDAG_TESTS_LAYER_ADMIT_H
#define CLDAG_TESTS_LAYER_ADMIT_H

#include "layer/order.h"

/* Whether the command is to go to the driver; if not, this sets `status`. Either way, the caller
 * then passes that or the driver's answer through admit_end. */
bool admit_begin(struct enqueue *enqueue, cl_int *status);
cl_int admit_end(struct enqueue *enqueue, cl_int status);

#endif
