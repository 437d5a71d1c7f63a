// What a player would see of layers, fades and baked clips.
#include "asset/model/pose.h"
#include "keel/character.h"
#include "tests/animation/puppet.h"
#include "tests/animation/stage.h"

#include <string.h>

enum { IDLE, WALK, PUNCH, OTHER_IDLE };

static bool same_bits(const Stage *stage, uint32_t a, uint32_t b, uint32_t first, uint32_t last) {
    return memcmp((const char *)(stage_joints(stage, a) + first), (const char *)(stage_joints(stage, b) + first),
                  (last - first + 1) * sizeof(Affine)) == 0;
}

static void a_punch_while_walking_takes_only_the_arms(void **state) {
    enum { BOTH, WALKER, PUNCHER, OTHER, BEGIN = 6, END = 30, BLEND_TICKS = 12 };
    Puppet *puppet = puppet_create(PUPPET_BONES, 1);
    // With the hips still in both clips, arms can be compared in world space.
    puppet_set_motion(puppet, IDLE, HIPS, (Motion){.start = puppet->nodes[HIPS].rest});
    puppet_set_motion(puppet, WALK, HIPS, (Motion){.start = puppet->nodes[HIPS].rest});
    puppet->weight[SPINE] = 1;
    Stage stage = stage_open_with(*state, &puppet->def, 4);
    for (int tick = 0; tick < 50; tick++) {
        float time = (float)tick / 60;
        for (uint32_t i = 0; i < 4; i++) {
            LayerSlot *slots = stage.controls.items[i].slots;
            bool punches = i == PUNCHER || (i != WALKER && tick >= BEGIN && tick < END);
            slots[KEEL_LAYER_IDLE] = playing(i == OTHER ? OTHER_IDLE : IDLE, time, 0);
            slots[KEEL_LAYER_LOCOMOTION] = playing(i == PUNCHER ? NO_INDEX : WALK, time, 1);
            slots[KEEL_LAYER_ACTION] = playing(punches ? PUNCH : NO_INDEX, time, 1);
            slots[KEEL_LAYER_LOOK] = playing(NO_INDEX, 0, (uint32_t)tick);
        }
        stage_tick(&stage, 1.0f / 60);
        assert_true(same_bits(&stage, BOTH, WALKER, HIPS, FOOT));
        assert_int_equal(same_bits(&stage, BOTH, PUNCHER, SPINE, HEAD), tick >= BEGIN + BLEND_TICKS - 1 && tick < END);
        assert_int_equal(same_bits(&stage, BOTH, WALKER, SPINE, HEAD), tick < BEGIN || tick >= END + BLEND_TICKS - 1);
        // The idle clip leaves no trace, so the arms never pass by way of it.
        assert_true(same_bits(&stage, BOTH, OTHER, HIPS, HEAD));
    }
    stage_close(&stage);
    free(puppet);
}

static Motion turned_about_y(float degrees, float degrees_a_second) {
    Motion motion = {.start.scale = {1, 1, 1}, .spin.y = glm_rad(degrees_a_second)};
    memcpy(motion.start.rotation, rotation_from_vector((vec3s){{0, glm_rad(degrees), 0}}).raw, sizeof(float[4]));
    return motion;
}

// From 0 to 360.
static float heading(const Affine *joint) {
    return 180 + glm_deg(atan2f(-joint->rows[0][2], -joint->rows[2][2]));
}

static void mixes_weights_and_fades_take_the_short_way(void **state) {
    Puppet *puppet = puppet_create(1, 1);
    puppet_set_motion(puppet, 0, 0, turned_about_y(178, 0));
    puppet_set_motion(puppet, 1, 0, turned_about_y(-178, 0));
    Stage stage = stage_open_with(*state, &puppet->def, 3);
    PoseControl *mixed = stage.controls.items, *weighted = mixed + 1, *faded = mixed + 2;
    for (int tick = 0; tick <= 10; tick++) {
        float share = (float)tick / 10;
        mixed->slots[0] = weighted->slots[0] = faded->slots[0] = playing(0, 0, 0);
        mixed->slots[0].clips[1].index = 1;
        mixed->slots[0].mix = share;
        weighted->slots[1] = playing(1, 0, 0);
        weighted->slots[1].weight = share;
        faded->slots[1] = playing(tick ? 1 : NO_INDEX, 0, 0);
        stage_tick(&stage, 0.02f);
        assert_near(heading(stage_joints(&stage, 0)), 178 + 4 * share, 0.01);
        assert_near(heading(stage_joints(&stage, 1)), 178 + 4 * share, 0.01);
        assert_near(heading(stage_joints(&stage, 2)), 178 + 4 * glm_smoothstep(0, 1, share), 0.01);
    }
    stage_close(&stage);
    free(puppet);
}

static void negated_keys_change_nothing(void **state) {
    Puppet *puppets[] = {puppet_create(20, 2), puppet_create(20, 2)};
    uint64_t seed = 3;
    for (int i = 0; i < 200; i++) {
        PuppetKeys *keys = &puppets[1]->keys[i % PUPPET_CLIPS][random_next(&seed) % 20];
        float *rotation = keys->rotations[random_next(&seed) % PUPPET_KEYS];
        for (int component = 0; component < 4; component++) {
            rotation[component] = -rotation[component];
        }
    }
    Stage stage = stage_open_with(*state, &puppets[0]->def, 1);
    stage_add(&stage, animator_add_skeleton(stage.animator, &puppets[1]->def));
    for (uint32_t tick = 0; tick < 60; tick++) {
        LayerSlot slot = playing(tick / 7 % PUPPET_CLIPS, (float)tick / 60, tick / 7);
        slot.clips[1] = (SlotClip){WALK, 0.5f, 0};
        slot.mix = 0.3f;
        stage.controls.items[0].slots[1] = stage.controls.items[1].slots[1] = slot;
        stage_tick(&stage, 1.0f / 60);
        assert_near(joints_difference(stage_joints(&stage, 0), stage_joints(&stage, 1), 20), 0, 1e-6);
    }
    stage_close(&stage);
    free(puppets[0]);
    free(puppets[1]);
}

static void a_fade_keeps_the_velocity(void **state) {
    Puppet *puppet = puppet_create(1, 1);
    puppet_set_motion(puppet, 0, 0, turned_about_y(100, 120));
    puppet_set_motion(puppet, 1, 0, turned_about_y(200, -90));
    Stage stage = stage_open_with(*state, &puppet->def, 1);
    float last = 0, speed = 120;
    for (uint32_t tick = 0; tick < 700; tick++) {
        // The later changes interrupt a fade.
        uint32_t start = (tick > 100) + (tick > 190) + (tick > 220);
        stage.controls.items->slots[0] = playing(start % 2, (float)tick / 1000, start);
        stage_tick(&stage, 0.001f);
        float now = heading(stage.joints.items);
        if (tick > 0) {
            assert_near((now - last) * 1000, speed, 25);
            speed = (now - last) * 1000;
        }
        last = now;
    }
    assert_near(speed, -90, 0.5);
    stage_close(&stage);
    free(puppet);
}

static void interruptions_and_loop_seams_never_pop(void **state) {
    Puppet *puppet = puppet_create(PUPPET_BONES, 4);
    Stage stage = stage_open_with(*state, &puppet->def, 2);
    PopWatch watches[2 * PUPPET_BONES] = {0};
    uint64_t seed = 5;
    for (int tick = 0; tick < 2500; tick++) {
        LayerSlot *loop = stage.controls.items[0].slots, *slots = stage.controls.items[1].slots;
        *loop = playing(IDLE, fmodf((float)tick / 1000, PUPPET_DURATION), 0);
        loop->flags = SLOT_LOOPS;
        for (int layer = 0; layer < LAYER_COUNT; layer++) {
            slots[layer].clips[0].time += 0.001f;
            if (random_next(&seed) % (tick < 1000 ? 10 : 150) == 0) {
                slots[layer] = playing(random_next(&seed) % (2 * PUPPET_CLIPS), 0, slots[layer].start + 1);
                slots[layer].blend_time = random_between(&seed, 0.1f, 0.5f);
            }
        }
        stage_tick(&stage, 0.001f);
        for (uint32_t joint = 0; joint < COUNT_OF(watches); joint++) {
            assert_false(pop_watch_sees(&watches[joint], joint_position(&stage.joints.items[joint])));
        }
    }
    stage_close(&stage);
    free(puppet);
}

static void wide_arcs_are_baked_closely(void **state) {
    Puppet *puppet = puppet_create(PUPPET_BONES, 5);
    for (uint32_t node = 0; node < PUPPET_BONES; node++) {
        puppet_set_motion(puppet, 0, node, (Motion){.start = puppet->nodes[node].rest, .spin = {{1, 2, 2.5f}}});
    }
    for (int i = -3; i < 40; i++) {
        float time = 0.0313f * (float)i;
        Transform locals[PUPPET_BONES];
        Affine posed[PUPPET_BONES], exact[PUPPET_BONES];
        assert_ok(animator_pose_clip(*state, &puppet->model, 0, time, posed));
        model_sample(&puppet->model, 0, time, locals);
        model_compose(&puppet->model, locals, exact);
        assert_near(joints_difference(posed, exact, PUPPET_BONES), 0, 5e-5);
    }
    free(puppet);
}

static void steps_stay_steps_and_give_fades_no_speed(void **state) {
    Puppet *puppet = puppet_create(1, 1);
    float times[] = {0, 0.5f, 0.5f, 1}, places[] = {1, 0, 0, 1, 0, 0, 2, 0, 0, 2, 0, 0};
    puppet->channels[0][0].translation = (ModelTrack){4, times, places};
    Affine posed;
    assert_ok(animator_pose_clip(*state, &puppet->model, 0, nextafterf(0.5f, 0), &posed));
    assert_near(posed.rows[0][3], 1, 0);
    assert_ok(animator_pose_clip(*state, &puppet->model, 0, 0.5f, &posed));
    assert_near(posed.rows[0][3], 2, 0);

    Stage stage = stage_open_with(*state, &puppet->def, 3);
    for (uint32_t tick = 0; tick < 25; tick++) {
        for (uint32_t i = 0; i < 3; i++) {
            stage.controls.items[i].slots[0] = playing(tick ? NO_INDEX : 0, 0.499f + 0.001f * (float)i, 0);
        }
        stage_tick(&stage, 0.01f);
        for (uint32_t i = 0; i < 3; i++) {
            assert_between(stage.joints.items[i].rows[0][3], 0, 2);
        }
    }
    stage_close(&stage);
    free(puppet);
}

// The model has z up and its hips travel along -y while they rise.
static void a_gait_loses_its_travel_and_keeps_its_height(void **state) {
    Puppet *puppet = puppet_create(PUPPET_BONES, 6);
    puppet_set_motion(puppet, WALK, HIPS, (Motion){.start = puppet->nodes[HIPS].rest, .velocity = {{0, -1.5f, 0.2f}}});
    puppet->clip_defs[WALK] = (ClipDef){.clip = WALK, .start = 0.25f, .end = 0.75f, .in_place = true};
    memcpy(puppet->def.rotation, rotation_from_vector((vec3s){{-GLM_PI_2f, 0, 0}}).raw, sizeof(float[4]));
    Stage stage = stage_open_with(*state, &puppet->def, 1);
    stage.controls.items->slots[0] = playing(WALK, 0.4f, 0);
    stage_tick(&stage, 0);
    assert_near(joint_position(stage.joints.items).y, 0.9 - 1.5 * 0.25, 1e-5);
    assert_near(joint_position(stage.joints.items).z, 0.2 * 0.65, 1e-5);
    Affine posed[PUPPET_BONES];
    assert_ok(animator_pose_clip(*state, &puppet->model, WALK, 0.65f, posed));
    assert_near(joint_position(posed).y, 0.9 - 1.5 * 0.65, 1e-5);
    stage_close(&stage);
    free(puppet);
}

static void bad_definitions_are_refused(void **state) {
    Puppet *puppet = puppet_create(PUPPET_BONES, 7);
    Affine posed[PUPPET_BONES];
    assert_false(animator_pose_clip(*state, &puppet->model, PUPPET_CLIPS, 0, posed));
    assert_contains(keel_last_error(), "no clip 4");
    assert_false(animator_pose_clip(*state, &puppet->model, 0, NAN, posed));
    assert_contains(keel_last_error(), "finite");

    Stage stage = stage_open(*state);
    assert_int_equal(animator_add_instance(stage.animator, 0), NO_INDEX);
    puppet->clip_defs[PUNCH].end = -1;
    assert_int_equal(animator_add_skeleton(stage.animator, &puppet->def), NO_INDEX);
    assert_contains(keel_last_error(), "clip 2 cannot play");
    puppet->clip_defs[PUNCH].end = 1;
    puppet->def.head = PUPPET_BONES;
    assert_int_equal(animator_add_skeleton(stage.animator, &puppet->def), NO_INDEX);
    assert_contains(keel_last_error(), "neck and head");

    // The animator still works.
    puppet->def.head = HEAD;
    stage_add(&stage, animator_add_skeleton(stage.animator, &puppet->def));
    stage.controls.items->slots[0] = playing(WALK, 0.5f, 0);
    stage_tick(&stage, 0);
    assert_ok(animator_pose_clip(*state, &puppet->model, WALK, 0.5f, posed));
    assert_near(joints_difference(stage.joints.items, posed, PUPPET_BONES), 0, 1e-6);
    stage_close(&stage);
    free(puppet);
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
