// The plain C reference for the pose kernels.
#include "tests/animation/reference.h"

#include "asset/model/pose.h"

#include <string.h>

#define STEP (1.0f / 256)

static bool is_set(const LayerSlot *slot) {
    return slot->clips[0].index != NO_INDEX;
}

// The last share is the rest pose's.
static void find_shares(const TestModel *synthetic, const PoseControl *control, uint32_t node, float shares[5]) {
    memset(shares, 0, 5 * sizeof *shares);
    shares[LAYER_COUNT] = 1;
    for (int layer = synthetic->affinity[node]; layer >= 0; layer--) {
        if (is_set(&control->slots[layer])) {
            float weight = layer == synthetic->affinity[node] ? synthetic->weight[node] : 1;
            shares[layer] = shares[LAYER_COUNT] * weight * control->slots[layer].weight;
            shares[LAYER_COUNT] -= shares[layer];
        }
    }
}

static void add_pose(Transform *sum, Transform pose, float share) {
    glm_vec3_muladds(pose.translation, share, sum->translation);
    glm_vec3_muladds(pose.scale, share, sum->scale);
    float side = glms_quat_dot(quat_load(sum->rotation), quat_load(pose.rotation)) < 0 ? -1 : 1;
    for (int i = 0; i < 4; i++) {
        sum->rotation[i] += pose.rotation[i] * share * side;
    }
}

static Transform resolve(const TestModel *synthetic, const PoseControl *control, uint32_t node, float ahead) {
    float shares[5];
    find_shares(synthetic, control, node, shares);
    Transform sum = {0};
    for (int layer = LAYER_COUNT - 1; layer >= 0; layer--) {
        const LayerSlot *slot = &control->slots[layer];
        float mix = slot->clips[1].index == NO_INDEX ? 0 : slot->mix;
        for (int i = 0; i < 2 && shares[layer] > 0 && slot->clips[i].index != NO_INDEX; i++) {
            SlotClip clip = slot->clips[i];
            float time = clip.time >= CLIP_DURATION ? CLIP_DURATION : clip.time + clip.rate * ahead;
            add_pose(&sum, motion_at(&synthetic->motions[clip.index][node], time), shares[layer] * (i ? mix : 1 - mix));
        }
    }
    add_pose(&sum, synthetic->nodes[node].rest, shares[LAYER_COUNT]);
    memcpy(sum.rotation, glms_quat_normalize(quat_load(sum.rotation)).raw, sizeof sum.rotation);
    return sum;
}

static Transform with_fade(Transform pose, const ReferenceFade *fade, float ahead) {
    float elapsed = fade->elapsed + ahead;
    if (elapsed >= fade->time) {
        return pose;
    }
    float u = elapsed / fade->time, offset[9];
    for (int i = 0; i < 9; i++) {
        offset[i] = fade->offset[i] * (2 * u * u * u - 3 * u * u + 1) + fade->velocity[i] * elapsed * powf(1 - u, 4);
    }
    glm_vec3_add(pose.translation, offset, pose.translation);
    glm_vec3_add(pose.scale, offset + 6, pose.scale);
    vec3s axis = vec3_load(offset + 3);
    versors turn = rotation_from_vector(glms_vec3_scale_as(axis, 4 * atanf(glms_vec3_norm(axis))));
    memcpy(pose.rotation, glms_quat_mul(turn, quat_load(pose.rotation)).raw, sizeof pose.rotation);
    return pose;
}

static void subtract(Transform shown, Transform source, float offset[9]) {
    glm_vec3_sub(shown.translation, source.translation, offset);
    glm_vec3_sub(shown.scale, source.scale, offset + 6);
    versors turn = glms_quat_mul(quat_load(shown.rotation), glms_quat_conjugate(quat_load(source.rotation)));
    float angle = 2 * atanf(glms_quat_imaglen(turn) / turn.w);
    vec3_store(offset + 3, glms_vec3_scale_as(vec3_load(turn.raw), tanf(angle / 4)));
}

// Negative if the layer starts no fade. Every synthetic clip has ends that differ.
static float layer_blend_time(const LayerSlot *was, const LayerSlot *is) {
    if (is_set(was) != is_set(is) || was->start != is->start) {
        return is->blend_time;
    }
    bool has_wrapped = is->clips[0].time < was->clips[0].time ||
                       (is->clips[1].index != NO_INDEX && is->clips[1].time < was->clips[1].time);
    return (is->flags & SLOT_LOOPS) && has_wrapped ? 0.2f : -1;
}

// An unchanged layer is rewound by dt from its current time.
static PoseControl rewind_unchanged(const PoseControl *before, const PoseControl *now, float dt) {
    PoseControl earlier = *before;
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        if (layer_blend_time(&before->slots[layer], &now->slots[layer]) < 0) {
            earlier.slots[layer] = now->slots[layer];
            for (SlotClip *clip = earlier.slots[layer].clips; clip < earlier.slots[layer].clips + 2; clip++) {
                clip->time -= clip->time < CLIP_DURATION ? clip->rate * dt : 0;
            }
        }
    }
    return earlier;
}

// Negative if the bone starts no fade.
static float blend_time(const TestModel *synthetic, const PoseControl *before, const PoseControl *now, uint32_t node) {
    float shares_before[5], shares_now[5];
    find_shares(synthetic, before, node, shares_before);
    find_shares(synthetic, now, node, shares_now);
    for (int layer = LAYER_COUNT - 1; layer >= 0; layer--) {
        float time = layer_blend_time(&before->slots[layer], &now->slots[layer]);
        if (time >= 0 && shares_before[layer] + shares_now[layer] > 0) {
            return time;
        }
    }
    return -1;
}

static Transform tick_bone(Reference *reference, const TestModel *synthetic, const PoseControl *control, uint32_t node,
                           float dt) {
    ReferenceFade *fade = &reference->fades[node];
    float time = reference->has_played ? blend_time(synthetic, &reference->before, control, node) : -1;
    if (time >= 0) {
        const PoseControl before = rewind_unchanged(&reference->before, control, dt);
        float offsets[2][9];
        for (int i = 0; i < 2; i++) {
            float ahead = (float)i * STEP;
            subtract(with_fade(resolve(synthetic, &before, node, ahead), fade, ahead),
                     resolve(synthetic, control, node, ahead - dt), offsets[i]);
        }
        *fade = (ReferenceFade){.time = time};
        for (int i = 0; i < 9; i++) {
            fade->offset[i] = offsets[0][i];
            fade->velocity[i] = (offsets[1][i] - offsets[0][i]) / STEP;
        }
    }
    fade->elapsed += dt;
    return with_fade(resolve(synthetic, control, node, 0), fade, 0);
}

void reference_tick(Reference *reference, const TestModel *synthetic, const PoseControl *control,
                    const Placement *placement, float dt, Affine *worlds) {
    Transform locals[MODEL_MAX_NODES], placed = {.scale = {placement->scale, placement->scale, placement->scale}};
    for (uint32_t node = 0; node < synthetic->model.node_count; node++) {
        locals[node] = tick_bone(reference, synthetic, control, node, dt);
    }
    reference->before = *control;
    reference->has_played = true;

    memcpy(placed.translation, placement->position, sizeof placed.translation);
    memcpy(placed.rotation, placement->rotation, sizeof placed.rotation);
    Affine root = affine_from_transform(&placed);
    model_compose(&synthetic->model, locals, worlds);
    for (uint32_t node = 0; node < synthetic->model.node_count; node++) {
        worlds[node] = affine_multiply(&root, &worlds[node]);
    }
}
