// The device tables of spring bones. Each table of settings has a table of states beside it, row for row, which holds
// only numbers and starts zeroed. Vectors are along the world's axes, unless marked.
#pragma once

#include "kernels/compute/shared.h"

// A topmost spring bone and all of its descendants, which one work-item simulates. A free row is all zeros.
typedef struct SpringChain {
    uint32_t instance;
    uint32_t first_bone, bone_count;     // in the table of SpringBones, parents first
    uint32_t first_link, first_collider; // of its instance
    uint32_t center;                     // an ancestor whose travel it does not feel, or NO_INDEX
    uint32_t is_on_character;            // so it hangs along the placement's up, and stays above the floor
    float floor;                         // along the skeleton's up, in the model's units
} SpringChain;

// The anchor is the origin of the chain's first bone.
typedef struct SpringChainState {
    uint32_t has_pose;
    float anchor[3], rotation[4], center[3]; // on the last tick
    float velocity[3];                       // of the anchor, relative to the center
    float smoothed_velocity[3];
} SpringChainState;

// See ModelSpring.
typedef struct SpringBone {
    uint32_t node;
    uint32_t parent; // in its chain; the first bone has none
    float tail[3];   // in the node's space; zeros if it only follows its parent
    float stiffness, damping_ratio, damping, drag, gravity;
    float pull[3]; // in model space
    float radius, limit_cosine;
    uint32_t is_solid;
    uint32_t first_link, link_count; // among its instance's
} SpringBone;

typedef struct SpringBoneState {
    float tail[3], velocity[3]; // relative to the anchor
    float head[3], turn[4];     // its origin from the anchor, and its rotation from the animated pose
    // The animated pose on the last tick and on this: from its parent's origin to its own, and from that to its tail.
    float offsets[2][3], spans[2][3];
} SpringBoneState;

// See ModelCollider. A free row is all zeros.
typedef struct SpringCollider {
    uint32_t instance;
    uint32_t nodes[2];
    float ends[2][3];
    float radius;
} SpringCollider;

typedef struct SpringColliderState {
    float ends[2][3], last_ends[2][3]; // in the world
} SpringColliderState;
