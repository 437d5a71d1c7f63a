// With one lane, the solver's launches follow what a tick can hold, and not only what the last one held.
#include "physics/physics_internal.h"
#include "tests/compute/spy.h"
#include "tests/physics/fixture_2d_3d.h"

// Drops boxes from one height, and returns after the tick in which they all first have a contact.
static keel_world *land_together(void **state, uint32_t count) {
    keel_world *world = open_awake(state, 10);
    uint32_t columns = dimensions_of(state) == 3 ? 100 : count;
    must_add(world, body_at(KEEL_STATIC, keel_box((float)columns + 2, 1, 400), 0, -0.5F));
    for (uint32_t i = 0; i < count; i++) {
        keel_body_def box =
            body_at(KEEL_DYNAMIC, keel_box(0.5F, 0.5F, 0.5F), (float)(i % columns) - (float)columns / 2, 0.35F);
        uint32_t row = i / columns;
        box.position.z = (float)row;
        must_add(world, box);
    }
    int ticks = 0;
    do {
        spy = (Spy){.watched = "solve_colour"};
        fixture_step(world, 1);
    } while (++ticks < 20 && world->physics->last.colours[0].count == 0);
    assert_in_range(ticks, 3, 19);
    assert_int_equal(world->physics->last.colours[0].count, count);
    return world;
}

static void many_boxes_that_land_together_are_shared_out(void **state) {
    enum { COUNT = 9000 };
    keel_world *world = land_together(state, COUNT);
    // Every colour and the overflow are solved and relaxed in each substep.
    assert_true(spy.watched_launches >= 2ULL * world->physics->substeps * (world->physics->last.colour_limit + 1));
    assert_true(spy.watched_items / spy.watched_launches >= COUNT / 8);
    keel_world_destroy(world);
}

static void a_few_are_solved_in_one_launch(void **state) {
    keel_world *world = land_together(state, 1000);
    assert_int_equal(spy.watched_launches, 0);
    spy = (Spy){.watched = "solve_in_one_group"};
    fixture_step(world, 3);
    assert_int_equal(spy.watched_launches, 3);
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_BOTH(many_boxes_that_land_together_are_shared_out),
                                       IN_BOTH(a_few_are_solved_in_one_launch)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
