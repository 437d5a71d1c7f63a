// Builds a skeleton's device tables: its hierarchy, affinities and rest pose.
#include "animation/affine.h"
#include "animation/animator_internal.h"
#include "asset/model/pose.h"
#include "keel/character.h"

_Static_assert(sizeof(Transform) == KEY_ROWS * sizeof(float), "a key has a row for each float of a Transform");

bool table_append(Device *device, Table *table, const void *items, size_t count, size_t size, uint32_t *first) {
    table->spare.end = table->count;
    if (!range_pool_take(&table->spare, count, first)) {
        return FAIL("the skeletons and their clips are too large");
    }
    buffer_upload(device, &table->buffer, *first * size, items, count * size);
    table->count = table->spare.end;
    return device_ok(device);
}

// Padding lanes repeat the last node, so that their arithmetic stays finite.
bool append_rows(Animator *animator, const Skeleton *skeleton, const void *records, uint32_t record_count,
                 uint32_t floats, uint32_t *first) {
    size_t lanes = device_lanes(animator->device), width = skeleton->group_count * lanes;
    size_t row_count = (size_t)record_count * floats;
    float *rows = allocate(row_count * width, sizeof *rows);
    for (size_t row = 0; rows && row < row_count; row++) {
        const float *from = (const float *)records + row / floats * skeleton->node_count * floats + row % floats;
        for (size_t node = 0; node < width; node++) {
            rows[row * width + node] = from[MIN(node, skeleton->node_count - 1) * floats];
        }
    }
    bool ok = rows && table_append(animator->device, &animator->baked, rows, row_count * skeleton->group_count,
                                   lanes * sizeof(float), first);
    free(rows);
    return ok;
}

static bool append_bones(Animator *animator, const SkeletonDef *def, HostSkeleton *host) {
    Skeleton *skeleton = &host->shared;
    uint32_t count = skeleton->node_count;
    int32_t *parents = host->parents = NEW(int32_t, count);
    float *affinities = NEW(float, count), *weights = NEW(float, count);
    bool ok = parents && affinities && weights;
    for (uint32_t node = 0; ok && node < count; node++) {
        parents[node] = def->model->nodes[node].parent;
        affinities[node] = def->affinity ? (float)def->affinity[node] : LAYER_COUNT - 1;
        weights[node] = def->weight ? fminf(fmaxf(def->weight[node], 0), 1) : 1;
        ok = (parents[node] >= -1 && parents[node] < (int64_t)node) || FAIL("node %u comes before its parent", node);
    }
    ok = ok &&
         table_append(animator->device, &animator->parents, parents, count, sizeof *parents, &skeleton->first_parent) &&
         append_rows(animator, skeleton, affinities, 1, 1, &skeleton->affinities) &&
         append_rows(animator, skeleton, weights, 1, 1, &skeleton->weights);
    free(affinities);
    free(weights);
    return ok;
}

// Also finds the gaze: the model's forward direction in the head's space, at rest.
static bool append_rest(Animator *animator, const Model *model, Skeleton *skeleton) {
    Transform *locals = NEW(Transform, model->node_count);
    Affine *worlds = model_rest_worlds(model);
    bool ok = locals && worlds;
    if (ok) {
        model_sample(model, -1, 0, locals);
        ok = append_rows(animator, skeleton, locals, 1, KEY_ROWS, &skeleton->rest);
    }
    if (ok && skeleton->head != NO_INDEX) {
        vec3_store(skeleton->gaze, linear_solve(affine_linear(&worlds[skeleton->head]), vec3_load(skeleton->forward)));
    }
    free(locals);
    free(worlds);
    return ok;
}

// With no head, the neck alone turns. A neck that is not an ancestor of the head is ignored.
static bool choose_look_bones(const SkeletonDef *def, Skeleton *skeleton) {
    if (MAX(def->neck, def->head) >= (int64_t)skeleton->node_count) {
        return FAIL("the neck and head must be among the model's %u nodes", skeleton->node_count);
    }
    int32_t head = def->head >= 0 ? def->head : MAX(def->neck, -1);
    int32_t neck = head >= 0 ? def->model->nodes[head].parent : -1;
    while (neck >= 0 && neck != def->neck) {
        neck = def->model->nodes[neck].parent;
    }
    skeleton->neck = (uint32_t)neck;
    skeleton->head = (uint32_t)head;
    return true;
}

static bool is_driven_by_actions(const SkeletonDef *def, int32_t node) {
    uint32_t affinity = def->affinity ? def->affinity[node] : KEEL_LAYER_LOOK;
    return affinity > KEEL_LAYER_ACTION || (affinity == KEEL_LAYER_ACTION && (!def->weight || def->weight[node] >= 1));
}

// Walks from the head towards the root while actions fully drive the bone. Failing that, takes the first such bone.
static uint32_t choose_chest(const SkeletonDef *def, const Skeleton *skeleton) {
    uint32_t chest = NO_INDEX;
    for (int32_t node = (int32_t)skeleton->head; node >= 0 && is_driven_by_actions(def, node);
         node = def->model->nodes[node].parent) {
        chest = (uint32_t)node;
    }
    for (uint32_t node = 0; chest == NO_INDEX && node < skeleton->node_count; node++) {
        chest = is_driven_by_actions(def, (int32_t)node) ? node : NO_INDEX;
    }
    return chest;
}

static bool build_skeleton(Animator *animator, const SkeletonDef *def, HostSkeleton *host) {
    const Model *model = def->model;
    Skeleton *skeleton = &host->shared;
    skeleton->node_count = model->node_count;
    skeleton->group_count = divide_up(model->node_count, device_lanes(animator->device));
    host->root = def->root < (int64_t)model->node_count ? def->root : -1;
    // Normalising turns an all-zero quaternion into the identity.
    versors to_model = glms_quat_conjugate(glms_quat_normalize(quat_load(def->rotation)));
    vec3_store(skeleton->up, glms_quat_rotatev(to_model, (vec3s){{0, 1, 0}}));
    vec3_store(skeleton->forward, glms_quat_rotatev(to_model, (vec3s){{0, 0, 1}}));

    bool ok = (model->node_count > 0 || FAIL("the model has no nodes")) && append_bones(animator, def, host) &&
              choose_look_bones(def, skeleton) && append_rest(animator, model, skeleton) &&
              skeleton_describe_morphs(host, def) && skeleton_describe_springs(animator, host, def);
    for (uint32_t i = 0; ok && i < def->clip_count; i++) {
        ok = skeleton_append_clip(animator, host, model, &def->clips[i]);
    }
    skeleton->chest = ok ? choose_chest(def, skeleton) : NO_INDEX;
    return ok && skeleton_append_limbs(animator, host, def) && skeleton_find_trunk(def, skeleton);
}

uint32_t animator_add_skeleton(Animator *animator, const SkeletonDef *def) {
    uint32_t index = 0;
    while (index < animator->skeletons.count && animator->skeletons.items[index]) {
        index++;
    }
    HostSkeleton *host = NEW(HostSkeleton, 1);
    if (!host || !build_skeleton(animator, def, host) || !skeleton_publish(animator, host, index) ||
        !ARRAY_RESERVE(animator->skeletons, index + 1)) {
        skeleton_free(host);
        return NO_INDEX;
    }
    animator->skeletons.items[index] = host;
    animator->skeletons.count = MAX(animator->skeletons.count, index + 1);
    return index;
}

uint32_t skeleton_blank(Animator *animator, uint32_t node_count) {
    for (uint32_t i = 0; i < animator->skeletons.count; i++) {
        const HostSkeleton *known = animator->skeletons.items[i];
        if (known && known->is_blank && known->shared.node_count == node_count) {
            return i;
        }
    }
    Model model = {.node_count = node_count, .nodes = NEW(ModelNode, node_count)};
    if (!model.nodes) {
        return NO_INDEX;
    }
    for (uint32_t i = 0; i < node_count; i++) {
        model.nodes[i] = (ModelNode){.parent = -1, .rest = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}}};
    }
    uint32_t index = animator_add_skeleton(animator, &(SkeletonDef){&model, .neck = -1, .head = -1, .root = -1});
    if (index != NO_INDEX) {
        animator->skeletons.items[index]->is_blank = true;
    }
    free(model.nodes);
    return index;
}

void animator_remove_skeleton(Animator *animator, uint32_t skeleton) {
    HostSkeleton *host = animator->skeletons.items[skeleton];
    const Skeleton *shared = &host->shared;
    skeleton_drop_clips(animator, host, 0);
    range_pool_give(&animator->clips.spare, shared->first_clip, shared->clip_count);
    range_pool_give(&animator->parents.spare, shared->first_parent, shared->node_count);
    range_pool_give(&animator->baked.spare, shared->affinities, shared->group_count);
    range_pool_give(&animator->baked.spare, shared->weights, shared->group_count);
    range_pool_give(&animator->baked.spare, shared->rest, KEY_ROWS * shared->group_count);
    if (host->limb_set != NO_INDEX) {
        range_pool_give(&animator->limb_sets.spare, host->limb_set, 1);
        range_pool_give(&animator->parents.spare, host->first_limb_bone, shared->node_count);
    }
    skeleton_free(host);
    animator->skeletons.items[skeleton] = NULL;
}

HostSkeleton *find_skeleton(const Animator *animator, uint32_t skeleton) {
    bool exists = (skeleton < animator->skeletons.count && animator->skeletons.items[skeleton]) ||
                  FAIL("there is no skeleton %u", skeleton);
    return exists ? animator->skeletons.items[skeleton] : NULL;
}

void skeleton_free(HostSkeleton *skeleton) {
    if (!skeleton) {
        return;
    }
    for (uint32_t i = 0; i < skeleton->paths.count; i++) {
        free(skeleton->paths.items[i].keys);
    }
    free(skeleton->paths.items);
    free(skeleton->parents);
    free(skeleton->morphs);
    for (int table = 0; table < SPRING_TABLES; table++) {
        free(skeleton->springs.items[table]);
    }
    free(skeleton->defs.items);
    free(skeleton->clips.items);
    free(skeleton);
}
