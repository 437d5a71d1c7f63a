// What the steps of finding a humanoid's bones share.
#pragma once

#include "asset/humanoid/maths.h"

enum { MAX_CHAIN = 24, LIMB_ARM = 0, LIMB_LEG = 1 };

typedef struct Finder {
    const Model *model;
    const Affine *worlds; // the rest pose
    uint32_t *masses;     // per node: how many vertices follow it most
    bool *is_candidate;   // per node: a bone that moves a vertex, itself or through a descendant
    HumanMap *map;
} Finder;

// Nodes from an ancestor down to one of its descendants.
typedef struct NodeChain {
    int count;
    int32_t nodes[MAX_CHAIN];
} NodeChain;

// The far end of a limb.
typedef struct LimbEnd {
    int32_t last; // the last bone before the hand or foot, or -1 if there is no such limb
    int32_t end;  // the hand or foot, which need not descend from `last`; or -1
} LimbEnd;

static inline vec3s finder_position(const Finder *finder, int32_t node) {
    return matrix_origin(&finder->worlds[node]);
}

static inline float finder_distance(const Finder *finder, int32_t a, int32_t b) {
    return glms_vec3_distance(finder_position(finder, a), finder_position(finder, b));
}

// The lowest common ancestor, or -1.
int32_t finder_fork(const Finder *finder, int32_t a, int32_t b);
// From just below `above` down to `bottom`. A longer path loses its top.
NodeChain finder_chain(const Finder *finder, int32_t above, int32_t bottom);
// How much like an upper and a lower limb bone two lengths are: long, and nearly equal.
static inline float limb_likeness(float upper, float lower) {
    return fminf(upper, lower) - fabsf(upper - lower);
}

// For a skeleton whose names say nothing. Indexed by kind of limb and side; which side is the left is decided later.
bool find_ends_by_shape(const Finder *finder, vec3s up, LimbEnd ends[2][2]);
void find_limbs(const Finder *finder, int kind, const LimbEnd ends[2]);
// These two need the limbs.
void find_trunk(const Finder *finder);
void find_fingers(const Finder *finder, int side);
LimbEnd find_end_by_name(const Finder *finder, int kind, int side);
bool finder_is_named(const Finder *finder, int32_t node, const char *tokens);
bool finder_is_on_side(const Finder *finder, int32_t node, int side);
// Whether the name marks a control or a corrective bone.
bool finder_is_helper(const Finder *finder, int32_t node);
