// Lets a kernel dictate the world matrices of chosen bones, while the instance's control has POSE_RAGDOLL.
//
// The other bones go on playing their clips, relative to their parents. Setting and clearing the flag are starts like
// any other: each bone keeps its pose and velocity, even if the placement jumps on the same tick.
#pragma once

#include "animation/animator.h"

// Compiles the kernel, which otherwise waits for the first ragdoll.
bool animator_prepare_ragdolls(Animator *animator);

// Gives the place in animator_dictated of the first node's matrix; the rest follow in the order given. NO_INDEX on
// failure. It loads, so it allocates and waits. Asking again for the same instance and nodes gives the same place.
// Ask again after a restart.
//
// A fade starts from what the kernel has seen, so call it at least two ticks before the flag is first set.
uint32_t animator_add_ragdoll(Animator *animator, uint32_t instance, const uint32_t *nodes, uint32_t node_count);

// World-space Affine matrices, with scale as animator_joints has it, to be written before animator_enqueue_finish on
// each tick that has the flag. The pointer never changes.
const Buffer *animator_dictated(const Animator *animator);
