// A restless player, and a body that roughly obeys.
#pragma once

#include "animation/layers.h"
#include "tests/support/testing.h"

#include <math.h>

// Changes a control about every `patience` ticks. Speeds jump, as they do at walls and steps.
static inline void improvise_facts(LayerFacts *facts, uint32_t patience, uint64_t *seed) {
    facts->jumped = facts->action_pressed = false;
    facts->vertical_speed = facts->grounded ? 0 : facts->vertical_speed - 20 * facts->dt;
    facts->grounded |= facts->vertical_speed < -5;
    switch (random_next(seed) % (8 * patience)) {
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
        break;
    case 5:
        facts->looking = !facts->looking;
        break;
    case 6:
        facts->look_target[random_next(seed) % 3] = random_between(seed, -3, 3);
        break;
    default:
        facts->ground_speed += random_between(seed, 0, 0.05f);
        break;
    }
}
