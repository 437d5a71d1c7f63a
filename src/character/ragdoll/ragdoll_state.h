// A character's ragdoll and hull state. It has no pointers or padding, so its bytes can be saved.
#pragma once

#include "keel/body.h"
#include "kernels/character/ragdoll/hull_types.h"

// A scale, quantised so that characters can share hulls. In 2D the hulls are outlines, which also depend on the
// heading.
typedef struct HullSize {
    int32_t steps[3];
    int32_t quarter_turns;
} HullSize;

// Part of the save format: add fields only at the end.
typedef struct RagdollState {
    keel_body limbs[MAX_HULLS]; // zeros unless it is limp
    HullSize size;              // of its limbs
    GetUpPose get_up_pose;
    uint32_t wants_limp; // requested before the skeleton's first pose
    uint32_t get_up;     // a GetUp, for the next tick
    uint32_t unused;
    uint32_t tracked_ticks; // consecutive ticks of HullMotion history, up to 2
    uint32_t has_bones;     // its bones are registered with animator_add_ragdoll
    float blend_time_left;  // s, of the blend out of the ragdoll's pose
    uint32_t reserved;
} RagdollState;

static inline bool ragdoll_is_limp(const RagdollState *ragdoll) {
    return ragdoll->limbs[0].id != 0;
}
