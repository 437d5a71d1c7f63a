// Particles against the world's shapes.
#include "tests/particle/fixture.h"

enum { SHAPE_KINDS = 6 };

static keel_emitter_def bouncing_def(uint32_t count, float restitution, float friction) {
    keel_emitter_def def = burst_def(count);
    def.collides_with = UINT32_MAX, def.restitution = restitution, def.friction = friction;
    return def;
}

// A closed shape round the origin, made of triangles or segments, with sharp corners.
static keel_shape make_shell(keel_world *world, uint32_t dimensions, bool is_solid) {
    const keel_vec3 points[] = {{-2, -1, -1}, {2, -1, -1}, {0.3F, 2, -1}, {0, 0, 2}};
    const uint32_t indices[] = {0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3};
    return is_solid          ? keel_hull(world, points, dimensions + 1)
           : dimensions == 3 ? keel_mesh(world, points, 4, indices, 4)
                             : keel_chain(world, points, 3, true);
}

// The query system is the reference: an elastic particle must leave along its ray's reflection.
static void a_particle_is_reflected_where_a_ray_hits(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (uint32_t dimensions = 2; dimensions <= 3; dimensions++) {
        keel_world *world = open_world(dimensions);
        float depth = dimensions == 3 ? 1.0F : 0.0F;
        const keel_shape shapes[SHAPE_KINDS] = {keel_box(2, 3, 1.5F),
                                                keel_sphere(1.2F),
                                                keel_capsule(0.8F, 3),
                                                keel_cylinder(1, 2),
                                                make_shell(world, dimensions, true),
                                                make_shell(world, dimensions, false)};
        keel_emitter emitters[SHAPE_KINDS];
        static Particles starts[SHAPE_KINDS];
        for (int i = 0; i < SHAPE_KINDS; i++) {
            keel_body_def body = body_def(KEEL_STATIC, shapes[i], (keel_vec3){30 * (float)i, 0, 0});
            versors turn = glms_quat(random_between(&seed, 0, 3), depth, 0.4F * depth, 1);
            body.rotation = (keel_quat){turn.x, turn.y, turn.z, turn.w};
            add_body(world, body);
            keel_emitter_def def = bouncing_def(60, 1, 0);
            def.position = (keel_vec3){body.position.x, 4, 0}, def.direction.y = -1;
            def.spread = 0.25F, def.speed[0] = def.speed[1] = 12;
            emitters[i] = add_emitter(world, def);
        }
        step(world, 1);
        for (int i = 0; i < SHAPE_KINDS; i++) {
            starts[i] = *read_particles(world, emitters[i]);
        }
        step(world, 40);
        for (int i = 0; i < SHAPE_KINDS; i++) {
            const Particles *read = read_particles(world, emitters[i]);
            uint32_t hits = 0, agreed = 0;
            for (uint32_t k = 0; k < read->count; k++) {
                vec3s from = vec3_from_keel(starts[i].positions[k]), velocity = vec3_from_keel(starts[i].velocities[k]);
                keel_query_def ray = KEEL_QUERY_DEFAULTS;
                keel_hit hit = KEEL_HIT;
                ray.origin = starts[i].positions[k];
                ray.translation = keel_vec3_load(glms_vec3_scale(velocity, 40 * DT).raw);
                assert_ok(keel_query_now(world, &ray, &hit, 1, &(uint32_t){0}));
                vec3s end = glms_vec3_muladds(velocity, 40 * DT, from), normal = vec3_from_keel(hit.normal);
                float behind = hit.body.id ? glms_vec3_dot(glms_vec3_sub(end, vec3_from_keel(hit.point)), normal) : 0;
                end = glms_vec3_muladds(normal, -2 * behind, end);
                hits += hit.body.id != 0;
                agreed += distance_to(read->positions[k], keel_vec3_load(end.raw)) < 0.05F;
            }
            // A particle keeps a margin of a millimetre, so one that grazes a curve or clips an edge differs.
            assert_in_range(hits, 30, 60);
            assert_in_range(agreed, 57, 60);
        }
        keel_world_destroy(world);
    }
}

static bool is_in_shell(keel_vec3 at, uint32_t dimensions) {
    const vec3s corners[] = {{{-2, -1, -1}}, {{2, -1, -1}}, {{0.3F, 2, -1}}, {{0, 0, 2}}};
    bool is_inside = dimensions == 2 || at.z > -1;
    for (int i = 0; i < 3; i++) {
        vec3s a = corners[i], up = dimensions == 3 ? glms_vec3_sub(corners[3], a) : (vec3s){{0, 0, 1}};
        vec3s outwards = glms_vec3_cross(glms_vec3_sub(corners[(i + 1) % 3], a), up);
        is_inside &= glms_vec3_dot(outwards, glms_vec3_sub(vec3_from_keel(at), a)) < 0;
    }
    return is_inside;
}

static void none_leaks_from_a_thin_shell_at_any_speed(void **state) {
    (void)state;
    for (uint32_t dimensions = 2; dimensions <= 3; dimensions++) {
        keel_world *world = open_world(dimensions);
        const keel_vec3 far = {700, 0, 0};
        add_body(world, body_def(KEEL_STATIC, make_shell(world, dimensions, false), far));
        keel_emitter emitters[3];
        for (int i = 0; i < 3; i++) {
            keel_emitter_def def = bouncing_def(300, 0.5F * (float)i, 0.1F * (float)i);
            def.position = far, def.spread = (float)M_PI, def.speed[1] = 300, def.gravity_scale = 1;
            emitters[i] = add_emitter(world, def);
        }
        step(world, 120);
        for (int i = 0; i < 3; i++) {
            const Particles *read = read_particles(world, emitters[i]);
            assert_int_equal(read->count, 300);
            for (const keel_vec3 *at = read->positions; at < read->positions + read->count; at++) {
                assert_true(is_in_shell((keel_vec3){at->x - far.x, at->y, at->z}, dimensions));
            }
        }
        keel_world_destroy(world);
    }
}

static void bounces_slides_and_rests_follow_the_closed_forms(void **state) {
    (void)state;
    keel_world *world = open_world(3);
    for (int i = 0; i < 8; i++) {
        add_body(world, body_def(KEEL_STATIC, keel_box(0.5F, 1, 2), (keel_vec3){0.5F * (float)i, -0.5F, 0}));
    }
    keel_body_def slope = body_def(KEEL_STATIC, keel_box(20, 1, 2), (keel_vec3){0, 0, 10});
    slope.rotation = (keel_quat){0, 0, sinf(0.2F), cosf(0.2F)};
    add_body(world, slope);

    keel_emitter_def dropped = bouncing_def(1, 0.5F, 0), slid = bouncing_def(1, 0, 0.3F),
                     held = bouncing_def(1, 0, 0.5F);
    dropped.gravity_scale = slid.gravity_scale = held.gravity_scale = 1;
    dropped.position.y = 1.25F;
    slid.position.y = 0.002F, slid.velocity.x = 4;
    held.position = (keel_vec3){0, 0.5F / cosf(0.4F) + 0.003F, 10};
    keel_emitter_def slipping = held, passing = dropped;
    slipping.friction = 0.2F, passing.collides_with = 2;
    const keel_emitter emitters[] = {add_emitter(world, dropped), add_emitter(world, slid), add_emitter(world, held),
                                     add_emitter(world, slipping), add_emitter(world, passing)};
    step(world, 45);
    assert_near(read_particles(world, emitters[0])->positions[0].y, 0.25 * 1.25, 0.025);
    step(world, 75);
    assert_between(read_particles(world, emitters[0])->positions[0].y, 0, 0.003);
    assert_near(read_particles(world, emitters[1])->positions[0].x, 4 * 4 / (2 * 0.3 * GRAVITY), 0.08);
    assert_near(distance_to(read_particles(world, emitters[2])->positions[0], held.position), 0, 0.005);
    assert_near(distance_to(read_particles(world, emitters[3])->positions[0], held.position),
                GRAVITY * (sin(0.4) - 0.2 * cos(0.4)) * 2 * 2 / 2, 0.1);
    assert_near(read_particles(world, emitters[4])->positions[0].y, 1.25 - 20, 1e-3);
    keel_world_destroy(world);
}

static void a_moving_body_carries_them_and_a_sensor_does_not(void **state) {
    (void)state;
    keel_world *world = open_world(3);
    keel_body_def lift = body_def(KEEL_KINEMATIC, keel_box(8, 0.2F, 8), (keel_vec3){0, -1.1F, 0});
    lift.velocity = (keel_vec3){1, 2, 0};
    keel_body_def sensor = body_def(KEEL_STATIC, keel_box(20, 0.2F, 20), (keel_vec3){0, -0.3F, 0});
    sensor.sensor = 1;
    add_body(world, lift), add_body(world, sensor);
    keel_emitter_def def = bouncing_def(20, 0, 1);
    def.gravity_scale = 1, def.box = (keel_vec3){1, 0, 1};
    keel_emitter emitter = add_emitter(world, def);
    step(world, 17);
    assert_between(read_particles(world, emitter)->positions[0].y, -0.44, -0.39);
    step(world, 103);
    const Particles *read = read_particles(world, emitter);
    for (uint32_t i = 0; i < def.burst; i++) {
        assert_between(read->positions[i].y, 3, 3.004);
        assert_near(distance_to(read->velocities[i], lift.velocity), 0, 0.2);
        assert_between(read->positions[i].x, 1.1, 2.3);
    }
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_particle_is_reflected_where_a_ray_hits),
        cmocka_unit_test(none_leaks_from_a_thin_shell_at_any_speed),
        cmocka_unit_test(bounces_slides_and_rests_follow_the_closed_forms),
        cmocka_unit_test(a_moving_body_carries_them_and_a_sensor_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
