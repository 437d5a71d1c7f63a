// What a character keeps of its hulls and its ragdoll. It has no pointers or padding, so its bytes can be saved.
#pragma once

#include "keel/body.h"
#include "kernels/character/ragdoll/hull_types.h"

// Hulls are made for sizes in small steps, so that characters can share them. In two dimensions they are outlines,
// which also depend on the way that it faces.
typedef struct HullSize {
    int32_t steps[3];
    int32_t quarter_turns;
} HullSize;

// It only ever gains fields at its end.
typedef struct RagdollState {
    keel_body limbs[MAX_HULLS]; // zeros unless it is limp
    HullSize size;              // of its limbs
    Lying lying;
    uint32_t wants_limp;    // it waits for its first pose
    uint32_t get_up;        // a GetUp, for the next tick
    uint32_t is_posed;      // the device has its joints
    uint32_t tracked_ticks; // for which its hulls have been followed, up to 2
    uint32_t has_bones;     // the animator follows the bones that its limbs would dictate
    float settling;         // s left of its fade from where it lay
    uint32_t reserved;
} RagdollState;

static inline bool doll_is_limp(const RagdollState *doll) {
    return doll->limbs[0].id != 0;
}
