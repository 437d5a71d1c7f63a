// Rig detection on the hero, whose rig is known, and on the hero renamed after other common rigs.
#include "asset/import/load.h"
#include "asset/model/pose.h"
#include "asset/rig/rig.h"
#include "base/memory.h"
#include "base/vector.h"
#include "keel/character.h"
#include "tests/asset/gltf_writer.h"
#include "tests/support/testing.h"

#include <string.h>

enum { LEGS = KEEL_LAYER_LOCOMOTION, ARMS = KEEL_LAYER_ACTION, LOOK = KEEL_LAYER_LOOK };

// Each bone's layer, and its name in the hero, Mixamo, Unreal and Rigify. Limbs lack their side.
static const struct {
    uint8_t layer;
    const char *names[4];
} bones[] = {{LEGS, {"hips", "mixamorig:Hips", "pelvis", "DEF-spine"}},
             {ARMS, {"spine", "mixamorig:Spine", "spine_01", "DEF-spine.001"}},
             {ARMS, {"chest", "mixamorig:Spine2", "spine_03", "DEF-spine.003"}},
             {LOOK, {"neck", "mixamorig:Neck", "neck_01", "DEF-spine.004"}},
             {LOOK, {"head", "mixamorig:Head", "head", "DEF-spine.006"}},
             {ARMS, {"shoulder_", "Shoulder", "clavicle_", "DEF-shoulder."}},
             {ARMS, {"upper_arm_", "Arm", "upperarm_", "DEF-upper_arm."}},
             {ARMS, {"forearm_", "ForeArm", "lowerarm_", "DEF-forearm."}},
             {ARMS, {"hand_", "Hand", "hand_", "DEF-hand."}},
             {LEGS, {"thigh_", "UpLeg", "thigh_", "DEF-thigh."}},
             {LEGS, {"shin_", "Leg", "calf_", "DEF-shin."}},
             {LEGS, {"foot_", "Foot", "foot_", "DEF-foot."}},
             {LEGS, {"toe_", "ToeBase", "ball_", "DEF-toe."}}};

enum { HERO, MIXAMO, UNREAL, RIGIFY, NAMELESS };

static Model *load_hero(void) {
    Model *model = model_load(KEEL_SOURCE_DIR "/assets/characters/hero.glb");
    assert_ok(model != NULL);
    return model;
}

static Rig detect(const Model *model) {
    Rig rig;
    assert_ok(rig_detect(model, &rig));
    return rig;
}

static int bone_row(const char *name) {
    for (int row = 0; row < (int)COUNT_OF(bones); row++) {
        if (strncmp(name, bones[row].names[HERO], strlen(bones[row].names[HERO])) == 0) {
            return row;
        }
    }
    return -1;
}

static void rename_bones(Model *model, int scheme) {
    for (uint32_t i = 0; i < model->node_count; i++) {
        char *old = model->nodes[i].name;
        int row = bone_row(old);
        const char *side = row < 0 ? "" : old + strlen(bones[row].names[HERO]);
        if (row < 0 || scheme == NAMELESS) {
            model->nodes[i].name = text_format("nodes[%u]", i);
        } else if (scheme == MIXAMO && side[0]) {
            model->nodes[i].name =
                text_format("mixamorig:%s%s", side[0] == 'l' ? "Left" : "Right", bones[row].names[scheme]);
        } else {
            model->nodes[i].name = text_format("%s%s", bones[row].names[scheme], side);
        }
        free(old);
    }
}

static void assert_hero_gaits(const Rig *rig, double scale) {
    static const double speeds[] = {[ROLE_WALK] = 1.5, [ROLE_JOG] = 4.5, [ROLE_RUN] = 8};
    for (int role = ROLE_WALK; role <= ROLE_RUN; role++) {
        assert_near(rig->roles[role].speed / scale, speeds[role], 0.03 * speeds[role]);
        const RigClip *gait = &rig->roles[role];
        assert_near(remainder(gait->phase, 1), 0, 0.06);
        assert_int_equal(gait->event_count, 2);
        assert_string_equal(gait->events[1].name, "footstep");
        assert_near((gait->events[1].time - gait->events[0].time) / (gait->end - gait->start), 0.5, 0.03);
    }
}

static void assert_chain(const Model *hero, RigChain chain, const char *upper, const char *lower, const char *end) {
    assert_string_equal(hero->nodes[chain.upper].name, upper);
    assert_string_equal(hero->nodes[chain.lower].name, lower);
    assert_string_equal(hero->nodes[chain.end].name, end);
}

static void assert_hero_limbs(const Model *hero, const Rig *rig) {
    assert_true(rig->leg_count == 2 && rig->arm_count == 2 && rig->foot_ik && rig->hand_ik);
    assert_string_equal(hero->nodes[rig->root].name, "hips");
    assert_chain(hero, rig->legs[0], "thigh_l", "shin_l", "foot_l");
    assert_chain(hero, rig->legs[1], "thigh_r", "shin_r", "foot_r");
    assert_chain(hero, rig->arms[0], "upper_arm_l", "forearm_l", "hand_l");
    assert_chain(hero, rig->arms[1], "upper_arm_r", "forearm_r", "hand_r");
}

static void the_hero_is_detected_under_every_naming_scheme(void **state) {
    (void)state;
    static const char *const clips[ROLE_COUNT] = {"idle", "walk", "jog", "run", "jump", "fall", "land", "punch"};
    Model *hero = load_hero();
    for (int scheme = HERO; scheme <= NAMELESS; scheme++) {
        Model *model = load_hero();
        rename_bones(model, scheme);
        Rig rig = detect(model);
        for (int role = 0; role <= ROLE_PUNCH; role++) {
            assert_string_equal(model->clips[rig.roles[role].clip].name, clips[role]);
        }
        for (uint32_t i = 0; i < model->node_count; i++) {
            int row = bone_row(hero->nodes[i].name);
            assert_int_equal(rig.affinity[i], row < 0 ? LEGS : bones[row].layer);
            assert_near(rig.weight[i], i == node_named(hero, "spine") ? 0.5 : 1, 0);
        }
        assert_int_equal(rig.neck, node_named(hero, "neck"));
        assert_int_equal(rig.head, node_named(hero, "head"));
        assert_int_equal(rig.fist, node_named(hero, "hand_r"));
        assert_near(fabsf(rig.rotation[3]), 1, 1e-6);
        assert_near(rig.height, 1.8, 0.05);
        assert_near(rig.floor, 0, 0.01);
        assert_hero_gaits(&rig, 1);
        assert_hero_limbs(hero, &rig);
        rig_free(&rig);
        model_free(model);
    }
    model_free(hero);
}

static void the_hit_spans_the_fist_s_furthest_reach(void **state) {
    (void)state;
    Model *model = load_hero();
    Rig rig = detect(model);
    const RigClip *punch = &rig.roles[ROLE_PUNCH];
    float furthest = -INFINITY, when = 0;
    for (int step = 0; step <= 100; step++) {
        float time = model->clips[punch->clip].duration * (float)step / 100, center[3];
        Affine world = world_at(model, punch->clip, time, "hand_r");
        affine_apply(&world, rig.fist_center, center);
        when = center[2] > furthest ? time : when;
        furthest = fmaxf(furthest, center[2]);
    }
    assert_between(when, rig.hit_begin, rig.hit_end);
    assert_int_equal(punch->event_count, 2);
    assert_string_equal(punch->events[0].name, "hit_begin");
    assert_near(punch->events[0].time, rig.hit_begin, 0);
    assert_near(punch->events[1].time, rig.hit_end, 0);
    assert_between(rig.hit_end - rig.hit_begin, 0.05, 0.3);
    assert_between(rig.hit_begin, punch->start, punch->end);
    assert_between(rig.fist_radius, 0.04, 0.12);
    assert_between(glms_vec3_norm(vec3_load(rig.fist_center)), 0.02, 0.12);
    rig_free(&rig);
    model_free(model);
}

// Puts the whole model under a new root.
static void add_root(Model *model, Transform rest) {
    ModelNode *nodes = NEW(ModelNode, model->node_count + 1);
    nodes[0] = (ModelNode){text_copy("added"), -1, .rest = rest};
    for (uint32_t i = 0; i < model->node_count; i++) {
        nodes[i + 1] = model->nodes[i];
        nodes[i + 1].parent++;
    }
    free(model->nodes);
    model->nodes = nodes;
    model->node_count++;
    for (uint32_t i = 0; i < model->binding_count; i++) {
        model->bindings[i].node++;
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        model->meshes[i].node++;
    }
    for (uint32_t i = 0; i < model->clip_count; i++) {
        for (uint32_t c = 0; c < model->clips[i].channel_count; c++) {
            model->clips[i].channels[c].node++;
        }
    }
}

static void any_right_angle_rotation_and_any_unit_are_detected(void **state) {
    (void)state;
    static const float turns[][4] = {{0, 1, 0, 0}, {0, 1, 0, 1}, {0, -1, 0, 1},
                                     {1, 0, 0, 1}, {1, 1, 1, 1}, {1, 0, 0, 0}};
    for (size_t i = 0; i < 2 * COUNT_OF(turns); i++) {
        Model *model = load_hero();
        versors turn = glms_quat_normalize(quat_load(turns[i / 2]));
        add_root(model, (Transform){.rotation = {turn.x, turn.y, turn.z, turn.w}, .scale = {100, 100, 100}});
        uint32_t clip_count = model->clip_count;
        model->clip_count = i % 2 ? clip_count : 0; // with no clips, facing comes from the limbs' names
        Rig rig = detect(model);
        assert_near(fabsf(glms_quat_mul(quat_load(rig.rotation), turn).w), 1, 1e-5);
        assert_near(rig.height, 180, 5);
        if (model->clip_count > 0) {
            assert_hero_gaits(&rig, 100);
        }
        model->clip_count = clip_count;
        rig_free(&rig);
        model_free(model);
    }
}

static void legs_parented_to_the_spine_keep_it_in_locomotion(void **state) {
    (void)state;
    Model *model = load_hero();
    uint32_t spine = node_named(model, "spine"), thigh = node_named(model, "thigh_r");
    assert_true(spine < thigh);
    model->nodes[thigh].parent = (int32_t)spine;
    Rig rig = detect(model);
    assert_int_equal(rig.affinity[node_named(model, "foot_r")], LEGS);
    assert_int_equal(rig.affinity[spine], LEGS);
    assert_int_equal(rig.affinity[node_named(model, "chest")], ARMS);
    rig_free(&rig);
    model_free(model);
}

// Each case gives a clip for each role as a letter, from a; a dash is none.
static void clips_are_chosen_by_name_with_fallbacks(void **state) {
    (void)state;
    static const struct {
        char *names[24];
        const char *roles;
    } cases[] = {
        {{"idle",     "walk",    "jog",       "run",          "jump",        "fall",      "land",      "punch",
          "interact", "float",   "crouch",    "crouch_walk",  "wind_up",     "long_fall", "hard_land", "slide",
          "swim",     "swim_up", "swim_down", "get_up_front", "get_up_back", "wave"},
         "abcdefghijklmnopqrstu"},
        {{"Crouch Idle", "Falling Idle", "Breathing Idle", "Walking Backwards", "Walking", "Slow Run", "Running",
          "Running Jump", "Jumping Up", "Falling To Landing", "Punching", "Treading Water", "Swimming",
          "Crouched Walking", "Hard Landing", "Getting Up", "Picking Up", "Running Slide"},
         "cefgibjkqlanibormmmpp"},
        {{"MM_Walk_Bwd", "MM_Walk_Fwd", "MM_Run_Fwd", "MM_Idle", "MM_Jump", "MM_Fall_Loop", "MM_Land", "MM_Attack_01"},
         "dbccefghhddbefgfbbb--"},
        {{"Sword_Idle", "Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop", "Sprint_Loop", "Jump_Loop", "Jump_Land", "Jump_Start",
          "Sword_Attack", "Punch_Enter", "Punch_Jab", "Swim_Idle_Loop", "Swim_Fwd_Loop", "Crouch_Fwd_Loop",
          "Crouch_Idle_Loop", "Interact"},
         "bcdehfgkplonhfgommm--"},
        {{"static", "idle", "walk", "sprint", "fall", "die", "attack-kick-right", "attack-melee-left",
          "attack-melee-right", "interact-right", "crouch"},
         "bcddee-ijbkcee-kccc--"},
        {{"Rig|Run", "Rig|Sprint", "Rig|Jump"}, "aaabcc---aaacc-caaa--"},
        {{"Crawler_Sit_Idle", "Crawler_Idle_2", "Crawler_Walk"}, "bccccc---bbccc-cccc--"},
        {{"mixamo.com"}, "aaaaaa---aaaaa-aaaa--"},
        {{"Death"}, "---------------------"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ModelNode node = {"only", -1, .rest = TRANSFORM_IDENTITY};
        ModelClip clips[24];
        Model model = {.node_count = 1, .nodes = &node, .clips = clips, .upright = {0, 0, 0, 1}};
        for (; cases[i].names[model.clip_count]; model.clip_count++) {
            clips[model.clip_count] = (ModelClip){cases[i].names[model.clip_count], .duration = 1};
        }
        Rig rig = detect(&model);
        char roles[ROLE_COUNT + 1] = "";
        for (int role = 0; role < FIRST_OPTIONAL_ROLE; role++) {
            roles[role] = (char)(rig.roles[role].clip < 0 ? '-' : 'a' + rig.roles[role].clip);
        }
        assert_string_equal(roles, cases[i].roles);
        assert_true(rig.height > 0);
        rig_free(&rig);
    }
}

int main(void) {
    setenv("KEEL_CACHE", scratch_path("cache"), 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_hero_is_detected_under_every_naming_scheme),
                                       cmocka_unit_test(the_hit_spans_the_fist_s_furthest_reach),
                                       cmocka_unit_test(any_right_angle_rotation_and_any_unit_are_detected),
                                       cmocka_unit_test(legs_parented_to_the_spine_keep_it_in_locomotion),
                                       cmocka_unit_test(clips_are_chosen_by_name_with_fallbacks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
