// What makes a model a character: which clip plays in which state, which layer may drive which bone, and its fit.
#pragma once

#include "asset/model.h"

typedef enum RigRole {
    ROLE_IDLE,
    ROLE_WALK,
    ROLE_JOG,
    ROLE_RUN,
    ROLE_JUMP,
    ROLE_FALL,
    ROLE_LAND,
    ROLE_PUNCH,
    ROLE_COUNT
} RigRole;

// Lengths are in the model's own units.
typedef struct RigClip {
    int32_t clip;     // a near one stands in for a missing clip; -1 if nothing is near
    float start, end; // the part to play, in seconds; equal for a held pose
    float speed;      // gaits: the ground speed, a second, at which the feet do not slide; 0 if unknown
    float phase;      // gaits: where the left foot lands, from 0 to 1 of the part
} RigClip;

typedef struct Rig {
    RigClip roles[ROLE_COUNT];
    uint8_t *affinity;        // a node: the highest keel_layer that may drive it
    float *weight;            // a node: how far that layer overrides the one it falls back to, from 0 to 1
    bool *hidden;             // a mesh: spare weapons and the like
    float rotation[4];        // turns the model so that y is up and it faces +z
    float height;             // after that rotation
    float floor;              // the y of the soles, after that rotation
    int32_t neck, head;       // nodes, or -1
    int32_t fist;             // the node that a punch strikes with, or -1
    float fist_center[3];     // in that node's own space
    float fist_radius;        // in the model's space
    float hit_begin, hit_end; // when the punch strikes, in seconds of its clip
} Rig;

// Guesses from names, hierarchy and motion. Any model gives a rig; only a lack of memory fails.
bool rig_guess(const Model *model, Rig *rig);
void rig_free(Rig *rig);
