// Reads gamepads through GLFW's standard mapping. All connected pads are merged, so the player may pick up any.
#pragma once

#include "input/raw_input.h"

// Replaces the input's buttons and axes with those of `count` pads, which may be none. A button is down if it is on
// any pad, and each stick or trigger is taken from the pad on which it is pushed furthest.
void gamepad_merge(RawInput *input, const GLFWgamepadstate *pads, int count);
// The same for the pads that are connected now. Without the focus, they count as released.
void gamepad_read(RawInput *input, bool has_focus);
// GLFW knows only the pads that existed at its release. This adds the mappings that SDL's variables give, which Steam
// and mapping tools set: the file that SDL_GAMECONTROLLERCONFIG_FILE names, then the lines of SDL_GAMECONTROLLERCONFIG.
void gamepad_load_mappings(void);
