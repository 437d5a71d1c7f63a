// Jumping, pushing and punching, and the smoothness of the skeleton on stairs.
#include "tests/character/fixture.h"
#include "world/capture.h"

#include <string.h>

static void a_tap_reaches_the_jump_height_at_any_rate(void **state) {
    const float rates[] = {30, 60, 144, 1000};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        Fixture fixture = character_fixture(state, rates[i], 0, 0);
        run_for(&fixture, 0.1F);
        tap_jump(&fixture);
        assert_near(apex_within(&fixture, 1), 1, 0.006);
        set_input(&fixture, (keel_input){.jump = 1});
        // After 0.1 s a held jump halves gravity, which doubles the 0.306 m that were left to rise.
        assert_near(apex_within(&fixture, 1), 1.306, 0.03);
        set_input(&fixture, (keel_input){.move.x = 1, .gait = KEEL_RUN});
        assert_near(run_for(&fixture, 1).velocity.x, 8, 0.01);
        set_input(&fixture, (keel_input){.move.x = 1, .gait = KEEL_RUN, .jump = 1});
        set_input(&fixture, (keel_input){.move.x = 1, .gait = KEEL_RUN});
        assert_near(apex_within(&fixture, 1), 1.5, 0.01);
        keel_world_destroy(fixture.world);
    }
}

static void coyote_time_and_the_jump_buffer_accept_late_and_early_presses(void **state) {
    for (int wait = 8; wait <= 10; wait += 2) {
        Fixture fixture = character_fixture(state, 60, 0, 3);
        add_block(&fixture, -1, 1, 3);
        set_input(&fixture, (keel_input){.move.x = 1});
        while (run_for(&fixture, 0).grounded) {
        }
        run_for(&fixture, (float)wait / 60);
        tap_jump(&fixture);
        assert_int_equal(run_for(&fixture, 0).velocity.y > 0, wait == 8);
        keel_world_destroy(fixture.world);

        // It falls for one second.
        fixture = character_fixture(state, 60, 0, 5);
        run_for(&fixture, 1 - (float)(wait + (wait > 8)) / 60);
        tap_jump(&fixture);
        run_for(&fixture, (float)(wait + 3) / 60);
        assert_near(apex_within(&fixture, 1), wait == 8, 0.01);
        keel_world_destroy(fixture.world);
    }
}

static void light_crates_barely_slow_it_and_a_heavy_one_stops_it(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 0);
    keel_body top = {0};
    for (int level = 0; level < 4; level++) {
        top = add_crate(&fixture, 4, 0.3F + 0.6F * (float)level, 0.6F, 5);
    }
    set_input(&fixture, (keel_input){.move.x = 1});
    run_for(&fixture, 0.5F);
    for (int tick = 0; tick < 45; tick++) {
        assert_between(run_for(&fixture, 0).velocity.x, 3, 4.501);
    }
    run_for(&fixture, 1);
    assert_between(fixture_state(fixture.world, top).position.y, 0.29, 1);
    keel_world_destroy(fixture.world);

    fixture = character_fixture(state, 60, 0, 0);
    keel_body heavy = add_crate(&fixture, 3, 0.5F, 1, 1000);
    set_input(&fixture, (keel_input){.move.x = 1});
    assert_near(run_for(&fixture, 3).position.x, 2.2, 0.03);
    assert_near(fixture_state(fixture.world, heavy).position.x, 3, 0.03);
    keel_world_destroy(fixture.world);
}

// Bringing 2 kg to its own speed costs 80 kg a fortieth of that speed. A heavy plank is a low ceiling.
static void a_light_plank_that_falls_on_its_head_does_not_stop_it(void **state) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 8; trial++) {
        bool is_heavy = trial == 0;
        Fixture fixture = character_fixture(state, 60, 0, 0);
        set_input(&fixture, (keel_input){.move.x = 1});
        float x = run_for(&fixture, 0.5F).position.x, tilt = 0.05F + 0.001F * (float)(random_next(&seed) % 100);
        keel_body_def plank = body_at(KEEL_DYNAMIC, keel_box(4, 0.1F, 1), x + 0.5F, 1.9F);
        plank.rotation = about_z(-tilt);
        plank.mass = is_heavy ? 2000 : 2;
        plank.velocity.y = -1;
        must_add(fixture.world, plank);
        float slowest = INFINITY;
        for (int tick = 0; tick < 12; tick++) {
            slowest = fminf(slowest, run_for(&fixture, 0).velocity.x);
        }
        assert_between(slowest, is_heavy ? -INFINITY : 4, is_heavy ? 1 : 4.501);
        keel_world_destroy(fixture.world);
    }
}

static void landing_on_a_light_crate_does_not_bury_it(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 3);
    keel_body crate = add_crate(&fixture, 0, 0.3F, 0.6F, 5);
    keel_character_state end = run_for(&fixture, 3);
    assert_true(end.grounded);
    assert_near(end.position.y, 0.6, 0.01);
    assert_near(fixture_state(fixture.world, crate).position.y, 0.3, 0.01);
    keel_world_destroy(fixture.world);
}

static void a_punch_strikes_what_the_fist_meets_once(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 0);
    add_block(&fixture, 0.7F, 1.2F, 1), add_block(&fixture, -1.2F, -0.7F, 1);
    keel_body ahead = add_crate(&fixture, 0.95F, 1.25F, 0.5F, 60),
              behind = add_crate(&fixture, -0.95F, 1.25F, 0.5F, 60);
    run_for(&fixture, 1);
    assert_true(fixture_state(fixture.world, ahead).asleep);
    set_input(&fixture, (keel_input){.action = "punch"});
    set_input(&fixture, (keel_input){0});
    assert_string_equal(run_for(&fixture, 0).layers[KEEL_LAYER_ACTION], "punch");
    float fastest = 0;
    for (int tick = 0; tick < 25; tick++) {
        run_for(&fixture, 0);
        fastest = fmaxf(fastest, fixture_state(fixture.world, ahead).velocity.x);
    }
    // The strike has 3 times the character's 80 kg, at 8 m/s, aimed up a slope of 1 in 4. Spin takes a little of that.
    double central = 8 * 240 / (240 + 60.0) * 4 / sqrt(17);
    assert_between(fastest, 0.9 * central, central);
    assert_true(fixture_state(fixture.world, behind).asleep);
    assert_null(run_for(&fixture, 1).layers[KEEL_LAYER_ACTION]);
    assert_int_equal(world_reads_per_tick(fixture.world), 1);
    keel_world_destroy(fixture.world);
}

enum { MAX_BONES = 64 };

// A pop is a step over 5 cm, or over twice the larger of its neighbours plus 3 mm.
static void nothing_pops_on_stairs(void **state) {
    Fixture fixture = character_fixture(state, 1000, 0, 0);
    add_stairs(&fixture);
    Capture *capture = capture_create();
    float steps[MAX_BONES][3] = {0}, places[MAX_BONES][3] = {0};
    uint64_t seed = 2;
    for (int tick = 0; tick < 4000; tick++) {
        if (tick % 130 == 0) {
            set_input(&fixture, (keel_input){.move.x = tick < 2000 ? 1 : -1,
                                             .gait = random_next(&seed) % 3,
                                             .jump = random_next(&seed) % 8 == 0,
                                             .action = random_next(&seed) % 3 ? NULL : "punch"});
        }
        run_for(&fixture, 0);
        assert_ok(capture_begin(capture, fixture.world));
        const Snapshot *snapshot = capture_finish(capture);
        assert_in_range(snapshot->bone_count, 20, MAX_BONES);
        for (uint32_t bone = 0; bone < snapshot->bone_count; bone++) {
            const Affine *at = &snapshot->bones[bone];
            float *place = places[bone], *step = steps[bone], now[] = {at->rows[0][3], at->rows[1][3], at->rows[2][3]};
            step[0] = step[1], step[1] = step[2];
            step[2] = length_of((keel_vec3){now[0] - place[0], now[1] - place[1], now[2] - place[2]});
            memcpy(place, now, sizeof now);
            assert_between(tick > 2 ? step[1] : 0, 0, fminf(0.05F, 2 * fmaxf(step[0], step[2]) + 0.003F));
        }
    }
    capture_destroy(capture);
    keel_world_destroy(fixture.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(a_tap_reaches_the_jump_height_at_any_rate),
        IN_BOTH(coyote_time_and_the_jump_buffer_accept_late_and_early_presses),
        IN_BOTH(light_crates_barely_slow_it_and_a_heavy_one_stops_it),
        IN_BOTH(a_light_plank_that_falls_on_its_head_does_not_stop_it),
        IN_BOTH(landing_on_a_light_crate_does_not_bury_it),
        IN_BOTH(a_punch_strikes_what_the_fist_meets_once),
        IN_BOTH(nothing_pops_on_stairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
