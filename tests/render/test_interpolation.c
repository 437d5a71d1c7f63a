// Interpolation between two snapshots.
#include "tests/render/fake_snapshot.h"
#include "tests/support/testing.h"
#include "world/interpolation.h"

#include <math.h>

static void rotations_take_the_shorter_way(void **state) {
    (void)state;
    FakeSnapshot before;
    FakeSnapshot after;
    fake_snapshot_init(&before);
    fake_snapshot_init(&after);
    fake_add_shape(&before, cube(1, 0), (keel_vec3){0});
    // One radian about y, written with the opposite sign.
    *fake_add_shape(&after, cube(1, 0), (keel_vec3){0}) = (Pose){{4, 0, 0}, 0, {0, -sinf(0.5f), 0, -cosf(0.5f)}};
    Pose pose = interpolated_shape_pose(&(InterpolatedSnapshot){&before.snapshot, &after.snapshot, 0.5f}, 0);
    assert_near(pose.position[0], 2, 1e-6);
    assert_near(pose.rotation[1], sin(0.25), 1e-6);
    assert_near(pose.rotation[3], cos(0.25), 1e-6);
}

static void new_shapes_and_characters_are_not_interpolated(void **state) {
    (void)state;
    FakeSnapshot before;
    FakeSnapshot after;
    fake_snapshot_init(&before);
    fake_snapshot_init(&after);
    fake_add_shape(&before, cube(1, 0), (keel_vec3){0});
    fake_add_shape(&after, cube(1, 0), (keel_vec3){4, 0, 0});
    after.shapes[0].serial = 1;
    fake_add_shape(&after, cube(1, 0), (keel_vec3){6, 0, 0});
    fake_add_player(&after, NULL, (keel_vec3){8, 0, 0});
    InterpolatedSnapshot interpolated = {&before.snapshot, &after.snapshot, 0.5f};
    assert_near(interpolated_shape_pose(&interpolated, 0).position[0], 4, 0);
    assert_near(interpolated_shape_pose(&interpolated, 1).position[0], 6, 0);
    assert_near(interpolated_character_position(&interpolated, 0).x, 8, 0);
    assert_near(interpolated_bone(&interpolated, 0, 1).rows[0][0], 1, 0);
}

static void a_rotating_bone_keeps_its_scale(void **state) {
    (void)state;
    FakeSnapshot before;
    FakeSnapshot after;
    fake_snapshot_init(&before);
    fake_snapshot_init(&after);
    fake_add_player(&before, NULL, (keel_vec3){0});
    fake_add_player(&after, NULL, (keel_vec3){0});
    after.joints[1] = (Affine){{{0, -1, 0, 2}, {1, 0, 0, 0}, {0, 0, 1, 0}}}; // a quarter turn about z
    Affine bone = interpolated_bone(&(InterpolatedSnapshot){&before.snapshot, &after.snapshot, 0.5f}, 0, 1);
    assert_near(bone.rows[0][0], sqrt(0.5), 1e-6);
    assert_near(bone.rows[0][1], -sqrt(0.5), 1e-6);
    assert_near(bone.rows[0][3], 1, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rotations_take_the_shorter_way),
        cmocka_unit_test(new_shapes_and_characters_are_not_interpolated),
        cmocka_unit_test(a_rotating_bone_keeps_its_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
