// An animator with everything round it that a tick needs, and its joints read back.
#pragma once

#include "animation/animator.h"
#include "base/memory.h"
#include "base/vector.h"
#include "tests/animation/terrain.h"
#include "tests/support/testing.h"

typedef struct Stage {
    Device *device;
    Animator *animator;
    Buffer halt, placement_buffer;
    ARRAY(PoseControl) controls;
    ARRAY(Placement) placements;
    ARRAY(Affine) joints;
    const Terrain *terrain; // answers probes, unless it is NULL
} Stage;

// Group fixtures that leave a Device in the state.
int open_device(void **state);
int close_device(void **state);

Stage stage_open(Device *device);
void stage_close(Stage *stage);
// The instance starts at the origin, with every slot unset.
void stage_add(Stage *stage, uint32_t skeleton);
// One skeleton, and this many instances of it.
Stage stage_open_with(Device *device, const SkeletonDef *def, uint32_t count);
void stage_tick(Stage *stage, float dt);
const Affine *stage_joints(const Stage *stage, uint32_t instance);

// A clip at its own pace, which fades in over 0.2 s.
LayerSlot playing(uint32_t clip, float time, uint32_t start);

vec3s joint_position(const Affine *joint);
// The largest difference between two runs of matrices; NaN if either has one.
float joints_difference(const Affine *a, const Affine *b, uint32_t count);

// Follows one joint for pops: a step over 5 cm, or over twice the larger of its neighbours plus 3 mm.
typedef struct PopWatch {
    vec3s position;
    float steps[2];
    uint32_t seen;
} PopWatch;

bool pop_watch_sees(PopWatch *watch, vec3s position);
