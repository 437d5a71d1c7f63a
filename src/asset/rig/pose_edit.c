// Crouches and lunges, with analytic two-bone IK for the legs.
#include "asset/rig/pose_edit.h"

#include "asset/model/pose.h"

#include <string.h>

// A model with no leg chains is scaled down instead, by this fraction of the crouch.
static const float SQUASH = 0.55F;
// A standing foot is at least this fraction of its leg's length below the hip.
static const float STANDING_DEPTH = 0.72F;
// At a full lunge: radians, and a fraction of the model's height.
static const float NECK_DROP = 0.5F, LUNGE = 0.1F;

static vec3s into_parent(const RigAnalysis *analysis, int32_t node, vec3s direction) {
    vec3s local = glms_mat3_mulv(glms_mat3_inv(node_basis(analysis, analysis->model->nodes[node].parent)), direction);
    return isfinite(glms_vec3_norm(local)) ? local : (vec3s){0};
}

static void translate(RigAnalysis *analysis, int32_t node, vec3s by) {
    float *translation = analysis->locals[node].translation;
    vec3_store(translation, glms_vec3_add(vec3_load(translation), into_parent(analysis, node, by)));
    analysis_compose(analysis);
}

// Applies a rotation given in model space. A mirrored parent reverses its sense.
static void rotate(RigAnalysis *analysis, int32_t node, versors by) {
    if (node < 0 || !isfinite(by.w)) {
        return;
    }
    float sense = glms_mat3_det(node_basis(analysis, analysis->model->nodes[node].parent));
    vec3s axis = into_parent(analysis, node, (vec3s){{by.x, by.y, by.z}});
    axis = glms_vec3_scale_as(axis, copysignf(glms_quat_imaglen(by), sense));
    float *rotation = analysis->locals[node].rotation;
    versors rotated = glms_quat_mul((versors){{axis.x, axis.y, axis.z, by.w}}, quat_load(rotation));
    memcpy(rotation, glms_quat_normalize(rotated).raw, sizeof rotated.raw);
    analysis_compose(analysis);
}

// Rotates a bone that points along `from` to point along `to`, and returns the rotation.
static versors aim(RigAnalysis *analysis, int32_t node, vec3s from, vec3s to) {
    vec3s axis = glms_vec3_cross(from, to);
    float sine = glms_vec3_norm(axis);
    versors swing = isnormal(sine) ? glms_quatv(atan2f(sine, glms_vec3_dot(from, to)), axis) : glms_quat_identity();
    rotate(analysis, node, swing);
    return swing;
}

// Two-bone IK. `ankle` is in the shin's space, since the foot need not be the shin's child.
static void solve_leg(RigAnalysis *analysis, RigChain leg, bool is_fore, vec3s ankle, vec3s target) {
    vec3s hip = node_position(analysis, leg.upper), thigh = glms_vec3_sub(node_position(analysis, leg.lower), hip);
    vec3s shin = glms_mat3_mulv(node_basis(analysis, leg.lower), ankle), to_target = glms_vec3_sub(target, hip);
    float a = glms_vec3_norm(thigh), b = glms_vec3_norm(shin), length = glms_vec3_norm(to_target);
    float along = glm_clamp((a * a - b * b + length * length) / (2 * length), -a, a);
    vec3s straight = glms_vec3_normalize(glms_vec3_add(thigh, shin));
    vec3s pole = glms_vec3_sub(thigh, glms_vec3_scale(straight, glms_vec3_dot(thigh, straight)));
    // A straight leg has no pole direction, so a bias is added: forward for a knee, and always back for a foreleg.
    pole = glms_vec3_add(pole, glms_vec3_scale(FORWARD, is_fore ? -a : 0.1F * a));
    to_target = glms_vec3_normalize(to_target);
    pole = glms_vec3_sub(pole, glms_vec3_scale(to_target, glms_vec3_dot(pole, to_target)));
    vec3s knee =
        glms_vec3_add(glms_vec3_scale(to_target, along), glms_vec3_scale_as(pole, sqrtf(a * a - along * along)));
    versors first = aim(analysis, leg.upper, thigh, knee);
    versors second = aim(analysis, leg.lower, glms_quat_rotatev(first, shin),
                         glms_vec3_sub(target, node_position(analysis, leg.lower)));
    if (rig_in_subtree(analysis, leg.end, leg.lower)) {
        rotate(analysis, leg.end, glms_quat_conjugate(glms_quat_mul(second, first)));
    }
}

static void squash(RigAnalysis *analysis, float fraction) {
    int32_t root = analysis->rig->root;
    mat3s basis = node_basis(analysis, root);
    for (int axis = 0; axis < 3; axis++) {
        analysis->locals[root].scale[axis] *= 1 - fraction * fabsf(glms_vec3_normalize(basis.col[axis]).y);
    }
    translate(analysis, root, glms_vec3_scale(UP, fraction * (analysis->rig->floor - node_position(analysis, root).y)));
}

static void crouch(RigAnalysis *analysis, float fraction) {
    const Rig *rig = analysis->rig;
    if (rig->leg_count == 0) {
        squash(analysis, SQUASH * fraction);
        return;
    }
    vec3s feet[MAX_LEGS], ankles[MAX_LEGS];
    float length = INFINITY, depths[MAX_LEGS];
    for (uint32_t i = 0; i < rig->leg_count; i++) {
        vec3s knee = node_position(analysis, rig->legs[i].lower);
        feet[i] = node_position(analysis, rig->legs[i].end);
        depths[i] = node_position(analysis, rig->legs[i].upper).y - feet[i].y;
        ankles[i] = node_local_point(analysis, rig->legs[i].lower, feet[i]);
        length = fminf(length, glms_vec3_distance(node_position(analysis, rig->legs[i].upper), knee) +
                                   glms_vec3_distance(knee, feet[i]));
    }
    translate(analysis, rig->root, glms_vec3_scale((vec3s){{0, 1, 0.25F}}, -fraction * length));
    for (uint32_t i = 0; i < rig->leg_count; i++) {
        // A raised foot sinks with the hip, since a leg spins if its foot passes close by.
        float least = fminf(depths[i], (STANDING_DEPTH - fraction) * length);
        feet[i].y = fminf(feet[i].y, node_position(analysis, rig->legs[i].upper).y - least);
        solve_leg(analysis, rig->legs[i], i >= 2, ankles[i], feet[i]);
    }
}

static void lunge(RigAnalysis *analysis, float fraction) {
    const Rig *rig = analysis->rig;
    int32_t neck = rig->neck >= 0 ? rig->neck : rig->head;
    translate(analysis, neck, glms_vec3_scale(FORWARD, LUNGE * fraction * rig->height));
    rotate(analysis, neck, glms_quatv(NECK_DROP * fraction, LEFT));
    rotate(analysis, rig->head, glms_quatv(-NECK_DROP * fraction, LEFT));
}

void pose_edit_apply(RigAnalysis *analysis, PoseEdit edit) {
    if (edit.crouch != 0) {
        crouch(analysis, edit.crouch);
    }
    if (edit.lunge != 0) {
        lunge(analysis, edit.lunge);
    }
}
