// Helpers that build a world and query it. Each fails the test on an error.
#pragma once

#include "tests/support/testing.h"
#include "world/world.h"

#define AT(x, y, z) ((keel_vec3){x, y, z})

keel_world *new_world(uint32_t dimensions);
keel_body add_body(keel_world *world, keel_body_type type, keel_shape shape, keel_vec3 position);

keel_query_def ray_query(keel_vec3 origin, keel_vec3 translation);
keel_query_def cast_query(keel_shape shape, keel_vec3 origin, keel_vec3 translation);
keel_query_def overlap_query(keel_shape shape, keel_vec3 origin);

keel_ticket ask(keel_world *world, keel_query_def def);
keel_hit first_hit(const keel_world *world, keel_ticket ticket);
keel_hit first_hit_now(keel_world *world, keel_query_def def);
uint64_t read_count(const keel_world *world);

#define assert_vector(actual, X, Y, Z, tolerance)                                                                      \
    (assert_near((actual).x, X, tolerance), assert_near((actual).y, Y, tolerance),                                     \
     assert_near((actual).z, Z, tolerance))
