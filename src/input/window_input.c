#include "input/window_input.h"

#include "input/gamepad.h"

#include <string.h>

static void record_button(WindowInput *window, int button, int action) {
    if (button >= 0 && button < FIRST_PAD_BUTTON) {
        window->pending.held[button] = action != GLFW_RELEASE;
        window->pending.pressed[button] |= action == GLFW_PRESS;
        window->pending.repeated[button] |= action == GLFW_REPEAT;
    }
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    (void)scancode, (void)modifiers;
    record_button(glfwGetWindowUserPointer(handle), key, action);
}

static void on_mouse_button(GLFWwindow *handle, int button, int action, int modifiers) {
    (void)modifiers;
    record_button(glfwGetWindowUserPointer(handle), FIRST_MOUSE_BUTTON + button, action);
}

static void on_cursor(GLFWwindow *handle, double x, double y) {
    WindowInput *window = glfwGetWindowUserPointer(handle);
    RawInput *input = &window->pending;
    const double position[2] = {x, y};
    for (int axis = 0; axis < 2; axis++) {
        float moved = (float)(position[axis] - window->cursor[axis]) * window->points_per_unit;
        window->cursor[axis] = position[axis];
        input->motion[axis] += moved;
        for (int button = 0; button < MOUSE_BUTTON_COUNT; button++) {
            input->drag[button][axis] += input->held[FIRST_MOUSE_BUTTON + button] ? moved : 0;
        }
    }
}

static void on_scroll(GLFWwindow *handle, double x, double y) {
    (void)x;
    WindowInput *window = glfwGetWindowUserPointer(handle);
    window->pending.wheel += (float)y;
}

// GLFW itself releases the keys and mouse buttons when focus is lost.
static void on_focus(GLFWwindow *handle, int has_focus) {
    WindowInput *window = glfwGetWindowUserPointer(handle);
    window->has_lost_focus = !has_focus;
    window->pending.has_lost_focus |= !has_focus;
}

// A captured pointer is hidden, and is not stopped by the edge of the screen.
static void capture_mouse(WindowInput *window, bool captures) {
    if (captures != window->captures_mouse) {
        window->captures_mouse = captures;
        glfwSetInputMode(window->handle, GLFW_CURSOR, captures ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
        glfwGetCursorPos(window->handle, &window->cursor[0], &window->cursor[1]);
    }
}

void window_input_attach(WindowInput *window, GLFWwindow *handle) {
    window->handle = handle;
    glfwSetWindowUserPointer(window->handle, window);
    glfwSetKeyCallback(window->handle, on_key);
    glfwSetMouseButtonCallback(window->handle, on_mouse_button);
    glfwSetCursorPosCallback(window->handle, on_cursor);
    glfwSetScrollCallback(window->handle, on_scroll);
    glfwSetWindowFocusCallback(window->handle, on_focus);
    glfwGetCursorPos(window->handle, &window->cursor[0], &window->cursor[1]);
}

Controls window_input_poll(WindowInput *window, const InputMap *map, RawInput *raw) {
    RawInput *input = &window->pending;
    gamepad_read(input, !window->has_lost_focus);
    input->cursor[0] = (float)window->cursor[0] * window->points_per_unit;
    input->cursor[1] = (float)window->cursor[1] * window->points_per_unit;
    input->should_close = glfwWindowShouldClose(window->handle);
    Controls controls = input_map_apply(map, input, &window->map_state);
    capture_mouse(window, controls.holds_mouse && !window->has_lost_focus);
    *raw = *input;
    *input = (RawInput){0};
    memcpy(input->held, raw->held, sizeof input->held);
    return controls;
}
