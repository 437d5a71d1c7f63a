// An off-screen renderer, and ways to ask what colour a point of the world came out.
#pragma once

#include "render/renderer.h"
#include "tests/render/stage.h"
#include "tests/support/testing.h"

enum { WIDTH = 321, HEIGHT = 200 }; // an odd width catches padded rows
static const uint32_t RED = 0xff0000ff, GREEN = 0x00ff00ff;

typedef struct Studio {
    Canvas *canvas;
    Renderer *renderer;
    Stage stage;
    Camera camera;
    uint8_t *pixels;
} Studio;

// cmocka's group set-up and tear-down.
int studio_open(void **state);
int studio_close(void **state);
// Empties the stage, and looks level along -z at the origin from 10 m.
Studio *studio_reset(void **state);

void studio_draw(Studio *studio, InterpolatedSnapshot interpolated, const Overlay *overlay);
void studio_draw_stage(Studio *studio);
// Red, green and blue. The projection is worked out apart from the renderer's.
const uint8_t *studio_pixel(const Studio *studio, float x, float y, float z);
// The sum of the three.
int studio_brightness(const Studio *studio, float x, float y, float z);
bool is_red(const uint8_t *pixel);
bool is_green(const uint8_t *pixel);
