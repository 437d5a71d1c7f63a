// An input that owns its action's name, so that it can be queued and stored.
#pragma once

#include "keel/character.h"

#include <stdio.h>

enum { ACTION_NAME_SIZE = 64 };

typedef struct StoredInput {
    keel_input input; // without its action
    char action[ACTION_NAME_SIZE];
} StoredInput;

static inline StoredInput stored_input_from(const keel_input *input) {
    StoredInput steering = {.input = *input};
    steering.input.action = NULL;
    snprintf(steering.action, sizeof steering.action, "%s", input->action ? input->action : "");
    return steering;
}

// It points into the steering.
static inline keel_input stored_input_get(const StoredInput *steering) {
    keel_input input = steering->input;
    input.action = steering->action[0] ? steering->action : NULL;
    return input;
}
