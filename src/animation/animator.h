// Poses skeletons on the device: layered clips, fades, look-at, and world matrices.
#pragma once

#include "asset/rig.h"
#include "base/bytes.h"
#include "compute/buffer.h"
#include "kernels/animation/types.h"

typedef struct Animator Animator;

// The part of a model's clip that is baked. Slot times count from its start.
typedef struct ClipDef {
    int32_t clip;     // -1 for the rest pose
    float start, end; // seconds
    bool in_place;    // removes travel over the ground
} ClipDef;

// Nothing here is kept after the call that takes it.
typedef struct SkeletonDef {
    const Model *model;
    const uint8_t *affinity; // a node, as in Rig; NULL lets every layer drive every bone
    const float *weight;     // a node, as in Rig; NULL is all ones
    const ClipDef *clips;    // what slots index
    uint32_t clip_count;
    int32_t neck, head; // nodes that look-at turns, or -1
    float rotation[4];  // turns the model so that y is up and it faces +z; all zeros leave it as it is
} SkeletonDef;

// The device must outlive it.
Animator *animator_create(Device *device);
void animator_free(Animator *animator);

// These load, so they allocate and wait. Each returns an index that counts up from 0, or NO_INDEX on failure.
uint32_t animator_add_skeleton(Animator *animator, const SkeletonDef *def);
// A skeleton whose clips are indexed by RigRole, as layers_step expects.
uint32_t animator_add_rig(Animator *animator, const Model *model, const Rig *rig);
uint32_t animator_add_instance(Animator *animator, uint32_t skeleton);

// Queues a write of one control for each instance. They must stay as they are until the next blocking read.
void animator_write_controls(Animator *animator, const PoseControl *controls);
// Queues the kernels that advance every instance by dt seconds. `placements` holds one Placement an instance.
// If the first word of `halt` is not 0 when they run, they change nothing, so that the tick can be queued again.
void animator_enqueue(Animator *animator, const Buffer *halt, const Buffer *placements, float dt);

// World-space Affine matrices: for each instance, one a node in its model's order. The pointer never changes.
const Buffer *animator_joints(const Animator *animator);
uint32_t animator_first_joint(const Animator *animator, uint32_t instance);
uint32_t animator_joint_count(const Animator *animator);

// Running fades. They load only into the same build, lane width and instances; elsewhere poses start afresh.
void animator_save(const Animator *animator, ByteWriter *writer);
void animator_load(Animator *animator, ByteReader *reader);

// Poses one clip, or the rest pose for -1, without looping. Fills one model-space matrix a node.
bool animator_pose_clip(Device *device, const Model *model, int32_t clip, float time, Affine *worlds);

// Every slot unset, which is the rest pose.
PoseControl pose_control_unset(void);
