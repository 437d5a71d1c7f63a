// The animator: poses skeletons on the device from layered clips, fades and look-at. See also ik.h and ragdoll.h.
#pragma once

#include "animation/root_motion.h"
#include "asset/rig/rig.h"
#include "base/bytes.h"
#include "compute/buffer.h"
#include "kernels/animation/types.h"

typedef struct Animator Animator;

// Which part of a model's clip to bake, and how. A slot's times count from `start`.
typedef struct ClipDef {
    int32_t clip;     // -1 for the rest pose
    float start, end; // seconds
    bool in_place;    // for a cycle: removes constant horizontal travel, and keeps the sway
    bool anchored;    // for any other clip: removes the root's horizontal motion, if it ends far from its start
    bool root_motion; // extracts the root's horizontal motion and yaw into a RootMotionTrack
    bool climbs;      // with `in_place`: removes constant vertical travel too
    bool additive;    // stores the difference from the first frame, to be added to the blended pose
} ClipDef;

// The animator keeps none of these pointers.
typedef struct SkeletonDef {
    const Model *model;
    const uint8_t *affinity; // per node, as in Rig; NULL lets every layer drive every bone
    const float *weight;     // per node, as in Rig; NULL is all ones
    const ClipDef *clips;    // indexed by SlotClip.index
    uint32_t clip_count;
    int32_t neck, head; // nodes that look-at turns, or -1
    float rotation[4];  // rotates the model to y up, facing +z; all zeros is the identity
    int32_t root;       // the source of root motion; if it does not travel, the first node that does is used

    // For IK, as in Rig. Limbs are measured in the first frame of the first clip, which should stand on the floor.
    const RigChain *legs, *arms;
    uint32_t leg_count, arm_count;
    float floor, height; // the height may be 0
    const bool *hidden;  // per mesh; may be NULL
    bool has_springs;    // the model's spring bones swing
} SkeletonDef;

// Gives the device every program that an animator could need.
bool animator_compile(Device *device);
// The device must outlive the animator.
Animator *animator_create(Device *device);
void animator_free(Animator *animator);

// The five calls below allocate and block. Each returns an index from 0, or NO_INDEX on failure.
uint32_t animator_add_skeleton(Animator *animator, const SkeletonDef *def);
// Adds a skeleton whose clips are the rig's roles and then its custom actions, as layers_step expects.
uint32_t animator_add_rig(Animator *animator, const Model *model, const Rig *rig);
// Returns the SlotClip.index for this part of the skeleton's model, which is baked on first use.
uint32_t animator_add_clip(Animator *animator, uint32_t skeleton, const Model *model, const ClipDef *def);
uint32_t animator_add_instance(Animator *animator, uint32_t skeleton);
// A vacant instance has bones, and no model.
uint32_t animator_add_vacant_instance(Animator *animator, uint32_t node_count);

// Gives a vacant instance a skeleton with as many nodes.
void animator_occupy_instance(Animator *animator, uint32_t instance, uint32_t skeleton);
// For an instance that was added vacant. It is restarted, and loses its IK.
void animator_vacate_instance(Animator *animator, uint32_t instance);
// These two are for a skeleton that has no instances. Later skeletons and clips reuse the room and the indices.
void animator_remove_skeleton(Animator *animator, uint32_t skeleton);
void animator_truncate_clips(Animator *animator, uint32_t skeleton, uint32_t count);

// The SlotClip.index of a part that is baked already, or NO_INDEX.
uint32_t animator_find_clip(const Animator *animator, uint32_t skeleton, const ClipDef *def);
// Bakes a part in place of one from animator_add_clip, which no instance may have had in its last control.
bool animator_replace_clip(Animator *animator, uint32_t skeleton, uint32_t index, const Model *model,
                           const ClipDef *def);

// Clears fades, look-at, IK and ragdoll state, so that the next pose is exactly what the control asks for.
void animator_restart_instance(Animator *animator, uint32_t instance);
// For LayerInput. The pointer lasts as long as the skeleton.
const RootMotionTracks *animator_root_tracks(const Animator *animator, uint32_t skeleton);

// Queues a write of one control per instance. The array must not change until the next blocking read.
void animator_write_controls(Animator *animator, const PoseControl *controls);
// Queues the kernels that advance every instance by dt seconds. `placements` holds one Placement per instance.
// If the first word of `halt` is not 0 when they run, they change nothing, so that the tick can be queued again.
void animator_enqueue(Animator *animator, const Buffer *halt, const Buffer *placements, float dt);
// animator_enqueue in two halves. The first applies clips and look-at; the second, IK and ragdolls. Between them,
// queue the kernels that cast IK's probes and write ragdolls' driven bones. Those must not set `halt`.
void animator_enqueue_pose(Animator *animator, const Buffer *halt, const Buffer *placements, float dt);
void animator_enqueue_finish(Animator *animator, const Buffer *halt, const Buffer *placements, float dt);
// animator_enqueue_finish in two halves, between which the bones have the animated pose, for ragdolls' motors.
void animator_enqueue_ik(Animator *animator, const Buffer *halt, const Buffer *placements, float dt);
void animator_enqueue_secondary(Animator *animator, const Buffer *halt, const Buffer *placements, float dt);

// World-space Affine matrices: for each instance, one per node in the model's order. The pointer never changes.
const Buffer *animator_bones(const Animator *animator);
uint32_t animator_first_bone(const Animator *animator, uint32_t instance);
uint32_t animator_bone_count(const Animator *animator);
// The bytes of device memory that grow with the number of instances, including spare capacity.
size_t animator_instance_bytes(const Animator *animator);

// Saves the state of fades, IK and ragdolls. It loads only with the same build, lane width, clips and instances;
// otherwise that state starts afresh, and animator_was_loaded is false.
void animator_save(const Animator *animator, ByteWriter *writer);
void animator_load(Animator *animator, ByteReader *reader);
bool animator_was_loaded(const Animator *animator);

// Samples one clip without looping, or the rest pose for -1. Fills one model-space matrix per node.
bool animator_pose_clip(Device *device, const Model *model, int32_t clip, float time, Affine *worlds);

static inline LayerSlot layer_slot_unset(void) {
    return (LayerSlot){.clips = {{.index = NO_INDEX}, {.index = NO_INDEX}}, .weight = 1};
}

// Every slot is unset, which gives the rest pose.
static inline PoseControl pose_control_unset(void) {
    const LayerSlot unset = layer_slot_unset();
    return (PoseControl){.slots = {unset, unset, unset, unset}};
}
