// The births and the free flight of particles, against closed forms.
#include "tests/particle/fixture.h"

static void a_steady_stream_lies_on_a_parabola(void **state) {
    (void)state;
    for (uint32_t dimensions = 2; dimensions <= 3; dimensions++) {
        for (uint32_t prewarm = 0; prewarm <= 1; prewarm++) {
            keel_world *world = open_world(dimensions);
            keel_emitter_def def = KEEL_EMITTER_DEFAULTS;
            def.position = (keel_vec3){1, 2, 0}, def.direction = (keel_vec3){3, 4, 0};
            def.rate = 170, def.spread = 0, def.gravity_scale = 1, def.prewarm = prewarm;
            def.scale = 2, def.speed[0] = def.speed[1] = 2.5F;
            keel_emitter emitter = add_emitter(world, def);
            step(world, prewarm ? 1 : 100);
            const Particles *read = read_particles(world, emitter);
            assert_in_range(read->count, 169, 171);
            for (uint32_t i = 0; i < read->count; i++) {
                float t = read->ages[i];
                assert_near(distance_to(read->positions[i], (keel_vec3){1 + 3 * t, 2 + 4 * t - 5 * t * t, 0}), 0, 1e-3);
                assert_near(i ? read->ages[i - 1] - t : 1 / def.rate, 1 / def.rate, 1e-4);
            }
            keel_world_destroy(world);
        }
    }
}

static void drag_takes_a_particle_to_the_wind_and_its_terminal_velocity(void **state) {
    (void)state;
    static const float drags[] = {0.5F, 4, 1000};
    keel_world *world = open_world(3);
    for (size_t i = 0; i < COUNT_OF(drags); i++) {
        keel_emitter_def def = burst_def(1);
        def.velocity.x = 5, def.wind.z = 2, def.gravity_scale = 1, def.drag = drags[i];
        keel_emitter emitter = add_emitter(world, def);
        step(world, 30);
        float left = expf(-0.5F * def.drag);
        keel_vec3 expected = {5 * left, -GRAVITY / def.drag * (1 - left), 2 * (1 - left)};
        assert_near(distance_to(read_particles(world, emitter)->velocities[0], expected), 0, 2e-3);
    }
    keel_world_destroy(world);
}

static void births_fill_their_box_ball_and_cone_evenly(void **state) {
    (void)state;
    enum { COUNT = 4000 };
    for (uint32_t dimensions = 2; dimensions <= 3; dimensions++) {
        keel_world *world = open_world(dimensions);
        keel_emitter_def box = burst_def(COUNT), ball = box, cone = box;
        box.box = (keel_vec3){2, 4, 6}, ball.radius = 2;
        cone.direction = (keel_vec3){-1, 0, 0}, cone.spread = 1, cone.speed[0] = 1, cone.speed[1] = 3;
        const keel_emitter emitters[] = {add_emitter(world, box), add_emitter(world, ball), add_emitter(world, cone)};
        step(world, 1);
        double in_corner = 0, in_core = 0, in_half_cone = 0, on_one_side = 0, speed_sum = 0;
        const Particles *read = read_particles(world, emitters[0]);
        for (const keel_vec3 *at = read->positions; at < read->positions + COUNT; at++) {
            assert_true(fabsf(at->x) <= 1 && fabsf(at->y) <= 2 && fabsf(at->z) <= (dimensions == 3 ? 3 : 0));
            in_corner += at->x > 0 && at->y > 1 && at->z <= 0;
        }
        read = read_particles(world, emitters[1]);
        for (const keel_vec3 *at = read->positions; at < read->positions + COUNT; at++) {
            assert_between(distance_to(*at, (keel_vec3){0}), 0, 2.0001);
            in_core += distance_to(*at, (keel_vec3){0}) < 1;
        }
        read = read_particles(world, emitters[2]);
        for (const keel_vec3 *velocity = read->velocities; velocity < read->velocities + COUNT; velocity++) {
            float speed = distance_to(*velocity, (keel_vec3){0}), angle = acosf(fminf(-velocity->x / speed, 1));
            assert_between(speed, 0.9999, 3.0001);
            assert_between(angle, 0, 1.002);
            in_half_cone += angle<0.5F, on_one_side += velocity->y> 0, speed_sum += speed;
        }
        // Each bound is about four standard deviations.
        assert_near(in_corner / COUNT, dimensions == 3 ? 1.0 / 16 : 1.0 / 8, 0.02);
        assert_near(in_core / COUNT, pow(0.5, dimensions), 0.027);
        assert_near(in_half_cone / COUNT, dimensions == 3 ? (1 - cos(0.5)) / (1 - cos(1)) : 0.5, 0.032);
        assert_near(on_one_side / COUNT, 0.5, 0.032);
        assert_near(speed_sum / COUNT, 2, 0.037);
        keel_world_destroy(world);
    }
}

static void a_taper_narrows_a_plume_and_turbulence_stirs_it(void **state) {
    (void)state;
    keel_world *world = open_world(3);
    keel_emitter_def def = burst_def(50);
    def.radius = 1, def.seed = 7;
    keel_emitter still = add_emitter(world, def);
    def.turbulence = 3;
    keel_emitter stirred = add_emitter(world, def);
    def.turbulence = 0, def.taper = 1, def.acceleration.x = 2;
    keel_emitter tapered = add_emitter(world, def);
    step(world, 60);
    static Particles start;
    start = *read_particles(world, still);
    const Particles *read = read_particles(world, tapered);
    for (uint32_t i = 0; i < def.burst; i++) {
        keel_vec3 from = start.positions[i], expected = {from.x + 1, from.y / (float)M_E, from.z / (float)M_E};
        assert_near(distance_to(read->positions[i], expected), 0, 5e-3);
    }
    read = read_particles(world, stirred);
    float sum = 0;
    for (uint32_t i = 0; i < def.burst; i++) {
        sum += distance_to(read->positions[i], start.positions[i]);
    }
    // A steady push of this strength would move each by 1.5 m.
    assert_between(sum / (float)def.burst, 0.15, 1.5);
    keel_world_destroy(world);
}

// The hull's centre of mass and principal axes are far from the body's own frame.
static void an_emitter_rides_its_body_and_leaves_an_even_trail(void **state) {
    (void)state;
    keel_world *world = open_world(3);
    const keel_vec3 corners[] = {{1, 1, 1}, {3, 1.5F, 1}, {1, 2, 1.2F}, {1.5F, 1, 2}};
    keel_body_def body = body_def(KEEL_DYNAMIC, keel_hull(world, corners, 4), (keel_vec3){0, 5, 0});
    body.rotation = (keel_quat){0, 0, (float)M_SQRT1_2, (float)M_SQRT1_2};
    body.velocity.z = 6, body.gravity_scale = body.linear_damping = 0;
    keel_emitter_def def = KEEL_EMITTER_DEFAULTS;
    def.parent.body = add_body(world, body);
    def.position.x = 2, def.direction = (keel_vec3){1, 0, 0}, def.spread = 0, def.rate = 200;
    def.lifetime[0] = def.lifetime[1] = 0.4F;
    keel_emitter trail = add_emitter(world, def);
    def.inherit_velocity = 1;
    keel_emitter thrown = add_emitter(world, def);
    def.inherit_velocity = 0, def.follow = 1;
    const keel_emitter emitters[] = {trail, thrown, add_emitter(world, def)};
    step(world, 30);
    for (size_t e = 0; e < COUNT_OF(emitters); e++) {
        const Particles *read = read_particles(world, emitters[e]);
        assert_in_range(read->count, 79, 81);
        for (uint32_t i = 0; i < read->count; i++) {
            keel_vec3 expected = {0, 7 + read->ages[i], e == 0 ? 3 - 6 * read->ages[i] : 3};
            assert_near(distance_to(read->positions[i], expected), 0, 1e-3);
        }
    }
    assert_ok(keel_body_remove(world, def.parent.body));
    step(world, 12);
    assert_in_range(read_particles(world, trail)->count, 39, 41);
    step(world, 20);
    assert_int_equal(keel_emitter_list(world, NULL, 0), 0);
    keel_world_destroy(world);
}

static void an_emitter_rides_a_bone(void **state) {
    (void)state;
    keel_world *world = open_world(3);
    keel_figure_def figure = KEEL_FIGURE_DEFAULTS;
    figure.model = KEEL_SOURCE_DIR "/tests/animation/face.json", figure.position.y = 3, figure.scale = 2;
    keel_figure_add(world, &figure);
    keel_emitter_def def = burst_def(0);
    def.parent = (keel_parent){.figure = keel_figure_add(world, &figure), .bone = "belly"};
    def.position.z = 0.5F;
    keel_emitter emitter = add_emitter(world, def);
    keel_clip clip = KEEL_CLIP_DEFAULTS;
    clip.name = "ramp", clip.speed = 0, clip.time = 0.8F;
    assert_ok(keel_figure_play(world, def.parent.figure, KEEL_LAYER_IDLE, &clip) &&
              keel_emitter_burst(world, emitter, 1));
    step(world, 1);
    assert_near(distance_to(read_particles(world, emitter)->positions[0], (keel_vec3){0.8F, 3, 1}), 0, 1e-5);
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_stream_lies_on_a_parabola),
        cmocka_unit_test(drag_takes_a_particle_to_the_wind_and_its_terminal_velocity),
        cmocka_unit_test(births_fill_their_box_ball_and_cone_evenly),
        cmocka_unit_test(a_taper_narrows_a_plume_and_turbulence_stirs_it),
        cmocka_unit_test(an_emitter_rides_its_body_and_leaves_an_even_trail),
        cmocka_unit_test(an_emitter_rides_a_bone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
