// A model in the viewer that is no character: a prop, a level or a machine. It is posed on the host, and stands in a
// studio.
#pragma once

#include "world/interpolation.h"

enum { STUDIO_WIDTH = 128, STUDIO_HEIGHT = 64 };

typedef struct ObjectView {
    const Model *model;
    Affine placement; // it stands the model on the floor, at a size that suits the camera's and the sun's defaults
    vec3s size;       // m, upright and at rest, as the file has it
    vec3s shown_size; // as it is placed, through all of its clips
    uint64_t triangle_count;
    Transform *locals;
    Affine *worlds;
    float *morph_weights;
    bool *hidden;
    uint32_t *tints;
    ModelVariant variant;
    SnapshotProp prop;
    SnapshotCharacter figure;
    SkyPicture studio;
    float studio_pixels[STUDIO_HEIGHT][STUDIO_WIDTH][3];
} ObjectView;

// Whether it has meshes, but no skin, and no legs that a clip could move.
bool model_is_object(const Model *model);

// The model must outlive it.
ObjectView *object_view_create(Model *model);
void object_view_destroy(ObjectView *object);
// A clip of -1 is the rest pose.
void object_view_pose(ObjectView *object, int32_t clip, float time);
// Adds the last pose and the studio's sky.
void object_view_add(const ObjectView *object, Snapshot *snapshot);
