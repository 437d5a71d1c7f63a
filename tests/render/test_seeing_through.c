// Water, sensors, and bodies that are in the camera's way.
#include "render/view.h"
#include "tests/render/studio.h"

static SnapshotShape volume(float side, SnapshotRole role) {
    SnapshotShape shape = cube(side, 0);
    shape.body_type = KEEL_STATIC;
    shape.role = role;
    return shape;
}

static int redness(const Studio *studio, float x, float y, float z) {
    const uint8_t *pixel = studio_pixel(studio, x, y, z);
    return pixel[0] - pixel[2];
}

static void water_tints_more_the_deeper_a_thing_lies(void **state) {
    Studio *studio = studio_reset(state);
    stage_add(&studio->stage, cube(0.6f, RED), (keel_vec3){-1, 0, 3});
    stage_add(&studio->stage, cube(0.6f, RED), (keel_vec3){0, 0, 1.5f});
    stage_add(&studio->stage, cube(0.6f, RED), (keel_vec3){1.2f, 0, -1.5f});
    studio_draw_stage(studio);
    int dry = redness(studio, -1, 0, 3.3f);
    stage_add(&studio->stage, volume(4, ROLE_WATER), (keel_vec3){0, 0, 0});
    studio_draw_stage(studio);
    int shallow = redness(studio, 0, 0, 1.8f), deep = redness(studio, 1.2f, 0, -1.2f);
    assert_int_equal(redness(studio, -1, 0, 3.3f), dry);
    assert_between(shallow, 10, dry - 30);
    assert_between(deep, -255, shallow - 30);
}

static void an_eye_under_water_sees_the_tint(void **state) {
    Studio *studio = studio_reset(state);
    stage_add(&studio->stage, cube(2, RED), (keel_vec3){0, 0, 0});
    stage_add(&studio->stage, volume(40, ROLE_WATER), (keel_vec3){0, 0, 0});
    studio_draw_stage(studio);
    assert_between(redness(studio, 0, 0, 1), -255, -30);
}

static void a_diver_shows_through_the_surface(void **state) {
    int seen[2];
    for (int is_under = 0; is_under < 2; is_under++) {
        Studio *studio = studio_reset(state);
        studio->camera.pitch = 0.3f, studio->camera.distance = 5; // the eye is 1.48 m above the diver
        stage_add(&studio->stage, cube(0.6f, RED), (keel_vec3){0, 0, 0});
        stage_add(&studio->stage, volume(40, ROLE_WATER), (keel_vec3){0, is_under ? -18.3f : -18.8f, 0});
        studio_draw_stage(studio);
        seen[is_under] = studio_pixel(studio, 0, 0, 0.3f)[0] - studio_pixel(studio, 1.5f, 0, 0.3f)[0];
    }
    assert_between(seen[1], 60, 255);
    assert_between(seen[0], 0.75 * seen[1], 255);
}

static void water_and_sensors_cast_no_shadow_and_sensors_do_not_show(void **state) {
    Studio *studio = studio_reset(state);
    studio->camera.pitch = 1.4f;
    stage_add_floor(&studio->stage);
    studio_draw_stage(studio);
    vec3s sun = glms_vec3_scale(view_sun_direction(), 4);
    int floor = studio_brightness(studio, 0, 0, 0), behind = studio_brightness(studio, sun.x, sun.y, sun.z);
    stage_add(&studio->stage, volume(1, ROLE_WATER), keel_vec3_load(sun.raw));
    for (SnapshotRole role = ROLE_WATER; role <= ROLE_CHARACTER; role++) {
        studio->stage.shapes[1].role = role;
        studio_draw_stage(studio);
        assert_int_equal(studio_brightness(studio, 0, 0, 0), floor);
        assert_int_equal(studio_brightness(studio, sun.x, sun.y, sun.z) != behind, role == ROLE_WATER);
    }
}

static void only_a_dynamic_body_in_front_of_the_player_fades(void **state) {
    Studio *studio = studio_reset(state);
    stage_add_player(&studio->stage, NULL, (keel_vec3){0, -1, 0});
    stage_add(&studio->stage, cube(1.5f, GREEN), (keel_vec3){0, 0, -1.05f});
    stage_add(&studio->stage, cube(1, RED), (keel_vec3){0, 0, 4});
    stage_add(&studio->stage, cube(1, RED), (keel_vec3){1.5f, 0, 4});
    studio_draw_stage(studio);
    const uint8_t *seen = studio_pixel(studio, 0, 0, 0);
    assert_true(is_green(seen) && seen[0] > seen[2] + 10);
    assert_true(is_red(studio_pixel(studio, 1.5f, 0, 4.5f)));
    studio->stage.shapes[1].body_type = KEEL_KINEMATIC;
    studio_draw_stage(studio);
    assert_true(is_red(studio_pixel(studio, 0, 0, 0)));
}

static void a_body_fades_by_degrees_as_it_nears_the_eye(void **state) {
    Studio *studio = studio_reset(state);
    Pose *pose = stage_add(&studio->stage, cube(1, RED), (keel_vec3){0, 0, 7.3f});
    studio_draw_stage(studio);
    assert_true(is_red(studio_pixel(studio, 0, 0, 0)));
    for (int step = 0; step < 15; step++) {
        int before = redness(studio, 0, 0, 0);
        pose->position[2] += 0.1f;
        studio_draw_stage(studio);
        assert_between(before - redness(studio, 0, 0, 0), -1, 35);
    }
    assert_between(redness(studio, 0, 0, 0), -255, 0);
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
    return cmocka_run_group_tests(tests, studio_open, studio_close);
}
