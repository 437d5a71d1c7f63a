#include "render/particle/shape_sheet.h"

#include "base/memory.h"

#include <math.h>

enum { CELL = 96, SIDE = SHEET_CELLS * CELL };
_Static_assert((int)KEEL_PARTICLE_CHIP == SHEET_CELLS, "the sheet has a row for each shape before chips");

static float ease(float from, float to, float value) {
    float part = fminf(fmaxf((value - from) / (to - from), 0), 1);
    return part * part * (3 - 2 * part);
}

static float lattice(uint32_t x, uint32_t y) {
    uint32_t bits = x * 0x9e3779b1U + y * 0x7feb352dU;
    bits = (bits ^ bits >> 15) * 0x85ebca6bU;
    return (float)((bits ^ bits >> 13) >> 16) / 32767.5f - 1;
}

// Three octaves of value noise, from about -1 to 1. Each variant reads its own region.
static float noise(float x, float y, uint32_t variant) {
    float sum = 0, strength = 0.65f;
    x += 16 + 23.4f * (float)variant, y += 16;
    for (int octave = 0; octave < 3; octave++, x *= 2.1f, y *= 2.1f, strength *= 0.5f) {
        uint32_t left = (uint32_t)x, top = (uint32_t)y;
        float u = ease(0, 1, x - (float)left), v = ease(0, 1, y - (float)top);
        sum += strength * ((1 - v) * ((1 - u) * lattice(left, top) + u * lattice(left + 1, top)) +
                           v * ((1 - u) * lattice(left, top + 1) + u * lattice(left + 1, top + 1)));
    }
    return sum;
}

// A teardrop that is widest near its foot, and sways and frays more towards its tip.
static float flame(float x, float y, uint32_t variant) {
    float height = (y + 1) / 2, lean = variant % 2 ? 1 : -1;
    x += height * (0.16f * lean * sinf(5.5f * height + (float)variant) + 0.3f * noise(2.2f * x, 1.4f * y, variant));
    float half_width = 2.15f * sqrtf(height) * powf(1 - height, 1.25f);
    return ease(0, 0.5f, half_width - fabsf(x)) * ease(0, 0.25f, height);
}

// The opacity at a point from -1 to 1, with y up. Sets the brightness.
static float opacity_at(keel_particle_shape shape, uint32_t variant, float x, float y, float *brightness) {
    float radius = sqrtf(x * x + y * y), inside = fmaxf(1 - radius * radius, 0);
    *brightness = 1;
    switch (shape) {
    case KEEL_PARTICLE_DISC:
        return ease(0.96f, 0.86f, radius);
    case KEEL_PARTICLE_PUFF: {
        float billow = noise(2.3f * x, 2.3f * y, variant);
        *brightness = fminf(0.9f + 0.14f * billow, 1);
        return ease(0.1f, 1.15f, inside * (0.9f + 0.55f * billow));
    }
    case KEEL_PARTICLE_FLAME:
        return flame(x, y, variant);
    default:
        return inside * inside * inside;
    }
}

bool shape_sheet_create(GfxTexture *texture, GfxFilter filter) {
    GfxColor *texels = NEW(GfxColor, (size_t)SIDE * SIDE);
    if (!texels) {
        return false;
    }
    for (uint32_t row = 0; row < SIDE; row++) {
        for (uint32_t column = 0; column < SIDE; column++) {
            float x = (float)(2 * (column % CELL) + 1) / CELL - 1, y = 1 - (float)(2 * (row % CELL) + 1) / CELL;
            float brightness, opacity = opacity_at(row / CELL, column / CELL, x, y, &brightness);
            // A clear border keeps a cell's edge, and its neighbours, from showing.
            opacity *= 255 * ease(0.99f, 0.95f, fmaxf(fabsf(x), fabsf(y)));
            uint8_t grey = (uint8_t)lroundf(opacity * brightness);
            texels[row * SIDE + column] = (GfxColor){grey, grey, grey, (uint8_t)lroundf(opacity)};
        }
    }
    *texture = gfx_texture_create((GfxTextureDef){SIDE, SIDE, GFX_RGBA8, filter, .mipmaps = 3, .pixels = texels});
    free(texels);
    return true;
}
