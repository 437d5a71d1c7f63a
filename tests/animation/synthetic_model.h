// A synthetic model whose clips have closed forms: each bone translates, rotates and scales at its own constant rate.
#pragma once

#include "animation/animator.h"
#include "base/vector.h"

// A trunk with a leg and an arm, and after them any number of extra bones.
enum { HIPS, THIGH, FOOT, SPINE, CHEST, ARM, FIST, NECK, HEAD, MODEL_BONES };
enum { MODEL_MAX_NODES = 67, MODEL_CLIPS = 4, MODEL_KEYS = 4 };
#define CLIP_DURATION 1.0f

typedef struct Motion {
    Transform start;
    vec3s velocity, spin, growth;
} Motion;

typedef struct TestKeys {
    float times[MODEL_KEYS];
    float translations[MODEL_KEYS][3], rotations[MODEL_KEYS][4], scales[MODEL_KEYS][3];
} TestKeys;

typedef struct TestModel {
    Model model;
    SkeletonDef def;
    Motion motions[MODEL_CLIPS][MODEL_MAX_NODES];
    uint8_t affinity[MODEL_MAX_NODES];
    float weight[MODEL_MAX_NODES];

    ModelNode nodes[MODEL_MAX_NODES];
    ModelClip clips[MODEL_CLIPS];
    ClipDef clip_defs[MODEL_CLIPS];
    ModelChannel channels[MODEL_CLIPS][MODEL_MAX_NODES];
    TestKeys keys[MODEL_CLIPS][MODEL_MAX_NODES];
} TestModel;

// Release it with free. Every track has its own key times, and rotation keys have random signs.
TestModel *test_model_create(uint32_t node_count, uint64_t seed);
// Changes one bone's motion in one clip.
void test_model_set_motion(TestModel *synthetic, uint32_t clip, uint32_t node, Motion motion);
// The closed form, which extrapolates beyond the clip's ends.
Transform motion_at(const Motion *motion, float time);
versors rotation_from_vector(vec3s vector);
