// A snapshot that tests fill by hand.
#pragma once

#include "world/snapshot.h"

enum { FAKE_SHAPES = 64, FAKE_BONES = 2 };

// It points into itself, so it must not move after fake_snapshot_init.
typedef struct FakeSnapshot {
    Snapshot snapshot;
    SnapshotShape shapes[FAKE_SHAPES];
    Pose poses[FAKE_SHAPES];
    SnapshotCharacter character;
    Affine joints[FAKE_BONES];
} FakeSnapshot;

static inline void fake_snapshot_init(FakeSnapshot *scene) {
    *scene = (FakeSnapshot){.snapshot = {.player = -1,
                                         .shapes = scene->shapes,
                                         .poses = scene->poses,
                                         .characters = &scene->character,
                                         .bones = scene->joints}};
}

static inline Pose *fake_add_shape(FakeSnapshot *scene, SnapshotShape shape, keel_vec3 at) {
    shape.body = scene->snapshot.pose_count++;
    scene->shapes[scene->snapshot.shape_count++] = shape;
    scene->poses[shape.body] = (Pose){.position = {at.x, at.y, at.z}, .rotation = {0, 0, 0, 1}};
    return &scene->poses[shape.body];
}

static inline SnapshotShape cube(float side, uint32_t color) {
    return (SnapshotShape){.kind = DRAW_BOX, .color = color, .half_size = {side / 2, side / 2, side / 2}};
}

// Its top is at y = 0.
static inline void fake_add_floor(FakeSnapshot *scene) {
    SnapshotShape floor = {.kind = DRAW_BOX, .body_type = KEEL_STATIC, .half_size = {100, 0.5f, 100}};
    fake_add_shape(scene, floor, (keel_vec3){0, -0.5f, 0});
}

static inline Affine translation(float x, float y, float z) {
    return (Affine){{{1, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}}};
}

// The model may be NULL.
static inline void fake_add_player(FakeSnapshot *scene, const Model *model, keel_vec3 feet) {
    scene->character = (SnapshotCharacter){.model = model, .height = 1.8f, .state = {.position = feet}};
    scene->joints[0] = scene->joints[1] = translation(0, 0, 0);
    scene->snapshot.player = 0;
    scene->snapshot.character_count = 1;
    scene->snapshot.bone_count = FAKE_BONES;
}
