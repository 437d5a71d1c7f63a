// Root motion: the horizontal travel and yaw that baking extracts from a clip, for the mover to apply.
#pragma once

#include "base/memory.h"

// In the character's frame at the start of the motion: x is left and z is forward. The turn comes after the travel.
typedef struct RootMotion {
    float x, z;
    float turn; // radians about up, to the left
} RootMotion;

typedef struct RootKey {
    float time;      // seconds from the clip's start
    RootMotion move; // accumulated since the clip's start, in the model's units
} RootKey;

typedef struct RootMotionTrack {
    RootKey *keys;
    uint32_t key_count; // 0 for a clip with no root motion
} RootMotionTrack;

// One for each of a skeleton's clips.
typedef ARRAY(RootMotionTrack) RootMotionTracks;

// The motion from one time in a clip to another, wrapping past the clip's end `wraps` times in between.
RootMotion root_motion_between(const RootMotionTracks *paths, uint32_t clip, float from, float to, uint32_t wraps);
