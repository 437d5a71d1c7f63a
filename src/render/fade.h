// Fades dynamic bodies that block the view: those between the eye and the player, or very near the eye.
#pragma once

#include "render/view.h"

enum { SIGHT_LINE_COUNT = 3 };

typedef struct SightLines {
    vec3s eye;
    float near;                   // m; a shape closer than this to the eye starts to fade
    uint32_t line_count;          // 0 with no player
    vec3s ends[SIGHT_LINE_COUNT]; // just short of the player's knees, chest and head
    float margin;                 // m; a shape closer than this to a line starts to fade
    float spread;                 // m between the lines' ends
} SightLines;

SightLines sight_lines_make(const InterpolatedSnapshot *interpolated, const View *view);
// From 0, invisible, to 1, opaque. It is continuous as things move.
float fade_opacity(const SightLines *sight, const InterpolatedSnapshot *interpolated, uint32_t index);
