#include "asset/rig/analysis.h"

#include "asset/model/pose.h"

#include <string.h>

void study_pose(Study *study, int32_t clip, float time) {
    model_sample(study->model, clip, time, study->locals);
    study_compose(study);
}

void study_compose(Study *study) {
    model_compose(study->model, study->locals, study->worlds);
    Transform turn = TRANSFORM_IDENTITY;
    memcpy(turn.rotation, study->rig->rotation, sizeof turn.rotation);
    Affine matrix = affine_from_transform(&turn);
    for (uint32_t i = 0; i < study->model->node_count; i++) {
        study->worlds[i] = affine_multiply(&matrix, &study->worlds[i]);
    }
}

void study_pose_idle(Study *study) {
    study_pose(study, study->rig->roles[ROLE_IDLE].clip, study->rig->roles[ROLE_IDLE].start);
}

float study_step_time(const RigClip *clip, uint32_t step) {
    return fminf(clip->start + (clip->end - clip->start) * (float)step / STUDY_STEPS, clip->end);
}

vec3s study_node(const Study *study, uint32_t node) {
    const Affine *world = &study->worlds[node];
    return (vec3s){{world->rows[0][3], world->rows[1][3], world->rows[2][3]}};
}

vec3s study_vertex(const Study *study, const ModelVertex *vertex) {
    vec3s point;
    model_skin_vertex(study->model, study->worlds, vertex, point.raw);
    return point;
}

vec3s study_sole(const Study *study, uint32_t sole) {
    const ModelVertex *vertex = study->soles[sole].vertex;
    return vertex ? study_vertex(study, vertex) : study_node(study, study->soles[sole].node);
}

mat3s study_basis(const Study *study, int32_t node) {
    mat3s basis = glms_quat_mat3(quat_load(study->rig->rotation));
    for (int i = 0; node >= 0 && i < 9; i++) {
        basis.raw[i / 3][i % 3] = study->worlds[node].rows[i % 3][i / 3];
    }
    return basis;
}

vec3s study_into_node(const Study *study, uint32_t node, vec3s point) {
    mat3s inverse = glms_mat3_inv(study_basis(study, (int32_t)node));
    return glms_mat3_mulv(inverse, glms_vec3_sub(point, study_node(study, node)));
}

bool study_starts_limb(const Study *study, uint32_t node, uint32_t parts) {
    int32_t parent = study->model->nodes[node].parent;
    return (PART_BIT(study->bones[node].part) & parts) &&
           (parent < 0 || !(PART_BIT(study->bones[parent].part) & parts));
}

int32_t study_first(const Study *study, BodyPart label) {
    for (uint32_t i = 0; i < study->model->node_count; i++) {
        if (study->bones[i].label == label && study->bones[i].part == label) {
            return (int32_t)i;
        }
    }
    return -1;
}
