// Takes travel over the ground out of a baked clip.
#include "animation/affine.h"
#include "animation/bake.h"
#include "asset/model/pose.h"

#include <string.h>

// Shares of the skeleton's size.
#define LEAST_TRAVEL 0.02f
#define FAR_TRAVEL 0.25f
#define LEAST_SEAM 1e-4f
// A smaller turn, in radians, is taken out steadily, so that swaying hips do not shake the character's heading.
#define LEAST_EXACT_TURN 0.25f

typedef struct Survey {
    const BakeSubject *subject;
    Bake *bake;
    uint32_t node_count, last;  // key
    Affine *worlds;             // of one key
    bool *travels, *is_carried; // a node each: by its own translation, or by an ancestor's
    float size;
} Survey;

static Transform *pose_at(const Survey *survey, uint32_t key) {
    return survey->bake->poses.items + (size_t)key * survey->node_count;
}

static void compose(const Survey *survey, uint32_t key) {
    model_compose(survey->subject->model, pose_at(survey, key), survey->worlds);
}

static float share_at(const Survey *survey, uint32_t key) {
    const float *times = survey->bake->times.items;
    return key > 0 ? times[key] / times[survey->last] : 0;
}

// The longest side of the box round the nodes.
static float skeleton_size(const Survey *survey) {
    vec3s low = affine_origin(survey->worlds), high = low;
    for (uint32_t node = 1; node < survey->node_count; node++) {
        low = glms_vec3_minv(low, affine_origin(&survey->worlds[node]));
        high = glms_vec3_maxv(high, affine_origin(&survey->worlds[node]));
    }
    return glms_vec3_max(glms_vec3_sub(high, low));
}

static mat3s parent_linear(const Survey *survey, uint32_t node) {
    int32_t parent = survey->subject->model->nodes[node].parent;
    return parent < 0 ? glms_mat3_identity() : affine_linear(&survey->worlds[parent]);
}

// How far a node's own translation has moved it by the last key, in model space.
static vec3s drift(const Survey *survey, uint32_t node) {
    const Transform *first = pose_at(survey, 0), *last = pose_at(survey, survey->last);
    vec3s moved = glms_vec3_sub(vec3_load(last[node].translation), vec3_load(first[node].translation));
    return glms_mat3_mulv(parent_linear(survey, node), moved);
}

static vec3s travel(const Survey *survey, uint32_t node) {
    return without_part_along(drift(survey, node), survey->subject->up);
}

// Any node may carry the travel: a root, the hips, or feet that hang off the root. Gives the node that leads it, or -1.
static int32_t find_travellers(const Survey *survey) {
    int32_t root = survey->subject->root, first = -1;
    for (uint32_t node = 0; node < survey->node_count; node++) {
        survey->travels[node] = glms_vec3_norm(travel(survey, node)) > LEAST_TRAVEL * survey->size;
        first = first < 0 && survey->travels[node] ? (int32_t)node : first;
    }
    return root >= 0 && (first < 0 || survey->travels[root]) ? root : first;
}

static void remove_steady_travel(const Survey *survey) {
    for (uint32_t node = 0; node < survey->node_count; node++) {
        vec3s moved = linear_solve(parent_linear(survey, node), travel(survey, node));
        for (uint32_t key = 1; survey->travels[node] && key <= survey->last; key++) {
            glm_vec3_muladds(moved.raw, -share_at(survey, key), pose_at(survey, key)[node].translation);
        }
    }
}

// The leader's twist about up. That means nothing while it is upside down, so a roll's turn is steady too.
static void measure_turns(const Survey *survey, int32_t leader, RootKey *path) {
    versors first = glms_quat_identity();
    bool is_upright = true;
    for (uint32_t key = 0; key <= survey->last; key++) {
        compose(survey, key);
        versors rotation = quat_load(transform_from_affine(&survey->worlds[leader]).rotation);
        first = key == 0 ? rotation : first;
        versors turn = glms_quat_mul(rotation, glms_quat_conjugate(first));
        float sine = glms_vec3_dot(vec3_load(turn.raw), survey->subject->up),
              before = key ? path[key - 1].move.turn : 0;
        is_upright &= hypotf(sine, turn.w) > 0.5f;
        path[key].move.turn = before + remainderf(2 * atan2f(sine, turn.w) - before, 2 * GLM_PIf);
    }
    float whole = path[survey->last].move.turn;
    for (uint32_t key = 0; key <= survey->last && (!is_upright || fabsf(whole) < LEAST_EXACT_TURN); key++) {
        path[key].move.turn = remainderf(whole, 2 * GLM_PIf) * share_at(survey, key);
    }
}

// Undoes, for one node, a turn about the model's origin and then a shift.
static void take_back(const Survey *survey, uint32_t node, Transform *pose, float turn, vec3s shift) {
    mat3s parent = parent_linear(survey, node);
    vec3s up = survey->subject->up, place = affine_origin(&survey->worlds[node]);
    vec3s back = glms_vec3_sub(glms_vec3_rotate(glms_vec3_sub(place, shift), -turn, up), place);
    vec3_store(pose->translation, glms_vec3_add(vec3_load(pose->translation), linear_solve(parent, back)));
    versors unturn = glms_quatv(glms_mat3_det(parent) < 0 ? turn : -turn, linear_solve(parent, up));
    memcpy(pose->rotation, glms_quat_normalize(glms_quat_mul(unturn, quat_load(pose->rotation))).raw,
           sizeof pose->rotation);
}

// Completes a path whose turns are known, and takes it out of the topmost nodes that follow it.
static void remove_path(const Survey *survey, int32_t leader, RootKey *path) {
    vec3s up = survey->subject->up, forward = survey->subject->forward, start = {0};
    survey->travels[leader] = true;
    for (uint32_t key = 0; key <= survey->last; key++) {
        compose(survey, key);
        RootMove *move = &path[key].move;
        vec3s place = without_part_along(affine_origin(&survey->worlds[leader]), up);
        start = key == 0 ? place : start;
        vec3s shift = glms_vec3_sub(place, glms_vec3_rotate(start, move->turn, up));
        path[key].time = survey->bake->times.items[key];
        move->x = glms_vec3_dot(shift, glms_vec3_cross(up, forward));
        move->z = glms_vec3_dot(shift, forward);
        for (uint32_t node = 0; node < survey->node_count; node++) {
            int32_t parent = survey->subject->model->nodes[node].parent;
            survey->is_carried[node] = parent >= 0 && (survey->travels[parent] || survey->is_carried[parent]);
            if (survey->travels[node] && !survey->is_carried[node]) {
                take_back(survey, node, &pose_at(survey, key)[node], move->turn, shift);
            }
        }
    }
    compose(survey, 0);
}

static bool remove_travel(const Survey *survey, const ClipDef *def) {
    int32_t leader = find_travellers(survey);
    if (leader < 0 || !(def->root_motion || (def->anchored && glms_vec3_norm(travel(survey, (uint32_t)leader)) >
                                                                  FAR_TRAVEL * survey->size))) {
        if (def->in_place) {
            remove_steady_travel(survey);
        }
        return true;
    }
    RootKey *path = NEW(RootKey, survey->last + 1);
    if (!path) {
        return false;
    }
    if (def->root_motion) {
        measure_turns(survey, leader, path);
    }
    remove_path(survey, leader, path);
    if (def->root_motion) {
        survey->bake->path = path;
    } else {
        free(path);
    }
    return true;
}

static bool ends_differ(const Survey *survey) {
    const Transform *first = pose_at(survey, 0), *last = pose_at(survey, survey->last);
    for (uint32_t node = 0; node < survey->node_count; node++) {
        vec3s scale = vec3_load(first[node].scale);
        if (glms_vec3_norm(drift(survey, node)) > LEAST_SEAM * survey->size ||
            angle_between(first[node].rotation, last[node].rotation) > LEAST_SEAM ||
            glms_vec3_distance(scale, vec3_load(last[node].scale)) > LEAST_SEAM * glms_vec3_norm(scale)) {
            return true;
        }
    }
    return false;
}

bool bake_travel(const BakeSubject *subject, const ClipDef *def, Bake *bake) {
    uint32_t count = subject->model->node_count;
    Survey survey = {subject,          bake, count, bake->times.count - 1, NEW(Affine, count), NEW(bool, count),
                     NEW(bool, count), 0};
    bool ok = survey.worlds && survey.travels && survey.is_carried;
    if (ok) {
        compose(&survey, 0);
        survey.size = skeleton_size(&survey);
        ok = remove_travel(&survey, def);
        bake->ends_differ = ends_differ(&survey);
    }
    free(survey.worlds);
    free(survey.travels);
    free(survey.is_carried);
    return ok;
}
