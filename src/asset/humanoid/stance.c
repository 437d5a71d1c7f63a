// Chooses the pose in which a humanoid is measured, and finds which way is up and forward in it.
#include "asset/humanoid/stance.h"

#include "asset/model/names.h"

#include <string.h>

// Radians between the legs and the trunk, and between the body and an axis of the file that it is taken to stand along.
static const float MOST_STOOP = 0.9F, AXIS_TOLERANCE = 0.35F;
// Radians between two skeletons' offsets of one bone, if they were made from one template.
static const float TWIN_TOLERANCE = 0.1F;
// Radians from straight down, and a share of the shoulders' height.
static const float HANGING_ARM = 0.45F, LOWEST_HANDS = 0.08F;
// As fractions of the leg's length.
static const float MOST_ASYMMETRY = 0.06F, LEAST_FOOT_LEAD = 0.03F;

static int32_t last_bone(const HumanMap *map, HumanBone end) {
    return map->nodes[end - 1] >= 0 ? map->nodes[end - 1] : map->nodes[end - 2];
}

vec3s stance_joint(const Stance *stance, const Affine *worlds, HumanBone bone) {
    if (stance->map.nodes[bone] >= 0) {
        return matrix_origin(&worlds[stance->map.nodes[bone]]);
    }
    int side = bone >= HUMAN_SHOULDER + HUMAN_SIDE_BONES, left = (int)bone - side * HUMAN_SIDE_BONES;
    if (left == HUMAN_FOREARM || left == HUMAN_SHIN) {
        return glms_vec3_center(stance_joint(stance, worlds, bone - 1), stance_joint(stance, worlds, bone + 1));
    }
    return matrix_apply(&worlds[last_bone(&stance->map, bone)], stance->tips[side][left == HUMAN_FOOT]);
}

vec3s stance_midpoint(const Stance *stance, const Affine *worlds, HumanBone left_bone) {
    return glms_vec3_center(stance_joint(stance, worlds, left_bone),
                            stance_joint(stance, worlds, human_sided(left_bone, HUMAN_RIGHT)));
}

vec3s stance_across(const Stance *stance, const Affine *worlds, HumanBone left_bone) {
    return glms_vec3_sub(stance_joint(stance, worlds, left_bone),
                         stance_joint(stance, worlds, human_sided(left_bone, HUMAN_RIGHT)));
}

// The AABB, in the stance's pose and after a rotation, of the vertices that follow a node or its descendants.
static bool bound_subtree(const Stance *stance, int32_t node, mat3s rotation, vec3s *low, vec3s *high) {
    const Model *model = stance->model;
    bool any = false;
    for (const ModelMesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        for (uint32_t v = 0; !mesh->is_copy && v < mesh->vertex_count; v++) {
            if (model_in_subtree(model, (int32_t)model_dominant_node(model, &mesh->vertices[v]), node)) {
                vec3s at;
                model_skin_vertex(model, stance->worlds, &mesh->vertices[v], at.raw);
                at = glms_mat3_mulv(rotation, glms_vec3_sub(at, matrix_origin(&stance->worlds[node])));
                *low = any ? glms_vec3_minv(*low, at) : at;
                *high = any ? glms_vec3_maxv(*high, at) : at;
                any = true;
            }
        }
    }
    return any;
}

// A limb's last bone reaches to the far side of its vertices; with none, to its child, or as far again as its parent.
static vec3s find_tip(const Stance *stance, int32_t node) {
    const Affine *world = &stance->worlds[node];
    int32_t parent = stance->model->nodes[node].parent;
    vec3s low, high, origin = matrix_origin(world);
    vec3s reach = parent < 0 ? (vec3s){0} : glms_vec3_sub(origin, matrix_origin(&stance->worlds[parent]));
    if (bound_subtree(stance, node, glms_mat3_identity(), &low, &high)) {
        vec3s direction = unit(glms_vec3_center(low, high));
        mat3s along = glms_quat_mat3(swing(direction, Y_AXIS));
        reach = bound_subtree(stance, node, along, &low, &high) ? glms_vec3_scale(direction, high.y) : reach;
    } else {
        for (int32_t i = (int32_t)stance->model->node_count; i-- > node;) {
            reach = stance->model->nodes[i].parent == node ? glms_vec3_sub(matrix_origin(&stance->worlds[i]), origin)
                                                           : reach;
        }
    }
    return glms_mat3_mulv(glms_mat3_inv(matrix_linear(world)), reach);
}

bool stance_pose_frame(const Stance *stance, int frame, Affine *worlds) {
    const Model *model = stance->model;
    float total = 0;
    for (uint32_t i = 0; i < model->clip_count; i++) {
        total += model->clips[i].channel_count > 0 ? model->clips[i].duration + 1e-3F : 0;
    }
    float time = total * ((float)frame + 0.5F) / STANCE_FRAMES;
    for (uint32_t i = 0; i < model->clip_count; i++) {
        float length = model->clips[i].channel_count > 0 ? model->clips[i].duration + 1e-3F : 0;
        if (time < length) {
            model_sample(model, (int32_t)i, time, stance->locals);
            model_compose(model, stance->locals, worlds);
            return true;
        }
        time -= length;
    }
    return false;
}

static float bone_lengths(const Stance *stance, const Affine *worlds) {
    vec3s knee = stance_joint(stance, worlds, HUMAN_SHIN);
    return glms_vec3_distance(stance_joint(stance, worlds, HUMAN_THIGH), knee) +
           glms_vec3_distance(knee, stance_joint(stance, worlds, HUMAN_FOOT));
}

// A bone with no bind matrix keeps its rest offset from a child that has one, or else from its parent.
static bool pose_as_bound(const Stance *stance, Affine *worlds, bool *is_known) {
    const Model *model = stance->model;
    for (const ModelMesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        for (size_t i = 0; mesh->is_skinned && i < (size_t)4 * mesh->vertex_count; i++) {
            const ModelBinding *binding = &model->bindings[mesh->vertices[i / 4].bindings[i % 4]];
            if (mesh->vertices[i / 4].weights[i % 4] > 0 && !is_known[binding->node]) {
                worlds[binding->node] = matrix_inverse(&binding->offset);
                is_known[binding->node] = true;
            }
        }
    }
    for (uint32_t i = model->node_count; i-- > 0;) {
        int32_t parent = model->nodes[i].parent;
        if (is_known[i] && parent >= 0 && !is_known[parent]) {
            Affine local = affine_from_transform(&model->nodes[i].rest), back = matrix_inverse(&local);
            worlds[parent] = affine_multiply(&worlds[i], &back);
            is_known[parent] = true;
        }
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        Affine local = affine_from_transform(&model->nodes[i].rest);
        int32_t parent = model->nodes[i].parent;
        worlds[i] = is_known[i] ? worlds[i] : parent < 0 ? local : affine_multiply(&worlds[parent], &local);
    }
    // Bind matrices are in the mesh's space, whose units may differ.
    float scale = bone_lengths(stance, stance->worlds) / bone_lengths(stance, worlds);
    for (size_t i = 0; i < (size_t)12 * model->node_count; i++) {
        worlds[i / 12].rows[i % 12 / 4][i % 4] *= scale;
    }
    return is_known[stance->map.nodes[HUMAN_THIGH]] && isnormal(scale);
}

// Files of clips are often saved in their first frame. The character that they were made for still has the rest pose.
static bool pose_as_twin(const Stance *stance, const Stance *twin, Affine *worlds) {
    const Model *model = stance->model;
    model_sample(model, -1, 0, stance->locals);
    for (uint32_t i = 0; i < model->node_count; i++) {
        for (uint32_t j = 0; model->nodes[i].is_bone && j < twin->model->node_count; j++) {
            if (twin->model->nodes[j].is_bone && names_match(model->nodes[i].name, twin->model->nodes[j].name)) {
                memcpy(stance->locals[i].rotation, twin->model->nodes[j].rest.rotation,
                       sizeof stance->locals[i].rotation);
            }
        }
    }
    model_compose(model, stance->locals, worlds);
    bool is_twin = twin->is_rest && twin->is_neutral;
    for (int bone = HUMAN_SHOULDER; is_twin && bone <= HUMAN_TOE; bone++) {
        int32_t own = stance->map.nodes[bone], other = twin->map.nodes[bone];
        is_twin = own < 0 || other < 0 ||
                  (names_match(model->nodes[own].name, twin->model->nodes[other].name) &&
                   angle_of(vec3_load(model->nodes[own].rest.translation),
                            vec3_load(twin->model->nodes[other].rest.translation)) < TWIN_TOLERANCE);
    }
    return is_twin;
}

typedef struct Posture {
    mat3s frame;
    float asymmetry; // the mean distance of a joint from its twin's mirror image, in leg lengths
    float stoop;     // radians
    float knee_bend; // the share of the leg's length that is lost
    bool arms_hang, is_sprawled;
} Posture;

static vec3s snap_if_near(vec3s direction) {
    return angle_of(direction, snap_to_axis(direction)) < AXIS_TOLERANCE ? snap_to_axis(direction) : direction;
}

static Posture measure_posture(const Stance *stance, const Affine *worlds) {
    enum { PAIR_COUNT = 5 };
    static const HumanBone pairs[PAIR_COUNT] = {HUMAN_UPPER_ARM, HUMAN_FOREARM, HUMAN_HAND, HUMAN_SHIN, HUMAN_FOOT};
    vec3s hips = stance_midpoint(stance, worlds, HUMAN_THIGH), ankles = stance_midpoint(stance, worlds, HUMAN_FOOT);
    vec3s shoulders = stance_midpoint(stance, worlds, HUMAN_UPPER_ARM);
    vec3s left = unit(stance_across(stance, worlds, HUMAN_THIGH));
    float length = bone_lengths(stance, worlds);
    Posture posture = {.frame = frame_into(left, snap_if_near(glms_vec3_sub(shoulders, ankles))),
                       .stoop = angle_of(glms_vec3_sub(hips, ankles), glms_vec3_sub(shoulders, hips)),
                       .knee_bend = 1 - glms_vec3_distance(hips, ankles) / length};
    vec3s up = unit(glms_vec3_sub(shoulders, ankles)), hands = stance_midpoint(stance, worlds, HUMAN_HAND);
    vec3s arm =
        glms_vec3_sub(stance_joint(stance, worlds, HUMAN_FOREARM), stance_joint(stance, worlds, HUMAN_UPPER_ARM));
    vec3s leg = glms_vec3_sub(stance_joint(stance, worlds, HUMAN_THIGH), stance_joint(stance, worlds, HUMAN_FOOT));
    posture.arms_hang = angle_of(arm, glms_vec3_negate(up)) < HANGING_ARM;
    posture.is_sprawled = angle_of(leg, up) > MOST_STOOP || glms_vec3_dot(glms_vec3_sub(hands, ankles), up) <
                                                                LOWEST_HANDS * glms_vec3_distance(shoulders, ankles);
    for (size_t i = 0; i < PAIR_COUNT; i++) {
        float skew = glms_vec3_norm(perpendicular_part(stance_across(stance, worlds, pairs[i]), left));
        float shift = glms_vec3_dot(glms_vec3_sub(stance_midpoint(stance, worlds, pairs[i]), hips), left);
        posture.asymmetry += hypotf(skew, 2 * shift) / length / PAIR_COUNT;
    }
    return posture;
}

static bool is_neutral(const Posture *posture) {
    return posture->asymmetry < MOST_ASYMMETRY && posture->stoop < MOST_STOOP;
}

static float unevenness(const Posture *posture) {
    float sum = 3 * posture->asymmetry + posture->stoop + posture->knee_bend;
    return isfinite(sum) ? sum : INFINITY;
}

static void take_pose(Stance *stance, const Affine *worlds, const Posture *posture, Posture *best) {
    memcpy(stance->worlds, worlds, stance->model->node_count * sizeof *worlds);
    stance->is_rest = false;
    *best = *posture;
}

// A model that rests evenly on four legs is no humanoid, even if it rears up in a clip.
static void choose_pose(Stance *stance, const Stance *twin, Affine *worlds, bool *scratch) {
    Posture best = measure_posture(stance, stance->worlds);
    bool is_settled = stance->model->mesh_count > 0 && best.asymmetry < MOST_ASYMMETRY;
    stance->is_neutral = is_neutral(&best);
    if (twin && stance->model->mesh_count == 0 && (!stance->is_neutral || best.arms_hang) &&
        pose_as_twin(stance, twin, worlds)) {
        Posture borrowed = measure_posture(stance, worlds);
        if (is_neutral(&borrowed)) {
            take_pose(stance, worlds, &borrowed, &best);
            stance->is_neutral = true;
        }
    }
    if (!stance->is_neutral && pose_as_bound(stance, worlds, scratch)) {
        Posture bound = measure_posture(stance, worlds);
        stance->is_neutral = is_neutral(&bound);
        if (stance->is_neutral || (!is_settled && bound.asymmetry < MOST_ASYMMETRY)) {
            take_pose(stance, worlds, &bound, &best);
            is_settled = true;
        }
    }
    for (int i = 0; !stance->is_neutral && !is_settled && i < STANCE_FRAMES && stance_pose_frame(stance, i, worlds);
         i++) {
        Posture posture = measure_posture(stance, worlds);
        if (unevenness(&posture) < unevenness(&best)) {
            take_pose(stance, worlds, &posture, &best);
        }
    }
    float length = bone_lengths(stance, stance->worlds);
    if (stance->is_neutral) { // a knee that is modelled bent keeps its bend
        length = glms_vec3_distance(stance_joint(stance, stance->worlds, HUMAN_THIGH),
                                    stance_joint(stance, stance->worlds, HUMAN_FOOT));
    }
    stance->frame = best.frame;
    stance->leg_length = isnormal(length) && glms_mat3_det(best.frame) > 0.5F ? length : 0;
    stance->is_standing = stance->leg_length > 0 && best.stoop < MOST_STOOP && !best.is_sprawled;
}

bool stance_find(const Model *model, const HumanMap *map, const Stance *twin, Stance *stance) {
    *stance =
        (Stance){model, *map, .locals = NEW(Transform, model->node_count), model_rest_worlds(model), .is_rest = true};
    Affine *worlds = NEW(Affine, model->node_count);
    bool *scratch = NEW(bool, model->node_count), ok = stance->locals && stance->worlds && worlds && scratch;
    for (int i = 0; ok && i < 4; i++) {
        HumanBone end = human_sided(i % 2 ? HUMAN_FOOT : HUMAN_HAND, i / 2);
        stance->tips[i / 2][i % 2] = map->nodes[end] < 0 ? find_tip(stance, last_bone(map, end)) : (vec3s){0};
    }
    if (ok) {
        choose_pose(stance, twin, worlds, scratch);
    } else {
        stance_free(stance);
    }
    free(worlds);
    free(scratch);
    return ok;
}

void stance_free(Stance *stance) {
    free(stance->locals);
    free(stance->worlds);
    *stance = (Stance){0};
}

float stance_feet_ahead(const Stance *stance) {
    const int32_t *nodes = stance->map.nodes;
    vec3s lead = {0}, low, high;
    if (nodes[HUMAN_FOOT] >= 0 && bound_subtree(stance, nodes[HUMAN_FOOT], stance->frame, &low, &high)) {
        lead = glms_vec3_center(low, high);
    } else if (nodes[HUMAN_TOE] >= 0) {
        lead = glms_mat3_mulv(stance->frame, glms_vec3_sub(stance_joint(stance, stance->worlds, HUMAN_TOE),
                                                           stance_joint(stance, stance->worlds, HUMAN_FOOT)));
    }
    return fabsf(lead.z) > LEAST_FOOT_LEAD * stance->leg_length ? lead.z : 0;
}

float stance_knees_ahead(const Stance *stance, Affine *worlds) {
    float lead = 0;
    for (int i = 0; i < STANCE_FRAMES && stance_pose_frame(stance, i, worlds); i++) {
        vec3s hip = stance_joint(stance, worlds, HUMAN_THIGH);
        vec3s line = unit(glms_vec3_sub(stance_joint(stance, worlds, HUMAN_FOOT), hip));
        vec3s ahead = glms_vec3_cross(line, unit(stance_across(stance, worlds, HUMAN_THIGH)));
        lead += glms_vec3_dot(glms_vec3_sub(stance_joint(stance, worlds, HUMAN_SHIN), hip), ahead) / STANCE_FRAMES;
    }
    return fabsf(lead) > LEAST_FOOT_LEAD * stance->leg_length ? lead : 0;
}
