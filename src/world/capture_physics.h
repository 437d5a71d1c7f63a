// The physics system's part of a snapshot: shapes, poses, joints, and the debug view's contacts.
#pragma once

#include "physics/physics.h"
#include "world/shared_surfaces.h"
#include "world/system.h"

typedef ARRAY(SnapshotShape) ShapeList;

typedef struct PoseRun {
    uint32_t first, end;
} PoseRun;

// Starts zeroed.
typedef struct PhysicsCapture {
    uint64_t shape_revision, body_serial; // when the shapes were last copied
    uint64_t still_revision;
    ARRAY(const StillGroup *) still; // it holds each
    ARRAY(PoseRun) runs;             // the bodies whose poses are read from the device
    ShapeList shapes;
    SurfaceList surfaces; // those that its shapes point to
    ARRAY(Pose) poses;
    ARRAY(uint32_t) serials;
    ARRAY(bool) hidden_joints;
    ARRAY(Joint) joints;
    ARRAY(BodyNode) graph;
    ARRAY(Pair) pairs;
    ARRAY(Manifold) manifolds;
} PhysicsCapture;

uint32_t capture_body_serial(const Physics *physics, uint32_t body);
// Appends a body's shapes, and holds their surfaces.
bool capture_body_shapes(keel_world *world, uint32_t body, ShapeList *shapes, SurfaceList *surfaces);

// The hooks of the physics row. `memory` is a PhysicsCapture.
bool physics_capture(keel_world *world, Capture *capture, void *memory);
void physics_capture_free(void *memory);
