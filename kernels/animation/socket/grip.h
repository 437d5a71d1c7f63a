// A second hand's hold on something that rides on a bone. The host writes every row on every tick.
#ifndef KERNELS_ANIMATION_SOCKET_GRIP_H
#define KERNELS_ANIMATION_SOCKET_GRIP_H

#include "kernels/compute/shared.h"

#define MAX_GRIPS 4

typedef struct Grip {
    uint32_t node;      // that the held thing rides on
    float point[3];     // metres from that node's origin, along the axes of its matrix_rotation
    float forward[3];   // the way that the thing points, likewise
    uint32_t arm;       // that reaches for the point: 0 or 1
    uint32_t is_shared; // the other arm holds the thing, and can bring it nearer
    float aiming;       // from 0 to 1: how far aiming or a blow decides the way that it points
    float weight;
} Grip;

// What grips add to the shoulder, elbow and wrist of each arm: quaternions, each in its bone's own frame.
typedef struct ArmTurns {
    float turns[2][3][4];
    float lags[2][3][3];  // how far each is behind the solved turn, as an MRP
    float steps[2][3][3]; // and how each changed in its tick
} ArmTurns;

// One instance's grips, which are applied in order. It has several while its hand moves from one to another.
typedef struct Gripper {
    uint32_t instance, limb_set;
    float palms[2][3]; // in each hand's own space
    float trunk_depth; // before the shoulders, in arm's lengths
    ArmTurns last;     // on the last tick
    float most_turn;   // radians by which each may differ from that
    float most_gain;   // and by which its step may differ from its last
    float kept_lag;    // the share of a lag that outlasts a tick, so that catching up ends smoothly
    uint32_t count;
    Grip grips[MAX_GRIPS];
} Gripper;

#endif
