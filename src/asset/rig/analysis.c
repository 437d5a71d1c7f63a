// Poses the model under analysis, and queries that pose.
#include "asset/rig/analysis.h"

#include "asset/model/pose.h"

#include <string.h>

void analysis_pose(RigAnalysis *analysis, int32_t clip, float time) {
    model_sample(analysis->model, clip, time, analysis->locals);
    analysis_compose(analysis);
}

void analysis_compose(RigAnalysis *analysis) {
    model_compose(analysis->model, analysis->locals, analysis->worlds);
    Transform turn = TRANSFORM_IDENTITY;
    memcpy(turn.rotation, analysis->rig->rotation, sizeof turn.rotation);
    Affine matrix = affine_from_transform(&turn);
    for (uint32_t i = 0; i < analysis->model->node_count; i++) {
        analysis->worlds[i] = affine_multiply(&matrix, &analysis->worlds[i]);
    }
}

void analysis_pose_idle(RigAnalysis *analysis) {
    analysis_pose(analysis, analysis->rig->roles[ROLE_IDLE].clip, analysis->rig->roles[ROLE_IDLE].start);
}

float rig_step_time(const RigClip *clip, uint32_t step) {
    return fminf(clip->start + (clip->end - clip->start) * (float)step / SAMPLE_STEPS, clip->end);
}

vec3s node_position(const RigAnalysis *analysis, uint32_t node) {
    const Affine *world = &analysis->worlds[node];
    return (vec3s){{world->rows[0][3], world->rows[1][3], world->rows[2][3]}};
}

vec3s vertex_position(const RigAnalysis *analysis, const ModelVertex *vertex) {
    vec3s point;
    model_skin_vertex(analysis->model, analysis->worlds, vertex, point.raw);
    return point;
}

vec3s sole_position(const RigAnalysis *analysis, uint32_t sole) {
    const ModelVertex *vertex = analysis->soles[sole].vertex;
    return vertex ? vertex_position(analysis, vertex) : node_position(analysis, analysis->soles[sole].node);
}

mat3s node_basis(const RigAnalysis *analysis, int32_t node) {
    mat3s basis = glms_quat_mat3(quat_load(analysis->rig->rotation));
    for (int i = 0; node >= 0 && i < 9; i++) {
        basis.raw[i / 3][i % 3] = analysis->worlds[node].rows[i % 3][i / 3];
    }
    return basis;
}

vec3s node_local_point(const RigAnalysis *analysis, uint32_t node, vec3s point) {
    mat3s inverse = glms_mat3_inv(node_basis(analysis, (int32_t)node));
    return glms_mat3_mulv(inverse, glms_vec3_sub(point, node_position(analysis, node)));
}

// Backwards, each subtree takes the next places in its parent's; forwards, those offsets become places in the whole.
void rig_number_subtrees(RigAnalysis *analysis) {
    const ModelNode *nodes = analysis->model->nodes;
    BoneLabel *bones = analysis->bones;
    uint32_t roots_size = 0;
    for (uint32_t i = analysis->model->node_count; i-- > 0;) {
        uint32_t *taken = nodes[i].parent < 0 ? &roots_size : &bones[nodes[i].parent].size;
        bones[i].first = *taken;
        *taken += ++bones[i].size;
    }
    for (uint32_t i = 0; i < analysis->model->node_count; i++) {
        bones[i].first += nodes[i].parent < 0 ? 0 : bones[nodes[i].parent].first + 1;
    }
}

bool rig_in_subtree(const RigAnalysis *analysis, int32_t node, int32_t ancestor) {
    const BoneLabel *bones = analysis->bones;
    return ancestor < 0 || (node >= 0 && bones[node].first - bones[ancestor].first < bones[ancestor].size);
}

bool rig_is_limb_root(const RigAnalysis *analysis, uint32_t node, uint32_t parts) {
    int32_t parent = analysis->model->nodes[node].parent;
    return (PART_BIT(analysis->bones[node].part) & parts) &&
           (parent < 0 || !(PART_BIT(analysis->bones[parent].part) & parts));
}
