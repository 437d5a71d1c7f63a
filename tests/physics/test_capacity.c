// The contact capacity never changes a result. The argument is the number of boxes in the largest scene.
#include "physics/physics_internal.h"
#include "tests/physics/fixture.h"

enum { COLUMN_CUBES = 100 };

static keel_world *open_bin(uint32_t boxes, uint32_t capacity) {
    keel_world_def def = fixture_def(3);
    def.contact_capacity = capacity;
    keel_world *world = fixture_open(def);
    free(fixture_pile(world, boxes, false));
    return world;
}

static void a_small_initial_capacity_gives_the_same_result(void **state) {
    uint32_t boxes = *(uint32_t *)*state;
    keel_world *small = open_bin(boxes, 64), *large = open_bin(boxes, 20 * boxes);
    for (int sample = 0; sample < 6; sample++) {
        fixture_step(small, 30);
        fixture_step(large, 30);
        assert_int_equal(fixture_hash(small), fixture_hash(large));
    }
    assert_true(small->physics->pair_capacity > 2 * boxes);
    assert_int_equal(large->physics->pair_capacity, 20 * boxes);
    keel_world_destroy(small);
    keel_world_destroy(large);
}

static void growth_amid_edits_changes_nothing(void **state) {
    (void)state;
    uint64_t hashes[2];
    for (int large = 0; large < 2; large++) {
        keel_world_def def = fixture_def(3);
        def.contact_capacity = large ? 10000 : 1;
        Churn churn = churn_begin(fixture_open(def), 65, 2);
        for (int tick = 0; tick < 60; tick++) {
            churn_edit(&churn);
            fixture_cube(churn.world, 0, 1);
            fixture_step(churn.world, 1);
        }
        hashes[large] = fixture_hash(churn.world);
        churn_end(&churn);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

// Separate stacks are solved in batches, which need more room than the world had when the tick began.
static void a_world_that_grows_in_one_tick_is_solved_in_that_tick(void **state) {
    (void)state;
    keel_world *world = fixture_open(fixture_def(2));
    fixture_add(world, KEEL_STATIC, keel_box(2000, 1, 1), (keel_vec3){0, -0.5F, 0});
    fixture_cube(world, -10, 0.5F);
    fixture_step(world, 2);
    keel_body thrown = {0};
    for (int stack = 0; stack < 80; stack++) {
        for (int row = 0; row < 10; row++) {
            for (int i = row; i < 10; i++) {
                fixture_cube(world, (float)(12 * stack + i) - 0.5F * (float)row, 0.5F + (float)row);
            }
        }
        thrown = fixture_cube(world, 12 * (float)stack, 20);
    }
    assert_ok(keel_body_set_velocity(world, thrown, (keel_vec3){0, 6, 0}, (keel_vec3){0}));
    fixture_step(world, 1);
    assert_near(fixture_state(world, thrown).position.y, 20.1, 0.003);
    keel_world_destroy(world);
}

// Launches are sized from guesses. On a CPU, small ones also put whole stages on one core, in one launch.
static void large_guesses_give_the_same_result(void **state) {
    (void)state;
    enum { TICKS = 90, ROOM = 40000 };
    uint64_t hashes[2], launches[2];
    bool is_cpu = false;
    for (int large = 0; large < 2; large++) {
        keel_world *world = open_bin(150, ROOM);
        fixture_step(world, 1);
        uint64_t before = device_counters(world->device).launches;
        for (int tick = 0; tick < TICKS; tick++) {
            world->physics->added_count = large ? ROOM : 0;
            fixture_step(world, 1);
        }
        launches[large] = device_counters(world->device).launches - before;
        hashes[large] = fixture_hash(world), is_cpu = device_is_cpu_shaped(world->device);
        keel_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
    assert_true(launches[0] < launches[1]);
    assert_true(!is_cpu || launches[0] <= 13ULL * TICKS);
}

// Ten columns of cubes that have not yet fallen onto each other, so the number of contacts starts low.
static keel_world *open_columns(uint32_t limit, keel_body cubes[COLUMN_CUBES]) {
    keel_world_def def = fixture_def(3);
    def.contact_limit = limit;
    keel_world *world = fixture_open(def);
    fixture_floor(world, KEEL_STATIC);
    for (uint32_t i = 0; i < COLUMN_CUBES; i++) {
        uint32_t column = i % 10, level = i / 10;
        cubes[i] = fixture_cube(world, 2 * (float)column, 1 + 1.5F * (float)level);
    }
    return world;
}

// Steps until contact_limit stops it, and returns the capacity that the error asks for.
static uint32_t run_into_limit(keel_world *world) {
    uint64_t hash = fixture_hash(world);
    while (keel_world_step(world)) {
        hash = fixture_hash(world);
        assert_true(keel_world_time(world) < 5);
    }
    assert_contains(keel_last_error(), "contact_limit");
    assert_contains(keel_last_error(), "room for ");
    uint32_t needed = (uint32_t)strtoul(strstr(keel_last_error(), "room for ") + strlen("room for "), NULL, 10);
    assert_int_equal(fixture_hash(world), hash);
    assert_false(keel_world_step(world));
    assert_int_equal(fixture_hash(world), hash);
    return needed;
}

static void the_limit_reports_the_capacity_needed_and_changes_nothing(void **state) {
    (void)state;
    keel_body bodies[2][COLUMN_CUBES];
    keel_world *limited = open_columns(64, bodies[0]);
    uint32_t needed = run_into_limit(limited), ticks = (uint32_t)world_tick_count(limited);
    assert_true(needed > 64);
    assert_true(ticks > 0);

    // That size is exact: one less fails on the same tick.
    for (uint32_t limit = needed - 1; limit <= needed; limit++) {
        keel_world *world = open_columns(limit, bodies[1]);
        fixture_step(world, ticks);
        assert_int_equal(keel_world_step(world), limit == needed);
        keel_world_destroy(world);
    }

    // With fewer bodies it plays on, just like a world that was never stopped.
    keel_world *unlimited = open_columns(0, bodies[1]), *both[] = {limited, unlimited};
    fixture_step(unlimited, ticks);
    for (int i = 0; i < 2; i++) {
        for (uint32_t body = 20; body < COLUMN_CUBES; body++) {
            assert_ok(keel_body_remove(both[i], bodies[i][body]));
        }
        fixture_step(both[i], 30);
    }
    assert_int_equal(fixture_hash(limited), fixture_hash(unlimited));
    keel_world_destroy(limited);
    keel_world_destroy(unlimited);
}

static void a_settled_tick_reads_once_and_allocates_nothing(void **state) {
    (void)state;
    for (uint32_t sleep = 0; sleep < 2; sleep++) {
        keel_world_def def = fixture_def(3);
        def.sleep = sleep;
        keel_world *world = fixture_open(def);
        free(fixture_pile(world, 100, false));
        fixture_step(world, 180);
        DeviceCounters before = device_counters(world->device);
        fixture_step(world, 200);
        DeviceCounters after = device_counters(world->device);
        assert_int_equal(after.blocking_reads - before.blocking_reads, 200);
        assert_int_equal(after.allocations, before.allocations);
        assert_int_equal(world_reads_per_tick(world), 1);
        keel_world_destroy(world);
    }
}

int main(int count, char **arguments) {
    uint32_t boxes = count > 1 ? (uint32_t)strtoul(arguments[1], NULL, 10) : 400;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(a_small_initial_capacity_gives_the_same_result, &boxes),
        cmocka_unit_test(growth_amid_edits_changes_nothing),
        cmocka_unit_test(a_world_that_grows_in_one_tick_is_solved_in_that_tick),
        cmocka_unit_test(large_guesses_give_the_same_result),
        cmocka_unit_test(the_limit_reports_the_capacity_needed_and_changes_nothing),
        cmocka_unit_test(a_settled_tick_reads_once_and_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
