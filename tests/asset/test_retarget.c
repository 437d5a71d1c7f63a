// Retargeting between humanoids whose true bones and motion are known: the hero in disguise, and random mannequins.
#include "asset/character/character_file.h"
#include "asset/humanoid/palm.h"
#include "asset/humanoid/retarget.h"
#include "asset/import/load.h"
#include "asset/model/borrow.h"
#include "asset/model/names.h"
#include "asset/rig/hero_clips.h"
#include "platform/platform.h"
#include "tests/asset/gltf_writer.h"
#include "tests/asset/mannequin.h"
#include "tests/support/testing.h"

enum { MOST_NODES = 96 };

static Model *load_hero(void) {
    char *path = platform_asset_path("characters/hero.glb");
    Model *hero = path ? model_load(path) : NULL;
    assert_ok(hero);
    free(path);
    return hero;
}

static int32_t clip_named(const Model *model, const char *name) {
    int32_t clip = -1;
    assert_ok(model_find_clip(model, name, &clip));
    return clip;
}

static void drop_clips(Model *model) {
    while (model->clip_count > 0) {
        clip_free_channels(&model->clips[--model->clip_count]);
        free(model->clips[model->clip_count].name);
    }
}

// `stage` takes the model to metres, with y up and facing +z.
static void pose(const Model *model, int32_t clip, float time, Affine stage, Affine worlds[MOST_NODES]) {
    Transform locals[MOST_NODES];
    model_sample(model, clip, time, locals);
    model_compose(model, locals, worlds);
    for (uint32_t i = 0; i < model->node_count; i++) {
        worlds[i] = affine_multiply(&stage, &worlds[i]);
    }
}

static Affine stage_of(versors placed, float units) {
    return matrix_make(glms_mat3_scale(glms_quat_mat3(glms_quat_conjugate(placed)), 1 / units), (vec3s){0});
}

static void bones_are_found_whatever_the_names_and_the_layout(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 420; seed++) {
        MannequinDef def = mannequin_random(seed);
        Mannequin mannequin = mannequin_build(&def);
        HumanMap map;
        assert_ok(human_find(mannequin.model, &(HumanHints){0}, &map));
        for (HumanBone bone = 0; bone < HUMAN_BONE_COUNT; bone++) {
            if (!map.is_humanoid || map.nodes[bone] != mannequin.nodes[bone]) {
                fail_msg("seed %d: %s is node %d, not %d", (int)seed, human_bone_name(bone), map.nodes[bone],
                         mannequin.nodes[bone]);
            }
        }
        model_free(mannequin.model);
    }
}

// A mannequin's arms droop about z with the thumbs ahead, and its knuckles are 8 cm from its wrists.
static void a_palm_is_the_same_whatever_the_bones_axes(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 60; seed++) {
        MannequinDef def = mannequin_random(seed);
        Mannequin mannequin = mannequin_build(&def);
        HumanMap map = {.is_humanoid = true};
        memcpy(map.nodes, mannequin.nodes, sizeof map.nodes);
        Palms palms = {0};
        assert_ok(palms_measure(&palms, mannequin.model, &map, NULL));
        Affine worlds[MOST_NODES];
        pose(mannequin.model, -1, 0, stage_of(def.placed, def.units), worlds);
        for (int side = 0; side < 2; side++) {
            mat3s hand = matrix_axes(&worlds[map.nodes[human_sided(HUMAN_HAND, side)]]);
            mat3s axes = glms_mat3_mul(hand, glms_quat_mat3(palms.sides[side].rotation));
            vec3s along = {{side_sign(side) * cosf(def.arm_droop), -sinf(def.arm_droop), 0}};
            assert_near(angle_of(axes.col[1], Z_AXIS), 0, 0.05);
            assert_near(angle_of(axes.col[2], along), 0, 0.05);
            vec3s centre = glms_vec3_divs(glms_mat3_mulv(hand, palms.sides[side].position), def.units);
            assert_near(glms_vec3_distance(centre, glms_vec3_scale(along, 0.07F)), 0, 0.035);
        }
        model_free(mannequin.model);
    }
}

// The same mesh and joints, with other bone axes, placed elsewhere and with its arms raised by an angle.
static Model *disguised_hero(uint64_t seed, versors placed, float units, float raise) {
    Model *model = load_hero();
    drop_clips(model);
    Affine before[MOST_NODES], after[MOST_NODES], axes[MOST_NODES], stage = stage_of(placed, units);
    for (int side = 0; side < 2; side++) {
        versors turn = glms_quatv(side_sign(side) * raise, Z_AXIS);
        memcpy(model->nodes[node_named(model, side ? "upper_arm_r" : "upper_arm_l")].rest.rotation, turn.raw,
               sizeof turn.raw);
    }
    pose(model, -1, 0, matrix_inverse(&stage), before);
    for (uint32_t i = 0; i < model->node_count; i++) {
        axes[i] = matrix_make(glms_quat_mat3(random_rotation(&seed)), (vec3s){0});
        after[i] = affine_multiply(&before[i], &axes[i]);
        Affine back = model->nodes[i].parent < 0 ? AFFINE_IDENTITY : matrix_inverse(&after[model->nodes[i].parent]);
        Affine local = affine_multiply(&back, &after[i]);
        model->nodes[i].rest = transform_from_affine(&local);
    }
    for (ModelBinding *binding = model->bindings; binding < model->bindings + model->binding_count; binding++) {
        Affine back = matrix_inverse(&axes[binding->node]);
        binding->offset = affine_multiply(&back, &binding->offset);
    }
    return model;
}

// The furthest that a vertex of one model is from the same vertex of the other, over a clip.
static float worst_gap(const Model *hero, const Model *other, const char *name, Affine stage) {
    int32_t clip = clip_named(hero, name), copy = clip_named(other, name);
    float worst = 0;
    for (int step = 0; step <= 10; step++) {
        Affine expected[MOST_NODES], actual[MOST_NODES];
        pose(hero, clip, hero->clips[clip].duration * (float)step / 10, AFFINE_IDENTITY, expected);
        pose(other, copy, hero->clips[clip].duration * (float)step / 10, stage, actual);
        for (uint32_t m = 0; m < hero->mesh_count; m++) {
            for (uint32_t v = 0; v < hero->meshes[m].vertex_count; v += 23) {
                vec3s a, b;
                model_skin_vertex(hero, expected, &hero->meshes[m].vertices[v], a.raw);
                model_skin_vertex(other, actual, &other->meshes[m].vertices[v], b.raw);
                float gap = glms_vec3_distance(a, b);
                worst = gap <= worst ? worst : gap;
            }
        }
    }
    return worst;
}

static void the_hero_in_disguise_moves_as_the_hero_does(void **state) {
    (void)state;
    static const char *const names[] = {"idle", "walk", "run", "jump", "punch", "crouch_walk", "slide"};
    Model *hero = load_hero();
    for (uint64_t seed = 0; seed < 4; seed++) {
        MannequinDef def = mannequin_random(seed);
        CharacterFile character;
        assert_ok(character_from_model(disguised_hero(seed, def.placed, def.units, def.arm_droop), &character));
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            assert_between(worst_gap(hero, character.model, names[i], stage_of(def.placed, def.units)), 0, 0.01);
        }
        character_file_free(&character);
    }
    model_free(hero);
}

// This is what a creature gets, so it must not depend on being a humanoid.
static void clips_copied_by_name_survive_other_axes_units_and_facing(void **state) {
    (void)state;
    Model *hero = load_hero();
    for (uint64_t seed = 0; seed < 6; seed++) {
        MannequinDef def = mannequin_random(seed);
        Model *other = disguised_hero(seed, def.placed, def.units, 0);
        assert_ok(model_borrow_clips(other, hero, "only"));
        assert_between(worst_gap(hero, other, "run", stage_of(def.placed, def.units)), 0, 1e-3);
        assert_between(worst_gap(hero, other, "get_up_front", stage_of(def.placed, def.units)), 0, 1e-3);
        model_free(other);
    }
    model_free(hero);
}

// The hero's planted foot moves back at exactly the gait's speed, so a borrower's must at that times its legs' ratio.
static void assert_feet_stay_planted(const MannequinDef *def, const Mannequin *mannequin, const char *name,
                                     float hero_speed) {
    enum { RATE = 60 };
    const Model *model = mannequin->model;
    int32_t clip = clip_named(model, name);
    float speed = hero_speed * def->leg / 0.85F, slip = 0, lowest = INFINITY;
    int planted = 0, steps = (int)lroundf(model->clips[clip].duration * RATE);
    vec3s before[2] = {0};
    for (int step = 0; step <= steps; step++) {
        Affine worlds[MOST_NODES];
        pose(model, clip, model->clips[clip].duration * (float)step / (float)steps, stage_of(def->placed, def->units),
             worlds);
        vec3s now[2] = {matrix_apply(&worlds[mannequin->nodes[HUMAN_FOOT]], mannequin->heel),
                        matrix_apply(&worlds[mannequin->nodes[HUMAN_TOE]], mannequin->ball)};
        int low = now[1].y < now[0].y;
        lowest = fminf(lowest, now[low].y);
        if (step > 0 && now[low].y < 0.002F && before[low].y < 0.002F) {
            vec3s velocity =
                glms_vec3_scale(glms_vec3_sub(now[low], before[low]), (float)steps / model->clips[clip].duration);
            slip += hypotf(velocity.x, velocity.z + speed);
            planted++;
        }
        memcpy(before, now, sizeof now);
    }
    assert_between(planted, steps / 10.0, steps);
    assert_between(slip / (float)planted, 0, 0.03 * speed);
    assert_near(lowest, 0, 0.006);
}

// Against the trunk's true boxes, with their corners rounded off.
static void assert_hands_stay_outside(const MannequinDef *def, const Mannequin *mannequin, int32_t clip) {
    const Model *model = mannequin->model;
    Affine rest[MOST_NODES], worlds[MOST_NODES];
    pose(model, -1, 0, stage_of(def->placed, def->units), rest);
    for (int step = 0; step <= 20; step++) {
        pose(model, clip, model->clips[clip].duration * (float)step / 20, stage_of(def->placed, def->units), worlds);
        for (int32_t node = mannequin->nodes[HUMAN_HIPS]; node < mannequin->nodes[HUMAN_CHEST]; node++) {
            Affine back = matrix_inverse(&worlds[node]);
            for (int side = 0; side < 2; side++) {
                vec3s wrist = matrix_origin(&worlds[mannequin->nodes[human_sided(HUMAN_HAND, side)]]);
                wrist = matrix_apply(&rest[node], matrix_apply(&back, wrist));
                bool is_level = wrist.y > matrix_origin(&rest[node]).y && wrist.y < matrix_origin(&rest[node + 1]).y;
                if (is_level && hypotf(wrist.x, wrist.z / 0.8F) < 0.9F * def->girth) {
                    fail_msg("seed %d: a wrist is inside the body in %s, step %d", (int)def->seed,
                             model->clips[clip].name, step);
                }
            }
        }
    }
}

// No bone stretches, and no hand jumps much further in a step than the hero's does.
static void assert_is_whole_and_smooth(const MannequinDef *def, const Mannequin *mannequin, const Model *hero,
                                       int32_t clip) {
    const Model *model = mannequin->model;
    int32_t own = clip_named(hero, name_without_prefix(model->clips[clip].name)),
            hand = (int32_t)node_named(hero, "hand_r");
    int steps = (int)lroundf(hero->clips[own].duration * 30);
    vec3s before = {0}, hero_before = {0};
    float step_length = 0, hero_step_length = 0;
    for (int step = 0; step <= steps; step++) {
        Affine worlds[MOST_NODES], hero_worlds[MOST_NODES];
        float time = hero->clips[own].duration * (float)step / (float)steps;
        pose(model, clip, time, stage_of(def->placed, def->units), worlds);
        pose(hero, own, time, AFFINE_IDENTITY, hero_worlds);
        vec3s wrist = matrix_origin(&worlds[mannequin->nodes[human_sided(HUMAN_HAND, HUMAN_RIGHT)]]);
        step_length = fmaxf(step_length, step ? glms_vec3_distance(wrist, before) : 0);
        hero_step_length =
            fmaxf(hero_step_length, step ? glms_vec3_distance(matrix_origin(&hero_worlds[hand]), hero_before) : 0);
        before = wrist;
        hero_before = matrix_origin(&hero_worlds[hand]);
        assert_near(glms_vec3_distance(matrix_origin(&worlds[mannequin->nodes[HUMAN_SHIN]]),
                                       matrix_origin(&worlds[mannequin->nodes[HUMAN_FOOT]])),
                    def->leg / 2, 0.01);
    }
    if (step_length > 2 * hero_step_length + 0.01F) {
        fail_msg("seed %d: a hand jumps %g m in %s", (int)def->seed, step_length, model->clips[clip].name);
    }
}

static void any_build_plays_every_state_with_planted_feet_and_free_hands(void **state) {
    (void)state;
    Model *hero = load_hero();
    const char *seeds = getenv("KEEL_SEEDS");
    uint64_t count = seeds ? strtoull(seeds, NULL, 10) : 7;
    for (uint64_t seed = 0; seed < count; seed++) {
        MannequinDef def = mannequin_random(seed);
        Mannequin mannequin = mannequin_build(&def);
        CharacterFile character;
        assert_ok(character_from_model(mannequin.model, &character));
        assert_feet_stay_planted(&def, &mannequin, "walk", 1.5F);
        assert_feet_stay_planted(&def, &mannequin, "jog", 4.5F);
        for (RigRole role = 0; role < FIRST_OPTIONAL_ROLE; role++) {
            assert_int_equal(character.rig.origins[role], ORIGIN_HERO);
            int32_t clip = clip_named(character.model, rig_role_name(role));
            assert_hands_stay_outside(&def, &mannequin, clip);
            assert_is_whole_and_smooth(&def, &mannequin, hero, clip);
        }
        character_file_free(&character);
    }
    model_free(hero);
}

// Scales the vertices of a bone about it.
static void enlarge(const Mannequin *mannequin, int32_t bone, float scale) {
    const Model *model = mannequin->model;
    Affine rest[MOST_NODES];
    pose(model, -1, 0, AFFINE_IDENTITY, rest);
    for (ModelVertex *vertex = model->meshes->vertices; vertex < model->meshes->vertices + model->meshes->vertex_count;
         vertex++) {
        if ((int32_t)model_dominant_node(model, vertex) == bone) {
            vec3_store(vertex->position, glms_vec3_mix(matrix_origin(&rest[bone]), vec3_load(vertex->position), scale));
        }
    }
}

static void big_heads_and_long_arms_stay_above_the_floor(void **state) {
    (void)state;
    static const char *const names[] = {"crouch", "hard_land", "get_up_front", "get_up_back"};
    for (uint64_t seed = 0; seed < 3; seed++) {
        MannequinDef def = mannequin_random(seed);
        def.leg = 0.45F;
        def.arm = 0.85F;
        Mannequin mannequin = mannequin_build(&def);
        Model *model = mannequin.model;
        int32_t head = mannequin.nodes[HUMAN_HEAD], hand = mannequin.nodes[HUMAN_HAND], clips[COUNT_OF(names)] = {0};
        int32_t right_hand = mannequin.nodes[human_sided(HUMAN_HAND, HUMAN_RIGHT)];
        enlarge(&mannequin, head, 3);
        enlarge(&mannequin, hand, 3);
        enlarge(&mannequin, right_hand, 3);
        Rig rig;
        RigHints hints = rig_no_hints();
        hints.human.is_humanoid = true;
        assert_ok(rig_detect_stance(model, &hints, &rig) &&
                  rig_borrow_clips(model, &rig, names, COUNT_OF(names), clips));
        float lowest = INFINITY;
        for (size_t i = 0; i < 21 * COUNT_OF(names); i++) {
            Affine worlds[MOST_NODES];
            int32_t clip = clips[i / 21];
            pose(model, clip, model->clips[clip].duration * (float)(i % 21) / 20, stage_of(def.placed, def.units),
                 worlds);
            for (uint32_t v = 0; v < model->meshes->vertex_count; v++) {
                int32_t node = (int32_t)model_dominant_node(model, &model->meshes->vertices[v]);
                vec3s at;
                model_skin_vertex(model, worlds, &model->meshes->vertices[v], at.raw);
                lowest = node == head || node == hand || node == right_hand ? fminf(lowest, at.y) : lowest;
            }
        }
        assert_between(lowest, -0.05, 0.01);
        rig_free(&rig);
        model_free(model);
    }
}

// The ankle of a long foot on its toes is as high as the hip, and the leg would flip if it passed through that.
static void a_long_foot_is_drawn_in_under_the_hip(void **state) {
    (void)state;
    MannequinDef def = mannequin_random(1);
    def.leg = 0.45F;
    def.foot = 0.22F;
    Mannequin mannequin = mannequin_build(&def);
    Rig rig;
    RigHints hints = rig_no_hints();
    int32_t clip = -1;
    assert_ok(rig_detect_stance(mannequin.model, &hints, &rig) &&
              rig_borrow_clips(mannequin.model, &rig, (const char *const[]){"get_up_front"}, 1, &clip));
    Affine worlds[2][MOST_NODES];
    float fastest = 0;
    for (int step = 0; (float)step / 60 < mannequin.model->clips[clip].duration; step++) {
        pose(mannequin.model, clip, (float)step / 60, AFFINE_IDENTITY, worlds[step % 2]);
        for (int side = 0; side < 2 && step > 0; side++) {
            int32_t thigh = mannequin.nodes[human_sided(HUMAN_THIGH, side)];
            float cosine = fabsf(rotation_between(&worlds[0][thigh], &worlds[1][thigh]).w);
            fastest = fmaxf(fastest, 2 * acosf(fminf(cosine, 1)));
        }
    }
    assert_between(fastest, 0.05, 0.3);
    rig_free(&rig);
    model_free(mannequin.model);
}

static void fingers_close_for_a_punch_and_twist_bones_take_half(void **state) {
    (void)state;
    MannequinDef def = mannequin_random(15);
    def.has_fingers = def.has_twist_bones = true;
    Mannequin mannequin = mannequin_build(&def);
    Rig rig;
    RigHints hints = rig_no_hints();
    int32_t clips[2];
    assert_ok(rig_detect_stance(mannequin.model, &hints, &rig) &&
              rig_borrow_clips(mannequin.model, &rig, (const char *const[]){"punch", "wave"}, 2, clips));
    Affine rest[MOST_NODES], punch[MOST_NODES], wave[MOST_NODES], stage = stage_of(def.placed, def.units);
    pose(mannequin.model, -1, 0, stage, rest);
    pose(mannequin.model, clips[0], 0.18F, stage, punch);
    pose(mannequin.model, clips[1], 0.6F, stage, wave);
    const int32_t *right = &mannequin.nodes[HUMAN_SIDE_BONES];
    int32_t hand = right[HUMAN_HAND], tip = right[HUMAN_THUMB + 3 * HUMAN_FINGER_BONES - 1];
    assert_between(glms_vec3_distance(matrix_origin(&punch[tip]), matrix_origin(&punch[hand])), 0.04, 0.08);
    assert_between(glms_vec3_distance(matrix_origin(&wave[tip]), matrix_origin(&wave[hand])), 0.12, 0.135);

    // The hand is turned a quarter about the forearm, and the clip is retargeted from the mannequin to itself.
    Model *model = mannequin.model;
    vec3s axis = unit(vec3_load(model->nodes[hand].rest.translation));
    versors turned = glms_quat_mul(glms_quatv(GLM_PI_2f, axis), quat_load(model->nodes[hand].rest.rotation));
    float time = 0;
    ModelChannel channel = {(uint32_t)hand, .rotation = {1, &time, turned.raw}};
    Model source = *model;
    source.clips = &(ModelClip){"turn", 0, 1, .channels = &channel};
    source.clip_count = 1;
    RetargetTarget target;
    ModelClip *clip = model_add_clip(model, text_copy("turn"));
    assert_ok(clip && rig_retarget_target(model, &rig, &target) &&
              retarget_clips(&target, &source, &rig.human, &(RetargetRequest){0}, 1, clip));
    pose(model, (int32_t)model->clip_count - 1, 0, stage, wave);
    int32_t twist = mannequin.twists[HUMAN_RIGHT];
    versors relative =
        glms_quat_mul(glms_quat_conjugate(rotation_between(&rest[right[HUMAN_FOREARM]], &wave[right[HUMAN_FOREARM]])),
                      rotation_between(&rest[twist], &wave[twist]));
    assert_near(2 * acosf(fabsf(relative.w)), GLM_PI_4, 0.02);
    rig_free(&rig);
    model_free(model);
}

// A file may have bones of no length or no size, mirrored, or far away. Its clips need not look right, but must be
// finite.
static void a_deformed_skeleton_gives_sound_clips(void **state) {
    (void)state;
    const char *seeds = getenv("KEEL_SEEDS");
    for (uint64_t seed = 0; seed < (seeds ? 10 * strtoull(seeds, NULL, 10) : 12); seed++) {
        static const float factors[] = {0, 0, -1, 1e-20F, 1e7F, 30};
        MannequinDef def = mannequin_random(seed);
        Model *model = mannequin_build(&def).model;
        uint64_t chance = seed;
        for (int i = 0; i < 3; i++) {
            Transform *rest = &model->nodes[random_next(&chance) % model->node_count].rest;
            float *values = random_next(&chance) % 3 ? rest->translation : rest->scale;
            glm_vec3_scale(values, factors[random_next(&chance) % COUNT_OF(factors)], values);
        }
        Rig rig;
        RigHints hints = rig_no_hints();
        hints.human.is_humanoid = true;
        int32_t clips[2];
        assert_ok(rig_detect_stance(model, &hints, &rig));
        assert_ok(!rig.human.is_humanoid ||
                  rig_borrow_clips(model, &rig, (const char *const[]){"hard_land", "swim"}, 2, clips));
        assert_ok(model_check(model));
        rig_free(&rig);
        model_free(model);
    }
}

int main(void) {
    setenv("KEEL_CACHE", scratch_path("cache"), 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(bones_are_found_whatever_the_names_and_the_layout),
                                       cmocka_unit_test(a_palm_is_the_same_whatever_the_bones_axes),
                                       cmocka_unit_test(the_hero_in_disguise_moves_as_the_hero_does),
                                       cmocka_unit_test(clips_copied_by_name_survive_other_axes_units_and_facing),
                                       cmocka_unit_test(any_build_plays_every_state_with_planted_feet_and_free_hands),
                                       cmocka_unit_test(big_heads_and_long_arms_stay_above_the_floor),
                                       cmocka_unit_test(a_long_foot_is_drawn_in_under_the_hip),
                                       cmocka_unit_test(a_deformed_skeleton_gives_sound_clips),
                                       cmocka_unit_test(fingers_close_for_a_punch_and_twist_bones_take_half)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
