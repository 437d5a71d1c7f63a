// The fixture for controller tests: a character on a floor, and obstacles to put in its way.
#pragma once

#include "tests/physics/fixture_2d_3d.h"

typedef struct Fixture {
    keel_world *world;
    keel_character hero;
    float rate;
} Fixture;

static inline keel_character add_character(keel_world *world, keel_vec3 position) {
    keel_character_def def = KEEL_CHARACTER_DEFAULTS;
    def.position = position;
    def.heading = 90 * DEGREES;
    keel_controller controller = KEEL_CONTROLLER_DEFAULTS;
    controller.walk_speed = 0.5F;
    def.controller = &controller;
    keel_character character = keel_character_add(world, &def);
    assert_ok(character.id);
    return character;
}

static inline Fixture character_fixture(void **state, float rate, float x, float y) {
    keel_world_def def = fixture_def(dimensions_of(state));
    def.tick_rate = rate;
    keel_world *world = fixture_open(def);
    fixture_floor(world, KEEL_STATIC);
    return (Fixture){world, add_character(world, (keel_vec3){x, y, 0}), rate};
}

static inline keel_controller controller_of(const Fixture *fixture) {
    keel_controller controller = KEEL_CONTROLLER_DEFAULTS;
    assert_ok(keel_character_get_controller(fixture->world, fixture->hero, &controller));
    return controller;
}

#define SET_CONTROLLER(fixture, field, value)                                                                          \
    do {                                                                                                               \
        keel_controller changed = controller_of(fixture);                                                              \
        changed.field = value;                                                                                         \
        assert_ok(keel_character_set_controller((fixture)->world, (fixture)->hero, &changed));                         \
    } while (0)

// A friction of 0 is taken as the default, 1.
static inline void set_filter(const Fixture *fixture, keel_filter filter) {
    filter.size = sizeof filter;
    filter.friction = filter.friction > 0 ? filter.friction : 1;
    assert_ok(keel_filter_set(fixture->world, &filter));
}

static inline keel_character_state get_character_state(const keel_world *world, keel_character character) {
    keel_character_state state = KEEL_CHARACTER_STATE;
    assert_ok(keel_character_get(world, character, &state));
    return state;
}

static inline keel_character_state run_for(const Fixture *fixture, float seconds) {
    fixture_step(fixture->world, (uint32_t)fmaxf(roundf(seconds * fixture->rate), 1));
    return get_character_state(fixture->world, fixture->hero);
}

// Runs for that time, and returns the greatest height of the feet.
static inline float apex_within(const Fixture *fixture, float seconds) {
    float highest = -INFINITY;
    for (int tick = 0; tick < (int)(seconds * fixture->rate); tick++) {
        highest = fmaxf(highest, run_for(fixture, 0).position.y);
    }
    return highest;
}

static inline void set_input(const Fixture *fixture, keel_input input) {
    input.size = sizeof input;
    assert_ok(keel_character_set_input(fixture->world, fixture->hero, &input));
}

static inline void tap_jump(const Fixture *fixture) {
    set_input(fixture, (keel_input){.jump = 1});
    set_input(fixture, (keel_input){0});
}

// A static box on the floor, from `from` to `to` along x.
static inline keel_body add_block(const Fixture *fixture, float from, float to, float height) {
    return must_add(fixture->world,
                    body_at(KEEL_STATIC, keel_box(to - from, height, 100), (from + to) / 2, height / 2));
}

// Ten steps of 18 by 28 cm that rise from x = 1, and a long landing.
static inline void add_stairs(const Fixture *fixture) {
    for (int step = 0; step < 10; step++) {
        add_block(fixture, 1 + 0.28F * (float)step, step == 9 ? 60 : 1.28F + 0.28F * (float)step,
                  0.18F * (float)(step + 1));
    }
}

// A ramp whose top passes through (x, 0), and rises towards +x.
static inline void add_slope(const Fixture *fixture, float x, float degrees) {
    float angle = degrees * DEGREES;
    keel_body_def slope = body_at(KEEL_STATIC, keel_box(60, 1, 100), x + 0.5F * sinf(angle), -0.5F * cosf(angle));
    slope.rotation = about_z(angle);
    must_add(fixture->world, slope);
}

static inline keel_body add_crate(const Fixture *fixture, float x, float y, float size, float mass) {
    keel_body_def crate = body_at(KEEL_DYNAMIC, keel_box(size, size, size), x, y);
    crate.density = mass / powf(size, (float)fixture->world->def.dimensions);
    return must_add(fixture->world, crate);
}
