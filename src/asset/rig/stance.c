// How a model stands: which way is up, which way it faces, how tall it is, and what touches the floor.
#include "asset/model/pose.h"
#include "asset/rig/analysis.h"
#include "asset/rig/words.h"

#include <string.h>

// As a share of the model's height. It is thick enough to take in a foot that is lifted in a held walk.
static const float SOLE_DEPTH = 0.06F;
static const vec3s UP = {{0, 1, 0}}, FORWARD = {{0, 0, 1}};

static void turn_model(Study *study, vec3s from, vec3s to, vec3s axis_if_opposite) {
    versors turn =
        glms_vec3_dot(from, to) < -0.5F ? glms_quatv(GLM_PIf, axis_if_opposite) : glms_quat_from_vecs(from, to);
    turn = glms_quat_mul(turn, quat_load(study->rig->rotation));
    memcpy(study->rig->rotation, turn.raw, sizeof turn.raw);
}

// Zero unless the direction is within `cosine` of an axis.
static vec3s nearest_axis(vec3s direction, float cosine) {
    vec3s axis = {0}, unit = glms_vec3_normalize(direction);
    int longest = 0;
    for (int i = 1; i < 3; i++) {
        longest = fabsf(unit.raw[i]) > fabsf(unit.raw[longest]) ? i : longest;
    }
    axis.raw[longest] = fabsf(unit.raw[longest]) > cosine ? copysignf(1, unit.raw[longest]) : 0;
    return axis;
}

static bool is_zero(vec3s vector) {
    return !(glms_vec3_norm2(vector) > 0);
}

// The middle of the bones that have one of the labels, and one of the words if those are given.
static bool find_middle(const Study *study, uint32_t labels, const char *having, vec3s *middle) {
    vec3s sum = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < study->model->node_count; i++) {
        Words words = words_split(study->model->nodes[i].name);
        if ((PART_BIT(study->bones[i].label) & labels) && (!having || words_have(&words, having))) {
            sum = glms_vec3_add(sum, study_node(study, i));
            count++;
        }
    }
    *middle = glms_vec3_divs(sum, (float)MAX(count, 1));
    return count > 0;
}

// Some files are saved z up without saying so. Only a biped's head, knees and feet line up well enough to tell.
static void stand_up(Study *study) {
    vec3s feet, legs, head;
    if (find_middle(study, PART_BIT(PART_LEG), "foot toe*", &feet) &&
        find_middle(study, PART_BIT(PART_LEG), NULL, &legs) && find_middle(study, HEAD_BITS, NULL, &head)) {
        vec3s up = nearest_axis(glms_vec3_sub(head, feet), 0.95F);
        if (glms_vec3_dot(up, nearest_axis(glms_vec3_sub(legs, feet), 0.8F)) > 0) {
            turn_model(study, up, UP, FORWARD);
        }
    }
}

static void measure_height(Study *study) {
    vec3s low = {{INFINITY, INFINITY, INFINITY}}, high = glms_vec3_negate(low);
    if (!model_bounds(study->model, study->worlds, study->rig->hidden, low.raw, high.raw)) {
        for (uint32_t i = 0; i < study->model->node_count; i++) {
            if (study->bones[i].part != PART_OTHER) { // not the cameras and lights that a file of clips may hold
                low = glms_vec3_minv(low, study_node(study, i));
                high = glms_vec3_maxv(high, study_node(study, i));
            }
        }
    }
    vec3s size = glms_vec3_sub(high, low);
    float height = size.y > 1e-3F * glms_vec3_max(size) ? size.y : glms_vec3_max(size);
    study->rig->height = isnormal(height) && height > 0 ? height : 1;
    study->rig->floor = isfinite(low.y) ? low.y : 0;
}

// Adds every `stride`th of the low points, and gives their whole number.
static uint32_t gather_soles(Study *study, uint32_t stride, bool legs_only) {
    const Model *model = study->model;
    float top = study->rig->floor + SOLE_DEPTH * study->rig->height;
    uint32_t count = 0;
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        for (uint32_t v = 0; !study->rig->hidden[m] && v < model->meshes[m].vertex_count; v++) {
            const ModelVertex *vertex = &model->meshes[m].vertices[v];
            Sole sole = {vertex, model_vertex_owner(study->model, vertex)};
            bool is_sole =
                (!legs_only || study->bones[sole.node].part == PART_LEG) && study_vertex(study, vertex).y < top;
            if (is_sole && count++ % stride == 0 && study->sole_count < MAX_SOLES) {
                study->soles[study->sole_count++] = sole;
            }
        }
    }
    for (uint32_t i = 0; model->mesh_count == 0 && i < model->node_count && study->sole_count < MAX_SOLES; i++) {
        if (study->bones[i].part == PART_LEG && study_node(study, i).y < top + SOLE_DEPTH * study->rig->height) {
            study->soles[study->sole_count++] = (Sole){.node = i};
        }
    }
    return count;
}

// Legs where they are known, so that a cape or a tail that trails on the floor is not taken for a foot.
static void add_soles(Study *study, uint32_t room) {
    uint32_t before = study->sole_count;
    bool legs_only = gather_soles(study, 1, true) > 0;
    uint32_t stride = gather_soles(study, 1, legs_only) / room + 1;
    study->sole_count = before;
    gather_soles(study, stride, legs_only);
}

// A model with no idle stands in mid-stride, with a foot in the air; so its soles come from all round the walk.
void rig_find_soles(Study *study) {
    enum { WALK_POSES = 4 };
    const RigClip *idle = &study->rig->roles[ROLE_IDLE], *walk = &study->rig->roles[ROLE_WALK];
    bool walks = walk->clip >= 0 && (idle->clip < 0 || study->rig->origins[ROLE_IDLE] == ORIGIN_STAND_IN);
    study->sole_count = 0;
    for (uint32_t i = 0; walks && i < WALK_POSES; i++) {
        study_pose(study, walk->clip, study_step_time(walk, i * STUDY_STEPS / WALK_POSES));
        add_soles(study, MAX_SOLES / WALK_POSES);
    }
    if (!walks) {
        study_pose_idle(study);
        add_soles(study, MAX_SOLES);
    }
}

// The way that it walks, or else what its left and right limbs say: artists do mix those up.
static vec3s find_forward(Study *study) {
    vec3s forward = nearest_axis(rig_gait_heading(study, &study->rig->roles[ROLE_WALK]), 0.7F);
    vec3s left, right;
    uint32_t limbs = PART_BIT(PART_LEG) | ARM_BITS;
    study_pose(study, -1, 0);
    if (is_zero(forward) && find_middle(study, limbs, "left l", &left) &&
        find_middle(study, limbs, "right r", &right)) {
        forward = nearest_axis(glms_vec3_cross(glms_vec3_sub(left, right), UP), 0.7F);
    }
    return is_zero(forward) ? FORWARD : forward;
}

// Until an idle is chosen, the walk's first frame stands in: a rest pose need not be upright.
static void pose_standing(Study *study) {
    const RigClip *roles = study->rig->roles, *clip = &roles[roles[ROLE_IDLE].clip < 0 ? ROLE_WALK : ROLE_IDLE];
    study_pose(study, clip->clip, clip->start);
}

void rig_stand(Study *study) {
    vec3s up = vec3_load(study->hints->up), facing = vec3_load(study->hints->facing);
    float *rotation = study->rig->rotation;
    memcpy(rotation, study->model->upright, sizeof study->rig->rotation);
    if (is_zero(up)) {
        pose_standing(study);
        stand_up(study);
    } else {
        turn_model(study, glms_quat_rotatev(quat_load(rotation), up), UP, FORWARD);
    }
    pose_standing(study);
    measure_height(study);
    rig_find_soles(study);
    facing = glms_quat_rotatev(quat_load(rotation), facing);
    facing.y = 0;
    turn_model(study, glms_vec3_norm(facing) > 0.5F ? glms_vec3_normalize(facing) : find_forward(study), FORWARD, UP);
}
