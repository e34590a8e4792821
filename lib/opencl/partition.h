/* Sub-devices, which last as long as the process, like the devices that they are parts of.
 *
 * PoCL's threads read a finished command's device some time after clFinish has returned, and hold
 * no reference to it. So there is no moment at which a sub-device is known to be safe to release.
 */
#ifndef CLDAG_OPENCL_PARTITION_H
#define CLDAG_OPENCL_PARTITION_H

#include "opencl/discover.h"

/* Gives `count` equal sub-devices, the same ones each time, or NULL if there can be no such. Calls
 * must not overlap. */
cldag_status partition_find(cl_device_id device, uint32_t compute_units, uint32_t count,
                            const cl_device_id **parts);

#endif
