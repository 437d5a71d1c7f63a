// The inputs that other modules give to the pose kernels.
#ifndef KERNELS_ANIMATION_TYPES_H
#define KERNELS_ANIMATION_TYPES_H

#include "kernels/compute/shared.h"

// Idle, locomotion, action and look, in rising priority.
#define LAYER_COUNT 4

// The slot's clips loop. If a clip's first and last poses differ, each wrap starts a fade.
#define SLOT_LOOPS 1U
// Look-at: turns the neck and head to the look target. It needs no clip, and hides no lower layer.
#define SLOT_AIMS 2U
// The slot drives every bone, whatever the bone's affinity and weight. Change it only when `start` changes.
#define SLOT_WHOLE_BODY 4U
// On the action layer: the chest keeps the clip's model-space rotation, however the hips sway.
#define SLOT_MODEL_SPACE 8U
// On the locomotion layer: PoseControl.side is mixed in.
#define SLOT_HAS_SIDE 128U

// PoseControl.flags: passes that run after the layers. Each blends in and out by itself.
#define POSE_FOOT_IK 1U
#define POSE_LOCKS_FEET 2U // with foot IK: a planted foot is locked to the ground
#define POSE_HAND_IK 4U
#define POSE_RAGDOLL 8U
#define POSE_WARPS 64U        // PoseControl.warp is set. It does not blend by itself
#define POSE_AIMS 128U        // PoseControl.aim is set
#define POSE_BUSY_ARM 0x1000U // shifted left by an arm's index: it holds something, and so rests on no wall

// An instance's model-to-world transform: stretch, scale, rotate and then translate.
typedef struct Placement {
    float position[3];
    float scale;
    float rotation[4];
    float stretch[3]; // extra scale along the character's left, up and forward: 0 is none, and 1 doubles
    float reserved;
} Placement;

typedef struct SlotClip {
    uint32_t index; // into the skeleton's clips; NO_INDEX, or any other index out of range, is unset
    float time;     // seconds from the clip's start, clamped to its ends; the host wraps a loop
    float rate;     // playback speed, from which a fade takes its velocity
} SlotClip;

// One layer's input. Bones fade when a slot that drives them is set, unset or restarted. Other changes must be gradual.
typedef struct LayerSlot {
    SlotClip clips[2]; // the slot is unset if the first is
    float mix;         // the second clip's weight, from 0 to 1
    float weight;      // how far the layer hides those below it, from 0 to 1
    float blend_time;  // seconds, for the slot's latest change, even one that left it unset
    uint32_t flags;
    uint32_t start; // incremented at each start, so that restarting the same clip also fades
} LayerSlot;

// Orientation warping, in radians towards the character's left. The spine turns the chest back to the front.
typedef struct Warp {
    float hips;
    float legs;  // beyond the hips' turn
    float chest; // beyond the front, for a clip that has it elsewhere
    float head;  // beyond the chest's turn
} Warp;

// A ray from a bone's origin, in metres along the axes of its matrix_rotation. A zero direction is no ray.
typedef struct Pointer {
    uint32_t bone;
    float origin[3], direction[3];
} Pointer;

typedef enum AimMode {
    AIM_POSE,   // whatever the pose sends straight ahead goes to the target
    AIM_CHEST,  // the chest faces it
    AIM_WEAPON, // the weapon points at it
} AimMode;

typedef struct AimControl {
    float target[3]; // in world space
    uint32_t mode;   // AimMode
    Pointer weapon;
    uint32_t pivot; // the weapon's bone or an ancestor, which takes whatever turn the trunk leaves
} AimControl;

typedef struct PoseControl {
    LayerSlot slots[LAYER_COUNT];
    float look_target[3]; // in world space
    uint32_t flags;
    // Each of these is read only while its flag is set.
    LayerSlot side; // two more clips for a gait, which take the share `weight` of its layer
    Warp warp;
    AimControl aim;
} PoseControl;

// Each instance with IK has consecutive probes: first for the ground under its feet, then for walls near its hands.
enum { GROUND_PROBES = 8, PROBES_PER_INSTANCE = 12 };

// A raycast that IK requests. It should ignore the character itself, and any shape that contains its origin.
typedef struct LimbProbe {
    float origin[3];
    float reach;        // metres; 0 if there is nothing to cast
    float direction[3]; // of length 1
    uint32_t instance;
    // The result, which starts as a miss.
    float normal[3];
    float distance;
    float velocity[3]; // of the surface at the hit, so that a foot can ride a platform
    uint32_t hit;
} LimbProbe;

#endif
