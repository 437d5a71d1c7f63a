// Combos, cancel windows, locks, reactions and own states, read from character files and stepped with no device.
#include "animation/layers/layers.h"
#include "asset/character/character_file.h"
#include "tests/support/testing.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct Fighter {
    CharacterFile file;
    Layers layers;
    LayerInput input;
    PoseControl control;
    LayerOutput output;
} Fighter;

static bool load(const char *members, CharacterFile *file) {
    char text[2048];
    snprintf(text, sizeof text, "{\"model\": \"" KEEL_SOURCE_DIR "/assets/characters/hero.glb\",\n%s}", members);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return character_file_load(scratch_file("fighter.json", text), file);
}

// Each action lasts a second, and "slow" two.
static int open_fighter(void **state) {
    static Fighter fighter;
    *state = &fighter;
    return !load("'actions': {"
                 "'a': {'clip': 'wave', 'end': 1, 'events': {'hit_begin': 0.2, 'hit_end': 0.4},"
                 "      'combo': ['b', {'on': 'd', 'next': 'c', 'from': 0.6, 'to': 0.8}]},"
                 "'b': {'clip': 'wave', 'end': 1, 'combo': {'next': 'c', 'from': 0.6}, 'buffer': 0.2},"
                 "'c': {'clip': 'wave', 'end': 1},"
                 "'d': {'clip': 'wave', 'end': 1, 'lock': {'to': 0.8, 'speed': 0.25, 'allows': 'turn'},"
                 "      'cancel': [{'from': 0.2, 'to': 0.4, 'by': ['c', 'jump']}, {'from': 0.6, 'by': 'move'}]},"
                 "'slow': {'clip': 'wave', 'end': 1, 'pace': 0.5, 'cancel': {'from': 0.6}, 'lock': {'from': 0.2}},"
                 "'hard': {'clip': 'wave', 'end': 1, 'cancel': false}},"
                 "'states': {'punch': {'combo': 'a', 'lock': true}},"
                 "'reactions': {'wince': {'clip': 'hit', 'duration': 0.2}},"
                 "'idle_states': {'guard': 'aim'},"
                 "'locomotion_states': {'climb': {'speed': 0.8, 'along': 'up', 'events': {'rung': 0.5}}}",
                 &fighter.file);
}

static int close_fighter(void **state) {
    character_file_free(&((Fighter *)*state)->file);
    return 0;
}

static Fighter *reset(void **state, float rate) {
    Fighter *fighter = *state;
    fighter->layers = (Layers){0};
    fighter->input = (LayerInput){.dt = 1 / rate, .grounded = true};
    return fighter;
}

static void step(Fighter *fighter, float seconds) {
    const Rig *rig = &fighter->file.rig;
    const LayerSetup setup = {rig, 1.8F / rig->height, .walk_speed = 1.5F, .jog_speed = 4.5F, .run_speed = 8};
    for (int tick = 0; tick < MAX((int)roundf(seconds / fighter->input.dt), 1); tick++) {
        fighter->output = layers_step(&fighter->layers, &setup, &fighter->input, &fighter->control);
        fighter->input.action_pressed = fighter->input.jump_pressed = false;
        fighter->input.reaction = 0;
    }
}

static const char *playing(const Fighter *fighter, keel_layer layer) {
    const char *name = layers_name(&fighter->layers, &fighter->file.rig, layer);
    return name ? name : "-";
}

// The script is presses, as "0 a 0.3 a". "move" steers from then on, and "+a" holds. Returns each change of action.
static const char *play(Fighter *fighter, const char *script) {
    static char log[256];
    int length = 0;
    uint32_t start = 0;
    const char *last = "-";
    for (int tick = 0; (float)tick * fighter->input.dt < 3.3F; tick++) {
        char *after, word[16];
        int used = 0;
        float now = (float)tick * fighter->input.dt;
        if (strtof(script, &after) <= now + 1e-4F && sscanf(after, "%15s%n", word, &used) == 1) {
            script = after + used;
            uint32_t action = layers_find_action(&fighter->file.rig, word + (word[0] == '+'));
            fighter->input.steers |= strcmp(word, "move") == 0;
            fighter->input.jump_pressed = strcmp(word, "jump") == 0;
            fighter->input.action_pressed = action != NO_INDEX;
            fighter->input.action_held = word[0] == '+';
            fighter->input.action = action == NO_INDEX ? fighter->input.action : action;
        }
        step(fighter, 0);
        const char *name = playing(fighter, KEEL_LAYER_ACTION);
        if (strcmp(name, last) != 0 || start != fighter->layers.machines[KEEL_LAYER_ACTION].start) {
            length += snprintf(log + length, sizeof log - (size_t)length, "%s%.1f %s", length ? " " : "", now, name);
        }
        last = name;
        start = fighter->layers.machines[KEEL_LAYER_ACTION].start;
    }
    return log;
}

static void presses_take_their_turns_at_any_rate(void **state) {
    static const char *const cases[][2] = {
        {"0 a", "0.0 a 1.0 -"},
        {"0 a 0.2 a", "0.0 a 0.4 b 1.4 -"},                       // buffered until the blow ends
        {"0 a 0.8 a", "0.0 a 0.8 b 1.8 -"},                       // in the window
        {"0 a 1.2 a", "0.0 a 1.0 - 1.2 a 2.2 -"},                 // too late
        {"0 a 0.2 a 0.8 a", "0.0 a 0.4 b 1.0 c 2.0 -"},           // just within b's buffer
        {"0 a 0.2 a 0.6 a", "0.0 a 0.4 b 1.4 -"},                 // too early for it
        {"0 a 0.2 a 1 a 1.2 a", "0.0 a 0.4 b 1.0 c 2.0 a 3.0 -"}, // the last blow plays out
        {"0 +a", "0.0 a 1.0 b 2.0 c 3.0 a"},
        {"0 a 0.2 d", "0.0 a 0.6 c 1.6 -"}, // a branch
        {"0 a 0.2 c", "0.0 a 0.2 c 1.2 -"}, // with no cancel windows, others interrupt
        {"0 c 0.2 c", "0.0 c 0.2 c 1.2 -"}, // as they always have
        {"0 d 0.1 c", "0.0 d 0.2 c 1.2 -"},
        {"0 d 0.6 c", "0.0 d 1.0 c 2.0 -"},
        {"0 d 0.2 a", "0.0 d 1.0 a 2.0 -"},
        {"0 d 0.2 jump", "0.0 d 0.2 -"},
        {"0 d 0.6 jump", "0.0 d 1.0 -"},
        {"0 d 0.2 move", "0.0 d 0.6 -"},
        {"0 slow 0.2 c", "0.0 slow 1.2 c 2.2 -"}, // times are the clip's
        {"0 hard 0.2 c", "0.0 hard 1.0 c 2.0 -"},
        {"0 punch 0.6 punch", "0.0 punch 0.6 a 1.6 -"},
    };
    static const float rates[] = {10, 60, 1000};
    for (size_t i = 0; i < COUNT_OF(cases) * COUNT_OF(rates); i++) {
        const char *const *pair = cases[i / COUNT_OF(rates)];
        assert_string_equal(play(reset(state, rates[i % COUNT_OF(rates)]), pair[0]), pair[1]);
    }
}

static ActionLock next_lock(const Fighter *fighter) {
    return layers_lock(&fighter->layers, &fighter->file.rig, &fighter->input);
}

static void press(Fighter *fighter, const char *name) {
    fighter->input.action = layers_find_action(&fighter->file.rig, name);
    fighter->input.action_pressed = true;
}

static void a_lock_holds_from_the_press_to_the_end_of_its_window(void **state) {
    Fighter *fighter = reset(state, 50);
    assert_near(next_lock(fighter).slowing, 0, 0);
    press(fighter, "d");
    for (int tick = 0; tick < 60; tick++, step(fighter, 0)) {
        ActionLock lock = next_lock(fighter);
        assert_near(lock.slowing, tick < 40 ? 0.75 : 0, 0);
        assert_true(!lock.stops_turning && lock.stops_jumping == (tick < 40));
    }
    press(fighter, "slow");
    for (int tick = 0; tick < 110; tick++, step(fighter, 0)) {
        assert_int_equal(next_lock(fighter).stops_turning, tick >= 20 && tick < 100);
    }
    press(fighter, "d");
    step(fighter, 0.3F);
    fighter->input.jump_pressed = true;
    assert_false(next_lock(fighter).stops_jumping); // the jump that cancels it is not lost
}

static void a_reaction_leaves_the_action_and_look_at_alone(void **state) {
    Fighter *fighter = reset(state, 50);
    const Rig *rig = &fighter->file.rig;
    const LayerSlot *look = &fighter->control.slots[KEEL_LAYER_LOOK];
    fighter->input.looking = true;
    press(fighter, "c");
    step(fighter, 0.1F);
    fighter->input.reaction = rig_find_action(rig, KIND_REACTION, "wince");
    for (int tick = 0; tick < 20; tick++) {
        step(fighter, 0);
        assert_int_equal(layers_reaction_name(&fighter->layers, rig) != NULL, tick < 10);
        assert_int_equal(look->clips[0].index != NO_INDEX, tick < 10);
        assert_int_equal(look->flags, SLOT_AIMS | (tick < 10 ? SLOT_WHOLE_BODY : 0));
        assert_near(fighter->control.slots[KEEL_LAYER_ACTION].clips[0].time, 0.12 + 0.02 * tick, 1e-5);
        assert_string_equal(playing(fighter, KEEL_LAYER_LOOK), "look_at");
    }
    fighter->input.is_ragdoll = true;
    fighter->input.reaction = rig_find_action(rig, KIND_REACTION, "hit"); // guessed
    assert_ok(fighter->input.reaction != NO_INDEX);
    step(fighter, 0);
    assert_null(layers_reaction_name(&fighter->layers, rig));
    assert_int_equal(layers_find_action(rig, "wince"), NO_INDEX);
}

static void an_own_state_keeps_pace_in_both_directions(void **state) {
    Fighter *fighter = reset(state, 100);
    const Rig *rig = &fighter->file.rig;
    assert_ok(own_state_find(rig, KEEL_LAYER_IDLE, "guard", &fighter->input.own_states[0]) &&
              own_state_find(rig, KEEL_LAYER_LOCOMOTION, "climb", &fighter->input.own_states[1]));
    fighter->input.grounded = false;
    const float speeds[] = {0.8F, -1.6F, 0, 0.4F};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        fighter->input.velocity[1] = speeds[i];
        fighter->input.velocity[2] = 3;
        step(fighter, 1);
        uint32_t rungs = 0;
        for (int tick = 0; tick < 400; tick++) {
            const SlotClip *clip = fighter->control.slots[KEEL_LAYER_LOCOMOTION].clips;
            float before = clip->time;
            step(fighter, 0);
            assert_near(remainderf(clip->time - before, 1), 0.01 * speeds[i] / 0.8, 1e-4);
            rungs += fighter->output.event_count;
        }
        assert_int_equal(rungs, (uint32_t)roundf(4 * fabsf(speeds[i]) / 0.8F));
        assert_string_equal(playing(fighter, KEEL_LAYER_IDLE), "guard");
        assert_string_equal(playing(fighter, KEEL_LAYER_LOCOMOTION), "climb");
    }
    fighter->input.own_states[1] = OWN_STATE_UNSET;
    step(fighter, 0);
    assert_string_equal(playing(fighter, KEEL_LAYER_LOCOMOTION), "-");
    fighter->input.own_states[0] = fighter->input.own_states[1] = 0;
    step(fighter, 0);
    assert_string_equal(playing(fighter, KEEL_LAYER_IDLE), "stand");
    assert_string_equal(playing(fighter, KEEL_LAYER_LOCOMOTION), "fall");
}

// The hands of the hero's climb take turns.
static void each_blow_of_a_clip_has_its_own_limb(void **state) {
    Fighter fighter = {.input = {.dt = 0.02F, .grounded = true}};
    (void)state;
    assert_ok(load("'actions': {'claw': {'clip': 'climb', 'whole_body': false,"
                   "'events': {'hit_begin': [0.2, 0.7], 'hit_end': [0.45, 0.95]}}}",
                   &fighter.file));
    const ActionRules *rules = rig_action_rules(&fighter.file.rig, FIRST_CUSTOM_ACTION);
    char hands[3] = "";
    press(&fighter, "claw");
    for (int blow = 0; blow < 2; blow++) {
        step(&fighter, blow ? 0.5F : 0.3F);
        assert_true(fighter.layers.striking);
        for (const RigStriker *striker = rules->strikers; striker < rules->strikers + rules->striker_count; striker++) {
            if (striker->kind == STRIKER_SPHERE && striker->blows >> fighter.layers.strike_blow & 1) {
                assert_int_equal(hands[blow], 0);
                hands[blow] = fighter.file.model->nodes[striker->node].name[strlen("hand_")];
            }
        }
    }
    assert_true(strcmp(hands, "lr") == 0 || strcmp(hands, "rl") == 0);
    character_file_free(&fighter.file);
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'actions': {'jab': {'combo': 'kik'}, 'kick': 'kick'}", "actions.jab.combo: there is no action \"kik\"; the "
                                                                 "nearest are \"kick\""},
        {"'actions': {'jab': {'combo': {'next': 'jab', 'from': 12}}}", "combo.from: 12 s is outside the part"},
        {"'actions': {'jab': {'cancel': {'from': 0.3, 'to': 0.1}}}", "cancel: \"to\" must not be before \"from\""},
        {"'actions': {'jab': {'cancel': [{'by': ['mvoe']}]}}", "cancel[0].by[0]: there is no action \"mvoe\""},
        {"'actions': {'jab': {'combo': 'wave'}, 'wave': {'layer': 'look'}}", "\"wave\" plays on another layer"},
        {"'actions': {'jab': {'lock': 1}}", "lock: must be true, false, or an object"},
        {"'actions': {'jab': {'strikes': 'left_hnad'}}", "a limb such as \"left_hand\""},
        {"'actions': {'jab': {'strikes': 'tail'}}", "no \"tail\" was found"},
        {"'actions': {'jab': {'end': 0, 'strikes': true}}", "strikes: the clip does not swing any limb"},
        {"'reactions': {'hit': {'loops': true}}", "reactions.hit: a reaction plays once"},
        {"'locomotion_states': {'walk': 'climb'}", "one of the engine's states"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CharacterFile file;
        assert_false(load(cases[i][0], &file));
        assert_contains(keel_last_error(), "fighter.json:2: ");
        assert_contains(keel_last_error(), cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(presses_take_their_turns_at_any_rate),
                                       cmocka_unit_test(a_lock_holds_from_the_press_to_the_end_of_its_window),
                                       cmocka_unit_test(a_reaction_leaves_the_action_and_look_at_alone),
                                       cmocka_unit_test(an_own_state_keeps_pace_in_both_directions),
                                       cmocka_unit_test(each_blow_of_a_clip_has_its_own_limb),
                                       cmocka_unit_test(mistakes_are_named)};
    return cmocka_run_group_tests(tests, open_fighter, close_fighter);
}
