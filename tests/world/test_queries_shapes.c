// Queries with hulls, and against meshes, chains and compounds.
#include "tests/world/query_scene.h"

static const double exact = 1e-4; // m

enum { SIDE = 17 };

// The plane y = x / 4, from -8 to 8.
static keel_shape slope(keel_world *world) {
    float heights[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        heights[i] = (float)(i % SIDE - 8) / 4;
    }
    return keel_height_field(world, heights, SIDE, SIDE, 1, 1);
}

static void no_ray_passes_between_the_triangles_of_a_mesh(void **state) {
    (void)state;
    keel_world *world = new_world(3);
    keel_body ground = add_body(world, KEEL_STATIC, slope(world), AT(0, 0, 0));
    uint64_t seed = 3;
    for (int i = 0; i < 600; i++) {
        // Corners, the middles of edges and of diagonals, from both sides, near and far.
        float x = (float)(random_next(&seed) % 29) / 2 - 7, z = (float)(random_next(&seed) % 29) / 2 - 7;
        float height = (i % 2 ? 1.0F : -1.0F) * (i % 3 ? 4.0F : 512.0F);
        float lean_x = (float)(random_next(&seed) % 9) / 4 - 1, lean_z = (float)(random_next(&seed) % 9) / 4 - 1;
        keel_vec3 back = {lean_x * height, height, lean_z * height};
        keel_hit hit = first_hit_now(
            world, ray_query(AT(x + back.x, x / 4 + back.y, z + back.z), AT(-2 * back.x, -2 * back.y, -2 * back.z)));
        assert_int_equal(hit.body.id, ground.id);
        assert_vector(hit.point, x, x / 4, z, exact);
        double side = height > 0 ? 1 : -1;
        assert_vector(hit.normal, -0.2425356 * side, 0.9701425 * side, 0, 1e-4);
    }
    assert_int_equal(first_hit_now(world, ray_query(AT(2.4F, 0.6F, 0.3F), AT(0, 1, 0))).body.id, 0);
    assert_int_equal(first_hit_now(world, ray_query(AT(2.4F, 0.6F, 0.3F), AT(0, -1, 0))).body.id, 0);
    keel_world_destroy(world);
}

static void a_hull_is_cast_from_its_own_origin_and_a_mesh_is_listed_once(void **state) {
    (void)state;
    keel_world *world = new_world(3);
    keel_body ground = add_body(world, KEEL_STATIC, slope(world), AT(0, 0, 0));
    const keel_vec3 spike[] = {{2, -1, 0}, {1, 1, 1}, {3, 1, 1}, {2, 1, -1}};
    keel_query_def def = cast_query(keel_hull(world, spike, 4), AT(0.2F, 5, 0.3F), AT(0, -10, 0));
    def.rotation = (keel_quat){0, 1, 0, 0};
    keel_hit hit = first_hit_now(world, def);
    assert_near(hit.fraction * 10, 4.45, exact);
    assert_vector(hit.point, -1.8, -0.45, 0.3, exact);

    for (int i = -6; i < 6; i++) {
        add_body(world, KEEL_STATIC, keel_sphere(0.2F), AT((float)i, (float)i / 4, (float)i));
    }
    keel_hit hits[14] = {KEEL_HIT};
    uint32_t count = 0;
    def = overlap_query(keel_box(20, 20, 20), AT(0, 0, 0));
    assert_ok(keel_query_now(world, &def, hits, 14, &count));
    assert_int_equal(count, 13);
    assert_int_equal(hits[0].body.id, ground.id);

    def.shape = slope(world);
    assert_int_equal(keel_query_ask(world, &def).id, 0);
    assert_contains(keel_last_error(), "not a mesh");
    keel_world_destroy(world);
}

static void a_hit_names_the_part_or_the_segment(void **state) {
    (void)state;
    keel_world *world = new_world(2);
    keel_part parts[3];
    for (int i = 0; i < 3; i++) {
        parts[i] = KEEL_PART_DEFAULTS;
        parts[i].shape = keel_box(1, 1 + (float)i, 1);
        parts[i].position.x = (float)i;
    }
    keel_shape stairs = keel_compound(world, parts, 3);
    add_body(world, KEEL_DYNAMIC, stairs, AT(0.5F, 5, 0));
    const keel_vec3 points[] = {{0, 0, 0}, {1, 1, 0}, {2, 0, 0}, {3, 1, 0}};
    add_body(world, KEEL_STATIC, keel_chain(world, points, 4, false), AT(0, 0, 0));
    for (uint32_t i = 0; i < 3; i++) {
        keel_hit part = first_hit_now(world, ray_query(AT(0.5F + (float)i, 10, 0), AT(0, -20, 0)));
        assert_int_equal(part.piece, i);
        assert_near(part.point.y, 5.5 + 0.5 * i, exact);
        keel_hit segment = first_hit_now(world, ray_query(AT(0.5F + (float)i, -10, 0), AT(0, 20, 0)));
        assert_int_equal(segment.piece, i);
        assert_near(segment.point.y, 0.5, exact);
    }
    keel_query_def def = overlap_query(stairs, AT(0, 0, 0));
    assert_int_equal(keel_query_ask(world, &def).id, 0);
    assert_contains(keel_last_error(), "compound");
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_ray_passes_between_the_triangles_of_a_mesh),
        cmocka_unit_test(a_hull_is_cast_from_its_own_origin_and_a_mesh_is_listed_once),
        cmocka_unit_test(a_hit_names_the_part_or_the_segment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
