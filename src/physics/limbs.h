// Bodies that are parts of a ragdoll.
#pragma once

#include "physics/physics.h"

// For a body of one shape, before its first tick. The owner is not 0, and `passes` has a bit for each of the owner's
// limbs, by number, that this one does not meet.
void physics_mark_limb(Physics *physics, uint32_t index, uint32_t owner, uint32_t number, uint32_t passes);
// 0 for any other body.
uint32_t physics_limb_owner(const Physics *physics, uint32_t index);
