// Gathers a GLFW window's keyboard and mouse events, and the gamepads, into one RawInput for each poll.
#pragma once

#include "input/input_map.h"

// It must not move once it is attached.
typedef struct WindowInput {
    GLFWwindow *handle;
    float points_per_unit; // of GLFW's screen coordinates; the window keeps it up to date
    double cursor[2];      // in those coordinates
    RawInput pending;      // for the next poll
    InputMapState map_state;
    bool has_lost_focus, captures_mouse;
} WindowInput;

void window_input_attach(WindowInput *window, GLFWwindow *handle);
// Call after glfwPollEvents. Fills `raw` with the input since the last call, and applies the map to it.
Controls window_input_poll(WindowInput *window, const InputMap *map, RawInput *raw);
