// The physics system's part of a snapshot: shapes, poses, joints, and the debug view's contacts.
#pragma once

#include "world/shared_surfaces.h"
#include "world/system.h"

// Starts zeroed.
typedef struct PhysicsCapture {
    uint64_t shape_revision; // when the shapes were last copied
    ARRAY(SnapshotShape) shapes;
    SurfaceList surfaces; // those that its shapes point to
    ARRAY(Pose) poses;
    ARRAY(uint32_t) serials;
    ARRAY(bool) limbs;
    ARRAY(Joint) joints;
    ARRAY(BodyNode) graph;
    ARRAY(Pair) pairs;
    ARRAY(Manifold) manifolds;
} PhysicsCapture;

// The hooks of the physics row. `memory` is a PhysicsCapture.
bool physics_capture(keel_world *world, Capture *capture, void *memory);
void physics_capture_free(void *memory);
