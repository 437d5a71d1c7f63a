// Retargets clips from one humanoid to another.
#pragma once

#include "asset/humanoid/fit.h"

// The model that gets the clips, and how it stands in its own space.
typedef struct RetargetTarget {
    Model *model;
    const HumanMap *map;
    const bool *hidden; // per mesh
    versors rotation;   // turns it so that y is up and it faces +z
    vec3s origin;       // the point of the floor under it, after that rotation
} RetargetTarget;

typedef struct RetargetRequest {
    int32_t clip; // the source's
    FitStyle style;
} RetargetRequest;

// Fills the channels and the duration of one empty clip for each request. The result is cached on disk.
bool retarget_clips(const RetargetTarget *target, const Model *source, const HumanMap *source_map,
                    const RetargetRequest *requests, uint32_t count, ModelClip *clips);
