// A canvas in a GLFW window, and its keyboard and mouse.
#include "base/memory.h"
#include "render/canvas_internal.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <string.h>

enum { SLOW_WIDTH = 960, SLOW_HEIGHT = 540 };
// Mouse buttons are numbered after the keys.
enum { MOUSE = GLFW_KEY_LAST + 1, BUTTON_COUNT = MOUSE + GLFW_MOUSE_BUTTON_LAST + 1 };

typedef struct WindowCanvas {
    Canvas canvas;
    GLFWwindow *handle;
    bool down[BUTTON_COUNT];
    bool pressed[BUTTON_COUNT]; // since the last poll, even if it is up again
    double cursor[2];
    float drag[2], zoom;
} WindowCanvas;

static void record_button(WindowCanvas *window, int button, int action) {
    if (button >= 0 && button < BUTTON_COUNT && action != GLFW_REPEAT) {
        window->down[button] = action == GLFW_PRESS;
        window->pressed[button] |= action == GLFW_PRESS;
    }
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    (void)scancode, (void)modifiers;
    record_button(glfwGetWindowUserPointer(handle), key, action);
}

static void on_mouse_button(GLFWwindow *handle, int button, int action, int modifiers) {
    (void)modifiers;
    record_button(glfwGetWindowUserPointer(handle), MOUSE + button, action);
}

static void on_cursor(GLFWwindow *handle, double x, double y) {
    WindowCanvas *window = glfwGetWindowUserPointer(handle);
    if (window->down[MOUSE + GLFW_MOUSE_BUTTON_RIGHT]) {
        window->drag[0] += (float)(x - window->cursor[0]);
        window->drag[1] += (float)(y - window->cursor[1]);
    }
    window->cursor[0] = x;
    window->cursor[1] = y;
}

static void on_scroll(GLFWwindow *handle, double x, double y) {
    (void)x;
    WindowCanvas *window = glfwGetWindowUserPointer(handle);
    window->zoom += (float)y;
}

static bool held(const WindowCanvas *window, int button) {
    return window->down[button] || window->pressed[button];
}

static bool either(const WindowCanvas *window, int first, int second) {
    return held(window, first) || held(window, second);
}

static Controls read_controls(const WindowCanvas *window) {
    bool run = either(window, GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT);
    bool walk = either(window, GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL);
    float scale = window->canvas.size.scale;
    return (Controls){
        .right = (float)(either(window, GLFW_KEY_D, GLFW_KEY_RIGHT) - either(window, GLFW_KEY_A, GLFW_KEY_LEFT)),
        .forward = (float)(either(window, GLFW_KEY_W, GLFW_KEY_UP) - either(window, GLFW_KEY_S, GLFW_KEY_DOWN)),
        .gait = run ? KEEL_RUN : (walk ? KEEL_WALK : KEEL_JOG),
        .jump = held(window, GLFW_KEY_SPACE),
        .punch = either(window, GLFW_KEY_F, MOUSE + GLFW_MOUSE_BUTTON_LEFT),
        .look = either(window, GLFW_KEY_L, MOUSE + GLFW_MOUSE_BUTTON_MIDDLE),
        .restart = window->pressed[GLFW_KEY_R],
        .debug = window->pressed[GLFW_KEY_TAB] || window->pressed[GLFW_KEY_F1],
        .quit = held(window, GLFW_KEY_ESCAPE) || glfwWindowShouldClose(window->handle),
        .turn = (float)(held(window, GLFW_KEY_E) - held(window, GLFW_KEY_Q)),
        .drag = {window->drag[0] / scale, window->drag[1] / scale},
        .zoom = window->zoom,
    };
}

static void measure(WindowCanvas *window) {
    CanvasSize size = {0};
    glfwGetFramebufferSize(window->handle, &size.width, &size.height);
    glfwGetWindowContentScale(window->handle, &size.scale, NULL);
    window->canvas.size = (CanvasSize){MAX(size.width, 1), MAX(size.height, 1), MAX(size.scale, 1)};
}

static Controls window_poll(Canvas *canvas) {
    WindowCanvas *window = (WindowCanvas *)canvas;
    // On X11 a poll that finds events queued already does not look for newer ones, which would come a frame late.
    glfwPollEvents();
    glfwPollEvents();
    measure(window);
    Controls controls = read_controls(window);
    memset(window->pressed, 0, sizeof window->pressed);
    window->drag[0] = window->drag[1] = window->zoom = 0;
    return controls;
}

static void window_present(Canvas *canvas) {
    glfwSwapBuffers(((WindowCanvas *)canvas)->handle);
}

static void window_close(Canvas *canvas) {
    glfwTerminate();
    free(canvas);
}

static const char *glfw_error(void) {
    const char *description = NULL;
    glfwGetError(&description);
    return description ? description : "no reason given";
}

static bool is_software(void) {
    static const char *const names[] = {"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"};
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    for (size_t i = 0; renderer && i < COUNT_OF(names); i++) {
        if (strstr(renderer, names[i])) {
            return true;
        }
    }
    return false;
}

static bool create_window(WindowCanvas *window, const char *title, int width, int height) {
    if (!glfwInit()) {
        return FAIL("cannot open a window: there is no display (%s). Run on a desktop, set DISPLAY, or use xvfb-run; "
                    "`keel sim SCENE --ticks N --screenshot PNG` draws with no display",
                    glfw_error());
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE); // until the driver is known, and with it the size
    window->handle = glfwCreateWindow(width, height, title, NULL, NULL);
    if (!window->handle) {
        return FAIL("cannot open a window with OpenGL 3.3 (%s). Update the graphics driver, or install Mesa "
                    "(libgl1-mesa-dri and libglx-mesa0 on Debian)",
                    glfw_error());
    }
    glfwMakeContextCurrent(window->handle);
    return canvas_load_gl(glfwGetProcAddress);
}

static void listen_for_input(WindowCanvas *window) {
    glfwSetWindowUserPointer(window->handle, window);
    glfwSetKeyCallback(window->handle, on_key);
    glfwSetMouseButtonCallback(window->handle, on_mouse_button);
    glfwSetCursorPosCallback(window->handle, on_cursor);
    glfwSetScrollCallback(window->handle, on_scroll);
    glfwGetCursorPos(window->handle, &window->cursor[0], &window->cursor[1]);
}

Canvas *canvas_open_window(const char *title, int width, int height) {
    WindowCanvas *window = NEW(WindowCanvas, 1);
    if (!window) {
        return NULL;
    }
    window->canvas = (Canvas){.poll = window_poll, .present = window_present, .close = window_close};
    bool is_sized = width > 0 && height > 0;
    if (!create_window(window, title, is_sized ? width : DEFAULT_WIDTH, is_sized ? height : DEFAULT_HEIGHT)) {
        window_close(&window->canvas);
        return NULL;
    }
    window->canvas.is_slow = is_software();
    if (window->canvas.is_slow && !is_sized) {
        glfwSetWindowSize(window->handle, SLOW_WIDTH, SLOW_HEIGHT);
    }
    glfwShowWindow(window->handle);
    glfwSwapInterval(1);
    // A driver may resize its buffers only at a swap, and the first frame could be the one that is saved.
    glClear(GL_COLOR_BUFFER_BIT);
    glfwSwapBuffers(window->handle);
    listen_for_input(window);
    measure(window);
    return &window->canvas;
}
