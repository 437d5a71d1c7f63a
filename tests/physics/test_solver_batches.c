// A CPU solves independent islands in batches. The result must equal that of one solve of the whole world.
#include "tests/physics/fixture_2d_3d.h"
#include "tests/physics/inspection.h"

enum { CLUSTERS = 150, PER_CLUSTER = 7, TICKS = 150 };

// Every fifth cluster stands on a kinematic slab, and every third has a joint.
static void add_cluster(keel_world *world, uint32_t number, uint64_t *seed) {
    float x = 1.3F * (float)number - 95;
    if (number % 5 == 0) {
        keel_body_def slab = body_at(KEEL_KINEMATIC, keel_box(0.8F, 0.1F, 0.8F), x, 0.05F);
        slab.velocity.y = 0.1F;
        must_add(world, slab);
    }
    keel_body last = {0};
    for (uint32_t i = 0; i < PER_CLUSTER; i++) {
        keel_body_def def = fixture_random_def(world, 0.3F, 0.1F, seed);
        def.position = (keel_vec3){x + 0.02F * (float)i, 0.3F + 0.3F * (float)i, 0};
        def.restitution = i == 3 ? 0.5F : 0;
        def.events = i == 4;
        keel_body body = must_add(world, def);
        if (number % 3 == 0 && i == 1) {
            must_join(world, joint_of(KEEL_HINGE, last, body, x, 0.45F));
        }
        last = body;
    }
}

// The first and the last body fall beside the floor. A joint between them spans the whole awake list, so it cannot be
// split into batches.
static keel_world *open_clusters(void **state, bool joined) {
    keel_world *world = open_awake(state, 10);
    uint64_t seed = 7;
    keel_body first = must_add(world, body_at(KEEL_DYNAMIC, keel_sphere(0.1F), 200, 0));
    fixture_floor(world, KEEL_STATIC);
    for (uint32_t number = 0; number < CLUSTERS; number++) {
        add_cluster(world, number, &seed);
    }
    keel_body last = must_add(world, body_at(KEEL_DYNAMIC, keel_sphere(0.1F), 201, 0));
    if (joined) {
        must_join(world, joint_of(KEEL_HINGE, first, last, 200.5F, 0));
    }
    return world;
}

static bool was_batched(keel_world *world) {
    uint32_t largest = NO_INDEX;
    assert_ok(buffer_read(world->device, &world->physics->other.batches, 0, &largest, sizeof largest));
    return largest != NO_INDEX && largest > 0 && !world->physics->last.overflow_count;
}

static void batches_move_bodies_as_one_solve_does(void **state) {
    keel_world *batched = open_clusters(state, false), *whole = open_clusters(state, true);
    uint32_t batched_ticks = 0, events = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        fixture_step(batched, 1);
        fixture_step(whole, 1);
        batched_ticks += was_batched(batched);
        assert_false(was_batched(whole));
        assert_int_equal(keel_event_count(batched), keel_event_count(whole));
        events += keel_event_count(batched);
    }
    print_message("%u ticks were batched\n", batched_ticks);
    assert_true(events > CLUSTERS && (batched_ticks > TICKS / 3) == device_is_cpu_shaped(batched->device));
    Inspection actual = inspect(batched), expected = inspect(whole);
    for (uint32_t body = 2; body + 1 < actual.body_end; body++) {
        for (int axis = 0; axis < 3; axis++) {
            assert_true(actual.poses[body].position[axis] == expected.poses[body].position[axis]);
            assert_true(actual.motions[body].angular_velocity[axis] == expected.motions[body].angular_velocity[axis]);
        }
    }
    inspection_free(&actual);
    inspection_free(&expected);
    keel_world_destroy(batched);
    keel_world_destroy(whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_BOTH(batches_move_bodies_as_one_solve_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
