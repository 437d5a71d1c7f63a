// The AI system's state: a world's NPCs, each an agent from src/ai that steers a body or a character.
#pragma once

#include "ai/npc.h"
#include "world/npc/library.h"
#include "world/sprite/sprite_system.h"

// The part of an NPC that is saved and hashed as bytes.
typedef struct SavedNpc {
    keel_body body; // it has either this or `character`
    keel_character character, target;
    NpcAgent agent;
    float position[3], velocity[3]; // at the end of the last tick
    float desired_velocity[3];
    float half_width, half_height, mass;
    float stall_time, dead_time; // s without progress, and s since its death animation ended
    uint32_t is_grounded, is_blocked, is_at_ledge, teleports;
    int32_t layer;
    float probe_speed;             // m/s, its last speed above 0
    uint32_t last_punch, reserved; // the first identifies the last punch taken, so that each hurts once
} SavedNpc;

_Static_assert(sizeof(SavedNpc) == 3 * sizeof(keel_body) + sizeof(NpcAgent) + 22 * sizeof(float),
               "it must have no padding");

typedef struct WorldNpc {
    Slot slot;
    NpcType *type;
    uint32_t file; // index in the library
    char *name;
    keel_ticket probe; // this tick's raycast for the ground ahead, or 0
    SavedNpc saved;
} WorldNpc;

typedef struct NpcSystem {
    NpcLibrary *library;
    Slots npcs;
    ARRAY(keel_npc_event) events;
    uint64_t decided_tick;   // counted from 1; a failed step may be retried, and agents must not step twice
    uint64_t shape_revision; // physics' revision when NPCs were last checked for a removed body or character
} NpcSystem;

// The memory that a snapshot's NPC sprites point into.
typedef ARRAY(SnapshotSprite) NpcCapture;

// NULL if the character has been removed. It sets no error.
static inline Character *world_live_character(const keel_world *world, keel_character character) {
    uint32_t index = (uint32_t)character.id - 1;
    bool is_there = index < characters_end(world->characters) &&
                    world_character_at(world, index).id == EXPORTED(world, character).id;
    return is_there ? characters_find(world->characters, character) : NULL;
}

// api.c
NpcPlane npc_plane(const keel_world *world);
keel_npc_state npc_describe(const WorldNpc *npc, NpcPlane plane);
// Also removes its body or character.
bool npc_remove(keel_world *world, WorldNpc *npc);

// motion.c. An NPC's actor is the body or character that it steers.
bool npc_add_actor(keel_world *world, WorldNpc *npc, const keel_npc_def *def);
// False if the actor has been removed.
bool npc_has_actor(const keel_world *world, const WorldNpc *npc);
// `target` is the point that a skeletal NPC looks at, or NULL.
bool npc_steer(keel_world *world, WorldNpc *npc, const NpcIntent *intent, const float *target);
// Updates the NPC's position and perception from the tick's results.
bool npc_sense(keel_world *world, WorldNpc *npc);

// punches.c
// The NPC that steers this body or character, of which one is 0. NULL if there is none.
WorldNpc *npc_with_actor(const NpcSystem *ai, keel_body body, keel_character character);
// Call it before characters decide, while the last tick's strikes are still listed.
bool npcs_take_punches(keel_world *world);

// Hooks for the table of systems.
bool npcs_decide(keel_world *world);
bool npcs_conclude(keel_world *world);
void npcs_save(keel_world *world, ByteWriter *writer);
bool npcs_restore(keel_world *world, RestoreContext *from);
bool npcs_snapshot(keel_world *world, Capture *capture, void *memory);
