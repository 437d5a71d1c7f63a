// A restless player, and a body that roughly obeys.
#pragma once

#include "animation/layers.h"
#include "tests/support/testing.h"

#include <math.h>

// The punch, interact, and five of a rig's own, which it need not have.
enum { IMPROVISED_ACTIONS = 7 };

// At most one of these is so at a time, or they would hide the plainer states.
static inline void improvise_surroundings(LayerFacts *facts, uint64_t *seed) {
    uint32_t pick = random_next(seed) % 64;
    facts->crouching = pick / 8 == 0;
    facts->swimming = pick / 8 == 1;
    facts->drop = pick / 8 == 2 ? 6 : 0;
    facts->sliding = pick / 4 == 6;
    facts->stunned = pick / 4 == 7;
    facts->get_up = pick == 32 ? GET_UP_FROM_FRONT : pick == 33 ? GET_UP_FROM_BACK : GET_UP_NONE;
}

// Changes a control about every `patience` ticks. Speeds jump, as they do at walls and steps.
static inline void improvise_facts(LayerFacts *facts, uint32_t patience, uint64_t *seed) {
    facts->jumped = facts->action_pressed = false;
    facts->get_up = GET_UP_NONE;
    facts->vertical_speed = facts->grounded ? 0 : facts->vertical_speed - 20 * facts->dt;
    facts->grounded |= facts->vertical_speed < -5;
    facts->drop = facts->grounded ? 0 : facts->drop;
    switch (random_next(seed) % (10 * patience)) {
    case 0:
        facts->wants_to_move = !facts->wants_to_move;
        break;
    case 1:
    case 2:
        facts->ground_speed = fmaxf(random_between(seed, -2, 10), 0);
        break;
    case 3:
        facts->jumped = facts->grounded;
        facts->vertical_speed = facts->jumped ? 5 : facts->vertical_speed;
        facts->grounded = !facts->grounded;
        break;
    case 4:
        facts->action_pressed = facts->action_held = !facts->action_held;
        facts->action = facts->action_held ? random_next(seed) % IMPROVISED_ACTIONS : facts->action;
        break;
    case 5:
        facts->looking = !facts->looking;
        break;
    case 6:
        facts->look_target[random_next(seed) % 3] = random_between(seed, -3, 3);
        break;
    case 7:
    case 8:
        improvise_surroundings(facts, seed);
        break;
    default:
        facts->ground_speed += random_between(seed, 0, 0.05f);
        break;
    }
}
