// Contact events, sensors and collision layers.
#include "tests/physics/fixture_2d_3d.h"

static void a_drop_begins_hits_and_ends_once(void **state) {
    keel_world *world = fixture_open(fixture_def(dimensions_of(state)));
    keel_body floor = fixture_floor(world, KEEL_STATIC);
    fixture_cube(world, 5, 1);
    keel_body_def def = body_at(KEEL_DYNAMIC, keel_box(1, 1, 1), 0, 2.3F);
    def.events = 1;
    keel_body cube = must_add(world, def);
    // It lands at 6 m/s, at the end of the 36th tick.
    assert_int_equal(count_events(world, 35, KEEL_EVENT_BEGIN, NULL), 0);
    keel_event event = KEEL_EVENT;
    assert_int_equal(count_events(world, 1, KEEL_EVENT_BEGIN, &event), 1);
    assert_true(event.body_a.id == floor.id && event.body_b.id == cube.id);
    assert_int_equal(keel_event_count(world), 2);
    assert_ok(keel_event_get(world, 1, &event));
    assert_int_equal(event.type, KEEL_EVENT_HIT);
    assert_near(event.speed, 6, 0.2);
    assert_near(event.impulse, 1000 * (6 + fixture_state(world, cube).velocity.y), 10);
    assert_near(length_of(event.point), 0, 0.01);
    assert_near(event.normal.y, 1, 1e-4);
    for (int tick = 0; tick < 120; tick++) {
        fixture_step(world, 1);
        assert_int_equal(keel_event_count(world), 0);
    }
    assert_true(fixture_state(world, cube).asleep);
    assert_ok(keel_body_remove(world, cube));
    assert_int_equal(count_events(world, 5, KEEL_EVENT_END, &event), 1);
    assert_int_equal(event.body_b.id, cube.id);
    assert_int_equal(world_reads_per_tick(world), 1);
    keel_world_destroy(world);
}

static void a_sensor_reports_a_body_and_lets_it_through(void **state) {
    keel_world *world = open_awake(state, 0);
    keel_body_def ball = body_at(KEEL_DYNAMIC, keel_sphere(0.5F), -2.05F, 0),
                  gate = body_at(KEEL_STATIC, keel_box(1, 1, 1), 0, 0);
    ball.velocity.x = 6;
    gate.sensor = 1;
    keel_body body = must_add(world, ball), sensor = must_add(world, gate);
    keel_event event = KEEL_EVENT;
    assert_int_equal(count_events(world, 10, KEEL_EVENT_BEGIN, NULL), 0);
    assert_int_equal(count_events(world, 1, KEEL_EVENT_BEGIN, &event), 1);
    assert_true(event.body_a.id == sensor.id && event.body_b.id == body.id);
    assert_int_equal(count_events(world, 19, KEEL_EVENT_END, NULL), 0);
    assert_int_equal(count_events(world, 1, KEEL_EVENT_END, &event), 1);
    assert_int_equal(event.body_a.id, sensor.id);
    assert_true(fixture_state(world, body).velocity.x == 6);
    keel_world_destroy(world);
}

static void a_sensor_reports_a_character_and_a_sleeping_body(void **state) {
    keel_world *world = fixture_open(fixture_def(dimensions_of(state)));
    fixture_floor(world, KEEL_STATIC);
    keel_body sleeper = fixture_cube(world, -5, 0.5F);
    keel_character hero = keel_character_add(world, &KEEL_CHARACTER_DEFAULTS);
    assert_ok(hero.id);
    fixture_step(world, 90);
    keel_body_def gate = body_at(KEEL_STATIC, keel_box(1, 1, 1), -5, 1);
    gate.sensor = 1;
    keel_body sensor = must_add(world, gate);
    keel_event event = KEEL_EVENT;
    assert_int_equal(count_events(world, 3, KEEL_EVENT_BEGIN, &event), 1);
    assert_int_equal(event.body_b.id, sleeper.id);

    assert_ok(keel_body_set_pose(world, sensor, (keel_vec3){3, 1, 0}, about_z(0)));
    keel_input input = KEEL_INPUT_DEFAULTS;
    input.move.x = 1;
    assert_ok(keel_character_set_input(world, hero, &input));
    assert_int_equal(count_events(world, 90, KEEL_EVENT_END, &event), 2);
    assert_true(event.body_a.id == sensor.id && event.body_b.id == 0 && event.character.id == hero.id);
    keel_world_destroy(world);
}

static void no_event_is_dropped_or_out_of_order(void **state) {
    enum { COUNT = 500 };
    keel_world *world = open_awake(state, 10);
    keel_body_def floor = body_at(KEEL_STATIC, keel_box(400, 1, 10), 0, -0.5F);
    floor.events = 1;
    must_add(world, floor);
    keel_body balls[COUNT];
    for (int i = 0; i < COUNT; i++) {
        balls[i] = must_add(world, body_at(KEEL_DYNAMIC, keel_sphere(0.2F), 0.5F * (float)i - 125, 1));
    }
    for (int tick = 0; tick < 60 && keel_event_count(world) == 0; tick++) {
        fixture_step(world, 1);
    }
    assert_int_equal(keel_event_count(world), 2 * COUNT);
    for (uint32_t i = 0; i < 2 * COUNT; i++) {
        keel_event event = KEEL_EVENT;
        assert_ok(keel_event_get(world, i, &event));
        assert_int_equal(event.type, i % 2 ? KEEL_EVENT_HIT : KEEL_EVENT_BEGIN);
        assert_int_equal(event.body_b.id, balls[i / 2].id);
    }
    keel_world_destroy(world);
}

static void bodies_collide_only_if_each_filter_accepts_the_other(void **state) {
    keel_world *world = open_awake(state, 10);
    keel_body_def floor = body_at(KEEL_STATIC, keel_box(100, 1, 10), 0, -0.5F);
    floor.layers = 4 | 8, floor.collides_with = 1 | 0x80000000U;
    must_add(world, floor);
    const struct {
        uint32_t layers, collides_with;
        bool rests;
    } cases[] = {{1, KEEL_ALL_LAYERS, true}, {0x80000002U, 8, true}, {2, KEEL_ALL_LAYERS, false}, {1, 3, false}};
    keel_body cubes[COUNT_OF(cases)];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        keel_body_def cube = body_at(KEEL_DYNAMIC, keel_box(1, 1, 1), 3 * (float)i, 0.5F);
        cube.layers = cases[i].layers, cube.collides_with = cases[i].collides_with;
        cubes[i] = must_add(world, cube);
    }
    fixture_step(world, 6);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_near(fixture_state(world, cubes[i]).velocity.y, cases[i].rests ? 0 : -1, 0.01);
        assert_ok(keel_body_set_layers(world, cubes[i], 1, KEEL_ALL_LAYERS));
    }
    fixture_step(world, 60);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_near(fixture_state(world, cubes[i]).position.y, 0.5, 0.002);
    }
    keel_world_destroy(world);
}

static void a_sensor_reports_what_crosses_it_within_a_tick(void **state) {
    keel_world *world = open_awake(state, 0);
    keel_body_def gate = body_at(KEEL_STATIC, keel_box(0.02F, 2, 2), 0, 0),
                  wall = body_at(KEEL_STATIC, keel_box(0.1F, 1, 2), -0.3F, -0.5F);
    gate.sensor = 1;
    must_add(world, gate);
    must_add(world, wall);
    // One shot goes through the sensor, one misses its end, and one bounces off a wall in front of it.
    const float heights[] = {0.5F, 1.055F, -0.5F};
    for (int i = 0; i < 3; i++) {
        keel_body_def shot = body_at(KEEL_DYNAMIC, keel_sphere(0.05F), -1, heights[i]);
        shot.velocity.x = 200;
        shot.restitution = 1;
        must_add(world, shot);
        keel_event event = KEEL_EVENT;
        assert_int_equal(count_events(world, 1, KEEL_EVENT_BEGIN, &event), i == 0);
        assert_int_equal(keel_event_count(world), i == 0 ? 2 : 0);
        if (i == 0) {
            assert_near(event.point.x, -0.01, 1e-3);
            assert_ok(keel_event_get(world, 1, &event));
            assert_int_equal(event.type, KEEL_EVENT_END);
        }
        assert_int_equal(count_events(world, 3, KEEL_EVENT_BEGIN, NULL), 0);
    }
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(a_sensor_reports_what_crosses_it_within_a_tick),
        IN_BOTH(a_drop_begins_hits_and_ends_once),
        IN_BOTH(a_sensor_reports_a_body_and_lets_it_through),
        IN_BOTH(a_sensor_reports_a_character_and_a_sleeping_body),
        IN_BOTH(no_event_is_dropped_or_out_of_order),
        IN_BOTH(bodies_collide_only_if_each_filter_accepts_the_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
