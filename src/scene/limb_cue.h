// What an entry of a character's "input" does once: it powers its ragdoll, turns a bone, or pushes it.
#pragma once

#include "keel/figure.h"

// Those of one entry run in this order.
typedef enum LimbCueKind { CUE_POWER, CUE_TURN, CUE_PUSH, CUE_KINDS } LimbCueKind;

typedef struct LimbCue {
    LimbCueKind kind;
    uint32_t releases;
    const char *bone;  // or NULL
    const char *place; // as "FILE:LINE: KEYS"; NULL if the entry has no such cue
    union {
        keel_ragdoll_power power;
        keel_turn turn;
        keel_vec3 impulse;
    };
} LimbCue;
