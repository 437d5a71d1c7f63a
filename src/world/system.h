// The table of systems. A world is created, ticked, saved, restored, hashed and drawn by looping over its rows.
#pragma once

#include "base/bytes.h"
#include "compute/stage_timer.h"
#include "world/snapshot.h"

typedef struct RestoreContext {
    const keel_world *old; // the world that is being replaced, for what outlives a restore
    uint32_t version;      // of the chunk: from 1 to the row's own
    ByteReader state, cache;
    bool is_checkpoint; // this world wrote it, so its cache needs no checks
    PathMap *paths;     // for bytes_get_path
    struct SceneMatch *scene;
} RestoreContext;

enum { CHUNK_TAG_SIZE = 4, MAX_SYSTEMS = 32 };

// One snapshot and its memory, which the rows' `snapshot` hooks fill.
typedef struct Capture {
    Snapshot snapshot;
    Fence fence; // for buffer_read_later
    bool wants_debug;
    void *memories[MAX_SYSTEMS]; // by row
} Capture;

// One row. Any hook may be NULL. Hooks run in the table's order, but for `destroy` and `decide`, which run in reverse.
typedef struct WorldSystem {
    const char *name;

    // `create` finds the system's fields of the world zeroed. `destroy` runs even if `create` failed or never ran.
    bool (*create)(keel_world *world);
    void (*destroy)(keel_world *world);
    // Loads every program that the system would otherwise load when it is first needed. It must change no result.
    bool (*compile)(keel_world *world);

    // The phases of a tick. Host logic comes first, in reverse, so that a system decides before those that it drives.
    bool (*decide)(keel_world *world);
    // Queues kernels, without waiting for them.
    bool (*enqueue)(keel_world *world);
    // Adds results to world->readback, which is then read with the tick's one blocking read.
    bool (*gather)(keel_world *world);
    // A system whose buffers overflowed grows them and sets `must_repeat`, and the tick goes back to `enqueue`.
    bool (*check)(keel_world *world, bool *must_repeat);
    // Takes in the results. The tick has been counted, so this runs even if an earlier row's failed.
    bool (*conclude)(keel_world *world);

    // The system's chunk in a save, if it has a `save` hook. Raise the version when the layout of the state changes,
    // and keep reading the older ones.
    char tag[CHUNK_TAG_SIZE + 1];
    uint32_t version;
    bool is_optional; // for a system newer than released saves: without its chunk, it is left as it was created
    // The state, which every later build must read. It is restored into a new world, straight after `create`.
    // A hook that writes reports a failure by setting `writer->failed`.
    void (*save)(keel_world *world, ByteWriter *writer);
    bool (*restore)(keel_world *world, RestoreContext *from);
    // The cache: what this build needs to continue bit for bit. It is restored after every row's state, and must be
    // ignored if it is empty or another build's. If this fails, the restore starts again without any cache.
    void (*save_cache)(keel_world *world, ByteWriter *writer);
    bool (*restore_cache)(keel_world *world, RestoreContext *from);
    // Runs once every row is restored. It may move what is costly to copy out of `old`, unless the scene has edits,
    // which can still refuse the save.
    void (*take_over)(keel_world *world, keel_world *old);
    // Writes the bytes to hash, in place of `save`. It is needed only if equal worlds can save different state, or to
    // cover a cache.
    void (*hash)(keel_world *world, ByteWriter *writer);

    // Fills in the system's part of capture->snapshot, without waiting for the device. `memory` has
    // `snapshot_memory_size` bytes, starts zeroed, and lasts as long as the capture.
    bool (*snapshot)(keel_world *world, Capture *capture, void *memory);
    void (*free_snapshot)(void *memory);
    size_t snapshot_memory_size;
} WorldSystem;

// Defined in systems/table.c.
extern const WorldSystem *const world_systems[];
extern const uint32_t world_system_count;
