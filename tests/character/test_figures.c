// Clips that the user plays, on figures and on characters.
#include "asset/import/load.h"
#include "asset/model/names.h"
#include "asset/model/pose.h"
#include "io/file.h"
#include "tests/character/bones.h"

#define HERO KEEL_SOURCE_DIR "/assets/characters/hero.glb"

static keel_figure add_figure(keel_world *world) {
    keel_figure figure = keel_figure_add(world, &KEEL_FIGURE_DEFAULTS);
    assert_ok(figure.id);
    return figure;
}

static keel_clip clip_named(const char *name) {
    keel_clip clip = KEEL_CLIP_DEFAULTS;
    clip.name = name;
    return clip;
}

static void play(keel_world *world, keel_figure figure, keel_layer layer, keel_clip clip) {
    assert_ok(keel_figure_play(world, figure, layer, &clip));
}

// A bone's distance from where the model's keyframes put it. `placed` is a translation in xyz and a scale in w.
static float error_of(keel_world *world, keel_figure figure, const char *bone, const char *clip, float time,
                      vec4s placed) {
    Model *model = model_load(HERO);
    int32_t number = -1;
    uint32_t node = 0;
    keel_matrix matrix = {0};
    assert_ok(model && (!clip || model_find_clip(model, clip, &number)) &&
              keel_figure_joint_find(world, figure, bone, &node) &&
              keel_figure_joints(world, figure, node, 1, &matrix));
    static Transform locals[MAX_BONES];
    static Affine worlds[MAX_BONES];
    model_sample(model, number, time, locals);
    model_compose(model, locals, worlds);
    model_free(model);
    vec3s expected = {{worlds[node].rows[0][3], worlds[node].rows[1][3], worlds[node].rows[2][3]}};
    return glms_vec3_distance(origin_of(&matrix), glms_vec3_muladds(expected, placed.w, glms_vec3(placed)));
}

static const vec4s identity_placement = {{0, 0, 0, 1}};

static void any_clip_plays_on_any_layer_with_no_controller(void **state) {
    (void)state;
    keel_world *world = fixture_open(fixture_def(3));
    keel_figure figure = add_figure(world);
    assert_ok(keel_figure_set_pose(world, figure, (keel_vec3){1, 2, 3}, (keel_quat){0, 0, 0, 1}) &&
              keel_figure_set_scale(world, figure, 2, (keel_vec3){1, 1, 1}));
    const vec4s placed = {{1, 2, 3, 2}};
    fixture_step(world, 1);
    assert_near(error_of(world, figure, "hand_r", NULL, 0, placed), 0, 1e-4);
    for (keel_layer layer = 0; layer <= KEEL_LAYER_LOOK; layer++) {
        keel_clip clip = clip_named(layer % 2 ? "run" : "swim");
        clip.whole_body = clip.loops = true;
        clip.speed = 0.5F;
        play(world, figure, layer, clip);
        fixture_step(world, 30);
        assert_near(error_of(world, figure, "foot_l", clip.name, 0.25F, placed), 0, 1e-3);
    }
    assert_int_equal(world_reads_per_tick(world), 1);
    keel_world_destroy(world);
}

static void layers_fall_back_and_clocks_loop_or_hold(void **state) {
    (void)state;
    keel_world *world = fixture_open(fixture_def(3));
    keel_figure figure = add_figure(world);
    keel_clip walk = clip_named("walk"), now = KEEL_CLIP_DEFAULTS;
    walk.loops = true;
    play(world, figure, KEEL_LAYER_LOCOMOTION, walk);
    play(world, figure, KEEL_LAYER_ACTION, clip_named("wave"));
    fixture_step(world, 90);
    assert_near(error_of(world, figure, "foot_l", "walk", 0.5F, identity_placement), 0, 1e-3);
    assert_between(error_of(world, figure, "hand_r", "walk", 0.5F, identity_placement), 0.05, 2);
    assert_ok(keel_figure_playing(world, figure, KEEL_LAYER_ACTION, &now));
    assert_string_equal(now.name, "wave");
    assert_near(now.time, 1.2, 1e-4);

    assert_ok(keel_figure_stop(world, figure, KEEL_LAYER_ACTION, 0.3F) &&
              keel_figure_adjust(world, figure, KEEL_LAYER_LOCOMOTION, -1, 1));
    fixture_step(world, 1);
    assert_between(error_of(world, figure, "hand_r", "walk", 29.0F / 60, identity_placement), 0.05, 2);
    fixture_step(world, 44);
    assert_near(error_of(world, figure, "hand_r", "walk", 0.75F, identity_placement), 0, 1e-3);
    assert_ok(keel_figure_playing(world, figure, KEEL_LAYER_ACTION, &now));
    assert_null(now.name);
    keel_world_destroy(world);
}

static void a_user_clip_overrides_a_characters_state_until_it_stops(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, "hero", false);
    keel_figure figure = keel_character_figure(fixture.world, fixture.hero);
    play(fixture.world, figure, KEEL_LAYER_IDLE, clip_named("crouch"));
    assert_false(run_for(&fixture, 0.5F).crouching);
    assert_between(named_bone_position(&fixture, "head").y, 0.6, 1.1);
    assert_ok(keel_figure_stop(fixture.world, figure, KEEL_LAYER_IDLE, 0.3F));
    run_for(&fixture, 0);
    assert_between(named_bone_position(&fixture, "head").y, 0.6, 1.1);
    run_for(&fixture, 0.3F);
    assert_between(named_bone_position(&fixture, "head").y, 1.4, 1.7);
    keel_world_destroy(fixture.world);
}

static void change_clip(keel_world *world) {
    play(world, (keel_figure){2}, KEEL_LAYER_ACTION, clip_named("land"));
}

// In one second, "dash" takes the hips 2.6 m along z.
static const char *write_dasher(void) {
    const float keys[] = {0, 1, 0, 1, 0, 0, 1, 2.6F};
    assert_ok(file_write(scratch_path("dash.bin"), keys, sizeof keys));
    char text[] =
        "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}],"
        " 'nodes': [{'name': 'hips', 'translation': [0, 1, 0], 'children': [1, 2]},"
        "  {'name': 'head', 'translation': [0, 0.8, 0]}, {'name': 'foot', 'translation': [0, -1, 0]}],"
        " 'animations': [{'name': 'dash', 'samplers': [{'input': 0, 'output': 1}],"
        "  'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}]}],"
        " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 2, 'type': 'SCALAR', 'min': [0], 'max': [1]},"
        "  {'bufferView': 0, 'byteOffset': 8, 'componentType': 5126, 'count': 2, 'type': 'VEC3'}],"
        " 'bufferViews': [{'buffer': 0, 'byteLength': 32}], 'buffers': [{'uri': 'dash.bin', 'byteLength': 32}]}";
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return scratch_file("dash.gltf", text);
}

static void a_travelling_clip_moves_a_figure_but_leaves_a_character_on_its_capsule(void **state) {
    keel_figure_def def = KEEL_FIGURE_DEFAULTS;
    def.model = write_dasher();
    Fixture fixture = animated_fixture_open(state, 60, def.model, false);
    keel_figure statue = keel_figure_add(fixture.world, &def), own = keel_character_figure(fixture.world, fixture.hero);
    keel_clip dash = clip_named("dash");
    for (dash.loops = 0; dash.loops <= 1; dash.loops++) {
        play(fixture.world, statue, KEEL_LAYER_LOCOMOTION, dash);
        play(fixture.world, own, KEEL_LAYER_LOCOMOTION, dash);
        for (int tick = 0; tick < 30; tick++) {
            run_for(&fixture, 0);
            vec3s hips = named_bone_position(&fixture, "hips");
            assert_near(hypotf(hips.x, hips.z), 0, 1e-3);
        }
        static Bones bones;
        read_bones(fixture.world, statue, &bones);
        assert_near(origin_of(bones.matrices).z, 1.3, 1e-3);
    }
    assert_resumes(fixture.world, own, NULL);
    keel_world_destroy(fixture.world);
}

static void a_save_resumes_in_mid_fade(void **state) {
    (void)state;
    keel_world *world = fixture_open(fixture_def(3));
    keel_figure gone = add_figure(world), figure = add_figure(world);
    keel_clip part = clip_named("swim");
    part.start = 0.2F, part.end = 0.7F, part.additive = part.loops = true;
    play(world, gone, KEEL_LAYER_IDLE, clip_named("float"));
    play(world, figure, KEEL_LAYER_IDLE, clip_named("wave"));
    // Another model's clips come between this one's.
    keel_figure character_figure = keel_character_figure(world, add_animated_character(world, HERO, 0, false));
    fixture_step(world, 5);
    play(world, figure, KEEL_LAYER_LOCOMOTION, part);
    play(world, character_figure, KEEL_LAYER_ACTION, part);
    assert_ok(keel_figure_remove(world, gone));
    fixture_step(world, 3);
    assert_resumes(world, figure, change_clip);
    assert_ok(keel_figure_stop(world, character_figure, KEEL_LAYER_ACTION, 1));
    assert_resumes(world, character_figure, NULL);

    keel_figure reused = add_figure(world);
    fixture_step(world, 1);
    assert_near(error_of(world, reused, "hand_r", NULL, 0, identity_placement), 0, 1e-4);
    assert_false(keel_figure_remove(world, gone));
    keel_world_destroy(world);
}

// No tick runs between the changes, so only the hash of the saved state can tell them apart.
static void the_hash_covers_characters_clips_and_ragdolls(void **state) {
    (void)state;
    keel_world *world = fixture_open(fixture_def(3));
    keel_figure figure = add_figure(world);
    keel_character hero = add_animated_character(world, "hero", 0, false);
    keel_controller controller = KEEL_CONTROLLER_DEFAULTS;
    controller.air_jumps = 2;
    keel_clip clip = clip_named("wave");
    uint64_t before = fixture_hash(world);
#define ASSERT_CHANGES(call)                                                                                           \
    do {                                                                                                               \
        assert_ok(call);                                                                                               \
        uint64_t after = fixture_hash(world);                                                                          \
        assert_true(after != before);                                                                                  \
        before = after;                                                                                                \
    } while (0)
    ASSERT_CHANGES(keel_character_set_controller(world, hero, &controller));
    ASSERT_CHANGES(keel_character_set_scale(world, hero, 1.1F, (keel_vec3){1, 1, 1}));
    ASSERT_CHANGES(keel_character_apply_impulse(world, hero, (keel_vec3){1, 0, 0}));
    ASSERT_CHANGES(keel_filter_set(world, &(keel_filter){sizeof(keel_filter), .layers = 2, .friction = 0.5F}));
    ASSERT_CHANGES(keel_figure_play(world, keel_character_figure(world, hero), KEEL_LAYER_ACTION, &clip));
    // Before the first pose this only sets a flag: there are no limbs for the physics to hash.
    ASSERT_CHANGES(keel_character_set_ragdoll(world, hero, true));
    ASSERT_CHANGES(keel_figure_set_pose(world, figure, (keel_vec3){1, 0, 0}, (keel_quat){0, 0, 0, 1}));
    ASSERT_CHANGES(keel_figure_play(world, figure, KEEL_LAYER_IDLE, &clip));
    ASSERT_CHANGES(keel_figure_adjust(world, figure, KEEL_LAYER_IDLE, 2, 1));
    ASSERT_CHANGES(keel_figure_stop(world, figure, KEEL_LAYER_IDLE, 0.5F));
    ASSERT_CHANGES(keel_figure_remove(world, figure));
    assert_true(fixture_hash(world) == before);
    keel_world_destroy(world);
}

// A character may take the instance that a figure gave back, and must not inherit its clips or its pose.
static void a_reused_skeleton_starts_afresh(void **state) {
    (void)state;
    keel_world *world = fixture_open(fixture_def(3));
    keel_figure figure = add_figure(world);
    play(world, figure, KEEL_LAYER_IDLE, clip_named("wave"));
    fixture_step(world, 2);
    assert_ok(keel_figure_remove(world, figure));
    figure = keel_character_figure(world, add_animated_character(world, "hero", 0, false));
    keel_clip clip = KEEL_CLIP_DEFAULTS;
    assert_ok(keel_figure_playing(world, figure, KEEL_LAYER_IDLE, &clip));
    assert_null(clip.name);
    assert_false(keel_figure_joints(world, figure, 0, 1, &(keel_matrix){0}));
    keel_world_destroy(world);
}

static void assert_refused(bool ok, const char *why) {
    assert_false(ok);
    assert_contains(keel_last_error(), why);
}

// A bare skeleton with names of its own, and no clip but its rest pose.
static const char *write_skeleton(void) {
#define BONE(name, offset, inside) "JOINT " name "\n{\nOFFSET " offset "\nCHANNELS 0\n" inside "}\n"
#define TIP(name, offset) BONE(name, offset, "End Site\n{\nOFFSET 0 0 0\n}\n")
#define LEG(side, sign)                                                                                                \
    BONE(side "Hip", sign "4 0 0",                                                                                     \
         BONE(side "Knee", "0 -17 0", BONE(side "Ankle", "0 -17 0", TIP(side "Toe", "0 -3 5"))))
#define ARM(side, sign)                                                                                                \
    BONE(side "Shoulder", sign "7 12 0", BONE(side "Elbow", sign "11 0 0", TIP(side "Wrist", sign "10 0 0")))
    static const char text[] =
        "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n" LEG("Left", "")
            LEG("Right", "-") BONE("Chest", "0 8 0",
                                   ARM("Left", "") ARM("Right", "-")
                                       TIP("Head", "0 16 0")) "}\nMOTION\nFrames: 2\nFrame Time: 1\n0 37 0\n0 37 0\n";
    const char *path = scratch_path("skeleton.bvh");
    assert_ok(file_write(path, text, sizeof text - 1));
    return path;
}

static void a_humanoid_answers_to_the_heros_bones_and_clips(void **state) {
    (void)state;
    keel_world *world = fixture_open(fixture_def(3));
    keel_figure_def def = KEEL_FIGURE_DEFAULTS;
    def.model = write_skeleton();
    keel_figure figure = keel_figure_add(world, &def);
    uint32_t hand = 0, head = 0;
    assert_ok(keel_figure_joint_find(world, figure, "hand_r", &hand) &&
              keel_figure_joint_find(world, figure, "head", &head));
    assert_string_equal(keel_figure_joint_name(world, figure, hand), "RightWrist");
    keel_light_def light = KEEL_LIGHT_DEFAULTS;
    keel_emitter_def emitter = KEEL_EMITTER_DEFAULTS;
    light.parent = emitter.parent = (keel_parent){.figure = figure, .bone = "hand_l"};
    assert_ok(keel_light_add(world, &light).id && keel_emitter_add(world, &emitter).id);
    play(world, figure, KEEL_LAYER_LOCOMOTION, clip_named("hero:idle"));
    play(world, figure, KEEL_LAYER_ACTION, clip_named("wave"));
    fixture_step(world, 40);
    static Bones bones;
    read_bones(world, figure, &bones);
    // At rest it is 4 below the head, and hanging it is 25 below.
    assert_between(origin_of(&bones.matrices[hand]).y - origin_of(&bones.matrices[head]).y, -3, 15);
    assert_resumes(world, figure, NULL);
    keel_clip unknown = clip_named("wavy");
    assert_false(keel_figure_play(world, figure, KEEL_LAYER_ACTION, &unknown));
    assert_contains(keel_last_error(), "there is no clip \"wavy\"");
    keel_world_destroy(world);
}

static void bad_requests_are_refused(void **state) {
    (void)state;
    keel_world *world = fixture_open(fixture_def(3));
    keel_figure figure = add_figure(world);
    const struct {
        keel_clip clip;
        const char *why;
    } clips[] = {{{.name = "wakl"}, "\"walk\""},
                 {{0}, "name"},
                 {{.name = "-1"}, "rest pose"},
                 {{.name = "walk", .end = 2}, "end"},
                 {{.name = "walk", .start = 0.6F, .end = 0.5F}, "start"},
                 {{.name = "walk", .weight = 2}, "weight"},
                 {{.name = "walk", .speed = NAN}, "speed"},
                 {{.name = "walk", .time = INFINITY}, "time"},
                 {{.name = "walk", .blend_time = -1}, "blend_time"}};
    for (size_t i = 0; i < COUNT_OF(clips); i++) {
        keel_clip clip = clips[i].clip;
        clip.size = sizeof clip;
        assert_refused(keel_figure_play(world, figure, 0, &clip), clips[i].why);
    }
    keel_matrix matrix;
    assert_refused(keel_figure_stop(world, figure, KEEL_LAYER_LOOK + 1, 0), "layer");
    assert_refused(keel_figure_adjust(world, figure, 0, 1, 1), "no clip");
    assert_refused(keel_figure_joints(world, figure, 0, 1, &matrix), "next step");
    assert_refused(keel_figure_joints(world, figure, UINT32_MAX, 2, &matrix), "no joint");
    assert_refused(keel_figure_joint_find(world, figure, "haed", &(uint32_t){0}), "\"head\"");
    assert_refused(keel_figure_set_scale(world, figure, 0, (keel_vec3){1, 1, 1}), "scale");
    assert_refused(keel_figure_set_pose(world, figure, (keel_vec3){0}, (keel_quat){0}), "rotation");
    assert_refused(keel_figure_joint_count(world, (keel_figure){7}), "not in this world");
    assert_refused(keel_character_figure(world, add_animated_character(world, NULL, 0, false)).id, "no model");
    assert_refused(
        keel_figure_remove(world, keel_character_figure(world, add_animated_character(world, "hero", 0, false))),
        "a character's");
    keel_figure_def def = KEEL_FIGURE_DEFAULTS;
    def.model = NULL;
    assert_refused(keel_figure_add(world, &def).id, "model");
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_clip_plays_on_any_layer_with_no_controller),
                                       cmocka_unit_test(layers_fall_back_and_clocks_loop_or_hold),
                                       IN_BOTH(a_user_clip_overrides_a_characters_state_until_it_stops),
                                       IN_BOTH(a_travelling_clip_moves_a_figure_but_leaves_a_character_on_its_capsule),
                                       cmocka_unit_test(a_save_resumes_in_mid_fade),
                                       cmocka_unit_test(the_hash_covers_characters_clips_and_ragdolls),
                                       cmocka_unit_test(a_reused_skeleton_starts_afresh),
                                       cmocka_unit_test(a_humanoid_answers_to_the_heros_bones_and_clips),
                                       cmocka_unit_test(bad_requests_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
