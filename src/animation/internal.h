// The animator's buffers, shared by its source files.
#pragma once

#include "animation/animator.h"
#include "base/memory.h"
#include "compute/program.h"
#include "kernels/animation/tables.h"

// A device array that only grows.
typedef struct Table {
    Buffer buffer;
    uint32_t count;
} Table;

struct Animator {
    Device *device;
    Program *program;
    ARRAY(Skeleton) skeletons;
    ARRAY(Instance) instances;
    uint32_t joint_count, group_count;

    // Shared by all of a skeleton's instances.
    Buffer skeleton_buffer;
    Table parents, clips, times;
    Table baked; // its items are lane groups of floats

    Buffer instance_buffer, controls, playbacks; // an instance each
    Buffer owners, fades;                        // a lane group of bones each: its instance, and FADE_ROWS of state
    Buffer joints;
};
