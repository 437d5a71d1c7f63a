// The Device struct, private to the compute module.
#pragma once

#include "base/memory.h"
#include "compute/device.h"
#include "compute/spare_context.h"

#include <CL/cl.h>

struct Device {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    DeviceInfo info;
    uint32_t lanes, wide_lanes, group_size, max_grid;
    uint64_t max_buffer_size; // bytes
    DeviceCounters counters;
    ARRAY(struct Program *) programs; // owned; released with free_program
    void (*free_program)(struct Program *);
    BuiltPrograms built; // in this context, by this device or an earlier one
    bool shares_context, reuses_context, holds_gl_buffer;
    bool failed;
    char failure[1024];
};

bool device_is_cpu(const Device *device);

// Returns whether an OpenCL call succeeded. If it did not, the device fails.
bool device_check(Device *device, cl_int status, const char *call);
// Puts the device in its failed state, with the last error as the cause unless it has failed already.
void device_fail(Device *device);

// Finds the device that `choice` names (see DeviceOptions).
bool device_choose(const char *choice, cl_device_id *id, DeviceInfo *info);
