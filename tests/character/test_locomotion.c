// Locomotion, checked against closed forms of its settings.
#include "tests/character/fixture.h"

static void it_starts_stops_and_turns_as_its_settings_say(void **state) {
    Fixture fixture = character_fixture(state, 1000, 0, 0);
    set_input(&fixture, (keel_input){.move.x = 1, .gait = KEEL_RUN});
    // The acceleration starts at 20 m/s2, and ramps up at 10 m/s3.
    assert_near(run_for(&fixture, 0.3F).velocity.x, 20 * 0.3 + 5 * 0.3 * 0.3, 0.01);
    run_for(&fixture, 0.3F);
    set_input(&fixture, (keel_input){0});
    assert_near(run_for(&fixture, 0.06F).velocity.x, 4, 0.01);
    assert_near(run_for(&fixture, 0.062F).velocity.x, 0, 0);
    set_input(&fixture, (keel_input){.move.x = -1});
    assert_near(fabsf(remainderf(run_for(&fixture, 0.2F).heading - 90 * DEGREES, 360 * DEGREES)), 80 * DEGREES, 1e-3);
    keel_world_destroy(fixture.world);
}

static void it_is_slower_uphill_and_faster_down(void **state) {
    Fixture fixture = character_fixture(state, 60, 10, 6);
    add_slope(&fixture, 0, 30);
    run_for(&fixture, 0.5F);
    for (int way = 1; way >= -1; way -= 2) {
        set_input(&fixture, (keel_input){.move.x = (float)way});
        keel_vec3 velocity = run_for(&fixture, 1).velocity;
        assert_near(length_of(velocity), 4.5 * (1 - way * 0.35 * 30 / 55), 0.01);
        assert_near(velocity.y / velocity.x, tanf(30 * DEGREES), 1e-3);
    }
    keel_world_destroy(fixture.world);
}

static void it_slides_down_what_is_too_steep_facing_downhill(void **state) {
    Fixture fixture = character_fixture(state, 60, 10, 17.7F);
    add_slope(&fixture, 0, 60);
    SET_CONTROLLER(&fixture, air_drag, 0);
    float before = length_of(run_for(&fixture, 0.6F).velocity);
    keel_character_state now = run_for(&fixture, 0.5F);
    assert_near(length_of(now.velocity) - before, 10 * sinf(60 * DEGREES) * 0.5, 0.15);
    assert_false(now.grounded);
    assert_string_equal(now.layers[KEEL_LAYER_LOCOMOTION], "slide");
    assert_near(now.heading, -90 * DEGREES, 0.01);
    now = run_for(&fixture, 3);
    assert_true(now.grounded);
    assert_near(length_of(now.velocity), 0, 0.01);
    keel_world_destroy(fixture.world);
}

static void a_wall_slows_it_more_the_more_squarely_it_heads_in(void **state) {
    float last_speed = 4.5F;
    for (int degrees = 15; degrees < 90; degrees += 15) {
        Fixture fixture = character_fixture(state, 60, 0, 0);
        add_block(&fixture, 0.5F, 2, 3);
        float angle = (float)degrees * DEGREES;
        set_input(&fixture, (keel_input){.move = {sinf(angle), 0, cosf(angle)}});
        float speed = run_for(&fixture, 1).velocity.z;
        assert_between(speed, 0.5 * 4.5 * cosf(angle), fminf(last_speed, 4.501F * cosf(angle)));
        last_speed = speed;
        keel_world_destroy(fixture.world);
    }
}

static void air_drag_is_quadratic(void **state) {
    Fixture fixture = character_fixture(state, 240, 0, 50);
    run_for(&fixture, 0.1F);
    assert_ok(keel_character_apply_impulse(fixture.world, fixture.hero, (keel_vec3){80 * 10, 0, 0}));
    assert_near(run_for(&fixture, 1).velocity.x, 10 / (1 + 0.2 * 10), 0.01);
    keel_world_destroy(fixture.world);
}

static void air_jumps_are_counted(void **state) {
    for (uint32_t allowed = 0; allowed < 3; allowed++) {
        Fixture fixture = character_fixture(state, 60, 0, 0);
        SET_CONTROLLER(&fixture, air_jumps, allowed);
        run_for(&fixture, 0.1F);
        float highest = 0;
        for (int press = 0; press < 4; press++) {
            tap_jump(&fixture);
            highest = fmaxf(highest, apex_within(&fixture, 0.24F));
        }
        assert_near(highest, 1 + allowed, 0.02);
        keel_world_destroy(fixture.world);
    }
}

static void a_long_fall_stuns(void **state) {
    for (int is_long = 0; is_long < 2; is_long++) {
        Fixture fixture = character_fixture(state, 60, 0, is_long ? 8.3F : 7.7F);
        while (!run_for(&fixture, 0).grounded) {
        }
        set_input(&fixture, (keel_input){.move.x = 1});
        keel_character_state now = run_for(&fixture, 0.7F);
        assert_near(now.velocity.x, is_long ? 0 : 4.5, 1e-3);
        assert_string_equal(now.layers[KEEL_LAYER_LOCOMOTION], is_long ? "hard_land" : "jog");
        assert_near(run_for(&fixture, 0.4F).velocity.x, 4.5, 1e-3);
        keel_world_destroy(fixture.world);
    }
}

static void it_launches_at_ledges_and_crests_only_if_asked(void **state) {
    for (int trial = 0; trial < 4; trial++) {
        bool is_crest = trial / 2, is_asked = trial % 2;
        Fixture fixture = character_fixture(state, 60, -5, is_crest ? 3 : 0.3F);
        add_block(&fixture, -9, 0, is_crest ? 3 : 0.3F);
        if (is_crest) {
            const keel_vec3 corners[] = {{0, 3, -1}, {0, 3, 1}, {0, 0, -1}, {0, 0, 1}, {6, 0, -1}, {6, 0, 1}};
            must_add(fixture.world, body_at(KEEL_STATIC, keel_hull(fixture.world, corners, COUNT_OF(corners)), 0, 0));
        }
        SET_CONTROLLER(&fixture, launch_at_ledges, is_asked && !is_crest);
        SET_CONTROLLER(&fixture, launch_at_crests, (is_asked && is_crest ? 20.0F : 180.0F) * DEGREES);
        set_input(&fixture, (keel_input){.move.x = 1, .gait = KEEL_RUN});
        int airborne = 0;
        for (int tick = 0; tick < 100; tick++) {
            airborne += !run_for(&fixture, 0).grounded;
        }
        assert_in_range(airborne, is_asked ? 10 : 0, is_asked ? 60 : 0);
        keel_world_destroy(fixture.world);
    }
}

static void a_dash_that_clips_a_ledge_is_not_launched(void **state) {
    for (int trial = 0; trial < 12; trial++) {
        float ledge = 0.05F + 0.06F * (float)trial;
        Fixture fixture = character_fixture(state, 60, -0.03F * (float)trial, 0);
        add_block(&fixture, 12, 12.5F, ledge);
        SET_CONTROLLER(&fixture, run_speed, 20);
        set_input(&fixture, (keel_input){.move.x = 1, .gait = KEEL_RUN});
        assert_between(apex_within(&fixture, 2), -1e-3, (ledge > 0.36F ? 0 : ledge) + 1e-3);
        keel_world_destroy(fixture.world);
    }
}

static void it_floats_dives_swims_and_climbs_out(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 7);
    keel_body_def pool = body_at(KEEL_STATIC, keel_box(16, 5, 16), 0, 2.5F);
    pool.water_density = 1000;
    must_add(fixture.world, pool);
    add_block(&fixture, 8, 30, 5.2F);
    keel_character_state now = run_for(&fixture, 5);
    assert_true(now.swimming && !now.grounded);
    assert_near(now.position.y, 5 - 0.75 * 1.8, 0.01);
    assert_string_equal(now.layers[KEEL_LAYER_IDLE], "float");
    assert_null(now.layers[KEEL_LAYER_LOCOMOTION]);

    set_input(&fixture, (keel_input){.crouch = 1});
    now = run_for(&fixture, 1.3F);
    assert_near(now.velocity.y, -2.5, 0.01);
    assert_string_equal(now.layers[KEEL_LAYER_LOCOMOTION], "swim_down");
    set_input(&fixture, (keel_input){.jump = 1});
    assert_string_equal(run_for(&fixture, 0.7F).layers[KEEL_LAYER_LOCOMOTION], "swim_up");
    run_for(&fixture, 3);
    set_input(&fixture, (keel_input){.move.x = 1});
    now = run_for(&fixture, 2);
    assert_near(now.velocity.x, 2.5, 0.01);
    assert_string_equal(now.layers[KEEL_LAYER_LOCOMOTION], "swim");
    assert_near(run_for(&fixture, 2).position.x, 7.7, 1e-3);
    set_input(&fixture, (keel_input){.move.x = 1, .jump = 1});
    now = run_for(&fixture, 1.5F);
    assert_near(now.position.y, 5.2, 1e-3);
    assert_string_equal(now.layers[KEEL_LAYER_IDLE], "stand");
    keel_world_destroy(fixture.world);
}

// No inertia, and hops of 3 m/s.
static void hop_along(const keel_stride *stride, keel_move *move, void *speed) {
    move->leave_ground = stride->input->jump && stride->state->grounded;
    move->velocity.x = stride->input->move.x * *(float *)speed;
    move->velocity.y = move->leave_ground ? 3 : stride->state->grounded ? 0 : move->velocity.y - 10 * stride->dt;
}

static void custom_locomotion_drives_the_mover(void **state) {
    Fixture fixture = character_fixture(state, 240, 0, 0);
    add_stairs(&fixture);
    float speed = 7;
    assert_ok(keel_character_set_locomotion(fixture.world, fixture.hero, hop_along, &speed));
    run_for(&fixture, 0);
    set_input(&fixture, (keel_input){.move.x = 1});
    assert_near(run_for(&fixture, 0).velocity.x, 7, 1e-3);
    assert_near(run_for(&fixture, 1).position.y, 1.8, 1e-3);
    tap_jump(&fixture);
    assert_near(apex_within(&fixture, 1), 1.8 + 3 * 3 / 20.0, 0.01);
    assert_ok(keel_character_set_locomotion(fixture.world, fixture.hero, NULL, NULL));
    tap_jump(&fixture);
    assert_near(apex_within(&fixture, 1), 2.8, 0.006);
    keel_world_destroy(fixture.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(it_starts_stops_and_turns_as_its_settings_say),
        IN_BOTH(it_is_slower_uphill_and_faster_down),
        IN_BOTH(it_slides_down_what_is_too_steep_facing_downhill),
        cmocka_unit_test_prestate(a_wall_slows_it_more_the_more_squarely_it_heads_in, &(uint32_t){3}),
        IN_BOTH(air_drag_is_quadratic),
        IN_BOTH(air_jumps_are_counted),
        IN_BOTH(a_long_fall_stuns),
        IN_BOTH(it_launches_at_ledges_and_crests_only_if_asked),
        IN_BOTH(a_dash_that_clips_a_ledge_is_not_launched),
        IN_BOTH(it_floats_dives_swims_and_climbs_out),
        IN_BOTH(custom_locomotion_drives_the_mover),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
