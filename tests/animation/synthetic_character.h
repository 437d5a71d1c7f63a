// Runs the layers' state machines on a synthetic rig, with no device.
#pragma once

#include "animation/layers/layers.h"

typedef struct TestCharacter {
    Rig rig;
    Layers layers;
    LayerInput input;
    PoseControl control;
    LayerOutput output; // of the last tick
} TestCharacter;

// The model is in half-metre units.
static inline TestCharacter make_character(float rate) {
    const Rig rig = {.roles = {[ROLE_IDLE] = {0, 0, .end = 2},
                               [ROLE_WALK] = {1, 0, 1, .speed = 3, .phase = 0.1f},
                               [ROLE_JOG] = {2, 1, 1.8f, .speed = 9, .phase = 0.6f},
                               [ROLE_RUN] = {3, 0, 0.6f, .speed = 16},
                               [ROLE_JUMP] = {4, 0, .end = 0.5f},
                               [ROLE_FALL] = {5, 0.2f, .end = 0.2f},
                               [ROLE_LAND] = {6, 0, .end = 0.5f},
                               [ROLE_PUNCH] = {7, 0.1f, .end = 1.1f}},
                     .hit_begin = 0.4f,
                     .hit_end = 0.6f};
    return (TestCharacter){.rig = rig, .input = {.dt = 1 / rate, .grounded = true}};
}

static inline void step(TestCharacter *character, int ticks) {
    const LayerSetup setup = {
        .rig = &character->rig, .scale = 0.5f, .walk_speed = 1.5f, .jog_speed = 4.5f, .run_speed = 8};
    for (int tick = 0; tick < ticks; tick++) {
        character->output = layers_step(&character->layers, &setup, &character->input, &character->control);
        character->input.jumped = character->input.action_pressed = false;
    }
}

static inline const char *name(const TestCharacter *character, keel_layer layer) {
    const char *text = layers_name(&character->layers, &character->rig, layer);
    return text ? text : "unset";
}
