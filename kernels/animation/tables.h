// The animator's private device tables.
//
// Bone data is a structure of arrays: a row holds one component of every bone of a skeleton, padded to whole lane
// groups. So eight bones are one SIMD load on a CPU, and the reads of one work-item per bone coalesce on a GPU.
#ifndef KERNELS_ANIMATION_TABLES_H
#define KERNELS_ANIMATION_TABLES_H

#include "kernels/animation/types.h"

#define KEY_ROWS 10  // the floats of a BonePose: translation, rotation and scale
#define FADE_ROWS 20 // the floats of a Fade: an offset and its velocity, nine each; the time left; the duration

// Caps a fade's angular velocity times its duration, which limits the overshoot to about 55 degrees.
#define MAX_SWING 3.0f
// The same for a morph's weight, which then overshoots by 0.25 at most.
#define MAX_MORPH_SWING 3.0f

// Source.flags has this besides the SLOT_ flags.
#define SOURCE_ADDITIVE 256U

#define LOCOMOTION_LAYER 1
#define ACTION_LAYER 2
// A list of sources has one for each layer, and then the locomotion layer's side clips.
#define SIDE_SOURCE LAYER_COUNT
#define SOURCE_COUNT (LAYER_COUNT + 1)

// The bones that warping and aiming turn. Any may be NO_INDEX.
typedef struct Trunk {
    uint32_t top, spine_count;   // the spine is `top` and its ancestors, so many bones in all
    uint32_t neck, arms[2];      // descendants of `top`
    uint32_t thighs[4], feet[4]; // only those feet that are not descendants of their thighs
    float forward[3];            // in the space of `top`
    float nearest_target;        // from `top`, in the model's units: a nearer one is taken to be this far
} Trunk;

// Indices into the baked table count lane groups, not floats.
typedef struct Skeleton {
    uint32_t node_count, group_count;
    uint32_t first_parent;
    uint32_t first_clip, clip_count;
    uint32_t affinities, weights, rest; // indices into the baked table: a row, a row and a key
    uint32_t neck, head;                // or NO_INDEX; a neck is an ancestor of the head
    uint32_t chest;                     // the bone that a model-space action holds, or NO_INDEX
    float up[3], forward[3];            // in model space
    float gaze[3];                      // forward, in the head's own space
    Trunk trunk;
} Skeleton;

typedef struct BakedClip {
    uint32_t keys;                  // in the baked table
    uint32_t first_time, key_count; // in the table of times, where its morphs' weights follow, key by key
    uint32_t ends_differ, is_additive;
} BakedClip;

typedef struct Instance {
    uint32_t skeleton, first_bone, first_group;
} Instance;

// A time in a clip, and the two keys around it.
typedef struct Cursor {
    uint32_t clip; // among its skeleton's, or NO_INDEX
    float time;
    uint32_t key, next_key; // in the baked table
    float alpha;            // from 0 at `key` to 1 at `next_key`
    float speed;            // of `alpha`, per second
} Cursor;

// A LayerSlot with its keys looked up. An unset slot has a weight of 0.
typedef struct Source {
    Cursor cursors[2];
    float mix, weight;
    uint32_t start, flags;
} Source;

// A value that follows its goal at a limited speed and acceleration.
typedef struct Pursuit {
    float value[3], velocity[3];
} Pursuit;

typedef struct Ramp {
    float value;     // from 0 to 1
    float direction; // from -1 to 1
} Ramp;

// Each part follows its goal at a limited rate, so that no change of target or weapon is a pop.
typedef struct AimState {
    Ramp weight;
    float correction[3]; // the pivot's rotation, as an MRP
    // The rest is touched only while those two are not zero.
    float goal[3];  // the target's yaw and pitch, and Trunk.nearest_target over its distance
    Pursuit angles; // of that goal
    Pursuit bias;   // by which the pose misses straight ahead: a yaw, a pitch of the spine and one of the arms
    Ramp hold;      // how far the pivot points the ray
    uint32_t pivot, ray_bone;
    float ray_origin[3], ray_direction[3]; // in that bone's own space
} AimState;

// An instance's state between ticks, apart from its bones' fades. It starts zeroed.
typedef struct Playback {
    Source now[SOURCE_COUNT], before[SOURCE_COUNT];
    float blend_times[LAYER_COUNT];
    uint32_t changed_layers; // a bit for each layer that starts a fade on this tick
    uint32_t has_played;
    uint32_t is_fading;         // whether any bone's fade must be read on this tick
    float fade_left;            // an upper bound on the time left in any bone's fade
    float look_yaw, look_pitch; // radians that look-at adds to the pose
    // The rotation that a model-space action adds to the chest, and its fading offset, as MRPs (see matrix.cl).
    float chest_rotation[3], chest_offset[3];
    float chest_fade_left, chest_fade_time;
    AimState aim;
} Playback;

typedef struct MorphFade {
    float offset, velocity;
    float left, time; // seconds
} MorphFade;

// One morph of one instance. A free row is all zeros.
typedef struct Morph {
    uint32_t instance;
    uint32_t index, count; // among its model's morphs
    float rest;
    uint32_t affinity; // this and the next are those of the bone that carries it
    float bone_weight;
    MorphFade fade;
} Morph;

#endif
