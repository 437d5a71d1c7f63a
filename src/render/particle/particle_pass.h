// Draws every particle but chips, as quads that face the camera, from the furthest to the nearest.
#pragma once

#include "base/memory.h"
#include "render/shader.h"
#include "render/view.h"

typedef struct ParticleQuad {
    float position[3];
    float softness;   // m over which it fades out in front of a solid
    float axes[2][2]; // m along the picture's right and up, to the middles of its right and top sides
    float region[4];  // of its texture: left, top, width and height
    float glow, additive;
    GfxColor color;
} ParticleQuad;

typedef struct PictureTexture {
    uint64_t key;
    GfxTexture texture;
    uint32_t unused_frames;
} PictureTexture;

// How a quad is sorted and batched.
typedef struct QuadOrder {
    float depth, group_depth;
    GfxTexture texture;
} QuadOrder;

// Starts zeroed, and builds its shader when it first has a particle.
typedef struct ParticlePass {
    LitShader *shader;
    GfxTexture sheet;
    GfxBuffer buffer;
    GfxTarget depth;
    ARRAY(PictureTexture) pictures;
    ARRAY(ParticleQuad) quads, sorted;
    ARRAY(QuadOrder) orders;
    ARRAY(uint64_t) keys;
} ParticlePass;

bool particle_pass_load(ParticlePass *pass, const Quality *quality);
void particle_pass_free(ParticlePass *pass);
// After the solids and the water.
bool particle_pass_draw(ParticlePass *pass, const InterpolatedSnapshot *interpolated, const View *view,
                        const Quality *quality, const GfxTarget *scene);
