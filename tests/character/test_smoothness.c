// Looks for pops in every bone of animated characters, under random input at 1000 ticks a second.
#include "tests/asset/sample_poses.h"
#include "tests/character/bone_pops.h"

enum { PLAYERS = 6 };

// Sets how often each player's input changes: from every few ticks, to rarely enough that clips play out.
static const uint32_t change_periods[PLAYERS] = {4, 20, 60, 100, 250, 500};

typedef struct Player {
    keel_character character;
    keel_input input;
    uint64_t seed, fight_seed, facing_seed;
    bool is_limp;
    float highest;
    PopWatch watches[MAX_BONES];
} Player;

static void randomise_input(Player *player, uint32_t period) {
    static const char *const actions[] = {NULL, NULL, "punch", "interact"};
    keel_input *input = &player->input;
    uint32_t pick = random_next(&player->seed);
    switch (random_next(&player->seed) % (8 * period)) {
    case 0:
    case 1:
        input->move = (keel_vec3){pick % 8 < 5 ? 1.0F : pick % 8 < 7 ? -1.0F : 0, 0, 0};
        input->move.z = input->move.x * random_between(&player->seed, -0.7F, 0.7F);
        break;
    case 2:
        input->gait = pick % 3;
        break;
    case 3:
        input->jump = pick % 4 == 0;
        break;
    case 4:
        input->action = actions[pick % COUNT_OF(actions)];
        break;
    case 5:
        input->looking = pick % 2;
        input->look_at = (keel_vec3){random_between(&player->seed, -5, 5), 2, random_between(&player->seed, -5, 5)};
        break;
    case 6:
        input->crouch = pick % 4 == 0;
        break;
    default:
        break;
    }
}

// The hero's own actions, reactions and states. They have their own generator, so that other trials keep their inputs.
static void randomise_fighting(keel_world *world, Player *player, uint32_t period) {
    static const char *const actions[] = {"jab", "kick", "slash", NULL}, *const moves[] = {"climb", "none", NULL, NULL};
    uint32_t pick = random_next(&player->fight_seed), choice = random_next(&player->fight_seed) % (4 * period);
    player->input.action = choice == 0 ? actions[pick % 4] : player->input.action;
    assert_ok((choice != 1 || keel_character_react(world, player->character, NULL)) &&
              (choice != 2 ||
               keel_character_set_own_state(world, player->character, KEEL_LAYER_LOCOMOTION, moves[pick % 4])) &&
              (choice != 3 ||
               keel_character_set_own_state(world, player->character, KEEL_LAYER_IDLE, pick % 2 ? "guard" : NULL)));
}

// It has its own seed, so that the other inputs are the same with and without it.
static void randomise_facing(Player *player, uint32_t period) {
    keel_input *input = &player->input;
    uint64_t *seed = &player->facing_seed;
    keel_vec3 point = {random_between(seed, -6, 6), random_between(seed, -1, 5), random_between(seed, -6, 6)};
    uint32_t pick = random_next(seed) % (6 * period), choice = random_next(seed) % 4;
    if (pick == 0) {
        input->face = choice ? point : (keel_vec3){0};
    } else if (pick == 1) {
        input->aiming = choice > 1;
        input->aim_at = point;
    }
}

static void watch(keel_world *world, Player *player, int tick) {
    assert_no_bone_pops(world, player->character, player->watches, tick);
    player->highest = fmaxf(player->highest, get_character_state(world, player->character).position.y);
}

// Returns the greatest height that any player reached. They pass through each other, so that each reaches the stairs.
// With an even seed they also strafe and aim.
static float play(void **state, const char *model, uint64_t seed, bool has_stairs, bool falls) {
    Fixture fixture = animated_fixture_open(state, 1000, NULL, false);
    assert_ok(keel_character_remove(fixture.world, fixture.hero));
    add_block(&fixture, -3, -2, 9);
    if (has_stairs) {
        add_stairs(&fixture);
    }
    Player *players = NEW(Player, PLAYERS);
    bool fights = strstr(model, "hero.json"); // written by hero_with
    for (uint32_t i = 0; i < PLAYERS; i++) {
        keel_controller controller = KEEL_CONTROLLER_DEFAULTS;
        controller.hulls = i % 2;
        controller.layers = 2U << i;
        controller.character_layers = controller.body_layers = controller.platform_layers = controller.ground_layers =
            1;
        players[i] = (Player){add_animated_character(fixture.world, model, 0, false),
                              {sizeof(keel_input), .move.x = 1},
                              .seed = seed + i,
                              .fight_seed = ~seed - i,
                              .facing_seed = 99 * seed + i};
        assert_ok(keel_character_set_controller(fixture.world, players[i].character, &controller));
    }
    for (int tick = 0; tick < 4000; tick++) {
        for (Player *player = players; player < players + PLAYERS; player++) {
            uint32_t period = change_periods[player - players];
            randomise_input(player, period);
            if (fights) {
                randomise_fighting(fixture.world, player, period);
            }
            if (seed % 2 == 0) {
                randomise_facing(player, period);
            }
            player->is_limp ^= falls && tick % (3 * period + 1) == 3 * period;
            assert_ok(keel_character_set_input(fixture.world, player->character, &player->input) &&
                      keel_character_set_ragdoll(fixture.world, player->character, player->is_limp));
        }
        fixture_step(fixture.world, 1);
        for (Player *player = players; player < players + PLAYERS; player++) {
            watch(fixture.world, player, tick);
        }
    }
    float highest = 0;
    for (uint32_t i = 0; i < PLAYERS; i++) {
        highest = fmaxf(highest, players[i].highest);
    }
    free(players);
    keel_world_destroy(fixture.world);
    return highest;
}

static void nothing_pops_on_flat_ground(void **state) {
    assert_between(play(state, "hero", 1, false, false), 0.5, 2.5);
}

static void nothing_pops_on_stairs(void **state) {
    assert_between(play(state, "hero", 1, true, false), 1.8, 4.5);
}

static void nothing_pops_in_falling_and_getting_up(void **state) {
    assert_between(play(state, "hero", 1, true, true), 0.3, 4.5);
}

static const char *fighter(void) {
    return hero_with(
        "\"aim\": {\"bone\": \"hand_r\"},"
        "\"actions\": {\"jab\": {\"strikes\": true, \"combo\": \"slash\"},"
        "\"slash\": {\"strikes\": true, \"combo\": \"kick\", \"lock\": {\"speed\": 0.3, \"allows\": \"turn\"}},"
        "\"kick\": {\"strikes\": true, \"lock\": true, \"cancel\": {\"by\": [\"move\", \"jump\", \"jab\"]}}},"
        "\"idle_states\": {\"guard\": \"aim\"}, \"locomotion_states\": {\"climb\": {\"speed\": 2, \"along\": \"up\"}}");
}

static void nothing_pops_in_combos_reactions_and_own_states(void **state) {
    assert_between(play(state, fighter(), 1, true, dimensions_of(state) == 3), 0.1, 4.5);
}

static void nothing_pops_in_strafing_and_aiming(void **state) {
    assert_between(play(state, fighter(), 2, true, dimensions_of(state) == 2), 0.1, 4.5);
}

static void nothing_pops_on_the_samples(void **state) {
    static const char *const names[] = {"kaykit_knight/Knight.glb",       "quaternius_robot/robot.glb",
                                        "quaternius_man/Male_Casual.fbx", "fox/Fox.glb",
                                        "kenney_character/character.glb", "ozz_biped/arnaud.fbx"};
    for (size_t i = 0; i < 2 * COUNT_OF(names); i++) {
        char path[1024];
        snprintf(path, sizeof path, "%s/models/%s", getenv("KEEL_SAMPLES"), names[i / 2]);
        // The Knight's and the fox's short legs are often folded flat or locked straight, so they are tried for longer.
        bool is_short_legged = strstr(path, "Knight.glb") || strstr(path, "Fox.glb");
        for (uint64_t seed = 1; seed <= (is_short_legged ? 501 : 1); seed += 100) {
            assert_between(play(state, path, seed, true, i % 2), 0.3, 4.5);
        }
        assert_between(play(state, path, 2, true, i % 2), 0.3, 4.5);
    }
}

// With these seeds, a fade starts or IK pulls while a short leg is folded flat, or a foot passes close to its hip.
static void nothing_pops_on_folded_legs(void **state) {
    static const struct {
        const char *name;
        uint64_t seed;
    } trials[] = {{"kaykit_knight/Knight.glb", 601},
                  {"kaykit_knight/Knight.glb", 2201},
                  {"kaykit_knight/Knight.glb", 2301},
                  {"kaykit_knight/Knight.glb", 2501},
                  {"fox/Fox.glb", 601},
                  {"fox/Fox.glb", 2501}};
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        char path[1024];
        snprintf(path, sizeof path, "%s/models/%s", getenv("KEEL_SAMPLES"), trials[i].name);
        assert_between(play(state, path, trials[i].seed, true, false), 0.3, 4.5);
    }
    // As a creature, the Knight crouches on a clip made from its own walk.
    char text[1024];
    snprintf(text, sizeof text, "{\"model\": \"%s/models/%s\", \"humanoid\": false}", getenv("KEEL_SAMPLES"),
             trials->name);
    assert_between(play(state, scratch_file("creature.json", text), trials->seed, true, false), 0.3, 4.5);
}

// With an argument, it runs on the sample models.
int main(int argc, char **argv) {
    (void)argv;
    if (argc > 1) {
        const struct CMUnitTest tests[] = {IN_BOTH(nothing_pops_on_the_samples), IN_BOTH(nothing_pops_on_folded_legs)};
        return samples_available() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {IN_BOTH(nothing_pops_on_flat_ground), IN_BOTH(nothing_pops_on_stairs),
                                       IN_BOTH(nothing_pops_in_falling_and_getting_up),
                                       IN_BOTH(nothing_pops_in_combos_reactions_and_own_states),
                                       IN_BOTH(nothing_pops_in_strafing_and_aiming)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
