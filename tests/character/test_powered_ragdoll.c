// Powered ragdolls, against a twin character that has the same input and no power.
#include "tests/asset/sample_poses.h"
#include "tests/character/bones.h"

#define IN_3D(test) cmocka_unit_test_prestate(test, &(uint32_t){3})

typedef struct Twins {
    Fixture powered, plain;
} Twins;

// They share a world and a place, and pass through each other.
static Twins twins_of(void **state, float rate, const char *model) {
    Twins twins = {.powered = animated_fixture_open(state, rate, model, false)};
    twins.plain = (Fixture){twins.powered.world, add_animated_character(twins.powered.world, model, 0, false), rate};
    const Fixture *both[] = {&twins.powered, &twins.plain};
    for (uint32_t i = 0; i < 2; i++) {
        keel_controller controller = controller_of(both[i]);
        controller.layers = 2U << i;
        controller.character_layers = controller.body_layers = controller.platform_layers = controller.ground_layers =
            1;
        assert_ok(keel_character_set_controller(both[i]->world, both[i]->hero, &controller));
    }
    run_for(&twins.powered, 0.1F);
    return twins;
}

static Twins twins_open(void **state, float rate) {
    return twins_of(state, rate, "hero");
}

static Twins sample_twins(void **state, const char *name) {
    char path[1024];
    snprintf(path, sizeof path, "%s/models/%s", getenv("KEEL_SAMPLES"), name);
    return twins_of(state, 60, path);
}

static void steer(const Twins *twins, keel_input input) {
    set_input(&twins->powered, input);
    set_input(&twins->plain, input);
}

static void power(const Fixture *fixture, const char *bone, float strength, float recovery_time) {
    keel_ragdoll_power def = KEEL_RAGDOLL_POWER_DEFAULTS;
    def.strength = strength;
    def.recovery_time = recovery_time;
    assert_ok(keel_character_power_ragdoll(fixture->world, fixture->hero, bone, &def));
}

static void strike(const Fixture *fixture, const char *bone, float impulse) {
    assert_ok(keel_body_apply_impulse(fixture->world, keel_character_limb(fixture->world, fixture->hero, bone),
                                      (keel_vec3){impulse, 0, 0}, NULL, (keel_vec3){0}));
}

static vec3s error_of(const Twins *twins, const char *bone) {
    return glms_vec3_sub(named_bone_position(&twins->powered, bone), named_bone_position(&twins->plain, bone));
}

// Runs for that time, and returns the furthest that a bone gets from its twin's: any bone, for NULL.
static float worst_error(const Twins *twins, const char *bone, float seconds) {
    static Bones own, other;
    keel_world *world = twins->powered.world;
    float worst = 0;
    for (int tick = 0; tick < (int)ceilf(seconds * twins->powered.rate); tick++) {
        run_for(&twins->powered, 0);
        if (bone) {
            worst = fmaxf(worst, glms_vec3_norm(error_of(twins, bone)));
            continue;
        }
        read_bones(world, keel_character_figure(world, twins->powered.hero), &own);
        read_bones(world, keel_character_figure(world, twins->plain.hero), &other);
        for (uint32_t i = 0; i < own.count; i++) {
            worst = fmaxf(worst, glms_vec3_distance(origin_of(own.matrices + i), origin_of(other.matrices + i)));
        }
    }
    return worst;
}

static uint32_t count_bodies(const Fixture *fixture) {
    return keel_body_list(fixture->world, NULL, 0);
}

static void at_full_strength_it_follows_the_animation(void **state) {
    Twins twins = twins_open(state, 60);
    power(&twins.powered, NULL, 1, 0);
    assert_between(worst_error(&twins, NULL, 0.7F), 0, 0.01);
    steer(&twins, (keel_input){.move.x = 1, .gait = KEEL_WALK});
    assert_between(worst_error(&twins, NULL, 1), 0, 0.02);
    steer(&twins, (keel_input){.move.x = 1, .gait = KEEL_RUN});
    assert_between(worst_error(&twins, NULL, 1), 0, 0.1);
    steer(&twins, (keel_input){.move.x = 1, .jump = 1});
    assert_between(worst_error(&twins, NULL, 0.2F), 0, 0.1);
    steer(&twins, (keel_input){0});
    assert_between(worst_error(&twins, NULL, 1), 0, 0.1);
    assert_true(get_character_state(twins.plain.world, twins.plain.hero).position.x ==
                get_character_state(twins.powered.world, twins.powered.hero).position.x);
    assert_int_equal(world_reads_per_tick(twins.powered.world), 1);
    keel_world_destroy(twins.powered.world);
}

// Each joint is a spring of 16 rad/s times the root of the strength, with a damping ratio of 0.7. So a small blow peaks
// at 1.11 / frequency seconds, and four times the strength halves the error.
static void a_blow_dies_away_as_the_strength_says_at_any_tick_rate(void **state) {
    const float rates[] = {60, 30, 240, 60}, strengths[] = {1, 1, 1, 0.25F};
    float peaks[4] = {0};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        Twins twins = twins_open(state, rates[i]);
        power(&twins.powered, NULL, strengths[i], 0);
        run_for(&twins.powered, 0.5F);
        float before = error_of(&twins, "head").x, peak_time = 0;
        strike(&twins.powered, "head", -8);
        for (int tick = 1; tick <= (int)(0.3F * rates[i]); tick++) {
            run_for(&twins.powered, 0);
            float error = before - error_of(&twins, "head").x;
            peak_time = error > peaks[i] ? (float)tick / rates[i] : peak_time;
            peaks[i] = fmaxf(peaks[i], error);
        }
        assert_near(peak_time, 1.11 / (16 * sqrtf(strengths[i])), 0.035);
        assert_near(peaks[i] * sqrtf(strengths[i]), peaks[0], 0.3 * peaks[0]);
        assert_true(peaks[i] > 0.005F);
        keel_world_destroy(twins.powered.world);
    }
}

static void it_runs_up_stairs_without_tripping(void **state) {
    Twins twins = twins_open(state, 60);
    add_stairs(&twins.powered);
    power(&twins.powered, NULL, 1, 0);
    steer(&twins, (keel_input){.move.x = 1});
    assert_between(worst_error(&twins, NULL, 1.3F), 0, 0.15);
    assert_near(get_character_state(twins.powered.world, twins.powered.hero).position.y, 1.8, 0.02);
    keel_world_destroy(twins.powered.world);
}

static void low_limbs_do_not_catch_on_stairs(void **state) {
    static const char *const cases[][2] = {
        {"kaykit_knight/Knight.glb", "hips"}, {"quaternius_robot/robot.glb", "Palm2.L"}, {"fox/Fox.glb", "b_Head_05"}};
    if (!samples_available()) {
        skip();
    }
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Twins twins = sample_twins(state, cases[i][0]);
        add_stairs(&twins.powered);
        power(&twins.powered, NULL, 1, 0);
        steer(&twins, (keel_input){.move.x = 1, .gait = KEEL_RUN});
        assert_between(worst_error(&twins, cases[i][1], 1), 0, 0.1);
        assert_near(get_character_state(twins.powered.world, twins.powered.hero).position.y, 1.8, 0.02);
        keel_world_destroy(twins.powered.world);
    }
}

static void a_powered_arm_knocks_a_ball_away(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, "hero", false);
    run_for(&fixture, 0.1F);
    power(&fixture, NULL, 1, 0);
    keel_body_def def = body_at(KEEL_DYNAMIC, keel_sphere(0.1F), 0.55F, 1.38F);
    def.position.z = named_bone_position(&fixture, "upper_arm_r").z;
    def.gravity_scale = 0;
    keel_body ball = must_add(fixture.world, def);
    keel_turn raise = KEEL_TURN_DEFAULTS;
    raise.rotation = (keel_quat){-sinf(1), 0, 0, cosf(1)};
    assert_ok(keel_figure_turn_bone(fixture.world, keel_character_figure(fixture.world, fixture.hero), "upper_arm_r",
                                    &raise));
    run_for(&fixture, 0.3F);
    assert_true(fixture_state(fixture.world, ball).velocity.y > 0.5F);
    keel_world_destroy(fixture.world);
}

static void it_staggers_while_it_walks_and_recovers(void **state) {
    for (int is_whole = 0; is_whole < 2; is_whole++) {
        Twins twins = twins_open(state, 60);
        steer(&twins, (keel_input){.move.x = 1, .gait = KEEL_WALK});
        run_for(&twins.powered, 0.4F);
        power(&twins.powered, is_whole ? NULL : "spine", 0.15F, 1);
        assert_int_equal(count_bodies(&twins.powered), 1 + 15);
        strike(&twins.powered, "chest", -120);
        run_for(&twins.powered, 0.15F);
        assert_between(error_of(&twins, "head").x, -0.6, -0.1);
        assert_true(is_whole || glms_vec3_norm(error_of(&twins, "foot_l")) < 1e-5F);
        keel_ragdoll_power now = KEEL_RAGDOLL_POWER_DEFAULTS;
        assert_ok(keel_character_get_ragdoll_power(twins.powered.world, twins.powered.hero, "head", &now));
        assert_near(now.strength, 0.15 + 0.85 * 0.15, 1e-4);
        assert_near(now.recovery_time, 0.85, 1e-4);

        keel_character_state walking = run_for(&twins.powered, 0.6F);
        assert_false(walking.ragdoll);
        assert_near(walking.velocity.x, 1.5, 0.01);
        assert_between(worst_error(&twins, "head", 0.65F), 0, 0.03);
        assert_between(worst_error(&twins, NULL, 0.05F), 0, 1e-5);
        assert_int_equal(count_bodies(&twins.powered), 1);
        assert_ok(keel_character_get_ragdoll_power(twins.powered.world, twins.powered.hero, "head", &now));
        assert_true(now.strength == -1);
        keel_world_destroy(twins.powered.world);
    }
}

static void check_stagger(Twins twins, float least) {
    power(&twins.powered, "spine", 0.15F, 1);
    strike(&twins.powered, "chest", -120);
    float last = 0;
    for (int tick = 0; tick < 6; tick++) {
        run_for(&twins.powered, 0);
        float error = error_of(&twins, "head").x;
        assert_between(error - last, -0.12, 0);
        last = error;
    }
    assert_between(last, -0.5, -least);
    keel_world_destroy(twins.powered.world);
}

static void a_stagger_goes_the_way_of_the_blow_from_its_first_tick(void **state) {
    check_stagger(twins_open(state, 60), 0.1F);
    if (samples_available()) {
        // Its head is most of its mass, and its trunk is short.
        check_stagger(sample_twins(state, "kaykit_knight/Knight.glb"), 0.03F);
    }
}

static void knock_back_bends_a_powered_body(void **state) {
    Twins twins = twins_open(state, 60);
    power(&twins.powered, "chest", 0.3F, 0);
    assert_ok(keel_character_apply_impulse(twins.powered.world, twins.powered.hero, (keel_vec3){-250, 0, 0}) &&
              keel_character_apply_impulse(twins.plain.world, twins.plain.hero, (keel_vec3){-250, 0, 0}));
    run_for(&twins.powered, 0.15F);
    assert_between(error_of(&twins, "head").x, -0.5, -0.12);
    keel_world_destroy(twins.powered.world);
}

static void an_arm_with_no_strength_hangs_whatever_the_clip_does(void **state) {
    Twins twins = twins_open(state, 60);
    power(&twins.powered, "shoulder_r", 0, 0);
    steer(&twins, (keel_input){.action = "punch"});
    run_for(&twins.powered, 1);
    float highest = -1, plain_highest = -1;
    vec3s elbow = {0}, step = {0};
    for (int tick = 0; tick < 45; tick++) {
        assert_between(worst_error(&twins, "head", 0.01F), 0, 1e-5);
        vec3s next = glms_vec3_sub(named_bone_position(&twins.powered, "forearm_r"), elbow);
        assert_between(tick < 2 ? 0 : glms_vec3_distance(next, step), 0, 0.03); // a twitch with the clip is 0.04
        step = next, elbow = glms_vec3_add(elbow, next);
        highest = fmaxf(highest, named_bone_position(&twins.powered, "hand_r").y);
        plain_highest = fmaxf(plain_highest, named_bone_position(&twins.plain, "hand_r").y);
    }
    assert_true(plain_highest > 1.2F);
    assert_between(highest, 0.7, 1.05);
    keel_world_destroy(twins.powered.world);
}

// In free fall, a limp ragdoll's motors bring it back to its pose, and leave its momentum alone.
static void a_limp_ragdoll_holds_its_pose_with_joint_torques_alone(void **state) {
    float bends[2];
    for (int is_powered = 0; is_powered < 2; is_powered++) {
        Fixture fixture = animated_fixture_open(state, 60, "hero", false);
        run_for(&fixture, 0.2F);
        float reach =
            glms_vec3_distance(named_bone_position(&fixture, "hand_r"), named_bone_position(&fixture, "shin_l"));
        assert_ok(keel_character_teleport(fixture.world, fixture.hero, (keel_vec3){0, 50, 0}, 90 * DEGREES) &&
                  keel_character_set_ragdoll(fixture.world, fixture.hero, true));
        run_for(&fixture, 0.05F);
        if (is_powered) {
            power(&fixture, NULL, 1, 0);
        }
        strike(&fixture, "hand_r", 20);
        run_for(&fixture, 1);
        bends[is_powered] =
            fabsf(glms_vec3_distance(named_bone_position(&fixture, "hand_r"), named_bone_position(&fixture, "shin_l")) -
                  reach);
        keel_body bodies[16];
        double momentum = 0;
        for (uint32_t i = 1, count = keel_body_list(fixture.world, bodies, 16); i < count; i++) {
            momentum += physics_body_mass(fixture.world->physics, (uint32_t)bodies[i].id).mass *
                        fixture_state(fixture.world, bodies[i]).velocity.x;
        }
        assert_near(momentum, 20, 0.2);
        keel_world_destroy(fixture.world);
    }
    assert_between(bends[1], 0, 0.03);
    assert_true(bends[0] > 0.1F);
}

static void a_limp_ragdoll_with_power_lies_still(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, "hero", false);
    run_for(&fixture, 0.1F);
    power(&fixture, NULL, 1, 0);
    assert_ok(keel_character_set_ragdoll(fixture.world, fixture.hero, true));
    strike(&fixture, "chest", -80);
    run_for(&fixture, 3);
    vec3s head = named_bone_position(&fixture, "head");
    run_for(&fixture, 1);
    assert_between(head.y, 0.05, 0.4);
    assert_near(glms_vec3_distance(named_bone_position(&fixture, "head"), head), 0, 0.02);
    keel_world_destroy(fixture.world);
}

static void a_snagged_limb_is_let_go(void **state) {
    Twins twins = twins_open(state, 60);
    power(&twins.powered, NULL, 0.5F, 0);
    keel_body hand = keel_character_limb(twins.powered.world, twins.powered.hero, "hand_l");
    keel_vec3 at = fixture_state(twins.powered.world, hand).position;
    keel_joint_def nail = joint_of(KEEL_BALL, the_world, hand, at.x, at.y);
    nail.anchor.z = at.z;
    must_join(twins.powered.world, nail);
    steer(&twins, (keel_input){.move.x = 1});
    assert_between(worst_error(&twins, "hand_l", 1), 0.4, 1.8);
    assert_false(keel_body_exists(twins.powered.world, hand));
    assert_between(worst_error(&twins, "head", 0.2F), 0, 0.1);
    assert_int_equal(count_bodies(&twins.powered), 1 + 15);
    keel_world_destroy(twins.powered.world);
}

static void a_cut_in_the_pose_throws_no_limb(void **state) {
    Twins twins = twins_open(state, 240);
    power(&twins.powered, NULL, 0.5F, 0);
    run_for(&twins.powered, 0.05F);
    keel_turn turn = KEEL_TURN_DEFAULTS;
    turn.rotation = (keel_quat){sinf(0.5F), 0, 0, cosf(0.5F)};
    turn.blend_time = 0;
    keel_world *world = twins.powered.world;
    assert_ok(keel_figure_turn_bone(world, keel_character_figure(world, twins.powered.hero), "spine", &turn) &&
              keel_figure_turn_bone(world, keel_character_figure(world, twins.plain.hero), "spine", &turn));
    assert_between(worst_error(&twins, NULL, 0.25F), 0, 0.02);
    keel_world_destroy(world);
}

static void it_is_saved_at_every_stage_and_leaves_nothing_behind(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, "hero", true);
    keel_figure figure = keel_character_figure(fixture.world, fixture.hero);
    uint64_t before = fixture_hash(fixture.world);
    power(&fixture, "chest", 0.2F, 0);
    assert_true(fixture_hash(fixture.world) != before);
    set_input(&fixture, (keel_input){.move.x = 1});
    assert_resumes(fixture.world, figure, NULL);
    strike(&fixture, "head", 30);
    assert_resumes(fixture.world, figure, NULL);
    assert_ok(keel_body_remove(fixture.world, keel_character_limb(fixture.world, fixture.hero, "head")));
    assert_resumes(fixture.world, figure, NULL);
    assert_resumes(fixture.world, figure, NULL);
    assert_ok(keel_character_set_ragdoll(fixture.world, fixture.hero, true));
    run_for(&fixture, 0.1F);
    assert_resumes(fixture.world, figure, NULL);
    assert_ok(keel_character_set_ragdoll(fixture.world, fixture.hero, false));
    run_for(&fixture, 0.5F);
    assert_int_equal(count_bodies(&fixture), 1 + 15);
    assert_ok(keel_character_teleport(fixture.world, fixture.hero, (keel_vec3){-30, 0, 0}, 0));
    run_for(&fixture, 0.05F);
    assert_near(fixture_state(fixture.world, keel_character_limb(fixture.world, fixture.hero, NULL)).position.x, -30,
                0.2);

    keel_ragdoll_power def = KEEL_RAGDOLL_POWER_DEFAULTS;
    assert_false(keel_character_power_ragdoll(fixture.world, fixture.hero, "haed", &def));
    assert_contains(keel_last_error(), "\"head\"");
    def.strength = 2;
    assert_false(keel_character_power_ragdoll(fixture.world, fixture.hero, NULL, &def));
    assert_contains(keel_last_error(), "strength");
    assert_ok(keel_character_remove(fixture.world, fixture.hero));
    assert_int_equal(count_bodies(&fixture), 1);
    fixture_step(fixture.world, 1);
    keel_world_destroy(fixture.world);
}

static void a_script_powers_pushes_and_turns(void **state) {
    (void)state;
    keel_world *world = keel_world_load(
        scratch_file(
            "stagger.json",
            "{\"bodies\": [{\"type\": \"static\", \"shape\": {\"box\": [20, 1, 20]}, \"position\": [0, -0.5, 0]}],"
            "\"characters\": [{\"input\": ["
            "{\"at\": 0.1, \"power\": {\"bone\": \"spine\", \"strength\": 0.2},"
            " \"push\": {\"bone\": \"chest\", \"impulse\": [100, 0, 0]}},"
            "{\"at\": 0.5, \"power\": null},"
            "{\"at\": 1, \"turn\": {\"bone\": \"spine\", \"rotation\": [0, 0, 30]}},"
            "{\"at\": 1.3, \"turn\": {\"bone\": \"spine\", \"release\": true}}]}]}"),
        NULL);
    assert_ok(world != NULL);
    Fixture fixture = {world, .rate = 60};
    assert_int_equal(keel_character_list(world, &fixture.hero, 1), 1);
    const float times[] = {0.25F, 0.7F, 0.3F, 0.3F}, lows[] = {0.08F, -0.03F, -0.35F, -0.03F},
                highs[] = {0.5F, 0.03F, -0.15F, 0.03F};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        run_for(&fixture, times[i]);
        assert_between(named_bone_position(&fixture, "head").x, lows[i], highs[i]);
        assert_int_equal(count_bodies(&fixture), i ? 1 : 1 + 15);
    }
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_BOTH(at_full_strength_it_follows_the_animation),
                                       IN_3D(a_blow_dies_away_as_the_strength_says_at_any_tick_rate),
                                       IN_BOTH(it_staggers_while_it_walks_and_recovers),
                                       IN_BOTH(a_stagger_goes_the_way_of_the_blow_from_its_first_tick),
                                       IN_BOTH(knock_back_bends_a_powered_body),
                                       IN_3D(it_runs_up_stairs_without_tripping),
                                       IN_3D(low_limbs_do_not_catch_on_stairs),
                                       IN_3D(a_powered_arm_knocks_a_ball_away),
                                       IN_BOTH(an_arm_with_no_strength_hangs_whatever_the_clip_does),
                                       IN_BOTH(a_limp_ragdoll_holds_its_pose_with_joint_torques_alone),
                                       IN_3D(a_limp_ragdoll_with_power_lies_still),
                                       IN_3D(a_snagged_limb_is_let_go),
                                       IN_3D(a_cut_in_the_pose_throws_no_limb),
                                       IN_BOTH(it_is_saved_at_every_stage_and_leaves_nothing_behind),
                                       cmocka_unit_test(a_script_powers_pushes_and_turns)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
