// The logical part of a save. Each record is a length-prefixed block, and may only gain fields at its end.
#include "physics/saving.h"

#include "def/definitions.h"
#include "physics/physics_internal.h"
#include "physics/pose.h"

typedef struct SavedBody {
    uint32_t is_kinematic_proxy;
    keel_vec3 force, torque; // for the coming tick
    keel_vec3 scale;
    Pose target;      // of a kinematic body
    uint64_t arrival; // the tick count at which it is there, or 0 if it has no target
} SavedBody;

static bool save_bodies(Physics *physics, ByteWriter *writer) {
    uint32_t count = physics->body_ids.highest;
    Load *loads = NEW(Load, count + 1);
    bool ok = loads && buffer_read(physics->device, &physics->body.loads, 0, loads, (count + 1) * sizeof *loads);
    BYTES_PUT(writer, count);
    for (uint32_t index = 1; ok && index <= count; index++) {
        BYTES_PUT(writer, physics->bodies.items[index].generation);
        if (physics_body_id(physics, index).id) {
            keel_body_def def;
            ok = physics_describe_body(physics, index, &def);
            def.user_data = writer->is_for_hash ? 0 : def.user_data;
            Target target = target_of(physics, index) ? *target_of(physics, index) : (Target){0};
            SavedBody saved = {is_kinematic_proxy(physics, index),
                               keel_vec3_load(loads[index].force),
                               keel_vec3_load(loads[index].torque),
                               physics_body_scale(physics, index),
                               target.pose,
                               target.arrival};
            clear_negative_zeros(writer, &def.position,
                                 offsetof(keel_body_def, density) - offsetof(keel_body_def, position));
            clear_negative_zeros(writer, &saved.force, 2 * sizeof saved.force);
            bytes_put_block(writer, &def, sizeof def);
            bytes_put_block(writer, &saved, sizeof saved);
        }
    }
    free(loads);
    return ok;
}

bool physics_save(Physics *physics, ByteWriter *writer) {
    size_t block = bytes_open_block(writer);
    // The store keeps unused shapes across a restore, and a body names its geometry by a hash of the contents.
    if (!writer->is_for_hash && !writer->is_checkpoint) {
        shape_store_save(physics->store, writer);
    }
    bytes_close_block(writer, block);
    return physics_apply_edits(physics) && save_bodies(physics, writer) && joints_save(physics, writer) &&
           !writer->failed;
}

static bool load_shapes(Physics *physics, const Physics *old, ByteReader *reader) {
    ByteReader saved = bytes_get_block(reader);
    // A checkpoint has no geometry to load, and with a cache no kernel needs any until the restore ends.
    bool may_borrow = saved.left == 0 && physics->awaits_cache;
    return (old->dimensions != physics->dimensions || shape_store_copy(physics->store, old->store, may_borrow)) &&
           bytes_ok(reader) && (saved.left == 0 || shape_store_load(physics->store, saved.at, saved.left));
}

static bool load_body(Physics *physics, uint32_t index, ByteReader *reader) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    SavedBody saved = {0};
    bytes_get_record(reader, &def, sizeof def);
    bytes_get_record(reader, &saved, sizeof saved);
    def.size = sizeof def;
    return bytes_ok(reader) && simulated_body_check(&def, physics->dimensions) &&
           (saved.is_kinematic_proxy ? physics_add_kinematic_proxy : physics_add_body)(physics, &def).id &&
           physics_set_scale(physics, index, saved.scale) &&
           (!saved.arrival || target_set(physics, (Target){index, saved.target, saved.arrival})) &&
           physics_push(physics, index, PUSH_FORCE, saved.force, NULL, saved.torque);
}

// The pool reuses no index before a tick has run, so each index taken here is the next in order.
static bool load_bodies(Physics *physics, ByteReader *reader) {
    uint32_t count = bytes_get_count(reader, sizeof(uint32_t));
    if (!id_pool_reserve(&physics->body_ids, count) || !ARRAY_RESERVE(physics->bodies, count + 1) ||
        !table_grow(&physics->masses, count + 1)) {
        return false;
    }
    for (uint32_t index = 1; index <= count; index++) {
        uint32_t generation;
        BYTES_GET(reader, generation);
        if (generation % 2 == 0) {
            id_pool_return(&physics->body_ids, id_pool_take(&physics->body_ids));
        } else if (!load_body(physics, index, reader)) {
            return FAIL_IN("body %u", index);
        }
        physics->bodies.items[index].generation = generation;
    }
    return bytes_ok(reader);
}

bool physics_load(Physics *physics, const Physics *old, uint64_t tick_count, ByteReader *reader, ByteReader cache) {
    physics->awaits_cache = physics_can_load_cache(cache);
    physics->tick_count = tick_count;
    physics->shape_revision = old->shape_revision + 1;
    physics->static_revision = old->static_revision + 1;
    return load_shapes(physics, old, reader) && load_bodies(physics, reader) && joints_load(physics, reader) &&
           physics_apply_edits(physics);
}
