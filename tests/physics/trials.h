// Helpers for seeded trials over sizes and tick rates.
#pragma once

#include "tests/physics/fixture_2d_3d.h"

static const float trial_rates[] = {60, 30, 144};

static inline keel_world *open_at_rate(void **state, float tick_rate, float gravity) {
    keel_world_def def = fixture_def(dimensions_of(state));
    def.tick_rate = tick_rate;
    def.gravity.y = -gravity;
    return fixture_open(def);
}

static inline void step_for(keel_world *world, float seconds) {
    fixture_step(world, (uint32_t)roundf(seconds * world->def.tick_rate));
}

// Every order of magnitude in the range is as likely as the next.
static inline float random_scale(uint64_t *seed, float low, float high) {
    return expf(random_between(seed, logf(low), logf(high)));
}

static inline keel_body_def cube_of_mass(void **state, float size, float mass, float x, float y) {
    keel_body_def def = body_at(KEEL_DYNAMIC, keel_box(size, size, size), x, y);
    def.density = mass / powf(size, (float)dimensions_of(state));
    return def;
}
