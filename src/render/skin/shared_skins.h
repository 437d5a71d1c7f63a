// Skinning matrices that go from the physics' device to OpenGL without passing through the host.
#pragma once

#include "base/memory.h"
#include "compute/program.h"
#include "kernels/render/skins.h"
#include "world/interpolation.h"

#include <glad/gl.h>

typedef struct SharedSkins {
    Device *sharer; // NULL if there is none, or once it has failed
    Program *program;
    GLuint gl_buffer;
    Buffer wrapped, jobs_on_device, sources;
    uint32_t source_count, most;
    ARRAY(SkinJob) jobs;
} SharedSkins;

// The sharer may be NULL, and all that follows then does nothing.
void shared_skins_start(SharedSkins *skins, Device *sharer);
void shared_skins_end(SharedSkins *skins);
// Warns with the last error, and shares no more.
void shared_skins_give_up(SharedSkins *skins);

// Returns where its bindings start in the table, which is emptied by setting `source_count` to 0.
uint32_t shared_skins_add_model(SharedSkins *skins, const Model *model);
// Whether this moment's joints are on the device. It also empties the jobs.
bool shared_skins_begin(SharedSkins *skins, const InterpolatedSnapshot *interpolated);
bool shared_skins_add(SharedSkins *skins, const InterpolatedSnapshot *interpolated, uint32_t character,
                      uint32_t first_source, uint32_t first_binding);
// Fills the first `count` matrices of `gl_buffer`. `is_new` says that it was made anew, and has yet to be trusted.
bool shared_skins_pose(SharedSkins *skins, const InterpolatedSnapshot *interpolated, uint32_t count, bool *is_new);
// Whether OpenGL sees these in it.
bool shared_skins_check(const SharedSkins *skins, const Affine *expected, uint32_t count);
