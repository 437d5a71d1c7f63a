// Clip events, and a rig's own actions and blend times.
#include "base/memory.h"
#include "tests/animation/synthetic_character.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

enum { WAVE = 2, COMBO, NOD, DANCE };

static RigAction actions[] = {
    {"wave",
     {.clip = 8,
      .start = 2,
      .end = 3,
      .loops = true,
      .event_count = 4,
      .events = {{"cut", 1}, {"first", 2}, {"middle", 2.5f}, {"last", 2.999f}}},
     .is_look = false},
    {"combo",
     {.clip = 9,
      .end = 2,
      .duration = 1,
      .event_count = 4,
      .events = {{"hit_begin", 0.2f}, {"hit_end", 0.6f}, {"hit_begin", 1.2f}, {"hit_end", 2}}},
     .is_look = false},
    {"nod", {.clip = 10, .end = 0.4f}, .is_look = true},
    {"dance", {.clip = 11, .end = 1, .whole_body = true, .model_space = true}, .is_look = false},
};

static TestCharacter make_character_with_actions(float rate) {
    TestCharacter character = make_character(rate);
    character.rig.actions = actions;
    character.rig.action_count = COUNT_OF(actions);
    return character;
}

static void press(TestCharacter *character, uint32_t action) {
    character->input.action = action;
    character->input.action_pressed = true;
}

// Steps for this long, and returns a letter for each event sent: "n" is hit_begin, "d" is hit_end, and "f" is first.
static const char *step_and_list_events(TestCharacter *character, float seconds) {
    static char letters[256];
    size_t count = 0;
    for (long tick = 0; tick < MAX(lroundf(seconds / character->input.dt), 1); tick++) {
        step(character, 1);
        for (uint32_t i = 0; i < character->output.event_count && count + 1 < sizeof letters; i++) {
            const char *event = character->output.events[i].name;
            letters[count++] = event[strcmp(event, "first") == 0 ? 0 : strlen(event) - 1];
        }
    }
    letters[count] = '\0';
    return letters;
}

static void each_event_fires_once_a_loop_at_any_rate(void **state) {
    (void)state;
    static const float rates[] = {0.4f, 4, 24, 30, 60, 100, 144, 1000};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        TestCharacter character = make_character_with_actions(rates[i]);
        press(&character, WAVE);
        character.input.action_held = true;
        assert_string_equal(step_and_list_events(&character, rates[i] < 1 ? 12.5f : 12.25f),
                            "fetfetfetfetfetfetfetfetfetfetfetfetf");
        assert_int_equal(character.layers.machines[KEEL_LAYER_ACTION].start, 1);
        assert_string_equal(name(&character, KEEL_LAYER_ACTION), "wave");
        character.input.action_held = false;
        step(&character, 1);
        assert_string_equal(name(&character, KEEL_LAYER_ACTION), "unset");
    }
}

static void an_interrupted_action_still_ends_its_hit(void **state) {
    (void)state;
    TestCharacter character = make_character_with_actions(100);
    press(&character, 0);
    assert_string_equal(step_and_list_events(&character, 0.25f), "n");
    assert_true(character.layers.striking);
    press(&character, 0);
    assert_string_equal(step_and_list_events(&character, 0), "d");
    assert_false(character.layers.striking);
    assert_string_equal(step_and_list_events(&character, 1), "nd");

    press(&character, COMBO);
    assert_string_equal(step_and_list_events(&character, 0.5f), "nd");
    assert_false(character.layers.striking);
    assert_string_equal(step_and_list_events(&character, 0.5f), "nd");
    assert_int_equal(character.layers.strike_count, 4);
    assert_string_equal(step_and_list_events(&character, 1), "");

    press(&character, COMBO);
    assert_string_equal(step_and_list_events(&character, 0.2f), "n");
    character.input.is_ragdoll = true;
    assert_string_equal(step_and_list_events(&character, 1), "d");

    // With no clip, the window is from a quarter to a half of the punch's 0.7 s.
    character = make_character(100);
    character.rig.roles[ROLE_PUNCH].clip = -1;
    press(&character, 0);
    assert_string_equal(step_and_list_events(&character, 0.17f), "");
    assert_string_equal(step_and_list_events(&character, 0), "n");
    assert_string_equal(step_and_list_events(&character, 0.18f), "d");
}

// A 1 s walk and a 0.8 s jog that mark their footfalls on either side of the shared phase, and a run that marks none.
static void footsteps_of_mixed_gaits_alternate(void **state) {
    (void)state;
    for (int rate = 20; rate <= 1000; rate *= 3) {
        TestCharacter character = make_character((float)rate);
        RigClip *walk = &character.rig.roles[ROLE_WALK], *jog = &character.rig.roles[ROLE_JOG];
        walk->event_count = jog->event_count = 2;
        memcpy(walk->events, (RigEvent[]){{"footstep", 0.05f}, {"footstep", 0.55f}}, sizeof(RigEvent[2]));
        memcpy(jog->events, (RigEvent[]){{"footstep", 1.12f}, {"footstep", 1.52f}}, sizeof(RigEvent[2]));
        character.input.wants_to_move = true;
        uint64_t seed = (uint64_t)rate;
        float strides = 0;
        int footsteps = 0;
        for (int tick = 0; tick < 60 * rate; tick++) {
            character.input.ground_speed =
                tick % (rate / 7) ? character.input.ground_speed : random_between(&seed, 1, 8);
            float before = tick ? character.layers.gait_phase : 0.25f;
            step(&character, 1);
            float advance = fmodf(character.layers.gait_phase - before + 1, 1);
            strides += advance;
            for (uint32_t i = 0; i < character.output.event_count; i++) {
                bool is_left = footsteps++ % 2;
                assert_int_equal(character.output.events[i].kind, is_left ? EVENT_LEFT_FOOTSTEP : EVENT_RIGHT_FOOTSTEP);
                assert_between(remainderf(character.layers.gait_phase - (is_left ? 0 : 0.5f), 1), -0.051,
                               0.051 + advance);
            }
        }
        assert_near(footsteps, 2 * strides, 1);
        assert_true(footsteps > 100);
    }
}

static void actions_play_on_their_own_layers(void **state) {
    (void)state;
    TestCharacter character = make_character_with_actions(100);
    character.input.looking = true;
    press(&character, DANCE);
    step(&character, 1);
    press(&character, NOD);
    step(&character, 40);
    assert_string_equal(name(&character, KEEL_LAYER_ACTION), "dance");
    assert_string_equal(name(&character, KEEL_LAYER_LOOK), "nod");
    assert_int_equal(character.control.slots[KEEL_LAYER_ACTION].flags, SLOT_WHOLE_BODY | SLOT_MODEL_SPACE);
    assert_int_equal(character.control.slots[KEEL_LAYER_ACTION].clips[0].index, ROLE_COUNT + 3);
    assert_int_equal(character.control.slots[KEEL_LAYER_LOOK].clips[0].index, ROLE_COUNT + 2);
    press(&character, DANCE + 1); // there is none
    step(&character, 1);
    assert_string_equal(name(&character, KEEL_LAYER_ACTION), "dance");
    assert_string_equal(name(&character, KEEL_LAYER_LOOK), "look_at");
    press(&character, 1);
    step(&character, 1);
    assert_string_equal(name(&character, KEEL_LAYER_ACTION), "interact");

    // A reloaded rig may have lost the action that is playing.
    press(&character, DANCE);
    step(&character, 1);
    character.rig.action_count = 0;
    step(&character, 60);
    assert_string_equal(name(&character, KEEL_LAYER_ACTION), "unset");
}

static void actions_are_found_by_name(void **state) {
    (void)state;
    TestCharacter character = make_character_with_actions(60);
    assert_int_equal(layers_find_action(&character.rig, "punch"), 0);
    assert_int_equal(layers_find_action(&character.rig, "interact"), 1);
    assert_int_equal(layers_find_action(&character.rig, "dance"), DANCE);
    assert_int_equal(layers_find_action(&character.rig, "wavve"), NO_INDEX);
    assert_contains(keel_last_error(), "no action \"wavve\"; the nearest are \"wave\", \"dance\", \"");
}

static void a_rig_overrides_blend_times(void **state) {
    (void)state;
    RigBlend blends[] = {{"wave", "none", 0.45f}, {"", "wave", 0.33f}, {"none", "", 0.11f}};
    TestCharacter character = make_character_with_actions(60);
    character.rig.blends = blends;
    character.rig.blend_count = COUNT_OF(blends);
    press(&character, WAVE);
    character.input.wants_to_move = true;
    step(&character, 1);
    assert_near(character.control.slots[KEEL_LAYER_ACTION].blend_time, 0.33f, 0);
    assert_near(character.control.slots[KEEL_LAYER_LOCOMOTION].blend_time, 0.11f, 0);
    character.input.wants_to_move = false;
    step(&character, 1);
    assert_near(character.control.slots[KEEL_LAYER_ACTION].blend_time, 0.45f, 0);
    assert_near(character.control.slots[KEEL_LAYER_LOCOMOTION].blend_time, 0.25f, 0);
}

static void a_missing_clip_falls_back_to_a_similar_one(void **state) {
    (void)state;
    static const struct {
        LayerInput input;
        uint32_t moves_with;
    } rows[] = {{{.grounded = true, .crouching = true, .wants_to_move = true, .ground_speed = 1}, ROLE_WALK},
                {{.swimming = true, .vertical_speed = 2}, ROLE_WALK},
                {{.jumped = true}, ROLE_JUMP},
                {{.drop = 20}, ROLE_FALL},
                {{.grounded = true, .stunned = true}, ROLE_LAND},
                {{.get_up = GET_UP_FROM_FRONT}, ROLE_LAND}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        TestCharacter character = make_character(60);
        for (int role = ROLE_INTERACT; role < ROLE_COUNT; role++) {
            character.rig.roles[role].clip = -1;
        }
        character.input = rows[i].input;
        step(&character, 1);
        assert_int_equal(character.control.slots[KEEL_LAYER_IDLE].clips[0].index, ROLE_IDLE);
        assert_int_equal(character.control.slots[KEEL_LAYER_LOCOMOTION].clips[0].index, rows[i].moves_with);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_event_fires_once_a_loop_at_any_rate),
        cmocka_unit_test(an_interrupted_action_still_ends_its_hit),
        cmocka_unit_test(footsteps_of_mixed_gaits_alternate),
        cmocka_unit_test(actions_play_on_their_own_layers),
        cmocka_unit_test(actions_are_found_by_name),
        cmocka_unit_test(a_rig_overrides_blend_times),
        cmocka_unit_test(a_missing_clip_falls_back_to_a_similar_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
