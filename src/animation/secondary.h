// Secondary motion. A skeleton from animator_add_rig has its model's spring bones, which swing after IK and ragdolls.
// Turns act after the layers, and before IK.
#pragma once

#include "animation/animator.h"
#include "keel/base.h"
#include "kernels/animation/secondary/turns.h"

// What spring bones hang by. It starts as the Earth's, along -y.
void animator_set_gravity(Animator *animator, keel_vec3 gravity);
// Until it is vacated, the instance's spring bones hang along its placement's up, and stay above its floor.
void animator_mark_character(Animator *animator, uint32_t instance);

// Replaces all turns, and queues their write. The array must not change until the next blocking read.
bool animator_write_turns(Animator *animator, const BoneTurn *turns, uint32_t count);
