// The animator's own device tables.
//
// Bones are stored in rows: one row holds one component of every bone of a skeleton, padded to whole lane groups.
// So a group of eight bones is one load, and work-items of one bone each read neighbouring words.
#ifndef KERNELS_ANIMATION_TABLES_H
#define KERNELS_ANIMATION_TABLES_H

#include "kernels/animation/types.h"

#define KEY_ROWS 10  // translation, rotation and scale
#define FADE_ROWS 20 // an offset and its velocity, of nine each; the time left; the whole time

// A source's own flag, beside its slot's.
#define SOURCE_ADDS 256U

// Places in the baked table count lane groups, not floats.
typedef struct Skeleton {
    uint32_t node_count, group_count;
    uint32_t first_parent;
    uint32_t first_clip, clip_count;
    uint32_t affinities, weights, rest; // in the baked table: a row, a row and a key
    uint32_t neck, head;                // or NO_INDEX; a neck is an ancestor of the head
    uint32_t chest;                     // what a model-space action steadies, or NO_INDEX
    float up[3], forward[3];            // in model space
    float gaze[3];                      // forward, in the head's own space
} Skeleton;

typedef struct BakedClip {
    uint32_t keys; // in the baked table
    uint32_t first_time, key_count;
    uint32_t ends_differ, is_additive;
} BakedClip;

typedef struct Instance {
    uint32_t skeleton, first_joint, first_group;
    uint32_t is_removed;
} Instance;

// A moment in a clip, between two keys.
typedef struct Cursor {
    uint32_t clip; // among its skeleton's, or NO_INDEX
    float time;
    uint32_t key, next_key; // in the baked table
    float along;            // from 0 to 1
    float speed;            // of `along`, a second
} Cursor;

// A slot with its keys found. An unset one has no weight.
typedef struct Source {
    Cursor cursors[2];
    float mix, weight;
    uint32_t start, flags;
} Source;

// What an instance keeps between ticks, besides its bones' fades. It starts zeroed.
typedef struct Playback {
    Source now[LAYER_COUNT], before[LAYER_COUNT];
    float blend_times[LAYER_COUNT];
    uint32_t changed_layers; // a bit each, on this tick
    uint32_t has_played;
    uint32_t is_fading;         // whether any bone's fade must be read on this tick
    float fade_left;            // no bone's fade has longer to run
    float look_yaw, look_pitch; // radians that look-at adds to the pose
    // The turn that a model-space action adds to the chest, and the offset in it that dies away: as a fade's rotations.
    float steady_turn[3], steady_offset[3];
    float steady_left, steady_time;
} Playback;

#endif
