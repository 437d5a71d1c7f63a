// Sessions with no window: rules, rewinds, restarts, and recordings of them.
#include "base/hash.h"
#include "io/file.h"
#include "session/recording.h"
#include "tests/base/warnings.h"
#include "tests/support/testing.h"
#include "world/world.h"

#include <math.h>

typedef struct RulesState {
    uint32_t ticks, balls;
} RulesState;

static bool lay_floor(keel_session *session, void *user) {
    (void)user;
    keel_body_def floor = KEEL_BODY_DEFAULTS;
    floor.type = KEEL_STATIC;
    floor.shape = keel_box(200, 1, 200);
    floor.position.y = -0.5f;
    return keel_body_add(keel_session_world(session), &floor).id;
}

// A ball drops beside the player now and then, so the world depends on the rules' state and on the input.
static bool drop_balls(keel_session *session, void *user) {
    (void)user;
    keel_world *world = keel_session_world(session);
    RulesState *counts = keel_session_state(session);
    keel_character_state player = KEEL_CHARACTER_STATE;
    if (++counts->ticks % 7 != 0 || !keel_character_get(world, keel_character_find(world, NULL), &player)) {
        return true;
    }
    keel_body_def ball = KEEL_BODY_DEFAULTS;
    ball.shape = keel_sphere(0.2f);
    ball.position = (keel_vec3){player.position.x + 0.1f * (float)(counts->balls++ % 5), 2.5f, player.position.z + 1};
    return keel_body_add(world, &ball).id;
}

static keel_level ball_level(void) {
    keel_level level = KEEL_LEVEL_DEFAULTS;
    level.name = "balls";
    level.character = "hero";
    level.on_start = lay_floor;
    level.on_tick = drop_balls;
    level.state_size = sizeof(RulesState);
    level.rewind = 1;
    return level;
}

static keel_session *start(keel_level level) {
    keel_session *session = keel_session_start(&level);
    assert_ok(session);
    return session;
}

static uint64_t hash_of(keel_session *session) {
    uint64_t hash = 0;
    assert_ok(keel_world_hash(keel_session_world(session), &hash));
    return hash;
}

static uint32_t tick_of(keel_session *session) {
    uint32_t tick = (uint32_t)world_tick_count(keel_session_world(session));
    assert_int_equal(((RulesState *)keel_session_state(session))->ticks, tick);
    return tick;
}

// The input follows from the tick's number.
static void play_until(keel_session *session, uint32_t last) {
    for (uint32_t tick; (tick = tick_of(session)) < last;) {
        keel_input input = KEEL_INPUT_DEFAULTS;
        input.move = (keel_vec3){tick % 50 < 25 ? 1 : -1, 0, 1};
        input.jump = tick % 40 == 3;
        input.action = tick % 30 < 9 ? "punch" : NULL;
        assert_ok(keel_session_steer(session, &input) && keel_session_step(session));
    }
}

static void going_back_leaves_no_trace(void **state) {
    (void)state;
    keel_level plain = ball_level();
    plain.rewind = 0;
    keel_session *straight = start(plain), *session = start(ball_level());
    play_until(straight, 130);
    assert_false(keel_session_rewind(straight, 1));
    play_until(session, 110);
    assert_ok(keel_session_rewind(session, 0.4));
    assert_int_equal(tick_of(session), 80);
    assert_ok(keel_session_rewind(session, 1000));
    assert_int_equal(tick_of(session), 40);
    play_until(session, 130);
    assert_int_equal(hash_of(session), hash_of(straight));
    assert_ok(keel_session_restart(session));
    play_until(session, 130);
    assert_int_equal(hash_of(session), hash_of(straight));
    assert_ok(keel_session_end(session) && keel_session_end(straight));
}

static uint64_t record_random_play(uint64_t seed, const char *path) {
    keel_level level = ball_level();
    level.record = path;
    keel_session *session = start(level);
    for (int step = 0; step < 200; step++) {
        keel_input input = KEEL_INPUT_DEFAULTS;
        input.move = (keel_vec3){(float)(random_next(&seed) % 3) - 1, 0, (float)(random_next(&seed) % 3) - 1};
        input.jump = random_next(&seed) % 4 == 0;
        input.action = random_next(&seed) % 3 ? NULL : "punch";
        input.face.z = (float)(step / 20 % 3 - 1);
        input.aiming = step % 50 < 20;
        input.aim_at = (keel_vec3){(float)(step % 7), 2, 5};
        assert_ok(keel_session_step(session) && (random_next(&seed) % 5 || keel_session_steer(session, &input)));
        assert_ok(step % 70 != 69 || keel_session_rewind(session, 0.1 * (double)(random_next(&seed) % 8)));
        assert_ok(step != 90 || keel_session_restart(session));
    }
    assert_ok(seed % 2 || keel_session_rewind(session, 0.2));
    uint64_t hash = hash_of(session);
    assert_ok(keel_session_end(session));
    return hash;
}

static uint64_t replay(const char *path) {
    keel_level level = ball_level();
    level.character = NULL;
    level.replay = path;
    keel_session *session = start(level);
    while (!keel_session_is_over(session)) {
        assert_ok(keel_session_step(session));
    }
    uint64_t hash = hash_of(session);
    assert_ok(keel_session_end(session));
    return hash;
}

static void random_play_replays_to_the_same_hash(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        uint64_t hash = record_random_play(seed, scratch_path("random.keelplay"));
        const Warnings *warnings = warnings_collect();
        assert_int_equal(replay(scratch_path("random.keelplay")), hash);
        assert_string_equal(warnings->text, "");
    }
}

static void another_build_or_device_plays_with_a_warning(void **state) {
    (void)state;
    uint64_t hash = record_random_play(4, scratch_path("foreign.keelplay"));
    Recording recording = {0};
    assert_ok(recording_read(&recording, scratch_path("foreign.keelplay")));
    uint64_t *const marks[] = {&recording.header.last_hash, &recording.header.first_hash, &recording.header.build,
                               NULL};
    const char *const phrases[] = {"did not end as", "level has changed", "another build", "another device"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        marks[i] ? ++*marks[i] : ++recording.header.lanes;
        assert_ok(recording_write(&recording, scratch_path("foreign.keelplay")));
        const Warnings *warnings = warnings_collect();
        assert_int_equal(replay(scratch_path("foreign.keelplay")), hash);
        assert_contains(warnings->text, phrases[i]);
    }
    recording_free(&recording);
}

// Format 1's hashes were computed another way.
static void a_recording_of_format_1_plays_with_no_warning_about_hashes(void **state) {
    (void)state;
    const char *path = scratch_path("old.keelplay");
    uint64_t hash = record_random_play(4, path);
    Recording recording = {0};
    assert_ok(recording_read(&recording, path));
    recording.header.first_hash++, recording.header.last_hash++;
    assert_ok(recording_write(&recording, path));
    recording_free(&recording);
    size_t size = 0;
    char *bytes = file_read(path, &size);
    bytes[8] = 1;
    uint64_t sum = hash_bytes(HASH_START, bytes, size - sizeof sum);
    memcpy(bytes + size - sizeof sum, &sum, sizeof sum);
    assert_ok(file_write(path, bytes, size));
    free(bytes);
    const Warnings *warnings = warnings_collect();
    assert_int_equal(replay(path), hash);
    assert_string_equal(warnings->text, "");
}

static void assert_refused(keel_level level, const char *phrase) {
    assert_null(keel_session_start(&level));
    assert_contains(keel_last_error(), phrase);
}

static void bad_recordings_are_refused(void **state) {
    (void)state;
    record_random_play(5, scratch_path("bad.keelplay"));
    keel_level level = ball_level();
    level.replay = scratch_path("bad.keelplay");
    level.name = "skittles";
    assert_refused(level, "bad.keelplay: it is a recording of the level \"balls\"");
    size_t size = 0;
    char *bytes = file_read(scratch_path("bad.keelplay"), &size);
    for (size_t cut = 0; cut < size; cut += 97) {
        assert_ok(file_write(scratch_path("bad.keelplay"), bytes, cut));
        assert_refused(level, cut < 20 ? "not a Keel recording" : "cut short or damaged");
    }
    bytes[8] = 3;
    assert_ok(file_write(scratch_path("bad.keelplay"), bytes, size));
    assert_refused(level, "use a newer Keel");
    free(bytes);
}

static bool step_again(keel_session *session, void *user) {
    (void)user;
    return keel_session_step(session);
}

static void rules_that_fail_end_the_session(void **state) {
    (void)state;
    keel_level level = ball_level();
    level.on_start = step_again;
    assert_refused(level, "balls: keel_session_step was called from the rules");
}

static void in_an_empty_2d_world_the_player_faces_along_x(void **state) {
    (void)state;
    keel_world_def flat = KEEL_WORLD_DEFAULTS;
    flat.dimensions = 2;
    keel_level level = ball_level();
    level.world = &flat;
    keel_session *session = start(level);
    keel_world *world = keel_session_world(session);
    keel_character_state player = KEEL_CHARACTER_STATE;
    assert_ok(keel_character_get(world, keel_character_find(world, NULL), &player));
    assert_true(fabs(player.heading - M_PI_2) < 1e-6);
    assert_ok(keel_session_end(session));
}

static void only_a_session_destroys_its_world(void **state) {
    (void)state;
    keel_session *session = start(ball_level());
    for (int i = 0; i < 2; i++) {
        error_set("none");
        keel_world_destroy(keel_session_world(session));
        assert_contains(keel_last_error(), "keel_world_destroy: this world belongs to a session");
        assert_ok(keel_session_step(session) && keel_session_restart(session));
    }
    assert_ok(keel_session_end(session));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(going_back_leaves_no_trace),
        cmocka_unit_test(random_play_replays_to_the_same_hash),
        cmocka_unit_test(another_build_or_device_plays_with_a_warning),
        cmocka_unit_test(a_recording_of_format_1_plays_with_no_warning_about_hashes),
        cmocka_unit_test(bad_recordings_are_refused),
        cmocka_unit_test(rules_that_fail_end_the_session),
        cmocka_unit_test(only_a_session_destroys_its_world),
        cmocka_unit_test(in_an_empty_2d_world_the_player_faces_along_x),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
