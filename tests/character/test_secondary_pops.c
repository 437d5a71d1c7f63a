// Looks for pops in spring bones, turns and powered ragdolls, under random input at 1000 ticks a second.
#include "tests/asset/sample_poses.h"
#include "tests/character/bone_pops.h"

enum { PLAYERS = 3 };

// The bones that are turned, powered and pushed, and the members of the character file that put others on springs.
typedef struct Subject {
    const char *model, *bones[5], *springs;
} Subject;

#define HUMAN_BONES                                                                                                    \
    { "hips", "spine", "head", "upper_arm_r", "thigh_l" }
// For a model with no hair.
#define DANGLING_ARM                                                                                                   \
    "\"springs\": [{\"bones\": \"upper_arm_l\", \"hertz\": 1.5, \"radius\": 0.04}],"                                   \
    "\"spring_colliders\": [{\"bone\": \"hips\", \"to\": \"spine\", \"radius\": 0.14},"                                \
    "{\"bone\": \"thigh_l\", \"to\": \"shin_l\", \"radius\": 0.08}]"

static const uint32_t change_periods[PLAYERS] = {10, 40, 120};
static uint64_t seed_count = 1;
static int tick_count = 1500;

typedef struct Player {
    keel_character character;
    keel_input input;
    bool is_limp;
    uint64_t seed;
    PopWatch watches[MAX_BONES];
} Player;

static float spread(Player *player, float most) {
    return random_between(&player->seed, -most, most);
}

static void turn_a_bone(keel_world *world, Player *player, const char *bone, uint32_t pick) {
    keel_figure figure = keel_character_figure(world, player->character);
    keel_turn turn = KEEL_TURN_DEFAULTS;
    turn.rotation.x = spread(player, 0.2F);
    turn.rotation.y = spread(player, 0.2F);
    turn.rotation.z = spread(player, 0.2F);
    turn.axes = pick % 2;
    turn.replaces = pick / 2 % 2;
    turn.weight = random_between(&player->seed, 0.5F, 1);
    assert_ok(pick % 3 ? keel_figure_turn_bone(world, figure, bone, &turn)
                       : keel_figure_release_bone(world, figure, bone, 0.2F));
}

static void change_something(keel_world *world, const Subject *subject, Player *player, uint32_t period) {
    const char *bone = subject->bones[random_next(&player->seed) % COUNT_OF(subject->bones)];
    uint32_t pick = random_next(&player->seed);
    keel_ragdoll_power power = {sizeof power, (float)(pick % 5) / 4, pick / 5 % 2 ? 0.4F : 0, 0.2F};
    keel_body limb = keel_character_limb(world, player->character, bone);
    keel_vec3 push = {spread(player, 15), 0, 0};
    switch (random_next(&player->seed) % (10 * period)) {
    case 0:
        player->input.move = (keel_vec3){pick % 4 ? 1.0F : -1.0F, 0, spread(player, 0.7F)};
        player->input.gait = pick / 4 % 3;
        break;
    case 1:
        player->input.jump = pick % 4 == 0;
        player->input.action = pick % 3 ? NULL : "punch";
        break;
    case 2:
    case 3:
        turn_a_bone(world, player, bone, pick);
        break;
    case 4:
    case 5:
        assert_ok(keel_character_power_ragdoll(world, player->character, bone, &power));
        break;
    case 6:
        assert_ok(keel_character_release_ragdoll(world, player->character, bone, 0.2F));
        break;
    case 7:
        assert_ok(!limb.id || keel_body_apply_impulse(world, limb, push, NULL, (keel_vec3){0}));
        break;
    case 8:
        player->is_limp = pick % 6 == 0;
        break;
    default:
        break;
    }
    assert_ok(keel_character_set_input(world, player->character, &player->input) &&
              keel_character_set_ragdoll(world, player->character, player->is_limp));
}

// The players pass through each other.
static void play(void **state, const char *folder, const Subject *subject, uint64_t seed) {
    char text[2048];
    snprintf(text, sizeof text, "{\"model\": \"%s/%s\", %s}", folder, subject->model, subject->springs);
    const char *model = scratch_file("subject.json", text);
    Fixture fixture = animated_fixture_open(state, 1000, NULL, false);
    assert_ok(keel_character_remove(fixture.world, fixture.hero));
    add_block(&fixture, -3, -2, 9);
    add_stairs(&fixture);
    Player *players = NEW(Player, PLAYERS);
    for (uint32_t i = 0; i < PLAYERS; i++) {
        keel_controller controller = KEEL_CONTROLLER_DEFAULTS;
        controller.layers = 2U << i;
        controller.character_layers = controller.body_layers = controller.platform_layers = controller.ground_layers =
            1;
        players[i] = (Player){add_animated_character(fixture.world, model, 0, false),
                              {sizeof(keel_input), .move.x = 1},
                              .seed = seed * PLAYERS + i};
        assert_ok(keel_character_set_controller(fixture.world, players[i].character, &controller));
    }
    for (int tick = 0; tick < tick_count; tick++) {
        for (uint32_t i = 0; i < PLAYERS; i++) {
            change_something(fixture.world, subject, &players[i], change_periods[i]);
        }
        fixture_step(fixture.world, 1);
        for (uint32_t i = 0; i < PLAYERS; i++) {
            assert_no_bone_pops(fixture.world, players[i].character, players[i].watches, tick);
        }
    }
    free(players);
    keel_world_destroy(fixture.world);
}

static void nothing_pops(void **state) {
    for (uint64_t seed = 1; seed <= seed_count; seed++) {
        print_message("seed %u\n", (unsigned)seed);
        play(state, KEEL_SOURCE_DIR "/assets/characters", &(Subject){"hero.glb", HUMAN_BONES, DANGLING_ARM}, seed);
    }
}

static void nothing_pops_on_the_samples(void **state) {
    static const Subject subjects[] = {
        {"models/kaykit_knight/Knight.glb", HUMAN_BONES,
         "\"springs\": [{\"bones\": \"Knight_Cape\", \"hertz\": 0.8, \"gravity\": 1}], \"spring_colliders\": "
         "[{\"bone\": \"hips\", \"offset\": [-0.4, 0.05, 0], \"to_offset\": [0.4, 0.05, 0], \"radius\": 0.23}]"},
        {"models/quaternius_robot/robot.glb", HUMAN_BONES, DANGLING_ARM},
        {"models/quaternius_man/Male_Casual.fbx", HUMAN_BONES, DANGLING_ARM},
        {"models/ozz_biped/arnaud.fbx", HUMAN_BONES, DANGLING_ARM},
        {"models/fox/Fox.glb",
         {"b_Hip_01", "b_Spine01_02", "b_Head_05", "b_RightUpperArm_06", "b_LeftLeg01_015"},
         "\"springs\": [{\"bones\": \"b_Tail01_012\"}]"}};
    for (size_t i = 0; i < 2 * COUNT_OF(subjects); i++) {
        print_message("%s, seed %u\n", subjects[i / 2].model, (unsigned)(1 + i % 2));
        play(state, getenv("KEEL_SAMPLES"), &subjects[i / 2], 1 + i % 2);
    }
}

// With an argument it runs longer: on the sample models for "samples", and else on more seeds.
int main(int argc, char **argv) {
    seed_count = argc > 1 ? 12 : seed_count;
    tick_count = argc > 1 ? 4000 : tick_count;
    if (argc > 1 && strcmp(argv[1], "samples") == 0) {
        const struct CMUnitTest tests[] = {IN_BOTH(nothing_pops_on_the_samples)};
        return samples_available() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {IN_BOTH(nothing_pops)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
