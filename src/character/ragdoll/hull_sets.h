// The cache of convex hulls that are fitted to models' bones.
#pragma once

#include "animation/instance/asset_cache.h"
#include "base/range_pool.h"
#include "character/character.h"
#include "character/ragdoll/anatomy.h"
#include "physics/physics.h"

// A set outlasts its last use by this long, so that a respawn or a return to an earlier size builds nothing.
enum { MAX_IDLE_HULL_TICKS = 600 };

// One model's hulls at one size.
typedef struct HullSet {
    uint64_t asset_serial;
    HullSize size;
    Anatomy *anatomy; // shared by the model's sets, and freed with the last
    uint32_t idle_ticks;
    mat3s layout; // from the anatomy's space to metres, along the hulls' axes
    uint32_t first_hull;
    uint32_t first_node_limb, node_count;
    keel_shape shapes[MAX_HULLS];
    float volumes[MAX_HULLS], mass_shares[MAX_HULLS];
} HullSet;

// Starts zeroed but for its first three fields.
typedef struct HullSets {
    Device *device;
    Physics *physics;
    bool is_2d;
    ARRAY(HullSet *) list;
    RangePool rows; // of all_hulls
    Buffer all_hulls;
    RangePool node_rows;
    Buffer node_limbs; // for each node of each set, the part that carries it, or NO_INDEX
} HullSets;

void hull_sets_free(HullSets *sets);
// Call it before each tick's first use. Frees the sets that have long been idle, or whose model has been freed.
void hull_sets_sweep(HullSets *sets, const AssetCache *assets);
// The character must have a model. A ragdoll keeps the size at which it went limp.
// A set is built at its first use, which allocates and waits. It lasts until the next sweep. NULL on failure.
const HullSet *hull_set_find(HullSets *sets, const Character *character);
const HullSet *hull_set_of_size(HullSets *sets, const CharacterAsset *asset, HullSize size);
HullSize hull_size_of(const HullSets *sets, const Character *character);
