// Counts the demo's launches in each tick of its tour, up to the shot that the argument names.
#include "base/memory.h"
#include "demo/demo.h"
#include "demo/tour.h"
#include "tests/support/testing.h"
#include "world/world.h"

#include <string.h>

enum { MAX_LAUNCHES = 100 };

static struct {
    keel_rules_fn *rules;
    const char *last_shot;
    bool has_finished;
    uint64_t counted, fewest, most;
} tour = {.last_shot = "wall", .fewest = UINT64_MAX};

// Each count includes the launches for the last tick's edits, queries and rewind point.
static bool count_and_play(keel_session *session, void *user) {
    keel_world *world = keel_session_world(session);
    uint64_t launches = device_counters(world_device(world)).launches - tour.counted;
    if (launches > MAX_LAUNCHES) {
        fail_msg("tick %u made %u launches", (uint32_t)world_tick_count(world), (uint32_t)launches);
    }
    tour.counted += launches;
    tour.fewest = MIN(tour.fewest, launches);
    tour.most = MAX(tour.most, launches);
    return tour.rules(session, user);
}

static bool goes_on(keel_world *world, const TourShot *shot, void *user) {
    (void)world, (void)user;
    tour.has_finished = strcmp(shot->name, tour.last_shot) == 0;
    return !tour.has_finished;
}

static void no_tick_makes_over_a_hundred_launches(void **state) {
    (void)state;
    keel_level level = KEEL_LEVEL_DEFAULTS;
    level.name = level.scene = "demo";
    demo_give_rules(&level);
    tour.rules = level.on_tick;
    level.on_tick = count_and_play;
    keel_session *session = keel_session_start(&level);
    assert_ok(session);
    const Device *device = world_device(keel_session_world(session));
    assert_int_equal(device_lanes(device), 1);
    tour.counted = device_counters(device).launches;
    TourOutcome outcome;
    tour_run(session, goes_on, NULL, &outcome);
    assert_ok(tour.has_finished && tour.most > 0);
    print_message("%u to %u launches a tick\n", (uint32_t)tour.fewest, (uint32_t)tour.most);
    assert_ok(keel_session_end(session));
}

int main(int count, char **arguments) {
    tour.last_shot = count > 1 ? arguments[1] : tour.last_shot;
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_tick_makes_over_a_hundred_launches)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
