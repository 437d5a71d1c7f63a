// A world's OpenCL calls, and what it does when one fails. The spy fails a test on any call with a size of zero.
#include "tests/compute/spy.h"
#include "tests/physics/fixture.h"

#include <string.h>

static void step_and_count(keel_world *world, uint32_t ticks) {
    spy.blocking_reads = 0;
    fixture_step(world, ticks);
    assert_int_equal(spy.blocking_reads, ticks);
    fixture_hash(world);
}

// Also releases the context that the world would leave for the next.
static void destroy_all(keel_world *world) {
    keel_world_destroy(world);
    device_release_spares();
}

static void empty_stages_send_no_zero_size(void **state) {
    (void)state;
    spy = (Spy){0};
    keel_world *world = fixture_open(fixture_def(3));
    fixture_hash(world);
    step_and_count(world, 3);
    keel_body floor = fixture_floor(world, KEEL_STATIC);
    step_and_count(world, 3);
    // It has no pair at first, then rests, and then sleeps.
    keel_body cube = fixture_cube(world, 0, 2);
    step_and_count(world, 120);
    assert_true(fixture_state(world, cube).asleep);
    assert_ok(keel_body_remove(world, cube) && keel_body_remove(world, floor));
    step_and_count(world, 3);
    assert_ok(keel_body_remove(world, fixture_cube(world, 0, 0)));
    step_and_count(world, 3);
    cube = fixture_cube(world, 0, 0);
    step_and_count(world, 6);
    assert_near(fixture_state(world, cube).velocity.y, -1, 1e-4);
    destroy_all(world);
    assert_int_equal(spy.live_objects, 0);
}

// Adds bodies, grows buffers, reads, removes and steps. Stops at the first error.
static bool play(keel_world *world, uint64_t *hash) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.shape = keel_box(1, 1, 1);
    keel_body body = {0};
    for (int i = 0; i < 6; i++) {
        def.type = i ? KEEL_DYNAMIC : KEEL_STATIC;
        def.position.y = 0.9F * (float)i;
        body = keel_body_add(world, &def);
    }
    return keel_world_step(world) && keel_body_get(world, body, &KEEL_BODY_STATE) && keel_body_remove(world, body) &&
           keel_world_step(world) && keel_world_hash(world, hash);
}

static keel_world *create(void) {
    keel_world_def def = fixture_def(3);
    def.contact_capacity = 1;
    return keel_world_create(&def);
}

static void fail_one_call(uint32_t call, uint64_t right_hash) {
    spy = (Spy){.doomed_call = call};
    keel_world *world = create();
    uint64_t hash = 0;
    if (world && play(world, &hash)) {
        // Only a failure in loading from the program cache, or in closing, may go unreported.
        assert_true(!spy.failed || strstr("clCreateProgramWithBinary clBuildProgram", spy.failed));
        assert_int_equal(hash, right_hash);
    } else {
        assert_contains(keel_last_error(), "OpenCL error");
        assert_false(world && keel_world_step(world));
    }
    destroy_all(world);
    assert_non_null(spy.failed);
    assert_int_equal(spy.live_objects, 0);
}

// Each failure costs a new world, so the calls are sampled: the argument is how many to try.
static void a_failed_call_is_an_error_with_no_leak(void **state) {
    destroy_all(create());
    spy = (Spy){0};
    keel_world *world = create();
    uint32_t created = spy.calls, samples = *(uint32_t *)*state;
    uint64_t hash = 0, seed = 1;
    assert_ok(world && play(world, &hash));
    uint32_t played = spy.calls;
    destroy_all(world);
    for (uint32_t call = played - 4, end = spy.calls; call <= end; call++) {
        fail_one_call(call, hash);
    }
    // The first calls choose the device and look in the cache, where a failure would only cost a long compile.
    for (uint32_t i = 0; i < samples; i++) {
        fail_one_call(created + 1 + random_next(&seed) % (played - created), hash);
        if (i % 4 == 0) {
            fail_one_call(created / 4 + random_next(&seed) % (created / 2), hash);
        }
    }
    fail_one_call(created, hash);
}

static void later_worlds_reuse_the_first_ones_programs(void **state) {
    (void)state;
    spy = (Spy){0};
    uint64_t hashes[3] = {0};
    for (int i = 0; i < 3; i++) {
        keel_world *world = create();
        assert_ok(world && play(world, &hashes[i]));
        keel_world_destroy(world);
        assert_int_equal(hashes[i], hashes[0]);
        assert_int_equal(spy.live_objects, 3); // the context, and the programs for physics and sorting
    }
    device_release_spares();
    assert_int_equal(spy.live_objects, 0);
}

int main(int count, char **arguments) {
    uint32_t samples = count > 1 ? (uint32_t)strtoul(arguments[1], NULL, 10) : 60;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(empty_stages_send_no_zero_size),
        cmocka_unit_test(later_worlds_reuse_the_first_ones_programs),
        cmocka_unit_test_prestate(a_failed_call_is_an_error_with_no_leak, &samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
