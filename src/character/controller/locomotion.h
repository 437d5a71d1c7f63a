// From the controls and last tick's record to the velocity that a character wants: a pure function, in small steps.
// Vectors are in the character's own frame, where up is y.
#pragma once

#include "keel/character.h"
#include "kernels/character/types.h"

// It has no pointers or padding, so its bytes can be hashed and saved.
typedef struct Locomotion {
    float velocity[3];   // relative to what it rides; in the air, to what it left
    float inherited[3];  // the velocity of that, or of the water
    float drift[3];      // level momentum that steering has no hold on, from a slide or a knock
    float moving_time;   // s for which a direction has been held
    float braking;       // m/s2, fixed when the direction was let go
    float drop;          // m below the top of its arc
    float slide_time;    // s for which it has slid
    float slide_hold;    // s for which it still counts as sliding, since it skips along a slope
    uint32_t air_ticks;  // since it last stood; UINT32_MAX once a late jump no longer counts
    uint32_t jump_wait;  // ticks for which a press has waited, plus 1; 0 for none
    uint32_t jump_ticks; // since take-off, plus 1; 0 if it is not rising from a jump
    uint32_t air_jumps_used;
    uint32_t stun_ticks, drop_ticks; // that are left of a stun, and of passing through a one-way platform
    uint32_t is_riding, is_swimming;
    uint32_t carrier;
    uint32_t was_placed; // its last move was its first since it was added or teleported
} Locomotion;

#define LOCOMOTION_START ((Locomotion){.air_ticks = UINT32_MAX})

typedef struct LocomotionInput {
    float dt, gravity; // s, and m/s2 downwards
    float height;      // m, standing
    float move[3];
    float kick[3];   // m/s from outside impulses
    float jostle[3]; // m/s from other characters
    float flow[3];   // m/s, of the water that it is in
    keel_gait gait;
    bool jump_pressed, jump_held, crouch_held;
    bool is_flat; // the world has two dimensions
} LocomotionInput;

typedef struct LocomotionOutput {
    float velocity[3]; // the mean over the tick
    float heading;
    bool jumped, leaves_ground, drops_through;
    bool crouches, swims, slides, is_stunned;
} LocomotionOutput;

LocomotionOutput locomotion_step(Locomotion *locomotion, const keel_controller *settings, const LocomotionInput *input,
                                 const MoverState *mover, const MoverFacts *facts);
