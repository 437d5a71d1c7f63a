// The physics system's part of a snapshot: shapes, poses, joints, and the debug view's contacts.
#pragma once

#include "world/system.h"

// A snapshot owns its surfaces, because a restore may free the world's while the snapshot is being drawn.
typedef struct SurfaceCopy {
    uint64_t key;
    Surface *surface; // one allocation, with its vertices and indices
} SurfaceCopy;

// Starts zeroed.
typedef struct PhysicsCapture {
    uint64_t shape_revision; // when the shapes were last copied
    ARRAY(SnapshotShape) shapes;
    ARRAY(SurfaceCopy) surfaces; // sorted by key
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
