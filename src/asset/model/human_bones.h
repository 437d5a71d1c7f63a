// The bones of a humanoid, whatever a model calls them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { HUMAN_LEFT, HUMAN_RIGHT, HUMAN_FINGERS = 5, HUMAN_FINGER_BONES = 3 };

// Those from the shoulder on are the left side's: see human_sided.
typedef enum HumanBone {
    HUMAN_HIPS,
    HUMAN_SPINE, // the first bone above the hips; any number may lie between it and the chest
    HUMAN_CHEST, // the bone that carries the arms
    HUMAN_NECK,
    HUMAN_HEAD,
    HUMAN_SHOULDER, // the clavicle
    HUMAN_UPPER_ARM,
    HUMAN_FOREARM,
    HUMAN_HAND,
    HUMAN_THIGH,
    HUMAN_SHIN,
    HUMAN_FOOT,
    HUMAN_TOE,
    HUMAN_THUMB, // three bones for each finger, from the thumb to the little finger
    HUMAN_SIDE_BONES = HUMAN_THUMB + HUMAN_FINGERS * HUMAN_FINGER_BONES - HUMAN_SHOULDER,
    HUMAN_BONE_COUNT = HUMAN_SHOULDER + 2 * HUMAN_SIDE_BONES
} HumanBone;

// A humanoid has hips, thighs and upper arms. Any other bone may be missing.
typedef struct HumanMap {
    bool is_humanoid;                // if not, `nodes` means nothing
    int32_t nodes[HUMAN_BONE_COUNT]; // or -1
} HumanMap;

static inline HumanBone human_sided(int left_bone, int side) {
    return (HumanBone)(left_bone + side * HUMAN_SIDE_BONES);
}

// The model's node for a bone, or -1.
static inline int32_t human_node(const HumanMap *map, HumanBone bone) {
    return map->is_humanoid ? map->nodes[bone] : -1;
}

// The node of a humanoid's hand, or else of that arm's last bone.
static inline int32_t human_arm_end(const HumanMap *map, int side) {
    const int32_t *hand = &map->nodes[human_sided(HUMAN_HAND, side)];
    return hand[0] >= 0 ? hand[0] : hand[-1] >= 0 ? hand[-1] : hand[-2];
}

// As the hero and character files spell it: "hips", "hand_r", "index_1_l".
const char *human_bone_name(HumanBone bone);
// The first essential bone from `from` on that the map lacks, or HUMAN_BONE_COUNT.
HumanBone human_first_missing(const HumanMap *map, int from);
