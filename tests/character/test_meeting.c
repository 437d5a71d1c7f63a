// What a character meets: roles, filters, hits, and the impulses that it records.
#include "tests/character/course.h"

enum { GHOSTS = 2 };

static void each_layer_has_its_role(void **state) {
    for (int role = 0; role < 4; role++) {
        Course course = course_open(state, 60, 0, 0);
        keel_body crate = course_crate(&course, 2, 0.5F, 1, 10);
        assert_ok(keel_body_set_layers(course.world, crate, GHOSTS, KEEL_ALL_LAYERS));
        COURSE_SET(&course, body_layers, role == 0 ? GHOSTS : 0);
        COURSE_SET(&course, platform_layers, role == 1 ? GHOSTS : 0);
        COURSE_SET(&course, ground_layers, role == 2 ? GHOSTS | 1 : 1);
        COURSE_SET(&course, character_layers, 0);
        course_press(&course, (keel_input){.move.x = 1});
        float reached = course_run(&course, 1.5F).position.x, pushed = scenery_state(course.world, crate).position.x;
        assert_between(reached, role % 3 ? 1.19 : 4, role % 3 ? 1.21 : 7);
        assert_between(pushed, role ? 1.99 : 4, role ? 2.01 : 20);
        keel_world_destroy(course.world);
    }
}

static void only_platform_layers_carry(void **state) {
    Course course = course_open(state, 60, 0, 1);
    keel_body_def belt = body_at(KEEL_KINEMATIC, keel_box(20, 1, 4), 0, 0.5F);
    belt.velocity.x = 1;
    must_add(course.world, belt);
    COURSE_SET(&course, platform_layers, 0);
    keel_character_state end = course_run(&course, 1);
    assert_near(end.position.x, 0, 1e-4);
    assert_near(end.position.y, 1, 1e-3);
    keel_world_destroy(course.world);
}

static void no_collision_lets_a_body_through_both_ways(void **state) {
    for (int by_layer = 0; by_layer < 2; by_layer++) {
        Course course = course_open(state, 60, 0, 0);
        Course other = {course.world, add_walker(course.world, (keel_vec3){8, 0, 0}), 60};
        keel_body crate = course_crate(&course, 2, 0.5F, 1, 1000);
        assert_ok(keel_body_set_layers(course.world, crate, GHOSTS, KEEL_ALL_LAYERS));
        course_press(&course, (keel_input){.move.x = 1});
        course_run(&course, 1);
        course_filter(&course, (keel_filter){.layers = by_layer ? GHOSTS : 0,
                                             .body.id = by_layer ? 0 : crate.id,
                                             .character = course.hero,
                                             .no_collision = 1});
        float before = scenery_state(course.world, crate).position.x;
        course_press(&course, (keel_input){.move.x = 1, .gait = KEEL_WALK});
        assert_between(course_run(&course, 2).position.x, 2.1, 3);
        assert_near(scenery_state(course.world, crate).position.x, before, 2e-3);
        assert_ok(keel_character_teleport(course.world, course.hero, (keel_vec3){-9, 0, 0}, 0));
        course_press(&other, (keel_input){.move.x = -1});
        assert_near(course_run(&other, 2).position.x, 2.8, 0.06);
        keel_world_destroy(course.world);
    }
}

static void filters_forbid_steps_and_ground(void **state) {
    Course course = course_open(state, 60, 0, 0);
    keel_body kerb = course_block(&course, 1, 20, 0.2F);
    course_filter(&course, (keel_filter){.body = kerb, .no_step = 1});
    course_press(&course, (keel_input){.move.x = 1});
    assert_near(course_run(&course, 1).position.y, 0, 1e-3);
    course_filter(&course, (keel_filter){.body = kerb});
    assert_near(course_run(&course, 1).position.y, 0.2, 1e-3);
    keel_world_destroy(course.world);

    course = course_open(state, 60, -2, 1.5F);
    keel_body_def roof = body_at(KEEL_STATIC, keel_box(8, 0.2F, 8), 0, 2);
    roof.rotation = about_z(20 * DEGREES);
    course_filter(&course, (keel_filter){.body = must_add(course.world, roof), .not_ground = 1});
    keel_character_state end = course_run(&course, 3);
    assert_between(end.position.x, -9, -4);
    assert_near(end.position.y, 0, 1e-3);
    keel_world_destroy(course.world);
}

static void a_mass_filter_makes_a_heavy_crate_light(void **state) {
    Course course = course_open(state, 60, 0, 0);
    keel_body crate = course_crate(&course, 2, 0.5F, 1, 1000);
    course_filter(&course, (keel_filter){.body = crate, .mass = 10});
    course_press(&course, (keel_input){.move.x = 1});
    assert_between(course_run(&course, 1.5F).position.x, 4, 7);
    keel_world_destroy(course.world);
}

static void ice_is_slippery_and_a_pad_throws(void **state) {
    Course course = course_open(state, 60, 0, 0.2F);
    keel_body rink = course_block(&course, -1, 90, 0.2F);
    course_filter(&course, (keel_filter){.body = rink, .friction = 0.1F});
    course_run(&course, 0.1F);
    course_press(&course, (keel_input){.move.x = 1});
    assert_near(course_run(&course, 0.5F).velocity.x, 0.1 * 22.5 * 0.5, 0.02);
    course_run(&course, 2);
    course_press(&course, (keel_input){0});
    assert_near(course_run(&course, 0.6F).velocity.x, 4.5 / 2, 0.02);
    course_run(&course, 1);
    course_filter(&course, (keel_filter){.body = rink, .launch.y = 10});
    assert_near(course_apex(&course, 1.5F), 0.2 + 10 * 10 / (2 * 10.0), 0.01);
    keel_world_destroy(course.world);
}

// Its phase is 0 if there is none.
static keel_character_hit hit_on(const Course *course, keel_body body) {
    keel_character_hit hits[12] = {KEEL_CHARACTER_HIT};
    uint32_t count = 0;
    assert_ok(keel_character_hits(course->world, course->hero, hits, COUNT_OF(hits), &count));
    for (uint32_t i = 0; i < count; i++) {
        if (hits[i].body.id == body.id) {
            return hits[i];
        }
    }
    return KEEL_CHARACTER_HIT;
}

static void hits_enter_stay_and_exit(void **state) {
    Course course = course_open(state, 60, 0, 0);
    keel_body wall = course_block(&course, 3, 4, 3);
    course_press(&course, (keel_input){.move.x = 1});
    while (!hit_on(&course, wall).phase) {
        assert_between(course_run(&course, 0).position.x, 0, 2.701);
    }
    keel_character_hit hit = hit_on(&course, wall);
    assert_int_equal(hit.phase, KEEL_HIT_ENTER);
    assert_near(hit.point.x, 3, 2e-3);
    assert_near(hit.normal.x, -1, 1e-5);
    assert_near(hit.velocity_before.x, 4.5, 1e-4);
    assert_near(hit.velocity_after.x, 0, 1e-4);
    for (int tick = 0; tick < 20; tick++) {
        course_run(&course, 0);
        assert_int_equal(hit_on(&course, wall).phase, KEEL_HIT_STAY);
    }
    course_press(&course, (keel_input){.move.x = -1});
    int exits = 0;
    for (int tick = 0; tick < 30; tick++) {
        course_run(&course, 0);
        exits += hit_on(&course, wall).phase == KEEL_HIT_EXIT;
    }
    assert_int_equal(exits, 1);
    assert_int_equal(hit_on(&course, wall).phase, 0);
    assert_int_equal(world_reads_per_tick(course.world), 1);
    keel_world_destroy(course.world);
}

static void a_trial_move_reports_what_blocks_it(void **state) {
    Course course = course_open(state, 60, 0, 0);
    keel_body wall = course_block(&course, 3, 4, 3);
    keel_hit hit = KEEL_HIT;
    assert_ok(keel_character_try_move(course.world, course.hero, (keel_vec3){10, 0, 0}, &hit));
    assert_int_equal(hit.body.id, wall.id);
    assert_near(hit.fraction, 0.27, 1e-4);
    assert_ok(keel_character_try_move(course.world, course.hero, (keel_vec3){-10, 0, 0}, &hit));
    assert_true(hit.fraction == 1 && !hit.body.id);
    assert_near(course_run(&course, 0).position.x, 0, 0);
    keel_world_destroy(course.world);
}

static void recorded_impulses_can_be_scaled_or_dropped(void **state) {
    for (int halves = 0; halves <= 2; halves++) {
        Course course = course_open(state, 60, 0, 0);
        keel_body_def ball = body_at(KEEL_DYNAMIC, keel_sphere(0.3F), 3, 1);
        ball.gravity_scale = 0, ball.density = 100;
        keel_body body = must_add(course.world, ball);
        course_press(&course, (keel_input){.move.x = 1});
        while (keel_impulse_count(course.world) == 0) {
            assert_between(course_run(&course, 0).position.x, 0, 2.401);
        }
        keel_impulse impulse = KEEL_IMPULSE;
        assert_ok(keel_impulse_get(course.world, 0, &impulse) &&
                  keel_impulse_scale(course.world, 0, (float)halves / 2));
        assert_true(impulse.kind == KEEL_IMPULSE_PUSH && impulse.body.id == body.id &&
                    impulse.source.id == course.hero.id);
        assert_false(keel_impulse_get(course.world, 1, &impulse));
        course_run(&course, 0);
        double mass = 100 * M_PI * 0.09 * (dimensions_of(state) == 3 ? 0.4 : 1);
        assert_between(impulse.impulse.x, 1, 80 * 4.5);
        assert_near(scenery_state(course.world, body).velocity.x, halves / 2.0 * impulse.impulse.x / mass, 1e-3);
        keel_world_destroy(course.world);
    }
}

static void a_heavy_body_shoves_it_and_a_light_one_bounces_off(void **state) {
    for (int is_heavy = 0; is_heavy < 2; is_heavy++) {
        Course course = course_open(state, 60, 0, 0);
        keel_body_def ball = body_at(KEEL_DYNAMIC, keel_sphere(0.5F), -3, 1);
        ball.gravity_scale = 0, ball.density = is_heavy ? 4000 : 1, ball.velocity.x = 6;
        keel_body body = must_add(course.world, ball);
        float moved = course_run(&course, 1).position.x;
        assert_between(moved, is_heavy ? 2.5 : 0, is_heavy ? 4.5 : 0.02);
        assert_between(moved - scenery_state(course.world, body).position.x, 0.78, 3);
        keel_world_destroy(course.world);
    }
}

static void a_heavy_character_pushes_a_light_one(void **state) {
    Course course = course_open(state, 60, 0, 0);
    Course other = {course.world, add_walker(course.world, (keel_vec3){2, 0, 0}), 60};
    COURSE_SET(&course, mass, 400);
    course_press(&course, (keel_input){.move.x = 1});
    course_press(&other, (keel_input){.move.x = -1});
    float ahead = 0;
    for (int tick = 0; tick < 180; tick++) {
        float behind = course_run(&course, 0).position.x;
        ahead = walker_state(course.world, other.hero).position.x;
        assert_between(ahead - behind, 0.599, 2);
    }
    assert_between(ahead, 4, 14);
    keel_world_destroy(course.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(each_layer_has_its_role),
        IN_BOTH(only_platform_layers_carry),
        IN_BOTH(no_collision_lets_a_body_through_both_ways),
        IN_BOTH(filters_forbid_steps_and_ground),
        IN_BOTH(a_mass_filter_makes_a_heavy_crate_light),
        IN_BOTH(ice_is_slippery_and_a_pad_throws),
        IN_BOTH(hits_enter_stay_and_exit),
        IN_BOTH(a_trial_move_reports_what_blocks_it),
        IN_BOTH(recorded_impulses_can_be_scaled_or_dropped),
        IN_BOTH(a_heavy_body_shoves_it_and_a_light_one_bounces_off),
        IN_BOTH(a_heavy_character_pushes_a_light_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
