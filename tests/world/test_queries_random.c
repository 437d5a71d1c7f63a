// Random scenes and queries, against a brute-force search of every body.
#include "tests/world/query_reference.h"
#include "tests/world/query_scene.h"

#include <math.h>

enum { BODY_COUNT = 150, QUERY_COUNT = 1200 };
static const double exact = 1e-4; // m

typedef struct Trial {
    uint64_t seed;
    bool is_flat, uses_hulls;
    float spread;
    keel_world *world;
    keel_body bodies[BODY_COUNT];
    Solid solids[BODY_COUNT];
    uint32_t hits, misses, insides, overlaps;
} Trial;

static keel_vec3 random_vector(Trial *trial, float size) {
    float x = random_between(&trial->seed, -size, size), y = random_between(&trial->seed, -size, size);
    return AT(x, y, trial->is_flat ? 0 : random_between(&trial->seed, -size, size));
}

// One in four is upright, so that faces and edges are often parallel.
static keel_quat random_rotation(Trial *trial) {
    keel_vec3 axis = random_vector(trial, random_next(&trial->seed) % 4 ? 2 : 0);
    return trial->is_flat ? (keel_quat){0, 0, axis.x, 1} : (keel_quat){axis.x, axis.y, axis.z, 1};
}

static keel_shape box_as_hull(keel_world *world, const float half[3]) {
    keel_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = AT(i & 1 ? half[0] : -half[0], i & 2 ? half[1] : -half[1], i & 4 ? half[2] : -half[2]);
    }
    return keel_hull(world, corners, 8);
}

static keel_shape random_shape(Trial *trial, Solid *solid) {
    float size[3];
    for (int i = 0; i < 3; i++) {
        size[i] = random_between(&trial->seed, 0.05F, 1);
    }
    switch (random_next(&trial->seed) % 3) {
    case 0:
        *solid = (Solid){.is_box = true, .half = {size[0], size[1], trial->is_flat ? 1 : size[2]}};
        return trial->uses_hulls && random_next(&trial->seed) % 4 ? box_as_hull(trial->world, size)
                                                                  : keel_box(2 * size[0], 2 * size[1], 2 * size[2]);
    case 1:
        *solid = (Solid){.radius = size[0]};
        return keel_sphere(size[0]);
    default:
        *solid = (Solid){.half = {0, size[1], 0}, .radius = size[0] / 2};
        return keel_capsule(size[0] / 2, size[0] + 2 * size[1]);
    }
}

static void add_bodies(Trial *trial) {
    for (int i = 0; i < BODY_COUNT; i++) {
        keel_body_def def = KEEL_BODY_DEFAULTS;
        def.type = i % 2 ? KEEL_STATIC : KEEL_KINEMATIC;
        def.shape = random_shape(trial, &trial->solids[i]);
        def.position = random_vector(trial, trial->spread);
        def.rotation = random_rotation(trial);
        solid_place(&trial->solids[i], def.position, def.rotation);
        trial->bodies[i] = keel_body_add(trial->world, &def);
        assert_ok(trial->bodies[i].id);
    }
}

// One cast in five comes from hundreds of metres away.
static keel_query_def random_query(Trial *trial, int index, Solid *probe) {
    keel_query_def def = KEEL_QUERY_DEFAULTS;
    def.kind = index % 4 == 0 ? KEEL_RAY : index % 4 == 1 ? KEEL_OVERLAP : KEEL_CAST;
    *probe = (Solid){0};
    def.shape = def.kind == KEEL_RAY ? def.shape : random_shape(trial, probe);
    def.rotation = random_rotation(trial);
    def.origin = random_vector(trial, def.kind != KEEL_OVERLAP && index % 5 == 0 ? 570 : trial->spread);
    if (def.kind != KEEL_OVERLAP) {
        keel_vec3 end = random_vector(trial, trial->spread);
        def.translation = AT(end.x - def.origin.x, end.y - def.origin.y, end.z - def.origin.z);
    }
    solid_place(probe, def.origin, def.rotation);
    return def;
}

static void check_overlap(Trial *trial, const Solid *probe, keel_ticket ticket) {
    keel_hit hits[BODY_COUNT] = {KEEL_HIT};
    uint32_t count = 0, next = 0;
    assert_ok(keel_query_answer(trial->world, ticket, hits, BODY_COUNT, &count));
    for (int i = 0; i < BODY_COUNT; i++) {
        bool is_listed = next < count && hits[next].body.id == trial->bodies[i].id;
        double gap = solid_gap(probe, &trial->solids[i]);
        assert_true(is_listed ? gap < exact : gap > -exact);
        next += is_listed;
    }
    assert_int_equal(next, count);
    trial->overlaps += count;
}

// The hit point lies on both shapes, and moving back along the normal separates them by that distance.
static void check_touch(const Solid *probe, const Solid *body, const keel_hit *hit) {
    double point[3] = {hit->point.x, hit->point.y, hit->point.z};
    assert_near(solid_distance(body, point), 0, 2 * exact);
    assert_near(solid_distance(probe, point), 0, 2 * exact);
    Solid parted = solid_moved(*probe, hit->normal, 0.01);
    assert_near(solid_gap(&parted, body), 0.01, exact);
}

static void check_cast(Trial *trial, const Solid *probe, keel_vec3 way, keel_hit hit) {
    double length = sqrt((double)way.x * way.x + (double)way.y * way.y + (double)way.z * way.z);
    bool is_found = !hit.body.id;
    for (int i = 0; i < BODY_COUNT; i++) {
        CastResult cast_result = solid_cast(probe, way, &trial->solids[i]);
        bool is_hit = trial->bodies[i].id == hit.body.id;
        is_found |= is_hit;
        if (fabs(cast_result.least_gap) < exact) {
            continue;
        }
        if (!is_hit) {
            assert_true(hit.body.id ? (cast_result.fraction - hit.fraction) * length > -exact
                                    : cast_result.least_gap > 0);
            continue;
        }
        assert_near(hit.fraction * length, cast_result.fraction * length, exact);
        if (hit.started_inside) {
            assert_true(solid_gap(probe, &trial->solids[i]) < 0);
        } else {
            Solid arrived = solid_moved(*probe, way, cast_result.fraction);
            check_touch(&arrived, &trial->solids[i], &hit);
        }
    }
    assert_true(is_found);
    (*(!hit.body.id ? &trial->misses : hit.started_inside ? &trial->insides : &trial->hits))++;
}

static void run_trial(uint32_t dimensions, float spread, bool uses_hulls) {
    Trial trial = {.seed = dimensions,
                   .is_flat = dimensions == 2,
                   .uses_hulls = uses_hulls,
                   .spread = spread,
                   .world = new_world(dimensions)};
    add_bodies(&trial);
    Solid probes[QUERY_COUNT];
    keel_query_def defs[QUERY_COUNT];
    keel_ticket tickets[QUERY_COUNT];
    for (int i = 0; i < QUERY_COUNT; i++) {
        defs[i] = random_query(&trial, i, &probes[i]);
        tickets[i] = ask(trial.world, defs[i]);
    }
    assert_ok(keel_world_step(trial.world));
    for (int i = 0; i < QUERY_COUNT; i++) {
        if (defs[i].kind == KEEL_OVERLAP) {
            check_overlap(&trial, &probes[i], tickets[i]);
        } else {
            check_cast(&trial, &probes[i], defs[i].translation, first_hit(trial.world, tickets[i]));
        }
    }
    assert_true(trial.hits > 300 && trial.misses > 30 && trial.insides > 30 && trial.overlaps > 30);
    keel_world_destroy(trial.world);
}

static void queries_agree_with_brute_force_in_three_dimensions(void **state) {
    (void)state;
    run_trial(3, 8, false);
    run_trial(3, 8, true);
}

static void queries_agree_with_brute_force_in_two_dimensions(void **state) {
    (void)state;
    run_trial(2, 25, false);
    run_trial(2, 25, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_agree_with_brute_force_in_three_dimensions),
        cmocka_unit_test(queries_agree_with_brute_force_in_two_dimensions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
