// Hulls on bones. Each has a frame at its centre of mass, whose axes are the character's own when it stands idle.
// Matrices are the rows of an Affine, and vectors are in the world.
#pragma once

#include "kernels/character/types.h"

#define MAX_HULLS 24
#define MAX_NUDGES 4

// Shared by all characters of one model and size.
typedef struct BoneHull {
    float into_node[12]; // from its frame to its node's space
    float principal[4];  // its body's axes, in its frame
    float half_size[3];
    uint32_t first_row; // in the physics' geometry
    uint32_t node;
    float mass_share;
    float depth; // in two dimensions, how far in front of the plane it stands
} BoneHull;

typedef struct HullTrack {
    float position[3], rotation[4], velocity[3], spin[3];
    float node_in_frame[12]; // as it was when the character went limp
} HullTrack;

// What the device keeps of a character.
typedef struct HullMemory {
    HullTrack tracks[MAX_HULLS];
    float lag[3];        // from a ragdoll's hips to its position
    uint32_t has_fallen; // if not, a ragdoll's nodes sit on their bodies as they do when it stands
} HullMemory;

// The first hull is the hips'.
typedef struct HullCommand {
    uint32_t place; // of the character
    uint32_t first_hull, hull_count;
    uint32_t first_joint, first_dictated;
    uint32_t has_past; // its tracks are from the last tick
    uint32_t strikers; // the hulls that a blow is made with, a bit each
    float hip_height;
    float front[3];             // the way that it faces, in the hulls' frames
    uint32_t bodies[MAX_HULLS]; // zeros unless it is a ragdoll
} HullCommand;

// A character that is going limp.
typedef struct Collapse {
    HullCommand order;
    float position[3];
    float velocity[3];          // for its limbs, if it has no past
    uint32_t joints[MAX_HULLS]; // that each limb hangs by
} Collapse;

enum { LIES_UPRIGHT, LIES_FACE_DOWN, LIES_FACE_UP, LIES_ON_NOTHING };

// Where a ragdoll would get up.
typedef struct Lying {
    float position[3];
    float heading;
    uint32_t posture;
} Lying;

typedef struct HullRecord {
    Push nudges[MAX_NUDGES];
    Lying lying;
} HullRecord;
