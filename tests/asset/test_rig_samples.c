// Rig detection on third-party models.
#include "asset/character/character_file.h"

#include "asset/model/pose.h"
#include "base/memory.h"
#include "base/vector.h"
#include "keel/character.h"
#include "tests/asset/gltf_writer.h"
#include "tests/asset/sample_poses.h"
#include "tests/support/testing.h"

#include <string.h>

#define KNIGHT "models/kaykit_knight/Knight.glb"
#define MAN "models/quaternius_man/Male_Casual.fbx"

typedef struct Expected {
    const char *file;
    const char *clips[ROLE_COUNT]; // the ends of their names
    const char *by_layer[3][3];    // some bones of locomotion, action and look
    const char *fist;
    double height;
} Expected;

static const Expected expectations[] = {
    {KNIGHT,
     {"Idle", "Walking_A", "Running_A", "Running_A", "Jump_Start", "Jump_Idle", "Jump_Land", "Punch_A"},
     {{"hips", "toes.l", "handIK.r"}, {"spine", "handslot.r", "Knight_Cape"}, {"head", "Knight_Helmet"}},
     "hand.r",
     2.467},
    {"models/quaternius_robot/robot.glb",
     {"t_Idle", "t_Walking", "t_Running", "t_Running", "t_Jump", "t_Jump", "t_Jump", "t_Punch"},
     {{"Body", "Foot.L", "LowerLeg.R"}, {"Abdomen", "Thumb2.L"}, {"Neck", "Head"}},
     "Palm2.R",
     4.559},
    {MAN,
     {"n_Idle", "n_Walk", "n_Run", "n_Run", "n_Jump", "n_Jump", "n_Jump", "n_Punch"},
     {{"Hips", "Foot.R", "UpperLeg.L"}, {"Torso", "Fingers.R"}, {"Neck", "Head_end"}},
     "Palm.R",
     482.7},
    {"models/fox/Fox.glb",
     {"Survey", "Walk", "Run", "Run", "Run", "Run"},
     {{"b_Spine02_03", "b_LeftHand_011", "b_Tail03_014"}, {NULL}, {"b_Neck_04", "b_Head_05"}},
     NULL,
     79.03},
    {"models/kenney_character/character.glb",
     {"idle", "walk", "walk", "walk", "jump", "jump"},
     {{"root", "leg-left"}, {"torso", "arm-right"}},
     NULL,
     1.1},
    {"models/ozz_biped/walk.fbx",
     {"walk", "walk", "walk", "walk", "walk", "walk"},
     {{"Spine", "LeftFootThumb1"}, {"Spine1", "Neck", "Lefthand"}, {"Head"}},
     NULL,
     175.4},
    {"models/cesium_man/cesium_man.gltf",
     {"", "", "", "", "", ""},
     {{"nodes[2]", "nodes[3]", "nodes[10]"}, {"nodes[11]", "nodes[15]", "nodes[18]"}, {"nodes[19]", "nodes[20]"}},
     NULL,
     1.507},
};

static void assert_clip(const Model *model, const RigClip *clip, const char *ending) {
    assert_int_equal(clip->clip >= 0, ending != NULL);
    if (ending) {
        const char *name = model->clips[clip->clip].name;
        assert_string_equal(name + strlen(name) - MIN(strlen(ending), strlen(name)), ending);
        assert_between(clip->start, 0, clip->end);
        assert_between(clip->end, 0, model->clips[clip->clip].duration);
    }
}

static void clips_layers_and_fit_are_what_an_artist_would_choose(void **state) {
    (void)state;
    for (const Expected *expected = expectations; expected < expectations + COUNT_OF(expectations); expected++) {
        Model *model = sample_load(expected->file);
        Rig rig;
        assert_ok(rig_detect(model, &rig));
        for (int role = 0; role <= ROLE_PUNCH; role++) {
            assert_clip(model, &rig.roles[role], expected->clips[role]);
        }
        for (int i = 0; i < 9; i++) {
            const char *bone = expected->by_layer[i / 3][i % 3];
            assert_true(!bone || rig.affinity[node_named(model, bone)] == KEEL_LAYER_LOCOMOTION + i / 3);
        }
        assert_int_equal(rig.fist, expected->fist ? (int32_t)node_named(model, expected->fist) : -1);
        assert_near(rig.height / expected->height, 1, 0.06);
        assert_near(rig.floor / rig.height, 0, 0.02);
        assert_between(rig.roles[ROLE_WALK].speed, 0.2 * rig.height, rig.roles[ROLE_RUN].speed);
        // Only the Cesium man, whose arms span z, does not face +z already.
        vec3s faces = strstr(expected->file, "cesium") ? (vec3s){{1, 0, 0}} : (vec3s){{0, 0, 1}};
        assert_near(glms_quat_rotatev(quat_load(rig.rotation), faces).z, 1, 1e-5);
        rig_free(&rig);
        model_free(model);
    }
}

static void the_knight_s_props_are_hidden_and_his_jump_is_trimmed(void **state) {
    (void)state;
    Model *model = sample_load(KNIGHT);
    Rig rig;
    assert_ok(rig_detect(model, &rig));
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        assert_int_equal(rig.hidden[i], !strstr(model->nodes[model->meshes[i].node].name, "Knight_"));
    }
    const RigClip *jump = &rig.roles[ROLE_JUMP];
    float standing = world_at(model, jump->clip, 0, "hips").rows[1][3];
    float leaving = world_at(model, jump->clip, jump->start, "hips").rows[1][3];
    assert_near(leaving, standing, 0.03);
    assert_true(world_at(model, jump->clip, jump->start + 0.05F, "hips").rows[1][3] > leaving + 0.05F);
    rig_free(&rig);
    model_free(model);
}

static void a_missing_fall_is_held_in_the_air(void **state) {
    (void)state;
    Model *model = sample_load(MAN);
    Rig rig;
    assert_ok(rig_detect(model, &rig));
    const RigClip *fall = &rig.roles[ROLE_FALL];
    assert_near(fall->end, fall->start, 0);
    assert_true(world_at(model, fall->clip, fall->start, "Foot.L").rows[1][3] > 0.05 * rig.height);
    rig_free(&rig);
    model_free(model);
}

static void a_travelling_walk_has_the_speed_of_its_hips(void **state) {
    (void)state;
    Model *model = sample_load("models/ozz_biped/walk.fbx");
    Rig rig;
    assert_ok(rig_detect(model, &rig));
    float duration = model->clips[0].duration;
    float travel = world_at(model, 0, duration, "Hips").rows[2][3] - world_at(model, 0, 0, "Hips").rows[2][3];
    assert_near(rig.roles[ROLE_WALK].speed, travel / duration, 1);
    rig_free(&rig);
    model_free(model);
}

static CharacterFile load_character(const char *sample) {
    char *path = text_format("%s/%s", getenv("KEEL_SAMPLES"), sample);
    CharacterFile character;
    assert_ok(character_file_load(path, &character));
    free(path);
    return character;
}

static vec3s position_in(const CharacterFile *character, RigRole role, float time, int32_t node) {
    Affine world =
        world_at(character->model, character->rig.roles[role].clip, time, character->model->nodes[node].name);
    vec3s position = {{world.rows[0][3], world.rows[1][3], world.rows[2][3]}};
    return glms_vec3_divs(glms_quat_rotatev(quat_load(character->rig.rotation), position), character->rig.height);
}

// Of the lowest vertex that follows a foot, as a fraction of the model's height.
static float sole_height(const CharacterFile *character, RigRole role, int32_t foot) {
    const Model *model = character->model;
    Affine *worlds = NEW(Affine, model->node_count);
    Transform *locals = NEW(Transform, model->node_count);
    model_sample(model, character->rig.roles[role].clip, 0, locals);
    model_compose(model, locals, worlds);
    float lowest = INFINITY;
    for (const ModelMesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        for (const ModelVertex *vertex = mesh->vertices; vertex < mesh->vertices + mesh->vertex_count; vertex++) {
            vec3s at;
            model_skin_vertex(model, worlds, vertex, at.raw);
            bool is_of_foot = model_in_subtree(model, (int32_t)model_dominant_node(model, vertex), foot);
            lowest = is_of_foot ? fminf(lowest, glms_quat_rotatev(quat_load(character->rig.rotation), at).y) : lowest;
        }
    }
    free(worlds);
    free(locals);
    return (lowest - character->rig.floor) / character->rig.height;
}

static void assert_crouch_keeps_the_feet(const CharacterFile *character) {
    const Rig *rig = &character->rig;
    float idle = rig->roles[ROLE_IDLE].start;
    int32_t lowered = rig->human.is_humanoid ? rig->head : rig->root; // a stout one's seat is soon on the floor
    assert_true(position_in(character, ROLE_CROUCH, 0, lowered).y <
                position_in(character, ROLE_IDLE, idle, lowered).y - 0.05F);
    for (const RigChain *leg = rig->legs; leg < rig->legs + rig->leg_count; leg++) {
        vec3s foot = position_in(character, ROLE_IDLE, idle, leg->end),
              knee = position_in(character, ROLE_CROUCH, 0, leg->lower);
        vec3s crouched = position_in(character, ROLE_CROUCH, 0, leg->end);
        if (rig->origins[ROLE_CROUCH] == ORIGIN_HERO) { // it has a stance of its own, on the balls of the feet
            assert_near(character->model->mesh_count ? sole_height(character, ROLE_CROUCH, leg->end)
                                                     : crouched.y - foot.y,
                        0, character->model->mesh_count ? 0.02 : 0.06);
        } else {
            assert_near(glms_vec3_distance(crouched, foot), 0, 1e-3);
        }
        assert_near(glms_vec3_distance(knee, crouched),
                    glms_vec3_distance(position_in(character, ROLE_IDLE, idle, leg->lower), foot), 1e-3);
    }
}

static void every_state_gets_a_clip_and_every_limb_a_chain(void **state) {
    (void)state;
    static const struct {
        uint32_t legs, arms;
        const char *root, *last_foot;
    } limbs[] = {{2, 2, "hips", "foot.r"},      {2, 2, "Body", "Foot.R"},
                 {2, 2, "Body", "Foot.R"},      {4, 0, "b_Hip_01", "b_RightHand_08"},
                 {0, 0, "root", NULL},          {2, 2, "Hips", "RightFoot"},
                 {2, 2, "nodes[2]", "nodes[5]"}};
    for (size_t i = 0; i < COUNT_OF(limbs); i++) {
        CharacterFile character = load_character(expectations[i].file);
        const Rig *rig = &character.rig;
        for (int role = 0; role < FIRST_OPTIONAL_ROLE; role++) {
            assert_clip(character.model, &rig->roles[role], "");
        }
        assert_int_equal(rig->leg_count, limbs[i].legs);
        assert_int_equal(rig->arm_count, limbs[i].arms);
        assert_int_equal(rig->foot_ik, limbs[i].legs > 0);
        assert_string_equal(character.model->nodes[rig->root].name, limbs[i].root);
        assert_int_equal(rig->roles[ROLE_WALK].event_count, MAX(limbs[i].legs, 2));
        assert_true(rig->fist >= 0 && rig->roles[ROLE_PUNCH].event_count == 2 && rig->hit_begin < rig->hit_end);
        if (limbs[i].last_foot) {
            assert_string_equal(character.model->nodes[rig->legs[rig->leg_count - 1].end].name, limbs[i].last_foot);
            assert_crouch_keeps_the_feet(&character);
        }
        character_file_free(&character);
    }
}

static void the_knight_s_slow_walk_is_sped_up_to_the_controller(void **state) {
    (void)state;
    CharacterFile knight = load_character(KNIGHT);
    const RigClip *walk = &knight.rig.roles[ROLE_WALK];
    float speed = walk->speed / knight.rig.height, from = 0.19F * walk->end, to = 0.43F * walk->end;
    assert_between(knight.controller.walk_speed / (speed * knight.controller.height), 1, 2);
    int32_t toes = (int32_t)node_named(knight.model, "toes.l");
    float planted = position_in(&knight, ROLE_WALK, from, toes).z - position_in(&knight, ROLE_WALK, to, toes).z;
    assert_near(planted / (to - from) / speed, 1, 0.1);
    character_file_free(&knight);
}

int main(void) {
    if (!samples_available()) {
        return EXIT_SKIPPED;
    }
    setenv("KEEL_CACHE", scratch_path("cache"), 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(clips_layers_and_fit_are_what_an_artist_would_choose),
                                       cmocka_unit_test(the_knight_s_props_are_hidden_and_his_jump_is_trimmed),
                                       cmocka_unit_test(a_missing_fall_is_held_in_the_air),
                                       cmocka_unit_test(every_state_gets_a_clip_and_every_limb_a_chain),
                                       cmocka_unit_test(the_knight_s_slow_walk_is_sped_up_to_the_controller),
                                       cmocka_unit_test(a_travelling_walk_has_the_speed_of_its_hips)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
