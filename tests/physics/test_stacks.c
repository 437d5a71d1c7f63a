// Stacks stand for a minute without the help of sleep.
#include "base/vector.h"
#include "tests/physics/fixture.h"

static void check_stack(uint32_t dimensions, int rows, bool is_pyramid) {
    keel_world_def def = fixture_def(dimensions);
    def.sleep = 0;
    keel_world *world = fixture_open(def);
    fixture_floor(world, KEEL_STATIC);
    keel_body top = {0};
    for (int row = 0; row < rows; row++) {
        int width = is_pyramid ? rows - row : 1;
        for (int i = 0; i < width; i++) {
            top = fixture_cube(world, (float)i - (float)(width - 1) / 2, (float)row + 0.5F);
        }
    }
    vec3s start = vec3_from_keel(fixture_state(world, top).position);
    float furthest = 0;
    for (int sample = 0; sample < 360; sample++) {
        fixture_step(world, 10);
        furthest = fmaxf(furthest, glms_vec3_distance(vec3_from_keel(fixture_state(world, top).position), start));
    }
    print_message("The top moved %.1f mm at most\n", 1000 * furthest);
    assert_between(furthest, 0, 0.05);
    assert_false(fixture_state(world, top).asleep);
    keel_world_destroy(world);
}

static void a_tower_of_ten(void **state) {
    (void)state;
    check_stack(3, 10, false);
}

static void a_pyramid_of_twenty_rows(void **state) {
    (void)state;
    check_stack(3, 20, true);
}

// A contact that is too stiff for the substep adds energy to a stack, which then jitters for ever.
static void short_stacks_come_to_rest(void **state) {
    (void)state;
    keel_world_def def = fixture_def(3);
    def.sleep = 0;
    keel_world *world = fixture_open(def);
    fixture_floor(world, KEEL_STATIC);
    keel_body tops[6];
    for (int stack = 0; stack < 6; stack++) {
        for (int level = 0; level <= stack; level++) {
            tops[stack] = fixture_cube(world, 2 * (float)stack, (float)level + 0.5F);
        }
    }
    fixture_step(world, 300);
    for (int tick = 0; tick < 20; tick++) {
        fixture_step(world, 1);
        for (int stack = 0; stack < 6; stack++) {
            assert_between(glms_vec3_norm(vec3_from_keel(fixture_state(world, tops[stack]).velocity)), 0, 0.005);
        }
    }
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(short_stacks_come_to_rest), cmocka_unit_test(a_tower_of_ten),
                                       cmocka_unit_test(a_pyramid_of_twenty_rows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
