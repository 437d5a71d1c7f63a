// Random input for the state machines, with roughly plausible motion.
#pragma once

#include "animation/layers/layers.h"
#include "tests/support/testing.h"

#include <math.h>

// The punch, interact, and five custom actions, which the rig need not have.
enum { RANDOM_ACTIONS = 7 };

// At most one of these holds at a time; otherwise they would hide the plainer states.
static inline void randomise_surroundings(LayerInput *input, uint64_t *seed) {
    uint32_t pick = random_next(seed) % 64;
    input->crouching = pick / 8 == 0;
    input->swimming = pick / 8 == 1;
    input->drop = pick / 8 == 2 ? 6 : 0;
    input->sliding = pick / 4 == 6;
    input->stunned = pick / 4 == 7;
    input->get_up = pick == 32 ? GET_UP_FROM_FRONT : pick == 33 ? GET_UP_FROM_BACK : GET_UP_NONE;
}

// Directions jump, sweep and reverse.
static inline void randomise_facing(LayerInput *input, uint32_t interval, uint64_t *seed) {
    LayerFacing *facing = &input->facing;
    uint32_t pick = random_next(seed);
    facing->travel_angle = remainderf(facing->travel_angle + 4 * input->dt, 2 * (float)M_PI);
    switch (random_next(seed) % (8 * interval)) {
    case 0:
        facing->is_set = pick % 4;
        facing->aims = pick % 4 > 1;
        break;
    case 1:
    case 2:
        facing->travel_angle = pick % 2 ? random_between(seed, -3.2f, 3.2f) : facing->travel_angle + (float)M_PI;
        break;
    case 3:
        facing->aim_angle = random_between(seed, -3.2f, 3.2f);
        facing->aim_target[pick % 3] = random_between(seed, -3, 3);
        break;
    default:
        break;
    }
}

// Changes a control about every `interval` ticks. Speeds jump, as they do at walls and steps.
static inline void randomise_input(LayerInput *input, uint32_t interval, uint64_t *seed) {
    input->jumped = input->action_pressed = false;
    input->get_up = GET_UP_NONE;
    input->vertical_speed = input->grounded ? 0 : input->vertical_speed - 20 * input->dt;
    input->grounded |= input->vertical_speed < -5;
    input->drop = input->grounded ? 0 : input->drop;
    switch (random_next(seed) % (10 * interval)) {
    case 0:
        input->wants_to_move = !input->wants_to_move;
        break;
    case 1:
    case 2:
        input->ground_speed = fmaxf(random_between(seed, -2, 10), 0);
        break;
    case 3:
        input->jumped = input->grounded;
        input->vertical_speed = input->jumped ? 5 : input->vertical_speed;
        input->grounded = !input->grounded;
        break;
    case 4:
        input->action_pressed = input->action_held = !input->action_held;
        input->action = input->action_held ? random_next(seed) % RANDOM_ACTIONS : input->action;
        break;
    case 5:
        input->looking = !input->looking;
        break;
    case 6:
        input->look_target[random_next(seed) % 3] = random_between(seed, -3, 3);
        break;
    case 7:
    case 8:
        randomise_surroundings(input, seed);
        break;
    default:
        input->ground_speed += random_between(seed, 0, 0.05f);
        break;
    }
}
