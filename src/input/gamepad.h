// Gamepads, through GLFW's standard layout. Every one that is plugged in is read, so any of them can be picked up.
#pragma once

#include "input/raw_input.h"

// Replaces the input's buttons and axes with those of `count` pads, which may be none. A button is down if it is on
// any pad, and each stick or trigger is taken from the pad on which it is pushed furthest.
void gamepad_merge(RawInput *input, const GLFWgamepadstate *pads, int count);
// The same for the pads that are plugged in now. Without the focus they count as let go.
void gamepad_read(RawInput *input, bool has_focus);
