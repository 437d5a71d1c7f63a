// The layers' state machines: transitions, gait blending and the punch's timing.
#include "animation/layers/states.h"
#include "base/memory.h"
#include "tests/animation/random_input.h"
#include "tests/animation/synthetic_character.h"

static void locomotion_follows_the_input(void **state) {
    (void)state;
    static const struct {
        LayerInput input;
        int ticks;
        const char *expected;
    } script[] = {
        {{.grounded = true}, 1, "unset"},
        {{.grounded = true, .wants_to_move = true}, 1, "walk"},
        {{.grounded = true, .wants_to_move = true, .ground_speed = 1.5f, .vertical_speed = 1}, 30, "walk"},
        {{.grounded = true, .wants_to_move = true, .ground_speed = 4.5f}, 10, "jog"},
        {{.grounded = true, .wants_to_move = true, .ground_speed = 8}, 12, "run"},
        {{.grounded = true, .wants_to_move = true}, 1, "run"},
        {{.grounded = true, .wants_to_move = true}, 6, "unset"},
        {{.grounded = true, .wants_to_move = true, .ground_speed = 0.01f}, 60, "unset"},
        {{.grounded = true, .wants_to_move = true, .ground_speed = 4}, 1, "jog"},
        {{.grounded = true, .jumped = true}, 1, "rise"},
        {{.vertical_speed = 2}, 10, "rise"},
        {{.vertical_speed = -0.1f}, 1, "fall"},
        {{.vertical_speed = 9}, 1, "rise"},
        {{.vertical_speed = -3}, 1, "fall"},
        {{.grounded = true, .wants_to_move = true, .ground_speed = 8}, 1, "run"},
        {{.ground_speed = 8}, 1, "fall"},
        {{.grounded = true}, 18, "land"},
        {{.grounded = true}, 1, "unset"},
        {{.grounded = false}, 1, "fall"},
        {{.grounded = true}, 1, "land"},
        {{.grounded = true, .wants_to_move = true}, 1, "walk"},
        {{.grounded = true, .ground_speed = 1}, 1, "unset"},
        {{.jumped = true, .vertical_speed = 5}, 5, "wind_up"},
        {{.vertical_speed = 4}, 1, "rise"},
        {{.vertical_speed = -5, .drop = 1.5f}, 1, "fall"},
        {{.vertical_speed = -12, .drop = 7}, 1, "long_fall"},
        {{.grounded = true, .stunned = true, .wants_to_move = true}, 90, "hard_land"},
        {{.grounded = true}, 1, "unset"},
        {{.sliding = true, .vertical_speed = -2}, 1, "slide"},
        {{.grounded = true, .crouching = true}, 1, "unset"},
        {{.grounded = true, .crouching = true, .wants_to_move = true, .ground_speed = 1}, 9, "crouch_walk"},
        {{.swimming = true, .vertical_speed = 0.4f}, 1, "unset"},
        {{.swimming = true, .wants_to_move = true, .ground_speed = 2}, 1, "swim"},
        {{.swimming = true, .vertical_speed = 1}, 1, "swim_up"},
        {{.swimming = true, .vertical_speed = 0.4f}, 1, "swim_up"},
        {{.swimming = true, .vertical_speed = -1}, 1, "swim_down"},
        {{.is_ragdoll = true}, 1, "unset"},
        {{.get_up = GET_UP_FROM_BACK}, 1, "get_up"},
        {{.grounded = true, .wants_to_move = true}, 77, "get_up"},
        {{.grounded = true}, 1, "unset"},
    };
    TestCharacter character = make_character(60);
    for (size_t i = 0; i < COUNT_OF(script); i++) {
        character.input = script[i].input;
        character.input.dt = 1.0f / 60;
        step(&character, script[i].ticks);
        assert_string_equal(name(&character, KEEL_LAYER_LOCOMOTION), script[i].expected);
        assert_string_equal(name(&character, KEEL_LAYER_IDLE), character.input.swimming    ? "float"
                                                               : character.input.crouching ? "crouch"
                                                                                           : "stand");
        assert_int_equal(character.control.slots[KEEL_LAYER_LOCOMOTION].clips[0].index == NO_INDEX,
                         !layers_name(&character.layers, &character.rig, KEEL_LAYER_LOCOMOTION));
    }
}

static void gaits_share_a_phase_and_match_the_speed(void **state) {
    (void)state;
    // Halfway between walk and jog, a cycle takes 0.9 s and covers (1.5 + 3.6) / 2 m.
    static const struct {
        float speed, mix, cycles_a_second;
    } rows[] = {{0.2f, 0, 0.5f},     {0.9f, 0, 0.6f},  {1.5f, 0, 1},     {3, 0.5f, 3 / 2.55f},
                {4.5f, 1, 1 / 0.8f}, {8, 1, 1 / 0.6f}, {30, 1, 2 / 0.6f}};
    TestCharacter character = make_character(100);
    character.input.wants_to_move = true;
    const LayerSlot *slot = &character.control.slots[KEEL_LAYER_LOCOMOTION];
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        character.input.ground_speed = rows[i].speed;
        step(&character, 80);
        float before = character.layers.gait_phase;
        step(&character, 10);
        assert_near(fmodf(character.layers.gait_phase - before + 1, 1), rows[i].cycles_a_second / 10, 1e-5);
        assert_near(slot->mix, rows[i].mix, 1e-6);
        assert_int_equal(slot->start, 1);
        for (int side = 0; side < 2; side++) {
            const RigClip *clip = &character.rig.roles[slot->clips[side].index];
            float duration = clip->end - clip->start;
            assert_int_equal(slot->clips[side].index, ROLE_WALK + side + (rows[i].speed > 4.5f));
            assert_near(remainderf(slot->clips[side].time / duration - clip->phase - character.layers.gait_phase, 1), 0,
                        1e-5);
            assert_near(slot->clips[side].rate, rows[i].cycles_a_second * duration, 1e-5);
        }
    }
}

static void a_punch_starts_at_once_and_repeats_while_held(void **state) {
    (void)state;
    TestCharacter character = make_character(100);
    const LayerSlot *slot = &character.control.slots[KEEL_LAYER_ACTION];
    character.input.action_pressed = true;
    step(&character, 1);
    assert_string_equal(name(&character, KEEL_LAYER_ACTION), "punch");
    step(&character, 69);
    assert_near(slot->clips[0].time, 1, 1e-5);
    step(&character, 1);
    assert_string_equal(name(&character, KEEL_LAYER_ACTION), "unset");
    assert_int_equal(slot->clips[0].index, NO_INDEX);
    assert_between(slot->blend_time, 0.1, 0.5);

    character.input.action_held = true;
    for (uint32_t tick = 0; tick < 200; tick++) {
        step(&character, 1);
        assert_string_equal(name(&character, KEEL_LAYER_ACTION), "punch");
        assert_int_equal(character.layers.machines[KEEL_LAYER_ACTION].start, 2 + tick / 70);
        assert_int_equal(slot->start, 2 + tick / 70);
    }
    character.input.action_pressed = true;
    step(&character, 1);
    assert_int_equal(slot->start, 5);
}

static void every_punch_strikes_at_every_rate(void **state) {
    (void)state;
    static const float windows[][2] = {{0.4f, 0.6f}, {0.1f, 0.1f}, {0.45f, 0.45f}, {1.1f, 1.1f}};
    for (size_t i = 0; i < COUNT_OF(windows); i++) {
        for (int rate = 30; rate <= 1000; rate += rate < 130 ? 1 : 29) {
            TestCharacter character = make_character((float)rate);
            character.rig.hit_begin = windows[i][0];
            character.rig.hit_end = windows[i][1];
            character.input.action_pressed = true;
            int strikes = 0;
            for (int tick = 0; tick < rate; tick++) {
                step(&character, 1);
                if (character.layers.striking) {
                    SlotClip clip = character.control.slots[KEEL_LAYER_ACTION].clips[0];
                    assert_between(0.1 + clip.time, windows[i][0] - 1e-3, windows[i][1] + clip.rate / rate + 1e-3);
                    strikes++;
                }
            }
            assert_true(strikes >= 1);
        }
    }
}

static void states_do_not_depend_on_the_clips(void **state) {
    (void)state;
    TestCharacter full = make_character(60), bare = make_character(60);
    for (int role = 0; role < ROLE_COUNT; role++) {
        bare.rig.roles[role] = (RigClip){.clip = -1};
    }
    RigAction climbs[] = {{"climb", {.clip = 8, .end = 1, .loops = true}, .kind = KIND_LOCOMOTION_STATE},
                          {"climb", {.clip = -1}, .kind = KIND_LOCOMOTION_STATE}};
    full.rig.actions = &climbs[0], bare.rig.actions = &climbs[1];
    full.rig.action_count = bare.rig.action_count = 1;
    uint64_t seed = 1;
    uint32_t visited = 0;
    for (int tick = 0; tick < 20000; tick++) {
        randomise_input(&full.input, 5, &seed);
        full.input.own_states[KEEL_LAYER_LOCOMOTION] = tick % 1000 < 30 ? FIRST_CUSTOM_ACTION : 0;
        bare.input = full.input;
        step(&full, 1);
        step(&bare, 1);
        for (keel_layer layer = 0; layer < LAYER_COUNT; layer++) {
            assert_string_equal(name(&full, layer), name(&bare, layer));
            assert_int_equal(bare.control.slots[layer].clips[0].index, NO_INDEX);
        }
        bool looks = full.input.looking && !layers_getting_up(&full.layers);
        assert_string_equal(name(&full, KEEL_LAYER_LOOK), looks ? "look_at" : "unset");
        assert_int_equal(full.control.slots[KEEL_LAYER_LOOK].flags, looks ? SLOT_AIMS : 0);
        assert_int_equal(full.control.slots[KEEL_LAYER_LOOK].clips[0].index, NO_INDEX);
        visited |= IN(full.layers.machines[KEEL_LAYER_LOCOMOTION].state);
    }
    assert_int_equal(visited, IN(MOVE_COUNT) - 1);
}

static void every_blend_time_is_in_range(void **state) {
    (void)state;
    for (keel_layer layer = 0; layer < LAYER_COUNT; layer++) {
        for (uint32_t pair = 0; pair < 32 * 32; pair++) {
            assert_between(state_blend_time(&state_tables[layer], pair / 32, pair % 32), 0.1, 0.5);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(locomotion_follows_the_input),
        cmocka_unit_test(gaits_share_a_phase_and_match_the_speed),
        cmocka_unit_test(a_punch_starts_at_once_and_repeats_while_held),
        cmocka_unit_test(every_punch_strikes_at_every_rate),
        cmocka_unit_test(states_do_not_depend_on_the_clips),
        cmocka_unit_test(every_blend_time_is_in_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
