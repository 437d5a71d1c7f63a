// What IK keeps on the device, for the skeletons and instances that use it.
#ifndef KERNELS_ANIMATION_IK_TABLES_H
#define KERNELS_ANIMATION_IK_TABLES_H

#include "kernels/animation/types.h"

#define LEG_COUNT 4
#define ARM_COUNT 2
#define LIMB_COUNT (LEG_COUNT + ARM_COUNT)
#define PROBES_PER_LIMB 2 // under the heel and the toe, or beside and ahead of the shoulder
#define BONES_PER_LIMB 3
#define TREAD_COUNT 12

// A point of a foot's skin that can be its lowest.
typedef struct Tread {
    uint32_t node;
    float point[3]; // in that node's own space
    float height;   // above the floor, when it is down
} Tread;

// Measured in a standing pose, in the model's units.
typedef struct Limb {
    uint32_t nodes[BONES_PER_LIMB]; // from the hip or shoulder down
    float length;                   // 0 if there is no such limb
    float bend[3];                  // where the knee or elbow points, in the first node's own space
    float side;                     // 1 on the left, or -1
    float soles[2][3];              // the heel and the toe, in the foot's own space
    Tread treads[TREAD_COUNT];
} Limb;

typedef struct LimbSet {
    Limb limbs[LIMB_COUNT]; // legs first
    float floor;            // the soles' height along the skeleton's up
    // A word a node, beside the parents: the limb's bone that carries it, counted through all limbs, or NO_INDEX.
    uint32_t first_carrier;
} LimbSet;

// A value that follows its target as a critically damped spring does.
typedef struct Spring {
    float value, speed;
} Spring;

// Heights are in metres above the floor that the placement implies, and vectors are in world space.
typedef struct Foot {
    float ground_height;
    Spring lag;                        // what is left of the jumps in that height
    Spring footing;                    // 1 while there is ground under it
    float sunk;                        // how far the clips put its sole below the floor
    float ground[3], ground_normal[3]; // the plane that gave it; the normal is zero if none did
    float tilt[3];                     // the sole's normal less the character's up
    Spring clearance;                  // that a swinging foot keeps
    float treads[TREAD_COUNT][3];      // as last animated
    float swing[3];                    // its velocity over the ground
    float lock[3];                     // from where it is animated to where it is held
    float lock_velocity[3], grip;
    float knee[3]; // from where that is animated to where it is shown
} Foot;

typedef struct Hand {
    Spring weight;
    float place[3], normal[3]; // on the wall: from the placement, along the character's axes
} Hand;

// An instance's state. All but its first two words start zeroed.
typedef struct Stance {
    uint32_t instance, limb_set;
    float position[3]; // of the last placement
    float drop;        // of the hips
    Foot feet[LEG_COUNT];
    Hand hands[ARM_COUNT];
} Stance;

#endif
