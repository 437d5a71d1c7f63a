// Ghost collisions at the boundaries between separate bodies, which share no adjacency data. Real edges must still
// collide.
#include "tests/physics/trials.h"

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
        keel_body_def tile = body_at(kind == KINEMATIC_BOXES ? KEEL_KINEMATIC : KEEL_STATIC, tile_of(world, kind),
                                     (float)i, i < TILES / 2 ? -0.5F : step - 0.5F);
        tile.friction = 0;
        must_add(world, tile);
    }
    return world;
}

static keel_body add_sliding_body(keel_world *world, keel_shape shape, float x, float speed) {
    keel_body_def def = body_at(KEEL_DYNAMIC, shape, x, 0.25F);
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

// The load is a force, which unlike a heavy body gives the solver no reason to stiffen the contacts. It sinks the body
// by up to several centimetres.
static void nothing_catches_under_a_load(void **state) {
    uint64_t seed = 1;
    for (int trial = 0; trial < FLOOR_KINDS * 9; trial++) {
        keel_world *world = open_floor(state, trial / 9, 0);
        const keel_shape shapes[] = {keel_box(0.5F, 0.5F, 0.5F), keel_sphere(0.25F), keel_box(1.7F, 0.5F, 0.4F)};
        keel_body body = add_sliding_body(world, shapes[trial % 3], random_between(&seed, 0.5F, 1.5F), 0);
        float speed = random_scale(&seed, 1.5F, 30), weights = random_scale(&seed, 10, 300);
        const float volumes[][3] = {{0.25F, 0.196F, 0.85F}, {0.125F, 0.065F, 0.34F}};
        float weight = 10 * 1000 * volumes[dimensions_of(state) - 2][trial % 3];
        for (int tick = -20; tick < MIN(60, (int)(60 * 20 / speed)); tick++) {
            if (tick == 0) {
                assert_ok(keel_body_set_velocity(world, body, (keel_vec3){speed, 0, 0}, (keel_vec3){0}));
            }
            keel_vec3 load = {0, -weight * weights * fminf((float)(tick + 20) / 10, 1), 0};
            assert_ok(keel_body_apply_force(world, body, load, NULL, (keel_vec3){0}));
            fixture_step(world, 1);
        }
        assert_near(fixture_state(world, body).velocity.x / speed, 1, 0.02);

        keel_world_destroy(world);
    }
}

static void a_crate_under_a_heavy_one_keeps_its_speed(void **state) {
    uint64_t seed = 2;
    for (int trial = 0; trial < 2 * FLOOR_KINDS; trial++) {
        keel_world *world = open_floor(state, trial / 2, 0);
        float speed = random_scale(&seed, 2, 15);
        keel_body crate = add_sliding_body(world, keel_box(0.5F, 0.5F, 0.5F), 0, speed);
        keel_body_def load = body_at(KEEL_DYNAMIC, keel_box(0.5F, 0.5F, 0.5F), 0, 0.75F);
        load.density *= random_scale(&seed, 10, 1000), load.velocity.x = speed;
        keel_body top = must_add(world, load);
        fixture_step(world, 80);
        assert_near(fixture_state(world, crate).velocity.x / speed, 1, 0.02);
        assert_near(fixture_state(world, top).velocity.x / speed, 1, 0.02);
        keel_world_destroy(world);
    }
}

// The load sinks the crate by more than the step's height.
static void a_low_step_stops_a_loaded_crate(void **state) {
    for (int kind = 0; kind < FLOOR_KINDS; kind++) {
        keel_world *world = open_floor(state, kind, 0.003F);
        keel_body crate = add_sliding_body(world, keel_box(0.5F, 0.5F, 0.5F), 11, 0.3F);
        keel_vec3 load = {0, dimensions_of(state) == 3 ? -1e5F : -2e5F, 0};
        for (int tick = 0; tick < 120; tick++) {
            assert_ok(keel_body_apply_force(world, crate, load, NULL, (keel_vec3){0}));
            fixture_step(world, 1);
        }
        assert_between(fixture_state(world, crate).position.x, 11, 11.255);
        keel_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(nothing_catches_on_a_level_floor), IN_BOTH(a_crate_at_rest_by_a_tile_edge_can_be_pushed_over_it),
        IN_BOTH(nothing_catches_under_a_load),     IN_BOTH(a_crate_under_a_heavy_one_keeps_its_speed),
        IN_BOTH(a_low_step_stops_a_loaded_crate),  IN_BOTH(a_step_of_three_millimetres_stops_a_crate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
