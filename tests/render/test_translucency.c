// Water, sensors, and the fading of bodies that block the view.
#include "render/view.h"
#include "tests/render/render_fixture.h"

static SnapshotShape volume(float side, SnapshotRole role) {
    SnapshotShape shape = cube(side, 0);
    shape.body_type = KEEL_STATIC;
    shape.role = role;
    return shape;
}

static int redness(const RenderFixture *fixture, float x, float y, float z) {
    const uint8_t *pixel = fixture_pixel(fixture, x, y, z);
    return pixel[0] - pixel[2];
}

static void water_tints_more_the_deeper_a_thing_lies(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    fake_add_shape(&fixture->scene, cube(0.6f, RED), (keel_vec3){-1, 0, 3});
    fake_add_shape(&fixture->scene, cube(0.6f, RED), (keel_vec3){0, 0, 1.5f});
    fake_add_shape(&fixture->scene, cube(0.6f, RED), (keel_vec3){1.2f, 0, -1.5f});
    fixture_draw_scene(fixture);
    int dry = redness(fixture, -1, 0, 3.3f);
    fake_add_shape(&fixture->scene, volume(4, ROLE_WATER), (keel_vec3){0, 0, 0});
    fixture_draw_scene(fixture);
    int shallow = redness(fixture, 0, 0, 1.8f), deep = redness(fixture, 1.2f, 0, -1.2f);
    assert_int_equal(redness(fixture, -1, 0, 3.3f), dry);
    assert_between(shallow, 10, dry - 30);
    assert_between(deep, -255, shallow - 30);
}

static void an_eye_under_water_sees_the_tint(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    fake_add_shape(&fixture->scene, cube(2, RED), (keel_vec3){0, 0, 0});
    fake_add_shape(&fixture->scene, volume(40, ROLE_WATER), (keel_vec3){0, 0, 0});
    fixture_draw_scene(fixture);
    assert_between(redness(fixture, 0, 0, 1), -255, -30);
}

static void a_diver_shows_through_the_surface(void **state) {
    int seen[2];
    for (int is_under = 0; is_under < 2; is_under++) {
        RenderFixture *fixture = fixture_reset(state);
        fixture->camera.pitch = 0.3f, fixture->camera.distance = 5; // the eye is 1.48 m above the diver
        fake_add_shape(&fixture->scene, cube(0.6f, RED), (keel_vec3){0, 0, 0});
        fake_add_shape(&fixture->scene, volume(40, ROLE_WATER), (keel_vec3){0, is_under ? -18.3f : -18.8f, 0});
        fixture_draw_scene(fixture);
        seen[is_under] = fixture_pixel(fixture, 0, 0, 0.3f)[0] - fixture_pixel(fixture, 1.5f, 0, 0.3f)[0];
    }
    assert_between(seen[1], 60, 255);
    assert_between(seen[0], 0.75 * seen[1], 255);
}

static void water_and_sensors_cast_no_shadow_and_sensors_do_not_show(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    fixture->camera.pitch = 1.4f;
    fake_add_floor(&fixture->scene);
    fixture_draw_scene(fixture);
    vec3s sun = glms_vec3_scale(view_sun_direction(), 4);
    int floor = fixture_brightness(fixture, 0, 0, 0), behind = fixture_brightness(fixture, sun.x, sun.y, sun.z);
    fake_add_shape(&fixture->scene, volume(1, ROLE_WATER), keel_vec3_load(sun.raw));
    for (SnapshotRole role = ROLE_WATER; role <= ROLE_CHARACTER; role++) {
        fixture->scene.shapes[1].role = role;
        fixture_draw_scene(fixture);
        assert_int_equal(fixture_brightness(fixture, 0, 0, 0), floor);
        assert_int_equal(fixture_brightness(fixture, sun.x, sun.y, sun.z) != behind, role == ROLE_WATER);
    }
}

static void only_a_dynamic_body_in_front_of_the_player_fades(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    fake_add_player(&fixture->scene, NULL, (keel_vec3){0, -1, 0});
    fake_add_shape(&fixture->scene, cube(1.5f, GREEN), (keel_vec3){0, 0, -1.05f});
    fake_add_shape(&fixture->scene, cube(1, RED), (keel_vec3){0, 0, 4});
    fake_add_shape(&fixture->scene, cube(1, RED), (keel_vec3){1.5f, 0, 4});
    fixture_draw_scene(fixture);
    const uint8_t *seen = fixture_pixel(fixture, 0, 0, 0);
    assert_true(is_green(seen) && seen[0] > seen[2] + 10);
    assert_true(is_red(fixture_pixel(fixture, 1.5f, 0, 4.5f)));
    fixture->scene.shapes[1].body_type = KEEL_KINEMATIC;
    fixture_draw_scene(fixture);
    assert_true(is_red(fixture_pixel(fixture, 0, 0, 0)));
}

static void a_body_fades_by_degrees_as_it_nears_the_eye(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    Pose *pose = fake_add_shape(&fixture->scene, cube(1, RED), (keel_vec3){0, 0, 7.3f});
    fixture_draw_scene(fixture);
    assert_true(is_red(fixture_pixel(fixture, 0, 0, 0)));
    for (int step = 0; step < 15; step++) {
        int before = redness(fixture, 0, 0, 0);
        pose->position[2] += 0.1f;
        fixture_draw_scene(fixture);
        assert_between(before - redness(fixture, 0, 0, 0), -1, 35);
    }
    assert_between(redness(fixture, 0, 0, 0), -255, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(water_tints_more_the_deeper_a_thing_lies),
        cmocka_unit_test(an_eye_under_water_sees_the_tint),
        cmocka_unit_test(a_diver_shows_through_the_surface),
        cmocka_unit_test(water_and_sensors_cast_no_shadow_and_sensors_do_not_show),
        cmocka_unit_test(only_a_dynamic_body_in_front_of_the_player_fades),
        cmocka_unit_test(a_body_fades_by_degrees_as_it_nears_the_eye),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
