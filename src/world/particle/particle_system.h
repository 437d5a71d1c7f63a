// A world's emitters, for the files of src/world.
#pragma once

#include "particle/emission.h"
#include "particle/pool.h"
#include "particle/snapshot.h"
#include "world/slots.h"
#include "world/world_internal.h"

typedef struct WorldEmitter {
    Slot slot;
    keel_emitter_def def; // it owns the texts, and its ids are plain
    Emission emission;
    uint32_t is_placed; // the device has its origin, from which it travels to the next
    uint32_t node;      // its bone, among its figure's
    ParticleRing ring;
    ParticlePicture *picture; // or NULL
} WorldEmitter;

typedef struct ParticleSystem {
    ParticlePool pool;
    Slots emitters;
    ParticlePictures pictures;
    ARRAY(EmitterRow) rows; // for the coming tick, up to the last emitter
} ParticleSystem;

// ---- emitters.c ----
// Checks a definition that has plain ids, and gives it to an emitter that has its slot. A failure changes nothing.
bool emitter_define(keel_world *world, WorldEmitter *emitter, keel_emitter_def def);
void emitter_remove(ParticleSystem *system, WorldEmitter *emitter);
// For one that rides on a figure: it stops where it is, as if that had been removed.
void emitter_retire(WorldEmitter *emitter);
// Whether its body or its figure, if it has one, is still in the world.
bool emitter_has_parent(const keel_world *world, const keel_emitter_def *def);
// Past the last particle of any ring.
uint32_t particles_end(const ParticleSystem *system);
// Renumbers the layers that particles bounce off.
void particles_map_layers(ParticleSystem *system, const LayerMap *map);

static inline uint32_t emitter_index(const WorldEmitter *emitter) {
    return (uint32_t)emitter->slot.id - 1;
}

// The definition with NULL for its texts.
static inline keel_emitter_def emitter_numbers(const WorldEmitter *emitter) {
    keel_emitter_def def = emitter->def;
    def.name = def.picture = def.parent.bone = NULL;
    return def;
}

// ---- scene_loading.c ----
// As scenery_load_scene.
bool emitters_load_scene(keel_world *world, const Scene *scene, ThingChange *const *changes);
// For COMMAND_ADD_EMITTER.
bool emitters_run_command(keel_world *world, const ScriptCommand *command);

// ---- saving.c ----
void particles_save(keel_world *world, ByteWriter *writer);
bool particles_restore(keel_world *world, RestoreContext *from);

// ---- snapshot.c ----
typedef struct ParticleCapture {
    ARRAY(SnapshotEmitter) emitters;
    ARRAY(Particle) particles;
} ParticleCapture;

bool particles_snapshot(keel_world *world, Capture *capture, void *memory);
void particles_free_snapshot(void *memory);
