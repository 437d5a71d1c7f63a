// Names the bones of a humanoid.
#include "asset/model/human_bones.h"

#define FINGER(name, side) name "_1" side, name "_2" side, name "_3" side
#define SIDE(side)                                                                                                     \
    "shoulder" side, "upper_arm" side, "forearm" side, "hand" side, "thigh" side, "shin" side, "foot" side,            \
        "toe" side, FINGER("thumb", side), FINGER("index", side), FINGER("middle", side), FINGER("ring", side),        \
        FINGER("little", side)

const char *human_bone_name(HumanBone bone) {
    static const char *const names[HUMAN_BONE_COUNT] = {"hips", "spine",    "chest",   "neck",
                                                        "head", SIDE("_l"), SIDE("_r")};
    return names[bone];
}

HumanBone human_first_missing(const HumanMap *map, int from) {
    for (int bone = from; bone < HUMAN_BONE_COUNT; bone++) {
        int left = bone < HUMAN_SHOULDER + HUMAN_SIDE_BONES ? bone : bone - HUMAN_SIDE_BONES;
        if (map->nodes[bone] < 0 && (left == HUMAN_HIPS || left == HUMAN_UPPER_ARM || left == HUMAN_THIGH)) {
            return (HumanBone)bone;
        }
    }
    return HUMAN_BONE_COUNT;
}
