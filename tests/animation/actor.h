// The state machines on a made-up rig, with no device.
#pragma once

#include "animation/layers.h"

typedef struct Actor {
    Rig rig;
    Layers layers;
    LayerFacts facts;
    PoseControl control;
    LayerOutput output; // of the last tick
} Actor;

// The model is in half-metre units.
static inline Actor make_actor(float rate) {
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
    return (Actor){.rig = rig, .facts = {.dt = 1 / rate, .grounded = true}};
}

static inline void step(Actor *actor, int ticks) {
    const LayerSetup setup = {.rig = &actor->rig, .scale = 0.5f, .walk_speed = 1.5f, .jog_speed = 4.5f, .run_speed = 8};
    for (int tick = 0; tick < ticks; tick++) {
        actor->output = layers_step(&actor->layers, &setup, &actor->facts, &actor->control);
        actor->facts.jumped = actor->facts.action_pressed = false;
    }
}

static inline const char *name(const Actor *actor, keel_layer layer) {
    const char *text = layers_name(&actor->layers, &actor->rig, layer);
    return text ? text : "unset";
}
