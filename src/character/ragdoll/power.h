// Powered ragdolls: limbs whose joints have motors that follow the animated pose.
//
// While its character is in control, a powered ragdoll has all of its limbs, and those that the program has not chosen
// are held rigidly, touch nothing and move no bone. While it is limp, the motors act on the limp ragdoll's limbs.
#pragma once

#include "character/ragdoll/hulls.h"

// Removes its limbs from the world, and frees it.
bool power_end(CharacterSystem *system, Character *character);
// Before the characters decide, and after ragdolls_update.
bool powers_decide(CharacterSystem *system);
void powers_send(CharacterSystem *system, Readback *readback);
void powers_conclude(CharacterSystem *system, const Readback *readback);

// The rest is for power_saving.c.
bool power_attach(CharacterSystem *system, Character *character);
bool power_settings_check(float strength, float blend_time, float recovery_time);
