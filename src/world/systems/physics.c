// The row for rigid bodies, shapes and joints.
#include "physics/saving.h"
#include "world/capture_physics.h"
#include "world/save/scene_match.h"
#include "world/world_internal.h"

// The hooks through which physics fills the table of looks, and gets them back for a save.
static bool reserve_looks(void *looks, uint32_t body_end) {
    return ARRAY_RESERVE(*(BodyLooks *)looks, body_end);
}

static void take_look(void *looks, uint32_t index, keel_body_def *def) {
    ((BodyLooks *)looks)->items[index] = (BodyLook){def->color, def->look};
    def->color = 0;
    def->look = KEEL_LOOK_AUTO;
    def->shape.reserved = 0; // the key of a ShapeLook, which becomes props
}

static void put_look_back(void *looks, uint32_t index, keel_body_def *def) {
    BodyLook kept = ((BodyLooks *)looks)->items[index];
    def->color = kept.color;
    def->look = kept.look;
}

static bool create(keel_world *world) {
    world->looks = NEW(BodyLooks, 1);
    const BodyDefHooks hooks = {world->looks, reserve_looks, take_look, put_look_back};
    world->physics = world->looks ? physics_create(world->device, &world->def, hooks) : NULL;
    return world->physics != NULL;
}

static void destroy(keel_world *world) {
    physics_destroy(world->physics);
    free(world->looks ? world->looks->items : NULL);
    free(world->looks);
}

static bool compile(keel_world *world) {
    return physics_compile(world->physics);
}

static bool decide(keel_world *world) {
    return physics_aim_at_targets(world->physics) && physics_apply_edits(world->physics);
}

static bool enqueue(keel_world *world) {
    return physics_enqueue(world->physics, world->timer);
}

static bool gather(keel_world *world) {
    physics_send(world->physics, &world->readback);
    return true;
}

static bool check(keel_world *world, bool *must_repeat) {
    return physics_conclude(world->physics, &world->readback, must_repeat);
}

static bool conclude(keel_world *world) {
    shape_store_sweep(physics_shape_store(world->physics));
    return true;
}

static void save(keel_world *world, ByteWriter *writer) {
    writer->failed = !physics_save(world->physics, writer) || writer->failed;
}

static bool restore(keel_world *world, RestoreContext *from) {
    return physics_load(world->physics, from->old->physics, world->tick_count, from->is_checkpoint, &from->state,
                        from->cache);
}

static void save_cache(keel_world *world, ByteWriter *writer) {
    writer->failed = !physics_save_cache(world->physics, writer) || writer->failed;
}

static bool restore_cache(keel_world *world, RestoreContext *from) {
    return physics_load_cache(world->physics, from->scene->has_edits ? NULL : from->old->physics, from->is_checkpoint,
                              &from->cache);
}

static void take_over(keel_world *world, keel_world *old) {
    physics_take_over(world->physics, old->physics);
}

// physics_hash adds the sleep state, from the cache.
static void hash(keel_world *world, ByteWriter *writer) {
    uint64_t motion = 0;
    bool ok = physics_save(world->physics, writer) && physics_hash(world->physics, &motion);
    BYTES_PUT(writer, motion);
    writer->failed |= !ok;
}

const WorldSystem physics_system = {"physics",
                                    create,
                                    destroy,
                                    .compile = compile,
                                    .decide = decide,
                                    .enqueue = enqueue,
                                    .gather = gather,
                                    .check = check,
                                    .conclude = conclude,
                                    .tag = "PHYS",
                                    .version = 1,
                                    .save = save,
                                    .restore = restore,
                                    .save_cache = save_cache,
                                    .restore_cache = restore_cache,
                                    .take_over = take_over,
                                    .hash = hash,
                                    .snapshot = physics_capture,
                                    .free_snapshot = physics_capture_free,
                                    .snapshot_memory_size = sizeof(PhysicsCapture)};
