// How far to see through a body that is in the way: between the eye and the player, or very near the eye.
#pragma once

#include "render/view.h"

enum { SIGHT_LINES = 3 };

typedef struct Sight {
    vec3s eye;
    float near;              // m; what is closer to the eye starts to fade
    uint32_t line_count;     // 0 with no player
    vec3s ends[SIGHT_LINES]; // just short of the player's knees, chest and head
    float margin;            // m; what is closer to a line starts to fade
    float spread;            // m between the lines' ends
} Sight;

Sight sight_make(const InterpolatedSnapshot *interpolated, const View *view);
// From 0 for unseen to 1 for solid. It changes smoothly as things move.
float sight_opacity(const Sight *sight, const InterpolatedSnapshot *interpolated, uint32_t index);
