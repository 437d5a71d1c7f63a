// The collision kernels on seeded random pairs of every kind, against brute force.
#include "base/memory.h"
#include "compute/program.h"
#include "physics/shape/geometry.h"
#include "tests/physics/collide_probe.h"
#include "tests/physics/convex_reference.h"
#include "tests/support/testing.h"

extern const EmbeddedFile collide_kernels[];

typedef enum Kind { POINT, SPHERE, CAPSULE, BOX, HULL, PRISM, FLAT, KINDS } Kind;

typedef struct Bench {
    Device *device;
    Program *program;
    ShapeStore *store;
    uint32_t dimensions;
    uint64_t seed;
    ARRAY(Probe) probes;
} Bench;

static int open_bench(void **state, uint32_t dimensions) {
    Bench *bench = *state = NEW(Bench, 1);
    *bench = (Bench){.device = device_open(NULL), .dimensions = dimensions, .seed = 7};
    assert_ok(bench->device);
    ProgramDef def = {"collisions", collide_kernels, "tests/physics/collide_probe.cl",
                      dimensions == 2 ? "-DDIMENSIONS=2" : "-DDIMENSIONS=3"};
    bench->program = program_load(bench->device, &def);
    bench->store = shape_store_create(bench->device, dimensions);
    assert_ok(bench->program && bench->store);
    return 0;
}

static int open_flat(void **state) {
    return open_bench(state, 2);
}

static int open_solid(void **state) {
    return open_bench(state, 3);
}

static int close_bench(void **state) {
    Bench *bench = *state;
    shape_store_destroy(bench->store);
    device_close(bench->device);
    free(bench->probes.items);
    free(bench);
    return 0;
}

static vec3s random_vector(Bench *bench, float size) {
    vec3s vector = GLMS_VEC3_ZERO_INIT;
    for (uint32_t axis = 0; axis < bench->dimensions; axis++) {
        vector.raw[axis] = random_between(&bench->seed, -size, size);
    }
    return vector;
}

static Shape shape_of(Bench *bench, keel_shape def) {
    ShapeData blueprint;
    assert_ok(def.kind);
    assert_ok(shape_store_data(bench->store, &def, 1, &blueprint));
    return blueprint.shapes[0];
}

static Shape flat_piece(Bench *bench, const keel_vec3 points[3]) {
    ShapeDefKind kind = bench->dimensions == 3 ? SHAPE_DEF_MESH : SHAPE_DEF_CHAIN;
    return shape_of(bench, shape_store_add(bench->store, mesh_build(kind, points, 3, (uint32_t[]){0, 1, 2}, 1, "")));
}

static Shape random_shape(Bench *bench, Kind kind) {
    float size[3];
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = random_between(&bench->seed, 0.2F, 1.5F);
    }
    if (kind <= BOX) {
        float radius = kind == POINT ? 0 : size[0] / 2;
        return shape_of(bench, kind == BOX       ? keel_box(size[0], size[1], size[2])
                               : kind == CAPSULE ? keel_capsule(radius, size[0] + size[1])
                                                 : keel_sphere(radius));
    }
    keel_vec3 points[10];
    for (uint32_t i = 0; i < COUNT_OF(points); i++) {
        float angle = (float)(i % 5) * 2 * GLM_PIf / 5, depth = bench->dimensions == 3 ? size[2] : 0;
        points[i] = kind == PRISM ? (keel_vec3){size[0] * cosf(angle), size[1] * sinf(angle), i < 5 ? 0 : depth}
                                  : keel_vec3_load(random_vector(bench, 0.9F).raw);
    }
    return kind == FLAT ? flat_piece(bench, points)
                        : shape_of(bench, shape_store_add(bench->store, hull_build(points, 10, bench->dimensions, "")));
}

static Cloud cloud_of(const Bench *bench, const Shape *shape, bool is_placed) {
    const Surface *surface = shape_store_surface(bench->store, shape);
    Cloud cloud = {.radius = shape->radius};
    cloud.count = shape->kind == SHAPE_MESH  ? bench->dimensions
                  : surface                  ? surface->vertex_count
                  : shape->kind == SHAPE_BOX ? 1U << bench->dimensions
                                             : 2;
    for (uint32_t i = 0; i < cloud.count; i++) {
        vec3s signs = {{i & 2 ? 1 : -1, i & 1 ? 1 : -1, i & 4 ? 1 : -1}};
        vec3s point = surface ? vec3_load(surface->vertices[i]) : glms_vec3_mul(signs, vec3_load(shape->half_size));
        point = is_placed ? glms_quat_rotatev(quat_load(shape->rotation), point) : point;
        for (int axis = 0; axis < 3; axis++) {
            cloud.points[i][axis] = (double)point.raw[axis] + (is_placed ? shape->position[axis] : 0);
        }
    }
    return cloud;
}

static double true_gap(const Bench *bench, const Probe *probe, double time) {
    Cloud a = cloud_of(bench, &probe->a, false), b = cloud_of(bench, &probe->b, true);
    for (uint32_t i = 0; i < 3 * b.count; i++) {
        b.points[i / 3][i % 3] += probe->motion[i % 3] * time;
    }
    return cloud_gap(&a, &b, bench->dimensions);
}

// Every third is turned by right angles, which makes faces and edges parallel.
static void place_at_random(Bench *bench, Shape *shape, float distance) {
    bool is_square = random_next(&bench->seed) % 3 == 0;
    versors rotation = GLMS_QUAT_IDENTITY_INIT;
    for (int axis = bench->dimensions == 3 ? 0 : 2; axis < 3; axis++) {
        float quarters = random_between(&bench->seed, 0, 4);
        vec3s about = GLMS_VEC3_ZERO_INIT;
        about.raw[axis] = 1;
        rotation = glms_quat_mul(rotation, glms_quatv((is_square ? floorf(quarters) : quarters) * GLM_PI_2f, about));
    }
    memcpy(shape->rotation, rotation.raw, sizeof shape->rotation);
    vec3_store(shape->position, random_vector(bench, distance));
}

static void run(Bench *bench) {
    Buffer probes = {0};
    uint32_t count = bench->probes.count;
    buffer_upload(bench->device, &probes, 0, bench->probes.items, count * sizeof(Probe));
    LAUNCH(bench->program, "run_probes", count, count, &probes, shape_store_rows(bench->store));
    assert_ok(buffer_read(bench->device, &probes, 0, bench->probes.items, count * sizeof(Probe)));
    buffer_free(&probes);
}

// Two triangles never meet: both are static.
static void run_all_kinds(Bench *bench, uint32_t repeats, float distance) {
    bench->probes.count = 0;
    for (uint32_t i = 0; i < (under_oclgrind() ? 1 : repeats) * KINDS * KINDS; i++) {
        Kind a = i % KINDS, b = i / KINDS % KINDS;
        Probe probe = {.a = random_shape(bench, a), .b = random_shape(bench, b)};
        place_at_random(bench, &probe.b, distance);
        vec3_store(probe.motion, glms_vec3_muladds(vec3_load(probe.b.position), -1.5F, random_vector(bench, 1.5F)));
        assert_ok((a == FLAT && b == FLAT) || ARRAY_PUSH(bench->probes, probe));
    }
    run(bench);
}

static double point_gap(const Bench *bench, const Cloud *cloud, vec3s point) {
    return cloud_gap(cloud, &(Cloud){.count = 1, .points = {{point.x, point.y, point.z}}}, bench->dimensions);
}

static void check_points(const Bench *bench, const Probe *probe, double truth) {
    Cloud a = cloud_of(bench, &probe->a, false), b = cloud_of(bench, &probe->b, true);
    assert_between(probe->count, truth < -0.002 && truth > -0.05, bench->dimensions == 3 ? 4 : 2);
    // Deep inside each other, the points only have to push the right way.
    for (uint32_t i = 0; i < probe->count && truth > -0.05; i++) {
        vec3s on_b = vec3_load(probe->points[i]);
        float separation = probe->points[i][3];
        vec3s on_a = glms_vec3_muladds(vec3_load(probe->normal), -separation, on_b);
        assert_between(separation, probe->gap - 0.005, PROBE_MARGIN + 1e-5);
        // A round shape's point is a radius from its core. A capsule within 3 degrees of a face is treated as on it.
        // Two edges that are still apart may be nearest beyond the end of one.
        double slack = 0.003 + 0.06 * (a.radius + b.radius) + fmax(truth, 0);
        assert_near(point_gap(bench, &b, glms_vec3_muladds(vec3_load(probe->normal), probe->b.radius, on_b)), -b.radius,
                    slack);
        assert_near(point_gap(bench, &a, glms_vec3_muladds(vec3_load(probe->normal), -probe->a.radius, on_a)),
                    -a.radius, slack);
    }
}

static void check_contact(const Bench *bench, const Probe *probe, double noise) {
    Cloud a = cloud_of(bench, &probe->a, false), b = cloud_of(bench, &probe->b, true);
    double truth = cloud_gap(&a, &b, bench->dimensions);
    const float *normal = probe->normal;
    assert_near(glms_vec3_norm(vec3_load(normal)), 1, 1e-4);
    assert_true(bench->dimensions == 3 || normal[2] == 0);
    assert_near(cloud_gap_along(&a, &b, (double[]){normal[0], normal[1], normal[2]}), probe->gap, noise);
    if (probe->a.kind == SHAPE_ROUND || probe->b.kind == SHAPE_ROUND) {
        assert_near(probe->gap, truth, noise);
    } else {
        assert_between(probe->gap, fmin(truth, 0) - 0.0016, truth + noise);
    }
    check_points(bench, probe, truth);
}

static void near_pairs_agree_with_brute_force(void **state) {
    Bench *bench = *state;
    run_all_kinds(bench, 20, 1.2F);
    for (uint32_t i = 0; i < bench->probes.count; i++) {
        Probe *probe = &bench->probes.items[i];
        check_contact(bench, probe, 2e-4);
        // Moved along the normal until they just overlap, as bodies at rest do.
        float depth = random_between(&bench->seed, 0, 0.01F);
        glm_vec3_muladds(probe->normal, -probe->gap - depth, probe->b.position);
    }
    run(bench);
    for (uint32_t i = 0; i < bench->probes.count; i++) {
        check_contact(bench, &bench->probes.items[i], 2e-4);
    }
}

static void far_pairs_agree_with_brute_force(void **state) {
    Bench *bench = *state;
    run_all_kinds(bench, 4, 300);
    for (uint32_t i = 0; i < bench->probes.count; i++) {
        check_contact(bench, &bench->probes.items[i], 1e-3);
    }
}

// The gap is a convex function of time.
static double least_gap(const Bench *bench, const Probe *probe) {
    double low = 0, high = 1;
    for (int step = 0; step < 10; step++) {
        double middle = (low + high) / 2;
        *(true_gap(bench, probe, middle + 1e-6) < true_gap(bench, probe, middle) ? &low : &high) = middle;
    }
    return true_gap(bench, probe, low);
}

static void casts_stop_at_the_first_touch(void **state) {
    Bench *bench = *state;
    run_all_kinds(bench, 4, 4);
    uint32_t hits = 0;
    for (uint32_t i = 0; i < bench->probes.count; i++) {
        const Probe *probe = &bench->probes.items[i];
        if (true_gap(bench, probe, 0) < 0.01) {
            continue;
        }
        if (probe->time <= 1) {
            assert_between(true_gap(bench, probe, probe->time), -2 * PROBE_TOLERANCE, 0.003);
            assert_true(glms_vec3_dot(vec3_load(probe->cast_normal), vec3_load(probe->motion)) < 0);
            hits++;
        } else {
            assert_between(least_gap(bench, probe), -0.002, INFINITY);
        }
    }
    assert_between(hits, bench->probes.count / 5.0, bench->probes.count);
}

// Half of the rays go exactly through a corner or an edge, where two pieces of a mesh would meet.
static void rays_never_slip_through_a_flat_piece(void **state) {
    Bench *bench = *state;
    bench->probes.count = 0;
    float depth = bench->dimensions == 3 ? 1 : 0;
    Shape piece = flat_piece(bench, (keel_vec3[]){{0.1F, 0.3F, 0}, {1.7F, 0.7F, 0}, {0.1F, 0.3F, depth}});
    for (uint32_t i = 0; i < (under_oclgrind() ? 20 : 2000); i++) {
        Probe probe = {.a = piece, .b = random_shape(bench, POINT)};
        float along = i % 4 == 0 ? 0 : random_between(&bench->seed, 0.01F, 0.9F);
        vec3s target = {{0.1F + 1.6F * along, 0.3F + 0.4F * along, i % 2 ? depth * (1 - along) / 2 : 0}};
        vec3s away = random_vector(bench, 0.5F);
        away.y = i % 3 ? 1 : -1;
        away = glms_vec3_scale(away, random_between(&bench->seed, 0.1F, 20));
        vec3_store(probe.b.position, glms_vec3_add(target, away));
        vec3_store(probe.motion, glms_vec3_scale(away, -2));
        assert_ok(ARRAY_PUSH(bench->probes, probe));
    }
    run(bench);
    for (uint32_t i = 0; i < bench->probes.count; i++) {
        const Probe *probe = &bench->probes.items[i];
        assert_near(probe->time, 0.5, 0.002);
        assert_true(glms_vec3_dot(vec3_load(probe->cast_normal), vec3_load(probe->motion)) < 0);
    }
}

// Two equal prisms, face on face and out of line by half a corner, meet in a polygon with twice their corners.
static void faces_with_many_corners_get_a_wide_manifold(void **state) {
    Bench *bench = *state;
    keel_vec3 points[64];
    for (uint32_t i = 0; i < 64; i++) {
        float angle = (float)(i % 32) * GLM_PIf / 16;
        points[i] = (keel_vec3){cosf(angle), i < 32 ? 0.5F : -0.5F, sinf(angle)};
    }
    Probe probe = {.a = shape_of(bench, shape_store_add(bench->store, hull_build(points, 64, 3, "")))};
    probe.b = probe.a;
    probe.b.position[1] = 0.999F;
    memcpy(probe.b.rotation, glms_quatv(GLM_PIf / 32, GLMS_YUP).raw, sizeof probe.b.rotation);
    bench->probes.count = 0;
    assert_ok(ARRAY_PUSH(bench->probes, probe));
    run(bench);
    const Probe *result = bench->probes.items;
    assert_int_equal(result->count, 4);
    vec3s one = glms_vec3_sub(vec3_load(result->points[1]), vec3_load(result->points[0]));
    vec3s other = glms_vec3_sub(vec3_load(result->points[3]), vec3_load(result->points[2]));
    // The largest square in the circle has an area of 2.
    assert_between(glms_vec3_norm(glms_vec3_cross(one, other)) / 2, 1.7, 2);
    assert_near(result->points[3][3], -0.001, 1e-5);
}

int main(void) {
#define IN_BOTH                                                                                                        \
    cmocka_unit_test(near_pairs_agree_with_brute_force), cmocka_unit_test(far_pairs_agree_with_brute_force),           \
        cmocka_unit_test(casts_stop_at_the_first_touch), cmocka_unit_test(rays_never_slip_through_a_flat_piece)
    const struct CMUnitTest flat[] = {IN_BOTH};
    const struct CMUnitTest solid[] = {IN_BOTH, cmocka_unit_test(faces_with_many_corners_get_a_wide_manifold)};
    return cmocka_run_group_tests(flat, open_flat, close_bench) +
           cmocka_run_group_tests(solid, open_solid, close_bench);
}
