// Runs a scene's script.
#pragma once

#include "world/script.h"

// The first tick that starts at or after this time, counted from 0.
uint64_t script_tick_at(const keel_world *world, double seconds);
// Runs a command now, whether or not it is in the script.
bool script_run_command(keel_world *world, const ScriptCommand *command);
bool script_change_body(keel_world *world, keel_body body, const SceneBodyChange *change);
// Gives a body those parts of its definition that `what` names.
bool script_reset_body(keel_world *world, keel_body body, const keel_body_def *def, ThingChange what);

// What the script has made of a body by now.
typedef struct ScriptedBody {
    uint32_t type, changed_keys;
} ScriptedBody;

// One for each of the scene's bodies. The caller frees them.
ScriptedBody *script_bodies_now(const keel_world *world);
// The body with this index in the scene; 0 if it has not been added yet, or has been removed.
keel_body script_body(keel_world *world, uint32_t index);
// Whether a command, a force or a path is still to act on that body.
bool script_needs_body(const keel_world *world, uint32_t index);
// Gives the things that a restore added or reset what the script would have done to them by now, but for pushes.
bool script_catch_up(keel_world *world, ThingChange *const changes[THING_KINDS]);
// Runs all that is due before the next tick.
bool script_run(keel_world *world);
// script_limbs.c. A character of 0 does nothing.
void script_run_limb_cue(keel_world *world, keel_character character, const LimbCue *cue);
