// The device's insides, for the compute layer alone.
#pragma once

#include "base/memory.h"
#include "compute/program.h"

#include <CL/cl.h>

struct Device {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    DeviceInfo info;
    uint32_t lanes, wide_lanes, group_size, max_grid;
    DeviceCounters counters;
    ARRAY(Program *) programs;
    bool has_joined, has_acquired; // a sharer's context; an OpenGL buffer
    bool failed;
    char failure[1024];
};

bool device_is_cpu(const Device *device);

// Records the device's first failure, and returns whether the call succeeded.
bool device_check(Device *device, cl_int status, const char *call);

// Finds the device that `choice` picks.
bool device_choose(const char *choice, cl_device_id *id, DeviceInfo *info);

// Takes the context of the sharer that this thread was invited to, if it can.
bool device_join_sharer(Device *device);

// A program's main file with its includes pasted in, each once. The caller frees it.
char *source_flatten(const ProgramDef *def);

// NULL if there is no sound entry.
cl_program cache_load(Device *device, uint64_t key, const char *options);
// Does its best: a cache that cannot be written only costs time.
void cache_store(cl_program program, uint64_t key);

void program_free(Program *program);
