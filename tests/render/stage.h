// A snapshot that tests fill by hand.
#pragma once

#include "world/snapshot.h"

enum { STAGE_SHAPES = 64, STAGE_JOINTS = 2 };

// It points into itself, so it must stay where stage_start put it.
typedef struct Stage {
    Snapshot snapshot;
    SnapshotShape shapes[STAGE_SHAPES];
    Pose poses[STAGE_SHAPES];
    SnapshotCharacter character;
    Affine joints[STAGE_JOINTS];
} Stage;

static inline void stage_start(Stage *stage) {
    *stage = (Stage){.snapshot = {.player = -1,
                                  .shapes = stage->shapes,
                                  .poses = stage->poses,
                                  .characters = &stage->character,
                                  .joints = stage->joints}};
}

static inline Pose *stage_add(Stage *stage, SnapshotShape shape, keel_vec3 at) {
    shape.body = stage->snapshot.pose_count++;
    stage->shapes[stage->snapshot.shape_count++] = shape;
    stage->poses[shape.body] = (Pose){.position = {at.x, at.y, at.z}, .rotation = {0, 0, 0, 1}};
    return &stage->poses[shape.body];
}

static inline SnapshotShape cube(float side, uint32_t color) {
    return (SnapshotShape){.kind = DRAW_BOX, .color = color, .half_size = {side / 2, side / 2, side / 2}};
}

// Its top is at y = 0.
static inline void stage_add_floor(Stage *stage) {
    SnapshotShape floor = {.kind = DRAW_BOX, .body_type = KEEL_STATIC, .half_size = {100, 0.5f, 100}};
    stage_add(stage, floor, (keel_vec3){0, -0.5f, 0});
}

static inline Affine translation(float x, float y, float z) {
    return (Affine){{{1, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}}};
}

// The model may be NULL.
static inline void stage_add_player(Stage *stage, const Model *model, keel_vec3 feet) {
    stage->character = (SnapshotCharacter){.model = model, .height = 1.8f, .state = {.position = feet}};
    stage->joints[0] = stage->joints[1] = translation(0, 0, 0);
    stage->snapshot.player = 0;
    stage->snapshot.character_count = 1;
    stage->snapshot.joint_count = STAGE_JOINTS;
}
