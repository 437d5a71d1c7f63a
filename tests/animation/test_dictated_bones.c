// A ragdoll's bones, here moved by closed forms.
#include "animation/ragdoll.h"
#include "asset/model/pose.h"
#include "tests/animation/puppet.h"
#include "tests/animation/stage.h"

#include <string.h>

enum { RAGDOLL, PLAIN };
static const uint32_t chosen[] = {CHEST, HIPS, ARM};

static Stage open_pair(Device *device, const Puppet *puppet) {
    Stage stage = stage_open_with(device, &puppet->def, 2);
    assert_int_equal(animator_add_ragdoll(stage.animator, RAGDOLL, chosen, COUNT_OF(chosen)), 0);
    return stage;
}

// It topples and slides, with each bone spinning in its own way.
static void tumble(Stage *stage, float time, Affine *matrices) {
    for (uint32_t i = 0; i < COUNT_OF(chosen); i++) {
        Motion motion = {.start = TRANSFORM_IDENTITY, .velocity = {{2, -0.7f, 0}}, .spin = {{1.5f, (float)i, 0}}};
        motion.start.translation[1] = chosen[i] == HIPS ? 0.9f : 1.3f;
        Transform pose = motion_at(&motion, time);
        matrices[i] = affine_from_transform(&pose);
    }
    Buffer dictated = *animator_dictated(stage->animator);
    buffer_upload(stage->device, &dictated, 0, matrices, sizeof(Affine[COUNT_OF(chosen)]));
}

static void play_both(Stage *stage, float time, bool is_ragdoll) {
    stage->controls.items[RAGDOLL].slots[0] = stage->controls.items[PLAIN].slots[0] = playing(1, time, 0);
    stage->controls.items[RAGDOLL].flags = is_ragdoll ? POSE_RAGDOLL : 0;
}

static void chosen_bones_obey_and_the_rest_follow(void **state) {
    Puppet *puppet = puppet_create(PUPPET_BONES, 1);
    Stage stage = open_pair(*state, puppet);
    Affine matrices[COUNT_OF(chosen)];
    for (int tick = 0; tick < 5; tick++) {
        play_both(&stage, 0.1f * (float)tick, tick > 0);
        tumble(&stage, 0.1f * (float)tick, matrices);
        stage_tick(&stage, 0.1f);
    }
    Affine expected[PUPPET_BONES];
    for (uint32_t node = 0; node < PUPPET_BONES; node++) {
        Transform pose = motion_at(&puppet->motions[1][node], 0.4f);
        Affine local = affine_from_transform(&pose);
        expected[node] = node == HIPS ? local : affine_multiply(&expected[puppet->nodes[node].parent], &local);
        for (uint32_t i = 0; i < COUNT_OF(chosen); i++) {
            expected[node] = chosen[i] == node ? matrices[i] : expected[node];
        }
    }
    assert_near(joints_difference(stage.joints.items, expected, PUPPET_BONES), 0, 1e-4);

    animator_restart_instance(stage.animator, RAGDOLL);
    play_both(&stage, 0.5f, false);
    stage_tick(&stage, 0.01f);
    assert_near(joints_difference(stage_joints(&stage, RAGDOLL), stage_joints(&stage, PLAIN), PUPPET_BONES), 0, 0);
    stage_close(&stage);
    free(puppet);
}

// Whenever it gets up, its placement jumps to where it lies and turns round.
static void falling_and_getting_up_keep_pose_and_velocity(void **state) {
    static const int changes[] = {50, 700, 800, 801, 803, 1000};
    if (under_oclgrind()) {
        skip();
    }
    Puppet *puppet = puppet_create(PUPPET_BONES, 2);
    Stage stage = open_pair(*state, puppet);
    vec3s places[PUPPET_BONES] = {0}, steps[PUPPET_BONES] = {0};
    Placement placement = stage.placements.items[0];
    uint32_t passed = 0;
    for (int tick = 0; tick < 1500; tick++) {
        if (passed < COUNT_OF(changes) && tick == changes[passed] && passed++ % 2) {
            vec3_store(placement.position, (vec3s){{places[HIPS].x, 0, 0.3f}});
            memcpy(placement.rotation, glms_quatv((float)passed * 1.5f, GLMS_YUP).raw, sizeof placement.rotation);
        }
        placement.position[0] += 0.003f;
        stage.placements.items[RAGDOLL] = stage.placements.items[PLAIN] = placement;
        Affine matrices[COUNT_OF(chosen)];
        tumble(&stage, (float)tick / 1000, matrices);
        play_both(&stage, (float)tick / 2000, passed % 2);
        stage_tick(&stage, 0.001f);
        for (uint32_t node = 0; node < PUPPET_BONES; node++) {
            vec3s place = joint_position(&stage.joints.items[node]), step = glms_vec3_sub(place, places[node]);
            // Far tighter than a pop: no velocity changes by 1 m/s in a tick.
            assert_true(tick < 2 || glms_vec3_distance(step, steps[node]) < 1e-3f);
            places[node] = place;
            steps[node] = step;
        }
    }
    assert_near(joints_difference(stage_joints(&stage, RAGDOLL), stage_joints(&stage, PLAIN), PUPPET_BONES), 0, 0);
    stage_close(&stage);
    free(puppet);
}

static void a_save_resumes_in_mid_fall(void **state) {
    Puppet *puppet = puppet_create(PUPPET_BONES, 3);
    Stage stages[] = {open_pair(*state, puppet), open_pair(*state, puppet)};
    Affine matrices[COUNT_OF(chosen)];
    for (int tick = 0; tick < 5; tick++) {
        if (tick == 4) {
            ByteWriter writer = {0};
            animator_save(stages[0].animator, &writer);
            ByteReader reader = {.at = writer.bytes.items, .left = writer.bytes.count};
            animator_load(stages[1].animator, &reader);
            free(writer.bytes.items);
        }
        for (int i = 0; i <= (tick == 4); i++) {
            play_both(&stages[i], 0.02f * (float)tick, tick > 1);
            tumble(&stages[i], 0.02f * (float)tick, matrices);
            stage_tick(&stages[i], 0.02f);
        }
    }
    assert_memory_equal(stages[0].joints.items, stages[1].joints.items, sizeof(Affine[PUPPET_BONES]));
    stage_close(&stages[0]);
    stage_close(&stages[1]);
    free(puppet);
}

static void bones_are_chosen_once(void **state) {
    Puppet *puppet = puppet_create(PUPPET_BONES, 4);
    Stage stage = open_pair(*state, puppet);
    assert_int_equal(animator_add_ragdoll(stage.animator, RAGDOLL, chosen, COUNT_OF(chosen)), 0);
    assert_int_equal(animator_add_ragdoll(stage.animator, PLAIN, (uint32_t[]){ARM, ARM}, 2), NO_INDEX);
    assert_contains(keel_last_error(), "at most once");
    assert_int_equal(animator_add_ragdoll(stage.animator, PLAIN, chosen, 2), COUNT_OF(chosen));
    stage_close(&stage);
    free(puppet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chosen_bones_obey_and_the_rest_follow),
        cmocka_unit_test(falling_and_getting_up_keep_pose_and_velocity),
        cmocka_unit_test(a_save_resumes_in_mid_fall),
        cmocka_unit_test(bones_are_chosen_once),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
