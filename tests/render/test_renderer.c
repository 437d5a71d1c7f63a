// Whole frames: the sky, projection, shadows, text and saved pictures.
#include "base/memory.h"
#include "render/view.h"
#include "tests/render/render_fixture.h"

#include <stb_image.h>
#include <string.h>

static void an_empty_snapshot_is_sky(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    Snapshot empty = {0};
    fixture->camera = camera_start(&empty);
    fixture->camera.pitch = 0;
    fixture_draw(fixture, interpolated_at(&empty), &(Overlay){.layers = true});
    const uint8_t *horizon = &fixture->pixels[3 * WIDTH * (HEIGHT / 2)];
    int clear = 0; // pixels along the top that are blue, and darker than the horizon; clouds cover the rest
    for (int column = 0; column < WIDTH; column++) {
        const uint8_t *top = &fixture->pixels[3 * column];
        clear += top[2] > top[0] + 50 && horizon[0] > top[0] + 30;
    }
    assert_in_range(clear, WIDTH / 4, WIDTH - 1);
}

static void a_box_is_where_the_projection_says(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    SnapshotShape plate = {.kind = DRAW_BOX, .color = RED, .half_size = {1.5f, 0.5f, 0.01f}};
    Pose *pose = fake_add_shape(&fixture->scene, plate, (keel_vec3){2, 1, 0});
    pose->rotation[2] = sinf(0.3f);
    pose->rotation[3] = cosf(0.3f);
    fixture_draw_scene(fixture);
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        float u = random_between(&seed, -2, 2);
        float v = random_between(&seed, -1, 1);
        float outside = fmaxf(fabsf(u) - 1.5f, fabsf(v) - 0.5f);
        const uint8_t *pixel =
            fixture_pixel(fixture, 2 + u * cosf(0.6f) - v * sinf(0.6f), 1 + u * sinf(0.6f) + v * cosf(0.6f), 0);
        assert_true(fabsf(outside) < 0.08f || is_red(pixel) == (outside < 0));
    }
}

static void round_shapes_have_their_outlines(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    fixture->camera.distance = 40; // from afar an outline is the shape's cross-section
    fixture->camera.field_of_view = 0.2f;
    fake_add_shape(&fixture->scene, (SnapshotShape){.kind = DRAW_SPHERE, .color = RED, .radius = 2},
                   (keel_vec3){-3, 0, 0});
    fake_add_shape(&fixture->scene,
                   (SnapshotShape){.kind = DRAW_CAPSULE, .color = GREEN, .half_size = {0, 2}, .radius = 1},
                   (keel_vec3){3, 0, 0});
    fixture_draw_scene(fixture);
    assert_true(is_red(fixture_pixel(fixture, -3 + 1.2f, 1.2f, 0)));
    assert_false(is_red(fixture_pixel(fixture, -3 + 1.55f, 1.55f, 0)));
    assert_true(is_green(fixture_pixel(fixture, 3.55f, -2.55f, 0)));
    assert_false(is_green(fixture_pixel(fixture, 3.85f, -2.85f, 0)));
    assert_false(is_green(fixture_pixel(fixture, 4.15f, 0, 0)));
}

static void a_plain_dynamic_box_is_wooden(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    fake_add_shape(&fixture->scene, cube(4, 0), (keel_vec3){0, 0, -2});
    fixture_draw_scene(fixture);
    const uint8_t *plank = fixture_pixel(fixture, 0.75f, 0, 0);
    assert_true(plank[0] > plank[1] && plank[1] > plank[2] + 10);
    assert_true(fixture_pixel(fixture, 1.75f, 0, 0)[0] < plank[0] - 10); // the frame
}

// A floor is darker just where a ball hides the sun from it, and elsewhere as bright as if it stood alone.
static void a_shadow_is_where_the_sun_says(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    fixture->camera.pitch = 1.2f;
    fake_add_floor(&fixture->scene);
    fixture_draw_scene(fixture);
    uint8_t *alone = fixture->pixels;
    fixture->pixels = NULL;
    vec3s sun = view_sun_direction();
    vec3s ball = glms_vec3_scale(sun, 20); // out of the camera's sight
    fake_add_shape(&fixture->scene, (SnapshotShape){.kind = DRAW_SPHERE, .radius = 1.5f}, keel_vec3_load(ball.raw));
    fixture_draw_scene(fixture);
    uint64_t seed = 2;
    for (int i = 0; i < 2000; i++) {
        vec3s point = {{random_between(&seed, -3, 3), 0, random_between(&seed, -3, 3)}};
        float outside = glms_vec3_norm(glms_vec3_cross(point, sun)) - 1.5f;
        const uint8_t *pixel = fixture_pixel(fixture, point.x, 0, point.z);
        int unshaded = alone[pixel - fixture->pixels];
        assert_in_range(unshaded, 145, 190); // acne would darken it
        if (fabsf(outside) > 0.2f) {
            assert_between(unshaded - pixel[0], outside < 0 ? 40 : -1, outside < 0 ? 120 : 1);
        }
    }
    free(alone);
}

static void a_shadow_touches_its_caster(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    fixture->camera.pitch = 1.2f;
    fixture->camera.distance = 2;
    fake_add_floor(&fixture->scene);
    fake_add_shape(&fixture->scene, cube(0.5f, RED), (keel_vec3){0.25f, 0.25f, -0.25f});
    assert_true(view_sun_direction().x > 0 && view_sun_direction().z < 0);
    fixture_draw_scene(fixture);
    assert_in_range(fixture_pixel(fixture, -0.02f, 0, -0.2f)[0], 60, 115);
}

static void halfway_between_ticks_is_halfway_there(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    FakeSnapshot before;
    fake_snapshot_init(&before);
    fake_add_shape(&before, cube(1, RED), (keel_vec3){-4, 0, 0});
    fake_add_shape(&fixture->scene, cube(1, RED), (keel_vec3){2, 0, 0});
    fake_add_shape(&fixture->scene, cube(1, GREEN), (keel_vec3){2, 2, 0});
    fixture_draw(fixture, (InterpolatedSnapshot){&before.snapshot, &fixture->scene.snapshot, 0.5f}, NULL);
    assert_true(is_red(fixture_pixel(fixture, -1, 0, 0)));
    assert_false(is_red(fixture_pixel(fixture, -4, 0, 0)));
    assert_false(is_red(fixture_pixel(fixture, 2, 0, 0)));
    assert_true(is_green(fixture_pixel(fixture, 2, 2, 0)));
}

// Counts warm pixels. Key and state names are warm; the sky and the panels are cold.
static int count_text_pixels(const RenderFixture *fixture, int first_row, int end_row) {
    int count = 0;
    for (int i = first_row * WIDTH; i < end_row * WIDTH; i++) {
        count += fixture->pixels[3 * i] > fixture->pixels[3 * i + 2] + 30;
    }
    return count;
}

static void text_shows_the_controls_and_layers(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    fake_add_player(&fixture->scene, NULL, (keel_vec3){0});
    InterpolatedSnapshot interpolated = interpolated_at(&fixture->scene.snapshot);
    fixture_draw(fixture, interpolated, &(Overlay){.layers = true, .status = "\xe6\x97\xa5 \xf0\x9f\n\xff\n"});
    assert_int_equal(count_text_pixels(fixture, 0, HEIGHT), 0);
    fixture_draw(fixture, interpolated, &(Overlay){.controls = true});
    assert_in_range(count_text_pixels(fixture, HEIGHT / 2, HEIGHT), 300, 3000);

    fixture->scene.character.state.layers[KEEL_LAYER_ACTION] = "punch";
    fixture_draw(fixture, interpolated, &(Overlay){.layers = true});
    int once = count_text_pixels(fixture, 0, HEIGHT / 2);
    assert_in_range(once, 50, 400);
    fixture->scene.character.state.layers[KEEL_LAYER_IDLE] = "punch";
    fixture_draw(fixture, interpolated, &(Overlay){.layers = true});
    assert_near(count_text_pixels(fixture, 0, HEIGHT / 2), 2 * once, 0.2 * once);
}

static void a_saved_picture_is_the_frame(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    fake_add_shape(&fixture->scene, cube(1, 0), (keel_vec3){1, 2, 0});
    fixture_draw_scene(fixture);
    const char *path = scratch_path("frame.png");
    assert_ok(canvas_save_png(fixture->canvas, path));
    int width = 0;
    int height = 0;
    uint8_t *saved = stbi_load(path, &width, &height, NULL, 3);
    assert_int_equal(width, WIDTH);
    assert_int_equal(height, HEIGHT);
    assert_memory_equal(saved, fixture->pixels, 3 * WIDTH * HEIGHT);
    stbi_image_free(saved);

    assert_false(canvas_save_png(fixture->canvas, scratch_path("missing/frame.png")));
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
    RenderFixture *fixture = fixture_reset(state);
    fake_add_shape(&fixture->scene, cube(1, RED), (keel_vec3){3, 2, 0});
    fixture_draw_scene(fixture);
    double small[3], large[3];
    measure_red(fixture->pixels, 1, small);
    renderer_destroy(fixture->renderer);
    canvas_close(fixture->canvas);
    assert_ok((fixture->canvas = canvas_open_offscreen(TIMES * WIDTH, TIMES * HEIGHT)) &&
              (fixture->renderer = renderer_create(fixture->canvas)));
    fixture_draw_scene(fixture);
    measure_red(fixture->pixels, TIMES, large);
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
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
