// Many characters at once, each in its own lane with a wall and a ball, checked against plain arithmetic.
#include "tests/character/fixture.h"

// The ground speed after one more tick, from the default settings.
static double accelerate(double speed, int tick) {
    return fmin(speed + (20 + 5 * fmin(tick / 30.0, 1)) / 60, 4.5);
}

static void check_characters(uint32_t count, int ticks) {
    keel_world *world = fixture_open(fixture_def(3));
    fixture_add(world, KEEL_STATIC, keel_box(20, 1, 4200), (keel_vec3){0, -0.5F, 0});
    keel_body *balls = NEW(keel_body, count);
    for (uint32_t i = 0; i < count; i++) {
        float z = 2 * (float)i;
        Fixture lane = {world, add_character(world, (keel_vec3){0, 0, z}), 60};
        set_input(&lane, (keel_input){.move.x = 1, .action = "punch"});
        fixture_add(world, KEEL_STATIC, keel_box(1, 0.8F, 1), (keel_vec3){0.9F + 0.3F * (float)(i % 7), 0.4F, z});
        keel_body_def ball = body_at(KEEL_DYNAMIC, keel_sphere(0.3F), 0.9F + 0.3F * (float)(i % 7), 1.1F);
        ball.position.z = z;
        balls[i] = must_add(world, ball);
    }
    double free_run = 0, speed = 0;
    for (int tick = 0; tick < ticks; tick++) {
        fixture_step(world, 1);
        speed = accelerate(speed, tick);
        free_run += speed / 60;
    }
    for (uint32_t i = 0; i < count; i++) {
        keel_character_state end = get_character_state(world, (keel_character){i + 1});
        assert_near(end.position.x, fmin(free_run, 0.1 + 0.3 * (i % 7)), 1e-3);
        assert_near(end.position.y, 0, 1e-3);
        assert_near(end.position.z, 2 * i, 1e-3);
        // The nearest balls are within the fist's reach by the time that it strikes, and the furthest are not.
        if (i % 7 == 0 || i % 7 == 6) {
            assert_int_equal(fixture_state(world, balls[i]).velocity.x > 1, i % 7 == 0);
        }
    }
    assert_int_equal(world_reads_per_tick(world), 1);
    free(balls);
    keel_world_destroy(world);
}

static void each_character_goes_as_far_as_its_wall_allows(void **state) {
    (void)state;
    const uint32_t counts[] = {2, 0, 1, 63, 64, 65, 1009};
    for (size_t i = 0; i < (under_oclgrind() ? 1 : COUNT_OF(counts)); i++) {
        check_characters(counts[i], 20);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_character_goes_as_far_as_its_wall_allows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
