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
    StoredInput stored = {.input = *input};
    stored.input.action = NULL;
    snprintf(stored.action, sizeof stored.action, "%s", input->action ? input->action : "");
    return stored;
}

// The result's action points into `stored`.
static inline keel_input stored_input_get(const StoredInput *stored) {
    keel_input input = stored->input;
    input.action = stored->action[0] ? stored->action : NULL;
    return input;
}
