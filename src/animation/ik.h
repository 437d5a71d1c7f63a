// Foot and hand IK. The animator knows nothing of physics, so it asks for rays and a caller's kernel casts them:
//
//     animator_enqueue_pose(animator, halt, placements, dt);
//     LAUNCH(program, "cast_limb_probes", animator_probe_count(animator), ..., animator_probes(animator));
//     animator_enqueue_finish(animator, halt, placements, dt);
//
// A control's POSE_FOOT_IK, POSE_LOCKS_FEET and POSE_HAND_IK turn it on and off, and layers_step sets them.
#pragma once

#include "animation/animator.h"

// Gives the instance IK state and probes, which no other instance pays for. It loads, so it allocates and waits.
// It does nothing if the instance has them, even from before it was removed, or if its skeleton has no limbs.
bool animator_use_ik(Animator *animator, uint32_t instance);

// LimbProbes. The pointer never changes. One that nobody answers is a miss, which leaves its limb as it is animated.
const Buffer *animator_probes(const Animator *animator);
uint32_t animator_probe_count(const Animator *animator);
