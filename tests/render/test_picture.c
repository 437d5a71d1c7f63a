#include "base/memory.h"
#include "render/view.h"
#include "tests/render/studio.h"

#include <stb_image.h>
#include <string.h>

static void an_empty_snapshot_is_sky(void **state) {
    Studio *studio = studio_reset(state);
    Snapshot empty = {0};
    studio->camera = camera_start(&empty);
    studio->camera.pitch = 0;
    studio_draw(studio, interpolated_at(&empty), &(Overlay){.layers = true});
    const uint8_t *horizon = &studio->pixels[3 * WIDTH * (HEIGHT / 2)];
    int clear = 0; // pixels along the top that are blue, and darker than the horizon; clouds cover the rest
    for (int column = 0; column < WIDTH; column++) {
        const uint8_t *top = &studio->pixels[3 * column];
        clear += top[2] > top[0] + 50 && horizon[0] > top[0] + 30;
    }
    assert_in_range(clear, WIDTH / 4, WIDTH - 1);
}

static void a_box_is_where_the_projection_says(void **state) {
    Studio *studio = studio_reset(state);
    SnapshotShape plate = {.kind = DRAW_BOX, .color = RED, .half_size = {1.5f, 0.5f, 0.01f}};
    Pose *pose = stage_add(&studio->stage, plate, (keel_vec3){2, 1, 0});
    pose->rotation[2] = sinf(0.3f);
    pose->rotation[3] = cosf(0.3f);
    studio_draw_stage(studio);
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        float u = random_between(&seed, -2, 2);
        float v = random_between(&seed, -1, 1);
        float outside = fmaxf(fabsf(u) - 1.5f, fabsf(v) - 0.5f);
        const uint8_t *pixel =
            studio_pixel(studio, 2 + u * cosf(0.6f) - v * sinf(0.6f), 1 + u * sinf(0.6f) + v * cosf(0.6f), 0);
        assert_true(fabsf(outside) < 0.08f || is_red(pixel) == (outside < 0));
    }
}

static void round_shapes_have_their_outlines(void **state) {
    Studio *studio = studio_reset(state);
    studio->camera.distance = 40; // from afar an outline is the shape's cross-section
    studio->camera.field_of_view = 0.2f;
    stage_add(&studio->stage, (SnapshotShape){.kind = DRAW_SPHERE, .color = RED, .radius = 2}, (keel_vec3){-3, 0, 0});
    stage_add(&studio->stage, (SnapshotShape){.kind = DRAW_CAPSULE, .color = GREEN, .half_size = {0, 2}, .radius = 1},
              (keel_vec3){3, 0, 0});
    studio_draw_stage(studio);
    assert_true(is_red(studio_pixel(studio, -3 + 1.2f, 1.2f, 0)));
    assert_false(is_red(studio_pixel(studio, -3 + 1.55f, 1.55f, 0)));
    assert_true(is_green(studio_pixel(studio, 3.55f, -2.55f, 0)));
    assert_false(is_green(studio_pixel(studio, 3.85f, -2.85f, 0)));
    assert_false(is_green(studio_pixel(studio, 4.15f, 0, 0)));
}

static void a_plain_dynamic_box_is_wooden(void **state) {
    Studio *studio = studio_reset(state);
    stage_add(&studio->stage, cube(4, 0), (keel_vec3){0, 0, -2});
    studio_draw_stage(studio);
    const uint8_t *plank = studio_pixel(studio, 0.75f, 0, 0);
    assert_true(plank[0] > plank[1] && plank[1] > plank[2] + 10);
    assert_true(studio_pixel(studio, 1.75f, 0, 0)[0] < plank[0] - 10); // the frame
}

// A floor is darker just where a ball hides the sun from it, and elsewhere as bright as if it stood alone.
static void a_shadow_is_where_the_sun_says(void **state) {
    Studio *studio = studio_reset(state);
    studio->camera.pitch = 1.2f;
    stage_add_floor(&studio->stage);
    studio_draw_stage(studio);
    uint8_t *alone = studio->pixels;
    studio->pixels = NULL;
    vec3s sun = view_sun_direction();
    vec3s ball = glms_vec3_scale(sun, 20); // out of the camera's sight
    stage_add(&studio->stage, (SnapshotShape){.kind = DRAW_SPHERE, .radius = 1.5f}, keel_vec3_load(ball.raw));
    studio_draw_stage(studio);
    uint64_t seed = 2;
    for (int i = 0; i < 2000; i++) {
        vec3s point = {{random_between(&seed, -3, 3), 0, random_between(&seed, -3, 3)}};
        float outside = glms_vec3_norm(glms_vec3_cross(point, sun)) - 1.5f;
        const uint8_t *pixel = studio_pixel(studio, point.x, 0, point.z);
        int unshaded = alone[pixel - studio->pixels];
        assert_in_range(unshaded, 145, 190); // acne would darken it
        if (fabsf(outside) > 0.2f) {
            assert_between(unshaded - pixel[0], outside < 0 ? 40 : -1, outside < 0 ? 120 : 1);
        }
    }
    free(alone);
}

static void a_shadow_touches_its_caster(void **state) {
    Studio *studio = studio_reset(state);
    studio->camera.pitch = 1.2f;
    studio->camera.distance = 2;
    stage_add_floor(&studio->stage);
    stage_add(&studio->stage, cube(0.5f, RED), (keel_vec3){0.25f, 0.25f, -0.25f});
    assert_true(view_sun_direction().x > 0 && view_sun_direction().z < 0);
    studio_draw_stage(studio);
    assert_in_range(studio_pixel(studio, -0.02f, 0, -0.2f)[0], 60, 115);
}

static void halfway_between_ticks_is_halfway_there(void **state) {
    Studio *studio = studio_reset(state);
    Stage before;
    stage_start(&before);
    stage_add(&before, cube(1, RED), (keel_vec3){-4, 0, 0});
    stage_add(&studio->stage, cube(1, RED), (keel_vec3){2, 0, 0});
    stage_add(&studio->stage, cube(1, GREEN), (keel_vec3){2, 2, 0});
    studio_draw(studio, (InterpolatedSnapshot){&before.snapshot, &studio->stage.snapshot, 0.5f}, NULL);
    assert_true(is_red(studio_pixel(studio, -1, 0, 0)));
    assert_false(is_red(studio_pixel(studio, -4, 0, 0)));
    assert_false(is_red(studio_pixel(studio, 2, 0, 0)));
    assert_true(is_green(studio_pixel(studio, 2, 2, 0)));
}

// Warm pixels, as keys and states are; the sky and the panels are cold.
static int count_ink(const Studio *studio, int first_row, int end_row) {
    int count = 0;
    for (int i = first_row * WIDTH; i < end_row * WIDTH; i++) {
        count += studio->pixels[3 * i] > studio->pixels[3 * i + 2] + 30;
    }
    return count;
}

static void text_shows_the_controls_and_layers(void **state) {
    Studio *studio = studio_reset(state);
    stage_add_player(&studio->stage, NULL, (keel_vec3){0});
    InterpolatedSnapshot interpolated = interpolated_at(&studio->stage.snapshot);
    studio_draw(studio, interpolated, &(Overlay){.layers = true, .status = "\xe6\x97\xa5 \xf0\x9f\n\xff\n"});
    assert_int_equal(count_ink(studio, 0, HEIGHT), 0);
    studio_draw(studio, interpolated, &(Overlay){.controls = true});
    assert_in_range(count_ink(studio, HEIGHT / 2, HEIGHT), 300, 3000);

    studio->stage.character.state.layers[KEEL_LAYER_ACTION] = "punch";
    studio_draw(studio, interpolated, &(Overlay){.layers = true});
    int once = count_ink(studio, 0, HEIGHT / 2);
    assert_in_range(once, 50, 400);
    studio->stage.character.state.layers[KEEL_LAYER_IDLE] = "punch";
    studio_draw(studio, interpolated, &(Overlay){.layers = true});
    assert_near(count_ink(studio, 0, HEIGHT / 2), 2 * once, 0.2 * once);
}

static void a_saved_picture_is_the_frame(void **state) {
    Studio *studio = studio_reset(state);
    stage_add(&studio->stage, cube(1, 0), (keel_vec3){1, 2, 0});
    studio_draw_stage(studio);
    const char *path = scratch_path("frame.png");
    assert_ok(canvas_save_png(studio->canvas, path));
    int width = 0;
    int height = 0;
    uint8_t *saved = stbi_load(path, &width, &height, NULL, 3);
    assert_int_equal(width, WIDTH);
    assert_int_equal(height, HEIGHT);
    assert_memory_equal(saved, studio->pixels, 3 * WIDTH * HEIGHT);
    stbi_image_free(saved);

    assert_false(canvas_save_png(studio->canvas, scratch_path("missing/frame.png")));
    assert_contains(keel_last_error(), "missing/frame.png");
}

// The area and the middle of what is red, in the pixels of a picture of the usual size.
static void measure_red(const uint8_t *pixels, int times, double measures[3]) {
    double count = 0, x = 0, y = 0;
    for (int row = 0; row < times * HEIGHT; row++) {
        for (int column = 0; column < times * WIDTH; column++, pixels += 3) {
            if (is_red(pixels)) {
                count++, x += column + 0.5, y += row + 0.5;
            }
        }
    }
    measures[0] = count / times / times, measures[1] = x / count / times, measures[2] = y / count / times;
}

// Under low quality the scene is then drawn smaller, and stretched.
static void a_large_picture_has_a_box_in_the_same_place(void **state) {
    enum { TIMES = 5 };
    Studio *studio = studio_reset(state);
    stage_add(&studio->stage, cube(1, RED), (keel_vec3){3, 2, 0});
    studio_draw_stage(studio);
    double small[3], large[3];
    measure_red(studio->pixels, 1, small);
    renderer_destroy(studio->renderer);
    canvas_close(studio->canvas);
    assert_ok((studio->canvas = canvas_open_offscreen(TIMES * WIDTH, TIMES * HEIGHT)) &&
              (studio->renderer = renderer_create(studio->canvas)));
    studio_draw_stage(studio);
    measure_red(studio->pixels, TIMES, large);
    assert_true(small[0] > 0 && fabs(sqrt(large[0]) - sqrt(small[0])) < 1.5);
    assert_true(fabs(large[1] - small[1]) < 1 && fabs(large[2] - small[2]) < 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_snapshot_is_sky),
        cmocka_unit_test(a_box_is_where_the_projection_says),
        cmocka_unit_test(round_shapes_have_their_outlines),
        cmocka_unit_test(a_plain_dynamic_box_is_wooden),
        cmocka_unit_test(a_shadow_is_where_the_sun_says),
        cmocka_unit_test(a_shadow_touches_its_caster),
        cmocka_unit_test(halfway_between_ticks_is_halfway_there),
        cmocka_unit_test(text_shows_the_controls_and_layers),
        cmocka_unit_test(a_saved_picture_is_the_frame),
        cmocka_unit_test(a_large_picture_has_a_box_in_the_same_place), // last: it changes the canvas
    };
    return cmocka_run_group_tests(tests, studio_open, studio_close);
}
