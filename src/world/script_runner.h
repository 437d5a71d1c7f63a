// Runs a scene's script.
#pragma once

#include "world/script.h"

// The first tick that starts at or after this time, counted from 0.
uint64_t script_tick_at(const keel_world *world, double seconds);
// Runs a command now, whether or not it is in the script.
bool script_run_command(keel_world *world, const ScriptCommand *command);
bool script_change_body(keel_world *world, keel_body body, const SceneBodyChange *change);
// Runs all that is due before the next tick.
bool script_run(keel_world *world);
