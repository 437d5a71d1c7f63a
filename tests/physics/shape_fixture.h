// Worlds and floors for the shape tests.
#pragma once

#include "base/memory.h"
#include "base/vector.h"
#include "keel/keel.h"
#include "tests/support/testing.h"

#include <string.h>

static inline keel_world *open_world(uint32_t dimensions) {
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.dimensions = dimensions;
    def.sleep = 0;
    keel_world *world = keel_world_create(&def);
    assert_ok(world);
    return world;
}

static inline keel_quat axis_angle(float angle, float x, float y, float z) {
    versors q = glms_quatv(angle, (vec3s){{x, y, z}});
    return (keel_quat){q.x, q.y, q.z, q.w};
}

static inline keel_body_def body_at(keel_shape shape, keel_body_type type, float x, float y, float z) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.shape = shape, def.type = type, def.position = (keel_vec3){x, y, z};
    return def;
}

static inline keel_body add_body(keel_world *world, keel_body_def def) {
    assert_ok(def.shape.kind);
    keel_body body = keel_body_add(world, &def);
    assert_ok(body.id);
    return body;
}

static inline keel_body_state state_of(keel_world *world, keel_body body) {
    keel_body_state state = KEEL_BODY_STATE;
    assert_ok(keel_body_get(world, body, &state));
    return state;
}

static inline void run_ticks(keel_world *world, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        assert_ok(keel_world_step(world));
    }
}

static inline keel_part part_at(keel_shape shape, float x, float y, float z) {
    keel_part part = KEEL_PART_DEFAULTS;
    part.shape = shape, part.position = (keel_vec3){x, y, z};
    return part;
}

// The hull of a box's corners.
static inline keel_shape box_hull(keel_world *world, keel_vec3 low, keel_vec3 high) {
    keel_vec3 points[8];
    for (int i = 0; i < 8; i++) {
        points[i] = (keel_vec3){i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z};
    }
    return keel_hull(world, points, 8);
}

// A level floor of 1 m cells, centred on the origin. The triangles share no index, and every third is wound backwards.
static inline keel_shape flat_mesh(keel_world *world, uint32_t columns, uint32_t rows) {
    static const uint32_t corners[6][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}};
    uint32_t count = 6 * columns * rows, *indices = NEW(uint32_t, count);
    keel_vec3 *vertices = NEW(keel_vec3, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t column = i / 6 % columns + corners[i % 6][0], row = i / 6 / columns + corners[i % 6][1];
        vertices[i] = (keel_vec3){(float)column - (float)columns / 2, 0, (float)row - (float)rows / 2};
        indices[i] = i / 3 % 3 ? i : i / 3 * 3 + 2 - i % 3;
    }
    keel_shape mesh = keel_mesh(world, vertices, count, indices, count / 3);
    free(vertices);
    free(indices);
    return mesh;
}

static inline keel_shape flat_chain(keel_world *world, uint32_t length) {
    keel_vec3 *points = NEW(keel_vec3, length + 1);
    for (uint32_t i = 0; i <= length; i++) {
        points[i].x = (float)i - (float)length / 2;
    }
    keel_shape chain = keel_chain(world, points, length + 1, false);
    free(points);
    return chain;
}
