// The orbit camera: starting, following, orbiting and framing.
#include "base/vector.h"
#include "camera/camera.h"
#include "tests/render/fake_snapshot.h"
#include "tests/support/testing.h"

static void starts_behind_the_player_and_above(void **state) {
    (void)state;
    FakeSnapshot scene;
    fake_snapshot_init(&scene);
    fake_add_player(&scene, NULL, (keel_vec3){10, 3, -4});
    scene.character.state.heading = GLM_PI_2f; // facing +x
    Camera camera = camera_start(&scene.snapshot);
    keel_vec3 eye = camera_eye(&camera);
    assert_between(eye.x, 2, 7);
    assert_between(eye.y, 3 + 1.8, 3 + 4);
    assert_near(eye.z, -4, 1e-4);
    assert_between(camera_look_point(&camera).x, 20, 100);
}

static void moves_as_the_camera_sees_it(void **state) {
    (void)state;
    Camera camera = {.yaw = GLM_PIf, .pitch = 1}; // looking along -z, so +x is on the right
    assert_near(camera_move(&camera, &(Controls){.forward = 1}).z, -1, 1e-6);
    assert_near(camera_move(&camera, &(Controls){.right = 1}).x, 1, 1e-6);
    keel_vec3 diagonal = camera_move(&camera, &(Controls){.right = -1, .forward = -1});
    assert_near(diagonal.x, -sqrt(0.5), 1e-6);
    assert_near(diagonal.y, 0, 0);
    assert_near(diagonal.z, sqrt(0.5), 1e-6);
}

static void dragging_right_turns_right_and_the_wheel_closes_in(void **state) {
    (void)state;
    FakeSnapshot scene;
    fake_snapshot_init(&scene);
    InterpolatedSnapshot interpolated = interpolated_at(&scene.snapshot);
    Camera before = camera_start(&scene.snapshot);
    Camera after = camera_step(before, &interpolated, &(Controls){.drag = {50, 20}, .zoom = 2}, 1);
    vec3s right = vec3_from_keel(camera_move(&before, &(Controls){.right = 1}));
    assert_between(glms_vec3_dot(vec3_from_keel(camera_direction(&after)), right), 0.1, 0.5);
    assert_true(after.pitch > before.pitch);
    assert_between(after.distance / before.distance, 0.5, 0.9);
}

static InterpolatedSnapshot lone_player(FakeSnapshot *scene) {
    fake_snapshot_init(scene);
    fake_add_player(scene, NULL, (keel_vec3){0});
    return interpolated_at(&scene->snapshot);
}

// Follows a player who runs and climbs steadily for half a second.
static Camera chase(int frames) {
    FakeSnapshot scene;
    InterpolatedSnapshot interpolated = lone_player(&scene);
    Camera camera = camera_start(&scene.snapshot);
    camera.wanted_distance = 9;
    float seconds = 0.5f / (float)frames;
    for (int frame = 1; frame <= frames; frame++) {
        scene.character.state.position = (keel_vec3){8 * seconds * (float)frame, 2 * seconds * (float)frame, 0};
        camera = camera_step(camera, &interpolated, &(Controls){.turn = 1}, seconds);
    }
    return camera;
}

static void follows_the_same_way_at_any_frame_rate(void **state) {
    (void)state;
    Camera slow = chase(5);
    Camera fast = chase(120);
    assert_between(slow.focus.x, 3, 3.9);
    assert_near(slow.focus.x, fast.focus.x, 1e-3);
    assert_near(slow.focus.y, fast.focus.y, 1e-3);
    assert_near(slow.yaw, fast.yaw, 1e-3);
    assert_near(slow.distance, fast.distance, 1e-3);
}

static void never_goes_under_the_players_floor(void **state) {
    (void)state;
    FakeSnapshot scene;
    InterpolatedSnapshot interpolated = lone_player(&scene);
    Camera camera = camera_start(&scene.snapshot);
    uint64_t seed = 1;
    for (int frame = 0; frame < 5000; frame++) {
        scene.character.state.position.y += random_between(&seed, -2, 2);
        Controls controls = {.drag = {random_between(&seed, -99, 99), random_between(&seed, -120, 99)},
                             .zoom = random_between(&seed, -3, 3)};
        camera = camera_step(camera, &interpolated, &controls, random_between(&seed, 0.001f, 0.1f));
        assert_between(camera_eye(&camera).y - scene.character.state.position.y, 0.1, 1e4);
    }
}

static void turns_with_a_platform_between_ticks_and_across_the_wrap(void **state) {
    (void)state;
    FakeSnapshot before, after;
    fake_snapshot_init(&before);
    fake_snapshot_init(&after);
    fake_add_player(&before, NULL, (keel_vec3){0});
    fake_add_player(&after, NULL, (keel_vec3){0});
    Camera camera = camera_start(&after.snapshot);
    for (int frame = 0; frame < 800; frame++) {
        int tick = frame / 4;
        before.character.state.carried_turn = fmodf(0.05f * (float)tick, 2 * GLM_PIf);
        after.character.state.carried_turn = fmodf(0.05f * (float)(tick + 1), 2 * GLM_PIf);
        camera = camera_step(camera, &(InterpolatedSnapshot){&before.snapshot, &after.snapshot, (float)(frame % 4) / 4},
                             NULL, 0.004f);
        assert_near(remainder(camera.yaw - 0.0125 * frame, 2 * M_PI), 0, 1e-3);
    }
}

static void cuts_at_a_teleport(void **state) {
    (void)state;
    FakeSnapshot before, after;
    fake_snapshot_init(&before);
    fake_snapshot_init(&after);
    fake_add_player(&before, NULL, (keel_vec3){0});
    fake_add_player(&after, NULL, (keel_vec3){100, 10, 0});
    after.character.state.teleports = 1;
    after.character.state.carried_turn = 1;
    after.joints[0] = translation(100, 10, 0);
    InterpolatedSnapshot interpolated = {&before.snapshot, &after.snapshot, 0.1f};
    Camera camera = camera_step(camera_start(&before.snapshot), &interpolated, NULL, 0.004f);
    assert_near(camera.focus.x, 100, 1e-4);
    assert_near(camera.focus.y, 10 + 1.35, 1e-4);
    assert_near(camera.yaw, 0, 1e-6);
    assert_near(interpolated_bone(&interpolated, 0, 0).rows[0][3], 100, 0);
}

static void sinks_smoothly_with_a_crouch_and_swings_behind_when_asked(void **state) {
    (void)state;
    FakeSnapshot scene;
    InterpolatedSnapshot interpolated = lone_player(&scene);
    Camera camera = camera_start(&scene.snapshot);
    scene.character.state.height = 1;
    scene.character.state.heading = -2;
    for (int frame = 0; frame < 120; frame++) {
        Camera next = camera_step(camera, &interpolated, &(Controls){.recenter = frame == 0}, 1.f / 60);
        assert_between(camera.focus.y - next.focus.y, 0, 0.06);
        assert_between(camera.yaw - next.yaw, -1e-6, 0.35);
        camera = next;
    }
    assert_near(camera.focus.y, 0.75, 1e-3);
    assert_near(camera.yaw, -2, 1e-3);
}

static void aligns_with_any_up_direction(void **state) {
    (void)state;
    FakeSnapshot scene;
    InterpolatedSnapshot interpolated = lone_player(&scene);
    Camera camera = camera_start(&scene.snapshot);
    uint64_t seed = 4;
    for (int trial = 0; trial < 50; trial++) {
        vec3s up = {{random_between(&seed, -1, 1), random_between(&seed, -1, 1), random_between(&seed, -1, 1)}};
        up = trial ? glms_vec3_normalize(up) : (vec3s){{0, -1, 0}};
        scene.character.state.up = keel_vec3_load(up.raw);
        for (int frame = 0; frame < 180; frame++) {
            vec3s right = vec3_from_keel(camera_right(&camera));
            camera = camera_step(camera, &interpolated, NULL, 1.f / 60);
            assert_between(glms_vec3_distance(right, vec3_from_keel(camera_right(&camera))), 0, 0.31);
        }
        assert_near(glms_vec3_dot(vec3_from_keel(camera_eye(&camera)), up), 1.35 + 5.4 * sin(0.26), 1e-3);
        assert_near(glms_vec3_dot(vec3_from_keel(camera_right(&camera)), up), 0, 1e-4);
        assert_near(glms_vec3_dot(vec3_from_keel(camera_move(&camera, &(Controls){.forward = 1})), up), 0, 1e-4);
    }
}

static void frames_the_moving_bodies_when_there_is_no_player(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int trial = 0; trial < 50; trial++) {
        FakeSnapshot scene;
        fake_snapshot_init(&scene);
        fake_add_floor(&scene);
        fake_add_shape(&scene, cube(1, 0), (keel_vec3){NAN, 0, 0});
        for (int i = 0; i < 10; i++) {
            keel_vec3 at = {random_between(&seed, 20, 30), random_between(&seed, 0, 9), random_between(&seed, -5, 5)};
            fake_add_shape(&scene, cube(1, 0), at);
        }
        Camera camera = camera_start(&scene.snapshot);
        assert_between(camera.distance, 5, 30); // not the whole floor
        mat4s to_eye =
            glms_lookat(vec3_from_keel(camera_eye(&camera)), vec3_from_keel(camera.focus), (vec3s){{0, 1, 0}});
        for (uint32_t i = 2; i < scene.snapshot.pose_count; i++) {
            vec3s seen = glms_mat4_mulv3(to_eye, vec3_load(scene.poses[i].position), 1);
            float half_height = -seen.z * tanf(camera.field_of_view / 2);
            assert_between(fabsf(seen.y) + 0.5, 0, half_height);
            assert_between(fabsf(seen.x) + 0.5, 0, half_height * 4 / 3);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(starts_behind_the_player_and_above),
        cmocka_unit_test(moves_as_the_camera_sees_it),
        cmocka_unit_test(dragging_right_turns_right_and_the_wheel_closes_in),
        cmocka_unit_test(follows_the_same_way_at_any_frame_rate),
        cmocka_unit_test(never_goes_under_the_players_floor),
        cmocka_unit_test(turns_with_a_platform_between_ticks_and_across_the_wrap),
        cmocka_unit_test(cuts_at_a_teleport),
        cmocka_unit_test(sinks_smoothly_with_a_crouch_and_swings_behind_when_asked),
        cmocka_unit_test(aligns_with_any_up_direction),
        cmocka_unit_test(frames_the_moving_bodies_when_there_is_no_player),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
