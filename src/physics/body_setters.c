// Changes an existing body: its pose, velocity, collision filter and loads.
#include "physics/physics_internal.h"
#include "physics/pose.h"

bool invalidate_proxies(Physics *physics, uint32_t body, bool renew) {
    if (renew || physics_body_type(physics, body) == KEEL_STATIC) {
        tell_body_changed(physics, body);
    }
    if (physics->awaits_cache) {
        return edits_reserve(physics, 0);
    }
    for (uint32_t shape = first_shape_of(physics, body); shape; shape = shape_at(physics, shape)->next) {
        const Shape *row = shape_at(physics, shape);
        if (!edits_reserve(physics, row->piece_count)) {
            return false;
        }
        for (uint32_t piece = 0; piece < row->piece_count; piece++) {
            edit_proxy(physics, row->first_proxy + piece)->renew |= renew;
        }
    }
    return true;
}

bool physics_expect_travel(Physics *physics, uint32_t index, float distance) {
    if (!(physics->next.reports & SHAPE_SENSOR)) {
        return true;
    }
    if (!edits_reserve(physics, 1)) {
        return false;
    }
    edit_proxy(physics, shape_at(physics, first_shape_of(physics, index))->first_proxy)->margin = distance;
    return true;
}

bool physics_set_pose(Physics *physics, uint32_t index, keel_vec3 position, keel_quat rotation) {
    // A pending joint must take its anchors from the body's current pose, so it is applied first.
    if ((physics->joints.edits.count && !physics_apply_edits(physics)) || !invalidate_proxies(physics, index, false)) {
        return false;
    }
    BodyRecord *record = &physics->bodies.items[index];
    BodyEdit *edit = edit_body(physics, index);
    edit->flags |= EDIT_POSE;
    edit->pose = record->placed = pose_combine(pose_from_keel(position, rotation, physics->dimensions), record->centre);
    return true;
}

bool physics_can_move_check(const Physics *physics, uint32_t index) {
    return physics_body_type(physics, index) != KEEL_STATIC ||
           FAIL("a static body cannot have a velocity: make it kinematic");
}

bool physics_set_velocity(Physics *physics, uint32_t index, keel_vec3 velocity, keel_vec3 angular_velocity) {
    if (!physics_can_move_check(physics, index) || !invalidate_proxies(physics, index, false)) {
        return false;
    }
    target_drop(physics, index);
    BodyEdit *edit = edit_body(physics, index);
    edit->flags |= EDIT_VELOCITY;
    vec3_store(edit->velocity, vec3_from_keel(velocity));
    vec3_store(edit->angular_velocity, vec3_from_keel(angular_velocity));
    edit->impulse = (Wrench){0};
    return true;
}

bool physics_set_layers(Physics *physics, uint32_t index, uint32_t layers, uint32_t collides_with) {
    if (!invalidate_proxies(physics, index, true)) {
        return false;
    }
    for (uint32_t shape = first_shape_of(physics, index); shape; shape = shape_at(physics, shape)->next) {
        Shape *row = table_edit(&physics->shapes, shape);
        row->layers = layers;
        row->collides_with = collides_with;
    }
    keel_body_def def = *physics_body_def(physics, index);
    def.layers = layers;
    def.collides_with = collides_with;
    shared_def_set(physics, index, &def);
    edit_body(physics, index);
    return true;
}

bool physics_ignore_layers(Physics *physics, uint32_t index, uint32_t layers) {
    uint32_t shape = first_shape_of(physics, index);
    if (shape_at(physics, shape)->limb_pass_mask == layers) {
        return true;
    }
    if (!invalidate_proxies(physics, index, true)) {
        return false;
    }
    ((Shape *)table_edit(&physics->shapes, shape))->limb_pass_mask = layers;
    edit_body(physics, index);
    return true;
}

static void add_to_wrench(Wrench *wrench, keel_vec3 linear, const keel_vec3 *point, keel_vec3 angular) {
    glm_vec3_add(wrench->moment, vec3_from_keel(angular).raw, wrench->moment);
    if (!point) {
        glm_vec3_add(wrench->at_centre, vec3_from_keel(linear).raw, wrench->at_centre);
        return;
    }
    vec3s arm = glms_vec3_sub(vec3_load(wrench->point), vec3_from_keel(*point));
    glm_vec3_add(wrench->moment, glms_vec3_cross(arm, vec3_load(wrench->at_point)).raw, wrench->moment);
    glm_vec3_add(wrench->at_point, vec3_from_keel(linear).raw, wrench->at_point);
    vec3_store(wrench->point, vec3_from_keel(*point));
}

bool physics_push(Physics *physics, uint32_t index, PushKind kind, keel_vec3 linear, const keel_vec3 *point,
                  keel_vec3 angular) {
    if (physics_body_type(physics, index) != KEEL_DYNAMIC) {
        return true;
    }
    if (!edits_reserve(physics, 0)) {
        return false;
    }
    BodyEdit *edit = edit_body(physics, index);
    add_to_wrench(kind == PUSH_FORCE ? &edit->force : &edit->impulse, linear, point, angular);
    physics->next.has_loads |= kind == PUSH_FORCE;
    return true;
}

void physics_mark_limb(Physics *physics, uint32_t index, uint32_t owner, uint32_t number, uint32_t pass_mask) {
    Shape *shape = table_edit(&physics->shapes, first_shape_of(physics, index));
    shape->flags |= LIMB_FLAGS(owner, number);
    shape->limb_pass_mask = pass_mask;
    physics->shape_revision++;
}

uint32_t physics_limb_owner(const Physics *physics, uint32_t index) {
    return LIMB_OWNER(shape_at(physics, first_shape_of(physics, index))->flags);
}
