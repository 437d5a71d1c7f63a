// The load that a character puts on the dynamic body that it stands on.
#include "physics/physics_internal.h"
#include "physics/pose.h"

// The solver scales a body's mass and inertia by one factor, so this is the larger of the two that the rider needs.
static float added_fraction(const Mass *mass, const Rider *rider) {
    Pose into_body = pose_inverse(rider->body_pose);
    vec3s arm = pose_apply(into_body, vec3_from_keel(rider->point));
    memset(into_body.position, 0, sizeof into_body.position);
    vec3s lever = glms_vec3_cross(arm, pose_apply(into_body, glms_vec3_normalize(vec3_from_keel(rider->weight))));
    float turning = glms_vec3_dot(lever, glms_vec3_mul(lever, vec3_load(mass->inverse_inertia)));
    return rider->mass * fmaxf(mass->inverse_mass, turning);
}

// Weight alone would fling a light body down faster than the rider could fall, and press it into what is beneath. So
// the body takes on the rider's inertia too, which also stiffens its contacts and joints to match.
bool physics_carry(Physics *physics, uint32_t index, const Rider *rider) {
    const Mass *mass = table_row(&physics->masses, index);
    if (mass->inverse_mass == 0) {
        return true;
    }
    float fraction = added_fraction(mass, rider);
    // The solver applies gravity to the added mass, at the body's centre, so that is taken back.
    vec3s lift =
        glms_vec3_scale(vec3_load(physics->next.gravity), -mass->gravity_scale * fraction / mass->inverse_mass);
    if (!physics_push(physics, index, PUSH_FORCE, rider->weight, &rider->point, (keel_vec3){0}) ||
        !physics_push(physics, index, PUSH_FORCE, keel_vec3_load(lift.raw), NULL, (keel_vec3){0})) {
        return false;
    }
    edit_body(physics, index)->added_mass += fraction;
    return true;
}
