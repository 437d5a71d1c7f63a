// What other modules hand to the pose kernels.
#ifndef KERNELS_ANIMATION_TYPES_H
#define KERNELS_ANIMATION_TYPES_H

#include "kernels/compute/shared.h"

// Idle, locomotion, action and look, in rising priority.
#define LAYER_COUNT 4

// The slot's clocks wrap round. If a clip's ends differ, each wrap starts a fade.
#define SLOT_LOOPS 1U
// Turns the neck and head to the look target. It needs no clip, and hides none of the layers below.
#define SLOT_AIMS 2U
// The slot drives every bone, whatever its affinity and weight. Change it only with a start.
#define SLOT_WHOLE_BODY 4U
// On the action layer: the upper body turns as its clip does in the model's space, however the hips sway.
#define SLOT_MODEL_SPACE 8U

// What a PoseControl asks for on top of its layers. Each eases in and out by itself.
#define POSE_FOOT_IK 1U
#define POSE_LOCKS_FEET 2U // with foot IK: a planted foot holds its place on the ground
#define POSE_HAND_IK 4U
#define POSE_RAGDOLL 8U

// Model to world: stretch, scale, rotate, and then move.
typedef struct Placement {
    float position[3];
    float scale;
    float rotation[4];
    float stretch[3]; // along the facing's own x, y and z, on top of the scale: 0 is none, and 1 doubles
    float reserved;
} Placement;

typedef struct SlotClip {
    uint32_t index; // into the skeleton's clips; NO_INDEX, or any other index out of range, is unset
    float time;     // seconds from the clip's start, held beyond both ends; the host wraps a loop
    float rate;     // how fast the time runs, from which a fade takes its velocity
} SlotClip;

// Bones fade when a slot that they show is set, unset or started. Any other change must be gradual.
typedef struct LayerSlot {
    SlotClip clips[2]; // the slot is unset if the first is
    float mix;         // the second clip's share, from 0 to 1
    float weight;      // how far the layer hides those below it, from 0 to 1
    float blend_time;  // seconds, for the slot's latest change, even one that left it unset
    uint32_t flags;
    uint32_t start; // rises at each start, so that a repeated clip fades too
} LayerSlot;

typedef struct PoseControl {
    LayerSlot slots[LAYER_COUNT];
    float look_target[3]; // in world space
    uint32_t flags;
} PoseControl;

// An instance with IK has a run of probes. The first seek ground for its feet, and the rest walls for its hands.
enum { GROUND_PROBES = 8, PROBES_PER_STANCE = 12 };

// A ray that IK needs cast into the world. It should ignore the character itself, and a shape that it starts inside.
typedef struct LimbProbe {
    float origin[3];
    float reach;        // metres; 0 if there is nothing to cast
    float direction[3]; // of length 1
    uint32_t instance;
    // The answer, which starts as a miss.
    float normal[3];
    float distance;
    float velocity[3]; // of the surface there, so that a foot rides a platform
    uint32_t hit;
} LimbProbe;

#endif
