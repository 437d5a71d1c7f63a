// The sorted table of the turns that bones hold. bone_turns.h has the calls that use it.
#pragma once

#include "animation/secondary.h"
#include "keel/figure.h"

enum { TURN_WEIGHT = 4, TURN_VALUES }; // a quaternion, and then a weight

// Part of the save format: add fields only at the end.
typedef struct TurnEasing {
    uint32_t kind;    // see BoneTurn
    uint32_t is_held; // it is the bone's latest turn, and has not been released
    keel_quat rotation;
    float weight, blend_time; // these three are as the program gave them
    float value[TURN_VALUES], rate[TURN_VALUES];
    float left; // seconds
} TurnEasing;

typedef struct HeldTurn {
    uint32_t instance, node;
    TurnEasing easing;
    Affine rest;
} HeldTurn;

// Starts zeroed. A bone has a row for each kind of turn that it has not yet eased out of.
typedef struct BoneTurns {
    ARRAY(HeldTurn) held; // by instance and node, with those that replace first
    ARRAY(BoneTurn) sent;
} BoneTurns;

// NULL if there is none.
HeldTurn *turn_table_find(const BoneTurns *turns, uint32_t instance, uint32_t node, uint32_t kind);
// For a turn that is not in the table. NULL on failure.
HeldTurn *turn_table_insert(BoneTurns *turns, const HeldTurn *turn);
void turn_table_drop(BoneTurns *turns, uint32_t instance);
