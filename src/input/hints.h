// The line of help that says which key does what, worded from an input map.
#pragma once

#include "input/input_map.h"

enum { HINT_SIZE = 64 };

typedef struct Hint {
    char keys[HINT_SIZE];
    const char *meaning;
} Hint;

typedef struct HintScene {
    bool has_player, is_flat, is_swimming, uses_pad, can_rewind;
} HintScene;

// Gives their number. What is unbound on the device in use, or does nothing in the scene, is left out.
uint32_t hints_make(const InputMap *map, HintScene scene, Hint hints[MOST_BINDINGS]);
