// The `face` input: headings, directional gaits, and what their feet do.
#include "tests/asset/sample_poses.h"
#include "tests/character/stride_errors.h"

#define MAX_SLIP 0.15F // m/s

static const char FORWARD_ONLY[] = "forward only";

static float yaw_between(const Fixture *fixture, const char *left, const char *right) {
    vec3s across = glms_vec3_sub(named_bone_position(fixture, left), named_bone_position(fixture, right));
    return atan2f(-across.z, across.x);
}

static void it_faces_one_way_and_moves_another(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, "hero", false);
    set_input(&fixture, (keel_input){.move.x = 1, .face.x = -3});
    keel_character_state now = run_for(&fixture, 1);
    assert_near(now.heading, -90 * DEGREES, 1e-5);
    assert_near(now.velocity.x, 4.5, 1e-3);
    assert_string_equal(now.layers[KEEL_LAYER_LOCOMOTION], "jog");
    keel_input input = KEEL_INPUT_DEFAULTS;
    assert_ok(keel_character_get_input(fixture.world, fixture.hero, &input));
    assert_near(input.face.x, -3, 0);

    set_input(&fixture, (keel_input){.face.x = 1});
    assert_near(fabsf(run_for(&fixture, 0.1F).heading + 90 * DEGREES), 40 * DEGREES, 1e-4);
    assert_near(run_for(&fixture, 0.5F).heading, 90 * DEGREES, 1e-5);
    set_input(&fixture, (keel_input){.move.x = -1});
    assert_near(run_for(&fixture, 1).heading, -90 * DEGREES, 1e-5);

    input.face.y = NAN;
    assert_false(keel_character_set_input(fixture.world, fixture.hero, &input));
    assert_non_null(strstr(keel_last_error(), "face"));
    keel_world_destroy(fixture.world);
}

// The hero's model, with no clip for any direction but forward.
static const char *forward_only_hero(void) {
    char members[900] = "\"states\": {";
    for (int i = 0; i < GAIT_COUNT * WAY_COUNT; i++) {
        if (i % WAY_COUNT != WAY_FORWARD) {
            snprintf(members + strlen(members), sizeof members - strlen(members), "\"%s\": null, ",
                     rig_role_name(rig_gait_role(i / WAY_COUNT, i % WAY_COUNT)));
        }
    }
    snprintf(members + strlen(members), sizeof members - strlen(members), "}");
    return hero_with(members);
}

// `move.x` is the length of the move.
static const keel_input PACES[] = {{.move.x = 1, .gait = KEEL_WALK},
                                   {.move.x = 0.67F},
                                   {.move.x = 1},
                                   {.move.x = 1, .gait = KEEL_RUN},
                                   {.move.x = 1, .crouch = 1}};

static void check_directions(void **state, const char *model, float step, float min_shin_gap) {
    const char *path = model == FORWARD_ONLY ? forward_only_hero() : model;
    CharacterFile character;
    assert_ok(character_file_load(path, &character));
    assert_true(model != FORWARD_ONLY || character.rig.roles[ROLE_WALK_LEFT].clip < 0);
    Fixture fixture = animated_fixture_open(state, 120, path, false);
    for (size_t pace = 0; pace < COUNT_OF(PACES); pace++) {
        keel_input input = PACES[pace];
        input.face.z = 1;
        for (int turn = 1; (float)turn * step < 360; turn++) {
            float degrees = (float)turn * step;
            StrideErrors errors = measure_stride(&fixture, &character, input, degrees, 1);
            if (!(errors.slip < MAX_SLIP && errors.planted > 0.05F && errors.shin_gap > min_shin_gap)) {
                fail_msg("%s, pace %zu, %g degrees: feet slip %g m/s and are down for %g; shins pass at %g m", model,
                         pace, degrees, errors.slip, errors.planted, errors.shin_gap);
            }
        }
    }
    keel_world_destroy(fixture.world);
    character_file_free(&character);
}

static void feet_stay_planted_in_every_direction(void **state) {
    check_directions(state, "hero", 45, 0.08F);
}

static void warping_stands_in_for_missing_clips(void **state) {
    check_directions(state, FORWARD_ONLY, 90, 0.08F);
}

static void a_reversal_keeps_the_legs_apart(void **state) {
    static Bones bones;
    CharacterFile hero;
    assert_ok(character_file_load("hero", &hero));
    Fixture fixture = animated_fixture_open(state, 60, "hero", false);
    for (int i = 0; i < 24; i++) {
        set_input(&fixture, (keel_input){.move.x = i % 2 ? 1 : -1, .gait = i < 12 ? KEEL_WALK : KEEL_JOG, .face.z = 1});
        for (int tick = 0; tick < 40 + 3 * (i % 12); tick++) {
            run_for(&fixture, 0);
            read_bones(fixture.world, keel_character_figure(fixture.world, fixture.hero), &bones);
            assert_between(shins_apart(&hero.rig, &bones), 0.06, 1);
        }
    }
    keel_world_destroy(fixture.world);
    character_file_free(&hero);
}

static void the_chest_keeps_to_the_front(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, forward_only_hero(), false);
    for (int side = -1; side <= 1; side += 2) {
        set_input(&fixture, (keel_input){.move.x = (float)side, .gait = KEEL_WALK, .face.z = 1});
        run_for(&fixture, 1);
        float hips = 0, chest = 0;
        for (int tick = 0; tick < 60; tick++) {
            run_for(&fixture, 0);
            hips += yaw_between(&fixture, "thigh_l", "thigh_r") / 60;
            chest += yaw_between(&fixture, "upper_arm_l", "upper_arm_r") / 60;
        }
        assert_near(hips, (float)side * 60 * DEGREES, 2 * DEGREES);
        assert_near(chest, 0, 2 * DEGREES);
    }
    keel_world_destroy(fixture.world);
}

static void footsteps_keep_time_backwards_and_sideways(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, "hero", false);
    static const keel_vec3 moves[] = {{1, 0, 0}, {0, 0, -1}, {-1, 0, -1}};
    for (size_t i = 0; i < 2 * COUNT_OF(moves); i++) {
        set_input(&fixture, (keel_input){.move = moves[i / 2], .crouch = i % 2, .gait = KEEL_WALK, .face.z = 1});
        run_for(&fixture, 1);
        uint32_t steps = 0, last_foot = 2;
        for (int tick = 0; tick < 120; tick++) {
            run_for(&fixture, 0);
            keel_event event;
            if (events_named(fixture.world, KEEL_EVENT_CLIP, "footstep", &event)) {
                assert_true(event.right_foot != last_foot);
                assert_between(named_bone_position(&fixture, event.right_foot ? "toe_r" : "toe_l").y, -0.01, 0.14);
                last_foot = event.right_foot, steps++;
            }
        }
        assert_between(steps, 3, 7);
    }
    keel_world_destroy(fixture.world);
}

static void root_motion_goes_the_way_that_it_is_steered(void **state) {
    if (!samples_available()) {
        skip();
    }
    char text[1200];
    snprintf(
        text, sizeof text,
        "{\"model\": \"%s/models/ozz_biped/walk.fbx\", \"states\": {\"walk\": {\"clip\": 0, \"root_motion\": true}}}",
        getenv("KEEL_SAMPLES"));
    Fixture fixture = animated_fixture_open(state, 60, scratch_file("walker.json", text), false);
    set_input(&fixture, (keel_input){.move = {-0.6F, 0, -0.8F}, .gait = KEEL_WALK, .face.z = 1});
    keel_vec3 from = run_for(&fixture, 1).position, to = run_for(&fixture, 2).position;
    assert_near(to.x - from.x, -0.6 * 3, 0.05);
    assert_near(to.z - from.z, -0.8 * 3, 0.05);
    keel_world_destroy(fixture.world);
}

static void directions_are_told_by_their_travel(void **state) {
    (void)state;
    CharacterFile hero;
    assert_ok(character_file_load("hero", &hero));
    int32_t left = hero.rig.roles[ROLE_WALK_LEFT].clip, right = hero.rig.roles[ROLE_WALK_RIGHT].clip;
    assert_string_equal(hero.model->clips[left].name, "walk_left");
    // docs/hero.md gives the speeds that the clips were made for.
    assert_near(hero.rig.roles[ROLE_WALK_BACK].speed, 1.3, 0.04);
    assert_near(hero.rig.roles[ROLE_JOG_RIGHT].speed, 4, 0.12);
    assert_near(hero.rig.gaits[GAIT_JOG][WAY_RIGHT].veer, 0, 2 * DEGREES);
    assert_int_equal(hero.rig.roles[ROLE_RUN_LEFT].clip, -1);
    char *name = hero.model->clips[left].name;
    hero.model->clips[left].name = hero.model->clips[right].name;
    hero.model->clips[right].name = name;
    Rig swapped;
    assert_ok(rig_detect(hero.model, &swapped));
    assert_int_equal(swapped.roles[ROLE_WALK_LEFT].clip, left);
    assert_int_equal(swapped.roles[ROLE_WALK_RIGHT].clip, right);
    rig_free(&swapped);
    character_file_free(&hero);
}

static void repeat_track(ModelTrack *track, uint32_t width, float duration, uint32_t times) {
    uint32_t count = track->key_count;
    float *keys = NEW(float, (size_t)count *times), *values = NEW(float, (size_t)count *times *width);
    for (uint32_t i = 0; i < count * times; i++) {
        uint32_t lap = i / count;
        keys[i] = track->times[i % count] + duration * (float)lap;
        memcpy(values + (size_t)i * width, track->values + (size_t)(i % count) * width, width * sizeof *values);
    }
    free(track->times);
    free(track->values);
    track->times = keys, track->values = values, track->key_count = count * times;
}

static void a_gait_of_several_cycles_is_trimmed_to_one(void **state) {
    (void)state;
    CharacterFile hero;
    assert_ok(character_file_load("hero", &hero));
    static const RigRole roles[] = {ROLE_WALK, ROLE_JOG_LEFT};
    for (uint32_t i = 0; i < COUNT_OF(roles); i++) {
        ModelClip *clip = &hero.model->clips[hero.rig.roles[roles[i]].clip];
        for (ModelChannel *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++) {
            repeat_track(&channel->translation, 3, clip->duration, 2 + i);
            repeat_track(&channel->rotation, 4, clip->duration, 2 + i);
        }
        clip->duration *= (float)(2 + i);
    }
    Rig rig;
    assert_ok(rig_detect(hero.model, &rig));
    for (uint32_t i = 0; i < COUNT_OF(roles); i++) {
        const RigClip *once = &hero.rig.roles[roles[i]], *trimmed = &rig.roles[roles[i]];
        assert_near(trimmed->end - trimmed->start, once->end - once->start, 1e-3);
        assert_near(trimmed->speed, once->speed, 0.03 * once->speed);
    }
    rig_free(&rig);
    character_file_free(&hero);
}

static void a_strafe_resumes_exactly(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, "hero", false);
    set_input(&fixture, (keel_input){.move = {-0.5F, 0, 0.4F}, .face = {1, 0, 0.2F}, .aiming = 1, .aim_at = {5, 3, 2}});
    run_for(&fixture, 0.2F);
    assert_resumes(fixture.world, keel_character_figure(fixture.world, fixture.hero), NULL);
    keel_world_destroy(fixture.world);
}

static void the_samples_strafe(void **state) {
    static const char *const names[] = {"models/kaykit_knight/Knight.glb", "models/quaternius_man/Male_Casual.fbx",
                                        "characters/quaternius_library/AnimationLibrary_Godot_Standard.gltf"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char path[1024];
        snprintf(path, sizeof path, "%s/%s", getenv("KEEL_SAMPLES"), names[i]);
        check_directions(state, path, 45, 0.05F);
    }
}

#define IN_3D(test) cmocka_unit_test_prestate(test, &(uint32_t){3})

// With an argument, it runs on the sample models.
int main(int argc, char **argv) {
    (void)argv;
    if (argc > 1) {
        const struct CMUnitTest tests[] = {IN_3D(the_samples_strafe)};
        return samples_available() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {IN_BOTH(it_faces_one_way_and_moves_another),
                                       IN_3D(feet_stay_planted_in_every_direction),
                                       IN_3D(warping_stands_in_for_missing_clips),
                                       IN_3D(a_reversal_keeps_the_legs_apart),
                                       IN_3D(the_chest_keeps_to_the_front),
                                       IN_3D(footsteps_keep_time_backwards_and_sideways),
                                       IN_3D(root_motion_goes_the_way_that_it_is_steered),
                                       IN_3D(directions_are_told_by_their_travel),
                                       IN_3D(a_gait_of_several_cycles_is_trimmed_to_one),
                                       IN_BOTH(a_strafe_resumes_exactly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
