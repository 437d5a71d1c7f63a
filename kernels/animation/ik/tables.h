// IK's device tables: limb measurements for each skeleton, and state for each instance.
#ifndef KERNELS_ANIMATION_IK_TABLES_H
#define KERNELS_ANIMATION_IK_TABLES_H

#include "kernels/animation/types.h"

#define LEG_COUNT 4
#define ARM_COUNT 2
#define LIMB_COUNT (LEG_COUNT + ARM_COUNT)
#define PROBES_PER_LIMB 2 // under the heel and the toe, or beside and ahead of the shoulder
#define CONTACT_COUNT 12

enum { LIMB_UPPER, LIMB_LOWER, LIMB_END, BONES_PER_LIMB }; // thigh, shin and foot; or upper arm, forearm and hand
enum { SOLE_HEEL, SOLE_TOE };

// A point on a foot's skin that may be the one touching the ground.
typedef struct ContactPoint {
    uint32_t nodes[2];  // the two that it follows most
    float points[2][3]; // in each node's own space
    float mix;          // the second's weight
    float height;       // above the floor when the foot is planted
} ContactPoint;

// Measured in a standing pose, in the model's units.
typedef struct Limb {
    uint32_t nodes[BONES_PER_LIMB];
    float length;      // 0 if there is no such limb
    float bend[3];     // the pole vector: where the knee or elbow points, in the upper bone's space
    float side;        // 1 on the left, or -1
    float soles[2][3]; // the heel and the toe, in the foot's own space
    ContactPoint contacts[CONTACT_COUNT];
} Limb;

typedef struct LimbSet {
    Limb limbs[LIMB_COUNT]; // legs first
    float floor;            // the soles' height along the skeleton's up
    float size;             // see IkContext
    // In the parents table, one word per node: the limb bone that moves it, numbered across all limbs, or NO_INDEX.
    uint32_t first_limb_bone;
} LimbSet;

// The state of a critically damped spring.
typedef struct Spring {
    float value, speed;
} Spring;

// Heights are in metres above the placement's floor plane, and vectors are in world space.
typedef struct Foot {
    float ground_height;
    Spring height_offset;              // decays to 0, to smooth out jumps in ground_height
    Spring ground_weight;              // 1 while a probe finds ground
    float raise;                       // how far the foot is raised, because clips put its sole too low
    float ground[3], ground_normal[3]; // the ground plane; the normal is zero if none was found
    float tilt[3];                     // the sole's normal minus the character's up
    Spring clearance;                  // 1 while the foot swings and must clear the ground
    float contacts[CONTACT_COUNT][3];  // their animated positions on the last tick
    float swing[3];                    // the foot's velocity over the ground
    float lock[3];                     // from the animated position to the locked one
    float lock_velocity[3], lock_weight;
    float knee_offset[3]; // from the knee's animated position to its displayed one
    float miss[3];        // from the ankle's target to its displayed position
} Foot;

typedef struct Hand {
    Spring weight;
    float target[3], normal[3]; // on the wall, relative to the placement, in the character's axes
} Hand;

// An instance's IK state. Everything from `position` on starts zeroed.
typedef struct IkState {
    uint32_t instance, limb_set;
    float position[3]; // of the last placement
    float drop;        // how far the hips are lowered
    float was_ragdoll; // 1 or 0
    Foot feet[LEG_COUNT];
    Hand hands[ARM_COUNT];
} IkState;

#endif
