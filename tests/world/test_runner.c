// The physics thread. Nothing here depends on how long anything takes.
#include "base/platform.h"
#include "tests/support/testing.h"
#include "world/capture.h"
#include "world/runner.h"
#include "world/world.h"

#include <stdatomic.h>

enum { TICKS = 40 };
static const double poll_period = 0.001; // s

// Holds the physics thread at the start of each tick that is not yet allowed.
typedef struct Gate {
    atomic_uint begun, allowed;
} Gate;

static void pass_gate(keel_world *world, void *user) {
    (void)world;
    Gate *gate = user;
    for (unsigned tick = ++gate->begun; tick > gate->allowed;) {
        platform_sleep(poll_period);
    }
}

static void wait_until_begun(Gate *gate, unsigned tick) {
    while (gate->begun < tick) {
        platform_sleep(poll_period);
    }
}

static RunnerView wait_for_end(Runner *runner) {
    RunnerView view = runner_view(runner);
    for (; !view.has_ended; view = runner_view(runner)) {
        platform_sleep(poll_period);
    }
    return view;
}

// A floor, a player, and some balls that fall throughout.
static keel_world *make_world(Gate *gate) {
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.tick_rate = 120;
    def.on_tick = gate ? pass_gate : NULL;
    def.user = gate;
    keel_world *world = keel_world_create(&def);
    assert_ok(world);
    for (int i = 0; i < 20; i++) {
        keel_body_def body = KEEL_BODY_DEFAULTS;
        body.type = i ? KEEL_DYNAMIC : KEEL_STATIC;
        body.shape = i ? keel_sphere(0.4f) : keel_box(20, 1, 20);
        body.position = (keel_vec3){i ? 3 : 0, i ? (float)i + 1 : -0.5f, 0};
        assert_ok(keel_body_add(world, &body).id);
    }
    keel_character_def player = KEEL_CHARACTER_DEFAULTS;
    player.player = 1;
    assert_ok(keel_character_add(world, &player).id);
    return world;
}

// What stepping on this thread gives, tick by tick.
typedef struct Reference {
    keel_world *world;
    Capture *captures[TICKS + 1];
} Reference;

static int step_directly(void **state) {
    Reference *reference = test_calloc(1, sizeof *reference);
    *state = reference;
    reference->world = make_world(NULL);
    for (int tick = 1; tick <= TICKS; tick++) {
        Capture *capture = reference->captures[tick] = capture_create();
        assert_ok(capture && keel_world_step(reference->world) && capture_begin(capture, reference->world));
    }
    return 0;
}

static int free_reference(void **state) {
    Reference *reference = *state;
    for (int tick = 1; tick <= TICKS; tick++) {
        capture_destroy(reference->captures[tick]);
    }
    keel_world_destroy(reference->world);
    test_free(reference);
    return 0;
}

static void assert_whole(const Reference *reference, const Snapshot *snapshot) {
    assert_in_range(snapshot->tick, 1, TICKS);
    const Snapshot *expected = capture_finish(reference->captures[snapshot->tick]);
    assert_int_equal(snapshot->pose_count, expected->pose_count);
    assert_memory_equal(snapshot->poses, expected->poses, expected->pose_count * sizeof(Pose));
    assert_memory_equal(snapshot->joints, expected->joints, expected->joint_count * sizeof(Affine));
}

static void a_view_that_is_never_let_go_holds_nothing_up(void **state) {
    Reference *reference = *state;
    Gate gate = {0, 3};
    keel_world *world = make_world(&gate);
    Runner *runner = runner_start(world, TICKS, true);
    assert_ok(runner);
    wait_until_begun(&gate, 4);
    RunnerView held = runner_view(runner);
    gate.allowed = TICKS;
    wait_until_begun(&gate, TICKS);
    assert_true(held.before->tick == 2 && held.after->tick == 3);
    assert_whole(reference, held.before);
    assert_whole(reference, held.after);
    assert_int_equal(wait_for_end(runner).after->tick, TICKS);
    assert_ok(runner_stop(runner));

    uint64_t threaded = 0, direct = 1;
    assert_ok(keel_world_hash(world, &threaded) && keel_world_hash(reference->world, &direct));
    assert_int_equal(threaded, direct);
    assert_int_equal(world_reads_per_tick(world), 1);
    keel_world_destroy(world);
}

static void views_are_two_whole_ticks_in_a_row(void **state) {
    keel_world *world = make_world(NULL);
    Runner *runner = runner_start(world, TICKS, false);
    assert_ok(runner);
    uint64_t seed = 1, latest = 0;
    for (bool has_ended = false; !has_ended;) {
        RunnerView view = runner_view(runner);
        platform_sleep(random_next(&seed) % 16 ? 0.0002 : 0.03);
        assert_int_equal(view.before->tick, view.after->tick > 1 ? view.after->tick - 1 : 1);
        assert_true(view.after->tick >= latest);
        assert_between(view.blend, 0, 1);
        assert_whole(*state, view.before);
        assert_whole(*state, view.after);
        runner_set_debug(runner, random_next(&seed) % 2);
        latest = view.after->tick;
        has_ended = view.has_ended;
    }
    assert_int_equal(latest, TICKS);
    assert_ok(runner_stop(runner));
    keel_world_destroy(world);
}

static void a_press_and_release_between_two_ticks_still_jumps(void **state) {
    (void)state;
    Gate gate = {0, 9};
    keel_world *world = make_world(&gate);
    keel_character player = keel_character_find(world, NULL);
    Runner *runner = runner_start(world, TICKS, false);
    assert_ok(runner);
    wait_until_begun(&gate, 10);
    const Snapshot *standing = runner_view(runner).after;
    assert_true(standing->characters[0].state.grounded && !standing->debug.is_on);
    keel_input press = KEEL_INPUT_DEFAULTS;
    press.jump = 1;
    assert_ok(runner_send_input(runner, player, &press) && runner_send_input(runner, player, &KEEL_INPUT_DEFAULTS));
    runner_set_debug(runner, true);
    gate.allowed = TICKS;
    const Snapshot *last = wait_for_end(runner).after;
    assert_between(last->characters[0].state.position.y, 0.4, 1.1);
    assert_true(last->debug.is_on);
    assert_ok(runner_stop(runner));
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_view_that_is_never_let_go_holds_nothing_up),
        cmocka_unit_test(views_are_two_whole_ticks_in_a_row),
        cmocka_unit_test(a_press_and_release_between_two_ticks_still_jumps),
    };
    return cmocka_run_group_tests(tests, step_directly, free_reference);
}
