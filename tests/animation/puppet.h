// A made-up model whose clips have closed forms: each bone moves, turns and grows at its own steady rate.
#pragma once

#include "animation/animator.h"
#include "base/vector.h"

// A trunk with a leg and an arm, and after them any number of extra bones.
enum { HIPS, THIGH, FOOT, SPINE, CHEST, ARM, FIST, NECK, HEAD, PUPPET_BONES };
enum { PUPPET_MAX_NODES = 67, PUPPET_CLIPS = 4, PUPPET_KEYS = 4 };
#define PUPPET_DURATION 1.0f

typedef struct Motion {
    Transform start;
    vec3s velocity, spin, growth;
} Motion;

typedef struct PuppetKeys {
    float times[PUPPET_KEYS];
    float translations[PUPPET_KEYS][3], rotations[PUPPET_KEYS][4], scales[PUPPET_KEYS][3];
} PuppetKeys;

typedef struct Puppet {
    Model model;
    SkeletonDef def;
    Motion motions[PUPPET_CLIPS][PUPPET_MAX_NODES];
    uint8_t affinity[PUPPET_MAX_NODES];
    float weight[PUPPET_MAX_NODES];

    ModelNode nodes[PUPPET_MAX_NODES];
    ModelClip clips[PUPPET_CLIPS];
    ClipDef clip_defs[PUPPET_CLIPS];
    ModelChannel channels[PUPPET_CLIPS][PUPPET_MAX_NODES];
    PuppetKeys keys[PUPPET_CLIPS][PUPPET_MAX_NODES];
} Puppet;

// Release it with free. Every track has its own key times, and rotation keys have random signs.
Puppet *puppet_create(uint32_t node_count, uint64_t seed);
// Changes one bone's motion in one clip.
void puppet_set_motion(Puppet *puppet, uint32_t clip, uint32_t node, Motion motion);
// The closed form, which carries on beyond the clip's ends.
Transform motion_at(const Motion *motion, float time);
versors rotation_from_vector(vec3s vector);
