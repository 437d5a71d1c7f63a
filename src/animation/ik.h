// Foot and hand IK. The animator does not depend on physics, so it writes raycasts (probes) for the caller to answer:
//
//     animator_enqueue_pose(animator, halt, placements, dt);
//     LAUNCH(program, "cast_limb_probes", animator_probe_count(animator), ..., animator_probes(animator));
//     animator_enqueue_finish(animator, halt, placements, dt);
//
// A control's POSE_FOOT_IK, POSE_LOCKS_FEET and POSE_HAND_IK flags turn IK on, and layers_step sets them.
#pragma once

#include "animation/animator.h"

// Allocates the instance's IK state and probes, and blocks; other instances pay nothing. It does nothing if the
// skeleton has no limbs, or if the instance has them already.
bool animator_use_ik(Animator *animator, uint32_t instance);

// An array of LimbProbe. The pointer never changes. An unanswered probe is a miss, which leaves the limb as animated.
const Buffer *animator_probes(const Animator *animator);
uint32_t animator_probe_count(const Animator *animator);
