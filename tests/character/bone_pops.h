// Watches every bone of a character for pops.
#pragma once

#include "tests/animation/stage.h"
#include "tests/character/bones.h"

// Call it after each tick, with the same watches.
static inline void assert_no_bone_pops(keel_world *world, keel_character character, PopWatch watches[MAX_BONES],
                                       int tick) {
    static Bones bones;
    keel_figure figure = keel_character_figure(world, character);
    read_bones(world, figure, &bones);
    for (uint32_t bone = 0; bone < bones.count; bone++) {
        PopWatch *seen = &watches[bone];
        if (pop_watch_sees(seen, origin_of(&bones.matrices[bone]))) {
            fail_msg("%s of character %u pops at tick %d, with steps of %g and %g m",
                     keel_figure_joint_name(world, figure, bone), (uint32_t)character.id, tick, seen->steps[0],
                     seen->steps[1]);
        }
    }
}
