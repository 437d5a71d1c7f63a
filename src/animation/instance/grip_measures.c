#include "animation/instance/grip_measures.h"

#include "animation/affine.h"
#include "asset/model/pose.h"

#include <stdlib.h>

// The middle of the box round the hand's skin, or the wrist if it has none.
static vec3s measure_palm(const Model *model, const Rig *rig, const Affine *worlds, int32_t hand) {
    vec3s low = glms_vec3_broadcast(INFINITY), high = glms_vec3_broadcast(-INFINITY);
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        const ModelMesh *mesh = &model->meshes[m];
        for (uint32_t v = 0; !rig->hidden[m] && v < mesh->vertex_count; v++) {
            if (model_in_subtree(model, (int32_t)model_dominant_node(model, &mesh->vertices[v]), hand)) {
                vec3s point;
                model_skin_vertex(model, worlds, &mesh->vertices[v], point.raw);
                point = linear_solve(affine_linear(&worlds[hand]), glms_vec3_sub(point, affine_origin(&worlds[hand])));
                low = glms_vec3_minv(low, point);
                high = glms_vec3_maxv(high, point);
            }
        }
    }
    return low.x <= high.x ? glms_vec3_center(low, high) : glms_vec3_zero();
}

static bool is_of_trunk(const Model *model, const Rig *rig, int32_t node) {
    bool is_of_limb = rig->head >= 0 && model_in_subtree(model, node, rig->head);
    for (const RigChain *arm = rig->arms; arm < rig->arms + rig->arm_count; arm++) {
        is_of_limb |= model_in_subtree(model, node, arm->upper) || model_in_subtree(model, node, arm->end);
    }
    return !is_of_limb;
}

// Over the part that a forearm can cross: half an arm's length down from the shoulders.
static float measure_trunk(const Model *model, const Rig *rig, const Affine *worlds, float length) {
    vec3s between =
        glms_vec3_center(affine_origin(&worlds[rig->arms[0].upper]), affine_origin(&worlds[rig->arms[1].upper]));
    float depth = 0;
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        const ModelMesh *mesh = &model->meshes[m];
        for (uint32_t v = 0; !rig->hidden[m] && v < mesh->vertex_count; v++) {
            vec3s point;
            model_skin_vertex(model, worlds, &mesh->vertices[v], point.raw);
            point = glms_vec3_divs(glms_quat_rotatev(quat_load(rig->rotation), glms_vec3_sub(point, between)), length);
            if (point.z > depth && point.y < 0 && point.y > -0.5F &&
                is_of_trunk(model, rig, (int32_t)model_dominant_node(model, &mesh->vertices[v]))) {
                depth = point.z;
            }
        }
    }
    return depth;
}

bool grip_measures_take(GripMeasures *measures, const Model *model, const Rig *rig) {
    Affine *worlds = measures->is_known ? NULL : model_rest_worlds(model);
    if (!worlds) {
        return measures->is_known;
    }
    for (uint32_t i = 0; i < MAX_ARMS; i++) {
        vec3_store(measures->palms[i], measure_palm(model, rig, worlds, rig->arms[i].end));
    }
    vec3s elbow = affine_origin(&worlds[rig->arms->lower]), palm;
    affine_apply(&worlds[rig->arms->end], measures->palms[0], palm.raw);
    float length =
        glms_vec3_distance(elbow, affine_origin(&worlds[rig->arms->upper])) + glms_vec3_distance(elbow, palm);
    measures->trunk_depth = length > 0 ? measure_trunk(model, rig, worlds, length) : 0;
    measures->is_known = true;
    free(worlds);
    return true;
}
