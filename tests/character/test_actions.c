// Actions in a world: the limbs and weapons that strike, locks, reactions, and a ladder climbed with an own state.
#include "tests/character/bones.h"

#define BLOWS                                                                                                          \
    "\"actions\": {\"left_jab\": {\"clip\": \"jab\", \"events\": {\"hit_begin\": 0.09, \"hit_end\": 0.19}},"           \
    "\"boot\": {\"clip\": \"kick\", \"strikes\": true},"                                                               \
    "\"feint\": {\"clip\": \"jab\", \"strikes\": \"right_foot\", \"events\": {\"hit_begin\": 0.09}},"                  \
    "\"slash\": {\"strikes\": true, \"lock\": true, \"combo\": \"boot\"}},"                                            \
    "\"idle_states\": {\"guard\": \"aim\"},"                                                                           \
    "\"locomotion_states\": {\"climb\": {\"speed\": 0.8, \"along\": \"up\"}}"

static void tap(const Fixture *fixture, const char *action) {
    set_input(fixture, (keel_input){.action = action});
    set_input(fixture, (keel_input){0});
}

static keel_body add_bead(const Fixture *fixture, vec3s at, float radius) {
    keel_body_def bead = body_at(KEEL_STATIC, keel_sphere(radius), at.x, at.y);
    bead.position.z = fixture->world->def.dimensions == 3 ? at.z : 0;
    return must_add(fixture->world, bead);
}

// Plays an action, and returns where a bone was furthest ahead.
static vec3s furthest_reach(const Fixture *fixture, const char *action, const char *bone) {
    vec3s furthest = {{-1, 0, 0}};
    tap(fixture, action);
    for (int tick = 0; tick < 40; tick++) {
        run_for(fixture, 0);
        vec3s at = named_bone_position(fixture, bone);
        furthest = at.x > furthest.x ? at : furthest;
    }
    return furthest;
}

static void each_action_strikes_with_the_limb_that_it_swings(void **state) {
    static const struct {
        const char *action, *bone;
        uint32_t strikes;
    } cases[] = {{"left_jab", "hand_l", 1}, {"boot", "foot_r", 1}, {"feint", "hand_l", 0}};
    for (int has_hulls = 0; has_hulls < 2; has_hulls++) {
        Fixture fixture = animated_fixture_open(state, 30, hero_with(BLOWS), has_hulls);
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            vec3s reach = furthest_reach(&fixture, cases[i].action, cases[i].bone);
            assert_between(reach.x, 0.45, 1.1);
            for (int is_near = 0; is_near < 2; is_near++) {
                keel_body bead =
                    add_bead(&fixture, glms_vec3_add(reach, (vec3s){{is_near ? 0.05F : 0.4F, 0, 0}}), 0.05F);
                keel_event strike = {0};
                tap(&fixture, cases[i].action);
                assert_int_equal(count_events(fixture.world, 40, KEEL_EVENT_STRIKE, &strike),
                                 is_near * cases[i].strikes);
                assert_true(!strike.type || (strike.body_a.id == bead.id && strcmp(strike.name, cases[i].action) == 0));
                assert_ok(keel_body_remove(fixture.world, bead));
            }
        }
        keel_world_destroy(fixture.world);
    }
}

// A post with a blade 1 cm thick, from 1.2 to 2.2 m out from a pivot 1 m up. It turns 160 degrees about z in 1/30 s.
static const char *write_windmill(const char *members) {
    struct {
        float corners[8][3], times[5], turns[5][4];
        uint16_t indices[36];
    } data = {.times = {0, 0.4F, 0.4F + 1.0F / 60, 0.4F + 2.0F / 60, 0.5F},
              .indices = {0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3, 0, 4, 5, 0, 5, 1,
                          2, 3, 7, 2, 7, 6, 0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5}};
    for (int i = 0; i < 24; i++) {
        data.corners[i / 3][i % 3] = (float)(i / 3 >> i % 3 & 1) - 0.5F;
    }
    for (int key = 0; key < 5; key++) {
        keel_quat turn = about_z(80 * DEGREES * glm_clamp((float)key - 1, 0, 2));
        memcpy(data.turns[key], &turn, sizeof turn);
    }
    FILE *file = fopen(scratch_path("windmill.bin"), "wb");
    assert_true(file && fwrite(&data, sizeof data, 1, file) == 1 && fclose(file) == 0);
    scratch_file(
        "windmill.gltf",
        "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0, 1]}], \"nodes\": ["
        "{\"name\": \"post\", \"mesh\": 0, \"translation\": [0, 0.9, 0], \"scale\": [0.2, 1.8, 0.2]},"
        "{\"name\": \"pivot\", \"translation\": [0, 1, 0], \"children\": [2]},"
        "{\"name\": \"vane\", \"mesh\": 0, \"translation\": [1.7, 0, 0], \"scale\": [1, 0.01, 0.01]}],"
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"indices\": 3}]}],"
        "\"animations\": [{\"name\": \"spin\", \"samplers\": [{\"input\": 1, \"output\": 2}],"
        "\"channels\": [{\"sampler\": 0, \"target\": {\"node\": 1, \"path\": \"rotation\"}}]}],"
        "\"buffers\": [{\"uri\": \"windmill.bin\", \"byteLength\": 268}],"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 268}], \"accessors\": ["
        "{\"bufferView\": 0, \"componentType\": 5126, \"count\": 8, \"type\": \"VEC3\"},"
        "{\"bufferView\": 0, \"byteOffset\": 96, \"componentType\": 5126, \"count\": 5, \"type\": \"SCALAR\"},"
        "{\"bufferView\": 0, \"byteOffset\": 116, \"componentType\": 5126, \"count\": 5, \"type\": \"VEC4\"},"
        "{\"bufferView\": 0, \"byteOffset\": 196, \"componentType\": 5123, \"count\": 36, \"type\": \"SCALAR\"}]}");
    char text[1024];
    snprintf(text, sizeof text,
             "{\"model\": \"windmill.gltf\", \"up\": \"+y\", \"facing\": \"+z\", \"ik\": {\"feet\": false},"
             "\"states\": {\"idle\": {\"clip\": \"spin\", \"end\": 0}}, %s}",
             members);
    return scratch_file("windmill.json", text);
}

#define SPIN "\"whole_body\": true, \"events\": {\"hit_begin\": 0.35, \"hit_end\": 0.48}"

// The blade's tip moves 3 m a tick. It must strike every bead in its sector, and no bead 2 cm outside it.
static void check_sector(void **state, const char *model) {
    Fixture fixture = animated_fixture_open(state, 60, model, false);
    assert_ok(keel_character_teleport(fixture.world, fixture.hero, (keel_vec3){0}, 0));
    float floor = run_for(&fixture, 0.1F).position.y;
    uint64_t seed = 7;
    for (int trial = 0; trial < 12; trial++) {
        const float radii[] = {random_between(&seed, 1.21F, 2.19F), 2.19F, 1.21F, 2.23F, 1.17F, 1.7F};
        keel_body beads[COUNT_OF(radii)];
        for (size_t i = 0; i < COUNT_OF(radii); i++) {
            float angle = (i == 5 ? 161.5F : random_between(&seed, 5, 155)) * DEGREES;
            beads[i] =
                add_bead(&fixture, (vec3s){{radii[i] * cosf(angle), floor + 1 + radii[i] * sinf(angle), 0}}, 0.005F);
        }
        tap(&fixture, "spin");
        uint32_t struck = 0;
        for (int tick = 0; tick < 31; tick++) {
            run_for(&fixture, 0);
            for (uint32_t i = 0; i < keel_event_count(fixture.world); i++) {
                keel_event event = KEEL_EVENT;
                assert_ok(keel_event_get(fixture.world, i, &event));
                for (size_t k = 0; event.type == KEEL_EVENT_STRIKE && k < COUNT_OF(beads); k++) {
                    struck += (uint32_t)(event.body_a.id == beads[k].id) << 4 * k;
                    float speed = 80 * DEGREES * 60 * radii[k];
                    assert_true(event.body_a.id != beads[k].id || k > 0 || fabsf(event.speed / speed - 1) < 0.05F);
                }
            }
        }
        assert_int_equal(struck, 0x111);
        for (size_t i = 0; i < COUNT_OF(beads); i++) {
            assert_ok(keel_body_remove(fixture.world, beads[i]));
        }
    }
    keel_world_destroy(fixture.world);
}

static void a_fast_blade_strikes_all_of_its_arc_and_no_more(void **state) {
    check_sector(state, write_windmill("\"actions\": {\"spin\": {\"strikes\": \"vane\", " SPIN "}}"));
}

// The stick runs from -0.1 to 0.9 along its y. The windmill's own vane is hidden, so it must not strike.
static void an_attachment_strikes_with_its_own_shape(void **state) {
    static const char *const strikers[] = {"stick", "pivot"};
    for (size_t i = 0; i < COUNT_OF(strikers); i++) {
        char members[768];
        snprintf(members, sizeof members,
                 "\"hidden\": [\"vane\"], \"actions\": {\"spin\": {\"strikes\": \"%s\", " SPIN "}},"
                 "\"attachments\": [{\"name\": \"stick\", \"model\": \"" KEEL_SOURCE_DIR "/tests/scenery/stick.gltf\","
                 "\"bone\": \"pivot\", \"offset\": [1.3, 0, 0], \"rotation\": [0, 0, -90], \"scale\": [0.2, 1, 0.2]}]",
                 strikers[i]);
        check_sector(state, write_windmill(members));
    }
}

static void a_lock_stops_steering_turning_and_jumping(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, hero_with(BLOWS), false);
    keel_character_state start = run_for(&fixture, 0.1F);
    set_input(&fixture, (keel_input){.move.x = -1, .jump = 1, .action = "slash"});
    set_input(&fixture, (keel_input){.move.x = -1});
    keel_character_state held = run_for(&fixture, 0.7F);
    assert_string_equal(held.layers[KEEL_LAYER_ACTION], "slash");
    assert_null(held.layers[KEEL_LAYER_LOCOMOTION]);
    assert_near(glms_vec3_distance(vec3_from_keel(held.position), vec3_from_keel(start.position)), 0, 1e-4);
    assert_near(held.heading, start.heading, 0);
    assert_between(run_for(&fixture, 0.3F).position.x, -2, -0.3);
    keel_world_destroy(fixture.world);
}

// The second of two worlds has a character that never flinches.
static void a_blow_makes_its_victim_flinch_and_fight_on(void **state) {
    float head_paths[2][50];
    for (int is_stoic = 0; is_stoic < 2; is_stoic++) {
        const char *model = hero_with(is_stoic ? BLOWS ", \"reactions\": {\"hit\": null}" : BLOWS);
        Fixture fixture = animated_fixture_open(state, 60, model, false);
        Fixture bully = {fixture.world, add_animated_character(fixture.world, model, -0.8F, false), 60};
        run_for(&fixture, 0.1F);
        tap(&bully, "left_jab");
        tap(&fixture, "slash");
        uint32_t reacting = 0, blows = 0;
        for (int tick = 0; tick < 50; tick++) {
            keel_character_state now = run_for(&fixture, 0);
            keel_event event;
            reacting += now.reaction && strcmp(now.reaction, "hit") == 0;
            blows += events_named(fixture.world, KEEL_EVENT_CLIP, "hit_end", &event);
            assert_int_equal(now.layers[KEEL_LAYER_ACTION] != NULL, tick < 42);
            head_paths[is_stoic][tick] = named_bone_position(&fixture, "head").x;
        }
        assert_int_equal(reacting, is_stoic ? 0 : 27);
        assert_int_equal(blows, 2);
        assert_int_equal(keel_character_react(fixture.world, fixture.hero, NULL), !is_stoic);
        assert_int_equal(run_for(&fixture, 0).reaction != NULL, !is_stoic);
        assert_false(keel_character_react(fixture.world, fixture.hero, "slash"));
        assert_contains(keel_last_error(), "there is no reaction \"slash\"");
        keel_world_destroy(fixture.world);
    }
    float most = 0;
    for (int tick = 0; tick < 50; tick++) {
        most = fmaxf(most, fabsf(head_paths[0][tick] - head_paths[1][tick]));
    }
    assert_between(most, 0.03, 0.3);
    assert_near(head_paths[0][49], head_paths[1][49], 0.01);
}

// How far a bone strays from its path in a world where nothing reacts. Afterwards it must be back on it.
static float flinch_size(void **state, keel_input input, const char *bone) {
    const char *model = hero_with("\"actions\": {\"nod\": {\"clip\": \"wave\", \"layer\": \"look\"},"
                                  "\"raise\": {\"clip\": \"aim\", \"loops\": true}}");
    Fixture fixture = animated_fixture_open(state, 30, model, false),
            calm = animated_fixture_open(state, 30, model, false);
    float most = 0, gap = 0;
    set_input(&fixture, input);
    set_input(&calm, input);
    for (int tick = 0; tick < 40; tick++) {
        assert_ok(tick != 12 || keel_character_react(fixture.world, fixture.hero, NULL));
        run_for(&fixture, 0);
        run_for(&calm, 0);
        gap = glms_vec3_distance(named_bone_position(&fixture, bone), named_bone_position(&calm, bone));
        most = fmaxf(most, gap);
    }
    assert_between(gap, 0, 0.005);
    keel_world_destroy(fixture.world);
    keel_world_destroy(calm.world);
    return most;
}

static void a_flinch_shows_under_a_look_action_and_an_aim(void **state) {
    const keel_vec3 target = {30, 1.4F, 0};
    const keel_input inputs[] = {{.action = "nod"},
                                 {.action = "nod", .move.x = 1},
                                 {.aiming = 1, .aim_at = target},
                                 {.action = "nod", .move.x = -1, .aiming = 1, .aim_at = target},
                                 {.action = "raise", .aiming = 1, .aim_at = target}};
    float plain = flinch_size(state, (keel_input){0}, "neck");
    assert_between(plain, 0.03, 0.3);
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        // An aim takes a moment to let go of the chest.
        assert_between(flinch_size(state, inputs[i], "neck") / plain, inputs[i].aiming ? 0.5 : 0.9, 1.1);
    }
}

// Steering along x climbs and descends.
static void climb(const keel_stride *stride, keel_move *move, void *user) {
    (void)user;
    bool is_on_ladder = stride->input->move.x > 0 || !stride->state->grounded;
    move->velocity.y = 0.8F * stride->input->move.x;
    move->leave_ground = move->velocity.y > 0;
    move->locomotion_state = is_on_ladder ? "climb" : NULL;
}

static void a_ladder_is_climbed_hand_over_hand(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, hero_with(BLOWS), false);
    add_block(&fixture, 0.33F, 1, 9);
    assert_ok(keel_character_set_locomotion(fixture.world, fixture.hero, climb, NULL));
    const float pushes[] = {1, 0, -0.5F};
    for (size_t i = 0; i < COUNT_OF(pushes); i++) {
        set_input(&fixture, (keel_input){.move.x = pushes[i]});
        float from = run_for(&fixture, 0.4F).position.y;
        uint32_t holding = 0;
        for (int tick = 0; tick < 60; tick++) {
            float left = named_bone_position(&fixture, "hand_l").y, right = named_bone_position(&fixture, "hand_r").y;
            assert_string_equal(run_for(&fixture, 0).layers[KEEL_LAYER_LOCOMOTION], "climb");
            holding += fminf(fabsf(named_bone_position(&fixture, "hand_l").y - left),
                             fabsf(named_bone_position(&fixture, "hand_r").y - right)) < 0.1F / 60;
        }
        assert_near(get_character_state(fixture.world, fixture.hero).position.y - from, 0.8 * pushes[i], 0.01);
        assert_between(holding, 54, 60);
    }
    keel_character_state down = run_for(&fixture, 2.5F);
    assert_true(down.grounded && !down.layers[KEEL_LAYER_LOCOMOTION]);
    keel_world_destroy(fixture.world);
}

static void a_save_in_the_middle_of_it_all_resumes(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, hero_with(BLOWS), true);
    add_crate(&fixture, 0.8F, 0.7F, 0.9F, 5);
    uint64_t plain = fixture_hash(fixture.world);
    const char *name = NULL;
    assert_false(keel_character_set_own_state(fixture.world, fixture.hero, KEEL_LAYER_IDLE, "climb"));
    assert_contains(keel_last_error(), "there is no idle state \"climb\"; the nearest are \"guard\"");
    assert_false(keel_character_set_own_state(fixture.world, fixture.hero, KEEL_LAYER_LOOK, NULL));
    assert_ok(keel_character_set_own_state(fixture.world, fixture.hero, KEEL_LAYER_IDLE, "guard") &&
              keel_character_get_own_state(fixture.world, fixture.hero, KEEL_LAYER_IDLE, &name));
    assert_string_equal(name, "guard");
    assert_true(fixture_hash(fixture.world) != plain);
    tap(&fixture, "slash");
    run_for(&fixture, 0.1F);
    tap(&fixture, "slash");
    assert_ok(keel_character_react(fixture.world, fixture.hero, "hit"));
    run_for(&fixture, 0.2F);
    assert_resumes(fixture.world, keel_character_figure(fixture.world, fixture.hero), NULL);
    keel_character_state after = get_character_state(fixture.world, fixture.hero);
    assert_string_equal(after.layers[KEEL_LAYER_IDLE], "guard");
    assert_string_equal(after.layers[KEEL_LAYER_ACTION], "boot");
    keel_world_destroy(fixture.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_BOTH(each_action_strikes_with_the_limb_that_it_swings),
                                       IN_BOTH(a_fast_blade_strikes_all_of_its_arc_and_no_more),
                                       IN_BOTH(an_attachment_strikes_with_its_own_shape),
                                       IN_BOTH(a_lock_stops_steering_turning_and_jumping),
                                       IN_BOTH(a_blow_makes_its_victim_flinch_and_fight_on),
                                       IN_BOTH(a_flinch_shows_under_a_look_action_and_an_aim),
                                       IN_BOTH(a_ladder_is_climbed_hand_over_hand),
                                       IN_BOTH(a_save_in_the_middle_of_it_all_resumes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
