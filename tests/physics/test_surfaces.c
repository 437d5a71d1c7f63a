// Conveyors and rolling resistance, against closed forms.
#include "tests/physics/fixture_2d_3d.h"

static void a_conveyor_brings_a_crate_up_to_its_speed(void **state) {
    keel_world *world = fixture_open(fixture_def(dimensions_of(state)));
    // Turned over, so its own +x is the world's -x.
    keel_body_def belt = body_at(KEEL_STATIC, keel_box(40, 1, 4), 0, -0.5F);
    belt.rotation = about_z(180 * DEGREES);
    belt.surface_velocity.x = 3;
    keel_body conveyor = must_add(world, belt), crate = fixture_cube(world, 0, 0.5F);
    fixture_step(world, 15);
    assert_near(fixture_state(world, crate).velocity.x, -0.6 * 10 * 0.25, 0.05);
    fixture_step(world, 120);
    assert_near(fixture_state(world, crate).velocity.x, -3, 1e-3);
    assert_true(fixture_state(world, conveyor).position.x == 0);
    keel_world_destroy(world);
}

static void a_conveyor_carries_a_character_as_far_as_a_wall(void **state) {
    keel_world *world = open_awake(state, 10);
    keel_body_def belt = body_at(KEEL_STATIC, keel_box(40, 1, 4), 0, -0.5F);
    belt.surface_velocity.x = 2;
    must_add(world, belt);
    must_add(world, body_at(KEEL_STATIC, keel_box(1, 4, 4), 5.5F, 2));
    keel_character_def def = KEEL_CHARACTER_DEFAULTS;
    def.model = NULL;
    keel_character rider = keel_character_add(world, &def);
    keel_character_state now = KEEL_CHARACTER_STATE;
    fixture_step(world, 60);
    assert_ok(keel_character_get(world, rider, &now));
    assert_near(now.position.x, 2, 0.08);
    assert_near(now.carried_velocity.x, 2, 1e-4);
    fixture_step(world, 180);
    assert_ok(keel_character_get(world, rider, &now));
    assert_near(now.position.x, 4.7, 0.02);
    keel_world_destroy(world);
}

static void a_body_with_a_moving_surface_drives_itself(void **state) {
    keel_world *world = open_awake(state, 10);
    fixture_floor(world, KEEL_STATIC);
    keel_body_def def = body_at(KEEL_DYNAMIC, keel_box(2, 0.5F, 1), 0, 0.25F);
    def.surface_velocity.x = -1.5F;
    keel_body track = must_add(world, def);
    fixture_step(world, 60);
    assert_near(fixture_state(world, track).velocity.x, 1.5, 1e-3);
    keel_world_destroy(world);
}

// A rolling ball slows at c g / (1 + I / m r^2), whichever of the two bodies has the coefficient c.
static void a_rolling_ball_slows_as_the_coefficient_says(void **state) {
    float inertia_ratio = dimensions_of(state) == 3 ? 0.4F : 0.5F;
    for (int trial = 0; trial < 4; trial++) {
        keel_world *world = open_awake(state, 10);
        float radius = trial < 2 ? 0.05F : 0.8F;
        keel_body_def floor = body_at(KEEL_STATIC, keel_box(200, 1, 20), 0, -0.5F);
        keel_body_def def = body_at(KEEL_DYNAMIC, keel_sphere(radius), 0, radius);
        (trial % 2 ? &floor : &def)->rolling_resistance = 0.1F;
        def.velocity.x = 2, def.angular_velocity.z = -2 / radius;
        must_add(world, floor);
        keel_body ball = must_add(world, def);
        fixture_step(world, 120);
        assert_near(fixture_state(world, ball).velocity.x, 2 - 2 / (1 + inertia_ratio), 0.02);
        fixture_step(world, 120);
        assert_near(length_of(fixture_state(world, ball).velocity), 0, 1e-4);
        keel_world_destroy(world);
    }
}

static void a_ball_stays_on_a_slope_that_is_gentler_than_the_coefficient(void **state) {
    for (int is_steep = 0; is_steep < 2; is_steep++) {
        keel_world_def def = fixture_def(dimensions_of(state));
        def.gravity.x = is_steep ? 1.2F : 0.8F;
        def.sleep = 0;
        keel_world *world = fixture_open(def);
        fixture_floor(world, KEEL_STATIC);
        keel_body_def sphere = body_at(KEEL_DYNAMIC, keel_sphere(0.2F), 0, 0.2F);
        sphere.rolling_resistance = 0.1F;
        keel_body ball = must_add(world, sphere);
        fixture_step(world, 300);
        float acceleration = is_steep ? 0.2F / (dimensions_of(state) == 3 ? 1.4F : 1.5F) : 0;
        assert_near(fixture_state(world, ball).position.x, 0.5 * acceleration * 25, is_steep ? 0.05 : 0.002);
        keel_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(a_conveyor_brings_a_crate_up_to_its_speed),
        IN_BOTH(a_conveyor_carries_a_character_as_far_as_a_wall),
        IN_BOTH(a_body_with_a_moving_surface_drives_itself),
        IN_BOTH(a_rolling_ball_slows_as_the_coefficient_says),
        IN_BOTH(a_ball_stays_on_a_slope_that_is_gentler_than_the_coefficient),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
