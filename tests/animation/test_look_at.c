// Look-at: its limits, its rate, and how it combines with clips.
#include "keel/character.h"
#include "tests/animation/stage.h"
#include "tests/animation/synthetic_model.h"

#include <string.h>

#define DT 0.005f

enum { LOOKER, TWIN };

static const vec3s eye = {{0, 1.6f, 0}};

static Harness open_pair(Device *device, const TestModel *synthetic) {
    Harness harness = harness_open(device);
    harness_add(&harness, animator_add_skeleton(harness.animator, &synthetic->def));
    harness_add(&harness, 0);
    harness.controls.items[LOOKER].slots[KEEL_LAYER_LOOK].flags = SLOT_AIMS;
    return harness;
}

static vec3s direction(float yaw_degrees, float pitch_degrees) {
    float yaw = glm_rad(yaw_degrees), pitch = glm_rad(pitch_degrees);
    return (vec3s){{sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch)}};
}

static vec3s column(const Harness *harness, uint32_t node, int index) {
    const Affine *bone = &harness_bones(harness, LOOKER)[node];
    return glms_vec3_normalize((vec3s){{bone->rows[0][index], bone->rows[1][index], bone->rows[2][index]}});
}

static float degrees_between(vec3s a, vec3s b) {
    return glm_deg(atan2f(glms_vec3_norm(glms_vec3_cross(a, b)), glms_vec3_dot(a, b)));
}

static void look_at(Harness *harness, vec3s offset, int ticks) {
    vec3_store(harness->controls.items[LOOKER].look_target, glms_vec3_add(eye, offset));
    for (int tick = 0; tick < ticks; tick++) {
        harness_tick(harness, DT);
    }
}

static void the_head_turns_within_its_limits_and_the_neck_shares(void **state) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 1);
    Harness harness = open_pair(*state, synthetic);
    look_at(&harness, direction(120, 0), 20);
    assert_near(degrees_between(column(&harness, HEAD, 2), direction(36, 0)), 0, 0.01);
    look_at(&harness, direction(120, 0), 40);
    assert_near(degrees_between(column(&harness, HEAD, 2), direction(70, 0)), 0, 0.01);
    assert_near(degrees_between(column(&harness, NECK, 2), direction(28, 0)), 0, 0.01);
    // Right behind, it stays on its side.
    look_at(&harness, direction(-175, 0), 5);
    assert_near(degrees_between(column(&harness, HEAD, 2), direction(70, 0)), 0, 0.01);
    look_at(&harness, direction(-100, -85), 120);
    assert_near(degrees_between(column(&harness, HEAD, 2), direction(-70, -60)), 0, 0.01);
    assert_near(column(&harness, HEAD, 0).y, 0, 1e-5);
    harness_close(&harness);
    free(synthetic);
}

static void no_target_flips_the_head_or_outruns_the_rate(void **state) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 1);
    Harness harness = open_pair(*state, synthetic);
    vec3s gaze = direction(0, 0);
    for (int tick = 0; tick < 900; tick++) {
        float angle = 2.4f * (float)tick;
        vec3s circling = direction(angle, 10), overhead = direction(0, angle), at_the_eye = {{0, 0, 0}};
        look_at(&harness, tick < 300 ? circling : tick < 600 ? overhead : tick % 50 < 25 ? at_the_eye : circling, 1);
        assert_between(degrees_between(column(&harness, HEAD, 2), gaze), 0, 360 * DT + 1e-3);
        assert_between(column(&harness, HEAD, 1).y, 0.4999, 1.0001);
        gaze = column(&harness, HEAD, 2);
    }
    harness_close(&harness);
    free(synthetic);
}

static void look_at_adds_to_the_clips_and_leaves_no_residue(void **state) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 2);
    Harness harness = open_pair(*state, synthetic);
    for (int tick = 0; tick < 180; tick++) {
        for (int i = 0; i < 2; i++) {
            harness.controls.items[i].slots[KEEL_LAYER_ACTION].clips[0] = (SlotClip){1, (float)tick * DT, 1};
        }
        harness.controls.items[LOOKER].slots[KEEL_LAYER_LOOK].flags = tick < 100 ? SLOT_AIMS : 0;
        look_at(&harness, glms_vec3_scale(direction(15, 10), 1000), 1);
        uint32_t untouched = tick < 170 ? NECK : MODEL_BONES;
        assert_memory_equal(harness_bones(&harness, LOOKER), harness_bones(&harness, TWIN), untouched * sizeof(Affine));
        if (tick == 99) {
            assert_near(degrees_between(column(&harness, HEAD, 2), direction(15, 10)), 0, 0.1);
        }
    }
    harness_close(&harness);
    free(synthetic);
}

// The model faces +x and has no neck, and its placement turns it to face -z.
static void limits_follow_the_rig_and_the_placement(void **state) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 1);
    memcpy(synthetic->def.rotation, rotation_from_vector((vec3s){{0, -GLM_PI_2f, 0}}).raw, sizeof(float[4]));
    synthetic->def.neck = -1;
    Harness harness = open_pair(*state, synthetic);
    memcpy(harness.placements.items->rotation, rotation_from_vector((vec3s){{0, GLM_PI_2f, 0}}).raw, sizeof(float[4]));
    look_at(&harness, direction(80, 20), 80);
    assert_near(degrees_between(column(&harness, HEAD, 0), direction(110, 20)), 0, 0.01);
    assert_near(degrees_between(column(&harness, NECK, 0), direction(180, 0)), 0, 0.01);
    harness_close(&harness);
    free(synthetic);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_head_turns_within_its_limits_and_the_neck_shares),
        cmocka_unit_test(no_target_flips_the_head_or_outruns_the_rate),
        cmocka_unit_test(look_at_adds_to_the_clips_and_leaves_no_residue),
        cmocka_unit_test(limits_follow_the_rig_and_the_placement),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
