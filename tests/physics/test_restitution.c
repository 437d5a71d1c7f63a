// Blows through clusters of bodies, against the closed forms for a run of two-body collisions.
#include "tests/physics/fixture_2d_3d.h"

enum { MAX_BALLS = 12 };

static keel_body add_ball(keel_world *world, float radius, float x, float speed, float restitution) {
    keel_body_def def = body_at(KEEL_DYNAMIC, keel_sphere(radius), x, radius);
    def.velocity.x = speed;
    def.restitution = restitution;
    def.friction = 0;
    return must_add(world, def);
}

static void a_cradle_passes_the_blow_to_its_last_ball(void **state) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 24; trial++) {
        keel_world_def def = fixture_def(dimensions_of(state));
        def.gravity.y = trial % 2 ? -10 : 0;
        def.tick_rate = (float[]){60, 30, 144}[trial % 3];
        def.sleep = trial % 4 == 3;
        keel_world *world = fixture_open(def);
        fixture_floor(world, KEEL_STATIC);
        int count = 3 + trial % (MAX_BALLS - 2);
        float radius = random_between(&seed, 0.025F, 0.3F), speed = 0.2F * powf(50, random_between(&seed, 0, 1));
        float gap = trial % 5 ? random_between(&seed, 0, 0.002F) : 0;
        keel_body balls[MAX_BALLS];
        for (int i = 1; i < count; i++) {
            balls[i] = add_ball(world, radius, (float)i * (2 * radius + gap), 0, 1);
        }
        fixture_step(world, (uint32_t)def.tick_rate);
        balls[0] = add_ball(world, radius, -speed * random_between(&seed, 0.05F, 0.1F), speed, 1);
        fixture_step(world, (uint32_t)(0.4F * def.tick_rate));
        for (int i = 0; i < count; i++) {
            float share = fixture_state(world, balls[i]).velocity.x / speed;
            if (fabsf(share - (float)(i == count - 1)) > 0.02F) {
                fail_msg("trial %d: ball %d of %d, %g m in radius, has %g of %g m/s", trial, i, count, radius, share,
                         speed);
            }
        }
        keel_world_destroy(world);
    }
}

// Each collision of equal balls passes on (1 + e) / 2 of the speed.
static void a_lossy_row_passes_on_less(void **state) {
    keel_world *world = open_awake(state, 0);
    keel_body last = add_ball(world, 0.05F, -0.2F, 3, 0.9F);
    for (int i = 1; i <= 4; i++) {
        last = add_ball(world, 0.05F, 0.101F * (float)i, 0, 0.9F);
    }
    fixture_step(world, 30);
    assert_near(fixture_state(world, last).velocity.x, 3 * pow(0.95, 4), 0.01);
    keel_world_destroy(world);
}

static void a_kinematic_bat_sends_a_row_off_at_twice_its_speed(void **state) {
    static const float speeds[] = {0.3F, 4, 11, 40};
    for (size_t trial = 0; trial < COUNT_OF(speeds); trial++) {
        keel_world *world = open_awake(state, 0);
        keel_body_def bat = body_at(KEEL_KINEMATIC, keel_box(1, 1, 1), -0.55F - 0.11F * speeds[trial], 0);
        bat.velocity.x = speeds[trial];
        must_add(world, bat);
        keel_body balls[3];
        for (int i = 0; i < 3; i++) {
            balls[i] = add_ball(world, 0.05F, 0.101F * (float)i, 0, 1);
        }
        fixture_step(world, 30);
        for (int i = 0; i < 3; i++) {
            assert_near(fixture_state(world, balls[i]).velocity.x / speeds[trial], 2, 0.02);
        }
        keel_world_destroy(world);
    }
}

static void an_elastic_break_keeps_its_energy_and_momentum(void **state) {
    keel_world *world = open_awake(state, 0);
    keel_body balls[16] = {add_ball(world, 0.03F, -0.5F, 8, 1)};
    for (int row = 0, count = 1; row < 5; row++) {
        for (int i = 0; i <= row; i++) {
            balls[count] = add_ball(world, 0.03F, 0, 0, 1);
            keel_vec3 place = {0.0522F * (float)row, 0.032F + 0.0602F * ((float)i - 0.5F * (float)row), 0};
            assert_ok(keel_body_set_pose(world, balls[count++], place, about_z(0)));
        }
    }
    fixture_step(world, 60);
    float squares = 0, momentum = 0;
    for (int i = 0; i < 16; i++) {
        keel_vec3 velocity = fixture_state(world, balls[i]).velocity;
        squares += length_of(velocity) * length_of(velocity), momentum += velocity.x;
    }
    assert_between(squares / 64, 0.97, 1.001);
    assert_near(momentum, 8, 1e-3);
    keel_world_destroy(world);
}

// The crate does not bounce on the floor, so the solver stops it while the ball is still being reflected.
static void a_ball_that_lands_on_a_crate_rises_no_higher_than_it_fell(void **state) {
    keel_world *world = open_awake(state, 10);
    fixture_floor(world, KEEL_STATIC);
    uint64_t seed = 5;
    keel_body balls[40];
    float heights[40];
    for (int i = 0; i < 40; i++) {
        float x = 4 * (float)i - 80;
        keel_body_def crate = body_at(KEEL_DYNAMIC, keel_box(1, 0.4F, 1), x, 0.2F);
        crate.density = 1000 * powf(10, random_between(&seed, -1.5F, 1));
        must_add(world, crate);
        heights[i] = random_between(&seed, 1, 8);
        keel_body_def ball =
            body_at(KEEL_DYNAMIC, keel_sphere(0.4F), x + random_between(&seed, -0.55F, 0.55F), heights[i]);
        ball.restitution = random_between(&seed, 0.3F, 1);
        balls[i] = must_add(world, ball);
    }
    for (int tick = 0; tick < 150; tick++) {
        fixture_step(world, 1);
        for (int i = 0; i < 40; i++) {
            keel_body_state now = fixture_state(world, balls[i]);
            assert_between(now.position.y + pow(length_of(now.velocity), 2) / 20, 0, 1.05 * heights[i]);
        }
    }
    keel_world_destroy(world);
}

static void a_bouncy_heap_comes_to_rest(void **state) {
    keel_world *world = fixture_open(fixture_def(dimensions_of(state)));
    fixture_floor(world, KEEL_STATIC);
    uint64_t seed = 4;
    keel_body boxes[30];
    for (int i = 0; i < 30; i++) {
        keel_body_def def = body_at(KEEL_DYNAMIC, keel_box(0.4F, 0.3F, 0.5F), random_between(&seed, -0.5F, 0.5F),
                                    0.3F + 0.35F * (float)i);
        def.restitution = 0.6F;
        boxes[i] = must_add(world, def);
    }
    fixture_step(world, 900);
    for (int i = 0; i < 30; i++) {
        assert_true(fixture_state(world, boxes[i]).asleep);
    }
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(a_cradle_passes_the_blow_to_its_last_ball),
        IN_BOTH(a_lossy_row_passes_on_less),
        IN_BOTH(a_kinematic_bat_sends_a_row_off_at_twice_its_speed),
        IN_BOTH(an_elastic_break_keeps_its_energy_and_momentum),
        IN_BOTH(a_ball_that_lands_on_a_crate_rises_no_higher_than_it_fell),
        IN_BOTH(a_bouncy_heap_comes_to_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
