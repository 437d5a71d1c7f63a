// The logical part of a save. Each record is a length-prefixed block, and may only gain fields at its end.
#include "physics/saving.h"

#include "base/row_check.h"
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

static bool save_body(Physics *physics, uint32_t index, const Load *load, ByteWriter *writer) {
    BYTES_PUT(writer, physics->bodies.items[index].generation);
    if (!physics_body_id(physics, index).id) {
        return true;
    }
    keel_body_def def;
    if (!physics_describe_body(physics, index, &def)) {
        return false;
    }
    def.user_data = writer->is_for_hash ? 0 : def.user_data;
    Target target = target_of(physics, index) ? *target_of(physics, index) : (Target){0};
    SavedBody saved = {is_kinematic_proxy(physics, index),
                       keel_vec3_load(load->force),
                       keel_vec3_load(load->torque),
                       physics_body_scale(physics, index),
                       target.pose,
                       target.arrival};
    clear_negative_zeros(writer, &def.position, offsetof(keel_body_def, density) - offsetof(keel_body_def, position));
    clear_negative_zeros(writer, &saved.force, 2 * sizeof saved.force);
    bytes_put_block(writer, &def, sizeof def);
    bytes_put_block(writer, &saved, sizeof saved);
    return true;
}

static bool save_bodies(Physics *physics, ByteWriter *writer) {
    uint32_t count = physics->body_ids.highest;
    Load *loads = NEW(Load, count + 1);
    bool ok = loads && buffer_read(physics->device, &physics->body.loads, 0, loads, (count + 1) * sizeof *loads);
    BYTES_PUT(writer, count);
    for (uint32_t index = 1; ok && index <= count; index++) {
        ok = save_body(physics, index, &loads[index], writer);
    }
    free(loads);
    return ok;
}

// The free indices and their generations, and then the moving bodies in order, each after its index.
static bool save_without_statics(Physics *physics, ByteWriter *writer) {
    const IdPool *ids = &physics->body_ids;
    BYTES_PUT(writer, ids->highest);
    BYTES_PUT(writer, ids->returned.count);
    for (uint32_t i = 0; i < ids->returned.count; i++) {
        BYTES_PUT(writer, ids->returned.items[i]);
        BYTES_PUT(writer, physics->bodies.items[ids->returned.items[i]].generation);
    }
    uint32_t count = physics->moving.count, rows = 0, end = 0;
    Load *loads = NEW(Load, count);
    bool ok = loads && list_saved_bodies(physics, &rows);
    if (ok) {
        copy_body_rows(physics, &physics->body.loads, sizeof(Load), count, false);
        ok = buffer_read(physics->device, &physics->other.saved_rows, 0, loads, count * sizeof *loads);
    }
    for (uint32_t i = 1; ok && i < count; i++) {
        BYTES_PUT(writer, physics->moving.list.items[i]);
        ok = save_body(physics, physics->moving.list.items[i], &loads[i], writer);
    }
    BYTES_PUT(writer, end);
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
    if (writer->is_checkpoint) {
        uint32_t omits_statics = writer->omits_statics;
        BYTES_PUT(writer, omits_statics);
    }
    return physics_apply_edits(physics) &&
           (writer->omits_statics ? save_without_statics : save_bodies)(physics, writer) &&
           joints_save(physics, writer) && !writer->failed;
}

static bool load_shapes(Physics *physics, const Physics *old, bool is_checkpoint, ByteReader *reader) {
    ByteReader saved = bytes_get_block(reader);
    uint32_t omits_statics = 0;
    if (saved.left == 0 && !is_checkpoint) {
        return FAIL("it is damaged: its shapes are missing");
    }
    if (is_checkpoint) {
        BYTES_GET(reader, omits_statics);
    }
    physics->lacks_statics = omits_statics;
    // A checkpoint has no geometry to load, and with a cache no kernel needs any until the restore ends.
    bool may_borrow = is_checkpoint && saved.left == 0 && physics->awaits_cache;
    return (old->dimensions != physics->dimensions || shape_store_copy(physics->store, old->store, may_borrow)) &&
           bytes_ok(reader) && (saved.left == 0 || shape_store_load(physics->store, saved.at, saved.left));
}

static bool saved_body_check(const SavedBody *saved, const keel_body_def *def) {
    const WordRule rules[] = {ANY_BITS(SavedBody, arrival), {0}};
    return rows_check("its force, scale or target", saved, 1, sizeof *saved, rules) &&
           (!(saved->arrival || saved->is_kinematic_proxy) || def->type == KEEL_KINEMATIC ||
            FAIL("type: it has a target, or is a character's, so it must be kinematic")) &&
           (!saved->is_kinematic_proxy || !shape_def_is_stored(&def->shape) ||
            FAIL("shape: a character's cannot be a %s", shape_def_name(&def->shape)));
}

static bool load_body(Physics *physics, uint32_t index, ByteReader *reader) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    SavedBody saved = {0};
    bytes_get_record(reader, &def, sizeof def);
    bytes_get_record(reader, &saved, sizeof saved);
    def.size = sizeof def;
    return bytes_ok(reader) && simulated_body_check(&def, physics->dimensions) && saved_body_check(&saved, &def) &&
           shape_store_handle_check(physics->store, &def.shape) &&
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

static bool copy_static_body(Physics *physics, const Physics *old, uint32_t index) {
    if (!physics_body_id(old, index).id || physics_body_type(old, index) != KEEL_STATIC) {
        return FAIL("it is not a static body of this world");
    }
    keel_body_def def = *physics_body_def(old, index);
    old->hooks.put_back(old->hooks.user, index, &def);
    if (!physics_add_body(physics, &def).id || !physics_set_scale(physics, index, physics_body_scale(old, index))) {
        return false;
    }
    BodyRecord *record = &physics->bodies.items[index];
    const BodyRecord *kept = &old->bodies.items[index];
    record->generation = kept->generation;
    record->user_data = kept->user_data;
    record->centre = kept->centre;
    edit_body(physics, index)->pose = record->placed = kept->placed;
    return true;
}

static bool load_without_statics(Physics *physics, const Physics *old, ByteReader *reader) {
    uint32_t count, index, next_moving;
    BYTES_GET(reader, count);
    if (!physics->awaits_cache || count > physics_body_end(old) + reader->left) {
        return FAIL("it is a rewind point of another world");
    }
    if (!id_pool_reserve(&physics->body_ids, count) || !ARRAY_RESERVE(physics->bodies, (size_t)count + 1) ||
        !table_grow(&physics->masses, count + 1)) {
        return false;
    }
    // Until its turn comes, a free index is known by having a generation.
    for (uint32_t left = bytes_get_count(reader, 2 * sizeof index); left > 0; left--) {
        BYTES_GET(reader, index);
        reader->failed |= index == 0 || index > count;
        BYTES_GET(reader, physics->bodies.items[reader->failed ? 0 : index].generation);
    }
    BYTES_GET(reader, next_moving);
    for (index = 1; index <= count && bytes_ok(reader); index++) {
        bool ok = true;
        if (index == next_moving) {
            uint32_t generation;
            BYTES_GET(reader, generation);
            ok = load_body(physics, index, reader);
            physics->bodies.items[index].generation = generation;
            BYTES_GET(reader, next_moving);
        } else if (physics->bodies.items[index].generation) {
            id_pool_return(&physics->body_ids, id_pool_take(&physics->body_ids));
        } else {
            ok = copy_static_body(physics, old, index);
        }
        if (!ok) {
            return FAIL_IN("body %u", index);
        }
    }
    return bytes_ok(reader);
}

bool physics_load(Physics *physics, const Physics *old, uint64_t tick_count, bool is_checkpoint, ByteReader *reader,
                  ByteReader cache) {
    physics->awaits_cache = physics_can_load_cache(cache);
    physics->tick_count = tick_count;
    physics->shape_revision = old->shape_revision + 1;
    physics->static_stamp = old->static_stamp + 1;
    physics->static_revision = old->static_revision + 1;
    return load_shapes(physics, old, is_checkpoint, reader) &&
           (physics->lacks_statics ? load_without_statics(physics, old, reader) : load_bodies(physics, reader)) &&
           joints_load(physics, reader) && physics_apply_edits(physics);
}
