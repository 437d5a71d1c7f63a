// Builds and runs scenes for the physics tests. Any failure fails the test. In 2D, z is left at 0.
#pragma once

#include "tests/support/testing.h"
#include "world/world_internal.h"

keel_world_def fixture_def(uint32_t dimensions);
keel_world *fixture_open(keel_world_def def);
void fixture_step(keel_world *world, uint32_t ticks);
uint64_t fixture_hash(keel_world *world);
keel_body_state fixture_state(keel_world *world, keel_body body);

keel_body fixture_add(keel_world *world, keel_body_type type, keel_shape shape, keel_vec3 position);
keel_body fixture_cube(keel_world *world, float x, float y);
// 200 m wide, with its top at y = 0.
keel_body fixture_floor(keel_world *world, keel_body_type type);
// A box, sphere or capsule about `size` across, with a random pose and velocity, in a cube of side `extent` that stands
// on y = 0.
keel_body_def fixture_random_def(const keel_world *world, float size, float extent, uint64_t *seed);

// A bin with `count` loose bodies above it, all boxes or of every shape. Their ids are the caller's to free.
keel_body *fixture_pile(keel_world *world, uint32_t count, bool mixed);
// A dynamic tray on the ground, with 20 cm cubes on it. Enough of them give it more contacts than there are graph
// colours. Returns the tray.
keel_body fixture_tray(keel_world *world, uint32_t cubes);

// A dense scene of bodies of every type. Each churn_edit replaces some of them, and gives some a new velocity.
typedef struct Churn {
    keel_world *world;
    keel_body *bodies;
    uint32_t count;
    float extent;
    uint64_t seed;
} Churn;

Churn churn_begin(keel_world *world, uint32_t count, uint64_t seed);
void churn_edit(Churn *churn);
void churn_end(Churn *churn);

// Overwrites the estimates that size the next tick's launches, to force its solver into one work-group, or to spread
// it: over launches with one lane, and over the cores with eight.
void fixture_choose_solver(keel_world *world, bool launch_each_step);
