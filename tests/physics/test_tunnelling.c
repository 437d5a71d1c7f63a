// Nothing passes through anything, however hard it is pressed or struck.
#include "tests/physics/trials.h"

enum { PLATE, SLAB, SURFACE, GROUND_KINDS };

// 200 m wide, with its top at y = 0.
static void add_ground(keel_world *world, int kind) {
    keel_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = (keel_vec3){i & 1 ? 100 : -100, i & 4 ? -0.2F : 0, i & 2 ? 100 : -100};
    }
    keel_shape shape = kind == PLATE                ? keel_box(200, 0.002F, 200)
                       : kind == SLAB               ? keel_hull(world, corners, 8)
                       : world->def.dimensions == 2 ? keel_chain(world, corners, 2, false)
                                                    : keel_height_field(world, (float[9]){0}, 3, 3, 100, 100);
    must_add(world, body_at(KEEL_STATIC, shape, 0, kind == PLATE ? -0.001F : 0));
}

static keel_shape random_prop(uint64_t *seed, float size) {
    const keel_shape shapes[] = {keel_box(size, size, size), keel_sphere(size / 2), keel_capsule(size / 4, size),
                                 keel_box(8 * size, size, 4 * size), keel_cylinder(size, size)};
    return shapes[random_next(seed) % COUNT_OF(shapes)];
}

// A crate lands on each prop. Every third is a kinematic press instead, which nothing can resist.
static void no_prop_is_pressed_through_the_ground(void **state) {
    enum { PROPS = 24 };
    uint64_t seed = 1;
    for (int trial = 0; trial < 3 * GROUND_KINDS; trial++) {
        keel_world *world = open_at_rate(state, trial_rates[trial % 3], 10);
        add_ground(world, trial / 3);
        keel_body props[PROPS];
        for (int i = 0; i < PROPS; i++) {
            float size = random_scale(&seed, 0.005F, 0.2F), x = 4 * (float)i - 47, width = random_scale(&seed, 0.2F, 2);
            props[i] = must_add(world, body_at(KEEL_DYNAMIC, random_prop(&seed, size), x, size / 2));
            keel_body_def crate = body_at(i % 3 ? KEEL_DYNAMIC : KEEL_KINEMATIC, keel_box(width, width, width), x,
                                          size + width / 2 + random_scale(&seed, 0.001F, 0.1F));
            crate.velocity.y = -random_scale(&seed, 0.2F, i % 3 ? 30 : 2);
            must_add(world, crate);
        }
        for (int tick = 0; tick < (int)trial_rates[trial % 3]; tick++) {
            fixture_step(world, 1);
            for (int i = 0; i < PROPS; i++) {
                keel_vec3 at = fixture_state(world, props[i]).position;
                assert_true(at.y > 0 || fmaxf(fabsf(at.x), fabsf(at.z)) > 99);
            }
        }
        keel_world_destroy(world);
    }
}

// Joined bodies do not collide, so CCD must not stop it either.
static void a_body_passes_through_the_static_body_that_it_is_joined_to(void **state) {
    keel_world *world = open_at_rate(state, 60, 0);
    keel_body wall = must_add(world, body_at(KEEL_STATIC, keel_box(0.1F, 4, 4), 0, 0));
    keel_body_def def = body_at(KEEL_DYNAMIC, keel_sphere(0.1F), -1, 0);
    def.velocity.x = 20;
    keel_joint_def rail = joint_of(KEEL_SLIDER, wall, must_add(world, def), -1, 0);
    rail.axis = (keel_vec3){1, 0, 0};
    must_join(world, rail);
    step_for(world, 0.1F);
    assert_near(fixture_state(world, rail.body_b).position.x, 1, 0.01);
    keel_world_destroy(world);
}

// A cue ball strikes a ball at rest, which then has a plank ahead of it within the same tick. The rows are far apart.
static void a_struck_ball_never_passes_a_plank(void **state) {
    enum { ROWS = 24 };
    const keel_body_type types[] = {KEEL_DYNAMIC, KEEL_DYNAMIC, KEEL_KINEMATIC, KEEL_STATIC};
    uint64_t seed = 2;
    for (size_t rate = 0; rate < COUNT_OF(trial_rates); rate++) {
        keel_world *world = open_at_rate(state, trial_rates[rate], 0);
        keel_body rows[ROWS][3];
        for (int i = 0; i < ROWS; i++) {
            float radius = random_scale(&seed, 0.005F, 0.1F), y = 4 * (float)i - 2 * ROWS;
            float speed = random_scale(&seed, 10, 100), travel = speed / trial_rates[rate];
            float thickness = random_scale(&seed, 0.005F, 0.05F), gap = travel * random_between(&seed, 0.05F, 0.4F);
            keel_body_def ball = body_at(KEEL_DYNAMIC, keel_sphere(radius), 0, y), cue = ball;
            ball.restitution = cue.restitution = i % 3 ? 0.9F : 0;
            cue.position.x = -2 * radius - travel * random_between(&seed, 0.05F, 2), cue.velocity.x = speed;
            keel_body_def plank =
                body_at(types[i % 4], keel_box(thickness, 20 * radius, 20 * radius), radius + gap + thickness / 2, y);
            plank.density = random_scale(&seed, 100, 3000);
            rows[i][0] = must_add(world, cue), rows[i][1] = must_add(world, ball), rows[i][2] = must_add(world, plank);
        }
        for (int tick = 0; tick < 8; tick++) {
            fixture_step(world, 1);
            for (int i = 0; i < ROWS; i++) {
                float ball = fixture_state(world, rows[i][1]).position.x;
                assert_between(ball, fixture_state(world, rows[i][0]).position.x,
                               fixture_state(world, rows[i][2]).position.x);
            }
        }
        keel_world_destroy(world);
    }
}

// The blow is beside the ball, so the cue has no contact with it either.
static void a_struck_plank_never_passes_a_ball(void **state) {
    uint64_t seed = 3;
    for (int trial = 0; trial < 6; trial++) {
        keel_world *world = open_at_rate(state, trial_rates[trial % 3], 0);
        float speed = random_scale(&seed, 30, 90), travel = speed / trial_rates[trial % 3];
        keel_body_def cue = cube_of_mass(state, 0.2F, 500, -0.11F - 0.1F * travel, 0);
        cue.velocity.x = speed;
        must_add(world, cue);
        keel_body plank = must_add(world, body_at(KEEL_DYNAMIC, keel_box(0.02F, 2, 1), 0, 0));
        keel_body ball = must_add(world, body_at(KEEL_DYNAMIC, keel_sphere(0.02F), 0.08F + 0.1F * travel, 0.5F));
        for (int tick = 0; tick < 4; tick++) {
            fixture_step(world, 1);
            keel_body_state of_plank = fixture_state(world, plank), of_ball = fixture_state(world, ball);
            float angle = angle_about_z(of_plank.rotation);
            assert_true((of_ball.position.x - of_plank.position.x) * cosf(angle) +
                            (of_ball.position.y - of_plank.position.y) * sinf(angle) >
                        0);
        }
        keel_world_destroy(world);
    }
}

// Neither ball gets as far as where the other began, so neither's own path shows that they meet.
static void two_balls_struck_towards_each_other_never_pass(void **state) {
    uint64_t seed = 4;
    for (int trial = 0; trial < 12; trial++) {
        keel_world *world = open_at_rate(state, trial_rates[trial % 3], 0);
        float speed = random_scale(&seed, 30, 90), travel = speed / trial_rates[trial % 3];
        float radius = travel * random_between(&seed, 0.02F, 0.05F), x = travel * random_between(&seed, 0.55F, 0.7F);
        keel_body balls[2];
        for (int i = 0; i < 2; i++) {
            float side = i ? 1 : -1;
            keel_body_def ball = body_at(KEEL_DYNAMIC, keel_sphere(radius), side * x, 0), cue = ball;
            ball.restitution = 1;
            cue.position.x += side * (2 * radius + 0.05F * travel), cue.velocity.x = -side * speed;
            must_add(world, cue);
            balls[i] = must_add(world, ball);
        }
        for (int tick = 0; tick < 4; tick++) {
            fixture_step(world, 1);
            assert_true(fixture_state(world, balls[0]).position.x < fixture_state(world, balls[1]).position.x);
        }
        keel_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(no_prop_is_pressed_through_the_ground),
        IN_BOTH(a_body_passes_through_the_static_body_that_it_is_joined_to),
        IN_BOTH(a_struck_ball_never_passes_a_plank),
        IN_BOTH(a_struck_plank_never_passes_a_ball),
        IN_BOTH(two_balls_struck_towards_each_other_never_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
