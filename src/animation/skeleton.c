// Lays a skeleton and its clips out on the device.
#include "animation/affine.h"
#include "animation/bake.h"
#include "animation/internal.h"
#include "asset/model_pose.h"

_Static_assert(sizeof(Transform) == KEY_ROWS * sizeof(float), "a key has a row for each float of a Transform");

// Gives the place of the first new item.
static bool table_append(Device *device, Table *table, const void *items, size_t count, size_t size, uint32_t *first) {
    if (count > UINT32_MAX - table->count) {
        return FAIL("the skeletons and their clips are too large");
    }
    buffer_upload(device, &table->buffer, table->count * size, items, count * size);
    *first = table->count;
    table->count += (uint32_t)count;
    return device_ok(device);
}

// Appends records of `floats` floats a node, turned into rows. Spare lanes repeat the last node, to stay finite.
static bool append_rows(Animator *animator, const Skeleton *skeleton, const void *records, uint32_t record_count,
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

static bool append_bones(Animator *animator, const SkeletonDef *def, Skeleton *skeleton) {
    uint32_t count = skeleton->node_count;
    int32_t *parents = NEW(int32_t, count);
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
    free(parents);
    free(affinities);
    free(weights);
    return ok;
}

// Also finds which way the head looks, which at rest is forwards.
static bool append_rest(Animator *animator, const Model *model, Skeleton *skeleton) {
    Transform *locals = NEW(Transform, model->node_count);
    Affine *worlds = NEW(Affine, model->node_count);
    bool ok = locals && worlds;
    if (ok) {
        model_sample(model, -1, 0, locals);
        model_compose(model, locals, worlds);
        ok = append_rows(animator, skeleton, locals, 1, KEY_ROWS, &skeleton->rest);
    }
    if (ok && skeleton->head != NO_INDEX) {
        vec3_store(skeleton->gaze, linear_solve(affine_linear(&worlds[skeleton->head]), vec3_load(skeleton->forward)));
    }
    free(locals);
    free(worlds);
    return ok;
}

static bool append_clip(Animator *animator, const Model *model, const ClipDef *def, const Skeleton *skeleton) {
    Bake bake = {0};
    bool ok = bake_clip(model, def, skeleton->up, &bake);
    BakedClip clip = {.key_count = bake.times.count, .ends_differ = bake.ends_differ};
    Device *device = animator->device;
    uint32_t place;
    ok = ok && append_rows(animator, skeleton, bake.poses.items, clip.key_count, KEY_ROWS, &clip.keys) &&
         table_append(device, &animator->times, bake.times.items, clip.key_count, sizeof(float), &clip.first_time) &&
         table_append(device, &animator->clips, &clip, 1, sizeof clip, &place);
    bake_free(&bake);
    return ok;
}

// With no head the neck turns alone, and a neck that does not carry the head is left out.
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

uint32_t animator_add_skeleton(Animator *animator, const SkeletonDef *def) {
    const Model *model = def->model;
    Skeleton skeleton = {.node_count = model->node_count,
                         .group_count = divide_up(model->node_count, device_lanes(animator->device)),
                         .first_clip = animator->clips.count,
                         .clip_count = def->clip_count};
    // Normalising gives the identity for zeros.
    versors to_model = glms_quat_conjugate(glms_quat_normalize(quat_load(def->rotation)));
    vec3_store(skeleton.up, glms_quat_rotatev(to_model, (vec3s){{0, 1, 0}}));
    vec3_store(skeleton.forward, glms_quat_rotatev(to_model, (vec3s){{0, 0, 1}}));

    bool ok = (model->node_count > 0 || FAIL("the model has no nodes")) && append_bones(animator, def, &skeleton) &&
              choose_look_bones(def, &skeleton) && append_rest(animator, model, &skeleton);
    for (uint32_t i = 0; ok && i < def->clip_count; i++) {
        ok = append_clip(animator, model, &def->clips[i], &skeleton);
    }
    if (!ok) {
        return NO_INDEX;
    }
    uint32_t index = animator->skeletons.count;
    buffer_upload(animator->device, &animator->skeleton_buffer, index * sizeof skeleton, &skeleton, sizeof skeleton);
    return device_ok(animator->device) && ARRAY_PUSH(animator->skeletons, skeleton) ? index : NO_INDEX;
}

uint32_t animator_add_rig(Animator *animator, const Model *model, const Rig *rig) {
    ClipDef clips[ROLE_COUNT];
    for (int role = 0; role < ROLE_COUNT; role++) {
        const RigClip *part = &rig->roles[role];
        bool is_gait = role == ROLE_WALK || role == ROLE_JOG || role == ROLE_RUN;
        clips[role] = part->clip < 0 ? (ClipDef){.clip = -1} : (ClipDef){part->clip, part->start, part->end, is_gait};
    }
    SkeletonDef def = {model, rig->affinity, rig->weight, clips, ROLE_COUNT, rig->neck, rig->head, {0}};
    memcpy(def.rotation, rig->rotation, sizeof def.rotation);
    return animator_add_skeleton(animator, &def);
}
