// What the host and the mover tell each other. The host holds all that lasts: it sends last tick's state with each
// command, so the commands are also the start-of-tick picture, and a tick can be run again.
#pragma once

#include "kernels/physics/pose.h"

// The places in a record before these are for the bodies in its way.
enum { PUSH_LANDING = 6, PUSH_WEIGHT, MAX_PUSHES };
#define MAX_STRIKES 4
#define MAX_STRUCK 16

typedef struct MoverState {
    Pose ground_pose;  // of the body underfoot, when it was last stood on
    float position[3]; // between the feet
    float heading;
    float velocity[3]; // really achieved, with what the ground carried
    uint32_t grounded;
    float ground_normal[3];
    uint32_t ground_body;
    float ground_velocity[3];
    float ground_height; // where the capsule touches the ground, above the feet: more than 0 on an edge or a slope
    float fist[3];
    float root_offset; // the skeleton lags this far above the feet after a step
} MoverState;

typedef struct MoverSettings {
    float radius, height, step_height;
    float slope_cosine;
    float mass;
    uint32_t body; // the puppet that stands in for it in the solver
} MoverSettings;

// How the model sits on the mover.
typedef struct ModelFit {
    float rotation[4];
    float scale, lift;
    uint32_t fist_joint; // or NO_INDEX
    float fist_radius;
    float fist_center[3];
} ModelFit;

typedef struct MoverCommand {
    MoverState state;
    MoverSettings settings;
    ModelFit fit;
    float move[3];        // horizontal velocity, relative to the ground
    float vertical_speed; // the mean over this tick
    float gravity;        // m/s2, for its weight
    uint32_t leave_ground;
    uint32_t striking;
    uint32_t struck[MAX_STRUCK]; // the bodies that this punch has hit already, then zeros
} MoverCommand;

// An impulse that the host applies before the next tick's solver.
typedef struct Push {
    uint32_t body; // 0 for none
    float point[3], impulse[3];
} Push;

typedef struct MoverRecord {
    MoverState state;
    float recoil[3]; // the velocity that it lost by pushing
    uint32_t hit_ceiling;
    Push pushes[MAX_PUSHES];
    Push strikes[MAX_STRIKES];
} MoverRecord;
