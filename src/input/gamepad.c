#include "input/gamepad.h"

#include "base/memory.h"
#include "io/file.h"

#include <math.h>
#include <string.h>

static void take_further_stick(float kept[2], const float offered[2]) {
    if (hypotf(offered[0], offered[1]) > hypotf(kept[0], kept[1])) {
        kept[0] = offered[0];
        kept[1] = offered[1];
    }
}

void gamepad_merge(RawInput *input, const GLFWgamepadstate *pads, int count) {
    for (int button = FIRST_PAD_BUTTON; button < BUTTON_COUNT; button++) {
        bool is_down = false;
        for (int i = 0; i < count; i++) {
            is_down |= pads[i].buttons[button - FIRST_PAD_BUTTON] == GLFW_PRESS;
        }
        input->pressed[button] = is_down && !input->held[button];
        input->held[button] = is_down;
    }
    memset(input->axes, 0, sizeof input->axes);
    for (int i = 0; i < count; i++) {
        take_further_stick(&input->axes[GLFW_GAMEPAD_AXIS_LEFT_X], &pads[i].axes[GLFW_GAMEPAD_AXIS_LEFT_X]);
        take_further_stick(&input->axes[GLFW_GAMEPAD_AXIS_RIGHT_X], &pads[i].axes[GLFW_GAMEPAD_AXIS_RIGHT_X]);
        // GLFW's triggers rest at -1.
        for (int axis = GLFW_GAMEPAD_AXIS_LEFT_TRIGGER; axis <= GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER; axis++) {
            input->axes[axis] = fmaxf(input->axes[axis], (pads[i].axes[axis] + 1) / 2);
        }
    }
    input->has_pad = count > 0;
}

void gamepad_read(RawInput *input, bool has_focus) {
    GLFWgamepadstate pads[GLFW_JOYSTICK_LAST + 1];
    int count = 0;
    for (int id = 0; id <= GLFW_JOYSTICK_LAST; id++) {
        count += glfwGetGamepadState(id, &pads[count]) == GLFW_TRUE;
    }
    gamepad_merge(input, pads, has_focus ? count : 0);
    input->has_pad = count > 0;
}

void gamepad_load_mappings(void) {
    const char *path = getenv("SDL_GAMECONTROLLERCONFIG_FILE"), *lines = getenv("SDL_GAMECONTROLLERCONFIG");
    if (path && path[0]) {
        size_t size = 0;
        char *text = file_read(path, &size);
        if (text) {
            glfwUpdateGamepadMappings(text);
        } else {
            log_warning("SDL_GAMECONTROLLERCONFIG_FILE is ignored: %s", keel_last_error());
        }
        free(text);
    }
    if (lines && lines[0]) {
        glfwUpdateGamepadMappings(lines);
    }
}
