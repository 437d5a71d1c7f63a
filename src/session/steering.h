// An input that owns its action's name, so that it can be queued and stored.
#pragma once

#include "keel/character.h"

#include <stdio.h>

enum { ACTION_NAME_SIZE = 64 };

typedef struct Steering {
    keel_input input; // without its action
    char action[ACTION_NAME_SIZE];
} Steering;

static inline Steering steering_from(const keel_input *input) {
    Steering steering = {.input = *input};
    steering.input.action = NULL;
    snprintf(steering.action, sizeof steering.action, "%s", input->action ? input->action : "");
    return steering;
}

// It points into the steering.
static inline keel_input steering_input(const Steering *steering) {
    keel_input input = steering->input;
    input.action = steering->action[0] ? steering->action : NULL;
    return input;
}
