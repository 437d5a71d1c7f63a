// Collide and slide, step up and ground snapping, against static shapes and platforms.
#include "tests/character/fixture.h"

static const float rates[] = {30, 60, 240};

static void it_climbs_stairs_and_no_ledge_above_its_step(void **state) {
    for (int trial = 0; trial < (dimensions_of(state) == 3 ? 12 : 6); trial++) {
        float angle = trial < 6 ? 0 : 60 * DEGREES;
        keel_input input = {.move = {cosf(angle), 0, sinf(angle)}, .gait = trial % 2 ? KEEL_WALK : KEEL_JOG};
        Fixture fixture = character_fixture(state, rates[trial / 2 % 3], 0.5F, 0);
        add_stairs(&fixture);
        add_block(&fixture, 4.5F, 60, 1.8F + 0.4F);
        set_input(&fixture, input);
        keel_character_state end = {0};
        for (int tick = 0; tick < (int)(fixture.rate * (trial % 2 ? 9 : 1.5F) / cosf(angle)); tick++) {
            end = run_for(&fixture, 0);
            assert_true(end.grounded);
        }
        assert_near(end.position.y, 1.8, 1e-3);
        assert_near(end.position.x, 4.2, 1e-3);
        keel_world_destroy(fixture.world);
    }
}

static void it_steps_up_its_full_step_height(void **state) {
    Fixture fixture = character_fixture(state, 240, 0, 0);
    add_block(&fixture, 0.5F, 10, 0.35F);
    set_input(&fixture, (keel_input){.move.x = 1, .gait = KEEL_WALK});
    keel_character_state end = run_for(&fixture, 2);
    assert_near(end.position.y, 0.35, 1e-3);
    // The speed is measured along the path, which curves round the step's edge.
    assert_between(end.position.x, 0.95, 1);
    keel_world_destroy(fixture.world);
}

static void internal_edges_between_flush_tiles_do_not_slow_it(void **state) {
    Fixture fixture = character_fixture(state, 60, 0.5F, 1);
    bool has_wall = dimensions_of(state) == 3;
    for (int tile = 0; tile < 40; tile++) {
        add_block(&fixture, (float)tile, (float)tile + 1, 1);
        if (has_wall) {
            fixture_add(fixture.world, KEEL_STATIC, keel_box(1, 3, 1), (keel_vec3){(float)tile + 0.5F, 2.5F, 0.8F});
        }
    }
    set_input(&fixture, (keel_input){.move = {0.8F, 0, has_wall ? 0.6F : 0}});
    run_for(&fixture, 0.5F);
    for (int tick = 0; tick < 400; tick++) {
        keel_character_state now = run_for(&fixture, 0);
        assert_near(now.velocity.x, 3.6, 0.036);
        assert_near(now.position.y, 1, 1e-3);
    }
    keel_world_destroy(fixture.world);
}

static void it_climbs_a_slope_under_its_limit_only(void **state) {
    for (int trial = 0; trial < 4; trial++) {
        Fixture fixture = character_fixture(state, 60, 0, 0);
        add_slope(&fixture, 1, trial % 2 ? 48 : 44);
        set_input(&fixture, (keel_input){.move = {1, 0, trial < 2 ? 0 : 1}});
        assert_between(run_for(&fixture, 3).position.y, trial % 2 ? -1e-3 : 4, trial % 2 ? 0.05 : 10);
        keel_world_destroy(fixture.world);
    }
}

static void it_stands_still_on_a_slope_and_stays_down_running(void **state) {
    Fixture fixture = character_fixture(state, 60, 10, 6);
    add_slope(&fixture, 0, 30);
    keel_vec3 before = run_for(&fixture, 1).position, after = run_for(&fixture, 60).position;
    assert_near(hypotf(after.x - before.x, after.y - before.y), 0, 1e-3);
    keel_world_destroy(fixture.world);

    for (int on_stairs = 0; on_stairs < 2; on_stairs++) {
        fixture = character_fixture(state, 60, 10, on_stairs ? 1.8F : 8.5F);
        on_stairs ? add_stairs(&fixture) : add_slope(&fixture, 0, 40);
        run_for(&fixture, 0.5F);
        set_input(&fixture, (keel_input){.move.x = -1, .gait = KEEL_RUN});
        for (int tick = 0; tick < 150; tick++) {
            assert_true(run_for(&fixture, 0).grounded);
        }
        assert_near(run_for(&fixture, 0).position.y, 0, 1e-3);
        keel_world_destroy(fixture.world);
    }
}

static void it_comes_to_rest_in_a_corner(void **state) {
    const float corners[] = {30, 90, 135};
    for (int i = 0; i < 3; i++) {
        Fixture fixture = character_fixture(state, 60, 0, 0);
        for (int side = -1; side <= 1; side += 2) {
            float half = (float)side * corners[i] * DEGREES / 2;
            keel_body_def wall = body_at(KEEL_STATIC, keel_box(20, 4, 0.02F), 4, 2);
            wall.rotation = (keel_quat){0, sinf(half / 2), 0, cosf(half / 2)};
            must_add(fixture.world, wall);
        }
        set_input(&fixture, (keel_input){.move = {1, 0, 0.1F}});
        keel_character_state before = run_for(&fixture, 3);
        assert_near(before.position.x, 4 - 0.31 / sinf(corners[i] * DEGREES / 2), 0.005);
        for (int tick = 0; tick < 30; tick++) {
            assert_near(length_of(run_for(&fixture, 0).velocity) / 60, 0, 1e-4);
        }
        assert_null(run_for(&fixture, 0).layers[KEEL_LAYER_LOCOMOTION]);
        keel_world_destroy(fixture.world);
    }
}

static void two_steep_faces_hold_it(void **state) {
    Fixture fixture = character_fixture(state, 60, 0.4F, 3);
    add_slope(&fixture, 0, 60), add_slope(&fixture, 0, -60);
    keel_character_state rest = run_for(&fixture, 2);
    assert_near(rest.position.y, 0.3, 2e-3);
    for (int tick = 0; tick < 10; tick++) {
        assert_true(run_for(&fixture, 0).grounded);
    }
    tap_jump(&fixture);
    assert_between(run_for(&fixture, 0.2F).position.y, 1.2, 1.3);
    set_input(&fixture, (keel_input){.move.z = 1});
    assert_between(run_for(&fixture, 2).position.z, dimensions_of(state) == 3 ? 7 : 0, 9);
    keel_world_destroy(fixture.world);
}

static void a_ceiling_ends_a_jump(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 0);
    must_add(fixture.world, body_at(KEEL_STATIC, keel_box(5, 1, 5), 0, 2.6F));
    run_for(&fixture, 0.1F);
    tap_jump(&fixture);
    assert_near(run_for(&fixture, 0.05F).position.y, 0.3, 1e-3);
    assert_between(run_for(&fixture, 0).velocity.y, -0.2, 0);
    keel_world_destroy(fixture.world);
}

static void platforms_carry_it(void **state) {
    Fixture fixture = character_fixture(state, 60, 2, 5.5F);
    keel_body_def def = body_at(KEEL_KINEMATIC, keel_box(6, 1, 6), 0, 5);
    def.angular_velocity.y = 1;
    keel_body platform = must_add(fixture.world, def);
    keel_vec3 turned = run_for(&fixture, 60).position;
    assert_near(hypotf(turned.x, turned.z), 2, 0.01);
    for (int tick = 0; tick < 200; tick++) {
        assert_ok(
            keel_body_set_velocity(fixture.world, platform, (keel_vec3){0, tick / 30 % 2 ? 3 : -3, 0}, (keel_vec3){0}));
        float feet = run_for(&fixture, 0).position.y;
        assert_near(feet - fixture_state(fixture.world, platform).position.y, 0.5, 0.005);
    }
    tap_jump(&fixture);
    float highest = 0;
    for (int tick = 0; tick < 20; tick++) {
        keel_character_state now = run_for(&fixture, 0);
        assert_false(now.grounded);
        highest = fmaxf(highest, now.position.y - fixture_state(fixture.world, platform).position.y - 0.5F);
    }
    assert_near(highest, 1, 0.01);
    keel_world_destroy(fixture.world);
}

static void a_motorised_lift_raises_it(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 1.1F);
    keel_joint_def shaft = KEEL_JOINT_DEFAULTS;
    shaft.type = KEEL_SLIDER, shaft.axis.y = 1, shaft.motor_force = 2e4F;
    shaft.body_b = must_add(fixture.world, body_at(KEEL_DYNAMIC, keel_box(2, 0.2F, 2), 0, 1));
    keel_joint motor = keel_joint_add(fixture.world, &shaft);
    run_for(&fixture, 0.3F);
    assert_ok(keel_joint_set_motor(fixture.world, motor, 0.1F, shaft.motor_force));
    assert_near(run_for(&fixture, 2).position.y, 1.3, 0.005);
    keel_world_destroy(fixture.world);
}

static void two_characters_never_overlap(void **state) {
    Fixture fixture = character_fixture(state, 30, -3.1F, 0);
    Fixture other = {fixture.world, add_character(fixture.world, (keel_vec3){3, 0, 0}), 30};
    set_input(&fixture, (keel_input){.move.x = 1, .gait = KEEL_RUN});
    set_input(&other, (keel_input){.move.x = -1, .gait = KEEL_RUN});
    float apart = 0;
    for (int tick = 0; tick < 60; tick++) {
        apart = -run_for(&fixture, 0).position.x + get_character_state(fixture.world, other.hero).position.x;
        assert_between(apart, 0.599, 7);
    }
    assert_near(apart, 0.6, 0.005);
    keel_world_destroy(fixture.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(it_climbs_stairs_and_no_ledge_above_its_step),
        IN_BOTH(it_steps_up_its_full_step_height),
        IN_BOTH(internal_edges_between_flush_tiles_do_not_slow_it),
        IN_BOTH(it_climbs_a_slope_under_its_limit_only),
        IN_BOTH(it_stands_still_on_a_slope_and_stays_down_running),
        cmocka_unit_test_prestate(it_comes_to_rest_in_a_corner, &(uint32_t){3}),
        IN_BOTH(two_steep_faces_hold_it),
        IN_BOTH(a_ceiling_ends_a_jump),
        IN_BOTH(platforms_carry_it),
        IN_BOTH(a_motorised_lift_raises_it),
        IN_BOTH(two_characters_never_overlap),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
