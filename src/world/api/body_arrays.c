// The public calls that add, list, read and write many bodies through plain arrays. Each checks everything first.
#include "def/definitions.h"
#include "world/scenery/scenery.h"

static bool poses_check(uint32_t count, const keel_vec3 *positions, const keel_quat *rotations) {
    if (count > 0 && !positions) {
        return FAIL("positions: must not be NULL");
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!vector_check("position", positions[i]) || (rotations && !rotation_check("rotation", rotations[i]))) {
            return FAIL_IN("body %u of %u", i, count);
        }
    }
    return true;
}

static bool ids_check(const keel_world *world, uint32_t count, const keel_body *ids) {
    if (count > 0 && !ids) {
        return FAIL("ids: must not be NULL");
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!physics_body_index(world->physics, IMPORTED(world, ids[i]))) {
            return FAIL_IN("body %u of %u", i, count);
        }
    }
    return true;
}

// A NULL array is all zeros.
static keel_vec3 item_of(const keel_vec3 *vectors, uint32_t i) {
    return vectors ? vectors[i] : (keel_vec3){0};
}

bool keel_body_add_many(keel_world *world, const keel_body_def *given, uint32_t count, const keel_vec3 *positions,
                        const keel_quat *rotations, keel_body *ids) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, false);
    keel_body_def def = KEEL_BODY_DEFAULTS;
    if (!definition_read(&def, given, "keel_body_def")) {
        return false;
    }
    if (!body_def_check(&def, world->def.dimensions) || (def.name && !FAIL("name: many bodies cannot share one"))) {
        return FAIL_IN("body definition");
    }
    keel_body *added = ids || !def.shape.reserved ? ids : NEW(keel_body, count);
    bool ok = (added || !def.shape.reserved) && poses_check(count, positions, rotations) &&
              physics_add_bodies(world->physics, &def, count, positions, rotations, added);
    for (uint32_t i = 0; ok && added && i < count; i++) {
        if (def.shape.reserved) {
            body_wear_shape(world, added[i], def.shape);
        }
        added[i] = EXPORTED(world, added[i]);
    }
    free(added == ids ? NULL : added);
    return ok;
}

uint32_t keel_body_list(const keel_world *world, keel_body *ids, uint32_t capacity) {
    REFUSE_NULL(world, 0);
    uint32_t count = 0;
    for (uint32_t index = 1; index < physics_body_end(world->physics); index++) {
        keel_body body = physics_body_id(world->physics, index);
        if (physics_has_body(world->physics, body) && count++ < capacity && ids) {
            ids[count - 1] = EXPORTED(world, body);
        }
    }
    return count;
}

bool keel_body_get_many(keel_world *world, uint32_t count, const keel_body *ids, keel_vec3 *positions,
                        keel_quat *rotations, keel_vec3 *velocities, keel_vec3 *angular_velocities) {
    BEGIN_CALL(world, CALL_READS, false);
    if (!ids_check(world, count, ids)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!physics_prepare_get(world->physics, (uint32_t)ids[i].id)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        keel_body_state state;
        if (!queries_get_body(world->queries, (uint32_t)ids[i].id, &state)) {
            return false;
        }
        *(positions ? &positions[i] : &state.position) = state.position;
        *(rotations ? &rotations[i] : &state.rotation) = state.rotation;
        *(velocities ? &velocities[i] : &state.velocity) = state.velocity;
        *(angular_velocities ? &angular_velocities[i] : &state.angular_velocity) = state.angular_velocity;
    }
    return true;
}

bool keel_body_set_pose_many(keel_world *world, uint32_t count, const keel_body *ids, const keel_vec3 *positions,
                             const keel_quat *rotations) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    bool ok = ids_check(world, count, ids) && poses_check(count, positions, rotations);
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = physics_set_pose(world->physics, (uint32_t)ids[i].id, positions[i],
                              rotations ? rotations[i] : (keel_quat){0, 0, 0, 1});
    }
    return ok;
}

bool keel_body_set_velocity_many(keel_world *world, uint32_t count, const keel_body *ids, const keel_vec3 *velocities,
                                 const keel_vec3 *angular_velocities) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    bool ok = ids_check(world, count, ids);
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = (vector_check("velocity", item_of(velocities, i)) &&
              vector_check("angular_velocity", item_of(angular_velocities, i)) &&
              physics_can_move_check(world->physics, (uint32_t)ids[i].id)) ||
             FAIL_IN("body %u of %u", i, count);
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = physics_set_velocity(world->physics, (uint32_t)ids[i].id, item_of(velocities, i),
                                  item_of(angular_velocities, i));
    }
    return ok;
}

bool keel_body_apply_force_many(keel_world *world, uint32_t count, const keel_body *ids, const keel_vec3 *forces,
                                const keel_vec3 *torques) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    bool ok = ids_check(world, count, ids);
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = (strength_check("force", item_of(forces, i)) && strength_check("torque", item_of(torques, i))) ||
             FAIL_IN("body %u of %u", i, count);
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = physics_push(world->physics, (uint32_t)ids[i].id, PUSH_FORCE, item_of(forces, i), NULL,
                          item_of(torques, i));
    }
    return ok;
}
