// The insides of a world's sprites and NPCs, for their own files alone.
#pragma once

#include "ai/npc.h"
#include "world/slots.h"
#include "world/sprite/library.h"
#include "world/state.h"

// Each `Saved` struct has no pointers or padding, so its bytes can be hashed and saved.

typedef struct SavedSprite {
    keel_body body;
    FlipbookPlayback playback;
    keel_vec3 position;
    float angle, anchor[2], scale[2], parallax[2], drift[2];
    uint32_t tint, flags;
    int32_t layer;
    uint32_t is_backdrop;
} SavedSprite;

typedef struct WorldSprite {
    Slot slot;
    uint32_t sheet;
    SavedSprite saved;
} WorldSprite;

typedef struct SavedTileMap {
    float parallax[2];
    uint32_t tint;
    int32_t layer;
} SavedTileMap;

typedef struct WorldTileMap {
    Slot slot;
    uint32_t tiling;
    SavedTileMap saved;
    ARRAY(keel_body) colliders;
} WorldTileMap;

typedef struct SavedNpc {
    keel_body body;
    keel_character character, target;
    NpcAgent mind;
    float position[3], velocity[3]; // as the last tick left them
    float wanted[3];                // m/s
    float half_size[2], mass;
    float stall_time, dead_time; // s without headway, and since its death played out
    uint32_t is_grounded, is_blocked, is_at_ledge, teleports;
    int32_t layer;
    float probe_speed;            // m/s, when it last moved
    uint32_t last_blow, reserved; // the first tells punches apart
} SavedNpc;

typedef struct WorldNpc {
    Slot slot;
    NpcType *type;
    uint32_t bestiary;
    char *name;
    keel_ticket probe; // for the ground ahead; it lasts only within a tick
    SavedNpc saved;
} WorldNpc;

struct Sprites {
    SpriteLibrary *library;
    Slots sprites, maps, npcs;
    keel_pixel_camera camera;
    ARRAY(keel_npc_event) events;
    uint64_t decided_tick;   // from 1: a failed step can be tried again, and minds must not step twice
    uint64_t shape_revision; // when NPCs were last checked for a body or character that has gone
    bool is_deciding;
};

static inline bool world_has_body(const keel_world *world, keel_body body) {
    uint32_t index = (uint32_t)body.id;
    return index && index < physics_body_end(world->physics) && physics_body_id(world->physics, index).id == body.id;
}

// NULL if it has gone. It sets no error.
static inline Character *world_live_member(const keel_world *world, keel_character character) {
    uint32_t place = (uint32_t)character.id - 1;
    bool is_there = place < characters_end(world->characters) && world_character_at(world, place).id == character.id;
    return is_there ? characters_find(world->characters, character) : NULL;
}

// sprite_api.c
bool sprite_saved_check(const SavedSprite *saved);
void sprites_advance(keel_world *world);

// npc_api.c
NpcPlane npc_plane(const keel_world *world);
keel_npc_state npc_describe(const WorldNpc *npc, NpcPlane plane);
bool npc_dismiss(keel_world *world, WorldNpc *npc);

// npc_motion.c: an NPC's body or mover.
bool npc_embody(keel_world *world, WorldNpc *npc, const keel_npc_def *def);
// False if it has been removed.
bool npc_has_form(const keel_world *world, const WorldNpc *npc);
// `target` is where a skeletal one looks, or NULL.
bool npc_steer(keel_world *world, WorldNpc *npc, const NpcIntent *intent, const float *target);
bool npc_sense(keel_world *world, WorldNpc *npc);

// npc_punches.c
// One of the two is 0. NULL if it is not an NPC's.
WorldNpc *npc_with_form(const Sprites *sprites, keel_body body, keel_character character);
bool npcs_take_punches(keel_world *world);
