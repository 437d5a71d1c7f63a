// The `aim_at` input: where a weapon or the chest really points, from the bones' matrices.
#include "tests/asset/sample_poses.h"
#include "tests/character/bones.h"

#define TOLERANCE (2 * DEGREES)

// A ray on a bone, in metres along its axes.
typedef struct Barrel {
    const char *bone;
    vec3s position, forward;
} Barrel;

// Along the hero's knuckles, as its aiming pose holds a rifle.
static const Barrel RIFLE = {"hand_r", {{-0.02F, -0.07F, 0.05F}}, {{-0.53F, -0.85F, 0}}};
static const Barrel CHEST = {"chest", .forward.z = 1};
#define RIFLE_KEY "\"aim\": {\"bone\": \"hand_r\", \"position\": [-0.02, -0.07, 0.05], \"forward\": [-0.53, -0.85, 0]}"

static float miss(const Fixture *fixture, const Barrel *barrel, keel_vec3 target) {
    keel_figure figure = keel_character_figure(fixture->world, fixture->hero);
    uint32_t bone = 0;
    keel_matrix matrix = {0};
    assert_ok(keel_figure_joint_find(fixture->world, figure, barrel->bone, &bone) &&
              keel_figure_joints(fixture->world, figure, bone, 1, &matrix));
    mat3s axes;
    for (int i = 0; i < 3; i++) {
        axes.col[i] = glms_vec3_normalize((vec3s){{matrix.rows[0][i], matrix.rows[1][i], matrix.rows[2][i]}});
    }
    vec3s muzzle = glms_vec3_add(origin_of(&matrix), glms_mat3_mulv(axes, barrel->position));
    return glms_vec3_angle(glms_mat3_mulv(axes, barrel->forward), glms_vec3_sub(vec3_from_keel(target), muzzle));
}

// Random moves, facings and targets. Each is given time to turn, and is then watched on every tick of a stride.
static void check_aim(void **state, const char *model, const Barrel *barrel, const char *action, float max_pitch) {
    Fixture fixture = animated_fixture_open(state, 60, model, false);
    bool is_flat = dimensions_of(state) == 2, is_armed = barrel != &CHEST;
    uint64_t seed = 7;
    for (int trial = 0; trial < 24; trial++) {
        keel_input input = {.gait = trial % 3, .aiming = 1, .crouch = is_armed && trial % 8 == 5};
        float way = random_between(&seed, -4, 4), facing = random_between(&seed, -4, 4);
        input.move = trial % 4 ? (keel_vec3){sinf(way), 0, cosf(way)} : (keel_vec3){0};
        input.face = trial % 2 ? (keel_vec3){sinf(facing), 0, cosf(facing)} : (keel_vec3){0};
        input.action = trial % 5 < 2 ? action : NULL;
        float yaw = random_between(&seed, -4, 4), pitch = random_between(&seed, -max_pitch, max_pitch);
        float distance = trial % 4 ? random_between(&seed, 18, 40) : random_between(&seed, 2, 4);
        yaw = is_flat ? copysignf(90 * DEGREES, yaw) : yaw;
        input.aim_at =
            (keel_vec3){distance * sinf(yaw), 1.4F + distance * tanf(pitch), is_flat ? 0 : distance * cosf(yaw)};
        assert_ok(keel_character_teleport(fixture.world, fixture.hero, (keel_vec3){0}, 90 * DEGREES));
        set_input(&fixture, input);
        run_for(&fixture, 1);
        for (int tick = 0; tick < 45; tick++) {
            run_for(&fixture, 0);
            float error = miss(&fixture, barrel, input.aim_at);
            if (!(error < TOLERANCE)) {
                fail_msg("%s misses by %g degrees in trial %d, tick %d", model, error / DEGREES, trial, tick);
            }
        }
    }
    keel_world_destroy(fixture.world);
}

static void a_weapon_points_at_the_target(void **state) {
    check_aim(state, hero_with(RIFLE_KEY), &RIFLE, "interact", 70 * DEGREES);
}

// It stands out of the other fist, so the aiming pose is far from pointing it.
static void an_attachment_points_at_the_target(void **state) {
    const char *model =
        hero_with("\"attachments\": [{\"name\": \"wand\", \"bone\": \"hand_l\", \"offset\": [0, -0.1, 0.2],"
                  "\"rotation\": [0, 90, 0], \"forward\": [-1, 0, 0]}], \"actions\": {\"wave\": \"wave\"}");
    check_aim(state, model, &(Barrel){"hand_l", {{0, -0.1F, 0.2F}}, {{0, 0, 1}}}, "wave", 70 * DEGREES);
}

static void with_no_aiming_pose_the_arm_rises(void **state) {
    check_aim(state, hero_with("\"states\": {\"aim\": null}, " RIFLE_KEY), &RIFLE, "interact", 70 * DEGREES);
}

static void with_no_weapon_the_chest_faces_the_target(void **state) {
    check_aim(state, "hero", &CHEST, NULL, 40 * DEGREES);
}

static void two_hands_stay_together(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, hero_with("\"aim\": {\"bone\": \"hand_r\"}"), false);
    static const keel_vec3 targets[] = {{9, 1.4F, 0}, {2, 9, 1}, {3, -6, -3}, {2, 1, 6}};
    float apart = 0;
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        set_input(&fixture, (keel_input){.aiming = 1, .aim_at = targets[i]});
        run_for(&fixture, 0.6F);
        float now =
            glms_vec3_distance(named_bone_position(&fixture, "hand_l"), named_bone_position(&fixture, "hand_r"));
        apart = i == 0 ? now : apart;
        assert_between(now, 0.25, 0.45);
        assert_near(now, apart, 0.04);
        // The barrel's direction was not given, and is found from the pose.
        assert_between(miss(&fixture, &(Barrel){"hand_r", .forward = RIFLE.forward}, targets[i]), 0, TOLERANCE);
    }
    keel_world_destroy(fixture.world);
}

static void the_character_turns_only_for_a_target_out_of_reach(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, "hero", false);
    run_for(&fixture, 0.5F);
    vec3s foot = named_bone_position(&fixture, "foot_l");
    set_input(&fixture, (keel_input){.aiming = 1, .aim_at = {5, 1, 9}});
    assert_near(run_for(&fixture, 1).heading, 90 * DEGREES, 1e-6);
    assert_near(glms_vec3_distance(foot, named_bone_position(&fixture, "foot_l")), 0, 0.002);
    set_input(&fixture, (keel_input){.aiming = 1, .aim_at = {-5, 1, 5}});
    assert_near(run_for(&fixture, 1).heading, -45 * DEGREES, 1e-3);
    // It backs away from a target behind it.
    set_input(&fixture, (keel_input){.move.z = -1, .aiming = 1, .aim_at = {0, 1, 500}});
    assert_near(run_for(&fixture, 1).heading, 0, 0.02);
    // Straight overhead, and inside the chest, there is no way to turn.
    set_input(&fixture, (keel_input){0});
    keel_character_state now = run_for(&fixture, 0.5F);
    for (int i = 0; i < 2; i++) {
        set_input(&fixture, (keel_input){.aiming = 1, .aim_at = {now.position.x, i ? 1.3F : 9, now.position.z}});
        assert_near(run_for(&fixture, 0.5F).heading, now.heading, 1e-6);
        assert_between(named_bone_position(&fixture, "head").y, 1.3, 1.8);
    }
    keel_world_destroy(fixture.world);
}

static void it_leaves_no_trace_once_it_stops(void **state) {
    static Bones bones[2];
    for (int i = 0; i < 2; i++) {
        Fixture fixture = animated_fixture_open(state, 60, hero_with(RIFLE_KEY), false);
        set_input(&fixture, (keel_input){.aiming = i, .aim_at = {5, 4, 0}});
        run_for(&fixture, 0.5F);
        set_input(&fixture, (keel_input){0});
        run_for(&fixture, 0.6F);
        read_bones(fixture.world, keel_character_figure(fixture.world, fixture.hero), &bones[i]);
        keel_world_destroy(fixture.world);
    }
    assert_memory_equal(bones[0].matrices, bones[1].matrices, bones->count * sizeof(keel_matrix));
}

static void a_blow_swings_free_and_goes_to_the_target(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, hero_with(RIFLE_KEY), false);
    keel_input input = {.aiming = 1, .aim_at = {20, 1.4F, -20}};
    set_input(&fixture, input);
    run_for(&fixture, 0.5F);
    input.action = "punch";
    set_input(&fixture, input);
    vec3s furthest = {0};
    for (int tick = 0; tick < 40; tick++) {
        run_for(&fixture, 0);
        vec3s fist = named_bone_position(&fixture, "hand_r");
        furthest = hypotf(fist.x, fist.z) > hypotf(furthest.x, furthest.z) ? fist : furthest;
    }
    assert_near(atan2f(furthest.x, furthest.z), 135 * DEGREES, 15 * DEGREES);
    keel_world_destroy(fixture.world);
}

static void the_samples_aim(void **state) {
    static const struct {
        const char *name, *action;
        Barrel barrel;
    } samples[] = {{"models/kaykit_knight/Knight.glb", "1H_Ranged_Shoot", {"handslot.r", .forward.x = -1}},
                   {"characters/quaternius_library/AnimationLibrary_Godot_Standard.gltf",
                    "Pistol_Shoot",
                    {"DEF-hand.R", .forward.y = 1}}};
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        const Barrel *barrel = &samples[i].barrel;
        char text[1400];
        snprintf(text, sizeof text,
                 "{\"model\": \"%s/%s\", \"actions\": {\"shoot\": \"%s\"}, \"aim\": {\"bone\": \"%s\", \"forward\": "
                 "[%g, %g, %g]}}",
                 getenv("KEEL_SAMPLES"), samples[i].name, samples[i].action, barrel->bone, barrel->forward.x,
                 barrel->forward.y, barrel->forward.z);
        check_aim(state, scratch_file("shooter.json", text), barrel, "shoot", 60 * DEGREES);
    }
}

static void bad_aims_are_refused(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, NULL, false);
    assert_false(
        keel_character_set_input(fixture.world, fixture.hero, &(keel_input){sizeof(keel_input), .aim_at.x = INFINITY}));
    assert_non_null(strstr(keel_last_error(), "aim_at"));
    // A character with no model still turns.
    set_input(&fixture, (keel_input){.aiming = 1, .aim_at.x = -4});
    assert_near(run_for(&fixture, 1).heading, -90 * DEGREES, 1e-5);
    static const char *const cases[][2] = {
        {"\"aim\": {\"bone\": \"hnad_r\"}", "hand_r"},
        {"\"aim\": {}", "bone"},
        {"\"aim\": {\"bone\": \"hand_r\", \"forward\": [0, 0, 0]}", "must not be zero"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        keel_character_def def = {sizeof def, .model = hero_with(cases[i][0])};
        assert_int_equal(keel_character_add(fixture.world, &def).id, 0);
        assert_non_null(strstr(keel_last_error(), cases[i][1]));
    }
    keel_world_destroy(fixture.world);
}

#define IN_3D(test) cmocka_unit_test_prestate(test, &(uint32_t){3})

// With an argument, it runs on the sample models.
int main(int argc, char **argv) {
    (void)argv;
    if (argc > 1) {
        const struct CMUnitTest tests[] = {IN_3D(the_samples_aim)};
        return samples_available() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {IN_BOTH(a_weapon_points_at_the_target),
                                       IN_3D(an_attachment_points_at_the_target),
                                       IN_3D(with_no_aiming_pose_the_arm_rises),
                                       IN_BOTH(with_no_weapon_the_chest_faces_the_target),
                                       IN_3D(two_hands_stay_together),
                                       IN_3D(the_character_turns_only_for_a_target_out_of_reach),
                                       IN_BOTH(it_leaves_no_trace_once_it_stops),
                                       IN_3D(a_blow_swings_free_and_goes_to_the_target),
                                       IN_BOTH(bad_aims_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
