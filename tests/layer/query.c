/* The layer's own questions to the driver. */
#include "layer/internal.h"

enum { MOST_DEVICES = 64 };

cl_context context_of_queue(cl_command_queue queue)
{
    cl_context context = nullptr;
    REQUIRE(!driver->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context,
                                           nullptr));
    return context;
}

cl_device_id first_device_of(cl_context context)
{
    cl_device_id devices[MOST_DEVICES];
    REQUIRE(
        !driver->clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, nullptr));
    return devices[0];
}

cl_device_id parent_of(cl_device_id device)
{
    cl_device_id parent = nullptr;
    REQUIRE(!driver->clGetDeviceInfo(device, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &parent,
                                     nullptr));
    return parent;
}

size_t place_in_platform(cl_device_id device)
{
    while (parent_of(device))
        device = parent_of(device);

    cl_platform_id platform = nullptr;
    cl_device_id devices[MOST_DEVICES] = {};
    REQUIRE(!driver->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform,
                                     nullptr));
    REQUIRE(!driver->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, nullptr));
    size_t place = 0;
    while (place < MOST_DEVICES && devices[place] != device)
        place++;
    REQUIRE(place < MOST_DEVICES);
    return place;
}
