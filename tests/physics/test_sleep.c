// Only what is at rest, and would stay so, falls asleep.
#include "tests/physics/trials.h"

enum { TRIALS = 8 };

static void a_motor_turns_however_slowly(void **state) {
    uint64_t seed = 1;
    for (size_t rate = 0; rate < COUNT_OF(trial_rates); rate++) {
        keel_world *world = open_at_rate(state, trial_rates[rate], 10);
        keel_body arms[TRIALS];
        float speeds[TRIALS];
        for (int i = 0; i < TRIALS; i++) {
            float length = random_scale(&seed, 0.05F, 3), x = 4 * (float)i;
            arms[i] = must_add(world, body_at(KEEL_DYNAMIC, keel_box(length, length / 10, length / 10), x, 0));
            keel_joint_def hinge = joint_of(KEEL_HINGE, the_world, arms[i], x, 0);
            hinge.axis = (keel_vec3){0, 0, 1};
            hinge.motor_speed = speeds[i] = random_scale(&seed, 0.005F, 5) * DEGREES, hinge.motor_force = 1e4F;
            must_join(world, hinge);
        }
        step_for(world, 3);
        for (int i = 0; i < TRIALS; i++) {
            assert_near(angle_about_z(fixture_state(world, arms[i]).rotation) / speeds[i], 3, 0.05);
        }
        keel_world_destroy(world);
    }
}

static void a_stalled_motor_sleeps(void **state) {
    keel_world *world = open_at_rate(state, 60, 10);
    keel_body arm = fixture_cube(world, 0, 0);
    keel_joint_def hinge = joint_of(KEEL_HINGE, the_world, arm, 0, 0);
    hinge.axis = (keel_vec3){0, 0, 1};
    hinge.motor_speed = 1, hinge.motor_force = 1000, hinge.lower = 0, hinge.upper = 0.1F;
    must_join(world, hinge);
    step_for(world, 2);
    assert_true(fixture_state(world, arm).asleep);
    keel_world_destroy(world);
}

// Each stands on one edge, with its centre just to one side of it.
static void a_wardrobe_off_its_balance_falls_and_then_sleeps(void **state) {
    uint64_t seed = 2;
    for (size_t rate = 0; rate < COUNT_OF(trial_rates); rate++) {
        keel_world *world = open_at_rate(state, trial_rates[rate], 10);
        fixture_floor(world, KEEL_STATIC);
        keel_body wardrobes[TRIALS];
        for (int i = 0; i < TRIALS; i++) {
            float height = random_scale(&seed, 0.3F, 4), width = height * random_between(&seed, 0.2F, 0.4F);
            float off = random_scale(&seed, 0.05F, 0.5F) * DEGREES * (i % 2 ? 1.0F : -1.0F);
            keel_body_def def = body_at(KEEL_DYNAMIC, keel_box(width, height, width), 8 * (float)(i - 4),
                                        hypotf(width, height) / 2 * cosf(off));
            def.rotation = about_z(atan2f(width, height) + off);
            wardrobes[i] = must_add(world, def);
        }
        step_for(world, 14);
        for (int i = 0; i < TRIALS; i++) {
            keel_body_state end = fixture_state(world, wardrobes[i]);
            assert_near(angle_about_z(end.rotation), i % 2 ? M_PI / 2 : 0, 0.01);
            assert_true(end.asleep);
        }
        keel_world_destroy(world);
    }
}

// A weak force turns each body round, as a gentle slope does a ball. The first two have none, and only drift.
static void slow_motion_goes_on_through_its_turning_point(void **state) {
    uint64_t seed = 3;
    for (size_t rate = 0; rate < COUNT_OF(trial_rates); rate++) {
        keel_world *world = open_at_rate(state, trial_rates[rate], 10);
        keel_body_def defs[4 * TRIALS];
        keel_body bodies[4 * TRIALS];
        for (int i = 0; i < 4 * TRIALS; i++) {
            defs[i] = body_at(KEEL_DYNAMIC, keel_sphere(random_scale(&seed, 0.01F, 1)), 3 * (float)i, 0);
            defs[i].velocity.y = random_scale(&seed, 0.002F, 0.05F);
            defs[i].gravity_scale = i < 2 ? 0 : random_scale(&seed, 3e-4F, 0.01F);
            bodies[i] = must_add(world, defs[i]);
        }
        step_for(world, 5);
        for (int i = 0; i < 4 * TRIALS; i++) {
            float speed = defs[i].velocity.y - 5 * 10 * defs[i].gravity_scale;
            assert_near(fixture_state(world, bodies[i]).velocity.y, speed, 1e-4);
        }
        keel_world_destroy(world);
    }
}

static void a_crate_on_ice_slides_on_however_slowly(void **state) {
    uint64_t seed = 4;
    keel_world *world = open_at_rate(state, 60, 10);
    fixture_floor(world, KEEL_STATIC);
    keel_body crates[TRIALS];
    float speeds[TRIALS];
    for (int i = 0; i < TRIALS; i++) {
        keel_body_def def = body_at(KEEL_DYNAMIC, keel_box(1, 1, 1), 2 * (float)(i - 4), 0.5F);
        def.friction = 0, def.velocity.x = speeds[i] = random_scale(&seed, 0.001F, 0.05F);
        crates[i] = must_add(world, def);
    }
    step_for(world, 3);
    for (int i = 0; i < TRIALS; i++) {
        assert_near(fixture_state(world, crates[i]).velocity.x / speeds[i], 1, 0.01);
    }
    keel_world_destroy(world);
}

static void a_pile_and_a_swaying_tower_fall_asleep(void **state) {
    enum { PILED = 60, LEVELS = 8 };
    keel_world *world = open_at_rate(state, 60, 10);
    keel_body *pile = fixture_pile(world, PILED, false), top = {0};
    for (int level = 0; level < LEVELS; level++) {
        top = fixture_cube(world, 20, 0.5F + (float)level);
    }
    step_for(world, 8);
    assert_true(fixture_state(world, top).asleep);
    for (int i = 0; i < PILED; i++) {
        assert_true(fixture_state(world, pile[i]).asleep);
    }
    free(pile);
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(a_motor_turns_however_slowly),
        IN_BOTH(a_stalled_motor_sleeps),
        IN_BOTH(a_wardrobe_off_its_balance_falls_and_then_sleeps),
        IN_BOTH(slow_motion_goes_on_through_its_turning_point),
        IN_BOTH(a_crate_on_ice_slides_on_however_slowly),
        IN_BOTH(a_pile_and_a_swaying_tower_fall_asleep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
