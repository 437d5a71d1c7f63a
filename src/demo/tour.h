// A scripted visit to the demo scene, assets/scenes/demo.json.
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

// Steers the player of a freshly loaded demo and steps its world, calling `visit` at each shot.
bool tour_run(keel_world *world, TourVisitor *visit, void *user);
