// What an attachment takes from its figure's model and from its own. None of it needs a world, so tools use it too.
#pragma once

#include "animation/instance/grip_measures.h"
#include "animation/sockets.h"
#include "asset/humanoid/palm.h"
#include "base/vector.h"
#include "physics/pose.h"
#include "scene/scene.h"
#include "world/scenery/library.h"

// Checks the definition's name, bone and grip against a figure's model, and finds the bone.
bool attachment_find_bone(const Model *model, const Rig *rig, const keel_attachment_def *def, uint32_t *node);
// Checks those, and loads its model if it has one. The library keeps the variant, which is NULL for none. Errors name
// the place in the file.
bool attachment_check(const SceneAttachment *attachment, const Model *model, const Rig *rig, ModelLibrary *library,
                      uint32_t *node, SharedVariant **variant);
// Warns of a model or a grip that is far too large for a figure that is this many metres tall, and returns whether it
// did. The variant may be NULL.
bool attachment_warn(const SceneAttachment *attachment, const ModelVariant *variant, float height);
// In metres, along its own axes.
vec3s attachment_size(const SceneAttachment *attachment, const ModelVariant *variant);
// The side of the palm that a bone's name stands for, or -1. The name may be NULL.
int palm_named(const Rig *rig, const char *bone);
// Its frame on its node. `palm` is NULL unless it is in one, and `metres` is the length of the model's unit.
Pose attachment_pose(keel_vec3 offset, keel_quat rotation, const Palm *palm, float metres);
// The index of the rig's arm that moves this node, or NO_INDEX.
uint32_t arm_of_node(const Model *model, const Rig *rig, uint32_t node);
// Of length 1. If zeros are stated, it is along the longest side of the box, to the end that is further from the
// origin.
vec3s forward_within(keel_vec3 stated, vec3s low, vec3s high);
// With no grips yet, and no earlier pose to keep near to.
Gripper gripper_of(uint32_t instance, const GripMeasures *measures);
// Fully held, and not aimed. The point and the direction are on the node.
Grip grip_of(const Model *model, const Rig *rig, uint32_t node, vec3s point, vec3s forward);
