// A scaled body must behave as one that was created at that size.
#include "base/vector.h"
#include "physics/physics_internal.h"
#include "tests/physics/fixture_2d_3d.h"

enum { BOX, BALL, CAPSULE, WEDGE, HAMMER, GROUND, KINDS };

static const keel_vec3 unit = {1, 1, 1}, none = {0};

static keel_vec3 times(keel_vec3 s, float x, float y, float z) {
    return (keel_vec3){s.x * x, s.y * y, s.z * z};
}

static keel_shape wedge_at(keel_world *world, keel_vec3 s) {
    keel_vec3 points[] = {times(s, -0.5F, -0.2F, -0.3F), times(s, 0.9F, -0.2F, -0.4F), times(s, 0.7F, 0.6F, 0.1F),
                          times(s, -0.4F, -0.2F, 0.5F), times(s, 0.8F, -0.2F, 0.4F)};
    return keel_hull(world, points, COUNT_OF(points));
}

static keel_shape hammer_at(keel_world *world, keel_vec3 s) {
    keel_part parts[] = {KEEL_PART_DEFAULTS, KEEL_PART_DEFAULTS};
    parts[0].shape = keel_box(0.4F * s.y, s.x, 0.6F * s.z);
    parts[0].rotation = about_z(90 * DEGREES);
    parts[1].shape = wedge_at(world, s);
    parts[1].position = times(s, 0.6F, 0.1F, 0);
    parts[1].density = 5;
    return keel_compound(world, parts, 2);
}

static keel_shape ground_at(keel_world *world, keel_vec3 s) {
    keel_vec3 points[] = {times(s, -3, 1, -3), times(s, 0.5F, 0, 4), times(s, 3, 0.5F, -3), times(s, 5, 2, 3)};
    return world->def.dimensions == 2 ? keel_chain(world, points, 4, false)
                                      : keel_mesh(world, points, 4, (uint32_t[]){0, 1, 2, 2, 1, 3}, 2);
}

// The scales that the tests use are largest along x.
static keel_shape shape_at_size(keel_world *world, int kind, keel_vec3 s) {
    return kind == BOX       ? keel_box(s.x, 0.5F * s.y, 0.8F * s.z)
           : kind == BALL    ? keel_sphere(0.4F * s.x)
           : kind == CAPSULE ? keel_capsule(0.1F * s.x, 1.4F * s.y)
           : kind == WEDGE   ? wedge_at(world, s)
           : kind == HAMMER  ? hammer_at(world, s)
                             : ground_at(world, s);
}

static keel_body add_kind(keel_world *world, int kind, keel_vec3 size) {
    keel_body_def def = body_at(kind == GROUND ? KEEL_STATIC : KEEL_DYNAMIC, shape_at_size(world, kind, size), 1, 2);
    def.rotation = about_z(0.3F);
    return must_add(world, def);
}

static void assert_same_vector(keel_vec3 a, keel_vec3 b, float tolerance) {
    assert_near(glms_vec3_distance(vec3_from_keel(a), vec3_from_keel(b)), 0, tolerance);
}

static keel_hit ray_towards(keel_world *world, keel_vec3 target, uint64_t seed) {
    keel_query_def ray = KEEL_QUERY_DEFAULTS;
    keel_vec3 direction = {random_between(&seed, -9, 9), random_between(&seed, -9, 9), random_between(&seed, -9, 9)};
    ray.origin = (keel_vec3){target.x - direction.x, target.y - direction.y, target.z - direction.z};
    ray.translation = times(direction, 2, 2, 2);
    keel_hit hit = KEEL_HIT;
    uint32_t count = 0;
    assert_ok(keel_query_now(world, &ray, &hit, 1, &count));
    return hit;
}

static void a_scaled_body_has_the_surface_and_mass_of_one_made_at_that_size(void **state) {
    const keel_vec3 scale = {2.5F, 0.7F, 1.3F}, point = {1.1F, 2.1F, 0.05F};
    for (int kind = 0; kind < KINDS; kind++) {
        keel_world *worlds[] = {open_awake(state, 0), open_awake(state, 0)};
        keel_body bodies[] = {add_kind(worlds[0], kind, scale), add_kind(worlds[1], kind, unit)};
        assert_ok(keel_body_set_scale(worlds[1], bodies[1], (keel_vec3){0.5F, 3, 2}));
        fixture_step(worlds[1], 1);
        assert_ok(keel_body_set_scale(worlds[1], bodies[1], (keel_vec3){4, 1, 1}));
        assert_ok(keel_body_set_scale(worlds[1], bodies[1], scale));
        assert_same_vector(fixture_state(worlds[1], bodies[1]).position, (keel_vec3){1, 2, 0}, 1e-5F);
        uint32_t hits = 0;
        for (uint64_t seed = 0; seed < 20; seed++) {
            keel_hit made = ray_towards(worlds[0], point, seed), scaled = ray_towards(worlds[1], point, seed);
            hits += made.body.id != 0;
            assert_same_vector(made.point, scaled.point, 1e-3F);
            assert_same_vector(made.normal, scaled.normal, 5e-3F);
        }
        assert_in_range(hits, 8, 20);
        keel_body_state ends[2];
        for (int i = 0; i < 2; i++) {
            assert_ok(keel_body_apply_impulse(worlds[i], bodies[i], (keel_vec3){100, 300, -200}, &point, none));
            fixture_step(worlds[i], 5);
            ends[i] = fixture_state(worlds[i], bodies[i]);
            keel_world_destroy(worlds[i]);
        }
        assert_same_vector(ends[0].velocity, ends[1].velocity, 1e-4F);
        assert_same_vector(ends[0].angular_velocity, ends[1].angular_velocity, 1e-3F);
        assert_same_vector(ends[0].position, ends[1].position, 1e-4F);
    }
}

static void scaling_a_platform_moves_a_sleeping_body_with_no_read_or_allocation(void **state) {
    for (int is_hull = 0; is_hull < 2; is_hull++) {
        keel_world *world = fixture_open(fixture_def(dimensions_of(state)));
        keel_vec3 corners[8];
        for (int i = 0; i < 8; i++) {
            corners[i] = (keel_vec3){i & 1 ? 3 : -2, i & 2 ? 1 : -0.5F, i & 4 ? 2 : -2};
        }
        keel_shape shape = is_hull ? keel_hull(world, corners, 8) : keel_box(4, 2, 4);
        keel_body platform = must_add(world, body_at(KEEL_KINEMATIC, shape, 0, 0)), cube = fixture_cube(world, 0, 1.5F);
        assert_ok(keel_body_set_scale(world, platform, (keel_vec3){1.1F, 1, 1}));
        fixture_step(world, 60);
        assert_true(fixture_state(world, cube).asleep);
        DeviceCounters before = device_counters(world->device);
        for (int tick = 1; tick <= 200; tick++) {
            assert_ok(keel_body_set_scale(world, platform, (keel_vec3){1, 1 + (float)tick / 200, 1}));
            fixture_step(world, 1);
        }
        assert_int_equal(device_counters(world->device).blocking_reads - before.blocking_reads, 200);
        assert_int_equal(device_counters(world->device).allocations, before.allocations);
        fixture_step(world, 60);
        assert_near(fixture_state(world, cube).position.y, 2.5, 0.003);
        assert_true(fixture_state(world, cube).asleep);
        assert_ok(keel_body_set_scale(world, platform, unit));
        fixture_step(world, 90);
        assert_near(fixture_state(world, cube).position.y, 1.5, 0.003);
        assert_same_vector(fixture_state(world, platform).position, none, 1e-4F);
        keel_world_destroy(world);
    }
}

static void a_save_keeps_scales_bit_for_bit(void **state) {
    keel_world *world = open_awake(state, 10), *other = open_awake(state, 10);
    keel_body bodies[KINDS];
    // Its scaled copy stays on the free list, so the rows of later shapes differ between the worlds.
    keel_body gone = add_kind(world, HAMMER, (keel_vec3){3, 1, 1});
    assert_ok(keel_body_set_scale(world, gone, (keel_vec3){2, 2, 2}) && keel_body_remove(world, gone));
    for (int kind = 0; kind < KINDS; kind++) {
        bodies[kind] = add_kind(world, kind, unit);
        assert_ok(keel_body_set_pose(world, bodies[kind], (keel_vec3){0, (float)(GROUND - kind), 0}, about_z(0)));
        assert_ok(keel_body_set_scale(world, bodies[kind], (keel_vec3){1.5F, 0.6F, 1.2F}));
    }
    fixture_step(world, 30);
    size_t size;
    void *save = keel_world_save(world, &size);
    assert_ok(save && keel_world_restore(other, save, size));
    free(save);
    assert_true(physics_body_scale(other->physics, (uint32_t)bodies[HAMMER].id).y == 0.6F);
    for (keel_world **each = (keel_world *[]){world, other, NULL}; *each; each++) {
        fixture_step(*each, 30);
        assert_ok(keel_body_set_scale(*each, bodies[WEDGE], (keel_vec3){1, 2, 1}));
        fixture_step(*each, 30);
    }
    assert_int_equal(fixture_hash(world), fixture_hash(other));
    keel_world_destroy(world);
    keel_world_destroy(other);
}

static void a_bad_scale_changes_nothing(void **state) {
    keel_world *world = open_awake(state, 0);
    const float factors[] = {0, -1, NAN, INFINITY, 1e5F, 1.1e-4F};
    for (int kind = BOX; kind <= HAMMER; kind += HAMMER) {
        keel_body body = add_kind(world, kind, unit);
        uint64_t hash = fixture_hash(world);
        for (size_t i = 0; i < COUNT_OF(factors); i++) {
            assert_false(keel_body_set_scale(world, body, (keel_vec3){1, factors[i], 1}));
            assert_contains(keel_last_error(), "scale");
        }
        assert_int_equal(fixture_hash(world), hash);
    }
    keel_world_destroy(world);
}

static void a_kinematic_proxy_is_resized_rotated_filtered_and_removed(void **state) {
    keel_world *world = fixture_open(fixture_def(dimensions_of(state)));
    Physics *physics = world->physics;
    fixture_floor(world, KEEL_STATIC);
    keel_body_def def = body_at(KEEL_KINEMATIC, keel_capsule(0.3F, 2), 5, 1);
    keel_body proxy = physics_add_kinematic_proxy(physics, &def), cube = fixture_cube(world, 0, 2.5F);
    uint32_t index = (uint32_t)proxy.id;
    fixture_step(world, 1);
    uint64_t reads = device_counters(world->device).blocking_reads;
    assert_ok(
        physics_resize_kinematic_proxy(physics, index, keel_box(2, 4, 3), (keel_vec3){0, 1, 0}, about_z(90 * DEGREES)));
    assert_int_equal(device_counters(world->device).blocking_reads, reads);
    assert_int_equal(physics_body_id(physics, index).id, proxy.id);
    fixture_step(world, 60);
    assert_near(fixture_state(world, cube).position.y, 2.5, 0.003);

    assert_ok(physics_set_layers(physics, index, 2, 2));
    fixture_step(world, 60);
    assert_near(fixture_state(world, cube).position.y, 0.5, 0.003);
    BodyNode node;
    assert_ok(buffer_read(world->device, &physics->body.graph, index * sizeof node, &node, sizeof node));
    assert_int_equal(node.activity, BODY_AWAKE);

    assert_ok(physics_set_layers(physics, index, 1, 1));
    assert_ok(keel_body_set_pose(world, cube, (keel_vec3){0, 2.5F, 0}, about_z(0)));
    fixture_step(world, 60);
    assert_near(fixture_state(world, cube).position.y, 2.5, 0.003);
    assert_ok(physics_remove_body(physics, index));
    fixture_step(world, 60);
    assert_near(fixture_state(world, cube).position.y, 0.5, 0.003);
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(a_scaled_body_has_the_surface_and_mass_of_one_made_at_that_size),
        IN_BOTH(scaling_a_platform_moves_a_sleeping_body_with_no_read_or_allocation),
        IN_BOTH(a_save_keeps_scales_bit_for_bit),
        IN_BOTH(a_bad_scale_changes_nothing),
        IN_BOTH(a_kinematic_proxy_is_resized_rotated_filtered_and_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
