// Ghost collisions at the boundaries between separate bodies, which share no adjacency data. Real edges must still
// collide.
#include "tests/physics/fixture_2d_3d.h"

enum { KINEMATIC_BOXES, HULLS, MESHES, FLOOR_KINDS, TILES = 24 };

// A metre cube.
static keel_shape tile_of(keel_world *world, int kind) {
    keel_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = (keel_vec3){(i + 1) & 2 ? 0.5F : -0.5F, i & 2 ? 0.5F : -0.5F, i & 4 ? 0.5F : -0.5F};
    }
    const uint32_t top_and_ends[] = {2, 3, 7, 2, 7, 6, 0, 3, 7, 0, 7, 4, 1, 2, 6, 1, 6, 5};
    return kind == KINEMATIC_BOXES      ? keel_box(1, 1, 1)
           : kind == HULLS              ? keel_hull(world, corners, 8)
           : world->def.dimensions == 2 ? keel_chain(world, corners, 4, true)
                                        : keel_mesh(world, corners, 8, top_and_ends, 6);
}

// The second half of the floor is higher by the step.
static keel_world *open_floor(void **state, int kind, float step) {
    keel_world *world = open_awake(state, 10);
    for (int i = 0; i < TILES; i++) {
        must_add(world, body_at(kind == KINEMATIC_BOXES ? KEEL_KINEMATIC : KEEL_STATIC, tile_of(world, kind), (float)i,
                                i < TILES / 2 ? -0.5F : step - 0.5F));
    }
    return world;
}

static keel_body add_sliding_body(keel_world *world, keel_shape shape, float x, float speed) {
    keel_body_def def = body_at(KEEL_DYNAMIC, shape, x, 0.25F);
    def.friction = 0;
    def.velocity.x = speed;
    return must_add(world, def);
}

static void nothing_catches_on_a_level_floor(void **state) {
    const float speeds[] = {0.7F, 6, 35};
    for (int trial = 0; trial < FLOOR_KINDS * 6; trial++) {
        keel_world *world = open_floor(state, trial / 6, 0);
        float speed = speeds[trial % 3];
        keel_body body =
            add_sliding_body(world, trial % 2 ? keel_sphere(0.25F) : keel_box(0.5F, 0.5F, 0.5F), 0.1F, speed);
        for (int tick = 0; tick < MIN(150, (int)(60 * 20 / speed)); tick++) {
            fixture_step(world, 1);
            assert_near(fixture_state(world, body).position.y, 0.25, 1e-3);
        }
        assert_near(fixture_state(world, body).velocity.x / speed, 1, 1e-3);
        keel_world_destroy(world);
    }
}

static void a_crate_at_rest_by_a_tile_edge_can_be_pushed_over_it(void **state) {
    for (int kind = 0; kind < FLOOR_KINDS; kind++) {
        keel_world *world = open_floor(state, kind, 0);
        keel_body crate = add_sliding_body(world, keel_box(0.5F, 0.5F, 0.5F), 0.25F, 0);
        fixture_step(world, 30);
        keel_vec3 force = {dimensions_of(state) == 3 ? 125 : 250, 0, 0};
        for (int tick = 0; tick < 60; tick++) {
            assert_ok(keel_body_apply_force(world, crate, force, NULL, (keel_vec3){0}));
            fixture_step(world, 1);
        }
        assert_near(fixture_state(world, crate).velocity.x, 1, 0.01);
        keel_world_destroy(world);
    }
}

static void a_step_of_three_millimetres_stops_a_crate(void **state) {
    for (int kind = 0; kind < FLOOR_KINDS; kind++) {
        keel_world *world = open_floor(state, kind, 0.003F);
        keel_body crate = add_sliding_body(world, keel_box(0.5F, 0.5F, 0.5F), 11, 0.3F);
        fixture_step(world, 120);
        assert_between(fixture_state(world, crate).position.x, 11, 11.255);
        keel_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(nothing_catches_on_a_level_floor),
        IN_BOTH(a_crate_at_rest_by_a_tile_edge_can_be_pushed_over_it),
        IN_BOTH(a_step_of_three_millimetres_stops_a_crate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
