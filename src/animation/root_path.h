// Root motion: the way over the ground that was taken out of a clip, for a mover to follow.
#pragma once

#include <stdint.h>

// In the character's frame as the move begins: x is to its left and z ahead. The turn follows the travel.
typedef struct RootMove {
    float x, z;
    float turn; // radians about up, to the left
} RootMove;

typedef struct RootKey {
    float time;    // seconds from the clip's start
    RootMove move; // since then, in the model's units
} RootKey;

typedef struct RootPath {
    RootKey *keys;
    uint32_t key_count; // 0 for a clip with no root motion
} RootPath;

// One for each of a skeleton's clips.
typedef struct RootPaths {
    RootPath *items;
    uint32_t count, capacity;
} RootPaths;

// The move from one time in a clip to another, passing its end `laps` times on the way.
RootMove root_paths_move(const RootPaths *paths, uint32_t clip, float from, float to, uint32_t laps);
