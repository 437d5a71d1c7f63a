// Worlds with emitters, and their particles read back.
#pragma once

#include "base/memory.h"
#include "base/vector.h"
#include "tests/support/testing.h"
#include "world/world.h"

enum { MOST_READ = 4096 };
static const float DT = 1.0F / 60, GRAVITY = 10;

typedef struct Particles {
    uint32_t count;
    keel_vec3 positions[MOST_READ], velocities[MOST_READ];
    float ages[MOST_READ];
} Particles;

static inline keel_world *open_world(uint32_t dimensions) {
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.dimensions = dimensions;
    keel_world *world = keel_world_create(&def);
    assert_ok(world);
    return world;
}

static inline void step(keel_world *world, int ticks) {
    for (int i = 0; i < ticks; i++) {
        assert_ok(keel_world_step(world));
    }
}

// One burst of particles that live long, and start at rest.
static inline keel_emitter_def burst_def(uint32_t count) {
    keel_emitter_def def = KEEL_EMITTER_DEFAULTS;
    def.rate = def.speed[0] = def.speed[1] = 0;
    def.burst = count;
    def.lifetime[0] = def.lifetime[1] = 20;
    return def;
}

static inline keel_emitter add_emitter(keel_world *world, keel_emitter_def def) {
    keel_emitter emitter = keel_emitter_add(world, &def);
    assert_ok(emitter.id);
    return emitter;
}

static inline keel_body_def body_def(keel_body_type type, keel_shape shape, keel_vec3 position) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.type = type, def.shape = shape, def.position = position;
    return def;
}

static inline keel_body add_body(keel_world *world, keel_body_def def) {
    keel_body body = keel_body_add(world, &def);
    assert_ok(body.id);
    return body;
}

// The result lasts until the next call.
static inline const Particles *read_particles(keel_world *world, keel_emitter emitter) {
    static Particles read;
    assert_ok(keel_emitter_exists(world, emitter));
    read.count = keel_emitter_particles(world, emitter, read.positions, read.velocities, read.ages, MOST_READ);
    assert_in_range(read.count, 0, MOST_READ);
    return &read;
}

static inline float distance_to(keel_vec3 a, keel_vec3 b) {
    return glms_vec3_distance(vec3_from_keel(a), vec3_from_keel(b));
}
