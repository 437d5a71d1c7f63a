// From the controls and last tick's record to the velocity that a character wants: a pure function, in small steps.
#pragma once

#include "keel/character.h"
#include "kernels/character/types.h"

typedef struct LocomotionSettings {
    float speeds[3];                                     // m/s, by keel_gait
    float ground_accelerations[2], air_accelerations[2]; // m/s2, at first and after the ramp
    float ramp_time, stop_time;                          // s
    float jump_height, run_jump_height;                  // m
    float coyote_time, jump_buffer;                      // s
    uint32_t air_jumps;
    float rising_gravity, held_gravity; // factors
    float held_from, held_until;        // s after take-off
    float air_drag;                     // a metre
    float turn_rate;                    // rad/s
} LocomotionSettings;

LocomotionSettings locomotion_settings(const keel_character_def *def);

// It has no pointers or padding, so its bytes can be hashed and saved.
typedef struct Locomotion {
    float velocity[3];   // relative to the ground; in the air, to the ground that it left
    float inherited[3];  // that ground's velocity
    float moving_time;   // s for which a direction has been held
    float braking;       // m/s2, fixed when the direction was let go
    uint32_t air_ticks;  // since it last stood; UINT32_MAX once a late jump no longer counts
    uint32_t jump_wait;  // ticks for which a press has waited, plus 1; 0 for none
    uint32_t jump_ticks; // since take-off, plus 1; 0 if it is not rising from a jump
    uint32_t air_jumps_used;
} Locomotion;

#define LOCOMOTION_START ((Locomotion){.air_ticks = UINT32_MAX})

typedef struct LocomotionInput {
    float dt, gravity; // s, and m/s2 downwards
    float move[2];     // along x and z
    keel_gait gait;
    bool jump_pressed, jump_held;
} LocomotionInput;

typedef struct LocomotionOutput {
    float move[3];
    float vertical_speed; // the mean over the tick
    float heading;
    bool jumped;
} LocomotionOutput;

LocomotionOutput locomotion_step(Locomotion *locomotion, const LocomotionSettings *settings,
                                 const LocomotionInput *input, const MoverRecord *record);
