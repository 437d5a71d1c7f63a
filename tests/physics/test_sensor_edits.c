// Editing a sensor among sleeping bodies sends the right events, and neither wakes them nor passes over them.
#include "physics/physics_internal.h"
#include "tests/physics/fixture_2d_3d.h"
#include "tests/physics/inspection.h"

enum { SETTLING_TICKS = 60 };

static keel_vec3 cell_at(uint32_t cell) {
    return (keel_vec3){3 * (float)cell, 0, 0};
}

static keel_body add_sensor(keel_world *world, uint32_t cell) {
    keel_body_def def = body_at(KEEL_STATIC, keel_box(1, 1, 1), cell_at(cell).x, 0);
    def.sensor = 1;
    return must_add(world, def);
}

// Each cell has a sensor and a weightless body.
static keel_world *open_cells(void **state, uint32_t count, keel_body *sensors, keel_body *bodies) {
    keel_world_def def = fixture_def(dimensions_of(state));
    def.gravity.y = 0;
    keel_world *world = fixture_open(def);
    for (uint32_t cell = 0; cell < count; cell++) {
        sensors[cell] = add_sensor(world, cell);
        bodies[cell] = fixture_cube(world, cell_at(cell).x, 0);
        assert_ok(keel_body_set_user_data(world, bodies[cell], cell));
    }
    assert_int_equal(count_events(world, SETTLING_TICKS, KEEL_EVENT_BEGIN, NULL), count);
    assert_int_equal(world->physics->last.awake_count, 0);
    return world;
}

static void events_follow_random_edits(void **state) {
    enum { CELLS = 300, USED = 40 };
    keel_body sensors[CELLS], bodies[CELLS];
    keel_world *world = open_cells(state, CELLS, sensors, bodies);
    uint32_t cell_of[CELLS];
    int expected[CELLS], reported[CELLS];
    for (uint32_t i = 0; i < CELLS; i++) {
        cell_of[i] = i, expected[i] = reported[i] = 1;
    }
    uint64_t seed = 4;
    for (int tick = 0; tick < 150; tick++) {
        uint32_t sensor = random_next(&seed) % CELLS, cell = random_next(&seed) % USED * 7;
        if (random_next(&seed) % 2) {
            assert_ok(keel_body_set_pose(world, sensors[sensor], cell_at(cell), about_z(0)));
        } else {
            assert_ok(keel_body_remove(world, sensors[sensor]));
            sensors[sensor] = add_sensor(world, cell);
        }
        expected[cell_of[sensor]]--, expected[cell]++, cell_of[sensor] = cell;
        // Late on, a body also moves in the same tick: just clear of its cell's sensors, or back.
        bool is_lifted = tick >= 100 && tick % 2;
        if (tick >= 100) {
            assert_ok(tick % 3 || world_apply_edits(world));
            assert_ok(
                keel_body_set_pose(world, bodies[7], (keel_vec3){cell_at(7).x, is_lifted ? 9 : 0, 0}, about_z(0)));
        }
        fixture_step(world, 1);
        for (uint32_t i = 0; i < keel_event_count(world); i++) {
            keel_event event = KEEL_EVENT;
            assert_ok(keel_event_get(world, i, &event));
            reported[keel_body_user_data(world, event.body_b)] += event.type == KEEL_EVENT_BEGIN ? 1 : -1;
        }
        for (uint32_t i = 0; i < CELLS; i++) {
            assert_int_equal(reported[i], i == 7 && is_lifted ? 0 : expected[i]);
        }
        assert_int_equal(world->physics->last.awake_count, tick >= 100);
    }
    keel_world_destroy(world);
}

static void a_removal_costs_the_same_in_a_larger_world(void **state) {
    enum { MOST = 2400 };
    static keel_body sensors[MOST], bodies[MOST];
    uint64_t bytes[2];
    for (int large = 0; large < 2; large++) {
        keel_world *world = open_cells(state, large ? MOST : MOST / 4, sensors, bodies);
        uint64_t before = device_counters(world->device).bytes_read;
        assert_ok(keel_body_remove(world, sensors[5]));
        assert_int_equal(count_events(world, 1, KEEL_EVENT_END, NULL), 1);
        bytes[large] = device_counters(world->device).bytes_read - before;
        // These are what start the passes over every body and pair.
        const Tick *tick = &world->physics->last;
        assert_false(tick->bodies_to_list || tick->graph_changed || tick->review_pairs || tick->query_all);
        keel_world_destroy(world);
    }
    assert_int_equal(bytes[0], bytes[1]);
}

// Removes the sensor while a far body's proxy is falsely marked as edited, which only such a pass would notice.
static bool passes_over_all_pairs(keel_world *world, keel_body sensor, keel_body far) {
    Physics *physics = world->physics;
    uint32_t proxy = shape_at(physics, first_shape_of(physics, (uint32_t)far.id))->first_proxy, stale = 0;
    const uint32_t edited = 2; // PROXY_EDITED
    buffer_fill(world->device, &physics->proxy.moved, proxy * sizeof edited, edited, sizeof edited);
    assert_ok(keel_body_remove(world, sensor) && world_apply_edits(world));
    buffer_fill(world->device, &physics->proxy.moved, proxy * sizeof edited, 0, sizeof edited);
    Inspection copy = inspect(world);
    for (uint32_t slot = 1; slot < physics->next.pair_end; slot++) {
        stale += copy.pairs[slot].proxy_b == proxy && copy.pairs[slot].flags & PAIR_STALE;
    }
    inspection_free(&copy);
    return stale > 0;
}

static void only_a_crowded_sensor_costs_a_pass(void **state) {
    enum { CELLS = 200 };
    keel_body sensors[CELLS], bodies[CELLS];
    keel_world *world = open_cells(state, CELLS, sensors, bodies);
    keel_body zones[2][2];
    for (uint32_t i = 0; i < 4; i++) {
        keel_body_def def = body_at(KEEL_STATIC, keel_box(3 * (float)(SENSOR_LINKS + i % 2) - 2, 1, 1), 0, 0);
        def.position.x = cell_at(20 * (i + 1)).x + (i % 2 ? 1.5F : 0), def.sensor = 1;
        zones[i / 2][i % 2] = must_add(world, def);
    }
    assert_int_equal(count_events(world, 2, KEEL_EVENT_BEGIN, NULL), 4 * SENSOR_LINKS + 2);
    for (int is_restored = 0; is_restored < 2; is_restored++) {
        for (uint32_t is_crowded = 0; is_crowded < 2; is_crowded++) {
            assert_int_equal(passes_over_all_pairs(world, zones[is_restored][is_crowded], bodies[CELLS - 1]),
                             is_crowded);
            assert_int_equal(count_events(world, 1, KEEL_EVENT_END, NULL), SENSOR_LINKS + is_crowded);
        }
        size_t size;
        void *save = keel_world_save(world, &size);
        assert_ok(save && keel_world_restore(world, save, size));
        free(save);
    }
    keel_world_destroy(world);
}

// Links are made again when the pairs are sorted, and when a sensor that had too many is edited.
static void a_sensor_that_sweeps_a_heap_ends_all_that_it_began(void **state) {
    enum { COUNT = 4500 };
    keel_world *world = open_awake(state, 10);
    must_add(world, body_at(KEEL_STATIC, keel_box(8 * COUNT, 1, 2), 0, -0.5F));
    for (uint32_t i = 0; i < COUNT; i++) {
        fixture_cube(world, cell_at(i * 7 % COUNT).x, 0.5F);
    }
    keel_body sensors[2];
    for (int i = 0; i < 2; i++) {
        keel_body_def def = body_at(KEEL_STATIC, keel_box(i ? 31 : 7, 1, 1), cell_at(50).x, 0.6F);
        def.sensor = 1;
        sensors[i] = must_add(world, def);
    }
    int touching = 0, sorts = 0;
    for (uint32_t tick = 0; tick < 12; tick++) {
        for (int i = 0; i < 2 && tick % 2; i++) {
            assert_ok(tick == 11 ? keel_body_remove(world, sensors[i])
                                 : keel_body_set_pose(world, sensors[i], (keel_vec3){cell_at(50 + tick).x, 0.6F, 0},
                                                      about_z(0)));
        }
        fixture_step(world, 1);
        sorts += world->physics->disorder.displaced == 0;
        for (uint32_t i = 0; i < keel_event_count(world); i++) {
            keel_event event = KEEL_EVENT;
            assert_ok(keel_event_get(world, i, &event));
            touching += event.type == KEEL_EVENT_BEGIN ? 1 : -1;
        }
        assert_int_equal(touching, tick == 11 ? 0 : 3 + 11);
    }
    assert_true(sorts > 0);
    keel_world_destroy(world);
}

static void water_and_joints_still_wake_what_they_held(void **state) {
    for (int is_water = 0; is_water < 2; is_water++) {
        keel_world *world = fixture_open(fixture_def(dimensions_of(state)));
        keel_body_def def = body_at(KEEL_STATIC, keel_box(8, 4, 8), 0, -2);
        def.sensor = 1, def.water_density = is_water ? 2000 : 0;
        keel_body holder = must_add(world, def), held = fixture_cube(world, 0, 0);
        if (!is_water) {
            must_join(world, joint_of(KEEL_HINGE, holder, held, 0, 0));
        }
        fixture_step(world, SETTLING_TICKS);
        assert_true(fixture_state(world, held).asleep);
        assert_ok(keel_body_set_pose(world, holder, (keel_vec3){0, -30, 0}, about_z(0)));
        fixture_step(world, 10);
        assert_true(fixture_state(world, held).position.y < -0.1F);
        keel_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(events_follow_random_edits), IN_BOTH(a_removal_costs_the_same_in_a_larger_world),
        IN_BOTH(only_a_crowded_sensor_costs_a_pass), IN_BOTH(a_sensor_that_sweeps_a_heap_ends_all_that_it_began),
        IN_BOTH(water_and_joints_still_wake_what_they_held)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
