// A test harness: an animator, the buffers that a tick needs, and the bone matrices read back.
#pragma once

#include "animation/animator.h"
#include "base/memory.h"
#include "base/vector.h"
#include "tests/animation/terrain.h"
#include "tests/support/testing.h"

typedef struct Harness {
    Device *device;
    Animator *animator;
    Buffer halt, placement_buffer;
    ARRAY(PoseControl) controls;
    ARRAY(Placement) placements;
    ARRAY(Affine) bones;
    const Terrain *terrain; // answers probes, unless it is NULL
} Harness;

// Group fixtures that leave a Device in the state.
int open_device(void **state);
int close_device(void **state);

Harness harness_open(Device *device);
void harness_close(Harness *harness);
// The instance starts at the origin, with every slot unset.
void harness_add(Harness *harness, uint32_t skeleton);
// One skeleton, and this many instances of it.
Harness harness_open_with(Device *device, const SkeletonDef *def, uint32_t count);
void harness_tick(Harness *harness, float dt);
const Affine *harness_bones(const Harness *harness, uint32_t instance);

// A slot that plays one clip at normal speed, and fades in over 0.2 s.
LayerSlot playing(uint32_t clip, float time, uint32_t start);

vec3s bone_position(const Affine *bone);
// The largest difference between two arrays of matrices; NaN if either has one.
float bones_difference(const Affine *a, const Affine *b, uint32_t count);

// Watches one bone for pops: a step over 5 cm, or over twice the larger of the steps beside it plus 3 mm.
typedef struct PopWatch {
    vec3s position;
    float steps[2];
    uint32_t seen;
} PopWatch;

bool pop_watch_sees(PopWatch *watch, vec3s position);
