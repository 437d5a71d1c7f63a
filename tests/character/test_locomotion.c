// Locomotion against the closed forms of its figures.
#include "tests/character/course.h"

static void it_starts_stops_and_turns_as_its_figures_say(void **state) {
    Course course = course_open(state, 1000, 0, 0);
    course_press(&course, (keel_input){.move.x = 1, .gait = KEEL_RUN});
    // From 20 m/s2, with 10 m/s3.
    assert_near(course_run(&course, 0.3F).velocity.x, 20 * 0.3 + 5 * 0.3 * 0.3, 0.01);
    course_run(&course, 0.3F);
    course_press(&course, (keel_input){0});
    assert_near(course_run(&course, 0.06F).velocity.x, 4, 0.01);
    assert_near(course_run(&course, 0.062F).velocity.x, 0, 0);
    course_press(&course, (keel_input){.move.x = -1});
    assert_near(fabsf(remainderf(course_run(&course, 0.2F).heading - 90 * DEGREES, 360 * DEGREES)), 80 * DEGREES, 1e-3);
    keel_world_destroy(course.world);
}

static void it_is_slower_uphill_and_faster_down(void **state) {
    Course course = course_open(state, 60, 10, 6);
    course_slope(&course, 0, 30);
    course_run(&course, 0.5F);
    for (int way = 1; way >= -1; way -= 2) {
        course_press(&course, (keel_input){.move.x = (float)way});
        keel_vec3 velocity = course_run(&course, 1).velocity;
        assert_near(length_of(velocity), 4.5 * (1 - way * 0.35 * 30 / 55), 0.01);
        assert_near(velocity.y / velocity.x, tanf(30 * DEGREES), 1e-3);
    }
    keel_world_destroy(course.world);
}

static void it_slides_down_what_is_too_steep_facing_downhill(void **state) {
    Course course = course_open(state, 60, 10, 17.7F);
    course_slope(&course, 0, 60);
    COURSE_SET(&course, air_drag, 0);
    float before = length_of(course_run(&course, 0.6F).velocity);
    keel_character_state now = course_run(&course, 0.5F);
    assert_near(length_of(now.velocity) - before, 10 * sinf(60 * DEGREES) * 0.5, 0.15);
    assert_false(now.grounded);
    assert_string_equal(now.layers[KEEL_LAYER_LOCOMOTION], "slide");
    assert_near(now.heading, -90 * DEGREES, 0.01);
    now = course_run(&course, 3);
    assert_true(now.grounded);
    assert_near(length_of(now.velocity), 0, 0.01);
    keel_world_destroy(course.world);
}

static void a_wall_slows_it_more_the_more_squarely_it_heads_in(void **state) {
    float last_speed = 4.5F;
    for (int degrees = 15; degrees < 90; degrees += 15) {
        Course course = course_open(state, 60, 0, 0);
        course_block(&course, 0.5F, 2, 3);
        float angle = (float)degrees * DEGREES;
        course_press(&course, (keel_input){.move = {sinf(angle), 0, cosf(angle)}});
        float speed = course_run(&course, 1).velocity.z;
        assert_between(speed, 0.5 * 4.5 * cosf(angle), fminf(last_speed, 4.501F * cosf(angle)));
        last_speed = speed;
        keel_world_destroy(course.world);
    }
}

static void air_drag_is_quadratic(void **state) {
    Course course = course_open(state, 240, 0, 50);
    course_run(&course, 0.1F);
    assert_ok(keel_character_apply_impulse(course.world, course.hero, (keel_vec3){80 * 10, 0, 0}));
    assert_near(course_run(&course, 1).velocity.x, 10 / (1 + 0.2 * 10), 0.01);
    keel_world_destroy(course.world);
}

static void air_jumps_are_counted(void **state) {
    for (uint32_t allowed = 0; allowed < 3; allowed++) {
        Course course = course_open(state, 60, 0, 0);
        COURSE_SET(&course, air_jumps, allowed);
        course_run(&course, 0.1F);
        float highest = 0;
        for (int press = 0; press < 4; press++) {
            course_tap_jump(&course);
            highest = fmaxf(highest, course_apex(&course, 0.24F));
        }
        assert_near(highest, 1 + allowed, 0.02);
        keel_world_destroy(course.world);
    }
}

static void a_long_fall_stuns(void **state) {
    for (int is_long = 0; is_long < 2; is_long++) {
        Course course = course_open(state, 60, 0, is_long ? 8.3F : 7.7F);
        while (!course_run(&course, 0).grounded) {
        }
        course_press(&course, (keel_input){.move.x = 1});
        keel_character_state now = course_run(&course, 0.7F);
        assert_near(now.velocity.x, is_long ? 0 : 4.5, 1e-3);
        assert_string_equal(now.layers[KEEL_LAYER_LOCOMOTION], is_long ? "hard_land" : "jog");
        assert_near(course_run(&course, 0.4F).velocity.x, 4.5, 1e-3);
        keel_world_destroy(course.world);
    }
}

static void it_launches_at_ledges_and_crests_only_if_asked(void **state) {
    for (int trial = 0; trial < 4; trial++) {
        bool is_crest = trial / 2, is_asked = trial % 2;
        Course course = course_open(state, 60, -5, is_crest ? 3 : 0.3F);
        course_block(&course, -9, 0, is_crest ? 3 : 0.3F);
        if (is_crest) {
            const keel_vec3 corners[] = {{0, 3, -1}, {0, 3, 1}, {0, 0, -1}, {0, 0, 1}, {6, 0, -1}, {6, 0, 1}};
            must_add(course.world, body_at(KEEL_STATIC, keel_hull(course.world, corners, COUNT_OF(corners)), 0, 0));
        }
        COURSE_SET(&course, launch_at_ledges, is_asked && !is_crest);
        COURSE_SET(&course, launch_at_crests, (is_asked && is_crest ? 20.0F : 180.0F) * DEGREES);
        course_press(&course, (keel_input){.move.x = 1, .gait = KEEL_RUN});
        int airborne = 0;
        for (int tick = 0; tick < 100; tick++) {
            airborne += !course_run(&course, 0).grounded;
        }
        assert_in_range(airborne, is_asked ? 10 : 0, is_asked ? 60 : 0);
        keel_world_destroy(course.world);
    }
}

static void a_dash_that_clips_a_ledge_is_not_launched(void **state) {
    for (int trial = 0; trial < 12; trial++) {
        float ledge = 0.05F + 0.06F * (float)trial;
        Course course = course_open(state, 60, -0.03F * (float)trial, 0);
        course_block(&course, 12, 12.5F, ledge);
        COURSE_SET(&course, run_speed, 20);
        course_press(&course, (keel_input){.move.x = 1, .gait = KEEL_RUN});
        assert_between(course_apex(&course, 2), -1e-3, (ledge > 0.36F ? 0 : ledge) + 1e-3);
        keel_world_destroy(course.world);
    }
}

static void it_floats_dives_swims_and_climbs_out(void **state) {
    Course course = course_open(state, 60, 0, 7);
    keel_body_def pool = body_at(KEEL_STATIC, keel_box(16, 5, 16), 0, 2.5F);
    pool.water_density = 1000;
    must_add(course.world, pool);
    course_block(&course, 8, 30, 5.2F);
    keel_character_state now = course_run(&course, 5);
    assert_true(now.swimming && !now.grounded);
    assert_near(now.position.y, 5 - 0.75 * 1.8, 0.01);
    assert_string_equal(now.layers[KEEL_LAYER_IDLE], "float");
    assert_null(now.layers[KEEL_LAYER_LOCOMOTION]);

    course_press(&course, (keel_input){.crouch = 1});
    now = course_run(&course, 1.3F);
    assert_near(now.velocity.y, -2.5, 0.01);
    assert_string_equal(now.layers[KEEL_LAYER_LOCOMOTION], "swim_down");
    course_press(&course, (keel_input){.jump = 1});
    assert_string_equal(course_run(&course, 0.7F).layers[KEEL_LAYER_LOCOMOTION], "swim_up");
    course_run(&course, 3);
    course_press(&course, (keel_input){.move.x = 1});
    now = course_run(&course, 2);
    assert_near(now.velocity.x, 2.5, 0.01);
    assert_string_equal(now.layers[KEEL_LAYER_LOCOMOTION], "swim");
    assert_near(course_run(&course, 2).position.x, 7.7, 1e-3);
    course_press(&course, (keel_input){.move.x = 1, .jump = 1});
    now = course_run(&course, 1.5F);
    assert_near(now.position.y, 5.2, 1e-3);
    assert_string_equal(now.layers[KEEL_LAYER_IDLE], "stand");
    keel_world_destroy(course.world);
}

// No inertia, and hops of 3 m/s.
static void hop_along(const keel_stride *stride, keel_move *move, void *speed) {
    move->leave_ground = stride->input->jump && stride->state->grounded;
    move->velocity.x = stride->input->move.x * *(float *)speed;
    move->velocity.y = move->leave_ground ? 3 : stride->state->grounded ? 0 : move->velocity.y - 10 * stride->dt;
}

static void a_function_of_the_users_drives_the_mover(void **state) {
    Course course = course_open(state, 240, 0, 0);
    course_stairs(&course);
    float speed = 7;
    assert_ok(keel_character_set_locomotion(course.world, course.hero, hop_along, &speed));
    course_run(&course, 0);
    course_press(&course, (keel_input){.move.x = 1});
    assert_near(course_run(&course, 0).velocity.x, 7, 1e-3);
    assert_near(course_run(&course, 1).position.y, 1.8, 1e-3);
    course_tap_jump(&course);
    assert_near(course_apex(&course, 1), 1.8 + 3 * 3 / 20.0, 0.01);
    assert_ok(keel_character_set_locomotion(course.world, course.hero, NULL, NULL));
    course_tap_jump(&course);
    assert_near(course_apex(&course, 1), 2.8, 0.006);
    keel_world_destroy(course.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(it_starts_stops_and_turns_as_its_figures_say),
        IN_BOTH(it_is_slower_uphill_and_faster_down),
        IN_BOTH(it_slides_down_what_is_too_steep_facing_downhill),
        cmocka_unit_test_prestate(a_wall_slows_it_more_the_more_squarely_it_heads_in, &(uint32_t){3}),
        IN_BOTH(air_drag_is_quadratic),
        IN_BOTH(air_jumps_are_counted),
        IN_BOTH(a_long_fall_stuns),
        IN_BOTH(it_launches_at_ledges_and_crests_only_if_asked),
        IN_BOTH(a_dash_that_clips_a_ledge_is_not_launched),
        IN_BOTH(it_floats_dives_swims_and_climbs_out),
        IN_BOTH(a_function_of_the_users_drives_the_mover),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
