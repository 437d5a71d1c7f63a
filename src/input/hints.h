// Builds the on-screen help line, which says which key does what, from an input map.
#pragma once

#include "input/input_map.h"

enum { HINT_SIZE = 64 };

typedef struct Hint {
    char keys[HINT_SIZE];
    const char *meaning;
} Hint;

typedef struct HintScene {
    bool has_player, is_flat, is_swimming, uses_pad, can_rewind, has_placed_camera;
} HintScene;

// Returns the number of hints. It omits controls that are unbound on the device in use, or do nothing in the scene.
uint32_t hints_make(const InputMap *map, HintScene scene, Hint hints[MAX_INPUT_BINDINGS]);
