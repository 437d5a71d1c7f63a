// Every query kernel and an overflowing result buffer, in a run small enough for Oclgrind.
#include "tests/world/query_scene.h"

static void each_kind_of_query_is_answered(void **state) {
    (void)state;
    keel_world *world = new_world(3);
    const keel_shape shapes[] = {keel_box(1, 1, 1), keel_sphere(0.5F), keel_capsule(0.2F, 1)};
    keel_body bodies[24];
    for (int i = 0; i < 24; i++) {
        bodies[i] = add_body(world, i % 2 ? KEEL_STATIC : KEEL_KINEMATIC, shapes[i % 3], AT(2 * (float)i, 0, 0));
    }
    assert_ok(keel_body_watch(world, bodies[2], true));
    keel_ticket casts[9], overlaps[16];
    for (int i = 0; i < 9; i++) {
        casts[i] = ask(world, cast_query(shapes[i / 3], AT(2 * (float)i, 3, 0), AT(0, -4, 0)));
    }
    for (int i = 0; i < 16; i++) {
        overlaps[i] = ask(world, overlap_query(keel_sphere(100), AT(0, 0, 0)));
    }
    assert_ok(keel_world_step(world));
    for (int i = 0; i < 9; i++) {
        assert_int_equal(first_hit(world, casts[i]).body.id, bodies[i].id);
        assert_near(first_hit(world, casts[i]).fraction, 0.5, 1e-5);
    }
    for (int i = 0; i < 16; i++) {
        uint32_t count = 0;
        assert_ok(keel_query_answer(world, overlaps[i], NULL, 0, &count));
        assert_int_equal(count, 24);
    }
    keel_body_state watched = KEEL_BODY_STATE;
    assert_ok(keel_body_get(world, bodies[2], &watched));
    assert_near(watched.position.x, 4, 0);
    assert_int_equal(read_count(world), 2);
    assert_int_equal(first_hit_now(world, ray_query(AT(99, 0, 0), AT(-200, 0, 0))).body.id, bodies[23].id);
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_kind_of_query_is_answered)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
