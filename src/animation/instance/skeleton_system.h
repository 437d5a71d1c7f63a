// A world's skeleton instances, with the animator that poses them and the cache of the assets that they come from.
// Characters and figures each acquire an instance, and write its PoseControl and Placement every tick.
#pragma once

#include "animation/instance/asset_cache.h"
#include "animation/instance/clip_player.h"
#include "animation/instance/sockets.h"
#include "animation/instance/turn_table.h"

typedef struct SkeletonInstance {
    CharacterAsset *asset; // NULL while it is vacant
    uint32_t node_count;   // it keeps its bones' place, so only a model with as many nodes can have it next
    bool is_used;
    bool is_posed; // the device has its bone matrices
    ClipPlayer clips;
    struct MorphHold *holds; // for each of its model's morphs; NULL until one is set
    SocketRange sockets;
} SkeletonInstance;

// An instance has one index in `instances`, `controls`, `placements` and the animator.
typedef struct SkeletonSystem {
    Device *device;
    float dt;
    Animator *animator; // NULL until the first model, so that a world without one never compiles its kernels
    AssetCache assets;
    BakedClips baked;
    ARRAY(SkeletonInstance) instances;
    uint32_t first_vacant; // no vacant instance comes before it
    ARRAY(PoseControl) controls;
    Buffer placements;
    bool holds_are_changing;
    ARRAY(struct HeldMorph) held; // the holds, as the animator takes them
    BoneTurns turns;
    Sockets sockets;
} SkeletonSystem;

// The device must outlive it.
SkeletonSystem *skeletons_create(Device *device, float dt);
void skeletons_destroy(SkeletonSystem *system);

// Loads the asset if need be. A NULL name gives the asset with no model. Returns NULL on failure.
CharacterAsset *skeletons_find_asset(SkeletonSystem *system, const char *name);
// Frees assets that have no instances, beyond the cache's bounds.
void skeletons_sweep(SkeletonSystem *system);
// Returns an instance of an asset that has a model, or NO_INDEX on failure. `wanted` is a saved index, or else
// NO_INDEX.
uint32_t skeletons_acquire(SkeletonSystem *system, CharacterAsset *asset, uint32_t wanted);
void skeletons_release(SkeletonSystem *system, uint32_t instance);
// Forgets the instance's pose and fades, as after a teleport.
void skeletons_restart(SkeletonSystem *system, uint32_t instance);
ClipBakeContext skeletons_bake_context(SkeletonSystem *system, CharacterAsset *asset);

// The state is loaded into a new system, before the owners acquire their instances again. The cache is loaded after.
void skeletons_save(const SkeletonSystem *system, ByteWriter *writer);
bool skeletons_load(SkeletonSystem *system, PathMap *paths, ByteReader *reader);
void skeletons_save_cache(const SkeletonSystem *system, ByteWriter *writer);
bool skeletons_load_cache(SkeletonSystem *system, ByteReader *reader);
// Writes the bones of the posed instances, for a hash. The others hold whatever their last user left.
void skeletons_put_poses(const SkeletonSystem *system, ByteWriter *writer);
// Marks a cache, which is useless if a character's files have been edited since the save.
uint64_t skeletons_digest(const SkeletonSystem *system);
