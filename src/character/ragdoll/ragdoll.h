// The calls on ragdolls that the character system uses itself. character_system.h has the rest.
#pragma once

#include "character/ragdoll/hulls.h"

// Before the characters decide.
bool ragdolls_update(CharacterSystem *system);
// Removes the limbs from the world, and leaves the character where it is.
bool ragdoll_discard(CharacterSystem *system, Character *character);
// After a restore has brought back the limbs.
bool ragdoll_resume(CharacterSystem *system, Character *character);

// ragdoll_build.c. Adds the bodies and joints, each joint in the middle of its range, and fills ragdoll.limbs.
bool ragdoll_build(CharacterSystem *system, Character *character, const HullSet *set, uint32_t joints[MAX_HULLS]);
// Tells the physics whose limbs they are, and which of them must not collide.
void ragdoll_mark_limbs(CharacterSystem *system, const Character *character, const HullSet *set);
