// The insides of a world, for its own files alone.
#pragma once

#include "base/memory.h"
#include "character/character_system.h"
#include "physics/query/queries.h"
#include "world/sprite/sprites.h"
#include "world/world.h"

struct keel_world {
    keel_world_def def;
    Device *device;
    Physics *physics;
    CharacterSystem *characters;
    Queries *queries;
    Sprites *sprites;
    uint64_t tick_count;
    bool is_stepping;

    Names named_bodies, joint_names, character_names;
    keel_character player;
    Script script;

    Readback readback;
    uint32_t reads_per_tick;

    bool is_profiled;
    Profile profile;
    double last_mark;
};

// All that a restore replaces: the physics, the crowd, the queries, the sprites and the names.
bool world_start_systems(keel_world *world);
void world_end_systems(keel_world *world);

// A joint that broke, or went with a body, keeps its name until this is called, so that its event can be named.
void world_forget_lost_joints(keel_world *world);
