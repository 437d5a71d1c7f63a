// Ragdolls: going limp, coming to rest and getting up.
#include "tests/asset/sample_poses.h"
#include "tests/character/bones.h"

static void set_limp(const Fixture *fixture, bool is_limp) {
    assert_ok(keel_character_set_ragdoll(fixture->world, fixture->hero, is_limp));
}

static uint32_t count_bodies(const keel_world *world) {
    uint32_t count = 0;
    for (uint32_t index = 1; index < physics_body_end(world->physics); index++) {
        count += physics_body_id(world->physics, index).id != 0;
    }
    return count;
}

static void it_falls_the_way_it_is_pushed_and_gets_up_there(void **state) {
    for (int way = -1; way <= 1; way += 2) {
        Fixture fixture = animated_fixture_open(state, 60, "hero", way > 0);
        run_for(&fixture, 0.2F);
        float shin =
            glms_vec3_distance(named_bone_position(&fixture, "shin_l"), named_bone_position(&fixture, "foot_l"));
        set_limp(&fixture, true);
        assert_ok(keel_body_apply_impulse(fixture.world, keel_character_limb(fixture.world, fixture.hero, "chest"),
                                          (keel_vec3){90 * (float)way, 0, 0}, NULL, (keel_vec3){0}));
        set_input(&fixture, (keel_input){.move.x = 1, .jump = 1, .action = "punch"});
        keel_character_state lying = run_for(&fixture, 4);
        vec3s hips = named_bone_position(&fixture, "hips"), head = named_bone_position(&fixture, "head");
        assert_true(lying.ragdoll && !lying.layers[KEEL_LAYER_ACTION]);
        assert_between(head.y, 0.03, 0.35);
        assert_between((head.x - hips.x) * (float)way, 0.25, 0.8);
        assert_near(
            glms_vec3_distance(named_bone_position(&fixture, "shin_l"), named_bone_position(&fixture, "foot_l")), shin,
            0.015);
        assert_near(lying.position.x, hips.x, 0.15);
        assert_near(lying.position.y, 0, 0.01);
        assert_near(length_of(lying.velocity), 0, 0.02);
        assert_int_equal(world_reads_per_tick(fixture.world), 1);

        set_limp(&fixture, false);
        assert_int_equal(count_bodies(fixture.world), 2);
        for (int tick = 0; tick < 75; tick++) {
            keel_character_state rising = run_for(&fixture, 0);
            assert_true(rising.getting_up && !rising.ragdoll);
            assert_string_equal(rising.layers[KEEL_LAYER_LOCOMOTION], "get_up");
            assert_near(rising.position.x, lying.position.x, 0.01);
            assert_between(named_bone_position(&fixture, "head").y, 0.03, tick < 15 ? 0.7 : 1.7);
            assert_between((named_bone_position(&fixture, "head").x - hips.x) * (float)way, tick < 15 ? 0.2 : -0.6,
                           0.8);
        }
        assert_between(run_for(&fixture, 1).velocity.x, 3, 5);
        keel_world_destroy(fixture.world);
    }
}

static void it_keeps_its_momentum_and_takes_impulses(void **state) {
    for (int has_hulls = 0; has_hulls < 2; has_hulls++) {
        Fixture fixture = animated_fixture_open(state, 60, "hero", has_hulls);
        assert_ok(keel_character_teleport(fixture.world, fixture.hero, (keel_vec3){0, 50, 0}, 90 * DEGREES));
        set_input(&fixture, (keel_input){.move.x = 1});
        keel_character_state before = run_for(&fixture, 1);
        set_limp(&fixture, true);
        assert_ok(keel_character_apply_impulse(fixture.world, fixture.hero, (keel_vec3){160, 0, 0}));
        keel_character_state after = run_for(&fixture, 1);
        assert_near(after.position.x - before.position.x, before.velocity.x + 2, 0.3);
        assert_near(after.velocity.y, before.velocity.y - 10, 0.5);
        set_limp(&fixture, false);
        keel_character_state woken = run_for(&fixture, 0);
        assert_false(woken.getting_up || woken.grounded);
        assert_near(woken.velocity.y, after.velocity.y, 0.5);
        keel_world_destroy(fixture.world);
    }
}

static void its_capsule_is_off_and_its_limbs_can_be_struck(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, "hero", false);
    keel_character other = add_animated_character(fixture.world, "hero", 0.65F, false);
    set_input(&fixture, (keel_input){.action = "punch"});
    run_for(&fixture, 0.1F);
    assert_ok(keel_character_set_ragdoll(fixture.world, other, true));
    keel_event strike = {0};
    for (int tick = 0; !events_named(fixture.world, KEEL_EVENT_STRIKE, "punch", &strike); tick++) {
        assert_between(tick, 0, 20);
        run_for(&fixture, 0);
    }
    assert_true(strike.victim.id == other.id && strike.body_a.id);
    set_input(&fixture, (keel_input){0});
    run_for(&fixture, 3);
    keel_body_def ball =
        body_at(KEEL_DYNAMIC, keel_sphere(0.1F), get_character_state(fixture.world, other).position.x - 0.5F, 1.5F);
    ball.position.z = get_character_state(fixture.world, other).position.z;
    ball.gravity_scale = 0;
    ball.velocity.x = 3;
    keel_body thrown = must_add(fixture.world, ball);
    run_for(&fixture, 0.5F);
    assert_near(fixture_state(fixture.world, thrown).velocity.x, 3, 1e-4);
    keel_world_destroy(fixture.world);
}

static void its_limbs_are_removed_with_it(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, "hero", false);
    set_limp(&fixture, true);
    assert_false(keel_character_limb(fixture.world, fixture.hero, NULL).id);
    assert_contains(keel_last_error(), "not a ragdoll");
    assert_true(run_for(&fixture, 0.1F).ragdoll);
    assert_int_equal(count_bodies(fixture.world), 2 + 15);
    assert_false(keel_character_limb(fixture.world, fixture.hero, "haed").id);
    assert_contains(keel_last_error(), "\"head\"");

    assert_ok(keel_body_remove(fixture.world, keel_character_limb(fixture.world, fixture.hero, "head")));
    assert_false(run_for(&fixture, 0.1F).ragdoll);
    set_limp(&fixture, true);
    assert_ok(keel_character_teleport(fixture.world, fixture.hero, (keel_vec3){5, 0, 0}, 0));
    assert_false(run_for(&fixture, 0).ragdoll);
    assert_between(named_bone_position(&fixture, "head").y, 1.4, 1.7);
    set_limp(&fixture, true);
    assert_ok(keel_character_remove(fixture.world, fixture.hero));
    assert_int_equal(count_bodies(fixture.world), 1);

    assert_false(keel_character_set_ragdoll(fixture.world, add_animated_character(fixture.world, NULL, 0, true), true));
    assert_contains(keel_last_error(), "no model");
    fixture_step(fixture.world, 1);
    keel_world_destroy(fixture.world);
}

static void toggle(keel_world *world) {
    const keel_character hero = {1};
    assert_ok(keel_character_set_ragdoll(world, hero, !get_character_state(world, hero).ragdoll));
}

static void a_save_resumes_at_every_stage(void **state) {
    for (int has_hulls = 0; has_hulls < 2; has_hulls++) {
        Fixture fixture = animated_fixture_open(state, 60, "hero", has_hulls);
        keel_figure figure = keel_character_figure(fixture.world, fixture.hero);
        add_stairs(&fixture);
        set_input(&fixture, (keel_input){.move.x = 1});
        run_for(&fixture, 0.5F);
        assert_resumes(fixture.world, figure, toggle);
        assert_resumes(fixture.world, figure, NULL);
        run_for(&fixture, 1);
        assert_resumes(fixture.world, figure, toggle);
        assert_resumes(fixture.world, figure, NULL);
        toggle(fixture.world);
        assert_resumes(fixture.world, figure, NULL);
        assert_ok(keel_body_remove(fixture.world, keel_character_limb(fixture.world, fixture.hero, "head")));
        assert_resumes(fixture.world, figure, NULL);
        keel_world_destroy(fixture.world);
    }
}

static void check_ragdoll_settles(void **state, const char *model, float scale) {
    Fixture fixture = animated_fixture_open(state, 60, model, true);
    assert_ok(keel_character_set_scale(fixture.world, fixture.hero, scale, (keel_vec3){1.1F, 1, 0.9F}));
    set_input(&fixture, (keel_input){.move.x = 1});
    run_for(&fixture, 0.5F);
    set_limp(&fixture, true);
    for (int tick = 0; tick < 360; tick++) {
        assert_between(length_of(run_for(&fixture, 0).velocity), 0, tick < 359 ? 9 : 0.05);
    }
    keel_body_state hips = fixture_state(fixture.world, keel_character_limb(fixture.world, fixture.hero, NULL));
    assert_between(hips.position.y, 0.03 * scale, 0.8 * scale);
    assert_near(get_character_state(fixture.world, fixture.hero).position.y, 0, 0.01);
    set_input(&fixture, (keel_input){0});
    set_limp(&fixture, false);
    assert_true(run_for(&fixture, 2).grounded);
    static Bones bones;
    read_bones(fixture.world, keel_character_figure(fixture.world, fixture.hero), &bones);
    for (uint32_t i = 0; i < bones.count; i++) {
        assert_near(origin_of(&bones.matrices[i]).x, hips.position.x, 3 * scale);
    }
    keel_world_destroy(fixture.world);
}

// Each character goes limp a tick after the one before, and so from a different pose.
static void check_every_pose(void **state, const char *model) {
    enum { FALLERS = 40 };
    Fixture fixture = animated_fixture_open(state, 60, model, true);
    keel_character fallers[FALLERS];
    for (uint32_t i = 0; i < FALLERS; i++) {
        keel_controller controller = KEEL_CONTROLLER_DEFAULTS;
        controller.hulls = i % 2;
        controller.layers = 2U << i % 30;
        controller.character_layers = controller.body_layers = controller.platform_layers = controller.ground_layers =
            1;
        fallers[i] = add_animated_character(fixture.world, model, i < 30 ? -12 : -24, false);
        const keel_input input = {sizeof input, .move.x = 1, .gait = i % 3};
        assert_ok(keel_character_set_controller(fixture.world, fallers[i], &controller) &&
                  keel_character_set_input(fixture.world, fallers[i], &input));
    }
    assert_ok(keel_character_remove(fixture.world, fixture.hero));
    for (uint32_t tick = 0; tick < 240; tick++) {
        fixture_step(fixture.world, 1);
        for (uint32_t i = 0; i < FALLERS; i++) {
            assert_ok(keel_character_set_ragdoll(fixture.world, fallers[i], tick >= 30 + i));
            assert_between(length_of(get_character_state(fixture.world, fallers[i]).velocity), 0, 12);
        }
    }
    keel_world_destroy(fixture.world);
}

static void no_starting_pose_makes_the_ragdoll_explode(void **state) {
    check_every_pose(state, "hero");
    if (samples_available()) {
        // Its thighs have almost no skin.
        char path[1024];
        snprintf(path, sizeof path, "%s/models/fox/Fox.glb", getenv("KEEL_SAMPLES"));
        check_every_pose(state, path);
    }
}

static void it_rises_no_higher_than_the_jump_that_it_falls_in(void **state) {
    for (int has_hulls = 0; has_hulls < 2; has_hulls++) {
        Fixture fixture = animated_fixture_open(state, 60, "hero", has_hulls);
        run_for(&fixture, 0.2F);
        tap_jump(&fixture);
        run_for(&fixture, 0.05F);
        set_limp(&fixture, true);
        float highest = 0;
        for (int tick = 0; tick < 60; tick++) {
            run_for(&fixture, 0);
            highest = fmaxf(highest, named_bone_position(&fixture, "hips").y);
        }
        assert_near(highest, 0.95 + 1, 0.3);
        keel_world_destroy(fixture.world);
    }
}

// The feet cross a step in one tick, far faster than the body moves.
static void a_step_up_does_not_launch_the_ragdoll(void **state) {
    for (int trial = 0; trial < 16; trial++) {
        bool descends = trial % 4 > 1;
        Fixture fixture = animated_fixture_open(state, 60, "hero", trial % 2);
        add_stairs(&fixture);
        assert_ok(keel_character_teleport(fixture.world, fixture.hero,
                                          descends ? (keel_vec3){6, 1.8F, 0} : (keel_vec3){-2, 0, 0},
                                          (descends ? -90 : 90) * DEGREES));
        set_input(&fixture, (keel_input){.move.x = descends ? -1 : 1});
        for (int steps = 0, tick = 0; steps <= trial / 4; tick++) {
            steps += fabsf(run_for(&fixture, 0).velocity.y) > 3.3F;
            assert_true(tick < 200);
        }
        set_limp(&fixture, true);
        assert_near(run_for(&fixture, 0).velocity.y, 0, 2.5);
        keel_world_destroy(fixture.world);
    }
}

static void depenetration_does_not_launch_the_ragdoll(void **state) {
    for (int has_hulls = 0; has_hulls < 2; has_hulls++) {
        Fixture fixture = animated_fixture_open(state, 60, "hero", has_hulls);
        run_for(&fixture, 0.2F);
        add_block(&fixture, 0.05F, 2, 3);
        assert_true(run_for(&fixture, 0).velocity.x < -10);
        set_limp(&fixture, true);
        assert_near(run_for(&fixture, 0).velocity.x, 0, 1);
        keel_world_destroy(fixture.world);
    }
}

static void it_keeps_its_climb_on_a_slope_and_in_a_lift(void **state) {
    for (int trial = 0; trial < 4; trial++) {
        Fixture fixture = animated_fixture_open(state, 60, "hero", trial % 2);
        if (trial < 2) {
            add_slope(&fixture, 1, 30);
            set_input(&fixture, (keel_input){.move.x = 1});
        } else {
            keel_body_def lift = body_at(KEEL_KINEMATIC, keel_box(4, 1, 4), 0, -0.6F);
            lift.velocity.y = 3;
            must_add(fixture.world, lift);
        }
        keel_character_state before = run_for(&fixture, 1.5F);
        assert_true(before.velocity.y > 1.5F);
        set_limp(&fixture, true);
        assert_near(run_for(&fixture, 0).velocity.y, before.velocity.y, 0.6);
        keel_world_destroy(fixture.world);
    }
}

static void any_size_comes_to_rest(void **state) {
    check_ragdoll_settles(state, "hero", 0.4F);
    check_ragdoll_settles(state, "hero", 3);
}

static void the_sample_characters_come_to_rest(void **state) {
    static const char *const names[] = {"kaykit_knight/Knight.glb", "quaternius_robot/robot.glb",
                                        "quaternius_man/Male_Casual.fbx", "fox/Fox.glb",
                                        "kenney_character/character.glb"};
    if (!samples_available()) {
        skip();
    }
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char path[1024];
        snprintf(path, sizeof path, "%s/models/%s", getenv("KEEL_SAMPLES"), names[i]);
        check_ragdoll_settles(state, path, 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_BOTH(it_falls_the_way_it_is_pushed_and_gets_up_there),
                                       IN_BOTH(it_keeps_its_momentum_and_takes_impulses),
                                       IN_BOTH(its_capsule_is_off_and_its_limbs_can_be_struck),
                                       IN_BOTH(its_limbs_are_removed_with_it),
                                       IN_BOTH(a_save_resumes_at_every_stage),
                                       IN_BOTH(no_starting_pose_makes_the_ragdoll_explode),
                                       IN_BOTH(it_rises_no_higher_than_the_jump_that_it_falls_in),
                                       IN_BOTH(a_step_up_does_not_launch_the_ragdoll),
                                       IN_BOTH(depenetration_does_not_launch_the_ragdoll),
                                       IN_BOTH(it_keeps_its_climb_on_a_slope_and_in_a_lift),
                                       IN_BOTH(any_size_comes_to_rest),
                                       IN_BOTH(the_sample_characters_come_to_rest)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
