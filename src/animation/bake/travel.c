// Removes horizontal travel from a baked clip, and extracts it as root motion if the clip asks for that.
#include "animation/affine.h"
#include "animation/bake/bake.h"
#include "asset/model/pose.h"

#include <string.h>

// Fractions of the skeleton's size. SEAM_TOLERANCE also serves for radians and relative scale.
#define MIN_TRAVEL 0.02f
#define FAR_TRAVEL 0.25f
#define SEAM_TOLERANCE 1e-4f
// A smaller total yaw, in radians, is extracted at a constant rate, so that swaying hips do not shake the heading.
#define MIN_EXACT_YAW 0.25f

typedef struct TravelContext {
    const BakeTarget *target;
    BakedKeys *bake;
    uint32_t node_count, last;  // `last` is the index of the last key
    Affine *worlds;             // scratch: the model-space matrices of one key
    bool *travels, *is_carried; // per node: whether it travels by its own translation, or by an ancestor's
    float size;
    bool climbs; // vertical travel counts too
} TravelContext;

static void compose(const TravelContext *context, uint32_t key) {
    model_compose(context->target->model, baked_pose(context->bake, key), context->worlds);
}

static float time_fraction(const TravelContext *context, uint32_t key) {
    const float *times = context->bake->times.items;
    return key > 0 ? times[key] / times[context->last] : 0;
}

// The longest side of the nodes' AABB.
static float skeleton_size(const TravelContext *context) {
    vec3s low = affine_origin(context->worlds), high = low;
    for (uint32_t node = 1; node < context->node_count; node++) {
        low = glms_vec3_minv(low, affine_origin(&context->worlds[node]));
        high = glms_vec3_maxv(high, affine_origin(&context->worlds[node]));
    }
    return glms_vec3_max(glms_vec3_sub(high, low));
}

static mat3s parent_linear(const TravelContext *context, uint32_t node) {
    int32_t parent = context->target->model->nodes[node].parent;
    return parent < 0 ? glms_mat3_identity() : affine_linear(&context->worlds[parent]);
}

// How far a node's own translation has moved it by the last key, in model space.
static vec3s displacement(const TravelContext *context, uint32_t node) {
    const Transform *first = baked_pose(context->bake, 0), *last = baked_pose(context->bake, context->last);
    vec3s moved = glms_vec3_sub(vec3_load(last[node].translation), vec3_load(first[node].translation));
    return glms_mat3_mulv(parent_linear(context, node), moved);
}

static vec3s travel(const TravelContext *context, uint32_t node) {
    vec3s moved = displacement(context, node);
    return context->climbs ? moved : without_part_along(moved, context->target->up);
}

// Marks the nodes that travel: a root, the hips, or feet parented to the root. Returns the root motion's source, or -1.
static int32_t find_travelling_nodes(const TravelContext *context) {
    int32_t root = context->target->root, first = -1;
    for (uint32_t node = 0; node < context->node_count; node++) {
        context->travels[node] = glms_vec3_norm(travel(context, node)) > MIN_TRAVEL * context->size;
        first = first < 0 && context->travels[node] ? (int32_t)node : first;
    }
    return root >= 0 && (first < 0 || context->travels[root]) ? root : first;
}

static void remove_constant_travel(const TravelContext *context) {
    for (uint32_t node = 0; node < context->node_count; node++) {
        vec3s moved = linear_solve(parent_linear(context, node), travel(context, node));
        for (uint32_t key = 1; context->travels[node] && key <= context->last; key++) {
            glm_vec3_muladds(moved.raw, -time_fraction(context, key), baked_pose(context->bake, key)[node].translation);
        }
    }
}

// Measures the root's yaw as its twist about up. Twist is undefined upside down, so a roll gets a constant rate too.
static void measure_yaws(const TravelContext *context, int32_t motion_root, RootKey *path) {
    versors first = glms_quat_identity();
    bool is_upright = true;
    for (uint32_t key = 0; key <= context->last; key++) {
        compose(context, key);
        versors rotation = quat_load(transform_from_affine(&context->worlds[motion_root]).rotation);
        first = key == 0 ? rotation : first;
        versors turn = glms_quat_mul(rotation, glms_quat_conjugate(first));
        float sine = glms_vec3_dot(vec3_load(turn.raw), context->target->up),
              before = key ? path[key - 1].move.turn : 0;
        is_upright &= hypotf(sine, turn.w) > 0.5f;
        path[key].move.turn = before + remainderf(2 * atan2f(sine, turn.w) - before, 2 * GLM_PIf);
    }
    float total = path[context->last].move.turn;
    for (uint32_t key = 0; key <= context->last && (!is_upright || fabsf(total) < MIN_EXACT_YAW); key++) {
        path[key].move.turn = remainderf(total, 2 * GLM_PIf) * time_fraction(context, key);
    }
}

// Removes from one node a yaw about the model's origin, followed by a translation.
static void subtract_root_motion(const TravelContext *context, uint32_t node, Transform *pose, float turn,
                                 vec3s shift) {
    mat3s parent = parent_linear(context, node);
    vec3s up = context->target->up, position = affine_origin(&context->worlds[node]);
    vec3s correction = glms_vec3_sub(glms_vec3_rotate(glms_vec3_sub(position, shift), -turn, up), position);
    vec3_store(pose->translation, glms_vec3_add(vec3_load(pose->translation), linear_solve(parent, correction)));
    versors inverse_yaw = glms_quatv(glms_mat3_det(parent) < 0 ? turn : -turn, linear_solve(parent, up));
    memcpy(pose->rotation, glms_quat_normalize(glms_quat_mul(inverse_yaw, quat_load(pose->rotation))).raw,
           sizeof pose->rotation);
}

// Fills in the translations of a path whose yaws are set, and removes the path from the topmost travelling nodes.
static void remove_path(const TravelContext *context, int32_t motion_root, RootKey *path) {
    vec3s up = context->target->up, forward = context->target->forward, start = {0};
    context->travels[motion_root] = true;
    for (uint32_t key = 0; key <= context->last; key++) {
        compose(context, key);
        RootMotion *move = &path[key].move;
        vec3s position = without_part_along(affine_origin(&context->worlds[motion_root]), up);
        start = key == 0 ? position : start;
        vec3s shift = glms_vec3_sub(position, glms_vec3_rotate(start, move->turn, up));
        path[key].time = context->bake->times.items[key];
        move->x = glms_vec3_dot(shift, glms_vec3_cross(up, forward));
        move->z = glms_vec3_dot(shift, forward);
        for (uint32_t node = 0; node < context->node_count; node++) {
            int32_t parent = context->target->model->nodes[node].parent;
            context->is_carried[node] = parent >= 0 && (context->travels[parent] || context->is_carried[parent]);
            if (context->travels[node] && !context->is_carried[node]) {
                subtract_root_motion(context, node, &baked_pose(context->bake, key)[node], move->turn, shift);
            }
        }
    }
    compose(context, 0);
}

static bool remove_travel(const TravelContext *context, const ClipDef *def) {
    int32_t motion_root = find_travelling_nodes(context);
    bool goes_far =
        motion_root >= 0 && glms_vec3_norm(travel(context, (uint32_t)motion_root)) > FAR_TRAVEL * context->size;
    if (motion_root < 0 || !(def->root_motion || (def->anchored && goes_far))) {
        if (def->in_place) {
            remove_constant_travel(context);
        }
        return true;
    }
    RootKey *path = NEW(RootKey, context->last + 1);
    if (!path) {
        return false;
    }
    if (def->root_motion) {
        measure_yaws(context, motion_root, path);
        context->bake->path = path;
    }
    remove_path(context, motion_root, path);
    if (!def->root_motion) {
        free(path);
    }
    return true;
}

static bool ends_differ(const TravelContext *context) {
    const Transform *first = baked_pose(context->bake, 0), *last = baked_pose(context->bake, context->last);
    for (uint32_t node = 0; node < context->node_count; node++) {
        vec3s scale = vec3_load(first[node].scale);
        if (glms_vec3_norm(displacement(context, node)) > SEAM_TOLERANCE * context->size ||
            angle_between(first[node].rotation, last[node].rotation) > SEAM_TOLERANCE ||
            glms_vec3_distance(scale, vec3_load(last[node].scale)) > SEAM_TOLERANCE * glms_vec3_norm(scale)) {
            return true;
        }
    }
    return false;
}

bool bake_travel(const BakeTarget *target, const ClipDef *def, BakedKeys *bake) {
    uint32_t count = target->model->node_count;
    TravelContext context = {target, bake, count, .last = bake->times.count - 1, .climbs = def->climbs};
    bool ok = (context.worlds = NEW(Affine, count)) && (context.travels = NEW(bool, count)) &&
              (context.is_carried = NEW(bool, count));
    if (ok) {
        compose(&context, 0);
        context.size = skeleton_size(&context);
        ok = remove_travel(&context, def);
        bake->ends_differ = ends_differ(&context);
    }
    free(context.worlds);
    free(context.travels);
    free(context.is_carried);
    return ok;
}
