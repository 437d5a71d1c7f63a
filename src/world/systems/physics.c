// The row for rigid bodies, shapes and joints.
#include "physics/saving.h"
#include "world/capture_physics.h"
#include "world/world_internal.h"

static bool create(keel_world *world) {
    world->looks = NEW(BodyLooks, 1);
    world->physics = world->looks ? physics_create(world->device, &world->def, body_looks_hooks(world->looks)) : NULL;
    return world->physics != NULL;
}

static void destroy(keel_world *world) {
    physics_destroy(world->physics);
    free(world->looks ? world->looks->items : NULL);
    free(world->looks);
}

static bool decide(keel_world *world, TickContext *tick) {
    (void)tick;
    return physics_apply_edits(world->physics);
}

static bool enqueue(keel_world *world, TickContext *tick) {
    return physics_enqueue(world->physics, tick->timer);
}

static bool gather(keel_world *world, TickContext *tick) {
    (void)tick;
    physics_send(world->physics, &world->readback);
    return true;
}

static bool check(keel_world *world, TickContext *tick) {
    return physics_conclude(world->physics, &world->readback, &tick->must_repeat);
}

static bool save(keel_world *world, ByteWriter *writer) {
    return physics_save(world->physics, writer);
}

static bool restore(keel_world *world, RestoreContext *from) {
    return physics_load(world->physics, from->old->physics, world->tick_count, &from->state);
}

static bool save_cache(keel_world *world, ByteWriter *writer) {
    return physics_save_cache(world->physics, writer);
}

static bool restore_cache(keel_world *world, RestoreContext *from) {
    return physics_load_cache(world->physics, &from->cache);
}

// The saved state is not canonical in two ways. Its first block is the shape store, which keeps unused shapes across a
// restore; that is left out, since a body names its geometry by a hash of the contents. And the sign of a zero can
// depend on which constraints shared a SIMD group, so each word with the bits of -0.0f is hashed as 0. physics_hash
// adds the sleep state, from the cache.
static bool hash(keel_world *world, ByteWriter *writer) {
    ByteWriter saved = {0};
    uint64_t motion = 0;
    bool ok = physics_save(world->physics, &saved) && physics_hash(world->physics, &motion);
    ByteReader reader = {saved.bytes.items, saved.bytes.count, false};
    bytes_get_block(&reader);
    while (ok && reader.left > 0 && !reader.failed) {
        const uint32_t negative_zero = 0x80000000;
        uint32_t word;
        BYTES_GET(&reader, word);
        word = word == negative_zero ? 0 : word;
        BYTES_PUT(writer, word);
    }
    BYTES_PUT(writer, motion);
    free(saved.bytes.items);
    return ok;
}

const WorldSystem physics_system = {"physics",
                                    create,
                                    destroy,
                                    .decide = decide,
                                    .enqueue = enqueue,
                                    .gather = gather,
                                    .check = check,
                                    .tag = "PHYS",
                                    .version = 1,
                                    .save = save,
                                    .restore = restore,
                                    .save_cache = save_cache,
                                    .restore_cache = restore_cache,
                                    .hash = hash,
                                    .snapshot = physics_capture,
                                    .free_snapshot = physics_capture_free,
                                    .snapshot_memory_size = sizeof(PhysicsCapture)};
