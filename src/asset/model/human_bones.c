// Names the bones of a humanoid.
#include "asset/model/human_bones.h"

#include "asset/model/names.h"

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

HumanBone human_bone_named(const char *name) {
    HumanBone bone = 0;
    while (bone < HUMAN_BONE_COUNT && !names_match(human_bone_name(bone), name)) {
        bone++;
    }
    return bone;
}
