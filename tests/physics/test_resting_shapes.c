// Hulls, compounds and polygons come to rest on every kind of floor.
#include "tests/physics/shape_fixture.h"

enum { BOX_FLOOR, HULL_FLOOR, MESH_FLOOR, FIELD_FLOOR, FLOORS };

// Its top is at a height of 1. In two dimensions the last two are an open chain and a loop.
static void add_floor(keel_world *world, uint32_t dimensions, int kind) {
    static const float heights[41 * 9];
    keel_shape shape = keel_box(40, 2, 8);
    if (kind == HULL_FLOOR) {
        shape = box_hull(world, (keel_vec3){-20, -3, -4}, (keel_vec3){20, 1, 4});
    } else if (kind == MESH_FLOOR) {
        shape = dimensions == 3 ? flat_mesh(world, 40, 8) : flat_chain(world, 40);
    } else if (kind == FIELD_FLOOR) {
        shape = dimensions == 3 ? keel_height_field(world, heights, 41, 9, 1, 0.3F)
                                : keel_chain(world, (keel_vec3[]){{20, 0, 0}, {0, -5, 0}, {-20, 0, 0}}, 3, true);
    }
    add_body(world, body_at(shape, KEEL_STATIC, 0, kind >= MESH_FLOOR ? 1 : 0, 0));
}

// Its origin is in the middle of its base, which is not its centre of mass.
static keel_shape frustum(keel_world *world, int sides) {
    keel_vec3 points[64];
    for (int i = 0; i < 2 * sides; i++) {
        float angle = 2 * GLM_PIf * (float)i / (float)sides, radius = i < sides ? 0.7F : 0.5F;
        points[i] = (keel_vec3){radius * cosf(angle), i < sides ? 0 : 0.5F, radius * sinf(angle)};
    }
    return keel_hull(world, points, 2 * (uint32_t)sides);
}

// Its origin is 0.6 m above its feet.
static keel_shape table(keel_world *world) {
    keel_part parts[] = {part_at(keel_box(1.4F, 0.1F, 1.4F), 0, 0, 0),
                         part_at(keel_capsule(0.1F, 0.6F), -0.6F, -0.3F, -0.6F),
                         part_at(keel_sphere(0.3F), -0.5F, -0.3F, 0.5F), part_at(frustum(world, 4), 0.7F, -0.6F, 0)};
    return keel_compound(world, parts, COUNT_OF(parts));
}

static void shapes_come_to_rest_at_their_height(void **state) {
    (void)state;
    for (int variant = 0; variant < 2 * FLOORS; variant++) {
        uint32_t dimensions = 2 + (uint32_t)variant % 2;
        keel_world *world = open_world(dimensions);
        add_floor(world, dimensions, variant / 2);
        const struct {
            keel_shape shape;
            float x, height, tilt;
        } cases[] = {{frustum(world, 6), -15, 1, 0.2F},
                     {frustum(world, 32), -12.2F, 1, -0.1F},
                     {table(world), -8.4F, 1.6F, 0.1F},
                     {keel_box(1, 0.5F, 1), -5, 1.25F, 0.3F},
                     {keel_sphere(0.3F), -2, 1.3F, 0},
                     {keel_capsule(0.2F, 2), 1.3F, 1.2F, GLM_PI_2f},
                     {frustum(world, 6), 6, 1, 0},
                     {frustum(world, 8), 6, 1.5F, 0},
                     {keel_box(0.5F, 0.5F, 0.5F), 6, 2.25F, 0}};
        keel_body bodies[COUNT_OF(cases)];
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            keel_body_def def = body_at(cases[i].shape, KEEL_DYNAMIC, cases[i].x, cases[i].height * 1.1F + 0.2F, 0);
            def.rotation = axis_angle(cases[i].tilt, 0, 0, 1);
            bodies[i] = add_body(world, def);
        }
        run_ticks(world, 150);
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            keel_body_state rest = state_of(world, bodies[i]);
            assert_near(rest.position.y, cases[i].height, 0.003);
            assert_near(rest.position.x, cases[i].x, 0.25);
            assert_near(glms_vec3_norm(vec3_from_keel(rest.velocity)), 0, 0.01);
            assert_true(dimensions == 3 || (rest.position.z == 0 && rest.rotation.x == 0 && rest.rotation.y == 0));
        }
        keel_world_destroy(world);
    }
}

static void nothing_tunnels_through_a_mesh_from_either_side(void **state) {
    (void)state;
    for (uint32_t dimensions = 2; dimensions <= 3; dimensions++) {
        keel_world *world = open_world(dimensions);
        add_floor(world, dimensions, MESH_FLOOR);
        keel_shape shapes[] = {keel_sphere(0.05F), keel_box(0.1F, 0.1F, 0.1F), keel_capsule(0.05F, 0.2F),
                               box_hull(world, (keel_vec3){-0.05F, -0.05F, -0.05F}, (keel_vec3){0.05F, 0.05F, 0.05F})};
        uint64_t seed = 5;
        keel_body bodies[96];
        for (int i = 0; i < 96; i++) {
            // Some aim right at vertices and edges.
            float side = i % 2 ? 1 : -1, x = i % 3 ? random_between(&seed, -3, 3) : 0;
            keel_body_def def = body_at(shapes[i / 2 % 4], KEEL_DYNAMIC, x, 1 + side, 0);
            def.velocity = (keel_vec3){i % 3 == 1 ? 5 : 0, -side * random_between(&seed, 10, 300), 0};
            def.angular_velocity.z = i < 48 ? 0 : random_between(&seed, -30, 30);
            def.layers = 2, def.collides_with = 1, def.gravity_scale = 0;
            bodies[i] = add_body(world, def);
        }
        run_ticks(world, 8);
        for (int i = 0; i < 96; i++) {
            assert_between((state_of(world, bodies[i]).position.y - 1) * (i % 2 ? 1 : -1), 0.03, INFINITY);
        }
        keel_world_destroy(world);
    }
}

static float hill_height(float x, float z) {
    return 0.05F * (x * x + z * z) + 0.15F * sinf(2 * x) * cosf(1.5F * z);
}

// The height of the triangulated ground, which has two triangles in each half-metre cell.
static float ground_under(vec3s point) {
    float x = floorf(2 * point.x) / 2, z = floorf(2 * point.z) / 2, u = 2 * (point.x - x), v = 2 * (point.z - z);
    float along_x = hill_height(x + 0.5F, z), along_z = hill_height(x, z + 0.5F);
    return u + v <= 1 ? (1 - u - v) * hill_height(x, z) + u * along_x + v * along_z
                      : (u + v - 1) * hill_height(x + 0.5F, z + 0.5F) + (1 - v) * along_x + (1 - u) * along_z;
}

static void a_heap_of_random_hulls_settles_in_a_bumpy_bowl(void **state) {
    (void)state;
    keel_world *world = open_world(3);
    float heights[41][41];
    for (int i = 0; i < 41 * 41; i++) {
        int row = i / 41, column = i % 41;
        heights[row][column] = hill_height((float)(column - 20) / 2, (float)(row - 20) / 2);
    }
    add_body(world, body_at(keel_height_field(world, heights[0], 41, 41, 0.5F, 0.5F), KEEL_STATIC, 0, 0, 0));
    uint64_t seed = 9;
    keel_body bodies[60];
    keel_vec3 points[60][16];
    for (int i = 0; i < 60; i++) {
        for (int k = 0; k < 16; k++) {
            points[i][k] = (keel_vec3){random_between(&seed, -0.4F, 0.4F), random_between(&seed, -0.3F, 0.3F),
                                       random_between(&seed, -0.4F, 0.4F)};
        }
        int layer = i / 9, row = i / 3 % 3;
        bodies[i] = add_body(world, body_at(keel_hull(world, points[i], 16), KEEL_DYNAMIC, (float)(i % 3 - 1),
                                            (float)(1 + layer), (float)(row - 1)));
    }
    run_ticks(world, 400);
    for (int i = 0; i < 60; i++) {
        keel_body_state rest = state_of(world, bodies[i]);
        versors turn = {{rest.rotation.x, rest.rotation.y, rest.rotation.z, rest.rotation.w}};
        for (int k = 0; k < 16; k++) {
            vec3s point =
                glms_vec3_add(vec3_from_keel(rest.position), glms_quat_rotatev(turn, vec3_from_keel(points[i][k])));
            assert_between(point.y - ground_under(point), -0.004, 3);
        }
        assert_near(glms_vec3_norm(vec3_from_keel(rest.velocity)), 0, 0.02);
    }
    keel_world_destroy(world);
}

// Level ground, and from x = 0 a slope of 1 in 4.
static void a_character_walks_over_a_mesh_and_up_its_slope(void **state) {
    (void)state;
    keel_world *world = open_world(3);
    float heights[5][41];
    for (int i = 0; i < 5 * 41; i++) {
        heights[i / 41][i % 41] = fmaxf(0, (float)(i % 41 - 20) / 8);
    }
    add_body(world, body_at(keel_height_field(world, heights[0], 41, 5, 0.5F, 0.5F), KEEL_STATIC, 0, 0, 0));
    keel_character_def def = KEEL_CHARACTER_DEFAULTS;
    def.position = (keel_vec3){-9, 0, 0};
    keel_character hero = keel_character_add(world, &def);
    keel_input input = KEEL_INPUT_DEFAULTS;
    input.move.x = 1;
    assert_ok(hero.id && keel_character_set_input(world, hero, &input));
    run_ticks(world, 45);
    keel_character_state now = KEEL_CHARACTER_STATE;
    for (int tick = 0; tick < 170; tick++) {
        run_ticks(world, 1);
        assert_ok(keel_character_get(world, hero, &now));
        assert_true(now.grounded);
        assert_near(now.position.z, 0, 1e-3);
        assert_near(now.position.y, fmaxf(0, now.position.x / 4), now.position.x < -0.5F ? 0.011 : 0.025);
        assert_near(now.velocity.x, KEEL_CONTROLLER_DEFAULTS.jog_speed, now.position.x < -0.5F ? 0.045 : 0.6);
    }
    assert_between(now.position.x, 4, 9);
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_come_to_rest_at_their_height),
        cmocka_unit_test(nothing_tunnels_through_a_mesh_from_either_side),
        cmocka_unit_test(a_heap_of_random_hulls_settles_in_a_bumpy_bowl),
        cmocka_unit_test(a_character_walks_over_a_mesh_and_up_its_slope),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
