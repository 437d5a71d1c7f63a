// The calls on ragdolls that the character system uses itself. character_system.h has the rest.
#pragma once

#include "character/ragdoll/hulls.h"

// Before the characters decide.
bool ragdolls_update(CharacterSystem *system);
// Removes the limbs from the world, and leaves the character where it is.
bool ragdoll_discard(CharacterSystem *system, Character *character);
// After a restore has brought back the limbs.
bool ragdoll_resume(CharacterSystem *system, Character *character);

// Puts jointed bodies on the bones: those of a powered ragdoll, at rest, or else for NULL those of a limp one.
bool ragdoll_make_limbs(CharacterSystem *system, Character *character, const HullSet *set, RagdollPower *power);
// They are made again once the character is posed and in control.
bool ragdoll_drop_powered_limbs(CharacterSystem *system, Character *character);
// As hull_set_find, but powered limbs also keep the size that they were made at.
const HullSet *ragdoll_hull_set(CharacterSystem *system, const Character *character);

// ragdoll_build.c. Adds the bodies and joints, each joint in the middle of its range.
bool ragdoll_build(CharacterSystem *system, const Character *character, const HullSet *set, bool is_powered,
                   keel_body limbs[MAX_HULLS], keel_joint joints[MAX_HULLS]);
// Tells the physics whose limbs they are, and which of them must not collide.
void ragdoll_mark_limbs(CharacterSystem *system, const Character *character, const HullSet *set,
                        const keel_body limbs[MAX_HULLS]);
