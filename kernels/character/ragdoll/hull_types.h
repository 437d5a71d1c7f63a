// Convex hulls on bones: hitboxes while a character is animated, and the shapes of its limbs when it is a ragdoll. A
// hull's frame is at its centre of mass, with the axes that the character has in its idle pose.
// Matrices are the rows of an Affine, and vectors are in world space.
#pragma once

#include "kernels/character/types.h"

#define MAX_HULLS 24
#define MAX_NUDGES 4
#define HIPS_HULL 0

// Shared by all characters of one model and size.
typedef struct BoneHull {
    float hull_to_node[12];
    float principal_axes[4]; // of inertia: the rotation of its rigid body, in the hull's frame
    float half_size[3];
    uint32_t first_row; // in the physics' geometry
    uint32_t node;
    float mass_share;
    float depth; // in 2D, its distance in front of the plane
} BoneHull;

typedef struct HullMotion {
    float position[3], rotation[4], velocity[3], spin[3];
    float node_to_hull[12]; // as it was when the character went limp
} HullMotion;

// The state of one character's hulls that stays on the device between ticks.
typedef struct HullHistory {
    HullMotion motions[MAX_HULLS];
    float lag[3];        // the smoothed offset from a ragdoll's hips to the character's position
    uint32_t has_fallen; // node_to_hull is valid; otherwise the idle pose's offsets are used
} HullHistory;

// One character's hulls in one tick.
typedef struct HullCommand {
    uint32_t slot; // of the character
    uint32_t first_hull, hull_count;
    uint32_t first_bone, first_dictated;
    uint32_t has_history;    // its HullMotions are from the last tick
    uint32_t striking_hulls; // a bit mask
    float hip_height;
    float front[3];             // the character's forward direction, in the hulls' frames
    uint32_t bodies[MAX_HULLS]; // zeros unless it is a ragdoll
} HullCommand;

// The initial state of a character that is becoming a ragdoll.
typedef struct RagdollStart {
    HullCommand hull_command;
    float position[3];
    float velocity[3];          // of the character, which each limb starts with
    uint32_t joints[MAX_HULLS]; // from each limb to its parent
} RagdollStart;

enum { POSTURE_UPRIGHT, POSTURE_FACE_DOWN, POSTURE_FACE_UP, POSTURE_AIRBORNE };

// Where and how a ragdoll would get up.
typedef struct GetUpPose {
    float position[3];
    float heading;
    uint32_t posture;
} GetUpPose;

typedef struct HullRecord {
    Push nudges[MAX_NUDGES];
    GetUpPose get_up_pose;
} HullRecord;
