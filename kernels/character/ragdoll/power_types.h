// The motors of a powered ragdoll. Vectors are in world space.
#pragma once

#include "kernels/character/ragdoll/hull_types.h"

// In one tick a joint's error in speed becomes `keep` times itself, less `pull` times its error in angle.
typedef struct LimbMotor {
    uint32_t body, joint; // the hips have no joint, and nor need a limp ragdoll's limbs
    uint32_t parent;
    uint32_t is_held; // it was not chosen, and is part of the firm base for those that were
    float keep, pull;
    float hold;  // the share of its weight, and of its animated motion, that the motor supplies
    float shown; // the share of its error that its bone takes
} LimbMotor;

enum {
    POWER_UPRIGHT,   // the character is in control, and its hips are pulled to their animated place
    POWER_LIMP,      // only the joints have motors, and the bones are already posed from the limbs
    POWER_GOES_LIMP, // the same, with no history
    POWER_LOST       // the limbs no longer count, and the bones fade out of their last errors
};

typedef struct PowerCommand {
    uint32_t slot, mode;
    uint32_t first_hull, hull_count;
    uint32_t first_bone, node_count, first_node_limb;
    float max_error; // metres: a limb that is held back this far is snagged
    LimbMotor motors[MAX_HULLS];
} PowerCommand;

// Where the animation put a limb on the last tick. The solver runs before the pose, so that is where the limb belongs.
typedef struct LimbTarget {
    float position[3], rotation[4];
    float velocity[3], spin[3];               // that took it there from the target before
    float body_position[3], body_rotation[4]; // where the limb really was then
    float error[3];                           // of the limb's rotation, beyond what its parent shows, as an MRP
    float hold;                               // follows the motor's, so that a new strength does not jolt the bone
} LimbTarget;

typedef struct PowerHistory {
    LimbTarget targets[MAX_HULLS];
    float hips_error[3];
} PowerHistory;
