// Poses skeletons on the device: layered clips, fades, look-at, and world matrices. See also ik.h and ragdoll.h.
#pragma once

#include "animation/root_path.h"
#include "asset/rig/rig.h"
#include "base/bytes.h"
#include "compute/buffer.h"
#include "kernels/animation/types.h"

typedef struct Animator Animator;

// The part of a model's clip that is baked. Slot times count from its start.
typedef struct ClipDef {
    int32_t clip;     // -1 for the rest pose
    float start, end; // seconds
    bool in_place;    // for a cycle: removes steady travel over the ground, and leaves the sway
    bool anchored;    // for any other clip: removes the root's way over the ground, if it ends far from its start
    bool root_motion; // takes the root's way and turn out of the clip, into its RootPath
    bool additive;    // keeps only the difference from its first frame, which a slot adds to the resolved pose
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
    int32_t root;       // the node that has root motion; if it does not travel, the first node that does

    // For IK, as in Rig. Limbs are measured in the first frame of the first clip, which should stand on the floor.
    const RigChain *legs, *arms;
    uint32_t leg_count, arm_count;
    float floor;
    const bool *hidden; // a mesh; or NULL
} SkeletonDef;

// The device must outlive it.
Animator *animator_create(Device *device);
void animator_free(Animator *animator);

// These load, so they allocate and wait. Each returns an index that counts up from 0, or NO_INDEX on failure.
uint32_t animator_add_skeleton(Animator *animator, const SkeletonDef *def);
// A skeleton whose clips are its roles and then its own actions, as layers_step expects.
uint32_t animator_add_rig(Animator *animator, const Model *model, const Rig *rig);
// The index with which any slot of the skeleton's instances plays this part of its model. It is baked only the first
// time.
uint32_t animator_add_clip(Animator *animator, uint32_t skeleton, const Model *model, const ClipDef *def);
// It is a removed instance of the same skeleton, restarted, if there is one.
uint32_t animator_add_instance(Animator *animator, uint32_t skeleton);

// Forgets every fade and turn, so that the next pose is exactly what its control asks for.
void animator_restart_instance(Animator *animator, uint32_t instance);
// The kernels skip it and leave its joints as they are. It still has its place among the controls and placements.
void animator_remove_instance(Animator *animator, uint32_t instance);
// Removed ones included.
// For LayerFacts. The pointer lasts as long as the animator.
const RootPaths *animator_root_paths(const Animator *animator, uint32_t skeleton);

// Queues a write of one control for each instance. They must stay as they are until the next blocking read.
void animator_write_controls(Animator *animator, const PoseControl *controls);
// Queues the kernels that advance every instance by dt seconds. `placements` holds one Placement an instance.
// If the first word of `halt` is not 0 when they run, they change nothing, so that the tick can be queued again.
void animator_enqueue(Animator *animator, const Buffer *halt, const Buffer *placements, float dt);
// The same in two halves. Between them go the kernels that answer IK's probes and dictate ragdolls' bones, which must
// not set `halt`. After the first, the joints are as the clips and look-at alone pose them.
void animator_enqueue_pose(Animator *animator, const Buffer *halt, const Buffer *placements, float dt);
void animator_enqueue_finish(Animator *animator, const Buffer *halt, const Buffer *placements, float dt);

// World-space Affine matrices: for each instance, one a node in its model's order. The pointer never changes.
const Buffer *animator_joints(const Animator *animator);
uint32_t animator_first_joint(const Animator *animator, uint32_t instance);
uint32_t animator_joint_count(const Animator *animator);
// The device memory that grows with the number of instances, spare room included.
size_t animator_instance_bytes(const Animator *animator);

// Running fades, IK and ragdolls. They load only into the same build, lane width, clips and instances; elsewhere poses
// start afresh.
void animator_save(const Animator *animator, ByteWriter *writer);
void animator_load(Animator *animator, ByteReader *reader);
bool animator_was_loaded(const Animator *animator);

// Poses one clip, or the rest pose for -1, without looping. Fills one model-space matrix a node.
bool animator_pose_clip(Device *device, const Model *model, int32_t clip, float time, Affine *worlds);

// Every slot unset, which is the rest pose.
static inline LayerSlot layer_slot_unset(void) {
    return (LayerSlot){.clips = {{.index = NO_INDEX}, {.index = NO_INDEX}}, .weight = 1};
}

static inline PoseControl pose_control_unset(void) {
    const LayerSlot unset = layer_slot_unset();
    return (PoseControl){.slots = {unset, unset, unset, unset}};
}
