// The simulation thread. No test here depends on timing.
#include "platform/platform.h"
#include "session/simulation_thread.h"
#include "tests/support/testing.h"

#include <stdatomic.h>

enum { TICKS = 48 };
static const double poll_period = 0.001; // s

// Blocks the simulation thread at the start of each tick that is not yet allowed.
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

static SimulationView view_of(SimulationThread *simulation) {
    SimulationView view;
    simulation_view(simulation, &view);
    return view;
}

static TickSnapshotPair wait_for_end(SimulationThread *simulation) {
    while (!view_of(simulation).has_stopped) {
        platform_sleep(poll_period);
    }
    assert_ok(simulation_halt(simulation));
    return view_of(simulation).snapshots;
}

// A floor, a player, and some balls that fall throughout.
static bool build(keel_session *session, void *user) {
    (void)user;
    keel_world *world = keel_session_world(session);
    for (int i = 0; i < 20; i++) {
        keel_body_def body = KEEL_BODY_DEFAULTS;
        body.type = i ? KEEL_DYNAMIC : KEEL_STATIC;
        body.shape = i ? keel_sphere(0.4f) : keel_box(20, 1, 20);
        body.position = (keel_vec3){i ? 3 : 0, i ? (float)i + 1 : -0.5f, 0};
        assert_ok(keel_body_add(world, &body).id);
    }
    return true;
}

static bool count_tick(keel_session *session, void *user) {
    (void)user;
    ++*(uint64_t *)keel_session_state(session);
    return true;
}

static keel_session *make_session(Gate *gate, float rewind) {
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.tick_rate = 120;
    def.on_tick = gate ? pass_gate : NULL;
    def.user = gate;
    keel_level level = KEEL_LEVEL_DEFAULTS;
    level.world = &def;
    level.character = "hero";
    level.on_start = build;
    level.on_tick = count_tick;
    level.state_size = sizeof(uint64_t);
    level.rewind = rewind;
    keel_session *session = keel_session_start(&level);
    assert_ok(session);
    return session;
}

static SimulationThread *start_simulation(keel_session *session, bool debug) {
    SimulationThread *simulation = simulation_create(session, debug);
    assert_ok(simulation && simulation_run(simulation, TICKS));
    return simulation;
}

static void end(SimulationThread *simulation, keel_session *session) {
    simulation_destroy(simulation);
    assert_ok(keel_session_end(session));
}

// The snapshots that stepping on the test's own thread gives, for each tick.
typedef struct Reference {
    keel_session *session;
    keel_world *world;
    Capture *captures[TICKS + 1];
} Reference;

static int step_directly(void **state) {
    Reference *reference = test_calloc(1, sizeof *reference);
    *state = reference;
    reference->session = make_session(NULL, 0);
    reference->world = keel_session_world(reference->session);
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
    keel_session_end(reference->session);
    test_free(reference);
    return 0;
}

static void assert_whole(const Reference *reference, const Snapshot *snapshot) {
    assert_in_range(snapshot->tick, 1, TICKS);
    const Snapshot *expected = capture_finish(reference->captures[snapshot->tick]);
    assert_int_equal(snapshot->pose_count, expected->pose_count);
    assert_memory_equal(snapshot->poses, expected->poses, expected->pose_count * sizeof(Pose));
    assert_memory_equal(snapshot->bones, expected->bones, expected->bone_count * sizeof(Affine));
}

static void a_held_view_does_not_block_ticks(void **state) {
    Reference *reference = *state;
    Gate gate = {0, 3};
    keel_session *session = make_session(&gate, 0);
    SimulationThread *simulation = start_simulation(session, true);
    wait_until_begun(&gate, 4);
    TickSnapshotPair held = view_of(simulation).snapshots;
    gate.allowed = TICKS;
    wait_until_begun(&gate, TICKS);
    assert_true(held.before->tick == 2 && held.after->tick == 3);
    assert_whole(reference, held.before);
    assert_whole(reference, held.after);
    assert_int_equal(wait_for_end(simulation).after->tick, TICKS);

    uint64_t threaded = 0, direct = 1;
    assert_ok(keel_world_hash(session->world, &threaded) && keel_world_hash(reference->world, &direct));
    assert_int_equal(threaded, direct);
    assert_int_equal(world_reads_per_tick(session->world), 1);
    end(simulation, session);
}

static void views_are_two_whole_ticks_in_a_row(void **state) {
    keel_session *session = make_session(NULL, 0);
    SimulationThread *simulation = start_simulation(session, false);
    uint64_t seed = 1, latest = 0;
    for (bool has_ended = false; !has_ended;) {
        SimulationView whole = view_of(simulation);
        TickSnapshotPair view = whole.snapshots;
        platform_sleep(random_next(&seed) % 16 ? 0.0002 : 0.03);
        assert_int_equal(view.before->tick, view.after->tick > 1 ? view.after->tick - 1 : 1);
        assert_true(view.after->tick >= latest);
        assert_between(view.blend, 0, 1);
        assert_whole(*state, view.before);
        assert_whole(*state, view.after);
        assert_int_equal(*(const uint64_t *)view.state, view.after->tick);
        assert_ok(simulation_set_debug(simulation, random_next(&seed) % 2, false));
        latest = view.after->tick;
        has_ended = whole.has_stopped;
    }
    assert_int_equal(latest, TICKS);
    end(simulation, session);
}

static void a_press_and_release_between_two_ticks_still_jumps(void **state) {
    (void)state;
    Gate gate = {0, 9};
    keel_session *session = make_session(&gate, 0);
    SimulationThread *simulation = start_simulation(session, false);
    wait_until_begun(&gate, 10);
    const Snapshot *standing = view_of(simulation).snapshots.after;
    assert_true(standing->characters[0].state.grounded && !standing->debug.is_on);
    keel_input press = KEEL_INPUT_DEFAULTS;
    press.jump = 1;
    assert_ok(simulation_steer(simulation, &press) && simulation_steer(simulation, &KEEL_INPUT_DEFAULTS));
    assert_ok(simulation_set_debug(simulation, true, false));
    gate.allowed = TICKS;
    const Snapshot *last = wait_for_end(simulation).after;
    assert_between(last->characters[0].state.position.y, 0.4, 1.1);
    assert_true(last->debug.is_on);
    end(simulation, session);
}

static void the_rewind_buffer_shows_the_past_and_outlives_a_restore(void **state) {
    keel_session *session = make_session(NULL, 10);
    SimulationThread *simulation = start_simulation(session, false);
    wait_for_end(simulation);
    assert_int_equal(simulation_find_checkpoint(simulation, 39), 0);
    assert_int_equal(simulation_find_checkpoint(simulation, TICKS), 40);
    bool has_restored = false;
    assert_ok(simulation_rewind(simulation, 40, &has_restored));
    const Snapshot *now = view_of(simulation).snapshots.after;
    assert_int_equal(now->tick, 41);
    assert_whole(*state, now);
    TickSnapshotPair past = simulation_view_past(simulation, 18);
    assert_true(past.before->tick == 16 && past.after->tick == 24 && *(const uint64_t *)past.state == 24);
    assert_near(past.blend, 0.25, 1e-6);
    assert_whole(*state, past.before);
    assert_ptr_equal(past.before->characters[0].model, now->characters[0].model);
    end(simulation, session);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_held_view_does_not_block_ticks),
        cmocka_unit_test(views_are_two_whole_ticks_in_a_row),
        cmocka_unit_test(a_press_and_release_between_two_ticks_still_jumps),
        cmocka_unit_test(the_rewind_buffer_shows_the_past_and_outlives_a_restore),
    };
    return cmocka_run_group_tests(tests, step_directly, free_reference);
}
