// Additive, whole-body, model-space and root-motion clips; clips baked on demand; stretch; and reused instances.
#include "animation/layers/layers.h"
#include "asset/model/pose.h"
#include "tests/animation/stage.h"
#include "tests/animation/synthetic_model.h"

#include <string.h>

enum { IDLE, WALK, ACT, OTHER };

static float gap_between(const Harness *harness, uint32_t a, uint32_t b) {
    return bones_difference(harness_bones(harness, a), harness_bones(harness, b), MODEL_BONES);
}

static void a_clip_minus_itself_changes_nothing(void **state) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 1);
    synthetic->clip_defs[ACT] = (ClipDef){.clip = ACT, .start = 0.6f, .end = 0.6f, .additive = true};
    synthetic->clip_defs[OTHER].additive = true;
    Harness harness = harness_open_with(*state, &synthetic->def, 2);
    for (uint32_t tick = 0; tick <= 20; tick++) {
        LayerSlot *slots = harness.controls.items[1].slots, *plain = harness.controls.items[0].slots;
        slots[0] = plain[0] = playing(WALK, (float)tick / 20, 0);
        slots[2] = playing(ACT, (float)tick / 20, tick / 6);
        slots[3] = playing(OTHER, 0, 0);
        slots[3].clips[0].rate = 0;
        slots[2].weight = slots[3].weight = (float)tick / 20;
        harness_tick(&harness, 0.05f);
        assert_near(gap_between(&harness, 0, 1), 0, 1e-5);
    }
    harness_close(&harness);
    free(synthetic);
}

static void an_additive_clip_goes_on_top(void **state) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 2);
    synthetic->clip_defs[ACT].additive = true;
    synthetic->weight[SPINE] = 1;
    Harness harness = harness_open_with(*state, &synthetic->def, 1);
    harness.controls.items->slots[1] = playing(WALK, 0.3f, 0);
    harness.controls.items->slots[2] = playing(ACT, 0.8f, 0);
    harness_tick(&harness, 0);
    Transform locals[MODEL_BONES];
    for (uint32_t node = 0; node < MODEL_BONES; node++) {
        Transform *pose = &locals[node], first = synthetic->motions[ACT][node].start;
        Transform now = motion_at(&synthetic->motions[ACT][node], node < SPINE ? 0 : 0.8f);
        *pose = motion_at(&synthetic->motions[WALK][node], 0.3f);
        versors turn = glms_quat_mul(glms_quat_conjugate(quat_load(first.rotation)), quat_load(now.rotation));
        memcpy(pose->rotation, glms_quat_mul(quat_load(pose->rotation), turn).raw, sizeof pose->rotation);
        for (int i = 0; i < 3; i++) {
            pose->translation[i] += now.translation[i] - first.translation[i];
            pose->scale[i] *= now.scale[i] / first.scale[i];
        }
    }
    Affine expected[MODEL_BONES];
    model_compose(&synthetic->model, locals, expected);
    assert_near(bones_difference(harness.bones.items, expected, MODEL_BONES), 0, 1e-4);
    harness_close(&harness);
    free(synthetic);
}

static void any_clip_plays_on_any_layer(void **state) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 3);
    synthetic->def.clip_count = 1;
    Harness harness = harness_open_with(*state, &synthetic->def, 1);
    harness_add(&harness, animator_add_skeleton(harness.animator, &synthetic->def));
    for (uint32_t i = 0; i < 6; i++) {
        uint32_t instance = i % 2, clip = 1 + i / 2;
        assert_int_equal(animator_add_clip(harness.animator, instance, &synthetic->model, &synthetic->clip_defs[clip]),
                         clip);
        assert_int_equal(animator_add_clip(harness.animator, instance, &synthetic->model, &synthetic->clip_defs[WALK]),
                         WALK);
        LayerSlot *slot = &harness.controls.items[instance].slots[clip];
        *slot = playing(clip, 0.4f, 0);
        slot->flags = SLOT_WHOLE_BODY;
        harness_tick(&harness, 1);
        Transform locals[MODEL_BONES];
        Affine expected[MODEL_BONES];
        model_sample(&synthetic->model, (int32_t)clip, 0.4f, locals);
        model_compose(&synthetic->model, locals, expected);
        assert_near(bones_difference(harness_bones(&harness, instance), expected, MODEL_BONES), 0, 1e-4);
    }
    assert_int_equal(animator_add_clip(harness.animator, 0, &synthetic->model, &(ClipDef){.clip = 9}), NO_INDEX);
    assert_contains(keel_last_error(), "no clip 9");
    harness_close(&harness);
    free(synthetic);
}

static float degrees_apart(const Affine *a, const Affine *b) {
    float cosine =
        glms_quat_dot(quat_load(transform_from_affine(a).rotation), quat_load(transform_from_affine(b).rotation));
    return glm_deg(2 * acosf(fminf(fabsf(cosine), 1)));
}

static void a_model_space_action_holds_the_chest_while_the_hips_sway(void **state) {
    enum { STEADY, SWAYING, ALONE };
    TestModel *synthetic = test_model_create(MODEL_BONES, 4);
    for (uint32_t clip = 0; clip < MODEL_CLIPS; clip++) {
        for (uint32_t node = 0; node < MODEL_BONES; node++) {
            Motion motion = synthetic->motions[clip][node];
            motion.growth = glms_vec3_zero();
            motion.spin.y = node == HIPS && clip != ACT ? (float)clip - 2 : motion.spin.y;
            test_model_set_motion(synthetic, clip, node, motion);
        }
    }
    Harness harness = harness_open_with(*state, &synthetic->def, 3);
    PopWatch watch = {0};
    float most_sway = 0;
    for (uint32_t tick = 0; tick < 1500; tick++) {
        // The gait changes in mid-action, and the action starts again in mid-fade.
        uint32_t start = tick >= 160;
        for (uint32_t i = 0; i < 3; i++) {
            LayerSlot *slots = harness.controls.items[i].slots;
            slots[1] = playing(tick < 600 ? WALK : OTHER, (float)(tick % 600) / 1000, tick / 600);
            slots[2] = playing(tick >= 100 && tick < 1100 ? ACT : NO_INDEX, (float)(tick - start * 160) / 1000, start);
            slots[2].flags = i == STEADY ? SLOT_MODEL_SPACE : i == ALONE ? SLOT_WHOLE_BODY : 0;
        }
        harness_tick(&harness, 0.001f);
        assert_false(pop_watch_sees(&watch, bone_position(&harness_bones(&harness, STEADY)[FIST])));
        if (tick >= 360 && tick < 1100) {
            const Affine *intended = &harness_bones(&harness, ALONE)[CHEST];
            assert_near(degrees_apart(&harness_bones(&harness, STEADY)[CHEST], intended), 0, 0.2);
            most_sway = fmaxf(most_sway, degrees_apart(&harness_bones(&harness, SWAYING)[CHEST], intended));
        }
    }
    assert_true(most_sway > 20);
    assert_near(gap_between(&harness, STEADY, SWAYING), 0, 0);
    harness_close(&harness);
    free(synthetic);
}

// Its walk and its one action are both the ACT clip, in which the hips move as given.
static Rig rig_with_root_motion(TestModel *synthetic, RigAction *action, Motion hips) {
    test_model_set_motion(synthetic, ACT, HIPS, hips);
    *action = (RigAction){
        "stride", {.clip = ACT, .end = 1, .root_motion = true, .whole_body = true, .loops = true}, .is_look = false};
    Rig rig = {.neck = -1, .head = -1, .root = HIPS, .actions = action, .action_count = 1};
    for (int role = 0; role < ROLE_COUNT; role++) {
        rig.roles[role] = role == ROLE_WALK ? action->clip : (RigClip){.clip = -1};
    }
    return rig;
}

static void root_motion_covers_the_same_ground_at_any_rate(void **state) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 5);
    RigAction action;
    Rig rig = rig_with_root_motion(synthetic, &action,
                                   (Motion){.start = synthetic->nodes[HIPS].rest, .velocity = {{0, 0, 3}}});
    Harness harness = harness_open(*state);
    const RootMotionTracks *paths =
        animator_root_tracks(harness.animator, animator_add_rig(harness.animator, &synthetic->model, &rig));
    static const float rates[] = {0.5f, 7, 30, 60, 144, 1000};
    for (size_t i = 0; i < 2 * COUNT_OF(rates); i++) {
        const LayerSetup setup = {&rig, .scale = 0.5f, .walk_speed = 1.5f, .jog_speed = 4, .run_speed = 8};
        LayerInput input = {.dt = 1 / rates[i / 2],
                            .grounded = true,
                            .action = 2,
                            .action_held = i % 2,
                            .wants_to_move = true,
                            .root_tracks = paths};
        Layers layers = {0};
        PoseControl control;
        double ahead = 0;
        for (int tick = 0; tick < (int)(10 * rates[i / 2]); tick++) {
            input.ground_speed = 1;
            LayerOutput output = layers_step(&layers, &setup, &input, &control);
            ahead += output.root.z;
            assert_true(output.has_root_motion && output.root.x == 0 && output.root.turn == 0);
        }
        assert_near(ahead, 15, 4e-4);
    }
    harness_close(&harness);
    free(synthetic);
}

// The mover does the climbing, so a clip that rose too would leave its capsule and snap back at each loop.
static void a_climbing_state_loses_its_rise(void **state) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 5);
    RigAction action;
    Rig rig = rig_with_root_motion(synthetic, &action,
                                   (Motion){.start = synthetic->nodes[HIPS].rest, .velocity = {{0, 1, 0}}});
    for (int climbs = 0; climbs < 2; climbs++) {
        action.clip.root_motion = false;
        action.kind = KIND_LOCOMOTION_STATE;
        action.along = climbs ? ALONG_UP : ALONG_ANY;
        Harness harness = harness_open(*state);
        harness_add(&harness, animator_add_rig(harness.animator, &synthetic->model, &rig));
        const LayerInput input = {.dt = 0.1f, .own_states = {0, FIRST_CUSTOM_ACTION}};
        Layers layers = {0};
        float heights[6];
        for (size_t tick = 0; tick < COUNT_OF(heights); tick++) {
            layers_step(&layers, &(LayerSetup){.rig = &rig, .scale = 1}, &input, harness.controls.items);
            harness_tick(&harness, input.dt);
            heights[tick] = bone_position(&harness_bones(&harness, 0)[HIPS]).y;
        }
        assert_near(heights[5] - heights[0], climbs ? 0 : 0.5, 1e-4);
        harness_close(&harness);
    }
    free(synthetic);
}

// The model has z up and faces -y.
static void applied_root_motion_gives_back_the_clip(void **state) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 6);
    RigAction action;
    Motion hips = {
        .start = synthetic->motions[ACT][HIPS].start, .velocity = {{0.4f, -1.5f, 0.1f}}, .spin = {{0.2f, 0, 1.4f}}};
    Rig rig = rig_with_root_motion(synthetic, &action, hips);
    versors upright = rotation_from_vector((vec3s){{-GLM_PI_2f, 0, 0}});
    memcpy(rig.rotation, upright.raw, sizeof rig.rotation);
    Harness harness = harness_open(*state);
    harness_add(&harness, animator_add_rig(harness.animator, &synthetic->model, &rig));
    const LayerInput input = {.dt = 0.03f,
                              .grounded = true,
                              .action = 2,
                              .action_held = true,
                              .root_tracks = animator_root_tracks(harness.animator, 0)};
    Layers layers = {0};
    vec3s position = {0};
    float heading = 0;
    for (int tick = 1; tick <= 33; tick++) {
        RootMotion move =
            layers_step(&layers, &(LayerSetup){.rig = &rig, .scale = 1}, &input, harness.controls.items).root;
        position = glms_vec3_add(position, glms_vec3_rotate((vec3s){{move.x, 0, move.z}}, heading, GLMS_YUP));
        heading += move.turn;
        vec3_store(harness.placements.items->position, position);
        memcpy(harness.placements.items->rotation, glms_quat_mul(glms_quatv(heading, GLMS_YUP), upright).raw,
               sizeof(float[4]));
        harness_tick(&harness, input.dt);
        Transform pose = motion_at(&hips, (float)tick * input.dt), turn = TRANSFORM_IDENTITY;
        memcpy(turn.rotation, upright.raw, sizeof turn.rotation);
        Affine local = affine_from_transform(&pose), world = affine_from_transform(&turn),
               expected = affine_multiply(&world, &local);
        assert_near(bones_difference(harness.bones.items, &expected, 1), 0, 4e-3);
    }
    assert_near(heading, 1.4, 0.03);

    // If root motion is not applied, the hips stay in place horizontally.
    harness.placements.items[0] = (Placement){.scale = 1, .rotation = {0, 0, 0, 1}};
    harness_tick(&harness, 0);
    assert_near(glms_vec3_distance(bone_position(harness.bones.items), (vec3s){{0, 0.9f, 0.099f}}), 0, 1e-4);
    harness_close(&harness);
    free(synthetic);
}

// The model has z up and faces -y.
static void stretch_follows_the_facing(void **state) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 7);
    versors upright = rotation_from_vector((vec3s){{-GLM_PI_2f, 0, 0}});
    memcpy(synthetic->def.rotation, upright.raw, sizeof(float[4]));
    Harness harness = harness_open_with(*state, &synthetic->def, 2);
    for (int i = 0; i < 2; i++) {
        harness.controls.items[i].slots[0] = playing(WALK, 0.5f, 0);
        memcpy(harness.placements.items[i].rotation, upright.raw, sizeof(float[4]));
    }
    vec3_store(harness.placements.items[1].stretch, (vec3s){{1, -0.5f, 0.25f}});
    harness_tick(&harness, 0);
    const Affine stretch = {{{2, 0, 0, 0}, {0, 0.5f, 0, 0}, {0, 0, 1.25f, 0}}};
    for (uint32_t node = 0; node < MODEL_BONES; node++) {
        Affine expected = affine_multiply(&stretch, &harness_bones(&harness, 0)[node]);
        assert_near(bones_difference(&harness_bones(&harness, 1)[node], &expected, 1), 0, 1e-5);
    }
    harness_close(&harness);
    free(synthetic);
}

static void a_reused_instance_starts_afresh(void **state) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 8);
    Harness harness = harness_open_with(*state, &synthetic->def, 2);
    for (uint32_t tick = 0; tick < 3; tick++) {
        harness.controls.items[0].slots[0] = playing(tick, 0.5f, tick);
        harness.controls.items[0].slots[3].flags = SLOT_AIMS;
        harness_tick(&harness, 0.02f);
    }
    animator_restart_instance(harness.animator, 0);
    harness_add(&harness, 0);
    animator_restart_instance(harness.animator, 1);
    for (uint32_t tick = 0; tick < 4; tick++) {
        for (uint32_t i = 0; i < 3; i++) {
            harness.controls.items[i] = pose_control_unset();
            harness.controls.items[i].slots[0] = playing(OTHER, 0.1f, 7);
            harness.controls.items[i].slots[3] = playing(tick ? WALK : NO_INDEX, 0, 0);
        }
        harness_tick(&harness, 0.02f);
        assert_near(gap_between(&harness, 0, 2) + gap_between(&harness, 1, 2), 0, 0);
    }
    harness_close(&harness);
    free(synthetic);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clip_minus_itself_changes_nothing),
        cmocka_unit_test(an_additive_clip_goes_on_top),
        cmocka_unit_test(any_clip_plays_on_any_layer),
        cmocka_unit_test(a_model_space_action_holds_the_chest_while_the_hips_sway),
        cmocka_unit_test(root_motion_covers_the_same_ground_at_any_rate),
        cmocka_unit_test(a_climbing_state_loses_its_rise),
        cmocka_unit_test(applied_root_motion_gives_back_the_clip),
        cmocka_unit_test(stretch_follows_the_facing),
        cmocka_unit_test(a_reused_instance_starts_afresh),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
