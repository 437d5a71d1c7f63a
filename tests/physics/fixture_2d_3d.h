// Helpers for tests that run in both 2D and 3D.
#pragma once

#include "tests/physics/fixture.h"

#include <math.h>

#define IN_BOTH(test)                                                                                                  \
    {#test " in 3D", test, NULL, NULL, &(uint32_t){3}}, {                                                              \
#test " in 2D", test, NULL, NULL, &(uint32_t) {                                                                \
            2                                                                                                          \
        }                                                                                                              \
    }

#define DEGREES ((float)M_PI / 180)

static inline uint32_t dimensions_of(void **state) {
    return *(const uint32_t *)*state;
}

// A world with sleep off, so that sleep cannot hide creep.
static inline keel_world *open_awake(void **state, float gravity) {
    keel_world_def def = fixture_def(dimensions_of(state));
    def.gravity.y = -gravity;
    def.sleep = 0;
    return fixture_open(def);
}

static inline keel_body_def body_at(keel_body_type type, keel_shape shape, float x, float y) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.type = type;
    def.shape = shape;
    def.position = (keel_vec3){x, y, 0};
    return def;
}

static inline keel_body must_add(keel_world *world, keel_body_def def) {
    keel_body body = keel_body_add(world, &def);
    assert_ok(body.id);
    return body;
}

static inline keel_quat about_z(float angle) {
    return (keel_quat){0, 0, sinf(angle / 2), cosf(angle / 2)};
}

static inline float angle_about_z(keel_quat q) {
    return remainderf(2 * atan2f(q.z, q.w), 2 * (float)M_PI);
}

static inline float length_of(keel_vec3 v) {
    return sqrtf(v.x * v.x + v.y * v.y + v.z * v.z);
}

// Steps, and counts the events of one type. The last of them is kept, if `last` is not NULL.
static inline uint32_t count_events(keel_world *world, uint32_t ticks, keel_event_type type, keel_event *last) {
    uint32_t count = 0;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        fixture_step(world, 1);
        for (uint32_t i = 0; i < keel_event_count(world); i++) {
            keel_event event = KEEL_EVENT;
            assert_ok(keel_event_get(world, i, &event));
            count += event.type == type;
            if (event.type == type && last) {
                *last = event;
            }
        }
    }
    return count;
}

static inline keel_joint_def joint_of(keel_joint_type type, keel_body a, keel_body b, float x, float y) {
    keel_joint_def def = KEEL_JOINT_DEFAULTS;
    def.type = type;
    def.body_a = a;
    def.body_b = b;
    def.anchor = (keel_vec3){x, y, 0};
    return def;
}

static inline keel_joint must_join(keel_world *world, keel_joint_def def) {
    keel_joint joint = keel_joint_add(world, &def);
    assert_ok(joint.id);
    return joint;
}

static const keel_body the_world = {0};
