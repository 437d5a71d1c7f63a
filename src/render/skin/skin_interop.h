// OpenCL-OpenGL interop: a kernel writes the skinning matrices into a graphics buffer, without going through the host.
#pragma once

#include "base/memory.h"
#include "compute/program.h"
#include "gfx/gfx.h"
#include "kernels/render/skinning.h"
#include "world/interpolation.h"

typedef struct SkinInterop {
    Device *device; // NULL if there is no interop, or once it has failed
    Program *program;
    GfxBuffer gfx_buffer;
    Buffer matrices; // OpenCL's alias of gfx_buffer
    Buffer jobs, sources;
    uint32_t source_count;
    ARRAY(SkinJob) host_jobs; // the caller fills it for each run
} SkinInterop;

// The device may be NULL.
void skin_interop_init(SkinInterop *interop, Device *device);
void skin_interop_free(SkinInterop *interop);
// Logs the last error as a warning, and turns interop off for good.
void skin_interop_disable(SkinInterop *interop);

// Appends the model's bindings to `sources`, and returns where they start. Setting `source_count` to 0 empties it.
uint32_t skin_interop_add_model(SkinInterop *interop, const Model *model);
// Runs the jobs, which fill the first `count` matrices of gfx_buffer. Both snapshots must have their bones on the
// device. Sets `is_new` if the buffer was recreated, and so is unverified.
bool skin_interop_run(SkinInterop *interop, const InterpolatedSnapshot *interpolated, uint32_t count, bool *is_new);
// Whether OpenGL reads these matrices from gfx_buffer.
bool skin_interop_verify(const SkinInterop *interop, const Affine *expected, uint32_t count);
