// The sprite system's state: a world's sprites, tile maps and pixel camera.
#pragma once

#include "world/slots.h"
#include "world/sprite/library.h"
#include "world/world_internal.h"

// The `Saved` structs have no pointers or padding, so they are saved and hashed as bytes.

typedef struct SavedSprite {
    keel_body body;
    FlipbookPlayback playback;
    keel_vec3 position;
    float angle, anchor[2], scale[2], parallax[2], drift[2];
    uint32_t tint, flags;
    int32_t layer;
    uint32_t is_backdrop;
} SavedSprite;

_Static_assert(sizeof(SavedSprite) == sizeof(keel_body) + sizeof(FlipbookPlayback) + 16 * sizeof(float),
               "it must have no padding");

typedef struct WorldSprite {
    Slot slot;
    uint32_t atlas; // index in the library
    SavedSprite saved;
} WorldSprite;

typedef struct SavedTileMap {
    float parallax[2];
    uint32_t tint;
    int32_t layer;
} SavedTileMap;

typedef struct WorldTileMap {
    Slot slot;
    LoadedTileMap *tile_map; // it is one of its users
    SavedTileMap saved;
    ARRAY(keel_body) colliders;
} WorldTileMap;

typedef struct SpriteSystem {
    SpriteLibrary *library;
    Slots sprites, maps;
    keel_pixel_camera camera; // its size is 0 if there is none
} SpriteSystem;

// The memory that a snapshot's sprites point into.
typedef struct SpriteCapture {
    ARRAY(const Atlas *) atlases;
    ARRAY(SnapshotSprite) sprites;
    ARRAY(TileLayer) tiles;
    ARRAY(LoadedTileMap *) tile_maps; // it is a user of each
    ARRAY(Backdrop) backdrops;
} SpriteCapture;

// Whether the id is a live body's. It sets no error.
static inline bool world_has_body(const keel_world *world, keel_body body) {
    uint32_t index = (uint32_t)body.id;
    return index && index < physics_body_end(world->physics) && physics_body_id(world->physics, index).id == body.id;
}

// A SnapshotSprite's serial: never 0, and different once the slot is reused or its owner teleports.
static inline uint32_t sprite_serial(const Slot *slot, uint32_t teleports) {
    return 1 + (uint32_t)(slot->id >> 32) + (teleports << 16);
}

bool saved_sprite_check(const SavedSprite *saved);

// Hooks for the table of systems.
void sprites_save(keel_world *world, ByteWriter *writer);
bool sprites_restore(keel_world *world, RestoreContext *from);
bool sprites_snapshot(keel_world *world, Capture *capture, void *memory);
void sprites_free_snapshot(void *memory);
