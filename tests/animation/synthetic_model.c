// Builds the synthetic model.
#include "tests/animation/synthetic_model.h"

#include "base/memory.h"
#include "keel/character.h"
#include "tests/support/testing.h"

#include <string.h>

static const struct {
    int32_t parent;
    keel_layer affinity;
    float weight;
    float offset[3];
} anatomy[MODEL_BONES] = {
    [HIPS] = {-1, KEEL_LAYER_LOCOMOTION, 1, {0, 0.9f, 0}},     [THIGH] = {HIPS, KEEL_LAYER_LOCOMOTION, 1, {0.1f, 0, 0}},
    [FOOT] = {THIGH, KEEL_LAYER_LOCOMOTION, 1, {0, -0.8f, 0}}, [SPINE] = {HIPS, KEEL_LAYER_ACTION, 0.5f, {0, 0.2f, 0}},
    [CHEST] = {SPINE, KEEL_LAYER_ACTION, 1, {0, 0.2f, 0}},     [ARM] = {CHEST, KEEL_LAYER_ACTION, 1, {0.2f, 0.1f, 0}},
    [FIST] = {ARM, KEEL_LAYER_ACTION, 1, {0.5f, 0, 0}},        [NECK] = {CHEST, KEEL_LAYER_LOOK, 1, {0, 0.2f, 0}},
    [HEAD] = {NECK, KEEL_LAYER_LOOK, 1, {0, 0.1f, 0}},
};

static vec3s random_vector(uint64_t *seed, float size) {
    vec3s vector;
    for (int i = 0; i < 3; i++) {
        vector.raw[i] = random_between(seed, -size, size);
    }
    return vector;
}

versors rotation_from_vector(vec3s vector) {
    float angle = glms_vec3_norm(vector);
    return angle > 0 ? glms_quatv(angle, glms_vec3_divs(vector, angle)) : glms_quat_identity();
}

Transform motion_at(const Motion *motion, float time) {
    Transform pose = motion->start;
    for (int i = 0; i < 3; i++) {
        pose.translation[i] += motion->velocity.raw[i] * time;
        pose.scale[i] += motion->growth.raw[i] * time;
    }
    versors turn = rotation_from_vector(glms_vec3_scale(motion->spin, time));
    memcpy(pose.rotation, glms_quat_mul(turn, quat_load(pose.rotation)).raw, sizeof pose.rotation);
    return pose;
}

void test_model_set_motion(TestModel *synthetic, uint32_t clip, uint32_t node, Motion motion) {
    uint64_t seed = 1 + clip * MODEL_MAX_NODES + node;
    TestKeys *keys = &synthetic->keys[clip][node];
    synthetic->motions[clip][node] = motion;
    keys->times[1] = (float)(1 + random_next(&seed) % 4) / 10;
    keys->times[2] = (float)(6 + random_next(&seed) % 4) / 10;
    keys->times[3] = CLIP_DURATION;
    for (int key = 0; key < MODEL_KEYS; key++) {
        Transform pose = motion_at(&motion, keys->times[key]);
        memcpy(keys->translations[key], pose.translation, sizeof pose.translation);
        memcpy(keys->scales[key], pose.scale, sizeof pose.scale);
        float sign = random_between(&seed, -1, 1) < 0 ? -1 : 1;
        for (int i = 0; i < 4; i++) {
            keys->rotations[key][i] = sign * pose.rotation[i];
        }
    }
    synthetic->channels[clip][node] = (ModelChannel){node,
                                                     {MODEL_KEYS, keys->times, (float *)keys->translations},
                                                     {MODEL_KEYS, keys->times, (float *)keys->rotations},
                                                     {MODEL_KEYS, keys->times, (float *)keys->scales}};
}

static void add_node(TestModel *synthetic, uint32_t index, uint64_t *seed) {
    ModelNode *node = &synthetic->nodes[index];
    node->rest = (Transform){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    if (index < MODEL_BONES) {
        node->parent = anatomy[index].parent;
        synthetic->affinity[index] = (uint8_t)anatomy[index].affinity;
        synthetic->weight[index] = anatomy[index].weight;
        vec3_store(node->rest.translation, vec3_load(anatomy[index].offset));
    } else {
        node->parent = (int32_t)(random_next(seed) % (index + 1)) - 1;
        synthetic->affinity[index] = (uint8_t)(random_next(seed) % LAYER_COUNT);
        synthetic->weight[index] = fminf(random_between(seed, 0, 2), 1);
        vec3_store(node->rest.translation, random_vector(seed, 0.2f));
    }
    for (uint32_t clip = 0; clip < MODEL_CLIPS; clip++) {
        Motion motion = {.start = node->rest};
        motion.velocity = random_vector(seed, 0.05f);
        motion.spin = random_vector(seed, 0.5f);
        motion.growth = random_vector(seed, 0.05f);
        memcpy(motion.start.rotation, rotation_from_vector(random_vector(seed, 0.4f)).raw, sizeof(float[4]));
        test_model_set_motion(synthetic, clip, index, motion);
    }
}

TestModel *test_model_create(uint32_t node_count, uint64_t seed) {
    TestModel *synthetic = NEW(TestModel, 1);
    for (uint32_t node = 0; node < node_count; node++) {
        add_node(synthetic, node, &seed);
    }
    for (int32_t clip = 0; clip < MODEL_CLIPS; clip++) {
        synthetic->clips[clip] = (ModelClip){NULL, CLIP_DURATION, node_count, .channels = synthetic->channels[clip]};
        synthetic->clip_defs[clip] = (ClipDef){.clip = clip, .end = CLIP_DURATION};
    }
    synthetic->model = (Model){
        .node_count = node_count, .nodes = synthetic->nodes, .clip_count = MODEL_CLIPS, .clips = synthetic->clips};
    bool has_head = node_count > HEAD;
    synthetic->def = (SkeletonDef){.model = &synthetic->model,
                                   .affinity = synthetic->affinity,
                                   .weight = synthetic->weight,
                                   .clips = synthetic->clip_defs,
                                   .clip_count = MODEL_CLIPS,
                                   .neck = has_head ? NECK : -1,
                                   .head = has_head ? HEAD : -1};
    return synthetic;
}
