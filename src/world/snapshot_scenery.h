// A snapshot's props, lights, sky and camera. What these point to never changes, and lasts as long as the snapshot,
// even across a restore. Cache by serial, never by address: a serial is not used twice in a process.
#pragma once

#include "asset/model/model.h"
#include "keel/keel.h"

// What something rides on. All zero is nothing.
typedef struct SnapshotParent {
    uint32_t body;      // into the poses; 0 for none
    uint32_t character; // into the characters, plus 1; 0 for none
    uint32_t bone;      // a node of that character's model
    bool is_rigid;      // on an attachment: the frame is the bone's rigid_pose_of
} SnapshotParent;

// A model as some props show it: which of its meshes, in what colours, and with what shader.
typedef struct ModelVariant {
    uint64_t serial;
    const Model *model;
    uint64_t model_serial;      // shared by all variants of the model, so upload its meshes and images once
    const Affine *worlds;       // for each node: from its frame to the prop's, upright and in the rest pose
    const bool *hidden;         // for each mesh
    const uint32_t *tints;      // for each mesh: sRGB as 0xRRGGBBAA, on top of the prop's
    const char *shader;         // the path of a fragment shader, or NULL
    int32_t shader_material;    // the one material that it is for, or -1 for all
    float low[3], high[3];      // the AABB of the meshes that are not hidden, in the prop's frame
    const float *morph_weights; // for each of the model's morphs; NULL if all have their defaults
} ModelVariant;

static inline float variant_morph_weight(const ModelVariant *variant, uint32_t morph) {
    return variant->morph_weights ? variant->morph_weights[morph] : variant->model->morphs[morph].default_weight;
}

// A visible model instance. interpolated_prop gives its place in the world.
typedef struct SnapshotProp {
    const ModelVariant *variant;
    uint64_t id; // a snapshot's props are in the order of their ids' low halves
    SnapshotParent parent;
    Affine transform; // in the parent's frame. It may mirror, and scale unevenly
    uint32_t tint;    // sRGB as 0xRRGGBBAA
    bool casts_shadows;
    float parameters[KEEL_SHADER_PARAMETERS];
} SnapshotProp;

// A light that is on. interpolated_light gives it in the world.
typedef struct SnapshotLight {
    uint64_t id; // stays the same from tick to tick
    SnapshotParent parent;
    keel_light_type type;
    keel_vec3 position, direction;  // in the parent's frame; the second is a unit vector
    float color[3];                 // linear, from 0 to 1
    float intensity;                // candela
    float range;                    // m, above 0
    float inner_angle, outer_angle; // radians from the direction
    float flicker;                  // interpolated_light applies it to the intensity
    bool casts_shadows;
} SnapshotLight;

// An equirectangular picture. Its top row is straight up, and its middle looks along -z.
typedef struct SkyPicture {
    uint64_t serial;
    uint32_t width, height;
    const float *pixels; // linear red, green and blue, top row first; finite, and not negative
} SkyPicture;

typedef struct SnapshotSky {
    keel_sky settings;         // its size is 0 if there is none, and its `picture` is always NULL
    const SkyPicture *picture; // or NULL
} SnapshotSky;

typedef struct SnapshotCamera {
    keel_camera settings; // its size is 0 if there is none, and its own `parent` is always zeros
    SnapshotParent parent;
} SnapshotCamera;

// The sky in force.
static inline keel_sky snapshot_sky_settings(const SnapshotSky *sky) {
    return sky->settings.size ? sky->settings : KEEL_SKY_DEFAULTS;
}
