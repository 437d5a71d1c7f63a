#include "asset/rig/posture.h"

#include "asset/model/pose.h"

#include <string.h>

static const vec3s LEFT = {{1, 0, 0}}, UP = {{0, 1, 0}}, FORWARD = {{0, 0, 1}};
// The share of the body's tilt that the head takes back, to keep looking ahead.
static const float HEAD_LEVELLING = 0.65F;
// A figure with no knees squashes instead, by this share of the dip.
static const float SQUASH = 0.55F;
// At full reach: radians, and a share of the model's height.
static const float TWIST = 0.45F, NECK_DROP = 0.5F, LUNGE = 0.1F;

static vec3s at(const Study *study, int32_t node) {
    return study_node(study, (uint32_t)node);
}

static vec3s into_parent(const Study *study, int32_t node, vec3s direction) {
    vec3s local = glms_mat3_mulv(glms_mat3_inv(study_basis(study, study->model->nodes[node].parent)), direction);
    return isfinite(glms_vec3_norm(local)) ? local : (vec3s){0};
}

static void move(Study *study, int32_t node, vec3s by) {
    float *translation = study->locals[node].translation;
    vec3_store(translation, glms_vec3_add(vec3_load(translation), into_parent(study, node, by)));
    study_compose(study);
}

// By a turn given in the model's space. A mirrored parent reverses its sense.
static void turn(Study *study, int32_t node, versors by) {
    if (node < 0 || !isfinite(by.w)) {
        return;
    }
    float sense = glms_mat3_det(study_basis(study, study->model->nodes[node].parent));
    vec3s axis = into_parent(study, node, (vec3s){{by.x, by.y, by.z}});
    axis = glms_vec3_scale_as(axis, copysignf(glms_quat_imaglen(by), sense));
    float *rotation = study->locals[node].rotation;
    versors turned = glms_quat_mul((versors){{axis.x, axis.y, axis.z, by.w}}, quat_load(rotation));
    memcpy(rotation, glms_quat_normalize(turned).raw, sizeof turned.raw);
    study_compose(study);
}

// Swings a bone that points along `from` a share of the way to `to`, and gives the turn.
static versors aim(Study *study, int32_t node, vec3s from, vec3s to, float share) {
    vec3s axis = glms_vec3_cross(from, to);
    float sine = glms_vec3_norm(axis);
    versors swing =
        isnormal(sine) ? glms_quatv(share * atan2f(sine, glms_vec3_dot(from, to)), axis) : glms_quat_identity();
    turn(study, node, swing);
    return swing;
}

// `ankle` is in the shin's space, since the foot need not hang from the shin.
static void plant_leg(Study *study, RigChain leg, bool is_fore, vec3s ankle, vec3s target) {
    vec3s hip = at(study, leg.upper), thigh = glms_vec3_sub(at(study, leg.lower), hip);
    vec3s shin = glms_mat3_mulv(study_basis(study, leg.lower), ankle), way = glms_vec3_sub(target, hip);
    float a = glms_vec3_norm(thigh), b = glms_vec3_norm(shin), length = glms_vec3_norm(way);
    float along = glm_clamp((a * a - b * b + length * length) / (2 * length), -a, a);
    vec3s straight = glms_vec3_normalize(glms_vec3_add(thigh, shin));
    vec3s bend = glms_vec3_sub(thigh, glms_vec3_scale(straight, glms_vec3_dot(thigh, straight)));
    // A straight knee does not say which way it bends. An animal's elbow goes back, even where its clip locks it.
    bend = glms_vec3_add(bend, glms_vec3_scale(FORWARD, is_fore ? -a : 0.1F * a));
    way = glms_vec3_normalize(way);
    bend = glms_vec3_sub(bend, glms_vec3_scale(way, glms_vec3_dot(bend, way)));
    vec3s knee = glms_vec3_add(glms_vec3_scale(way, along), glms_vec3_scale_as(bend, sqrtf(a * a - along * along)));
    versors first = aim(study, leg.upper, thigh, knee, 1);
    versors second =
        aim(study, leg.lower, glms_quat_rotatev(first, shin), glms_vec3_sub(target, at(study, leg.lower)), 1);
    if (model_is_within(study->model, leg.end, leg.lower)) {
        turn(study, leg.end, glms_quat_conjugate(glms_quat_mul(second, first)));
    }
}

static void squash(Study *study, float share) {
    int32_t root = study->rig->root;
    mat3s basis = study_basis(study, root);
    for (int axis = 0; axis < 3; axis++) {
        study->locals[root].scale[axis] *= 1 - share * fabsf(glms_vec3_normalize(basis.col[axis]).y);
    }
    move(study, root, glms_vec3_scale(UP, share * (study->rig->floor - at(study, root).y)));
}

static void dip(Study *study, float share) {
    const Rig *rig = study->rig;
    if (rig->leg_count == 0) {
        squash(study, SQUASH * share);
        return;
    }
    vec3s feet[MAX_LEGS], ankles[MAX_LEGS];
    float length = INFINITY;
    for (uint32_t i = 0; i < rig->leg_count; i++) {
        vec3s knee = at(study, rig->legs[i].lower);
        feet[i] = at(study, rig->legs[i].end);
        ankles[i] = study_into_node(study, (uint32_t)rig->legs[i].lower, feet[i]);
        length =
            fminf(length, glms_vec3_distance(at(study, rig->legs[i].upper), knee) + glms_vec3_distance(knee, feet[i]));
    }
    move(study, rig->root, glms_vec3_scale((vec3s){{0, 1, 0.25F}}, -share * length));
    for (uint32_t i = 0; i < rig->leg_count; i++) {
        plant_leg(study, rig->legs[i], i >= 2, ankles[i], feet[i]);
    }
}

// Feet that hang off a root above the hips are carried along.
static void tip_over(Study *study, float pitch, float sink) {
    const Rig *rig = study->rig;
    versors tip = glms_quatv(pitch, LEFT);
    vec3s pivot = at(study, rig->root);
    float hips = fmaxf(pivot.y - rig->floor, 0.3F * rig->height);
    pivot.y = rig->floor + hips;
    for (uint32_t i = 0; i <= rig->leg_count; i++) {
        int32_t node = i < rig->leg_count ? rig->legs[i].end : rig->root;
        if (node == rig->root || !model_is_within(study->model, node, rig->root)) {
            vec3s arm = glms_vec3_sub(at(study, node), pivot);
            vec3s swung = glms_vec3_sub(glms_quat_rotatev(tip, arm), arm);
            turn(study, node, tip);
            move(study, node, glms_vec3_sub(swung, glms_vec3_scale(UP, sink * hips)));
        }
    }
}

static int32_t right_arm(const Study *study) {
    int32_t arm = -1;
    for (int32_t i = 0; i < (int32_t)study->model->node_count; i++) {
        if (study_starts_limb(study, (uint32_t)i, ARM_BITS) && (arm < 0 || at(study, i).x < at(study, arm).x)) {
            arm = i;
        }
    }
    return arm;
}

// Which way a limb with no further joints points. The furthest skin counts most, since a shoulder pad says nothing.
static vec3s towards_skin(const Study *study, int32_t limb) {
    vec3s sum = {0};
    for (uint32_t m = 0; m < study->model->mesh_count; m++) {
        const ModelMesh *mesh = &study->model->meshes[m];
        for (uint32_t v = 0; !study->rig->hidden[m] && v < mesh->vertex_count; v++) {
            if (model_is_within(study->model, (int32_t)model_vertex_owner(study->model, &mesh->vertices[v]), limb)) {
                vec3s out = glms_vec3_sub(study_vertex(study, &mesh->vertices[v]), at(study, limb));
                out = glms_vec3_divs(out, study->rig->height);
                sum = glms_vec3_add(sum, glms_vec3_scale(out, powf(glms_vec3_norm2(out), 3)));
            }
        }
    }
    return glms_vec3_divs(sum, glms_vec3_max(glms_vec3_abs(sum)));
}

static void reach(Study *study, float share) {
    const Rig *rig = study->rig;
    int32_t arm = right_arm(study), neck = rig->neck >= 0 ? rig->neck : rig->head;
    if (arm < 0) {
        move(study, neck, glms_vec3_scale(FORWARD, LUNGE * share * rig->height));
        turn(study, neck, glms_quatv(NECK_DROP * share, LEFT));
        turn(study, rig->head, glms_quatv(-NECK_DROP * share, LEFT));
        return;
    }
    turn(study, study_first(study, PART_SPINE), glms_quatv(TWIST * share, UP));
    turn(study, rig->head, glms_quatv(-TWIST * share, UP));
    if (rig->arm_count < MAX_ARMS) {
        aim(study, arm, towards_skin(study, arm), FORWARD, share);
        return;
    }
    // The forearm comes level first, so that the fist is driven forward rather than swung up.
    RigChain chain = rig->arms[1];
    aim(study, chain.upper, glms_vec3_sub(at(study, chain.lower), at(study, chain.upper)), FORWARD, share);
    float level = fminf(3 * fabsf(share), 1);
    aim(study, chain.lower, glms_vec3_sub(at(study, chain.end), at(study, chain.lower)), FORWARD, level * (2 - level));
}

bool posture_can_reach(const Study *study) {
    return study->rig->head >= 0 || right_arm(study) >= 0;
}

void posture_apply(Study *study, Posture posture) {
    int32_t waist = study_first(study, PART_SPINE);
    bool is_biped = study->rig->leg_count <= 2;
    float lean = is_biped && waist >= 0 ? posture.lean : 0, pitch = is_biped ? posture.pitch : 0;
    if (posture.dip != 0) {
        dip(study, posture.dip);
    }
    turn(study, waist, glms_quatv(lean, LEFT));
    turn(study, study->rig->head, glms_quatv(-HEAD_LEVELLING * glm_clamp(lean + pitch, -0.5F, 1.2F), LEFT));
    if (is_biped && (pitch != 0 || posture.sink != 0)) {
        tip_over(study, pitch, posture.sink);
    }
    if (posture.reach != 0) {
        reach(study, posture.reach);
    }
}
