// A character on a floor, and things to put in its way.
#pragma once

#include "tests/physics/rigging.h"

typedef struct Course {
    keel_world *world;
    keel_character hero;
    float rate;
} Course;

static inline keel_character add_walker(keel_world *world, keel_vec3 position) {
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

static inline Course course_open(void **state, float rate, float x, float y) {
    keel_world_def def = scenery_def(dimensions_of(state));
    def.tick_rate = rate;
    keel_world *world = scenery_open(def);
    scenery_floor(world, KEEL_STATIC);
    return (Course){world, add_walker(world, (keel_vec3){x, y, 0}), rate};
}

static inline keel_controller settings_of(const Course *course) {
    keel_controller controller = KEEL_CONTROLLER_DEFAULTS;
    assert_ok(keel_character_get_controller(course->world, course->hero, &controller));
    return controller;
}

#define COURSE_SET(course, field, value)                                                                               \
    do {                                                                                                               \
        keel_controller changed = settings_of(course);                                                                 \
        changed.field = value;                                                                                         \
        assert_ok(keel_character_set_controller((course)->world, (course)->hero, &changed));                           \
    } while (0)

// Its friction is 1 unless it is given.
static inline void course_filter(const Course *course, keel_filter filter) {
    filter.size = sizeof filter;
    filter.friction = filter.friction > 0 ? filter.friction : 1;
    assert_ok(keel_filter_set(course->world, &filter));
}

static inline keel_character_state walker_state(const keel_world *world, keel_character character) {
    keel_character_state state = KEEL_CHARACTER_STATE;
    assert_ok(keel_character_get(world, character, &state));
    return state;
}

static inline keel_character_state course_run(const Course *course, float seconds) {
    scenery_step(course->world, (uint32_t)fmaxf(roundf(seconds * course->rate), 1));
    return walker_state(course->world, course->hero);
}

// The greatest height of its feet in that time.
static inline float course_apex(const Course *course, float seconds) {
    float highest = -INFINITY;
    for (int tick = 0; tick < (int)(seconds * course->rate); tick++) {
        highest = fmaxf(highest, course_run(course, 0).position.y);
    }
    return highest;
}

static inline void course_press(const Course *course, keel_input input) {
    input.size = sizeof input;
    assert_ok(keel_character_set_input(course->world, course->hero, &input));
}

static inline void course_tap_jump(const Course *course) {
    course_press(course, (keel_input){.jump = 1});
    course_press(course, (keel_input){0});
}

// It stands on the floor from `from` to `to` along x.
static inline keel_body course_block(const Course *course, float from, float to, float height) {
    return must_add(course->world, body_at(KEEL_STATIC, keel_box(to - from, height, 100), (from + to) / 2, height / 2));
}

// Ten steps of 18 by 28 cm that rise from x = 1, and a long landing.
static inline void course_stairs(const Course *course) {
    for (int step = 0; step < 10; step++) {
        course_block(course, 1 + 0.28F * (float)step, step == 9 ? 60 : 1.28F + 0.28F * (float)step,
                     0.18F * (float)(step + 1));
    }
}

// Its top passes through (x, 0), and rises towards +x.
static inline void course_slope(const Course *course, float x, float degrees) {
    float angle = degrees * DEGREES;
    keel_body_def slope = body_at(KEEL_STATIC, keel_box(60, 1, 100), x + 0.5F * sinf(angle), -0.5F * cosf(angle));
    slope.rotation = about_z(angle);
    must_add(course->world, slope);
}

static inline keel_body course_crate(const Course *course, float x, float y, float size, float mass) {
    keel_body_def crate = body_at(KEEL_DYNAMIC, keel_box(size, size, size), x, y);
    crate.density = mass / powf(size, (float)course->world->def.dimensions);
    return must_add(course->world, crate);
}
