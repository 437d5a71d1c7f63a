// Layer blending, fades and clip baking, checked on the final matrices.
#include "asset/model/pose.h"
#include "keel/character.h"
#include "tests/animation/stage.h"
#include "tests/animation/synthetic_model.h"

#include <string.h>

enum { IDLE, WALK, PUNCH, OTHER_IDLE };

static bool same_bits(const Harness *harness, uint32_t a, uint32_t b, uint32_t first, uint32_t last) {
    return memcmp((const char *)(harness_bones(harness, a) + first), (const char *)(harness_bones(harness, b) + first),
                  (last - first + 1) * sizeof(Affine)) == 0;
}

static void a_punch_while_walking_takes_only_the_arms(void **state) {
    enum { BOTH, WALKER, PUNCHER, OTHER, BEGIN = 6, END = 30, BLEND_TICKS = 12 };
    TestModel *synthetic = test_model_create(MODEL_BONES, 1);
    // With the hips still in both clips, arms can be compared in world space.
    test_model_set_motion(synthetic, IDLE, HIPS, (Motion){.start = synthetic->nodes[HIPS].rest});
    test_model_set_motion(synthetic, WALK, HIPS, (Motion){.start = synthetic->nodes[HIPS].rest});
    synthetic->weight[SPINE] = 1;
    Harness harness = harness_open_with(*state, &synthetic->def, 4);
    for (int tick = 0; tick < 50; tick++) {
        float time = (float)tick / 60;
        for (uint32_t i = 0; i < 4; i++) {
            LayerSlot *slots = harness.controls.items[i].slots;
            bool punches = i == PUNCHER || (i != WALKER && tick >= BEGIN && tick < END);
            slots[KEEL_LAYER_IDLE] = playing(i == OTHER ? OTHER_IDLE : IDLE, time, 0);
            slots[KEEL_LAYER_LOCOMOTION] = playing(i == PUNCHER ? NO_INDEX : WALK, time, 1);
            slots[KEEL_LAYER_ACTION] = playing(punches ? PUNCH : NO_INDEX, time, 1);
            slots[KEEL_LAYER_LOOK] = playing(NO_INDEX, 0, (uint32_t)tick);
        }
        harness_tick(&harness, 1.0f / 60);
        assert_true(same_bits(&harness, BOTH, WALKER, HIPS, FOOT));
        assert_int_equal(same_bits(&harness, BOTH, PUNCHER, SPINE, HEAD),
                         tick >= BEGIN + BLEND_TICKS - 1 && tick < END);
        assert_int_equal(same_bits(&harness, BOTH, WALKER, SPINE, HEAD), tick < BEGIN || tick >= END + BLEND_TICKS - 1);
        // The idle clip has no effect, so the arms never pass through its pose.
        assert_true(same_bits(&harness, BOTH, OTHER, HIPS, HEAD));
    }
    harness_close(&harness);
    free(synthetic);
}

static Motion turned_about_y(float degrees, float degrees_a_second) {
    Motion motion = {.start.scale = {1, 1, 1}, .spin.y = glm_rad(degrees_a_second)};
    memcpy(motion.start.rotation, rotation_from_vector((vec3s){{0, glm_rad(degrees), 0}}).raw, sizeof(float[4]));
    return motion;
}

// From 0 to 360.
static float heading(const Affine *bone) {
    return 180 + glm_deg(atan2f(-bone->rows[0][2], -bone->rows[2][2]));
}

static void mixes_weights_and_fades_take_the_short_way(void **state) {
    TestModel *synthetic = test_model_create(1, 1);
    test_model_set_motion(synthetic, 0, 0, turned_about_y(178, 0));
    test_model_set_motion(synthetic, 1, 0, turned_about_y(-178, 0));
    Harness harness = harness_open_with(*state, &synthetic->def, 3);
    PoseControl *mixed = harness.controls.items, *weighted = mixed + 1, *faded = mixed + 2;
    for (int tick = 0; tick <= 10; tick++) {
        float share = (float)tick / 10;
        mixed->slots[0] = weighted->slots[0] = faded->slots[0] = playing(0, 0, 0);
        mixed->slots[0].clips[1].index = 1;
        mixed->slots[0].mix = share;
        weighted->slots[1] = playing(1, 0, 0);
        weighted->slots[1].weight = share;
        faded->slots[1] = playing(tick ? 1 : NO_INDEX, 0, 0);
        harness_tick(&harness, 0.02f);
        assert_near(heading(harness_bones(&harness, 0)), 178 + 4 * share, 0.01);
        assert_near(heading(harness_bones(&harness, 1)), 178 + 4 * share, 0.01);
        assert_near(heading(harness_bones(&harness, 2)), 178 + 4 * glm_smoothstep(0, 1, share), 0.01);
    }
    harness_close(&harness);
    free(synthetic);
}

static void negated_keys_change_nothing(void **state) {
    TestModel *synthetics[] = {test_model_create(20, 2), test_model_create(20, 2)};
    uint64_t seed = 3;
    for (int i = 0; i < 200; i++) {
        TestKeys *keys = &synthetics[1]->keys[i % MODEL_CLIPS][random_next(&seed) % 20];
        float *rotation = keys->rotations[random_next(&seed) % MODEL_KEYS];
        for (int component = 0; component < 4; component++) {
            rotation[component] = -rotation[component];
        }
    }
    Harness harness = harness_open_with(*state, &synthetics[0]->def, 1);
    harness_add(&harness, animator_add_skeleton(harness.animator, &synthetics[1]->def));
    for (uint32_t tick = 0; tick < 60; tick++) {
        LayerSlot slot = playing(tick / 7 % MODEL_CLIPS, (float)tick / 60, tick / 7);
        slot.clips[1] = (SlotClip){WALK, 0.5f, 0};
        slot.mix = 0.3f;
        harness.controls.items[0].slots[1] = harness.controls.items[1].slots[1] = slot;
        harness_tick(&harness, 1.0f / 60);
        assert_near(bones_difference(harness_bones(&harness, 0), harness_bones(&harness, 1), 20), 0, 1e-6);
    }
    harness_close(&harness);
    free(synthetics[0]);
    free(synthetics[1]);
}

static void a_fade_keeps_the_velocity(void **state) {
    TestModel *synthetic = test_model_create(1, 1);
    test_model_set_motion(synthetic, 0, 0, turned_about_y(100, 120));
    test_model_set_motion(synthetic, 1, 0, turned_about_y(200, -90));
    Harness harness = harness_open_with(*state, &synthetic->def, 1);
    float last = 0, speed = 120;
    for (uint32_t tick = 0; tick < 700; tick++) {
        // The later changes interrupt a fade.
        uint32_t start = (tick > 100) + (tick > 190) + (tick > 220);
        harness.controls.items->slots[0] = playing(start % 2, (float)tick / 1000, start);
        harness_tick(&harness, 0.001f);
        float now = heading(harness.bones.items);
        if (tick > 0) {
            assert_near((now - last) * 1000, speed, 25);
            speed = (now - last) * 1000;
        }
        last = now;
    }
    assert_near(speed, -90, 0.5);
    harness_close(&harness);
    free(synthetic);
}

static void interruptions_and_loop_seams_never_pop(void **state) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 4);
    Harness harness = harness_open_with(*state, &synthetic->def, 2);
    PopWatch watches[2 * MODEL_BONES] = {0};
    uint64_t seed = 5;
    for (int tick = 0; tick < 2500; tick++) {
        LayerSlot *loop = harness.controls.items[0].slots, *slots = harness.controls.items[1].slots;
        *loop = playing(IDLE, fmodf((float)tick / 1000, CLIP_DURATION), 0);
        loop->flags = SLOT_LOOPS;
        for (int layer = 0; layer < LAYER_COUNT; layer++) {
            slots[layer].clips[0].time += 0.001f;
            if (random_next(&seed) % (tick < 1000 ? 10 : 150) == 0) {
                slots[layer] = playing(random_next(&seed) % (2 * MODEL_CLIPS), 0, slots[layer].start + 1);
                slots[layer].blend_time = random_between(&seed, 0.1f, 0.5f);
            }
        }
        harness_tick(&harness, 0.001f);
        for (uint32_t bone = 0; bone < COUNT_OF(watches); bone++) {
            assert_false(pop_watch_sees(&watches[bone], bone_position(&harness.bones.items[bone])));
        }
    }
    harness_close(&harness);
    free(synthetic);
}

static void wide_arcs_are_baked_closely(void **state) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 5);
    for (uint32_t node = 0; node < MODEL_BONES; node++) {
        test_model_set_motion(synthetic, 0, node,
                              (Motion){.start = synthetic->nodes[node].rest, .spin = {{1, 2, 2.5f}}});
    }
    for (int i = -3; i < 40; i++) {
        float time = 0.0313f * (float)i;
        Transform locals[MODEL_BONES];
        Affine posed[MODEL_BONES], exact[MODEL_BONES];
        assert_ok(animator_pose_clip(*state, &synthetic->model, 0, time, posed));
        model_sample(&synthetic->model, 0, time, locals);
        model_compose(&synthetic->model, locals, exact);
        assert_near(bones_difference(posed, exact, MODEL_BONES), 0, 5e-5);
    }
    free(synthetic);
}

static void steps_stay_steps_and_give_fades_no_speed(void **state) {
    TestModel *synthetic = test_model_create(1, 1);
    float times[] = {0, 0.5f, 0.5f, 1}, places[] = {1, 0, 0, 1, 0, 0, 2, 0, 0, 2, 0, 0};
    synthetic->channels[0][0].translation = (ModelTrack){4, times, places};
    Affine posed;
    assert_ok(animator_pose_clip(*state, &synthetic->model, 0, nextafterf(0.5f, 0), &posed));
    assert_near(posed.rows[0][3], 1, 0);
    assert_ok(animator_pose_clip(*state, &synthetic->model, 0, 0.5f, &posed));
    assert_near(posed.rows[0][3], 2, 0);

    Harness harness = harness_open_with(*state, &synthetic->def, 3);
    for (uint32_t tick = 0; tick < 25; tick++) {
        for (uint32_t i = 0; i < 3; i++) {
            harness.controls.items[i].slots[0] = playing(tick ? NO_INDEX : 0, 0.499f + 0.001f * (float)i, 0);
        }
        harness_tick(&harness, 0.01f);
        for (uint32_t i = 0; i < 3; i++) {
            assert_between(harness.bones.items[i].rows[0][3], 0, 2);
        }
    }
    harness_close(&harness);
    free(synthetic);
}

// The model has z up and its hips travel along -y while they rise.
static void a_gait_loses_its_travel_and_keeps_its_height(void **state) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 6);
    test_model_set_motion(synthetic, WALK, HIPS,
                          (Motion){.start = synthetic->nodes[HIPS].rest, .velocity = {{0, -1.5f, 0.2f}}});
    synthetic->clip_defs[WALK] = (ClipDef){.clip = WALK, .start = 0.25f, .end = 0.75f, .in_place = true};
    memcpy(synthetic->def.rotation, rotation_from_vector((vec3s){{-GLM_PI_2f, 0, 0}}).raw, sizeof(float[4]));
    Harness harness = harness_open_with(*state, &synthetic->def, 1);
    harness.controls.items->slots[0] = playing(WALK, 0.4f, 0);
    harness_tick(&harness, 0);
    assert_near(bone_position(harness.bones.items).y, 0.9 - 1.5 * 0.25, 1e-5);
    assert_near(bone_position(harness.bones.items).z, 0.2 * 0.65, 1e-5);
    Affine posed[MODEL_BONES];
    assert_ok(animator_pose_clip(*state, &synthetic->model, WALK, 0.65f, posed));
    assert_near(bone_position(posed).y, 0.9 - 1.5 * 0.65, 1e-5);
    harness_close(&harness);
    free(synthetic);
}

static void bad_definitions_are_refused(void **state) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 7);
    Affine posed[MODEL_BONES];
    assert_false(animator_pose_clip(*state, &synthetic->model, MODEL_CLIPS, 0, posed));
    assert_contains(keel_last_error(), "no clip 4");
    assert_false(animator_pose_clip(*state, &synthetic->model, 0, NAN, posed));
    assert_contains(keel_last_error(), "finite");

    Harness harness = harness_open(*state);
    assert_int_equal(animator_add_instance(harness.animator, 0), NO_INDEX);
    synthetic->clip_defs[PUNCH].end = -1;
    assert_int_equal(animator_add_skeleton(harness.animator, &synthetic->def), NO_INDEX);
    assert_contains(keel_last_error(), "clip 2 cannot play");
    synthetic->clip_defs[PUNCH].end = 1;
    synthetic->def.head = MODEL_BONES;
    assert_int_equal(animator_add_skeleton(harness.animator, &synthetic->def), NO_INDEX);
    assert_contains(keel_last_error(), "neck and head");

    // The animator still works.
    synthetic->def.head = HEAD;
    harness_add(&harness, animator_add_skeleton(harness.animator, &synthetic->def));
    harness.controls.items->slots[0] = playing(WALK, 0.5f, 0);
    harness_tick(&harness, 0);
    assert_ok(animator_pose_clip(*state, &synthetic->model, WALK, 0.5f, posed));
    assert_near(bones_difference(harness.bones.items, posed, MODEL_BONES), 0, 1e-6);
    harness_close(&harness);
    free(synthetic);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_punch_while_walking_takes_only_the_arms),
        cmocka_unit_test(mixes_weights_and_fades_take_the_short_way),
        cmocka_unit_test(negated_keys_change_nothing),
        cmocka_unit_test(a_fade_keeps_the_velocity),
        cmocka_unit_test(interruptions_and_loop_seams_never_pop),
        cmocka_unit_test(wide_arcs_are_baked_closely),
        cmocka_unit_test(steps_stay_steps_and_give_fades_no_speed),
        cmocka_unit_test(a_gait_loses_its_travel_and_keeps_its_height),
        cmocka_unit_test(bad_definitions_are_refused),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
