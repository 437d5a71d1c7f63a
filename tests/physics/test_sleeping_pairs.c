// The narrow phase skips runs of pairs that are all asleep. That must change no result.
#include "tests/physics/fixture_2d_3d.h"
#include "tests/physics/inspection.h"

enum { STACKS = 60, HEIGHT = 6, TICKS = 600 };

static uint32_t sleeping_runs(const Physics *physics) {
    const Buffer *dormant = &physics->pair.dormant;
    uint32_t *flags = test_malloc(dormant->size), count = 0;
    assert_ok(buffer_read(physics->device, dormant, 0, flags, dormant->size));
    for (size_t run = 0; run < dormant->size / sizeof *flags; run++) {
        count += flags[run];
    }
    test_free(flags);
    return count;
}

// Balls roll into sleeping stacks long after the last edit. Later, edits wake others, and the pair table is sorted.
static uint64_t simulate(void **state, bool skips) {
    keel_world *world = fixture_open(fixture_def(dimensions_of(state)));
    Physics *physics = world->physics;
    keel_body tops[STACKS];
    fixture_floor(world, KEEL_STATIC);
    for (int stack = 0; stack < STACKS; stack++) {
        for (int level = 0; level < HEIGHT; level++) {
            tops[stack] = fixture_cube(world, 1.5F * (float)stack - 45, 0.5F + (float)level);
        }
    }
    for (int end = 0; end < 2; end++) {
        float side = end ? 1 : -1;
        keel_body ball = fixture_add(world, KEEL_DYNAMIC, keel_sphere(1), (keel_vec3){75 * side, 1, 0});
        assert_ok(keel_body_set_velocity(world, ball, (keel_vec3){-18 * side, 0, 0}, (keel_vec3){0}));
    }
    uint64_t seed = 5;
    for (int tick = 0; tick < TICKS; tick++) {
        if (tick > 300 && tick % 50 == 0) {
            keel_body top = tops[random_next(&seed) % STACKS];
            assert_ok(keel_body_apply_impulse(world, top, (keel_vec3){2000, 0, 0}, NULL, (keel_vec3){0}));
        }
        physics->disorder.cost = tick > 200 && tick % 7 == 0 ? UINT32_MAX : 0;
        if (!skips && tick > 0) {
            buffer_fill(physics->device, &physics->pair.dormant, 0, 0, physics->pair.dormant.size);
        }
        fixture_step(world, 1);
        assert_true(tick != 80 || sleeping_runs(physics) >= 3);
    }
    uint64_t hash = fixture_hash(world);
    keel_world_destroy(world);
    return hash;
}

static void skipping_changes_nothing(void **state) {
    assert_int_equal(simulate(state, true), simulate(state, false));
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_BOTH(skipping_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
