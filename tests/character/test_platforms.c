// Moving and one-way platforms, parents, crushing, and a character's weight.
#include "tests/character/fixture.h"

static keel_body add_platform(const Fixture *fixture, keel_body_type type, float y, keel_vec3 velocity) {
    keel_body_def def = body_at(type, keel_box(4, 0.2F, 4), 0, y - 0.1F);
    def.velocity = velocity;
    return must_add(fixture->world, def);
}

static void a_one_way_platform_holds_only_from_above(void **state) {
    Fixture fixture = character_fixture(state, 60, -4, 0);
    set_filter(&fixture,
               (keel_filter){.body = add_platform(&fixture, KEEL_STATIC, 0.8F, (keel_vec3){0}), .one_way = 1});
    set_input(&fixture, (keel_input){.move.x = 1});
    run_for(&fixture, 0.4F);
    while (get_character_state(fixture.world, fixture.hero).position.x < 0) {
        keel_character_state now = run_for(&fixture, 0);
        assert_near(now.velocity.x, 4.5, 1e-3);
        assert_near(now.position.y, 0, 1e-3);
    }
    tap_jump(&fixture);
    run_for(&fixture, 0);
    assert_ok(keel_character_teleport(fixture.world, fixture.hero, (keel_vec3){0}, 0));
    run_for(&fixture, 0.1F);
    tap_jump(&fixture);
    assert_near(apex_within(&fixture, 1), 1, 0.006);
    assert_near(run_for(&fixture, 0).position.y, 0.8, 1e-3);

    set_input(&fixture, (keel_input){.crouch = 1});
    run_for(&fixture, 0.1F);
    set_input(&fixture, (keel_input){.crouch = 1, .jump = 1});
    assert_near(run_for(&fixture, 1).position.y, 0, 1e-3);

    set_input(&fixture, (keel_input){0});
    assert_ok(keel_character_teleport(fixture.world, fixture.hero, (keel_vec3){0, 9, 0}, 0));
    assert_ok(keel_character_apply_impulse(fixture.world, fixture.hero, (keel_vec3){0, -50 * 80, 0}));
    assert_near(run_for(&fixture, 0).velocity.y, -50, 0.2);
    assert_near(run_for(&fixture, 1).position.y, 0.8, 1e-3);
    keel_world_destroy(fixture.world);
}

static void a_rising_one_way_lift_picks_it_up(void **state) {
    Fixture fixture = character_fixture(state, 30, 0, 0);
    set_filter(&fixture,
               (keel_filter){.body = add_platform(&fixture, KEEL_KINEMATIC, -1, (keel_vec3){0, 3, 0}), .one_way = 1});
    assert_near(run_for(&fixture, 1).position.y, 2, 0.005);
    keel_world_destroy(fixture.world);
}

static void put_down_on_a_platform_it_rides_from_the_first_tick(void **state) {
    const keel_vec3 velocities[] = {{0, -4, 0}, {0, 4, 0}, {7, 0, 0}, {-5, -2, 0}};
    for (int i = 0; i < 4; i++) {
        Fixture fixture = character_fixture(state, 60, 0, 9);
        keel_body platform = add_platform(&fixture, KEEL_KINEMATIC, 9, velocities[i]);
        for (int tick = 0; tick < 40; tick++) {
            keel_character_state now = run_for(&fixture, 0);
            keel_vec3 under = fixture_state(fixture.world, platform).position;
            assert_int_equal(now.ground.id, platform.id);
            assert_near(now.position.y - under.y, 0.1, 0.005);
            assert_near(now.position.x - under.x, -velocities[i].x / 60, 1e-3);
        }
        keel_world_destroy(fixture.world);
    }
}

static void it_keeps_a_platforms_velocity_when_it_jumps(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 2);
    keel_body platform = add_platform(&fixture, KEEL_KINEMATIC, 2, (keel_vec3){6, 0, 0});
    float behind = run_for(&fixture, 1).position.x - fixture_state(fixture.world, platform).position.x;
    tap_jump(&fixture);
    assert_near(run_for(&fixture, 0.3F).velocity.x, 6, 0.01);
    keel_character_state end = run_for(&fixture, 1);
    assert_int_equal(end.ground.id, platform.id);
    assert_near(end.carried_velocity.x, 6, 1e-3);
    assert_near(end.position.x - fixture_state(fixture.world, platform).position.x, behind, 0.01);
    keel_world_destroy(fixture.world);
}

static void a_brick_that_spins_underfoot_does_not_throw_it(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 0.2F);
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.shape = keel_box(0.6F, 0.2F, 0.6F), def.position = (keel_vec3){0.2F, 0.1F, 0};
    def.mass = 2, def.friction = 0, def.angular_velocity.y = 20;
    keel_body brick = keel_body_add(fixture.world, &def);
    keel_character_state now = run_for(&fixture, 0.1F);
    assert_int_equal(now.ground.id, brick.id);
    // The brick's own surface moves at 4 m/s there.
    assert_between(hypotf(now.carried_velocity.x, now.carried_velocity.z), 0, 0.5);
    keel_world_destroy(fixture.world);
}

static void a_turntable_turns_its_heading(void **state) {
    Fixture fixture = character_fixture(state, 60, 1, 1);
    keel_body table = add_platform(&fixture, KEEL_KINEMATIC, 1, (keel_vec3){0});
    run_for(&fixture, 0.1F);
    assert_ok(keel_body_set_velocity(fixture.world, table, (keel_vec3){0}, (keel_vec3){0, 1, 0}));
    keel_character_state end = run_for(&fixture, 1);
    assert_near(end.heading, 90 * DEGREES + 1, 2e-3);
    assert_near(end.carried_turn, 1, 2e-3);
    assert_near(end.position.x, cos(1), 2e-3);
    assert_near(end.position.z, -sin(1), 2e-3);
    assert_null(end.layers[KEEL_LAYER_LOCOMOTION]);
    keel_world_destroy(fixture.world);
}

static void a_parent_carries_it_wherever_it_stands(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 0);
    keel_body parent = add_platform(&fixture, KEEL_KINEMATIC, 20, (keel_vec3){2, 0, 0});
    assert_ok(keel_character_set_parent(fixture.world, fixture.hero, parent));
    assert_near(run_for(&fixture, 1).position.x, 2, 1e-3);
    assert_ok(keel_body_remove(fixture.world, parent));
    assert_between(run_for(&fixture, 1).position.x, 2, 2.3);
    assert_near(run_for(&fixture, 0).velocity.x, 0, 1e-3);
    keel_world_destroy(fixture.world);
}

static void it_keeps_its_place_on_a_platform_that_grows(void **state) {
    Fixture fixture = character_fixture(state, 60, 1, 2);
    keel_body platform = add_platform(&fixture, KEEL_KINEMATIC, 2, (keel_vec3){0});
    run_for(&fixture, 0.1F);
    keel_character_state now = {0};
    for (int tick = 1; tick <= 50; tick++) {
        float growth = (float)tick / 50;
        assert_ok(keel_body_set_scale(fixture.world, platform, (keel_vec3){1 + growth, 1 + 4 * growth, 1}));
        now = run_for(&fixture, 0);
        assert_true(now.grounded);
    }
    assert_near(now.position.x, 2, 2e-3);
    assert_near(now.position.y, 2.4, 2e-3);
    keel_world_destroy(fixture.world);
}

static void a_lift_that_closes_on_it_is_a_crush(void **state) {
    for (int from_above = 0; from_above < 2; from_above++) {
        Fixture fixture = character_fixture(state, 60, 0, from_above ? 0 : 1);
        keel_body lift =
            add_platform(&fixture, KEEL_KINEMATIC, from_above ? 3 : 1, (keel_vec3){0, from_above ? -1 : 1, 0});
        if (!from_above) {
            add_platform(&fixture, KEEL_STATIC, 4, (keel_vec3){0});
        }
        keel_event crush = KEEL_EVENT;
        assert_int_equal(count_events(fixture.world, 58, KEEL_EVENT_CRUSH, NULL), 0);
        assert_int_equal(count_events(fixture.world, 50, KEEL_EVENT_CRUSH, &crush), 1);
        assert_int_equal(crush.body_a.id, lift.id);
        assert_int_equal(crush.character.id, fixture.hero.id);
        for (int tick = 0; tick < 90; tick++) {
            assert_between(run_for(&fixture, 0).position.y, -1e-3, 5);
        }
        keel_world_destroy(fixture.world);
    }
}

static void a_moving_wall_sweeps_it_along(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 0);
    keel_body_def wall = body_at(KEEL_KINEMATIC, keel_box(0.2F, 3, 4), -1, 1.5F);
    wall.velocity.x = 5;
    must_add(fixture.world, wall);
    keel_character_state end = run_for(&fixture, 1);
    assert_near(end.position.x, 4.4, 0.01);
    assert_near(end.position.y, 0, 1e-3);
    keel_world_destroy(fixture.world);
}

static void its_weight_tips_a_see_saw(void **state) {
    Fixture fixture = character_fixture(state, 60, 1.5F, 0.7F);
    keel_body_def plank = body_at(KEEL_DYNAMIC, keel_box(4, 0.1F, 1), 0, 0.6F);
    plank.density = 100;
    keel_joint_def pivot = KEEL_JOINT_DEFAULTS;
    pivot.type = KEEL_HINGE, pivot.anchor = plank.position, pivot.axis = (keel_vec3){0, 0, 1};
    pivot.body_b = must_add(fixture.world, plank);
    assert_ok(keel_joint_add(fixture.world, &pivot).id);
    assert_true(run_for(&fixture, 3).grounded);
    // Its low corner is on the floor.
    double resting = asin(0.6 / hypot(2, 0.05)) - atan2(0.05, 2);
    assert_near(angle_about_z(fixture_state(fixture.world, pivot.body_b).rotation), -resting, 0.01);
    set_input(&fixture, (keel_input){.move.x = -1, .gait = KEEL_WALK});
    for (int tick = 0; tick < 400; tick++) {
        assert_true(run_for(&fixture, 0).grounded);
    }
    assert_near(angle_about_z(fixture_state(fixture.world, pivot.body_b).rotation), resting, 0.01);
    keel_world_destroy(fixture.world);
}

static void a_raft_of_half_its_mass_sinks_by_its_weight(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 5.25F);
    float area = dimensions_of(state) == 2 ? 3 : 9;
    keel_body_def pool = body_at(KEEL_STATIC, keel_box(20, 5, 20), 0, 2.5F),
                  def = body_at(KEEL_DYNAMIC, keel_box(3, 0.25F, 3), 0, 5.125F);
    pool.water_density = 1000;
    def.density = 40 / (0.25F * area);
    must_add(fixture.world, pool);
    keel_body raft = must_add(fixture.world, def);
    keel_character_state end = run_for(&fixture, 6);
    assert_int_equal(end.ground.id, raft.id);
    assert_near(end.position.y, 5.25 - (40 + 80) / (1000 * area), 0.002);
    keel_world_destroy(fixture.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(a_one_way_platform_holds_only_from_above),
        IN_BOTH(a_rising_one_way_lift_picks_it_up),
        IN_BOTH(put_down_on_a_platform_it_rides_from_the_first_tick),
        IN_BOTH(it_keeps_a_platforms_velocity_when_it_jumps),
        cmocka_unit_test_prestate(a_brick_that_spins_underfoot_does_not_throw_it, &(uint32_t){3}),
        cmocka_unit_test_prestate(a_turntable_turns_its_heading, &(uint32_t){3}),
        IN_BOTH(a_parent_carries_it_wherever_it_stands),
        IN_BOTH(it_keeps_its_place_on_a_platform_that_grows),
        IN_BOTH(a_lift_that_closes_on_it_is_a_crush),
        IN_BOTH(a_moving_wall_sweeps_it_along),
        IN_BOTH(its_weight_tips_a_see_saw),
        IN_BOTH(a_raft_of_half_its_mass_sinks_by_its_weight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
