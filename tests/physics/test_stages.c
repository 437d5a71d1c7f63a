// Validates every stage but the solver after each tick, in scenes that are built to reach the edge cases.
#include "tests/physics/validate.h"

static const uint32_t counts[] = {0, 1, 63, 64, 65, 1009};

static void dense_scenes_with_edits(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        Churn churn = churn_begin(fixture_open(fixture_def(3)), counts[i], i);
        Coverage coverage = {0};
        for (uint32_t tick = 0; tick < (counts[i] > 100 ? 30 : 120); tick++) {
            validate_ticks(churn.world, 1, &coverage);
            churn_edit(&churn);
        }
        assert_true(counts[i] < 2 || (coverage.found && coverage.removed && coverage.placed));
        churn_end(&churn);
    }
}

// Stacks of one to four cubes, and a slow kinematic belt that keeps the cube on it awake.
static void stacks_sleep_and_wake_by_island(void **state) {
    (void)state;
    for (size_t i = 2; i < COUNT_OF(counts); i++) {
        keel_world *world = fixture_open(fixture_def(3));
        keel_body floor = fixture_floor(world, KEEL_STATIC), *cubes = NEW(keel_body, counts[i]);
        uint64_t seed = i;
        for (uint32_t made = 0, stack = 0, level = 0; made < counts[i]; made++) {
            keel_vec3 at = {0.35F * (float)stack - 90, 0.1F + 0.2F * (float)level, 0};
            cubes[made] = fixture_add(world, KEEL_DYNAMIC, keel_box(0.2F, 0.2F, 0.2F), at);
            level = level < 3 && (made == 0 || random_next(&seed) % 4) ? level + 1 : 0;
            stack += level == 0;
        }
        keel_body belt = fixture_add(world, KEEL_KINEMATIC, keel_box(4, 1, 4), (keel_vec3){0, 5, 0});
        keel_body rider = fixture_cube(world, 0, 6);
        assert_ok(keel_body_set_velocity(world, belt, (keel_vec3){0.01F, 0, 0}, (keel_vec3){0}));
        Coverage coverage = {0};
        validate_ticks(world, 50, &coverage);
        assert_int_equal(coverage.slept, counts[i]);
        assert_false(fixture_state(world, rider).asleep);

        assert_ok(keel_body_remove(world, cubes[0]));
        fixture_add(world, KEEL_DYNAMIC, keel_sphere(0.1F), (keel_vec3){0.35F * 5 - 90, 1, 0});
        validate_ticks(world, 25, &coverage);
        assert_in_range(coverage.woken, 2, 7);
        assert_near(fixture_state(world, cubes[1]).position.y, 0.1, 0.01);

        assert_ok(keel_body_remove(world, floor));
        validate_ticks(world, 2, &coverage);
        for (uint32_t cube = 1; cube < counts[i]; cube++) {
            assert_false(fixture_state(world, cubes[cube]).asleep);
        }
        free(cubes);
        keel_world_destroy(world);
    }
}

static void a_pile_settles_and_is_removed_body_by_body(void **state) {
    (void)state;
    keel_world *world = fixture_open(fixture_def(3));
    keel_body *bodies = fixture_pile(world, 65, false);
    Coverage coverage = {0};
    validate_ticks(world, 300, &coverage);
    for (uint32_t i = 0; i < 65; i++) {
        assert_ok(keel_body_remove(world, bodies[i]));
        validate_ticks(world, 3, &coverage);
    }
    assert_true(coverage.slept && coverage.woken);
    assert_int_equal(coverage.found, coverage.removed);
    free(bodies);
    keel_world_destroy(world);
}

// The tray falls asleep with more colours than the world then keeps in use, so it must be coloured again when it wakes.
static void a_loaded_tray_overflows_the_colours(void **state) {
    (void)state;
    keel_world *world = fixture_open(fixture_def(3));
    fixture_floor(world, KEEL_STATIC);
    keel_body tray = fixture_tray(world, 65);
    Coverage coverage = {0};
    validate_ticks(world, 25, &coverage);
    const uint32_t hub_colours = 14; // one body's contacts get no more, since each colour costs a launch
    assert_int_equal(world->physics->last.overflow_count, 66 - hub_colours);
    while (!coverage.slept && keel_world_time(world) < 5) {
        validate_ticks(world, 1, &coverage);
    }
    validate_ticks(world, 3, &coverage);
    assert_int_equal(coverage.slept, 66);
    assert_ok(keel_body_set_velocity(world, tray, (keel_vec3){0.5F, 0, 0}, (keel_vec3){0}));
    validate_ticks(world, 25, &coverage);
    assert_int_equal(coverage.woken, 65);
    keel_world_destroy(world);
}

static void pebbles_beside_a_huge_floor(void **state) {
    (void)state;
    const keel_body_type floors[] = {KEEL_STATIC, KEEL_KINEMATIC};
    for (size_t i = 0; i < COUNT_OF(floors); i++) {
        keel_world *world = fixture_open(fixture_def(3));
        uint64_t seed = i;
        for (uint32_t pebble = 0; pebble < 1009; pebble++) {
            keel_body_def def = fixture_random_def(world, 0.05F, 20, &seed);
            def.type = pebble % 2 ? KEEL_STATIC : KEEL_DYNAMIC;
            def.position.y = 0.05F;
            assert_ok(keel_body_add(world, &def).id);
        }
        fixture_floor(world, floors[i]);
        Coverage coverage = {0};
        validate_ticks(world, 10, &coverage);
        Inspection copy = inspect(world);
        uint32_t cost = 0;
        for (uint32_t proxy = 1; proxy <= 1009; proxy++) {
            cost += bvh_query_cost(&copy, proxy);
        }
        // Two BVHs of three levels, and the floor's own branch: a query visits under a tenth of their 150 nodes.
        assert_between(cost / 1009.0, 3, 15);
        assert_true(coverage.placed > 500);
        inspection_free(&copy);
        keel_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dense_scenes_with_edits),
        cmocka_unit_test(stacks_sleep_and_wake_by_island),
        cmocka_unit_test(a_pile_settles_and_is_removed_body_by_body),
        cmocka_unit_test(a_loaded_tray_overflows_the_colours),
        cmocka_unit_test(pebbles_beside_a_huge_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
