// Validates props, attachments, lights, skies and cameras, but for what only a world can tell: their parents and their
// files.
#pragma once

#include "keel/keel.h"

// What keel_prop_set_part sets.
typedef struct PartSetting {
    const char *name;
    uint32_t visible, tint;
} PartSetting;

// What keel_prop_set_morph sets.
typedef struct MorphSetting {
    const char *name;
    float weight;
} MorphSetting;

#define LARGEST_MORPH_WEIGHT 1e3F

// Checks a prop's position, rotation and scale.
bool prop_transform_check(const keel_prop_def *def);
bool prop_def_check(const keel_prop_def *def);
bool attachment_def_check(const keel_attachment_def *def);
bool light_def_check(const keel_light_def *def);
bool sky_check(const keel_sky *sky);
bool camera_check(const keel_camera *camera);
