// Finds the bones that warping and aiming turn.
#include "animation/affine.h"
#include "animation/animator_internal.h"
#include "asset/model/pose.h"

enum { MAX_SPINE_BONES = 5 };
// Times the chest's height: a little more than an arm's reach.
#define NEAREST_TARGET 0.7f

_Static_assert(COUNT_OF(((Trunk){0}).thighs) == MAX_LEGS && COUNT_OF(((Trunk){0}).arms) == MAX_ARMS,
               "a trunk has room for every limb");

static bool carries_legs(const SkeletonDef *def, int32_t node) {
    bool carries = node < 0 || (def->root >= 0 && def->root < (int64_t)def->model->node_count &&
                                model_in_subtree(def->model, def->root, node));
    for (uint32_t i = 0; !carries && i < def->leg_count; i++) {
        carries = model_in_subtree(def->model, def->legs[i].upper, node);
    }
    return carries;
}

// The bone that both arms hang from, or else the neck's parent. An animal has only its neck to turn.
static int32_t find_top(const SkeletonDef *def, const Skeleton *skeleton) {
    const ModelNode *nodes = def->model->nodes;
    int32_t fork = def->arm_count == 2 ? def->arms[0].upper : -1;
    while (fork >= 0 && !model_in_subtree(def->model, def->arms[1].upper, fork)) {
        fork = nodes[fork].parent;
    }
    int32_t neck = (int32_t)(skeleton->neck != NO_INDEX ? skeleton->neck : skeleton->head);
    const int32_t candidates[] = {fork, neck >= 0 ? nodes[neck].parent : -1, (int32_t)skeleton->head,
                                  (int32_t)skeleton->chest};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        if (!carries_legs(def, candidates[i])) {
            return candidates[i];
        }
    }
    return -1;
}

static uint32_t if_below(const Model *model, int32_t node, int32_t top) {
    return top >= 0 && node >= 0 && node != top && model_in_subtree(model, node, top) ? (uint32_t)node : NO_INDEX;
}

static bool measure_top(const SkeletonDef *def, Skeleton *skeleton) {
    Trunk *trunk = &skeleton->trunk;
    Affine *worlds = NEW(Affine, def->model->node_count);
    Transform *locals = NEW(Transform, def->model->node_count);
    bool ok = worlds && locals;
    if (ok) {
        // An idle pose often stands side-on, so the chest's front is taken at rest.
        model_sample(def->model, -1, 0, locals);
        model_compose(def->model, locals, worlds);
        vec3s forward = linear_solve(affine_linear(&worlds[trunk->top]), vec3_load(skeleton->forward));
        vec3_store(trunk->forward, glms_vec3_normalize(forward));
        float height = glms_vec3_dot(affine_origin(&worlds[trunk->top]), vec3_load(skeleton->up)) - def->floor;
        trunk->nearest_target = fmaxf(NEAREST_TARGET * fabsf(height), 1e-6f);
    }
    free(worlds);
    free(locals);
    return ok;
}

bool skeleton_find_trunk(const SkeletonDef *def, Skeleton *skeleton) {
    const Model *model = def->model;
    Trunk *trunk = &skeleton->trunk;
    int32_t top = find_top(def, skeleton);
    *trunk = (Trunk){.top = (uint32_t)top};
    uint32_t most = def->leg_count > 0 ? MAX_SPINE_BONES : 1;
    for (int32_t node = top; !carries_legs(def, node) && trunk->spine_count < most; node = model->nodes[node].parent) {
        trunk->spine_count++;
    }
    trunk->neck = if_below(model, (int32_t)(skeleton->neck != NO_INDEX ? skeleton->neck : skeleton->head), top);
    for (uint32_t i = 0; i < MAX_ARMS; i++) {
        trunk->arms[i] = i < def->arm_count ? if_below(model, def->arms[i].upper, top) : NO_INDEX;
    }
    for (uint32_t i = 0; i < MAX_LEGS; i++) {
        const RigChain *leg = i < def->leg_count ? &def->legs[i] : NULL;
        trunk->thighs[i] = leg ? (uint32_t)leg->upper : NO_INDEX;
        trunk->feet[i] = leg && !model_in_subtree(model, leg->end, leg->upper) ? (uint32_t)leg->end : NO_INDEX;
    }
    return top < 0 || measure_top(def, skeleton);
}
