// Steering a body that is awake, and reading one joint, make no pass over the sleepers. That must change no result.
#include "physics/physics_internal.h"
#include "tests/physics/fixture_2d_3d.h"

enum { STACKS = 50, HEIGHT = 4, BALLS = 3, BYSTANDERS = 2000, TICKS = 400 };

// Balls are pushed, and a blade is moved, into sleeping stacks. Returns the hash, and counts the ticks that listed the
// awake bodies again.
static uint64_t simulate(void **state, bool remembers, uint32_t *listings) {
    keel_world *world = fixture_open(fixture_def(dimensions_of(state)));
    fixture_floor(world, KEEL_STATIC);
    for (int stack = 0; stack < STACKS; stack++) {
        for (int level = 0; level < HEIGHT; level++) {
            fixture_cube(world, 1.5F * (float)stack - 40, 0.5F + (float)level);
        }
    }
    for (int i = 0; i < BYSTANDERS; i++) {
        keel_body_def def = body_at(KEEL_DYNAMIC, keel_sphere(0.2F), (float)(i % 100), 20 + floorf((float)i / 100));
        def.gravity_scale = 0;
        must_add(world, def);
    }
    keel_body blade = fixture_add(world, KEEL_KINEMATIC, keel_box(1, 2, 2), (keel_vec3){40, 1.1F, 0}), balls[BALLS];
    keel_body rider = fixture_cube(world, 40, 2.6F);
    for (int i = 0; i < BALLS; i++) {
        balls[i] = fixture_add(world, KEEL_DYNAMIC, keel_sphere(0.5F), (keel_vec3){-48 - 3 * (float)i, 0.5F, 0});
    }
    fixture_step(world, 80);
    assert_true(fixture_state(world, rider).asleep);
    uint64_t seed = 3;
    *listings = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        world->physics->era += !remembers;
        keel_body ball = balls[random_next(&seed) % BALLS];
        assert_ok(keel_body_apply_force(world, ball, (keel_vec3){3000, 0, 0}, NULL, (keel_vec3){0}));
        if (tick % 100 < 80) {
            int steps = tick / 100 * 80 + MIN(tick % 100, 70); // it pauses, and later is left alone
            keel_vec3 target = {40 - 0.03F * (float)steps, 1.1F, 0};
            assert_ok(keel_body_move_to(world, blade, target, about_z(0), 0));
        } else if (tick % 100 == 90) {
            assert_ok(keel_body_set_velocity(world, ball, (keel_vec3){0}, (keel_vec3){0}));
        }
        fixture_step(world, 1);
        *listings += world->physics->last.bodies_to_list != 0;
    }
    assert_true(!remembers ||
                world->physics->proxy.leaf_stamps.size >= BYSTANDERS / world->physics->lanes * sizeof(uint32_t));
    uint64_t hash = fixture_hash(world);
    keel_world_destroy(world);
    return hash;
}

static void steering_awake_bodies_lists_nothing_and_changes_nothing(void **state) {
    uint32_t few, all;
    assert_int_equal(simulate(state, true, &few), simulate(state, false, &all));
    assert_int_equal(all, TICKS);
    assert_in_range(few, 1, TICKS / 5);
}

static void a_get_reads_only_the_joints_near_its_own(void **state) {
    enum { JOINTS = 5000 };
    static keel_joint joints[JOINTS];
    keel_world *world = fixture_open(fixture_def(dimensions_of(state)));
    for (int i = 0; i < JOINTS; i++) {
        keel_body body = fixture_cube(world, 2 * (float)(i % 100), 2 * floorf((float)i / 100));
        joints[i] =
            must_join(world, joint_of(KEEL_BALL, the_world, body, 2 * (float)(i % 100), 2 * floorf((float)i / 100)));
    }
    for (int round = 0; round < 2; round++) {
        fixture_step(world, 1);
        DeviceCounters before = device_counters(world->device);
        for (int k = 0; k < JOINTS; k++) {
            int i = round ? JOINTS - 1 - k : (k + 1) * 777 % JOINTS;
            keel_joint_state now = KEEL_JOINT_STATE;
            assert_ok(keel_joint_get(world, joints[i], &now));
            assert_near(now.anchor_b.x, 2 * (i % 100), 0.01);
            assert_near(now.anchor_b.y, 2 * floor(i / 100.0), 0.01);
            uint64_t bytes = device_counters(world->device).bytes_read - before.bytes_read;
            assert_true(k > 0 || bytes <= 256 * sizeof(JointMeasure));
        }
        assert_in_range(device_counters(world->device).blocking_reads - before.blocking_reads, 1, MEASURED_BLOCKS + 1);
    }
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_BOTH(steering_awake_bodies_lists_nothing_and_changes_nothing),
                                       IN_BOTH(a_get_reads_only_the_joints_near_its_own)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
