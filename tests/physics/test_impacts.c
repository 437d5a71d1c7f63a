// Continuous collision detection (CCD), restitution, and conservation of momentum in collisions.

#include "base/vector.h"
#include "tests/physics/fixture_2d_3d.h"

enum { SHOTS = 180, BUMPS = 41 };

static keel_body_def random_shot(void **state, int index, uint64_t *seed) {
    bool is_flat = dimensions_of(state) == 2;
    const keel_shape shapes[] = {keel_sphere(0.05F), keel_box(0.1F, 0.1F, 0.1F), keel_capsule(0.025F, 0.1F)};
    keel_body_def def =
        body_at(KEEL_DYNAMIC, shapes[index % 3], random_between(seed, -3, 3), random_between(seed, 1, 4));
    float speed = index < 3 ? 300 : random_between(seed, 10, 300), turn = random_between(seed, -3, 3);
    def.position.z = is_flat ? 0 : random_between(seed, -3, 3);
    def.rotation = is_flat ? about_z(turn) : (keel_quat){turn, random_between(seed, -3, 3), 1, 1};
    def.velocity = (keel_vec3){speed * random_between(seed, -0.3F, 0.3F), -speed, 0};
    def.angular_velocity = (keel_vec3){random_between(seed, -60, 60), random_between(seed, -60, 60), 20 * turn};
    def.restitution = index % 2 ? 0.5F : 0;
    // They collide with the target, and not with each other.
    def.layers = 2;
    def.collides_with = 1;
    return def;
}

// Fires down at a target that extends `half_width` from the origin, and whose lowest point is at `bottom`.
static void fire_at(keel_world *world, void **state, float half_width, float bottom) {
    uint64_t seed = 7;
    keel_body shots[SHOTS];
    bool left_target[SHOTS] = {0};
    for (int i = 0; i < SHOTS; i++) {
        shots[i] = must_add(world, random_shot(state, i, &seed));
    }
    for (int tick = 0; tick < 60; tick++) {
        fixture_step(world, 1);
        for (int i = 0; i < SHOTS; i++) {
            keel_vec3 p = fixture_state(world, shots[i]).position;
            left_target[i] |= fmaxf(fabsf(p.x), fabsf(p.z)) > half_width;
            assert_true(left_target[i] || p.y > bottom);
        }
    }
    keel_world_destroy(world);
}

static void nothing_tunnels_through_a_thin_wall(void **state) {
    keel_world *world = open_awake(state, 10);
    must_add(world, body_at(KEEL_STATIC, keel_box(200, 0.02F, 200), 0, 0));
    fire_at(world, state, 99, 0);
}

static void nothing_tunnels_through_a_bumpy_mesh(void **state) {
    keel_world *world = open_awake(state, 10);
    float heights[BUMPS * BUMPS];
    keel_vec3 points[BUMPS];
    uint64_t seed = 3;
    for (int i = 0; i < BUMPS * BUMPS; i++) {
        heights[i] = random_between(&seed, 0, 0.4F);
        points[i % BUMPS] = (keel_vec3){0.5F * (float)(i % BUMPS) - 10, heights[i], 0};
    }
    keel_shape ground = dimensions_of(state) == 2 ? keel_chain(world, points, BUMPS, false)
                                                  : keel_height_field(world, heights, BUMPS, BUMPS, 0.5F, 0.5F);
    must_add(world, body_at(KEEL_STATIC, ground, 0, 0));
    fire_at(world, state, 9.9F, 0);
}

static void a_near_miss_at_a_corner_has_no_ghost_collision(void **state) {
    keel_world *world = open_awake(state, 0);
    keel_body_def corner = body_at(KEEL_STATIC, keel_box(1, 1, 1), 0, -sqrtf(0.5F));
    corner.rotation = about_z(45 * DEGREES);
    corner.restitution = 1;
    must_add(world, corner);
    must_add(world, body_at(KEEL_STATIC, keel_box(1, 1, 1), 2, -0.5F));
    for (int shot = 0; shot < 40; shot++) {
        float speed = shot % 2 ? 50 : 5;
        keel_body_def def = body_at(KEEL_DYNAMIC, keel_sphere(0.05F), -1 - speed / 60 * (float)shot / 40, 0.055F);
        def.velocity.x = speed;
        def.events = 1;
        keel_body ball = must_add(world, def);
        for (int tick = 0; tick < (shot % 2 ? 8 : 50); tick++) {
            fixture_step(world, 1);
            assert_int_equal(keel_event_count(world), 0);
        }
        keel_body_state end = fixture_state(world, ball);
        assert_true(end.velocity.x == speed && end.velocity.y == 0 && end.position.x > 2.6F);
        assert_ok(keel_body_remove(world, ball));
    }
    keel_world_destroy(world);
}

static void bounce_twenty_times(void **state, float drop) {
    keel_world *world = open_awake(state, 10);
    fixture_floor(world, KEEL_STATIC);
    keel_body_def def = body_at(KEEL_DYNAMIC, keel_sphere(0.25F), 0, 0.25F + drop);
    def.restitution = 1;
    keel_body ball = must_add(world, def);
    float apex = 0, last_speed = 0;
    for (int bounces = 0, tick = 0; bounces <= 20; tick++) {
        assert_true(tick < 10000);
        fixture_step(world, 1);
        keel_body_state now = fixture_state(world, ball);
        bool bounced = last_speed < 0 && now.velocity.y > 0;
        bounces += bounced;
        apex = bounced && bounces <= 20 ? 0 : fmaxf(apex, now.position.y - 0.25F);
        last_speed = now.velocity.y;
        assert_between(apex, 0, 1.01 * drop);
    }
    assert_between(apex, 0.97 * drop, 1.01 * drop);
    keel_world_destroy(world);
}

static void an_elastic_ball_keeps_its_height(void **state) {
    bounce_twenty_times(state, 0.3F);
    bounce_twenty_times(state, 2);
    bounce_twenty_times(state, 7.3F);
}

typedef struct Momentum {
    vec3s linear, angular;
} Momentum;

// Of a box with a density of 1000, about the origin.
static void add_momentum(Momentum *sum, keel_body_state box, vec3s size, bool is_flat) {
    float mass = 1000 * size.x * size.y * (is_flat ? 1 : size.z);
    vec3s squares = glms_vec3_mul(size, size), linear = glms_vec3_scale(vec3_from_keel(box.velocity), mass);
    vec3s inertia = {{squares.y + squares.z, squares.x + squares.z, squares.x + squares.y}};
    versors q = {{box.rotation.x, box.rotation.y, box.rotation.z, box.rotation.w}};
    vec3s own = glms_quat_rotatev(glms_quat_conjugate(q), vec3_from_keel(box.angular_velocity));
    own = glms_quat_rotatev(q, glms_vec3_scale(glms_vec3_mul(own, inertia), mass / 12));
    sum->linear = glms_vec3_add(sum->linear, linear);
    sum->angular =
        glms_vec3_add(sum->angular, glms_vec3_add(own, glms_vec3_cross(vec3_from_keel(box.position), linear)));
}

static void an_off_centre_collision_keeps_momentum(void **state) {
    bool is_flat = dimensions_of(state) == 2;
    const vec3s sizes[] = {{{1, 0.6F, 0.8F}}, {{0.5F, 2, 1}}};
    for (int trial = 0; trial < 8; trial++) {
        keel_world *world = open_awake(state, 0);
        keel_body_def thrown = body_at(KEEL_DYNAMIC, keel_box(sizes[0].x, sizes[0].y, sizes[0].z), -2.03F, 0.8F);
        thrown.position.z = is_flat ? 0 : 0.3F;
        thrown.velocity.x = trial < 6 ? 2 + 3 * (float)trial : 45;
        thrown.rotation = about_z(0.2F * (float)trial);
        thrown.restitution = trial % 2 ? 0.7F : 0;
        keel_body bodies[] = {
            must_add(world, thrown),
            must_add(world, body_at(KEEL_DYNAMIC, keel_box(sizes[1].x, sizes[1].y, sizes[1].z), 0, 0))};
        Momentum sums[2] = {0};
        for (int when = 0; when < 2; when++) {
            fixture_step(world, 120 * when);
            for (int i = 0; i < 2; i++) {
                add_momentum(&sums[when], fixture_state(world, bodies[i]), sizes[i], is_flat);
            }
        }
        assert_between(length_of(fixture_state(world, bodies[1]).angular_velocity), 0.3, 60);
        assert_near(glms_vec3_distance(sums[0].linear, sums[1].linear) / glms_vec3_norm(sums[0].linear), 0, 1e-5);

        assert_near(glms_vec3_distance(sums[0].angular, sums[1].angular) / glms_vec3_norm(sums[0].angular), 0, 0.001);
        keel_world_destroy(world);
    }
}

static void a_crate_that_meets_a_wall_squarely_stops_dead(void **state) {
    keel_world *world = open_awake(state, 0);
    must_add(world, body_at(KEEL_STATIC, keel_box(1, 100, 10), 0.5F, 0));
    keel_body crates[12];
    for (int i = 0; i < 12; i++) {
        keel_body_def crate = body_at(KEEL_DYNAMIC, keel_box(1, 1, 1), -1.03F, 3 * (float)i);
        crate.velocity.x = powf(1.5F, (float)i);
        crates[i] = must_add(world, crate);
    }
    fixture_step(world, 90);
    for (int i = 0; i < 12; i++) {
        keel_body_state end = fixture_state(world, crates[i]);
        assert_near(end.position.x, -0.5, 0.004);
        assert_near(length_of(end.velocity) + length_of(end.angular_velocity), 0, 0.01);
    }
    keel_world_destroy(world);
}

// The block and the crates already move together, so no contact between them foretells the impact.
static void a_heavy_block_behind_light_crates_does_not_rebound_from_a_wall(void **state) {
    uint64_t seed = 5;
    for (uint32_t trial = 0; trial < 12; trial++) {
        keel_world_def def = fixture_def(dimensions_of(state));
        def.gravity.y = 0;
        keel_world *world = fixture_open(def);
        must_add(world, body_at(KEEL_STATIC, keel_box(2, 9, 9), 1, 0));
        float speed = random_between(&seed, 2, 8), gap = random_between(&seed, 1, 2);
        float ratio = powf(10, random_between(&seed, 1, 2.5F));
        keel_body last = {0};
        for (uint32_t i = 0, crates = 1 + trial % 3; i <= crates; i++) {
            keel_body_def cube = body_at(KEEL_DYNAMIC, keel_box(1, 1, 1), -gap - 0.5F - (float)i, 0);
            cube.mass = i == crates ? 10 * ratio : 10;
            cube.velocity.x = speed;
            last = must_add(world, cube);
        }
        fixture_step(world, 90);
        assert_near(fixture_state(world, last).velocity.x / speed, 0, 0.1);
        keel_world_destroy(world);
    }
}

static void a_fast_spin_turns_as_far_as_it_should(void **state) {
    keel_world *world = open_awake(state, 0);
    for (int i = 1; i <= 6; i++) {
        keel_body_def wheel = body_at(KEEL_DYNAMIC, keel_sphere(0.3F), (float)i, 0);
        wheel.angular_velocity.z = 40 * (float)i;
        keel_body body = must_add(world, wheel);
        fixture_step(world, 1);
        float rotated = angle_about_z(fixture_state(world, body).rotation);
        assert_near(remainderf(rotated - wheel.angular_velocity.z / 60, 360 * DEGREES), 0, 1e-3);
    }
    keel_world_destroy(world);
}

static void a_body_that_flies_away_is_reported_and_harms_no_other(void **state) {
    keel_vec3 rests[2];
    for (int with_runaway = 0; with_runaway < 2; with_runaway++) {
        keel_world *world = open_awake(state, 10);
        fixture_floor(world, KEEL_STATIC);
        keel_body cube = fixture_cube(world, 0, 2), runaway = fixture_cube(world, 5, 2);
        assert_ok(
            keel_body_apply_impulse(world, runaway, (keel_vec3){0, with_runaway ? 1e18F : 0, 0}, NULL, (keel_vec3){0}));
        keel_event event = KEEL_EVENT;
        assert_int_equal(count_events(world, 90, KEEL_EVENT_LOST, &event), with_runaway);
        assert_int_equal(event.body_a.id, with_runaway ? runaway.id : 0);
        assert_true(isfinite(length_of(fixture_state(world, runaway).position)));
        rests[with_runaway] = fixture_state(world, cube).position;

        assert_ok(keel_body_set_pose(world, runaway, (keel_vec3){5, 1, 0}, about_z(0)));
        fixture_step(world, 60);
        assert_near(fixture_state(world, runaway).position.y, 0.5, 0.002);
        keel_world_destroy(world);
    }
    assert_memory_equal(&rests[0], &rests[1], sizeof rests[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(nothing_tunnels_through_a_thin_wall),
        IN_BOTH(nothing_tunnels_through_a_bumpy_mesh),
        IN_BOTH(a_near_miss_at_a_corner_has_no_ghost_collision),
        IN_BOTH(an_elastic_ball_keeps_its_height),
        IN_BOTH(an_off_centre_collision_keeps_momentum),
        IN_BOTH(a_crate_that_meets_a_wall_squarely_stops_dead),
        IN_BOTH(a_heavy_block_behind_light_crates_does_not_rebound_from_a_wall),
        IN_BOTH(a_fast_spin_turns_as_far_as_it_should),
        IN_BOTH(a_body_that_flies_away_is_reported_and_harms_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
