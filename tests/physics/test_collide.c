// The narrow phase and shape casts on seeded random pairs of every kind of shape, against brute force.
#include "base/memory.h"
#include "compute/program.h"
#include "physics/shape/geometry.h"
#include "physics/shape/shape_store.h"
#include "tests/physics/collide_probe.h"
#include "tests/physics/convex_reference.h"
#include "tests/support/testing.h"

extern const EmbeddedFile collide_kernels[];

typedef enum Kind { POINT, SPHERE, CAPSULE, BOX, HULL, PRISM, MESH_PIECE, KINDS } Kind;

typedef struct Fixture {
    Device *device;
    Program *program;
    ShapeStore *store;
    uint32_t dimensions;
    uint64_t seed;
    ARRAY(Probe) probes;
} Fixture;

static int open_fixture(void **state, uint32_t dimensions) {
    Fixture *fixture = *state = NEW(Fixture, 1);
    *fixture = (Fixture){.device = device_open(NULL), .dimensions = dimensions, .seed = 7};
    assert_ok(fixture->device);
    ProgramDef def = {"collisions", collide_kernels, "tests/physics/collide_probe.cl",
                      dimensions == 2 ? "-DDIMENSIONS=2" : "-DDIMENSIONS=3"};
    fixture->program = program_load(fixture->device, &def);
    fixture->store = shape_store_create(fixture->device, dimensions);
    assert_ok(fixture->program && fixture->store);
    return 0;
}

static int open_2d(void **state) {
    return open_fixture(state, 2);
}

static int open_3d(void **state) {
    return open_fixture(state, 3);
}

static int close_fixture(void **state) {
    Fixture *fixture = *state;
    shape_store_destroy(fixture->store);
    device_close(fixture->device);
    free(fixture->probes.items);
    free(fixture);
    return 0;
}

static vec3s random_vector(Fixture *fixture, float size) {
    vec3s vector = GLMS_VEC3_ZERO_INIT;
    for (uint32_t axis = 0; axis < fixture->dimensions; axis++) {
        vector.raw[axis] = random_between(&fixture->seed, -size, size);
    }
    return vector;
}

static Shape shape_of(Fixture *fixture, keel_shape def) {
    ShapeData shape_data;
    assert_ok(def.kind);
    assert_ok(shape_store_data(fixture->store, &def, 1, &shape_data));
    return shape_data.shapes[0];
}

static Shape mesh_piece(Fixture *fixture, const keel_vec3 points[3]) {
    ShapeDefKind kind = fixture->dimensions == 3 ? SHAPE_DEF_MESH : SHAPE_DEF_CHAIN;
    return shape_of(fixture,
                    shape_store_add(fixture->store, mesh_build(kind, points, 3, (uint32_t[]){0, 1, 2}, 1, "")));
}

static Shape random_shape(Fixture *fixture, Kind kind) {
    float size[3];
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = random_between(&fixture->seed, 0.2F, 1.5F);
    }
    if (kind <= BOX) {
        float radius = kind == POINT ? 0 : size[0] / 2;
        return shape_of(fixture, kind == BOX       ? keel_box(size[0], size[1], size[2])
                                 : kind == CAPSULE ? keel_capsule(radius, size[0] + size[1])
                                                   : keel_sphere(radius));
    }
    keel_vec3 points[10];
    for (uint32_t i = 0; i < COUNT_OF(points); i++) {
        float angle = (float)(i % 5) * 2 * GLM_PIf / 5, depth = fixture->dimensions == 3 ? size[2] : 0;
        points[i] = kind == PRISM ? (keel_vec3){size[0] * cosf(angle), size[1] * sinf(angle), i < 5 ? 0 : depth}
                                  : keel_vec3_load(random_vector(fixture, 0.9F).raw);
    }
    return kind == MESH_PIECE
               ? mesh_piece(fixture, points)
               : shape_of(fixture, shape_store_add(fixture->store, hull_build(points, 10, fixture->dimensions, "")));
}

static ConvexPoints convex_points_of(const Fixture *fixture, const Shape *shape, bool is_placed) {
    const Surface *surface = shape_store_surface(fixture->store, shape);
    ConvexPoints convex = {.radius = shape->radius};
    convex.count = shape->kind == SHAPE_MESH  ? fixture->dimensions
                   : surface                  ? surface->vertex_count
                   : shape->kind == SHAPE_BOX ? 1U << fixture->dimensions
                                              : 2;
    for (uint32_t i = 0; i < convex.count; i++) {
        vec3s signs = {{i & 2 ? 1 : -1, i & 1 ? 1 : -1, i & 4 ? 1 : -1}};
        vec3s point = surface ? vec3_load(surface->vertices[i]) : glms_vec3_mul(signs, vec3_load(shape->half_size));
        point = is_placed ? glms_quat_rotatev(quat_load(shape->rotation), point) : point;
        for (int axis = 0; axis < 3; axis++) {
            convex.points[i][axis] = (double)point.raw[axis] + (is_placed ? shape->position[axis] : 0);
        }
    }
    return convex;
}

static double true_gap(const Fixture *fixture, const Probe *probe, double time) {
    ConvexPoints a = convex_points_of(fixture, &probe->a, false), b = convex_points_of(fixture, &probe->b, true);
    for (uint32_t i = 0; i < 3 * b.count; i++) {
        b.points[i / 3][i % 3] += probe->motion[i % 3] * time;
    }
    return convex_gap(&a, &b, fixture->dimensions);
}

// Every third is rotated by right angles, which makes faces and edges parallel.
static void place_at_random(Fixture *fixture, Shape *shape, float distance) {
    bool is_square = random_next(&fixture->seed) % 3 == 0;
    versors rotation = GLMS_QUAT_IDENTITY_INIT;
    for (int axis = fixture->dimensions == 3 ? 0 : 2; axis < 3; axis++) {
        float quarters = random_between(&fixture->seed, 0, 4);
        vec3s about = GLMS_VEC3_ZERO_INIT;
        about.raw[axis] = 1;
        rotation = glms_quat_mul(rotation, glms_quatv((is_square ? floorf(quarters) : quarters) * GLM_PI_2f, about));
    }
    memcpy(shape->rotation, rotation.raw, sizeof shape->rotation);
    vec3_store(shape->position, random_vector(fixture, distance));
}

static void run(Fixture *fixture) {
    Buffer probes = {0};
    uint32_t count = fixture->probes.count;
    buffer_upload(fixture->device, &probes, 0, fixture->probes.items, count * sizeof(Probe));
    const Buffer *geometry = shape_store_buffer(fixture->store);
    LAUNCH(fixture->program, "run_probes", count, count, &probes, geometry);
    assert_ok(buffer_read(fixture->device, &probes, 0, fixture->probes.items, count * sizeof(Probe)));
    buffer_free(&probes);
}

// Two mesh pieces never collide, since both are static.
static void run_all_kinds(Fixture *fixture, uint32_t repeats, float distance) {
    fixture->probes.count = 0;
    for (uint32_t i = 0; i < (under_oclgrind() ? 1 : repeats) * KINDS * KINDS; i++) {
        Kind a = i % KINDS, b = i / KINDS % KINDS;
        Probe probe = {.a = random_shape(fixture, a), .b = random_shape(fixture, b)};
        place_at_random(fixture, &probe.b, distance);
        vec3_store(probe.motion, glms_vec3_muladds(vec3_load(probe.b.position), -1.5F, random_vector(fixture, 1.5F)));
        assert_ok((a == MESH_PIECE && b == MESH_PIECE) || ARRAY_PUSH(fixture->probes, probe));
    }
    run(fixture);
}

static double point_gap(const Fixture *fixture, const ConvexPoints *convex, vec3s point) {
    return convex_gap(convex, &(ConvexPoints){.count = 1, .points = {{point.x, point.y, point.z}}},
                      fixture->dimensions);
}

static void check_points(const Fixture *fixture, const Probe *probe, double truth) {
    ConvexPoints a = convex_points_of(fixture, &probe->a, false), b = convex_points_of(fixture, &probe->b, true);
    assert_between(probe->count, truth < -0.002 && truth > -0.05, fixture->dimensions == 3 ? 4 : 2);
    // In deep penetration, the points only have to push in the right direction.
    for (uint32_t i = 0; i < probe->count && truth > -0.05; i++) {
        vec3s on_b = vec3_load(probe->points[i]);
        float separation = probe->points[i][POINT_SEPARATION];
        vec3s on_a = glms_vec3_muladds(vec3_load(probe->normal), -separation, on_b);
        assert_between(separation, probe->gap - 0.005, PROBE_MARGIN + 1e-5);
        // A round shape's point is a radius from its core. A capsule within 3 degrees of a face is treated as on it.
        // Two edges that are still apart may be nearest beyond the end of one.
        double slack = 0.003 + 0.06 * (a.radius + b.radius) + fmax(truth, 0);
        assert_near(point_gap(fixture, &b, glms_vec3_muladds(vec3_load(probe->normal), probe->b.radius, on_b)),
                    -b.radius, slack);
        assert_near(point_gap(fixture, &a, glms_vec3_muladds(vec3_load(probe->normal), -probe->a.radius, on_a)),
                    -a.radius, slack);
    }
}

static void check_contact(const Fixture *fixture, const Probe *probe, double noise) {
    ConvexPoints a = convex_points_of(fixture, &probe->a, false), b = convex_points_of(fixture, &probe->b, true);
    double truth = convex_gap(&a, &b, fixture->dimensions);
    const float *normal = probe->normal;
    assert_near(glms_vec3_norm(vec3_load(normal)), 1, 1e-4);
    assert_true(fixture->dimensions == 3 || normal[2] == 0);
    assert_near(convex_gap_along(&a, &b, (double[]){normal[0], normal[1], normal[2]}), probe->gap, noise);
    if (probe->a.kind == SHAPE_ROUND || probe->b.kind == SHAPE_ROUND) {
        assert_near(probe->gap, truth, noise);
    } else {
        assert_between(probe->gap, fmin(truth, 0) - 0.0016, truth + noise);
    }
    check_points(fixture, probe, truth);
}

static void near_pairs_agree_with_brute_force(void **state) {
    Fixture *fixture = *state;
    run_all_kinds(fixture, 20, 1.2F);
    for (uint32_t i = 0; i < fixture->probes.count; i++) {
        Probe *probe = &fixture->probes.items[i];
        check_contact(fixture, probe, 2e-4);
        // Moved along the normal until they just overlap, as bodies at rest do.
        float depth = random_between(&fixture->seed, 0, 0.01F);
        glm_vec3_muladds(probe->normal, -probe->gap - depth, probe->b.position);
    }
    run(fixture);
    for (uint32_t i = 0; i < fixture->probes.count; i++) {
        check_contact(fixture, &fixture->probes.items[i], 2e-4);
    }
}

static void run_in_lanes(Fixture *fixture, uint32_t first) {
    Buffer probes = {0}, shapes = {0};
    uint32_t count = fixture->probes.count - first;
    Probe *items = fixture->probes.items + first;
    Shape *both = NEW(Shape, 2 * (size_t)count);
    for (uint32_t i = 0; i < 2 * count; i++) {
        both[i] = i % 2 ? items[i / 2].b : items[i / 2].a;
    }
    buffer_upload(fixture->device, &probes, 0, items, count * sizeof(Probe));
    buffer_upload(fixture->device, &shapes, 0, both, 2 * sizeof(Shape) * count);
    const Buffer *geometry = shape_store_buffer(fixture->store);
    LAUNCH(fixture->program, "run_probes_in_lanes", count, count, &probes, &shapes, geometry);
    assert_ok(buffer_read(fixture->device, &probes, 0, items, count * sizeof(Probe)));
    buffer_free(&probes), buffer_free(&shapes), free(both);
}

static bool collides_in_lanes(const Fixture *fixture, const Shape *shape) {
    return shape->kind != SHAPE_HULL || shape_store_surface(fixture->store, shape)->vertex_count <= 8;
}

// They must also have as many points as a pair that is collided alone, whichever pairs share their lane group.
static void pairs_in_lanes_agree_with_brute_force(void **state) {
    Fixture *fixture = *state;
    if (device_lanes(fixture->device) == 1) {
        skip();
    }
    fixture->probes.count = 0;
    for (uint32_t i = 0; i < (under_oclgrind() ? 25 : 1000); i++) {
        bool is_2d = fixture->dimensions == 2;
        Probe probe = {.a = random_shape(fixture, is_2d ? SPHERE + i % 5 : BOX),
                       .b = random_shape(fixture, is_2d ? SPHERE + i / 5 % 5 : BOX)};
        place_at_random(fixture, &probe.b, 1.2F);
        if (collides_in_lanes(fixture, &probe.a) && collides_in_lanes(fixture, &probe.b)) {
            assert_ok(ARRAY_PUSH(fixture->probes, probe));
        }
    }
    uint32_t count = fixture->probes.count;
    Probe *probes = fixture->probes.items, *earlier = NEW(Probe, count);
    run_in_lanes(fixture, 0);
    for (uint32_t i = 0; i < count; i++) {
        check_contact(fixture, probes + i, 2e-4);
        glm_vec3_muladds(probes[i].normal, -probes[i].gap - random_between(&fixture->seed, 0, 0.01F),
                         probes[i].b.position);
    }
    run(fixture);
    memcpy(earlier, probes, count * sizeof(Probe));
    run_in_lanes(fixture, 0);
    for (uint32_t i = 0; i < count; i++) {
        check_contact(fixture, probes + i, 2e-4);
        // Where a round shape meets a side end on, rounding decides whether it gets a second point that bears nothing.
        bool is_round = probes[i].a.kind == SHAPE_ROUND || probes[i].b.kind == SHAPE_ROUND;
        const float *one = earlier[i].points[0], *other = earlier[i].points[1];
        if (!is_round || (glms_vec3_distance(vec3_load(one), vec3_load(other)) > 1e-3F &&
                          fmaxf(one[POINT_SEPARATION], other[POINT_SEPARATION]) < 0 && earlier[i].count == 2)) {
            assert_int_equal(probes[i].count, earlier[i].count);
        }
    }
    memcpy(earlier, probes, count * sizeof(Probe));
    run_in_lanes(fixture, 3);
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(probes[i].count, earlier[i].count);
        assert_memory_equal(probes[i].points, earlier[i].points, probes[i].count * sizeof probes[i].points[0]);
    }
    free(earlier);
}

// An axis from a pose that was slightly or very different gives a contact as good as a search does. It may keep a face
// or two edges whose overlap is up to a centimetre, although another axis has less.
static void a_cached_axis_is_checked(void **state) {
    Fixture *fixture = *state;
    run_all_kinds(fixture, 30, 1.2F);
    for (uint32_t i = 0; i < fixture->probes.count; i++) {
        Probe *probe = &fixture->probes.items[i];
        float distance = powf(10, random_between(&fixture->seed, -3, 0));
        glm_vec3_muladds(probe->normal, -probe->gap - random_between(&fixture->seed, -0.01F, 0.03F), probe->b.position);
        vec3_store(probe->earlier, random_vector(fixture, distance));
        vec3_store(probe->earlier_turn, random_vector(fixture, distance));
    }
    run(fixture);
    for (uint32_t i = 0; i < fixture->probes.count; i++) {
        const Probe *probe = &fixture->probes.items[i];
        ConvexPoints a = convex_points_of(fixture, &probe->a, false), b = convex_points_of(fixture, &probe->b, true);
        double truth = convex_gap(&a, &b, 3);
        assert_near(convex_gap_along(&a, &b, (double[]){probe->normal[0], probe->normal[1], probe->normal[2]}),
                    probe->gap, 2e-4);
        assert_between(probe->gap, fmin(truth - 0.0016, -0.01), truth + 2e-4);
        assert_true(truth < 0 || probe->gap > -0.0016);
        check_points(fixture, probe, truth);
    }
}

static void far_pairs_agree_with_brute_force(void **state) {
    Fixture *fixture = *state;
    run_all_kinds(fixture, 4, 300);
    for (uint32_t i = 0; i < fixture->probes.count; i++) {
        check_contact(fixture, &fixture->probes.items[i], 1e-3);
    }
}

// The gap is a convex function of time.
static double min_gap(const Fixture *fixture, const Probe *probe) {
    double low = 0, high = 1;
    for (int step = 0; step < 10; step++) {
        double middle = (low + high) / 2;
        *(true_gap(fixture, probe, middle + 1e-6) < true_gap(fixture, probe, middle) ? &low : &high) = middle;
    }
    return true_gap(fixture, probe, low);
}

static void casts_stop_at_the_first_touch(void **state) {
    Fixture *fixture = *state;
    run_all_kinds(fixture, 4, 4);
    uint32_t hits = 0;
    for (uint32_t i = 0; i < fixture->probes.count; i++) {
        const Probe *probe = &fixture->probes.items[i];
        if (true_gap(fixture, probe, 0) < 0.01) {
            continue;
        }
        if (probe->time <= 1) {
            assert_between(true_gap(fixture, probe, probe->time), -2 * PROBE_TOLERANCE, 0.003);
            assert_true(glms_vec3_dot(vec3_load(probe->cast_normal), vec3_load(probe->motion)) < 0);
            hits++;
        } else {
            assert_between(min_gap(fixture, probe), -0.002, INFINITY);
        }
    }
    assert_between(hits, fixture->probes.count / 5.0, fixture->probes.count);
}

// Half of the rays go exactly through a corner or an edge, where two pieces of a mesh would meet.
static void rays_never_slip_through_a_mesh_piece(void **state) {
    Fixture *fixture = *state;
    fixture->probes.count = 0;
    float depth = fixture->dimensions == 3 ? 1 : 0;
    Shape piece = mesh_piece(fixture, (keel_vec3[]){{0.1F, 0.3F, 0}, {1.7F, 0.7F, 0}, {0.1F, 0.3F, depth}});
    for (uint32_t i = 0; i < (under_oclgrind() ? 20 : 2000); i++) {
        Probe probe = {.a = piece, .b = random_shape(fixture, POINT)};
        float along = i % 4 == 0 ? 0 : random_between(&fixture->seed, 0.01F, 0.9F);
        vec3s target = {{0.1F + 1.6F * along, 0.3F + 0.4F * along, i % 2 ? depth * (1 - along) / 2 : 0}};
        vec3s away = random_vector(fixture, 0.5F);
        away.y = i % 3 ? 1 : -1;
        away = glms_vec3_scale(away, random_between(&fixture->seed, 0.1F, 20));
        vec3_store(probe.b.position, glms_vec3_add(target, away));
        vec3_store(probe.motion, glms_vec3_scale(away, -2));
        assert_ok(ARRAY_PUSH(fixture->probes, probe));
    }
    run(fixture);
    for (uint32_t i = 0; i < fixture->probes.count; i++) {
        const Probe *probe = &fixture->probes.items[i];
        assert_near(probe->time, 0.5, 0.002);
        assert_true(glms_vec3_dot(vec3_load(probe->cast_normal), vec3_load(probe->motion)) < 0);
    }
}

// Two equal prisms, face to face and rotated by half a side, overlap in a polygon with twice their corners.
static void faces_with_many_corners_get_a_wide_manifold(void **state) {
    Fixture *fixture = *state;
    keel_vec3 points[64];
    for (uint32_t i = 0; i < 64; i++) {
        float angle = (float)(i % 32) * GLM_PIf / 16;
        points[i] = (keel_vec3){cosf(angle), i < 32 ? 0.5F : -0.5F, sinf(angle)};
    }
    Probe probe = {.a = shape_of(fixture, shape_store_add(fixture->store, hull_build(points, 64, 3, "")))};
    probe.b = probe.a;
    probe.b.position[1] = 0.999F;
    memcpy(probe.b.rotation, glms_quatv(GLM_PIf / 32, GLMS_YUP).raw, sizeof probe.b.rotation);
    fixture->probes.count = 0;
    assert_ok(ARRAY_PUSH(fixture->probes, probe));
    run(fixture);
    const Probe *result = fixture->probes.items;
    assert_int_equal(result->count, 4);
    vec3s one = glms_vec3_sub(vec3_load(result->points[1]), vec3_load(result->points[0]));
    vec3s other = glms_vec3_sub(vec3_load(result->points[3]), vec3_load(result->points[2]));
    // The largest square in the circle has an area of 2.
    assert_between(glms_vec3_norm(glms_vec3_cross(one, other)) / 2, 1.7, 2);
    assert_near(result->points[3][POINT_SEPARATION], -0.001, 1e-5);
}

int main(void) {
#define IN_BOTH                                                                                                        \
    cmocka_unit_test(pairs_in_lanes_agree_with_brute_force), cmocka_unit_test(near_pairs_agree_with_brute_force),      \
        cmocka_unit_test(far_pairs_agree_with_brute_force), cmocka_unit_test(casts_stop_at_the_first_touch),           \
        cmocka_unit_test(rays_never_slip_through_a_mesh_piece)
    const struct CMUnitTest tests_2d[] = {IN_BOTH};
    const struct CMUnitTest tests_3d[] = {IN_BOTH, cmocka_unit_test(a_cached_axis_is_checked),
                                          cmocka_unit_test(faces_with_many_corners_get_a_wide_manifold)};
    return cmocka_run_group_tests(tests_2d, open_2d, close_fixture) +
           cmocka_run_group_tests(tests_3d, open_3d, close_fixture);
}
