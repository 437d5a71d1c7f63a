// The convex hulls on characters' bones: hitboxes while they are animated, and limbs while they are ragdolls.
#pragma once

#include "character/character_system.h"
#include "character/ragdoll/hull_sets.h"

// Compiles the kernels for hulls and ragdolls ahead of their first use. Some character must have a model.
bool hulls_prepare(CharacterSystem *system);
// Also reserves the device memory that the character's hulls need.
bool hulls_make_command(CharacterSystem *system, Character *character, const HullSet *set, HullCommand *command);
// After character_decide.
bool hulls_decide(CharacterSystem *system, Character *character, MoverCommand *move);
// These two come before and after the skeletons are posed.
void hulls_enqueue_ragdolls(CharacterSystem *system);
void hulls_enqueue_sweeps(CharacterSystem *system);
void hulls_send(CharacterSystem *system, Readback *readback);
bool hulls_conclude(CharacterSystem *system, const Readback *readback);
