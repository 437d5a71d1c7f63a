// A scripted play-through of the 3D level, to its goal.
#pragma once

#include "keel/keel.h"

// A moment worth a picture, and where to take it from.
typedef struct TourShot {
    const char *name; // fit for a file name
    const char *caption;
    keel_vec3 offset; // m from the player's feet to the middle of the picture
    float yaw, pitch; // degrees: the camera's heading, and how far it looks down
    float distance;   // m
} TourShot;

// Returns false to end the tour as a failure.
typedef bool TourVisitor(keel_world *world, const TourShot *shot, void *user);

typedef struct TourOutcome {
    uint32_t rescues; // how often the player was stuck, and had to be put where it was going
    bool has_won;
} TourOutcome;

// Steers the player of a session of the level "demo" that has just started, calling `visit` at each shot.
bool tour_run(keel_session *session, TourVisitor *visit, void *user, TourOutcome *outcome);
