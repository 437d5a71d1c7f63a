// A world's sprites, tile maps and NPCs, as the rest of the world sees them.
#pragma once

#include "base/bytes.h"
#include "compute/stage_timer.h"
#include "scene/scene.h"
#include "world/snapshot_sprites.h"

typedef struct Sprites Sprites;

Sprites *sprites_create(void);
void sprites_destroy(Sprites *sprites);
// After the scene's bodies and characters.
bool sprites_populate(keel_world *world, const Scene *scene);

// Before the crowd decides, since NPCs steer its members, and while the last tick's blows are still listed.
bool npcs_decide(keel_world *world, const StageTimer *timer);
// Once the tick has been read and counted.
void sprites_conclude(keel_world *world, const StageTimer *timer);
bool npcs_conclude(keel_world *world, const StageTimer *timer);

bool sprites_save(keel_world *world, ByteWriter *writer);
// Into a world's new systems, after the others. What the old sprites had loaded is shared.
bool sprites_load(keel_world *world, const Sprites *old, ByteReader *reader);
bool npcs_save(keel_world *world, ByteWriter *writer);
// After sprites_load.
bool npcs_load(keel_world *world, ByteReader *reader);

// What a snapshot's sprites point into. Starts zeroed.
typedef struct SpriteCapture {
    ARRAY(const Atlas *) atlases;
    ARRAY(SnapshotSprite) lists[SPRITE_LISTS];
    ARRAY(TileLayer) tiles;
    ARRAY(Backdrop) backdrops;
} SpriteCapture;

bool sprites_capture(const keel_world *world, SpriteCapture *capture, SnapshotSprites *snapshot);
void sprite_capture_free(SpriteCapture *capture);

// NPCs have places, and a free one has an id of 0.
uint32_t world_npc_end(const keel_world *world);
keel_npc world_npc_at(const keel_world *world, uint32_t place);
// A name, else "npcs[i]", for the caller to free.
char *world_npc_label(const keel_world *world, keel_npc npc);
