#include "asset/rig.h"

#include "asset/model_pose.h"
#include "asset/rig_study.h"

#include <string.h>

void study_pose(Study *study, int32_t clip, float time) {
    model_sample(study->model, clip, time, study->locals);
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

uint32_t study_owner(const Study *study, const ModelVertex *vertex) {
    int strongest = 0;
    for (int i = 1; i < 4; i++) {
        strongest = vertex->weights[i] > vertex->weights[strongest] ? i : strongest;
    }
    return study->model->bindings[vertex->bindings[strongest]].node;
}

bool study_is_within(const Study *study, int32_t node, int32_t ancestor) {
    while (node > ancestor) {
        node = study->model->nodes[node].parent;
    }
    return node == ancestor;
}

// With no idle clip, a frame of the walk stands better than a rest pose with its arms out.
static void hold_missing_idle(Study *study) {
    RigClip *roles = study->rig->roles;
    if (roles[ROLE_IDLE].clip < 0 && roles[ROLE_WALK].clip >= 0) {
        float time = rig_passing_time(study, &roles[ROLE_WALK]);
        roles[ROLE_IDLE] = (RigClip){.clip = roles[ROLE_WALK].clip, .start = time, .end = time};
        rig_stand(study);
    }
}

bool rig_guess(const Model *model, Rig *rig) {
    *rig = (Rig){.affinity = NEW(uint8_t, model->node_count),
                 .weight = NEW(float, model->node_count),
                 .hidden = NEW(bool, model->mesh_count),
                 .neck = -1,
                 .head = -1,
                 .fist = -1};
    Study study = {.model = model,
                   .rig = rig,
                   .bones = NEW(Bone, model->node_count),
                   .locals = NEW(Transform, model->node_count),
                   .worlds = NEW(Affine, model->node_count),
                   .paths = allocate(STUDY_STEPS + 1, sizeof *study.paths)};
    bool ok = rig->affinity && rig->weight && rig->hidden && study.bones && study.locals && study.worlds && study.paths;
    if (ok) {
        rig_choose_clips(model, rig);
        rig_label_bones(&study);
        rig_hide_props(&study);
        rig_stand(&study);
        hold_missing_idle(&study);
        rig_label_by_shape(&study);
        rig_assign_layers(&study);
        rig_measure_gaits(&study);
        rig_trim_jumps(&study);
        rig_find_strike(&study);
    } else {
        rig_free(rig);
    }
    free(study.bones);
    free(study.locals);
    free(study.worlds);
    free(study.paths);
    return ok;
}

void rig_free(Rig *rig) {
    free(rig->affinity);
    free(rig->weight);
    free(rig->hidden);
    *rig = (Rig){0};
}
