// Jumping, pushing and punching, and what the skeleton shows of it.
#include "tests/character/course.h"
#include "world/capture.h"

#include <string.h>

static void a_tap_reaches_the_jump_height_at_any_rate(void **state) {
    const float rates[] = {30, 60, 144, 1000};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        Course course = course_open(state, rates[i], 0, 0);
        course_run(&course, 0.1F);
        course_tap_jump(&course);
        assert_near(course_apex(&course, 1), 1, 0.006);
        course_press(&course, (keel_input){.jump = 1});
        // Past 0.1 s, the 0.306 m that were left are doubled.
        assert_near(course_apex(&course, 1), 1.306, 0.03);
        course_press(&course, (keel_input){.move.x = 1, .gait = KEEL_RUN});
        assert_near(course_run(&course, 1).velocity.x, 8, 0.01);
        course_press(&course, (keel_input){.move.x = 1, .gait = KEEL_RUN, .jump = 1});
        course_press(&course, (keel_input){.move.x = 1, .gait = KEEL_RUN});
        assert_near(course_apex(&course, 1), 1.5, 0.01);
        keel_world_destroy(course.world);
    }
}

static void late_and_early_presses_count_within_their_times(void **state) {
    for (int wait = 8; wait <= 10; wait += 2) {
        Course course = course_open(state, 60, 0, 3);
        course_block(&course, -1, 1, 3);
        course_press(&course, (keel_input){.move.x = 1});
        while (course_run(&course, 0).grounded) {
        }
        course_run(&course, (float)wait / 60);
        course_tap_jump(&course);
        assert_int_equal(course_run(&course, 0).velocity.y > 0, wait == 8);
        keel_world_destroy(course.world);

        // It falls for one second.
        course = course_open(state, 60, 0, 5);
        course_run(&course, 1 - (float)(wait + (wait > 8)) / 60);
        course_tap_jump(&course);
        course_run(&course, (float)(wait + 3) / 60);
        assert_near(course_apex(&course, 1), wait == 8, 0.01);
        keel_world_destroy(course.world);
    }
}

static void light_crates_barely_slow_it_and_a_heavy_one_stops_it(void **state) {
    Course course = course_open(state, 60, 0, 0);
    keel_body top = {0};
    for (int level = 0; level < 4; level++) {
        top = course_crate(&course, 4, 0.3F + 0.6F * (float)level, 0.6F, 5);
    }
    course_press(&course, (keel_input){.move.x = 1});
    course_run(&course, 0.5F);
    for (int tick = 0; tick < 45; tick++) {
        assert_between(course_run(&course, 0).velocity.x, 3, 4.501);
    }
    course_run(&course, 1);
    assert_between(scenery_state(course.world, top).position.y, 0.29, 1);
    keel_world_destroy(course.world);

    course = course_open(state, 60, 0, 0);
    keel_body heavy = course_crate(&course, 3, 0.5F, 1, 1000);
    course_press(&course, (keel_input){.move.x = 1});
    assert_near(course_run(&course, 3).position.x, 2.2, 0.03);
    assert_near(scenery_state(course.world, heavy).position.x, 3, 0.03);
    keel_world_destroy(course.world);
}

static void landing_on_a_light_crate_does_not_bury_it(void **state) {
    Course course = course_open(state, 60, 0, 3);
    keel_body crate = course_crate(&course, 0, 0.3F, 0.6F, 5);
    keel_character_state end = course_run(&course, 3);
    assert_true(end.grounded);
    assert_near(end.position.y, 0.6, 0.01);
    assert_near(scenery_state(course.world, crate).position.y, 0.3, 0.01);
    keel_world_destroy(course.world);
}

static void a_punch_strikes_what_the_fist_meets_once(void **state) {
    Course course = course_open(state, 60, 0, 0);
    course_block(&course, 0.7F, 1.2F, 1), course_block(&course, -1.2F, -0.7F, 1);
    keel_body ahead = course_crate(&course, 0.95F, 1.25F, 0.5F, 60),
              behind = course_crate(&course, -0.95F, 1.25F, 0.5F, 60);
    course_run(&course, 1);
    assert_true(scenery_state(course.world, ahead).asleep);
    course_press(&course, (keel_input){.action = "punch"});
    course_press(&course, (keel_input){0});
    assert_string_equal(course_run(&course, 0).layers[KEEL_LAYER_ACTION], "punch");
    float fastest = 0;
    for (int tick = 0; tick < 25; tick++) {
        course_run(&course, 0);
        fastest = fmaxf(fastest, scenery_state(course.world, ahead).velocity.x);
    }
    // Three times its own 80 kg, at 8 m/s and one in four upwards. Spin takes a little of that.
    double central = 8 * 240 / (240 + 60.0) * 4 / sqrt(17);
    assert_between(fastest, 0.9 * central, central);
    assert_true(scenery_state(course.world, behind).asleep);
    assert_null(course_run(&course, 1).layers[KEEL_LAYER_ACTION]);
    assert_int_equal(world_reads_per_tick(course.world), 1);
    keel_world_destroy(course.world);
}

enum { MOST_JOINTS = 64 };

// A pop is a step over 5 cm, or over twice the larger of its neighbours plus 3 mm.
static void nothing_pops_on_stairs(void **state) {
    Course course = course_open(state, 1000, 0, 0);
    course_stairs(&course);
    Capture *capture = capture_create();
    float steps[MOST_JOINTS][3] = {0}, places[MOST_JOINTS][3] = {0};
    uint64_t seed = 2;
    for (int tick = 0; tick < 4000; tick++) {
        if (tick % 130 == 0) {
            course_press(&course, (keel_input){.move.x = tick < 2000 ? 1 : -1,
                                               .gait = random_next(&seed) % 3,
                                               .jump = random_next(&seed) % 8 == 0,
                                               .action = random_next(&seed) % 3 ? NULL : "punch"});
        }
        course_run(&course, 0);
        assert_ok(capture_begin(capture, course.world));
        const Snapshot *snapshot = capture_finish(capture);
        assert_in_range(snapshot->joint_count, 20, MOST_JOINTS);
        for (uint32_t joint = 0; joint < snapshot->joint_count; joint++) {
            const Affine *at = &snapshot->joints[joint];
            float *place = places[joint], *step = steps[joint],
                  now[] = {at->rows[0][3], at->rows[1][3], at->rows[2][3]};
            step[0] = step[1], step[1] = step[2];
            step[2] = length_of((keel_vec3){now[0] - place[0], now[1] - place[1], now[2] - place[2]});
            memcpy(place, now, sizeof now);
            assert_between(tick > 2 ? step[1] : 0, 0, fminf(0.05F, 2 * fmaxf(step[0], step[2]) + 0.003F));
        }
    }
    capture_destroy(capture);
    keel_world_destroy(course.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(a_tap_reaches_the_jump_height_at_any_rate),
        IN_BOTH(late_and_early_presses_count_within_their_times),
        IN_BOTH(light_crates_barely_slow_it_and_a_heavy_one_stops_it),
        IN_BOTH(landing_on_a_light_crate_does_not_bury_it),
        IN_BOTH(a_punch_strikes_what_the_fist_meets_once),
        IN_BOTH(nothing_pops_on_stairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
