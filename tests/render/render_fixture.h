// An off-screen renderer, and calls that read the colour drawn at a point of the world.
#pragma once

#include "render/renderer.h"
#include "tests/render/fake_snapshot.h"
#include "tests/support/testing.h"

enum { WIDTH = 321, HEIGHT = 200 }; // an odd width catches padded rows
static const uint32_t RED = 0xff0000ff, GREEN = 0x00ff00ff;

typedef struct RenderFixture {
    Canvas *canvas;
    Renderer *renderer;
    FakeSnapshot scene;
    Camera camera;
    uint8_t *pixels;
} RenderFixture;

// cmocka's group set-up and tear-down.
int fixture_open(void **state);
int fixture_close(void **state);
// Empties the scene, and looks level along -z at the origin from 10 m.
RenderFixture *fixture_reset(void **state);

void fixture_draw(RenderFixture *fixture, InterpolatedSnapshot interpolated, const Overlay *overlay);
void fixture_draw_scene(RenderFixture *fixture);
// Red, green and blue. The projection is computed independently of the renderer's.
const uint8_t *fixture_pixel(const RenderFixture *fixture, float x, float y, float z);
// The sum of the three.
int fixture_brightness(const RenderFixture *fixture, float x, float y, float z);
bool is_red(const uint8_t *pixel);
bool is_green(const uint8_t *pixel);
