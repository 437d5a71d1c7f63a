// Keeps a closed device's context, with the programs built in it, for the next device. PoCL takes a tenth of a second
// to load a cached program, which would otherwise be paid for each level. A context has one user at a time.
#pragma once

#include "base/memory.h"

#include <CL/cl.h>

typedef struct BuiltProgram {
    uint64_t key; // as in the cache on disk
    cl_program handle;
} BuiltProgram;

typedef ARRAY(BuiltProgram) BuiltPrograms;

// Gives a spare context of this device, and its programs. Returns false if there is none. Spares of other devices that
// it comes across are released.
bool spare_context_take(cl_device_id id, cl_context *context, BuiltPrograms *built);
// Releases a context and its programs, unless they are wanted and there is room to keep them.
void spare_context_leave(cl_device_id id, cl_context context, BuiltPrograms built, bool is_wanted);
