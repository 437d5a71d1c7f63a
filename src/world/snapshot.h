// What one tick looks like: all that the renderer may read.
#pragma once

#include "asset/model.h"
#include "keel/keel.h"
#include "kernels/physics/pose.h"

typedef enum SnapshotShapeKind { DRAW_NOTHING, DRAW_BOX, DRAW_SPHERE, DRAW_CAPSULE } SnapshotShapeKind;

// A box of `half_size`, grown by `radius`. So a sphere's half size is 0, and a capsule has only its y.
typedef struct SnapshotShape {
    SnapshotShapeKind kind;
    keel_body_type body_type;
    uint32_t body;   // into the poses
    uint32_t serial; // differs when a place is reused, so that the two are not interpolated
    uint32_t color;  // sRGB as 0xRRGGBBAA; 0 leaves it to the renderer
    float half_size[3];
    float radius;
} SnapshotShape;

typedef struct SnapshotCharacter {
    const Model *model;   // lives as long as the world
    const bool *hidden;   // a mesh
    uint32_t first_joint; // into the joints, which hold one matrix for each of the model's nodes
    float height;         // m
    keel_character_state state;
} SnapshotCharacter;

typedef struct Snapshot {
    uint64_t tick;
    double time;    // simulated seconds
    int32_t player; // into the characters, or -1
    uint32_t shape_count, pose_count, character_count, joint_count;
    const SnapshotShape *shapes;
    const Pose *poses;
    const SnapshotCharacter *characters;
    const Affine *joints; // in world space
} Snapshot;
