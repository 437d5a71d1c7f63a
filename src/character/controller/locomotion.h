// Locomotion: a pure function from the controls and the last move's feedback to the character's desired velocity.
// Vectors are in the character's local frame, where y is up.
#pragma once

#include "keel/character.h"
#include "kernels/character/types.h"

// It has no pointers or padding, so its bytes can be hashed and saved.
typedef struct Locomotion {
    float velocity[3];          // relative to its platform; in the air, to the one that it left
    float inherited[3];         // the velocity of that platform, or of the water
    float drift[3];             // horizontal velocity from a slide or knock-back, which steering cannot change
    float moving_time;          // s for which a direction has been held
    float braking;              // m/s2, set when the direction was released
    float drop;                 // m fallen since the apex
    float slide_time;           // s for which it has slid
    float slide_hold;           // s of grace, since a slide loses contact with the slope now and then
    uint32_t air_ticks;         // since it was grounded, for coyote time; UINT32_MAX once that is spent
    uint32_t jump_buffer_ticks; // the age of a buffered press, plus 1; 0 for none
    uint32_t jump_ticks;        // since take-off, plus 1; 0 if it is not rising from a jump
    uint32_t air_jumps_used;
    uint32_t stun_ticks, drop_ticks; // left of a stun, and of dropping through a one-way platform
    uint32_t is_riding, is_swimming;
    uint32_t carrier;
    uint32_t was_placed;   // its last move was its first since it was added or teleported
    uint32_t turns_to_aim; // it stands, and is turning to a target that was out of reach
} Locomotion;

#define LOCOMOTION_START ((Locomotion){.air_ticks = UINT32_MAX})

typedef struct LocomotionInput {
    float dt, gravity; // s, and m/s2 downwards
    float height;      // m, standing
    float move[3];
    float face[3];   // or zero
    float aim[3];    // m from the feet to the target
    float kick[3];   // m/s from outside impulses
    float jostle[3]; // m/s from other characters
    float flow[3];   // m/s: the water's current
    float slowing;   // the fraction of its speed that an action's lock takes away
    keel_gait gait;
    bool jump_pressed, jump_held, crouch_held;
    bool is_2d, is_aiming;
} LocomotionInput;

typedef struct LocomotionOutput {
    float velocity[3]; // the mean over the tick
    float heading;
    bool jumped, leaves_ground, drops_through;
    bool crouches, swims, slides, is_stunned;
} LocomotionOutput;

LocomotionOutput locomotion_step(Locomotion *locomotion, const keel_controller *settings, const LocomotionInput *input,
                                 const MoverState *mover, const MoverFeedback *feedback);
