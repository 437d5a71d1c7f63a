#include "render/noise.h"

#include "base/memory.h"

#include <math.h>

enum { SIDE = 256, CHANNELS = 4 };

// A hash of a lattice point, from -1 to 1.
static float lattice(uint32_t x, uint32_t y, uint32_t seed) {
    uint32_t hash = x * 0x8da6b343U + y * 0xd8163841U + seed * 0xcb1ab31fU;
    hash = (hash ^ hash >> 15) * 0x2c1b3c6dU;
    hash = (hash ^ hash >> 12) * 0x297a2d39U;
    return (float)(hash >> 16) / 32767.5f - 1;
}

// Gradient noise with `cells` cells along the side, from about -0.7 to 0.7.
static float octave(uint32_t x, uint32_t y, uint32_t cells, uint32_t seed) {
    uint32_t cell = SIDE / cells;
    float u = ((float)(x % cell) + 0.5f) / (float)cell, v = ((float)(y % cell) + 0.5f) / (float)cell, sum = 0;
    for (uint32_t corner = 0; corner < 4; corner++) {
        uint32_t right = corner & 1, up = corner >> 1, at_x = (x / cell + right) % cells,
                 at_y = (y / cell + up) % cells;
        float du = u - (float)right, dv = v - (float)up;
        float weight = (1 - du * du * (3 - 2 * fabsf(du))) * (1 - dv * dv * (3 - 2 * fabsf(dv)));
        sum += weight * (lattice(at_x, at_y, seed) * du + lattice(at_x, at_y, seed + 99) * dv);
    }
    return sum;
}

// Red and green hold every octave, blue only the finest, and alpha the finest three.
static uint8_t texel(uint32_t x, uint32_t y, uint32_t channel) {
    static const uint32_t coarsest[CHANNELS] = {4, 4, 64, 16};
    float sum = 0, strength = 0.8f;
    for (uint32_t cells = coarsest[channel]; cells <= SIDE / 4; cells *= 2, strength *= 0.55f) {
        sum += strength * octave(x, y, cells, cells + channel);
    }
    return (uint8_t)(255 * fminf(fmaxf(0.5f + sum, 0), 1));
}

bool noise_create(GfxTexture *texture) {
    uint8_t *texels = NEW(uint8_t, (size_t)SIDE * SIDE * CHANNELS);
    if (!texels) {
        return false;
    }
    for (uint32_t i = 0; i < SIDE * SIDE * CHANNELS; i++) {
        texels[i] = texel(i / CHANNELS % SIDE, i / CHANNELS / SIDE, i % CHANNELS);
    }
    // Mipmaps are slow in software, so shaders fade out detail that is too fine to see instead.
    *texture =
        gfx_texture_create((GfxTextureDef){SIDE, SIDE, GFX_RGBA8, GFX_LINEAR, .repeats = true, .pixels = texels});
    free(texels);
    return true;
}
