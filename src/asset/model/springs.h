// A model's spring bones, and the shapes that they collide with. Lengths are in the model's own units.
#pragma once

#include "base/memory.h"

enum { MAX_COLLIDERS_PER_SPRING = 256 };

// A pendulum about its node's origin, which is pulled towards the direction that the clips give it.
typedef struct ModelSpring {
    float tail[3];       // the swinging end, in the node's own space; zeros if the node does not swing
    float stiffness;     // the square of its angular frequency without gravity, in 1/s2
    float damping_ratio; // 1 is critical
    float damping;       // more damping, in 1/s
    float drag;          // from the air that it travels through, in 1/s
    float gravity;       // a multiple of the world's
    float pull[3];       // m/s2, along the model's axes
    float radius;        // of the tail, against colliders
    float limit;         // radians from the clips' direction
    int32_t center;      // a node whose travel it does not feel, or -1
    uint32_t is_solid;   // its whole length collides, and not only its tail
    uint32_t first_link, link_count;
} ModelSpring;

// A capsule between two points, each in its own node's space. A sphere has the same point twice.
typedef struct ModelCollider {
    uint32_t nodes[2];
    float ends[2][3];
    float radius;
} ModelCollider;

// Starts zeroed.
typedef struct ModelSprings {
    ARRAY(ModelSpring) bones; // one for each node, or none at all
    ARRAY(ModelCollider) colliders;
    ARRAY(uint32_t) links; // runs of indices into the colliders
} ModelSprings;

static inline bool springs_swing(const ModelSprings *springs, uint32_t node) {
    const float *tail = node < springs->bones.count ? springs->bones.items[node].tail : NULL;
    return tail && (tail[0] != 0 || tail[1] != 0 || tail[2] != 0);
}

// Replaces any spring that the node has.
bool springs_set(ModelSprings *springs, uint32_t node_count, uint32_t node, const ModelSpring *spring);
// Whether every index is in range and every number finite.
bool springs_check(const ModelSprings *springs, uint32_t node_count);
void springs_free(ModelSprings *springs);
