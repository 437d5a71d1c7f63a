// A ragdoll's driven bones, moved here by closed forms instead of physics.
#include "animation/ragdoll.h"
#include "asset/model/pose.h"
#include "tests/animation/stage.h"
#include "tests/animation/synthetic_model.h"

#include <string.h>

enum { RAGDOLL, PLAIN };
static const uint32_t chosen[] = {CHEST, HIPS, ARM};

static Harness open_pair(Device *device, const TestModel *synthetic) {
    Harness harness = harness_open_with(device, &synthetic->def, 2);
    assert_int_equal(animator_add_ragdoll(harness.animator, RAGDOLL, chosen, COUNT_OF(chosen)), 0);
    return harness;
}

// It topples and slides, with each bone spinning in its own way.
static void tumble(Harness *harness, float time, Affine *matrices) {
    for (uint32_t i = 0; i < COUNT_OF(chosen); i++) {
        Motion motion = {.start = TRANSFORM_IDENTITY, .velocity = {{2, -0.7f, 0}}, .spin = {{1.5f, (float)i, 0}}};
        motion.start.translation[1] = chosen[i] == HIPS ? 0.9f : 1.3f;
        Transform pose = motion_at(&motion, time);
        matrices[i] = affine_from_transform(&pose);
    }
    Buffer driven = *animator_driven_bones(harness->animator);
    buffer_upload(harness->device, &driven, 0, matrices, sizeof(Affine[COUNT_OF(chosen)]));
}

static void play_both(Harness *harness, float time, bool is_ragdoll) {
    harness->controls.items[RAGDOLL].slots[0] = harness->controls.items[PLAIN].slots[0] = playing(1, time, 0);
    harness->controls.items[RAGDOLL].flags = is_ragdoll ? POSE_RAGDOLL : 0;
}

static void driven_bones_are_set_and_the_rest_follow(void **state) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 1);
    Harness harness = open_pair(*state, synthetic);
    Affine matrices[COUNT_OF(chosen)];
    for (int tick = 0; tick < 5; tick++) {
        play_both(&harness, 0.1f * (float)tick, tick > 0);
        tumble(&harness, 0.1f * (float)tick, matrices);
        harness_tick(&harness, 0.1f);
    }
    Affine expected[MODEL_BONES];
    for (uint32_t node = 0; node < MODEL_BONES; node++) {
        Transform pose = motion_at(&synthetic->motions[1][node], 0.4f);
        Affine local = affine_from_transform(&pose);
        expected[node] = node == HIPS ? local : affine_multiply(&expected[synthetic->nodes[node].parent], &local);
        for (uint32_t i = 0; i < COUNT_OF(chosen); i++) {
            expected[node] = chosen[i] == node ? matrices[i] : expected[node];
        }
    }
    assert_near(bones_difference(harness.bones.items, expected, MODEL_BONES), 0, 1e-4);

    animator_restart_instance(harness.animator, RAGDOLL);
    play_both(&harness, 0.5f, false);
    harness_tick(&harness, 0.01f);
    assert_near(bones_difference(harness_bones(&harness, RAGDOLL), harness_bones(&harness, PLAIN), MODEL_BONES), 0, 0);
    harness_close(&harness);
    free(synthetic);
}

// Whenever it gets up, its placement jumps to where it lies and turns round.
static void falling_and_getting_up_keep_pose_and_velocity(void **state) {
    static const int changes[] = {50, 700, 800, 801, 803, 1000};
    if (under_oclgrind()) {
        skip();
    }
    TestModel *synthetic = test_model_create(MODEL_BONES, 2);
    Harness harness = open_pair(*state, synthetic);
    vec3s places[MODEL_BONES] = {0}, steps[MODEL_BONES] = {0};
    Placement placement = harness.placements.items[0];
    uint32_t passed = 0;
    for (int tick = 0; tick < 1500; tick++) {
        if (passed < COUNT_OF(changes) && tick == changes[passed] && passed++ % 2) {
            vec3_store(placement.position, (vec3s){{places[HIPS].x, 0, 0.3f}});
            memcpy(placement.rotation, glms_quatv((float)passed * 1.5f, GLMS_YUP).raw, sizeof placement.rotation);
        }
        placement.position[0] += 0.003f;
        harness.placements.items[RAGDOLL] = harness.placements.items[PLAIN] = placement;
        Affine matrices[COUNT_OF(chosen)];
        tumble(&harness, (float)tick / 1000, matrices);
        play_both(&harness, (float)tick / 2000, passed % 2);
        harness_tick(&harness, 0.001f);
        for (uint32_t node = 0; node < MODEL_BONES; node++) {
            vec3s place = bone_position(&harness.bones.items[node]), step = glms_vec3_sub(place, places[node]);
            // Far tighter than a pop: no velocity changes by 1 m/s in a tick.
            assert_true(tick < 2 || glms_vec3_distance(step, steps[node]) < 1e-3f);
            places[node] = place;
            steps[node] = step;
        }
    }
    assert_near(bones_difference(harness_bones(&harness, RAGDOLL), harness_bones(&harness, PLAIN), MODEL_BONES), 0, 0);
    harness_close(&harness);
    free(synthetic);
}

static void a_save_resumes_in_mid_fall(void **state) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 3);
    Harness harnesses[] = {open_pair(*state, synthetic), open_pair(*state, synthetic)};
    Affine matrices[COUNT_OF(chosen)];
    for (int tick = 0; tick < 5; tick++) {
        if (tick == 4) {
            ByteWriter writer = {0};
            animator_save(harnesses[0].animator, &writer);
            ByteReader reader = {.at = writer.bytes.items, .left = writer.bytes.count};
            animator_load(harnesses[1].animator, &reader);
            free(writer.bytes.items);
        }
        for (int i = 0; i <= (tick == 4); i++) {
            play_both(&harnesses[i], 0.02f * (float)tick, tick > 1);
            tumble(&harnesses[i], 0.02f * (float)tick, matrices);
            harness_tick(&harnesses[i], 0.02f);
        }
    }
    assert_memory_equal(harnesses[0].bones.items, harnesses[1].bones.items, sizeof(Affine[MODEL_BONES]));
    harness_close(&harnesses[0]);
    harness_close(&harnesses[1]);
    free(synthetic);
}

static void bones_are_chosen_once(void **state) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 4);
    Harness harness = open_pair(*state, synthetic);
    assert_int_equal(animator_add_ragdoll(harness.animator, RAGDOLL, chosen, COUNT_OF(chosen)), 0);
    assert_int_equal(animator_add_ragdoll(harness.animator, PLAIN, (uint32_t[]){ARM, ARM}, 2), NO_INDEX);
    assert_contains(keel_last_error(), "at most once");
    assert_int_equal(animator_add_ragdoll(harness.animator, PLAIN, chosen, 2), COUNT_OF(chosen));
    harness_close(&harness);
    free(synthetic);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(driven_bones_are_set_and_the_rest_follow),
        cmocka_unit_test(falling_and_getting_up_keep_pose_and_velocity),
        cmocka_unit_test(a_save_resumes_in_mid_fall),
        cmocka_unit_test(bones_are_chosen_once),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
