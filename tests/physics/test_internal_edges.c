// Bodies slide over the internal edges of static geometry without catching, and real edges still stop them.
#include "tests/physics/shape_fixture.h"

enum { LENGTH = 100 };

// Each makes a floor with its top at 0, from x = -50 to 50 and at least 4 m wide.
typedef void Floor(keel_world *world, uint32_t dimensions);

static void add_tile(keel_world *world, float x, float z, float length, float thickness, float width) {
    add_body(world, body_at(keel_box(length, thickness, width), KEEL_STATIC, x, -thickness / 2, z));
}

static void flush_tiles(keel_world *world, uint32_t dimensions) {
    for (int i = 0; i < LENGTH; i++) {
        for (int row = 0; row < (dimensions == 3 ? 2 : 1); row++) {
            add_tile(world, (float)i - 49.5F, row ? 1 : -1, 1, 1, 2);
        }
    }
}

// The tiles overlap, differ in thickness and rotation, and are staggered so that it takes two neighbours to cover a
// face.
static void irregular_tiles(keel_world *world, uint32_t dimensions) {
    for (int i = 0; i < LENGTH; i++) {
        float thickness = 0.1F + 0.3F * (float)(i % 3), cut = i % 2 ? 0.3F : -0.4F;
        keel_body_def def =
            body_at(keel_box(thickness, 1.2F, 2 + cut), KEEL_STATIC, (float)i - 49.5F, -thickness / 2, cut / 2 - 1);
        def.rotation = axis_angle(i % 4 ? GLM_PI_2f : -GLM_PI_2f, 0, 0, 1);
        add_body(world, def);
        if (dimensions == 3) {
            add_tile(world, (float)i - 49.5F, cut / 2 + 1, 1.2F, thickness, 2 - cut);
        }
    }
}

static void one_compound(keel_world *world, uint32_t dimensions) {
    (void)dimensions;
    keel_part parts[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
        parts[i] = part_at(keel_box(1, 1, 4), (float)i - 49.5F, -0.5F, 0);
    }
    add_body(world, body_at(keel_compound(world, parts, LENGTH), KEEL_STATIC, 0, 0, 0));
}

static void mesh_or_chain(keel_world *world, uint32_t dimensions) {
    keel_shape shape = dimensions == 3 ? flat_mesh(world, LENGTH, 4) : flat_chain(world, LENGTH);
    add_body(world, body_at(shape, KEEL_STATIC, 0, 0, 0));
}

static keel_body add_sliding_body(keel_world *world, int kind, float x, float speed) {
    keel_shape shapes[] = {keel_box(0.8F, 0.8F, 0.8F), keel_sphere(0.4F), keel_capsule(0.4F, 1.7F),
                           box_hull(world, (keel_vec3){-0.6F, -0.4F, -0.3F}, (keel_vec3){0.6F, 0.4F, 0.3F})};
    keel_body_def def = body_at(shapes[kind % 4], KEEL_DYNAMIC, x, 0.4F, kind < 4 ? 0 : 0.3F);
    def.rotation = kind % 4 == 2 ? axis_angle(GLM_PI_2f, 0, 0, 1) : axis_angle(kind < 4 ? 0 : 0.6F, 0, 1, 0);
    def.friction = 0;
    def.velocity.x = speed;
    // They pass through each other.
    def.layers = 2, def.collides_with = 1;
    return add_body(world, def);
}

static void slide_over(Floor *floor) {
    static const float speeds[] = {0.7F, 5, -23};
    for (uint32_t dimensions = 2; dimensions <= 3; dimensions++) {
        keel_world *world = open_world(dimensions);
        floor(world, dimensions);
        keel_body bodies[24];
        for (int i = 0; i < 24; i++) {
            bodies[i] = add_sliding_body(world, i / 3, speeds[i % 3] > 0 ? -47.3F : 47.3F, speeds[i % 3]);
        }
        for (int tick = 0; tick < 240; tick++) {
            run_ticks(world, 1);
            for (int i = 0; i < 24; i++) {
                keel_body_state state = state_of(world, bodies[i]);
                assert_near(state.velocity.x / speeds[i % 3], 1, 0.002);
                assert_near(state.velocity.z, 0, 0.005);
                assert_between(state.position.y, 0.399, 0.4005);
            }
        }
        keel_world_destroy(world);
    }
}

static void nothing_catches_on_flush_tiles(void **state) {
    (void)state;
    slide_over(flush_tiles);
}

static void nothing_catches_on_irregular_tiles(void **state) {
    (void)state;
    slide_over(irregular_tiles);
}

static void nothing_catches_on_the_parts_of_a_compound(void **state) {
    (void)state;
    slide_over(one_compound);
}

static void nothing_catches_on_a_mesh_or_chain(void **state) {
    (void)state;
    slide_over(mesh_or_chain);
}

// The whole scene is tilted and far from the origin, gravity presses into the corner of a floor and a wall, and the
// sliding bodies are of many sizes.
static void nothing_catches_in_a_tilted_gutter(void **state) {
    (void)state;
    versors tilt = glms_quatv(0.9F, (vec3s){{0.3F, 1, -0.5F}});
    keel_quat rotation = {tilt.x, tilt.y, tilt.z, tilt.w};
#define TILTED(x, y, z) keel_vec3_load(glms_quat_rotatev(tilt, (vec3s){{x, y, z}}).raw)
    for (int is_mesh = 0; is_mesh < 2; is_mesh++) {
        keel_world_def settings = KEEL_WORLD_DEFAULTS;
        settings.gravity = TILTED(0, -10, -3);
        keel_world *world = keel_world_create(&settings);
        assert_ok(world);
        keel_vec3 vertices[3 * (LENGTH + 1)];
        uint32_t indices[12 * LENGTH];
        for (uint32_t i = 0; i <= LENGTH; i++) {
            float x = 100 + (float)i / 2;
            vertices[3 * i] = TILTED(x, 2, 0), vertices[3 * i + 1] = TILTED(x, 0, 0);
            vertices[3 * i + 2] = TILTED(x, 0, 2);
            for (uint32_t k = 0; k < 2 && i < LENGTH; k++) {
                uint32_t at = 3 * i + k;
                memcpy(indices + 12 * i + 6 * k, (uint32_t[]){at, at + 1, at + 3, at + 1, at + 4, at + 3},
                       6 * sizeof *indices);
                keel_body_def tile = body_at(keel_box(0.5F, 2, 2), KEEL_STATIC, 0, 0, 0);
                tile.position = TILTED(x + 0.25F, k ? 1 : -1, k ? -1 : 1), tile.rotation = rotation;
                assert_ok(is_mesh || keel_body_add(world, &tile).id);
            }
        }
        if (is_mesh) {
            add_body(world, body_at(keel_mesh(world, vertices, COUNT_OF(vertices), indices, 4 * LENGTH), KEEL_STATIC, 0,
                                    0, 0));
        }
        keel_body bodies[18];
        for (int i = 0; i < 18; i++) {
            float half = (float[]){0.05F, 0.2F, 0.8F}[i / 3 % 3];
            keel_shape shapes[] = {keel_box(2 * half, 2 * half, 2 * half), keel_sphere(half),
                                   keel_capsule(half, 2.4F * half)};
            keel_body_def def = body_at(shapes[i % 3], KEEL_DYNAMIC, 0, 0, 0);
            def.position = TILTED(102.1F, i % 3 == 2 ? 1.2F * half : half, half), def.rotation = rotation;
            def.velocity = TILTED(i < 9 ? 2 : 11, 0, 0);
            def.friction = 0, def.lock_rotation = i % 3 == 2, def.layers = 2, def.collides_with = 1;
            bodies[i] = add_body(world, def);
        }
        for (int tick = 0; tick < 240; tick++) {
            run_ticks(world, 1);
            for (int i = 0; i < 18; i++) {
                vec3s velocity = vec3_from_keel(state_of(world, bodies[i]).velocity);
                velocity = glms_quat_rotatev(glms_quat_conjugate(tilt), velocity);
                assert_near(velocity.x / (i < 9 ? 2 : 11), 1, 0.01);
                assert_near(hypotf(velocity.y, velocity.z), 0, 0.05);
            }
        }
        keel_world_destroy(world);
    }
}

// A wall of two boxes. The nearer is then removed, moved, or put on a layer that the crate ignores.
static void an_internal_face_collides_again_once_its_neighbour_goes(void **state) {
    (void)state;
    for (uint32_t variant = 0; variant < 6; variant++) {
        keel_world *world = open_world(2 + variant % 2);
        keel_body cover = add_body(world, body_at(keel_box(1, 4, 4), KEEL_STATIC, 1.5F, 0, 0));
        add_body(world, body_at(keel_box(1, 4, 4), KEEL_STATIC, 2.5F, 0, 0));
        run_ticks(world, 1);
        assert_ok(variant / 2 == 0   ? keel_body_remove(world, cover)
                  : variant / 2 == 1 ? keel_body_set_pose(world, cover, (keel_vec3){0, 50, 0}, axis_angle(0, 0, 0, 1))
                                     : keel_body_set_layers(world, cover, 4, 4));
        keel_body_def crate = body_at(keel_box(1, 1, 1), KEEL_DYNAMIC, 0, 0, 0);
        crate.velocity.x = 3, crate.gravity_scale = 0;
        keel_body body = add_body(world, crate);
        float furthest = 0;
        for (int tick = 0; tick < 60; tick++) {
            run_ticks(world, 1);
            furthest = fmaxf(furthest, state_of(world, body).position.x);
        }
        assert_near(furthest, 1.5, 0.005);
        keel_world_destroy(world);
    }
}

static void a_low_step_still_stops_a_crate(void **state) {
    (void)state;
    for (uint32_t dimensions = 2; dimensions <= 3; dimensions++) {
        keel_world *world = open_world(dimensions);
        add_tile(world, -2, 0, 4, 1, 4);
        add_body(world, body_at(keel_box(4, 1, 4), KEEL_STATIC, 2, -0.49F, 0));
        keel_body crate = add_sliding_body(world, 0, -1, 1);
        run_ticks(world, 60);
        assert_between(state_of(world, crate).position.x, -1, -0.35);
        keel_world_destroy(world);
    }
}

// The two faces of a roof each hide part of the ridge from the other, but not all of it.
static void a_ball_and_a_plank_balance_on_a_ridge(void **state) {
    (void)state;
    for (uint32_t variant = 0; variant < 4; variant++) {
        keel_world *world = open_world(2 + variant % 2);
        static const float heights[] = {-1, 0, -1, -1, 0, -1, -1, 0, -1};
        keel_shape roof = variant % 2 ? keel_height_field(world, heights, 3, 3, 2, 2)
                                      : keel_chain(world, (keel_vec3[]){{-2, -1, 0}, {0, 0, 0}, {2, -1, 0}}, 3, false);
        add_body(world, body_at(roof, KEEL_STATIC, 0, 0, 0));
        keel_shape shape = variant < 2 ? keel_sphere(0.25F) : keel_box(2, 0.5F, 1);
        keel_body body = add_body(world, body_at(shape, KEEL_DYNAMIC, 0, 0.4F, 0));
        run_ticks(world, 30);
        assert_near(state_of(world, body).position.y, 0.25, 0.002);
        keel_world_destroy(world);
    }
}

static void a_sunken_crate_is_pushed_up_past_internal_edges(void **state) {
    (void)state;
    for (uint32_t variant = 0; variant < 4; variant++) {
        keel_world *world = open_world(2 + variant % 2);
        (variant < 2 ? flush_tiles : mesh_or_chain)(world, 2 + variant % 2);
        keel_body body = add_body(world, body_at(keel_box(0.2F, 0.6F, 0.2F), KEEL_DYNAMIC, 0, 0.1F, 0));
        run_ticks(world, 90);
        assert_between(state_of(world, body).position.y, 0.099, 0.301);
        assert_near(state_of(world, body).velocity.y, 0, 0.01);
        keel_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_catches_on_flush_tiles),
        cmocka_unit_test(nothing_catches_on_irregular_tiles),
        cmocka_unit_test(nothing_catches_on_the_parts_of_a_compound),
        cmocka_unit_test(nothing_catches_on_a_mesh_or_chain),
        cmocka_unit_test(nothing_catches_in_a_tilted_gutter),
        cmocka_unit_test(an_internal_face_collides_again_once_its_neighbour_goes),
        cmocka_unit_test(a_low_step_still_stops_a_crate),
        cmocka_unit_test(a_ball_and_a_plank_balance_on_a_ridge),
        cmocka_unit_test(a_sunken_crate_is_pushed_up_past_internal_edges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
