// Divides a model's skin into a few convex parts, each on one bone, and finds the joints between them. Everything is in
// the model's units, with y up and z forward, in the first frame of its idle clip.
#pragma once

#include "asset/rig/rig.h"
#include "base/vector.h"
#include "kernels/character/ragdoll/hull_types.h"

// A part is the convex hull of its skin's support points in this many directions.
enum { PART_POINTS = 26 };

typedef enum PartKind {
    PART_HIPS,
    PART_CHEST,
    PART_HEAD,
    PART_THIGH,
    PART_SHIN,
    PART_FOOT,
    PART_UPPER_ARM,
    PART_FOREARM,
    PART_HAND,
    PART_OTHER // a tail, or a limb with no chain
} PartKind;

typedef struct Part {
    PartKind kind;
    uint32_t node;
    uint32_t parent;   // an earlier part; the first is its own parent
    uint32_t overlaps; // a bit mask of the earlier parts that it overlaps
    Affine standing;   // its node's matrix in the idle pose
    vec3s pivot, middle;
    vec3s points[PART_POINTS];
    // For a knee or an elbow: the axis about which it flexes, and its angle in the idle pose.
    vec3s hinge;
    float bend;
} Part;

typedef struct Anatomy {
    uint32_t count;
    Part parts[MAX_HULLS];
} Anatomy;

// Any model gives at least one part; only a lack of memory fails.
bool anatomy_fit(const Model *model, const Rig *rig, Anatomy *anatomy);
// The part that a node belongs to, or NO_INDEX.
uint32_t anatomy_owner_of(const Anatomy *anatomy, const Model *model, int32_t node);
// The same, or else the first.
uint32_t anatomy_part_of(const Anatomy *anatomy, const Model *model, int32_t node);
