// Creating shapes: their mass properties against closed forms, their surfaces, bad input, and saving the store.
#include "physics/pose.h"
#include "physics/shape/shape_store.h"
#include "tests/asset/gltf_writer.h"
#include "tests/base/warnings.h"
#include "tests/physics/shape_fixture.h"
#include "world/world_internal.h"

static keel_world *world_2d, *world_3d;

static int open_worlds(void **state) {
    (void)state;
    world_2d = open_world(2), world_3d = open_world(3);
    return 0;
}

static int close_worlds(void **state) {
    (void)state;
    keel_world_destroy(world_2d);
    keel_world_destroy(world_3d);
    return 0;
}

static ShapeStore *store_of(const keel_world *world) {
    return physics_shape_store(world->physics);
}

static ShapeData shape_data_for(const keel_world *world, keel_shape shape, float density) {
    ShapeData shape_data;
    assert_ok(shape.kind);
    assert_ok(shape_store_data(store_of(world), &shape, density, &shape_data));
    return shape_data;
}

static const Surface *surface_of(const keel_world *world, keel_shape shape) {
    return shape_store_surface(store_of(world), shape_data_for(world, shape, 1).shapes);
}

// About an axis through the centre of mass, given in the body's frame.
static double inertia_about(const ShapeData *shape_data, vec3s axis) {
    vec3s own = glms_quat_rotatev(glms_quat_conjugate(quat_load(shape_data->centre.rotation)), glms_normalize(axis));
    return glms_vec3_dot(glms_vec3_mul(own, own), vec3_load(shape_data->inertia));
}

static void assert_centre(const ShapeData *shape_data, float x, float y, float z) {
    assert_near(glms_vec3_distance(vec3_load(shape_data->centre.position), (vec3s){{x, y, z}}), 0, 2e-5);
}

static void mass_in_2d_is_by_area(void **state) {
    (void)state;
    ShapeData box = shape_data_for(world_2d, keel_box(2, 3, 99), 5);
    assert_near(box.mass, 30, 1e-4);
    assert_near(box.inertia[2], 30.0 * (4 + 9) / 12, 1e-4);
    assert_true(box.inertia[0] == 0 && box.inertia[1] == 0 && box.shapes->half_size[2] == 0);
    assert_true(box.shapes->volume == 6 && box.shapes->core_radius == 1);
    assert_near(shape_data_for(world_2d, keel_sphere(2), 1).inertia[2], M_PI * 16 / 2, 1e-4);

    double area = 0, inertia = 0, step = 1e-3;
    for (int row = 0; row < 1500; row++) {
        double y = (row + 0.5) * step, half = y < 1 ? 0.5 : sqrt(0.25 - (y - 1) * (y - 1));
        area += 4 * half * step, inertia += 4 * half * step * (y * y + half * half / 3);
    }
    ShapeData capsule = shape_data_for(world_2d, keel_capsule(0.5F, 3), 1);
    assert_near(capsule.mass, area, 1e-3);
    assert_near(capsule.inertia[2], inertia, 1e-3);

    ShapeData wedge =
        shape_data_for(world_2d, keel_hull(world_2d, (keel_vec3[]){{1, 1, 9}, {1, 5, 0}, {4, 1, -3}}, 3), 2);
    assert_near(wedge.mass, 12, 1e-4);
    assert_centre(&wedge, 2, 7.0F / 3, 0);
    assert_near(wedge.inertia[2], 12.0 * (9 + 16) / 18, 1e-4);
}

static void the_hull_of_a_rotated_box_has_six_faces_and_its_principal_axes(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int round = 0; round < 30; round++) {
        versors turn = glms_quatv(random_between(&seed, 0, 6), (vec3s){{random_between(&seed, -1, 1), 0.4F, -0.7F}});
        keel_vec3 points[125];
        for (int i = 0; i < 125; i++) {
            int x = i % 5 - 2, y = i / 5 % 5 - 2, z = i / 25 - 2;
            vec3s point = glms_quat_rotatev(turn, (vec3s){{(float)x / 4, (float)y / 2, (float)z * 0.75F}});
            points[i] = (keel_vec3){point.x + 7, point.y - 2, point.z};
        }
        keel_shape hull = keel_hull(world_3d, points, 125);
        assert_int_equal(surface_of(world_3d, hull)->vertex_count, 8);
        ShapeData shape_data = shape_data_for(world_3d, hull, 2);
        HullHeader header;
        assert_ok(buffer_read(world_3d->device, shape_store_buffer(store_of(world_3d)),
                              16UL * shape_data.shapes->first_row, &header, sizeof header));
        assert_int_equal(header.face_count, 6);
        assert_near(shape_data.mass, 12, 1e-3);
        assert_centre(&shape_data, 7, -2, 0);
        assert_near(inertia_about(&shape_data, glms_quat_rotatev(turn, GLMS_XUP)), 4 + 9, 1e-3);
        assert_near(inertia_about(&shape_data, glms_quat_rotatev(turn, GLMS_YUP)), 1 + 9, 1e-3);
        assert_near(inertia_about(&shape_data, glms_quat_rotatev(turn, GLMS_ZUP)), 1 + 4, 1e-3);
        assert_near(shape_data.shapes->core_radius, 0.5, 1e-4);
        assert_near(shape_data.centre.reach, sqrt(14) / 2, 1e-4);
    }
}

static void a_tetrahedron_has_its_closed_form(void **state) {
    (void)state;
    ShapeData shape_data =
        shape_data_for(world_3d, keel_hull(world_3d, (keel_vec3[]){{0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, 4), 6);
    assert_near(shape_data.mass, 1, 1e-6);
    assert_centre(&shape_data, 0.25F, 0.25F, 0.25F);
    assert_near(inertia_about(&shape_data, GLMS_XUP), 3.0 / 40, 1e-6);
    assert_near(inertia_about(&shape_data, GLMS_VEC3_ONE), 1.0 / 10, 1e-6);
}

static void a_compound_obeys_the_parallel_axis_theorem(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        keel_world *world = i ? world_3d : world_2d;
        keel_part inner[] = {
            part_at(keel_box(1, 1, 1), 0, 0, 0),
            part_at(box_hull(world, (keel_vec3){-0.5F, -0.5F, -0.5F}, (keel_vec3){0.5F, 0.5F, 0.5F}), 4, 0, 0)};
        inner[1].density = 3;
        keel_part outer = part_at(keel_compound(world, inner, 2), 1, 1, 0);
        outer.rotation = axis_angle(GLM_PI_4f, 0, 0, 1);
        ShapeData shape_data = shape_data_for(world, keel_compound(world, &outer, 1), 10);
        assert_int_equal(shape_data.shape_count, 2);
        assert_near(shape_data.mass, 40, 1e-4);
        assert_centre(&shape_data, 1 + 3 * GLM_SQRT1_2f, 1 + 3 * GLM_SQRT1_2f, 0);
        assert_near(inertia_about(&shape_data, GLMS_ZUP), 40.0 / 6 + 10 * 9 + 30 * 1, 1e-3);
        assert_near(inertia_about(&shape_data, (vec3s){{1, 1, 0}}), i ? 40.0 / 6 : 0, 1e-3);
        vec3s first = pose_apply(shape_data.centre, vec3_load(shape_data.shapes[0].position));
        assert_near(glms_vec3_distance(first, (vec3s){{1, 1, 0}}), 0, 1e-5);
        assert_near(shape_data.centre.reach, sqrt(3.5 * 3.5 + 0.25 + 0.25 * i), 1e-4);
    }
}

static void a_hull_of_many_points_is_simplified_with_a_warning(void **state) {
    (void)state;
    enum { COUNT = 3000 };
    static keel_vec3 points[COUNT];
    for (int i = 0; i < 2; i++) {
        for (int k = 0; k < COUNT; k++) {
            float z = i ? 1 - (2 * (float)k + 1) / COUNT : 0, angle = 2.399963F * (float)k;
            points[k] = (keel_vec3){sqrtf(1 - z * z) * cosf(angle), sqrtf(1 - z * z) * sinf(angle), z};
        }
        const Warnings *warnings = warnings_collect();
        keel_world *world = i ? world_3d : world_2d;
        keel_shape hull = keel_hull(world, points, COUNT);
        assert_int_equal(surface_of(world, hull)->vertex_count, KEEL_HULL_VERTICES);
        assert_contains(warnings->text, "simplified to 64");
        assert_between(shape_data_for(world, hull, 1).mass / (i ? 4 * M_PI / 3 : M_PI), i ? 0.87 : 0.995, 1);
    }
}

// Boxes whose points are perturbed by about the tolerance at which faces merge.
static void noisy_points_always_make_a_hull(void **state) {
    (void)state;
    uint64_t seed = 11;
    for (int round = 0; round < 200; round++) {
        keel_vec3 points[200];
        float noise = powf(10, random_between(&seed, -7, -3));
        for (int i = 0; i < 200; i++) {
            for (int axis = 0; axis < 3; axis++) {
                float place = i < 8 ? (float)(i >> axis & 1) : (float)(random_next(&seed) % 4) / 3;
                (axis == 0   ? &points[i].x
                 : axis == 1 ? &points[i].y
                             : &points[i].z)[0] = place + random_between(&seed, -noise, noise);
            }
        }
        keel_world *world = round % 4 ? world_3d : world_2d;
        assert_near(shape_data_for(world, keel_hull(world, points, 200), 1).mass, 1, 8 * noise + 1e-3);
    }
}

static void models_give_hulls_and_meshes(void **state) {
    (void)state;
    GltfWriter writer = writer_with_triangle();
    const char *path = writer_save(&writer, "two.glb",
                                   "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
                                   "'nodes':[{'mesh':0},{'mesh':0,'translation':[0,0,2]}]");
    ShapeData prism = shape_data_for(world_3d, keel_hull_from_model(world_3d, path, 3), 1);
    assert_near(prism.mass, 27, 1e-3);
    assert_centre(&prism, 1, 1, 3);
    assert_near(shape_data_for(world_2d, keel_hull_from_model(world_2d, path, 3), 1).mass, 4.5, 1e-4);
    ShapeData mesh = shape_data_for(world_3d, keel_mesh_from_model(world_3d, path, 3), 1);
    assert_int_equal(mesh.shapes->piece_count, 2);
    assert_near(mesh.shapes->half_size[2], 6, 1e-6);
}

#define assert_refused(shape, words) (assert_int_equal((shape).kind, 0), assert_contains(keel_last_error(), words))

static char *save_store(const keel_world *world, size_t *size) {
    ByteWriter writer = {0};
    shape_store_save(store_of(world), &writer);
    assert_ok(!writer.failed);
    *size = writer.bytes.count;
    return writer.bytes.items;
}

// A wedge made of two materials, the same wedge further along x, a flat triangle and a node with no mesh.
static void a_compound_has_a_hull_for_each_node_of_a_model(void **state) {
    (void)state;
    GltfWriter writer = writer_with_triangle();
    ADD_FLOATS(&writer, "VEC3", 0, 0, 2, 1, 0, 2, 0, 1, 2);
    const char *path = writer_save(
        &writer, "parts.glb",
        "'materials':[{},{}],'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0},"
        "{'attributes':{'POSITION':1},'material':1}]},{'primitives':[{'attributes':{'POSITION':0}}]}],"
        "'nodes':[{'mesh':0},{'mesh':0,'name':'far','translation':[4,0,0]},{'mesh':1,'translation':[2,0,1]},{}]");
    ShapeData solid = shape_data_for(world_3d, keel_compound_from_model(world_3d, path, 3), 1);
    assert_int_equal(solid.shape_count, 3);
    assert_near(solid.mass, 2 * 27, 0.05);
    assert_near(solid.centre.position[0], 7, 1e-3);
    assert_near(solid.centre.position[2], 3, 1e-3);
    assert_between(solid.shapes[2].half_size[2], 1e-4, 0.005);
    assert_near(shape_data_for(world_2d, keel_compound_from_model(world_2d, path, 3), 1).mass, 3 * 4.5, 1e-3);

    size_t before, after;
    free(save_store(world_3d, &before));
    assert_refused(keel_compound_from_model(world_3d, path, 3e5F), "node \"far\"");
    assert_refused(keel_compound_from_model(world_3d, "missing.glb", 1), "missing.glb");
    assert_refused(keel_compound_from_model(world_3d, path, 0), "scale");
    assert_refused(keel_compound_from_model(NULL, path, 1), "NULL");
    free(save_store(world_3d, &after));
    assert_int_equal(before, after);
}

static void bad_geometry_is_refused_by_name(void **state) {
    (void)state;
    size_t before, after;
    free(save_store(world_3d, &before));
    const keel_vec3 square[] = {{0, 0, 0}, {1, 1, 0}, {0, 0, 1}, {1, 1, 1}, {NAN, 0, 0}}, same[4] = {{0}};
    const float heights[] = {0, 0, 0, INFINITY};
    assert_refused(keel_hull(world_3d, square, 5), "hull: points[4]");
    assert_refused(keel_hull(world_3d, square, 4), "flat");
    assert_refused(keel_hull(world_3d, same, 4), "flat");
    assert_refused(keel_hull(world_2d, square, 4), "one line");
    assert_refused(keel_hull(world_3d, square, 3), "too few points: it needs at least 4, not 3");
    assert_refused(keel_hull(world_3d, NULL, 9), "NULL");
    assert_refused(keel_hull(NULL, square, 4), "the world is NULL");
    assert_refused(keel_mesh(world_3d, square, 4, (uint32_t[]){0, 1, 2, 1, 2, 4}, 2), "triangle 1: index 4");
    assert_refused(keel_mesh(world_3d, square, 5, (uint32_t[]){0, 1, 2}, 1), "vertices[4]");
    assert_refused(keel_mesh(world_3d, square, 4, (uint32_t[]){0, 1, 1}, 1), "every triangle is degenerate");
    assert_refused(keel_mesh(world_3d, square, 4, NULL, 0), "too few triangles");
    assert_refused(keel_mesh(world_2d, square, 4, (uint32_t[]){0, 1, 2}, 1), "3 dimensions");
    assert_refused(keel_chain(world_3d, square, 4, false), "2 dimensions");
    assert_refused(keel_chain(world_2d, square, 1, false), "too few points");
    assert_refused(keel_chain(world_2d, same, 4, true), "every segment is degenerate");
    assert_refused(keel_height_field(world_3d, heights, 2, 2, 1, 1), "row 1, column 1");
    assert_refused(keel_height_field(world_3d, heights, 1, 2, 1, 1), "too few columns");
    assert_refused(keel_height_field(world_3d, heights, 70000, 70000, 1, 1), "too many triangles");
    assert_refused(keel_height_field(world_3d, heights, 2, 2, 0, 1), "spacing_x");
    assert_refused(keel_mesh_from_model(world_3d, "missing.glb", 1), "missing.glb");
    assert_refused(keel_hull_from_model(world_3d, "missing.glb", -1), "scale");
    keel_part parts[] = {part_at(keel_sphere(1), 0, 0, 0), part_at(keel_box(1, 0, 1), 0, 0, 0)};
    assert_refused(keel_compound(world_3d, parts, 0), "too few parts");
    assert_refused(keel_compound(world_3d, parts, 2), "parts[1]: shape: a box's height");
    parts[1] = part_at(keel_sphere(1), NAN, 0, 0);
    assert_refused(keel_compound(world_3d, parts, 2), "parts[1]: position");
    parts[0].size = 0;
    assert_refused(keel_compound(world_3d, parts, 2), "defaults");
    free(save_store(world_3d, &after));
    assert_int_equal(before, after);
}

static void degenerate_pieces_are_dropped_and_counted(void **state) {
    (void)state;
    const Warnings *warnings = warnings_collect();
    const keel_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {1, 1e-6F, 0}, {0, 1, 0}, {3, 0, 0}};
    keel_shape mesh = keel_mesh(world_3d, points, 5, (uint32_t[]){0, 1, 3, 0, 1, 4, 1, 4, 3, 3, 1, 2}, 4);
    assert_int_equal(shape_data_for(world_3d, mesh, 1).shapes->piece_count, 2);
    assert_contains(warnings->text, "mesh: dropped 2 degenerate triangles with no area; the first is triangle 1");
    assert_int_equal(shape_data_for(world_2d, keel_chain(world_2d, points, 5, true), 1).shapes->piece_count, 4);
    assert_contains(warnings->text, "chain: dropped 1 degenerate segment with no length; the first is segment 1");
}

static void assert_no_body(keel_world *world, keel_shape shape, keel_body_type type, const char *words) {
    keel_body_def def = body_at(shape, type, 0, 0, 0);
    assert_int_equal(keel_body_add(world, &def).id, 0);
    assert_contains(keel_last_error(), words);
}

static void bodies_refuse_shapes_that_are_not_for_them(void **state) {
    (void)state;
    keel_part part = part_at(flat_mesh(world_3d, 1, 1), 0, 0, 0);
    assert_no_body(world_3d, part.shape, KEEL_DYNAMIC, "a mesh can only be static");
    assert_no_body(world_2d, flat_chain(world_2d, 2), KEEL_KINEMATIC, "a chain can only be static");
    assert_no_body(world_3d, keel_compound(world_3d, &part, 1), KEEL_DYNAMIC, "a compound with a mesh");
    assert_no_body(world_2d, part.shape, KEEL_STATIC, "another world, of 3 dimensions");
    keel_world *other = open_world(3);
    assert_no_body(other, part.shape, KEEL_STATIC, "this mesh was made in another world");
    assert_refused(keel_compound(other, &part, 1), "parts[0]: shape: this mesh was made in another world");
    keel_world_destroy(other);
}

static void assert_same_rows(const keel_world *a, const keel_world *b, size_t size) {
    char *rows = NEW(char, 2 * size);
    assert_ok(buffer_read(a->device, shape_store_buffer(store_of(a)), 0, rows, size));
    assert_ok(buffer_read(b->device, shape_store_buffer(store_of(b)), 0, rows + size, size));
    assert_memory_equal(rows, rows + size, size);
    free(rows);
}

static void a_saved_store_comes_back_and_keeps_every_shape_valid(void **state) {
    (void)state;
    keel_world *first = open_world(3), *second = open_world(3);
    keel_part parts[] = {part_at(box_hull(first, (keel_vec3){0}, (keel_vec3){1, 2, 3}), 0, 1, 0),
                         part_at(keel_sphere(1), 2, 0, 0)};
    keel_shape compound = keel_compound(first, parts, 2), mesh = flat_mesh(first, 2, 1), own = flat_mesh(second, 3, 1);
    const Surface *own_surface = surface_of(second, own);
    size_t size, size_again;
    char *bytes = save_store(first, &size);
    for (size_t i = 0; i < size; i++) {
        assert_false(shape_store_load(store_of(second), bytes, i));
        bytes[i] ^= 0x10;
        assert_false(shape_store_load(store_of(second), bytes, size));
        bytes[i] ^= 0x10;
    }
    assert_false(shape_store_load(store_of(world_2d), bytes, size));
    assert_no_body(second, mesh, KEEL_STATIC, "another world");

    assert_ok(shape_store_load(store_of(second), bytes, size));
    assert_memory_equal(shape_data_for(first, compound, 1).shapes, shape_data_for(second, compound, 1).shapes,
                        2 * sizeof(Shape));
    uint32_t end = shape_data_for(second, mesh, 1).shapes->first_row + 4 * TRIANGLE_ROWS;
    assert_same_rows(first, second, 16UL * end);
    assert_ptr_equal(surface_of(second, own), own_surface);
    assert_ok(flat_mesh(first, 3, 1).geometry == own.geometry);
    assert_same_rows(first, second, 16UL * (end + 6 * TRIANGLE_ROWS));
    free(bytes);
    bytes = save_store(first, &size);
    char *again = save_store(second, &size_again);
    assert_int_equal(size, size_again);
    assert_memory_equal(bytes, again, size);
    free(bytes);
    free(again);
    keel_world_destroy(first);
    keel_world_destroy(second);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mass_in_2d_is_by_area),
        cmocka_unit_test(the_hull_of_a_rotated_box_has_six_faces_and_its_principal_axes),
        cmocka_unit_test(a_tetrahedron_has_its_closed_form),
        cmocka_unit_test(a_compound_obeys_the_parallel_axis_theorem),
        cmocka_unit_test(a_hull_of_many_points_is_simplified_with_a_warning),
        cmocka_unit_test(noisy_points_always_make_a_hull),
        cmocka_unit_test(models_give_hulls_and_meshes),
        cmocka_unit_test(a_compound_has_a_hull_for_each_node_of_a_model),
        cmocka_unit_test(bad_geometry_is_refused_by_name),
        cmocka_unit_test(degenerate_pieces_are_dropped_and_counted),
        cmocka_unit_test(bodies_refuse_shapes_that_are_not_for_them),
        cmocka_unit_test(a_saved_store_comes_back_and_keeps_every_shape_valid),
    };
    return cmocka_run_group_tests(tests, open_worlds, close_worlds);
}
