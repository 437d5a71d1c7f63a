// Makes small images and atlases in the scratch folder. Colours are 0xRRGGBBAA.
#pragma once

#include "sprite/atlas.h"
#include "tests/support/testing.h"

Pixels art_blank(int width, int height, uint32_t color);
void art_fill(Pixels *picture, int left, int top, int width, int height, uint32_t color);
uint32_t art_color(const Pixels *picture, int x, int y);
// Frees the pixels, and returns the path.
const char *art_save(Pixels picture, const char *name);
Pixels art_load(const char *name);
Atlas *art_atlas(const char *text);
// Writes beast.atlas with an animation for each word, each of two frames of 8x8 pixels.
void art_beast(const char *words);
