// The animator's kernels for attachments. A world with none never loads or launches them.
#pragma once

#include "animation/animator.h"
#include "kernels/animation/socket/grip.h"

// Loads their program, unless it is there already.
bool animator_use_sockets(Animator *animator);
// Sets the grips for the coming tick, and fills in their limb sets. Each instance's skeleton must have two arms. The
// array must not change until the next blocking read.
void animator_write_grips(Animator *animator, Gripper *grippers, uint32_t count);
// An ArmTurns for each of those, once the tick has run. The pointer never changes.
const Buffer *animator_arm_turns(const Animator *animator);
// Queues a kernel that writes a SocketPose for each Socket, and the poses of the bodies that they carry.
void animator_enqueue_sockets(Animator *animator, const Buffer *halt, const Buffer *sockets, uint32_t count,
                              uint32_t dimensions, const Buffer *frames, const Buffer *poses);
