// What the files of this folder share.
#pragma once

#include "physics/physics_internal.h"

// ---- joint_frames.c ----
JointKind joint_kind_of(keel_joint_type type);
bool joint_axes_check(const keel_joint_def *def, uint32_t dimensions);
// The device's frame for a joint, relative to the user's: x is along the axis, and a wheel's y along its axle.
Pose joint_axes(const keel_joint_def *def, uint32_t dimensions);
// The anchors and the action of the edit that creates the joint.
JointEdit joint_creation(const Physics *physics, const JointRecord *record);
// Replaces a length below 0 with the anchors' present distance. With frames, that reads the bodies from the device.
bool joint_take_length(Physics *physics, JointRecord *record);
JointSettings joint_settings(const JointRecord *record, uint32_t dimensions);

// ---- joints.c ----
// Creates a joint at an allocated index, from its record and the action and anchors of `edit`.
bool joint_place(Physics *physics, uint32_t index, const JointRecord *record, const JointEdit *edit);
