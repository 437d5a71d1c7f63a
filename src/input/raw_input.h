// The keyboard, mouse and gamepad as plain data, before any input map gives them a meaning.
#pragma once

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <stdbool.h>

// A button is a GLFW_KEY_*, which names a position on a US keyboard; or FIRST_MOUSE_BUTTON plus a GLFW_MOUSE_BUTTON_*;
// or FIRST_PAD_BUTTON plus a GLFW_GAMEPAD_BUTTON_*.
enum {
    MOUSE_BUTTON_COUNT = GLFW_MOUSE_BUTTON_LAST + 1,
    PAD_AXIS_COUNT = GLFW_GAMEPAD_AXIS_LAST + 1,
    FIRST_MOUSE_BUTTON = GLFW_KEY_LAST + 1,
    FIRST_PAD_BUTTON = FIRST_MOUSE_BUTTON + MOUSE_BUTTON_COUNT,
    BUTTON_COUNT = FIRST_PAD_BUTTON + GLFW_GAMEPAD_BUTTON_LAST + 1
};

// Zeroed, it means no input. Positions and distances are in points, rightwards and downwards.
typedef struct RawInput {
    bool held[BUTTON_COUNT];           // down now
    bool pressed[BUTTON_COUNT];        // went down since the previous poll, even if it is up again
    bool repeated[BUTTON_COUNT];       // the keyboard repeated it since the previous poll
    float cursor[2];                   // from the window's top left corner
    float motion[2];                   // since the previous poll
    float drag[MOUSE_BUTTON_COUNT][2]; // the part of the motion during which each mouse button was down
    float wheel;                       // notches away from the user since the previous poll
    float axes[PAD_AXIS_COUNT];        // by GLFW_GAMEPAD_AXIS_*: sticks from -1 to 1, triggers from 0 to 1
    bool has_pad, has_lost_focus;
    bool should_close; // the window's close button
} RawInput;

// Whether it was down at any time since the previous poll, so that the briefest tap counts.
static inline bool raw_is_down(const RawInput *input, int button) {
    return input->held[button] || input->pressed[button];
}

// Pressed or auto-repeated since the previous poll.
static inline bool raw_was_typed(const RawInput *input, int key) {
    return input->pressed[key] || input->repeated[key];
}
