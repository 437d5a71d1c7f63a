// Putting the pairs in the solver's order changes no result.
#include "tests/physics/inspection.h"
#include "tests/physics/rigging.h"

static void assert_tidy(keel_world *world) {
    Inspection seen = inspect(world);
    assert_int_equal(seen.free_count, 0);
    uint32_t next = 1;
    for (uint32_t colour = 0; colour <= seen.tick.colour_limit; colour++) {
        Colour span = seen.tick.colours[colour];
        uint32_t count = colour == seen.tick.colour_limit ? seen.tick.spill_count : span.count + span.joint_count;
        for (uint32_t i = 0; i < count; i++) {
            assert_int_equal(seen.constraint_pairs[span.first + i], next++);
        }
    }
    for (uint32_t slot = 1; slot <= seen.physics->pair_capacity; slot++) {
        assert_int_equal(seen.pairs[slot].body_b != 0, slot < seen.pair_end);
    }
    inspection_free(&seen);
}

// With spills, sleep, edits, and joints that come and go.
static uint64_t simulate(void **state, bool tidies) {
    Churn churn = churn_begin(scenery_open(scenery_def(dimensions_of(state))), 65, 7);
    keel_world *world = churn.world;
    scenery_floor(world, KEEL_STATIC);
    scenery_tray(world, 40);
    keel_body top = scenery_cube(world, 30, 5), bottom = scenery_cube(world, 31, 5);
    must_join(world, joint_of(KEEL_HINGE, the_world, top, 29, 5));
    keel_joint link = must_join(world, joint_of(KEEL_HINGE, top, bottom, 30.5F, 5));
    for (int tick = 0; tick < 150; tick++) {
        if (tick < 30) {
            churn_stir(&churn);
        }
        assert_ok(tick != 60 || keel_joint_remove(world, link));
        bool is_due = tidies && tick % 3 == 0;
        world->physics->disorder.cost = is_due ? UINT32_MAX : 0;
        scenery_step(world, 1);
        if (is_due) {
            assert_tidy(world);
        }
    }
    uint64_t hash = scenery_hash(world);
    churn_end(&churn);
    return hash;
}

static void tidying_changes_nothing(void **state) {
    assert_int_equal(simulate(state, true), simulate(state, false));
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_BOTH(tidying_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
