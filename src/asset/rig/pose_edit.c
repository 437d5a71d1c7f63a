// Crouches, leans, pitches and reaches, with analytic two-bone IK for the legs.
#include "asset/rig/pose_edit.h"

#include "asset/model/pose.h"

#include <string.h>

// The fraction of the body's tilt that the head cancels, to keep looking ahead.
static const float HEAD_LEVELLING = 0.65F;
// A model with no leg chains is scaled down instead, by this fraction of the crouch.
static const float SQUASH = 0.55F;
// At full reach: radians, and a fraction of the model's height.
static const float TWIST = 0.45F, NECK_DROP = 0.5F, LUNGE = 0.1F;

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

// Rotates a bone that points along `from` by a fraction of the way to `to`, and returns the rotation.
static versors aim(RigAnalysis *analysis, int32_t node, vec3s from, vec3s to, float fraction) {
    vec3s axis = glms_vec3_cross(from, to);
    float sine = glms_vec3_norm(axis);
    versors swing =
        isnormal(sine) ? glms_quatv(fraction * atan2f(sine, glms_vec3_dot(from, to)), axis) : glms_quat_identity();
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
    versors first = aim(analysis, leg.upper, thigh, knee, 1);
    versors second = aim(analysis, leg.lower, glms_quat_rotatev(first, shin),
                         glms_vec3_sub(target, node_position(analysis, leg.lower)), 1);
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
    float length = INFINITY;
    for (uint32_t i = 0; i < rig->leg_count; i++) {
        vec3s knee = node_position(analysis, rig->legs[i].lower);
        feet[i] = node_position(analysis, rig->legs[i].end);
        ankles[i] = node_local_point(analysis, rig->legs[i].lower, feet[i]);
        length = fminf(length, glms_vec3_distance(node_position(analysis, rig->legs[i].upper), knee) +
                                   glms_vec3_distance(knee, feet[i]));
    }
    translate(analysis, rig->root, glms_vec3_scale((vec3s){{0, 1, 0.25F}}, -fraction * length));
    for (uint32_t i = 0; i < rig->leg_count; i++) {
        solve_leg(analysis, rig->legs[i], i >= 2, ankles[i], feet[i]);
    }
}

// Feet that are not descendants of the root bone are moved separately.
static void pitch_body(RigAnalysis *analysis, float pitch, float sink) {
    const Rig *rig = analysis->rig;
    versors rotation = glms_quatv(pitch, LEFT);
    vec3s pivot = node_position(analysis, rig->root);
    float hips = fmaxf(pivot.y - rig->floor, 0.3F * rig->height);
    pivot.y = rig->floor + hips;
    for (uint32_t i = 0; i <= rig->leg_count; i++) {
        int32_t node = i < rig->leg_count ? rig->legs[i].end : rig->root;
        if (node == rig->root || !rig_in_subtree(analysis, node, rig->root)) {
            vec3s offset = glms_vec3_sub(node_position(analysis, node), pivot);
            vec3s swung = glms_vec3_sub(glms_quat_rotatev(rotation, offset), offset);
            rotate(analysis, node, rotation);
            translate(analysis, node, glms_vec3_sub(swung, glms_vec3_scale(UP, sink * hips)));
        }
    }
}

static int32_t right_arm(const RigAnalysis *analysis) {
    int32_t arm = -1;
    for (int32_t i = 0; i < (int32_t)analysis->model->node_count; i++) {
        if (rig_is_limb_root(analysis, i, ARM_BITS) &&
            (arm < 0 || node_position(analysis, i).x < node_position(analysis, arm).x)) {
            arm = i;
        }
    }
    return arm;
}

// The direction of a one-bone limb, from its vertices. The furthest weigh most, so a shoulder pad has little effect.
static vec3s limb_direction(const RigAnalysis *analysis, int32_t limb) {
    vec3s sum = {0};
    for (uint32_t m = 0; m < analysis->model->mesh_count; m++) {
        const ModelMesh *mesh = &analysis->model->meshes[m];
        for (uint32_t v = 0; !analysis->rig->hidden[m] && v < mesh->vertex_count; v++) {
            if (rig_in_subtree(analysis, (int32_t)model_dominant_node(analysis->model, &mesh->vertices[v]), limb)) {
                vec3s out = glms_vec3_sub(vertex_position(analysis, &mesh->vertices[v]), node_position(analysis, limb));
                out = glms_vec3_divs(out, analysis->rig->height);
                sum = glms_vec3_add(sum, glms_vec3_scale(out, powf(glms_vec3_norm2(out), 3)));
            }
        }
    }
    return glms_vec3_divs(sum, glms_vec3_max(glms_vec3_abs(sum)));
}

static void reach(RigAnalysis *analysis, float fraction) {
    const Rig *rig = analysis->rig;
    int32_t arm = right_arm(analysis), neck = rig->neck >= 0 ? rig->neck : rig->head;
    if (arm < 0) {
        translate(analysis, neck, glms_vec3_scale(FORWARD, LUNGE * fraction * rig->height));
        rotate(analysis, neck, glms_quatv(NECK_DROP * fraction, LEFT));
        rotate(analysis, rig->head, glms_quatv(-NECK_DROP * fraction, LEFT));
        return;
    }
    rotate(analysis, rig_find_label(analysis, PART_SPINE), glms_quatv(TWIST * fraction, UP));
    rotate(analysis, rig->head, glms_quatv(-TWIST * fraction, UP));
    if (rig->arm_count < MAX_ARMS) {
        aim(analysis, arm, limb_direction(analysis, arm), FORWARD, fraction);
        return;
    }
    // The forearm becomes horizontal first, so that the fist moves forward rather than swinging up.
    RigChain chain = rig->arms[1];
    aim(analysis, chain.upper,
        glms_vec3_sub(node_position(analysis, chain.lower), node_position(analysis, chain.upper)), FORWARD, fraction);
    float level = fminf(3 * fabsf(fraction), 1);
    aim(analysis, chain.lower, glms_vec3_sub(node_position(analysis, chain.end), node_position(analysis, chain.lower)),
        FORWARD, level * (2 - level));
}

bool pose_edit_can_reach(const RigAnalysis *analysis) {
    return analysis->rig->head >= 0 || right_arm(analysis) >= 0;
}

void pose_edit_apply(RigAnalysis *analysis, PoseEdit edit) {
    int32_t waist = rig_find_label(analysis, PART_SPINE);
    bool is_biped = analysis->rig->leg_count <= 2;
    float lean = is_biped && waist >= 0 ? edit.lean : 0, pitch = is_biped ? edit.pitch : 0;
    if (edit.crouch != 0) {
        crouch(analysis, edit.crouch);
    }
    rotate(analysis, waist, glms_quatv(lean, LEFT));
    rotate(analysis, analysis->rig->head, glms_quatv(-HEAD_LEVELLING * glm_clamp(lean + pitch, -0.5F, 1.2F), LEFT));
    if (is_biped && (pitch != 0 || edit.sink != 0)) {
        pitch_body(analysis, pitch, edit.sink);
    }
    if (edit.reach != 0) {
        reach(analysis, edit.reach);
    }
}
