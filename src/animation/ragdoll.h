// Driven bones: while a control has POSE_RAGDOLL, the caller's kernel supplies the world matrices of chosen bones.
//
// The other bones keep playing their clips, relative to their parents. Setting or clearing the flag starts a fade, so
// each bone keeps its pose and velocity, even if the placement jumps on the same tick.
#pragma once

#include "animation/animator.h"

// Compiles the kernel now, instead of at the first ragdoll.
bool animator_prepare_ragdolls(Animator *animator);

// Returns the index in animator_driven_bones of the first node's matrix, or NO_INDEX; the rest follow in the order
// given. It allocates and blocks. The same instance and nodes give the same index. Call it again after a restart, and
// at least two ticks before POSE_RAGDOLL is first set, because a fade starts from the last two poses.
uint32_t animator_add_ragdoll(Animator *animator, uint32_t instance, const uint32_t *nodes, uint32_t node_count);

// World-space Affine matrices, scaled as in animator_bones. Write them before animator_enqueue_finish on each tick
// that has POSE_RAGDOLL. The pointer never changes.
const Buffer *animator_driven_bones(const Animator *animator);
