#include "tests/render/studio.h"

#include "base/memory.h"

#include <math.h>

int studio_open(void **state) {
    Studio *studio = NEW(Studio, 1);
    *state = studio;
    assert_non_null(studio);
    studio->canvas = canvas_open_offscreen(WIDTH, HEIGHT);
    assert_ok(studio->canvas);
    studio->renderer = renderer_create(studio->canvas);
    assert_ok(studio->renderer);
    return 0;
}

int studio_close(void **state) {
    Studio *studio = *state;
    renderer_destroy(studio->renderer);
    canvas_close(studio->canvas);
    free(studio->pixels);
    free(studio);
    return 0;
}

Studio *studio_reset(void **state) {
    Studio *studio = *state;
    stage_start(&studio->stage);
    renderer_forget_models(studio->renderer);
    studio->camera = (Camera){.yaw = (float)M_PI, .distance = 10, .floor = -100, .field_of_view = 0.8f};
    return studio;
}

void studio_draw(Studio *studio, InterpolatedSnapshot interpolated, const Overlay *overlay) {
    assert_ok(renderer_draw(studio->renderer, &interpolated, &studio->camera, overlay));
    free(studio->pixels);
    studio->pixels = canvas_read(studio->canvas);
    assert_ok(studio->pixels);
}

void studio_draw_stage(Studio *studio) {
    studio_draw(studio, interpolated_at(&studio->stage.snapshot), NULL);
}

const uint8_t *studio_pixel(const Studio *studio, float x, float y, float z) {
    const Camera *camera = &studio->camera;
    float depth = camera->distance - y * sinf(camera->pitch) - z * cosf(camera->pitch);
    float up = y * cosf(camera->pitch) - z * sinf(camera->pitch);
    float pixels_a_metre = HEIGHT / (2 * tanf(camera->field_of_view / 2) * depth);
    int column = (int)(WIDTH / 2.0f + x * pixels_a_metre);
    int row = (int)(HEIGHT / 2.0f - up * pixels_a_metre);
    assert_in_range(column, 0, WIDTH - 1);
    assert_in_range(row, 0, HEIGHT - 1);
    return &studio->pixels[3 * (row * WIDTH + column)];
}

int studio_brightness(const Studio *studio, float x, float y, float z) {
    const uint8_t *pixel = studio_pixel(studio, x, y, z);
    return pixel[0] + pixel[1] + pixel[2];
}

bool is_red(const uint8_t *pixel) {
    return pixel[0] > 2 * pixel[1] && pixel[0] > 2 * pixel[2];
}

bool is_green(const uint8_t *pixel) {
    return pixel[1] > 2 * pixel[0] && pixel[1] > 2 * pixel[2];
}
