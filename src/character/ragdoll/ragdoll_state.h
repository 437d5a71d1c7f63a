// A character's ragdoll and hull state. It has no pointers or padding, so its bytes can be saved.
#pragma once

#include "keel/joint.h"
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

// These two are part of the save format: add fields only at the end.
typedef struct LimbPower {
    uint32_t is_on;
    float strength, blend_time, recovery_time; // as in keel_ragdoll_power, with the time that is left
    float weight;                              // rises to 1 while it is on, and then falls to 0
} LimbPower;

typedef struct RagdollPower {
    keel_body limbs[MAX_HULLS]; // zeros while the character is limp, or has yet to be posed
    keel_joint joints[MAX_HULLS];
    LimbPower powers[MAX_HULLS];
    HullSize size;        // of its limbs
    uint32_t has_history; // the device has its targets
    float lost_time;      // seconds since its limbs were snagged or outgrown, or 0
} RagdollPower;

static inline bool power_has_limbs(const RagdollPower *power) {
    return power && power->limbs[0].id != 0;
}

static inline bool ragdoll_is_limp(const RagdollState *ragdoll) {
    return ragdoll->limbs[0].id != 0;
}
