// Bloom: light from the brightest pixels spills over their neighbours.
#pragma once

#include "render/shader.h"

enum { BLOOM_LEVELS = 6 };

// Starts zeroed.
typedef struct Bloom {
    LitShader *extract; // it undoes the tone curve, which depends on the frame's features
    GfxProgram down, up, encode, copy;
    int first_divisor;
    GfxTarget resolved, levels[BLOOM_LEVELS];
    GfxTarget glow; // in 8 bits, which software stretches over the scene several times faster than floats
} Bloom;

bool bloom_init(Bloom *bloom, const Quality *quality);
void bloom_free(Bloom *bloom);
// Adds the glow to the scene, which stays the bound target. `strength` is from 0 to 1.
bool bloom_draw(Bloom *bloom, const GfxTarget *scene, float strength);
