// A sensor detects every character that passes through it, however thin the one and fast the other.
#include "tests/character/fixture.h"
#include "tests/physics/trials.h"

enum { CHARACTERS = 24 };

static void descend(const keel_stride *stride, keel_move *move, void *user) {
    (void)stride;
    move->velocity = (keel_vec3){0, -*(const float *)user, 0};
}

// Every character begins and ends once. They start at full speed, so nothing can be foreseen from the tick before.
static void each_crossing_is_reported_once(void **state) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 6; trial++) {
        keel_world *world = open_at_rate(state, trial_rates[trial % 3], 10);
        keel_body_def sensor = body_at(trial < 3 ? KEEL_STATIC : KEEL_KINEMATIC,
                                       keel_box(2000, random_scale(&seed, 0.005F, 0.2F), 40), 0, 0);
        sensor.sensor = 1;
        must_add(world, sensor);
        float speeds[CHARACTERS];
        for (int i = 0; i < CHARACTERS; i++) {
            speeds[i] = random_scale(&seed, 8, 400);
            keel_vec3 above = {30 * (float)i, 0.2F + speeds[i] * random_scale(&seed, 1e-3F, 0.1F), 0};
            assert_ok(keel_character_set_locomotion(world, add_character(world, above), descend, speeds + i));
        }
        uint32_t begins = 0, ends = 0;
        for (int tick = 0; tick < (int)(0.5F * trial_rates[trial % 3]); tick++) {
            uint32_t begun = count_events(world, 1, KEEL_EVENT_BEGIN, NULL);
            begins += begun, ends += keel_event_count(world) - begun;
        }
        assert_int_equal(begins, CHARACTERS);
        assert_int_equal(ends, CHARACTERS);
        keel_world_destroy(world);
    }
}

static void a_teleport_past_a_sensor_is_no_crossing(void **state) {
    Fixture fixture = character_fixture(state, 60, -0.34F, 0);
    keel_body_def sensor = body_at(KEEL_STATIC, keel_box(0.02F, 4, 4), 0, 2);
    sensor.sensor = 1;
    must_add(fixture.world, sensor);
    assert_int_equal(count_events(fixture.world, 3, KEEL_EVENT_BEGIN, NULL), 0);
    assert_ok(keel_character_teleport(fixture.world, fixture.hero, (keel_vec3){0.34F, 0, 0}, 0));
    assert_int_equal(count_events(fixture.world, 3, KEEL_EVENT_BEGIN, NULL), 0);
    keel_world_destroy(fixture.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(each_crossing_is_reported_once),
        IN_BOTH(a_teleport_past_a_sensor_is_no_crossing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
