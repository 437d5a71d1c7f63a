// Checks the physics cache of a save that may come from anyone, before any of it is sent to the device.
#pragma once

#include "physics/physics_internal.h"

// What loading the state built, from checked definitions. The cache must describe the same bodies, shapes and joints.
typedef struct BuiltTables {
    Tick next;
    uint32_t body_end, joint_end;
    BodyRecord *bodies;
    Mass *masses;
    Shape *shapes;
    Joint *joints;
} BuiltTables;

// The host's copies of the cache's device tables. Each has the rows that the cache's own counts call for.
typedef struct CachedTables {
    Pose *poses;
    Motion *motions;
    Rest *rests;
    Load *loads;
    BodyNode *graph;
    BodyStrain *strains;
    Pair *pairs;
    Pose *built_at;
    void *manifolds;
    uint32_t *free_slots;
    Joint *joints;
} CachedTables;

// Call it before the cache overwrites the host's tables. Free the copy even if this fails.
bool built_tables_copy(Physics *physics, BuiltTables *built);
void built_tables_free(BuiltTables *built);

// Checks the header, the id pools and the tables of bodies and shapes. What follows from `built` is put back.
bool cache_check_bodies(Physics *physics, const BuiltTables *built, CachedTables *cached);
// Checks the pairs and the joints, and rebuilds the bodies' colours. The proxies' records must have been loaded.
bool cache_check_pairs(const Physics *physics, const BuiltTables *built, CachedTables *cached);
