// The cache of convex hulls that are fitted to models' bones.
#pragma once

#include "character/character.h"
#include "character/ragdoll/anatomy.h"
#include "physics/physics.h"

// One model's hulls at one size.
typedef struct HullSet {
    uint64_t asset_serial;
    HullSize size;
    const Anatomy *anatomy;
    bool owns_anatomy;
    mat3s layout; // from the anatomy's space to metres, along the hulls' axes
    uint32_t first_hull;
    keel_shape shapes[MAX_HULLS];
    float volumes[MAX_HULLS], mass_shares[MAX_HULLS];
} HullSet;

// Starts zeroed but for its first three fields.
typedef struct HullSets {
    Device *device;
    Physics *physics;
    bool is_2d;
    ARRAY(HullSet *) list;
    uint32_t hull_count;
    Buffer all_hulls;
} HullSets;

void hull_sets_free(HullSets *sets);
// The character must have a model. A ragdoll keeps the size at which it went limp.
// A set is built at its first use, which allocates and waits. Returns NULL on failure.
const HullSet *hull_set_find(HullSets *sets, const Character *character);
