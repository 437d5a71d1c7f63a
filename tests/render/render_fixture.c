#include "tests/render/render_fixture.h"

#include "base/memory.h"

#include <math.h>

int fixture_open(void **state) {
    RenderFixture *fixture = NEW(RenderFixture, 1);
    *state = fixture;
    assert_non_null(fixture);
    fixture->canvas = canvas_open_offscreen(WIDTH, HEIGHT);
    assert_ok(fixture->canvas);
    fixture->renderer = renderer_create(fixture->canvas);
    assert_ok(fixture->renderer);
    return 0;
}

int fixture_close(void **state) {
    RenderFixture *fixture = *state;
    renderer_destroy(fixture->renderer);
    canvas_close(fixture->canvas);
    free(fixture->pixels);
    free(fixture);
    return 0;
}

RenderFixture *fixture_reset(void **state) {
    RenderFixture *fixture = *state;
    fake_snapshot_init(&fixture->scene);
    renderer_forget_models(fixture->renderer);
    fixture->camera = (Camera){.yaw = (float)M_PI, .distance = 10, .floor = -100, .field_of_view = 0.8f};
    return fixture;
}

void fixture_draw(RenderFixture *fixture, InterpolatedSnapshot interpolated, const Overlay *overlay) {
    assert_ok(renderer_draw(fixture->renderer, &interpolated, &fixture->camera, overlay));
    free(fixture->pixels);
    fixture->pixels = canvas_read(fixture->canvas);
    assert_ok(fixture->pixels);
}

void fixture_draw_scene(RenderFixture *fixture) {
    fixture_draw(fixture, interpolated_at(&fixture->scene.snapshot), NULL);
}

const uint8_t *fixture_pixel(const RenderFixture *fixture, float x, float y, float z) {
    const Camera *camera = &fixture->camera;
    float depth = camera->distance - y * sinf(camera->pitch) - z * cosf(camera->pitch);
    float up = y * cosf(camera->pitch) - z * sinf(camera->pitch);
    float pixels_a_metre = HEIGHT / (2 * tanf(camera->field_of_view / 2) * depth);
    int column = (int)(WIDTH / 2.0f + x * pixels_a_metre);
    int row = (int)(HEIGHT / 2.0f - up * pixels_a_metre);
    assert_in_range(column, 0, WIDTH - 1);
    assert_in_range(row, 0, HEIGHT - 1);
    return &fixture->pixels[3 * (row * WIDTH + column)];
}

int fixture_brightness(const RenderFixture *fixture, float x, float y, float z) {
    const uint8_t *pixel = fixture_pixel(fixture, x, y, z);
    return pixel[0] + pixel[1] + pixel[2];
}

bool is_red(const uint8_t *pixel) {
    return pixel[0] > 2 * pixel[1] && pixel[0] > 2 * pixel[2];
}

bool is_green(const uint8_t *pixel) {
    return pixel[1] > 2 * pixel[0] && pixel[1] > 2 * pixel[2];
}
