// Changes a body's material, group, damping and mass in place.
#include "physics/physics_internal.h"
#include "physics/pose.h"

bool physics_set_material(Physics *physics, uint32_t index, const keel_body_def *def) {
    if (!invalidate_proxies(physics, index, def->group != physics_body_def(physics, index)->group)) {
        return false;
    }
    shared_def_set(physics, index, def);
    update_materials(physics, index);
    edit_body(physics, index);
    return true;
}

bool physics_set_damping_and_gravity(Physics *physics, uint32_t index, const keel_body_def *def) {
    if (!edits_reserve(physics, 0)) {
        return false;
    }
    shared_def_set(physics, index, def);
    if (def->type == KEEL_DYNAMIC) {
        Mass *mass = table_edit(&physics->masses, index);
        mass->linear_damping = def->linear_damping;
        mass->angular_damping = def->angular_damping;
        mass->gravity_scale = def->gravity_scale;
        edit_body(physics, index);
    }
    return true;
}

uint64_t physics_user_data(const Physics *physics, uint32_t index) {
    return physics->bodies.items[index].user_data;
}

void physics_set_user_data(Physics *physics, uint32_t index, uint64_t user_data) {
    physics->bodies.items[index].user_data = user_data;
    physics->static_stamp += physics_body_type(physics, index) == KEEL_STATIC;
}

// An impulse or a velocity that is still pending must meet the mass and the locks that the body had when it was given.
static bool apply_pending_motion(Physics *physics, uint32_t index) {
    const BodyRecord *record = &physics->bodies.items[index];
    if (!record->edit) {
        return true;
    }
    bool is_still = !edit_has_impulse(&physics->body_edits.items[record->edit - 1]);
    return (is_still && !locks_of(physics, physics_body_def(physics, index))) || physics_apply_edits(physics);
}

// Gives the new centre of mass the velocity that its point of the body had.
static void carry_velocity(Physics *physics, uint32_t index, const keel_body_state *before, Pose old_centre) {
    vec3s shift =
        glms_vec3_sub(vec3_load(physics_body_centre(physics, index).position), vec3_load(old_centre.position));
    vec3s arm = pose_apply(pose_from_keel((keel_vec3){0}, before->rotation, physics->dimensions), shift);
    vec3s spin = vec3_from_keel(before->angular_velocity);
    BodyEdit *edit = edit_body(physics, index);
    edit->flags |= EDIT_VELOCITY;
    vec3_store(edit->velocity, glms_vec3_add(vec3_from_keel(before->velocity), glms_vec3_cross(spin, arm)));
    vec3_store(edit->angular_velocity, spin);
}

bool physics_set_mass(Physics *physics, uint32_t index, const keel_body_def *def) {
    BodyRecord *record = &physics->bodies.items[index];
    if (def->type == KEEL_STATIC) {
        if (!edits_reserve(physics, 0)) {
            return false;
        }
        shared_def_set(physics, index, def);
        return true;
    }
    const keel_body_def *old = physics_body_def(physics, index);
    bool moves_centre = def->has_centre_of_mass != old->has_centre_of_mass ||
                        !glms_vec3_eqv(vec3_from_keel(def->centre_of_mass), vec3_from_keel(old->centre_of_mass));
    keel_body_state before;
    ShapeData shape_data;
    if (!(moves_centre ? physics_get_body(physics, index, &before) : apply_pending_motion(physics, index)) ||
        !shape_store_body_data(physics->store, index, def, vec3_from_keel(record->scale), &shape_data)) {
        return false;
    }
    // The last tick's impulses are no warm start for a much lighter body: they would throw it.
    float ratio = shape_data.mass * ((const Mass *)table_row(&physics->masses, index))->inverse_mass;
    bool renew = def->type == KEEL_DYNAMIC && ratio < 0.5F;
    if (!invalidate_proxies(physics, index, renew) || !joints_reserve_edits(physics, index)) {
        return false;
    }
    Pose old_centre = record->centre;
    shared_def_set(physics, index, def);
    resize_body(physics, index, &shape_data);
    if (moves_centre) {
        carry_velocity(physics, index, &before, old_centre);
    }
    return joints_follow_body(physics, index, old_centre, renew);
}

keel_mass physics_body_mass(const Physics *physics, uint32_t index) {
    const Mass *row = table_row(&physics->masses, index);
    Pose centre = physics_body_centre(physics, index);
    float inertia[3];
    for (int axis = 0; axis < 3; axis++) {
        inertia[axis] = row->inverse_inertia[axis] > 0 ? 1 / row->inverse_inertia[axis] : 0;
    }
    const float *q = centre.rotation;
    return (keel_mass){sizeof(keel_mass),
                       row->inverse_mass > 0 ? 1 / row->inverse_mass : 0,
                       keel_vec3_load(centre.position),
                       keel_vec3_load(inertia),
                       {q[0], q[1], q[2], q[3]}};
}
