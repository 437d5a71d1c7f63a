// The turns that a program gives to bones, against a twin figure that has none.
#include "tests/character/bones.h"

typedef struct Twins {
    keel_world *world;
    keel_figure turned, plain;
    versors facing;
} Twins;

// Both walk on the spot, facing a direction that is none of the world's axes.
static Twins twins_open(void) {
    Twins twins = {fixture_open(fixture_def(3)), .facing = glms_quatv(0.7F, (vec3s){{0.2F, 1, 0.1F}})};
    keel_figure_def def = KEEL_FIGURE_DEFAULTS;
    def.rotation = (keel_quat){twins.facing.x, twins.facing.y, twins.facing.z, twins.facing.w};
    keel_clip walk = KEEL_CLIP_DEFAULTS;
    walk.name = "walk";
    walk.loops = 1;
    twins.turned = keel_figure_add(twins.world, &def);
    twins.plain = keel_figure_add(twins.world, &def);
    assert_ok(keel_figure_play(twins.world, twins.turned, KEEL_LAYER_IDLE, &walk) &&
              keel_figure_play(twins.world, twins.plain, KEEL_LAYER_IDLE, &walk));
    return twins;
}

static keel_matrix matrix_of(keel_world *world, keel_figure figure, const char *name) {
    uint32_t bone = 0;
    keel_matrix matrix = {0};
    assert_ok(keel_figure_joint_find(world, figure, name, &bone) &&
              keel_figure_joints(world, figure, bone, 1, &matrix));
    return matrix;
}

static versors rotation_of(keel_world *world, keel_figure figure, const char *name) {
    keel_matrix m = matrix_of(world, figure, name);
    mat3s rows = {.col = {vec3_load(m.rows[0]), vec3_load(m.rows[1]), vec3_load(m.rows[2])}};
    return glms_quat_normalize(glms_mat3_quat(glms_mat3_transpose(rows)));
}

static float angle_apart(versors a, versors b) {
    versors turn = glms_quat_mul(a, glms_quat_conjugate(b));
    return 2 * atan2f(glms_quat_imaglen(turn), fabsf(turn.w));
}

static float turned_by(const Twins *twins, const char *name) {
    return angle_apart(rotation_of(twins->world, twins->turned, name), rotation_of(twins->world, twins->plain, name));
}

static keel_turn turn_of(versors q, float blend_time) {
    keel_turn turn = KEEL_TURN_DEFAULTS;
    turn.rotation = (keel_quat){q.x, q.y, q.z, q.w};
    turn.blend_time = blend_time;
    return turn;
}

// The hero's bones have no rotation at rest.
static void each_kind_of_turn_gives_its_rotation(void **state) {
    (void)state;
    Twins twins = twins_open();
    uint64_t seed = 1;
    for (uint32_t trial = 0; trial < 16; trial++) {
        vec3s axis = {{random_between(&seed, -1, 1), random_between(&seed, -1, 1), random_between(&seed, -1, 1)}};
        versors q = glms_quatv(random_between(&seed, 0.3F, 2), axis);
        keel_turn turn = turn_of(q, 0.1F), got = KEEL_TURN_DEFAULTS;
        turn.axes = trial % 2 ? KEEL_TURN_BONE_AXES : KEEL_TURN_FIGURE_AXES;
        turn.replaces = trial / 2 % 2;
        turn.weight = trial / 4 % 2 ? 0.4F : 1;
        assert_ok(keel_figure_turn_bone(twins.world, twins.turned, "upper_arm_l", &turn) &&
                  keel_figure_get_turn(twins.world, twins.turned, "upper_arm_l", &got));
        assert_memory_equal(&got, &turn, sizeof turn);
        fixture_step(twins.world, 6);

        versors clip = rotation_of(twins.world, twins.plain, "upper_arm_l");
        versors parent = rotation_of(twins.world, twins.plain, "shoulder_l");
        versors in_world = glms_quat_mul(glms_quat_mul(twins.facing, q), glms_quat_conjugate(twins.facing));
        versors whole = trial % 2 ? glms_quat_mul(turn.replaces ? parent : clip, q)
                                  : glms_quat_mul(in_world, turn.replaces ? twins.facing : clip);
        versors shown = rotation_of(twins.world, twins.turned, "upper_arm_l");
        assert_near(angle_apart(shown, clip), turn.weight * angle_apart(whole, clip), 1e-3);
        assert_near(angle_apart(shown, whole), (1 - turn.weight) * angle_apart(whole, clip), 1e-3);

        keel_matrix shoulder = matrix_of(twins.world, twins.plain, "upper_arm_l"),
                    hand = matrix_of(twins.world, twins.plain, "hand_l"),
                    moved = matrix_of(twins.world, twins.turned, "hand_l");
        vec3s arm = glms_quat_rotatev(glms_quat_mul(shown, glms_quat_conjugate(clip)),
                                      glms_vec3_sub(origin_of(&hand), origin_of(&shoulder)));
        assert_near(glms_vec3_distance(origin_of(&moved), glms_vec3_add(origin_of(&shoulder), arm)), 0, 1e-4);
        assert_near(turned_by(&twins, "hand_r") + turned_by(&twins, "shoulder_l"), 0, 1e-5);
    }
    keel_world_destroy(twins.world);
}

static void it_eases_in_and_out_and_then_costs_nothing(void **state) {
    (void)state;
    Twins twins = twins_open();
    keel_turn turn = turn_of(glms_quatv(0.4F, GLMS_YUP), 0.5F);
    for (int tick = 1; tick <= 30; tick++) {
        assert_ok(keel_figure_turn_bone(twins.world, twins.turned, "head", &turn));
        fixture_step(twins.world, 1);
        assert_near(turned_by(&twins, "head"), 0.4F * glm_smooth((float)tick / 30), 0.001);
    }
    assert_ok(keel_figure_release_bone(twins.world, twins.turned, "head", 0.25F) &&
              keel_figure_get_turn(twins.world, twins.turned, "head", &turn));
    assert_true(turn.weight == 0);
    for (int tick = 1; tick <= 15; tick++) {
        fixture_step(twins.world, 1);
        assert_near(turned_by(&twins, "head"), 0.4F * (1 - glm_smooth((float)tick / 15)), 0.001);
    }
    assert_int_equal(twins.world->skeletons->turns.held.count, 0);
    keel_world_destroy(twins.world);
}

static void it_follows_a_setting_that_changes_on_every_tick(void **state) {
    (void)state;
    Twins twins = twins_open();
    float last = 0;
    for (int tick = 0; tick < 150; tick++) {
        versors q = glms_quatv(0.1F * (float)tick, GLMS_YUP);
        keel_turn turn = turn_of(q, 0.1F);
        turn.axes = KEEL_TURN_BONE_AXES;
        assert_ok(keel_figure_turn_bone(twins.world, twins.turned, "head", &turn));
        fixture_step(twins.world, 1);
        float lag = angle_apart(rotation_of(twins.world, twins.turned, "head"),
                                glms_quat_mul(rotation_of(twins.world, twins.plain, "head"), q));
        assert_between(lag, 0, 0.45);
        assert_near(lag, last, tick < 30 ? 0.101 : 0.001);
        last = lag;
    }
    keel_world_destroy(twins.world);
}

static void it_is_saved_hashed_and_removed_with_its_character(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, "hero", false);
    keel_figure figure = keel_character_figure(fixture.world, fixture.hero);
    set_input(&fixture, (keel_input){.move.x = 1});
    run_for(&fixture, 0.1F);
    uint64_t before = fixture_hash(fixture.world);
    keel_turn turn = turn_of(glms_quatv(0.8F, GLMS_XUP), 1);
    assert_ok(keel_figure_turn_bone(fixture.world, figure, "spine", &turn));
    assert_true(fixture_hash(fixture.world) != before);
    assert_resumes(fixture.world, figure, NULL);
    turn.replaces = 1;
    assert_ok(keel_figure_turn_bone(fixture.world, figure, "spine", &turn));
    assert_resumes(fixture.world, figure, NULL);
    run_for(&fixture, 1);
    assert_true(named_bone_position(&fixture, "head").x - named_bone_position(&fixture, "hips").x > 0.25F);

    assert_false(keel_figure_turn_bone(fixture.world, figure, "haed", &turn));
    assert_contains(keel_last_error(), "\"head\"");
    turn.weight = 2;
    assert_false(keel_figure_turn_bone(fixture.world, figure, "head", &turn));
    assert_contains(keel_last_error(), "weight");

    assert_ok(keel_character_remove(fixture.world, fixture.hero));
    fixture.hero = add_animated_character(fixture.world, "hero", 0, false);
    run_for(&fixture, 0);
    assert_near(named_bone_position(&fixture, "head").x, 0, 0.1);
    keel_world_destroy(fixture.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_kind_of_turn_gives_its_rotation),
                                       cmocka_unit_test(it_eases_in_and_out_and_then_costs_nothing),
                                       cmocka_unit_test(it_follows_a_setting_that_changes_on_every_tick),
                                       IN_BOTH(it_is_saved_hashed_and_removed_with_its_character)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
