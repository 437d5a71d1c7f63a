// A character weighs what it weighs, however light the body that it stands on.
#include "tests/character/fixture.h"
#include "tests/physics/trials.h"

enum { TRIALS = 6 };

static keel_body add_plank(void **state, keel_world *world, float mass, float y) {
    keel_body_def plank = body_at(KEEL_DYNAMIC, keel_box(4, 0.08F, 0.6F), 0, y - 0.04F);
    plank.density = mass / (4 * 0.08F * (dimensions_of(state) == 3 ? 0.6F : 1));
    return must_add(world, plank);
}

static void a_seesaw_sinks_at_its_heavier_end(void **state) {
    uint64_t seed = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        Fixture fixture = character_fixture(state, trial_rates[trial % 3], 1.5F, 0.44F);
        float mass = random_between(&seed, 40, 120), ratio = trial % 2 ? 1.15F : 0.85F;
        SET_CONTROLLER(&fixture, mass, mass);
        keel_body plank = add_plank(state, fixture.world, random_scale(&seed, 3, 40), 0.44F);
        keel_joint_def pivot = joint_of(KEEL_HINGE, the_world, plank, 0, 0.4F);
        pivot.axis = (keel_vec3){0, 0, 1};
        must_join(fixture.world, pivot);
        must_add(fixture.world, cube_of_mass(state, 0.4F, mass * ratio, -1.5F, 0.64F));
        assert_true(run_for(&fixture, 3).grounded);
        double resting = asin(0.4 / hypot(2, 0.04)) - atan2(0.04, 2);
        assert_near(angle_about_z(fixture_state(fixture.world, plank).rotation), ratio > 1 ? resting : -resting, 0.01);
        keel_world_destroy(fixture.world);
    }
}

static void a_light_plank_is_not_pressed_into_the_floor(void **state) {
    uint64_t seed = 2;
    for (int trial = 0; trial < TRIALS; trial++) {
        Fixture fixture = character_fixture(state, trial_rates[trial % 3], random_between(&seed, -1.9F, 1.9F), 0.08F);
        keel_body plank = add_plank(state, fixture.world, random_scale(&seed, 0.08F, 8), 0.08F);
        keel_character_state end = run_for(&fixture, 1.5F);
        assert_int_equal(end.ground.id, plank.id);
        assert_near(end.position.y, 0.08, 0.003);
        assert_near(length_of(fixture_state(fixture.world, plank).velocity), 0, 0.005);
        keel_world_destroy(fixture.world);
    }
}

static void it_falls_with_a_light_plank_as_gravity_says(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 10);
    keel_body plank = add_plank(state, fixture.world, 1, 10);
    assert_int_equal(run_for(&fixture, 0.5F).ground.id, plank.id);
    assert_near(fixture_state(fixture.world, plank).velocity.y, -5, 0.05);
    keel_world_destroy(fixture.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(a_seesaw_sinks_at_its_heavier_end),
        IN_BOTH(a_light_plank_is_not_pressed_into_the_floor),
        IN_BOTH(it_falls_with_a_light_plank_as_gravity_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
