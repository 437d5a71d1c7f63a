// Root motion: the horizontal travel and yaw that baking extracts from a clip, for the mover to apply.
#pragma once

#include "base/memory.h"

// In the character's frame at the start of the motion: x is left and z is forward. The turn comes after the travel.
typedef struct RootMove {
    float x, z;
    float turn; // radians about up, to the left
} RootMove;

typedef struct RootKey {
    float time;    // seconds from the clip's start
    RootMove move; // accumulated since the clip's start, in the model's units
} RootKey;

typedef struct RootPath {
    RootKey *keys;
    uint32_t key_count; // 0 for a clip with no root motion
} RootPath;

// One for each of a skeleton's clips.
typedef ARRAY(RootPath) RootPaths;

// The motion from one time in a clip to another, wrapping past the clip's end `wraps` times in between.
RootMove root_paths_move(const RootPaths *paths, uint32_t clip, float from, float to, uint32_t wraps);
