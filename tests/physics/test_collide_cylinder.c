// Cylinders against every kind of piece, at seeded random sizes and poses. The reference knows only support functions,
// and searches the sphere of directions for the widest gap.
#include "base/memory.h"
#include "compute/program.h"
#include "physics/shape/geometry.h"
#include "physics/shape/shape_store.h"
#include "tests/physics/collide_probe.h"
#include "tests/support/testing.h"

extern const EmbeddedFile collide_kernels[];

typedef enum Kind { POINT, SPHERE, CAPSULE, BOX, HULL, TRIANGLE, CYLINDER, KINDS } Kind;

static struct {
    Device *device;
    Program *program;
    ShapeStore *store;
    uint64_t seed;
    ARRAY(Probe) probes;
} fixture = {.seed = 11};

static int open_fixture(void **state) {
    (void)state;
    fixture.device = device_open(NULL);
    assert_ok(fixture.device);
    ProgramDef def = {"collisions", collide_kernels, "tests/physics/collide_probe.cl", "-DDIMENSIONS=3"};
    fixture.program = program_load(fixture.device, &def);
    fixture.store = shape_store_create(fixture.device, 3);
    assert_ok(fixture.program && fixture.store);
    return 0;
}

static int close_fixture(void **state) {
    (void)state;
    shape_store_destroy(fixture.store);
    device_close(fixture.device);
    free(fixture.probes.items);
    return 0;
}

// ---- The reference, in doubles ----

typedef struct Vector {
    double x, y, z;
} Vector;

static double dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Vector plus(Vector a, Vector b, double times) {
    return (Vector){a.x + b.x * times, a.y + b.y * times, a.z + b.z * times};
}

static Vector cross(Vector a, Vector b) {
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static Vector unit(Vector v) {
    return plus((Vector){0}, v, 1 / sqrt(dot(v, v)));
}

static Vector load(const float v[3]) {
    return (Vector){v[0], v[1], v[2]};
}

static Vector random_vector(double size) {
    float v[3];
    for (int axis = 0; axis < 3; axis++) {
        v[axis] = random_between(&fixture.seed, -1, 1);
    }
    return plus((Vector){0}, load(v), size);
}

typedef struct Placed {
    Shape shape;
    const Surface *surface;
} Placed;

static Placed placed(Shape shape) {
    return (Placed){shape, shape_store_surface(fixture.store, &shape)};
}

static Placed point_at(Vector at) {
    return (Placed){.shape = {{(float)at.x, (float)at.y, (float)at.z}, .rotation = {0, 0, 0, 1}, .kind = SHAPE_ROUND}};
}

static double support(const Placed *piece, Vector direction) {
    const Shape *shape = &piece->shape;
    Vector q = load(shape->rotation), once = cross(q, direction), half = load(shape->half_size);
    Vector d = plus(plus(direction, once, -2.0 * shape->rotation[3]), cross(q, once), 2);
    double most = -INFINITY;
    for (uint32_t i = 0; piece->surface && i < piece->surface->vertex_count; i++) {
        double height = dot(load(piece->surface->vertices[i]), d);
        most = height > most ? height : most;
    }
    if (!piece->surface) {
        double across = shape->kind == SHAPE_CYLINDER ? half.x * sqrt(d.x * d.x + d.z * d.z)
                                                      : half.x * fabs(d.x) + half.z * fabs(d.z);
        most = across + half.y * fabs(d.y) + shape->radius;
    }
    return most + dot(load(shape->position), direction);
}

static double gap_along(const Placed *a, const Placed *b, Vector direction) {
    return -support(b, plus((Vector){0}, direction, -1)) - support(a, direction);
}

// Climbs by random steps of every size, which also finds its way along a crease.
static double climb(const Placed *a, const Placed *b, Vector direction, int steps) {
    double best = gap_along(a, b, direction), size = 1;
    for (int step = 0; step < steps; step++) {
        size = size < 1e-5 ? 2 : 0.6 * size;
        Vector tried = unit(plus(direction, random_vector(size), 1));
        double gap = gap_along(a, b, tried);
        if (gap > best) {
            best = gap, direction = tried, size *= 3;
        }
    }
    return best;
}

static double widest_gap(const Placed *a, const Placed *b, Vector guess) {
    return fmax(climb(a, b, guess, 300), climb(a, b, unit(random_vector(1)), 300));
}

// ---- Random pairs ----

static float random_size(float most, float aspect) {
    return most / powf(aspect, random_between(&fixture.seed, 0, 1));
}

static Shape random_shape(Kind kind, float size, float aspect) {
    float x = random_size(size, aspect), y = random_size(size, aspect), z = random_size(size, aspect);
    keel_vec3 points[12];
    for (uint32_t i = 0; i < COUNT_OF(points); i++) {
        Vector v = random_vector(0.5);
        points[i] = (keel_vec3){(float)v.x * size, (float)v.y * fmaxf(y, size / 30), (float)v.z * size};
    }
    keel_shape def = kind <= SPHERE    ? keel_sphere(kind == POINT ? 0 : x / 2)
                     : kind == CAPSULE ? keel_capsule(x / 2, x + y)
                     : kind == BOX     ? keel_box(x, y, z)
                                       : keel_cylinder(x / 2, y);
    if (kind == HULL || kind == TRIANGLE) {
        def = shape_store_add(fixture.store, kind == HULL
                                                 ? hull_build(points, COUNT_OF(points), 3, "")
                                                 : mesh_build(SHAPE_DEF_MESH, points, 3, (uint32_t[]){0, 1, 2}, 1, ""));
    }
    ShapeData data;
    assert_ok(def.kind && shape_store_data(fixture.store, &def, 1, &data));
    Shape shape = data.shapes[0];
    memcpy(shape.rotation, (float[]){0, 0, 0, 1}, sizeof shape.rotation);
    return shape;
}

// A third are turned by right angles, which makes features parallel, and a third are nearly so.
static void turn_at_random(Shape *shape) {
    uint32_t style = random_next(&fixture.seed) % 3;
    versors rotation = GLMS_QUAT_IDENTITY_INIT;
    for (int axis = 0; axis < 3; axis++) {
        float quarters = random_between(&fixture.seed, 0, 4);
        quarters = style == 0 ? quarters : floorf(quarters) + (style == 1 ? 0 : random_size(0.05F, 1e4F));
        vec3s about = GLMS_VEC3_ZERO_INIT;
        about.raw[axis] = 1;
        rotation = glms_quat_mul(rotation, glms_quatv(quarters * GLM_PI_2f, about));
    }
    memcpy(shape->rotation, glms_quat_normalize(rotation).raw, sizeof shape->rotation);
}

static void run(void) {
    Buffer probes = {0};
    uint32_t count = fixture.probes.count;
    buffer_upload(fixture.device, &probes, 0, fixture.probes.items, count * sizeof(Probe));
    const Buffer *geometry = shape_store_buffer(fixture.store);
    LAUNCH(fixture.program, "run_probes", count, count, &probes, geometry);
    assert_ok(buffer_read(fixture.device, &probes, 0, fixture.probes.items, count * sizeof(Probe)));
    buffer_free(&probes);
}

static void make_pairs(uint32_t count, float size, float aspect, float distance) {
    fixture.probes.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        Probe probe = {.a = random_shape(i % 8 < KINDS ? i % 8 : CYLINDER, size, aspect)};
        probe.b = random_shape(CYLINDER, size, aspect);
        if (i / 8 % 2) {
            Shape other = probe.a;
            probe.a = probe.b, probe.b = other;
        }
        turn_at_random(&probe.b);
        Vector at =
            random_vector(distance * (probe.a.sweep_radius + probe.a.radius + probe.b.sweep_radius + probe.b.radius));
        memcpy(probe.b.position, point_at(at).shape.position, sizeof probe.b.position);
        assert_ok(ARRAY_PUSH(fixture.probes, probe));
    }
}

static double thinnest(const Shape *a, const Shape *b) {
    double of_a = a->kind == SHAPE_CYLINDER ? a->core_radius : INFINITY;
    return fmin(of_a, b->kind == SHAPE_CYLINDER ? b->core_radius : INFINITY);
}

static void check_contact(const Probe *probe, double size) {
    Placed a = placed(probe->a), b = placed(probe->b);
    Vector normal = load(probe->normal);
    double noise = 4e-6 * size, depth = fmax(-probe->gap, 0);
    assert_near(dot(normal, normal), 1, 1e-5);
    assert_near(gap_along(&a, &b, unit(normal)), probe->gap, noise);
    if (probe->gap > PROBE_MARGIN) {
        return;
    }
    // Only a shallow overlap must have the least depth exactly.
    bool is_deep = depth > 0.1 * thinnest(&probe->a, &probe->b);
    assert_between(widest_gap(&a, &b, unit(normal)) - probe->gap, -noise, noise + (is_deep ? 0.5 : 0.01) * depth);
    assert_between(probe->count, 1, 4);
    double deepest = INFINITY;
    for (uint32_t i = 0; i < probe->count; i++) {
        double separation = probe->points[i][POINT_SEPARATION];
        Placed on_b = point_at(load(probe->points[i])),
               on_a = point_at(plus(load(probe->points[i]), normal, -separation));
        // Caps and faces are widened a little. A further point stays on the support line, beside the nearest one.
        double further = fmax(separation - probe->gap, 0);
        double slack = noise + 1e-4 * fmin(size, 1) + 1.5e-3 * size + depth + sqrt(2 * size * further) + further;
        assert_between(separation, probe->gap - noise, PROBE_MARGIN + noise);
        assert_between(climb(&a, &on_a, unit(normal), 100), -slack, slack);
        assert_between(climb(&on_b, &b, unit(normal), 100), -slack, slack);
        deepest = fmin(deepest, separation);
    }
    assert_between(deepest - probe->gap, -noise, 2 * noise + fmin(2.5e-4, 5e-4 * size));
}

static void check_all(double size) {
    run();
    for (uint32_t i = 0; i < fixture.probes.count; i++) {
        check_contact(&fixture.probes.items[i], size);
    }
}

static void contacts_agree_with_the_reference(void **state) {
    (void)state;
    static const float sizes[][2] = {{1, 4}, {1, 300}, {0.005F, 10}, {100, 4}, {100, 300}};
    for (uint32_t k = 0; k < COUNT_OF(sizes); k++) {
        make_pairs(800, sizes[k][0], sizes[k][1], 0.8F);
        check_all(sizes[k][0]);
        // Moved along the normal until they just overlap, as bodies at rest do. A distant pair needs more moves.
        for (int move = 0; move < 2; move++) {
            for (uint32_t i = 0; i < fixture.probes.count; i++) {
                Probe *probe = &fixture.probes.items[i];
                float depth = random_between(&fixture.seed, -0.01F, 0.05F) * (float)thinnest(&probe->a, &probe->b);
                glm_vec3_muladds(probe->normal, -probe->gap - depth, probe->b.position);
            }
            check_all(sizes[k][0]);
        }
    }
}

// A rod leans through a triangle just inside an edge. Its end is far behind the face, yet the way out is sideways.
static void a_rod_through_the_edge_of_a_triangle_leaves_sideways(void **state) {
    (void)state;
    const keel_vec3 corners[] = {{0, 0, -5}, {0, 0, 5}, {9, 0, 0}};
    keel_shape mesh =
        shape_store_add(fixture.store, mesh_build(SHAPE_DEF_MESH, corners, 3, (uint32_t[]){0, 1, 2}, 1, ""));
    keel_shape rod = keel_cylinder(0.005F, 2);
    ShapeData data;
    assert_ok(shape_store_data(fixture.store, &mesh, 1, &data));
    Probe probe = {.a = data.shapes[0]};
    assert_ok(shape_store_data(fixture.store, &rod, 1, &data));
    probe.b = data.shapes[0];
    memcpy(probe.b.rotation, glms_quatv(1.2F, GLMS_ZUP).raw, sizeof probe.b.rotation);
    fixture.probes.count = 0;
    for (int i = -4; i < 20; i++) {
        probe.b.position[0] = 0.001F * (float)i / cosf(1.2F);
        assert_ok(ARRAY_PUSH(fixture.probes, probe));
    }
    run();
    for (uint32_t i = 0; i < fixture.probes.count; i++) {
        assert_near(fixture.probes.items[i].gap, -0.001 * (i + 1), 1e-5);
    }
}

static Placed moved(const Probe *probe, float time) {
    Placed b = placed(probe->b);
    for (int axis = 0; axis < 3; axis++) {
        b.shape.position[axis] += probe->motion[axis] * time;
    }
    return b;
}

static void casts_stop_at_the_first_touch(void **state) {
    (void)state;
    make_pairs(400, 1, 10, 4);
    for (uint32_t i = 0; i < fixture.probes.count; i++) {
        Probe *probe = &fixture.probes.items[i];
        Vector motion = plus(random_vector(0.3), load(probe->b.position), -1.5);
        memcpy(probe->motion, point_at(motion).shape.position, sizeof probe->motion);
    }
    run();
    uint32_t hits = 0;
    for (uint32_t i = 0; i < fixture.probes.count; i++) {
        const Probe *probe = &fixture.probes.items[i];
        Placed a = placed(probe->a), b = moved(probe, probe->time);
        Vector normal = unit(load(probe->cast_normal));
        if (probe->gap > 0.01 && probe->time <= 1) {
            assert_near(widest_gap(&a, &b, normal), 0, 2 * PROBE_TOLERANCE);
            assert_true(dot(normal, load(probe->motion)) < 0);
            hits++;
        }
        for (int step = 0; probe->gap > 0.01 && probe->time > 1 && step <= 20; step++) {
            b = moved(probe, (float)step / 20);
            assert_between(widest_gap(&a, &b, normal), -2 * PROBE_TOLERANCE, INFINITY);
        }
    }
    assert_between(hits, 100, 380);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(contacts_agree_with_the_reference),
                                       cmocka_unit_test(a_rod_through_the_edge_of_a_triangle_leaves_sideways),
                                       cmocka_unit_test(casts_stop_at_the_first_touch)};
    return cmocka_run_group_tests(tests, open_fixture, close_fixture);
}
