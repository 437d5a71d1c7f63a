// Clip events, and a rig's own actions and blend times.
#include "base/memory.h"
#include "tests/animation/actor.h"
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
     false},
    {"combo",
     {.clip = 9,
      .end = 2,
      .duration = 1,
      .event_count = 4,
      .events = {{"hit_begin", 0.2f}, {"hit_end", 0.6f}, {"hit_begin", 1.2f}, {"hit_end", 2}}},
     false},
    {"nod", {.clip = 10, .end = 0.4f}, true},
    {"dance", {.clip = 11, .end = 1, .whole_body = true, .model_space = true}, false},
};

static Actor make_performer(float rate) {
    Actor actor = make_actor(rate);
    actor.rig.actions = actions;
    actor.rig.action_count = COUNT_OF(actions);
    return actor;
}

static void press(Actor *actor, uint32_t action) {
    actor->facts.action = action;
    actor->facts.action_pressed = true;
}

// The last letters of the events that some ticks send: "n" is a hit_begin, and "d" a hit_end.
static const char *listen(Actor *actor, float seconds) {
    static char heard[256];
    size_t count = 0;
    for (long tick = 0; tick < MAX(lroundf(seconds / actor->facts.dt), 1); tick++) {
        step(actor, 1);
        for (uint32_t i = 0; i < actor->output.event_count && count + 1 < sizeof heard; i++) {
            const char *event = actor->output.events[i].name;
            heard[count++] = event[strcmp(event, "first") == 0 ? 0 : strlen(event) - 1];
        }
    }
    heard[count] = '\0';
    return heard;
}

static void each_event_fires_once_a_loop_at_any_rate(void **state) {
    (void)state;
    static const float rates[] = {0.4f, 4, 24, 30, 60, 100, 144, 1000};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        Actor actor = make_performer(rates[i]);
        press(&actor, WAVE);
        actor.facts.action_held = true;
        assert_string_equal(listen(&actor, rates[i] < 1 ? 12.5f : 12.25f), "fetfetfetfetfetfetfetfetfetfetfetfetf");
        assert_int_equal(layers_action_start(&actor.layers), 1);
        assert_string_equal(name(&actor, KEEL_LAYER_ACTION), "wave");
        actor.facts.action_held = false;
        step(&actor, 1);
        assert_string_equal(name(&actor, KEEL_LAYER_ACTION), "unset");
    }
}

static void an_interrupted_action_still_ends_its_hit(void **state) {
    (void)state;
    Actor actor = make_performer(100);
    press(&actor, 0);
    assert_string_equal(listen(&actor, 0.25f), "n");
    assert_true(layers_striking(&actor.layers));
    press(&actor, 0);
    assert_string_equal(listen(&actor, 0), "d");
    assert_false(layers_striking(&actor.layers));
    assert_string_equal(listen(&actor, 1), "nd");

    press(&actor, COMBO);
    assert_string_equal(listen(&actor, 0.5f), "nd");
    assert_false(layers_striking(&actor.layers));
    assert_string_equal(listen(&actor, 0.5f), "nd");
    assert_int_equal(layers_strike_count(&actor.layers), 4);
    assert_string_equal(listen(&actor, 1), "");

    press(&actor, COMBO);
    assert_string_equal(listen(&actor, 0.2f), "n");
    actor.facts.is_ragdoll = true;
    assert_string_equal(listen(&actor, 1), "d");

    // With no clip, the window is from a quarter to a half of the punch's 0.7 s.
    actor = make_actor(100);
    actor.rig.roles[ROLE_PUNCH].clip = -1;
    press(&actor, 0);
    assert_string_equal(listen(&actor, 0.17f), "");
    assert_string_equal(listen(&actor, 0), "n");
    assert_string_equal(listen(&actor, 0.18f), "d");
}

// A 1 s walk and a 0.8 s jog that mark their footfalls on either side of the shared phase, and a run that marks none.
static void footsteps_of_mixed_gaits_alternate(void **state) {
    (void)state;
    for (int rate = 20; rate <= 1000; rate *= 3) {
        Actor actor = make_actor((float)rate);
        RigClip *walk = &actor.rig.roles[ROLE_WALK], *jog = &actor.rig.roles[ROLE_JOG];
        walk->event_count = jog->event_count = 2;
        memcpy(walk->events, (RigEvent[]){{"footstep", 0.05f}, {"footstep", 0.55f}}, sizeof(RigEvent[2]));
        memcpy(jog->events, (RigEvent[]){{"footstep", 1.12f}, {"footstep", 1.52f}}, sizeof(RigEvent[2]));
        actor.facts.wants_to_move = true;
        uint64_t seed = (uint64_t)rate;
        float strides = 0;
        int footsteps = 0;
        for (int tick = 0; tick < 60 * rate; tick++) {
            actor.facts.ground_speed = tick % (rate / 7) ? actor.facts.ground_speed : random_between(&seed, 1, 8);
            float before = tick ? actor.layers.gait_phase : 0.25f;
            step(&actor, 1);
            float advance = fmodf(actor.layers.gait_phase - before + 1, 1);
            strides += advance;
            for (uint32_t i = 0; i < actor.output.event_count; i++) {
                bool is_left = footsteps++ % 2;
                assert_int_equal(actor.output.events[i].kind, is_left ? EVENT_LEFT_FOOTSTEP : EVENT_RIGHT_FOOTSTEP);
                assert_between(remainderf(actor.layers.gait_phase - (is_left ? 0 : 0.5f), 1), -0.051, 0.051 + advance);
            }
        }
        assert_near(footsteps, 2 * strides, 1);
        assert_true(footsteps > 100);
    }
}

static void actions_play_on_their_own_layers(void **state) {
    (void)state;
    Actor actor = make_performer(100);
    actor.facts.looking = true;
    press(&actor, DANCE);
    step(&actor, 1);
    press(&actor, NOD);
    step(&actor, 40);
    assert_string_equal(name(&actor, KEEL_LAYER_ACTION), "dance");
    assert_string_equal(name(&actor, KEEL_LAYER_LOOK), "nod");
    assert_int_equal(actor.control.slots[KEEL_LAYER_ACTION].flags, SLOT_WHOLE_BODY | SLOT_MODEL_SPACE);
    assert_int_equal(actor.control.slots[KEEL_LAYER_ACTION].clips[0].index, ROLE_COUNT + 3);
    assert_int_equal(actor.control.slots[KEEL_LAYER_LOOK].clips[0].index, ROLE_COUNT + 2);
    press(&actor, DANCE + 1); // there is none
    step(&actor, 1);
    assert_string_equal(name(&actor, KEEL_LAYER_ACTION), "dance");
    assert_string_equal(name(&actor, KEEL_LAYER_LOOK), "look_at");
    press(&actor, 1);
    step(&actor, 1);
    assert_string_equal(name(&actor, KEEL_LAYER_ACTION), "interact");

    // A reloaded rig may have lost the action that is playing.
    press(&actor, DANCE);
    step(&actor, 1);
    actor.rig.action_count = 0;
    step(&actor, 60);
    assert_string_equal(name(&actor, KEEL_LAYER_ACTION), "unset");
}

static void actions_are_found_by_name(void **state) {
    (void)state;
    Actor actor = make_performer(60);
    assert_int_equal(layers_find_action(&actor.rig, "punch"), 0);
    assert_int_equal(layers_find_action(&actor.rig, "interact"), 1);
    assert_int_equal(layers_find_action(&actor.rig, "dance"), DANCE);
    assert_int_equal(layers_find_action(&actor.rig, "wavve"), NO_INDEX);
    assert_contains(keel_last_error(), "no action \"wavve\"; the nearest are \"wave\", \"dance\", \"");
}

static void a_rig_overrides_blend_times(void **state) {
    (void)state;
    RigBlend blends[] = {{"wave", "none", 0.45f}, {"", "wave", 0.33f}, {"none", "", 0.11f}};
    Actor actor = make_performer(60);
    actor.rig.blends = blends;
    actor.rig.blend_count = COUNT_OF(blends);
    press(&actor, WAVE);
    actor.facts.wants_to_move = true;
    step(&actor, 1);
    assert_near(actor.control.slots[KEEL_LAYER_ACTION].blend_time, 0.33f, 0);
    assert_near(actor.control.slots[KEEL_LAYER_LOCOMOTION].blend_time, 0.11f, 0);
    actor.facts.wants_to_move = false;
    step(&actor, 1);
    assert_near(actor.control.slots[KEEL_LAYER_ACTION].blend_time, 0.45f, 0);
    assert_near(actor.control.slots[KEEL_LAYER_LOCOMOTION].blend_time, 0.25f, 0);
}

static void a_near_clip_stands_in_for_a_missing_one(void **state) {
    (void)state;
    static const struct {
        LayerFacts facts;
        uint32_t moves_with;
    } rows[] = {{{.grounded = true, .crouching = true, .wants_to_move = true, .ground_speed = 1}, ROLE_WALK},
                {{.swimming = true, .vertical_speed = 2}, ROLE_WALK},
                {{.jumped = true}, ROLE_JUMP},
                {{.drop = 20}, ROLE_FALL},
                {{.grounded = true, .stunned = true}, ROLE_LAND},
                {{.get_up = GET_UP_FROM_FRONT}, ROLE_LAND}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Actor actor = make_actor(60);
        for (int role = ROLE_INTERACT; role < ROLE_COUNT; role++) {
            actor.rig.roles[role].clip = -1;
        }
        actor.facts = rows[i].facts;
        step(&actor, 1);
        assert_int_equal(actor.control.slots[KEEL_LAYER_IDLE].clips[0].index, ROLE_IDLE);
        assert_int_equal(actor.control.slots[KEEL_LAYER_LOCOMOTION].clips[0].index, rows[i].moves_with);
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
        cmocka_unit_test(a_near_clip_stands_in_for_a_missing_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
