// With one lane, few characters each get a work-group of their own, and many share them. Each moves the same either
// way. Hitboxes take a launch only when they are needed.
#include "tests/character/fixture.h"
#include "tests/compute/spy.h"

static keel_vec3 fall_among(void **state, uint32_t count, uint64_t *items) {
    Fixture fixture = character_fixture(state, 60, 0, 1);
    for (uint32_t i = 1; i < count; i++) {
        add_character(fixture.world, (keel_vec3){2 * (float)i, 1, 0});
    }
    spy = (Spy){.watched = "move_characters"};
    keel_vec3 position = run_for(&fixture, 0.1F).position;
    *items = spy.watched_items / spy.watched_launches;
    keel_world_destroy(fixture.world);
    return position;
}

static void few_characters_share_no_warp(void **state) {
    uint64_t group, two, many;
    keel_vec3 alone = fall_among(state, 1, &group), beside = fall_among(state, 2, &two),
              crowded = fall_among(state, 500, &many);
    assert_true(group > 1 && alone.y < 0.99F);
    assert_int_equal(two, 2 * group);
    assert_in_range(many, 500, 500 * group - 1);
    assert_memory_equal(&alone, &beside, sizeof alone);
    assert_memory_equal(&alone, &crowded, sizeof alone);
}

static void hitboxes_are_swept_only_while_a_blow_lands(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 0);
    spy = (Spy){.watched = "sweep_strikers"};
    set_input(&fixture, (keel_input){.action = "wave"});
    run_for(&fixture, 0.2F);
    assert_int_equal(spy.watched_launches, 0);
    set_input(&fixture, (keel_input){.action = "jab"});
    run_for(&fixture, 0.3F);
    assert_in_range(spy.watched_launches, 6, 7); // its window is 0.1 s
    keel_world_destroy(fixture.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_BOTH(few_characters_share_no_warp),
                                       IN_BOTH(hitboxes_are_swept_only_while_a_blow_lands)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
