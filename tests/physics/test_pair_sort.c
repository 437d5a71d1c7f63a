// Sorting the pair table into the solver's order changes no result.
#include "tests/physics/fixture_2d_3d.h"
#include "tests/physics/inspection.h"

static void assert_sorted(keel_world *world) {
    Inspection copy = inspect(world);
    assert_int_equal(copy.free_count, 0);
    uint32_t next = 1;
    for (uint32_t colour = 0; colour <= copy.tick.colour_limit; colour++) {
        Colour span = copy.tick.colours[colour];
        uint32_t count = colour == copy.tick.colour_limit ? copy.tick.overflow_count : span.count + span.joint_count;
        for (uint32_t i = 0; i < count; i++) {
            assert_int_equal(copy.constraint_pairs[span.first + i], next++);
        }
    }
    for (uint32_t slot = 1; slot <= copy.physics->pair_capacity; slot++) {
        assert_int_equal(copy.pairs[slot].body_b != 0, slot < copy.pair_end);
    }
    inspection_free(&copy);
}

// With uncoloured constraints, sleep, edits, and joints that are added and removed.
static uint64_t simulate(void **state, bool sorts) {
    Churn churn = churn_begin(fixture_open(fixture_def(dimensions_of(state))), 65, 7);
    keel_world *world = churn.world;
    fixture_floor(world, KEEL_STATIC);
    fixture_tray(world, 40);
    keel_body top = fixture_cube(world, 30, 5), bottom = fixture_cube(world, 31, 5);
    must_join(world, joint_of(KEEL_HINGE, the_world, top, 29, 5));
    keel_joint link = must_join(world, joint_of(KEEL_HINGE, top, bottom, 30.5F, 5));
    for (int tick = 0; tick < 150; tick++) {
        if (tick < 30) {
            churn_edit(&churn);
        }
        assert_ok(tick != 60 || keel_joint_remove(world, link));
        bool is_due = sorts && tick % 3 == 0;
        world->physics->disorder.cost = is_due ? UINT32_MAX : 0;
        fixture_step(world, 1);
        if (is_due) {
            assert_sorted(world);
        }
    }
    uint64_t hash = fixture_hash(world);
    churn_end(&churn);
    return hash;
}

static void sorting_changes_nothing(void **state) {
    assert_int_equal(simulate(state, true), simulate(state, false));
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_BOTH(sorting_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
