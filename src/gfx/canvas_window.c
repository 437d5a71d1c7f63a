// A canvas in a GLFW window.
#include "gfx/canvas_internal.h"
#include "input/gamepad.h"
#include "input/window_input.h"
#include "platform/platform.h"

#include <string.h>

enum { SOFTWARE_WIDTH = 960, SOFTWARE_HEIGHT = 540, SLOWEST_MONITOR_HERTZ = 60 };

typedef struct WindowCanvas {
    Canvas canvas;
    GLFWwindow *handle;
    WindowInput input;
    double frame_seconds, next_frame; // 0 where the swap waits for the display
} WindowCanvas;

static void update_size(WindowCanvas *window) {
    CanvasSize size = {0};
    glfwGetFramebufferSize(window->handle, &size.width, &size.height);
    glfwGetWindowContentScale(window->handle, &size.scale, NULL);
    window->canvas.size = (CanvasSize){MAX(size.width, 1), MAX(size.height, 1), MAX(size.scale, 1)};
    int width = 0;
    glfwGetWindowSize(window->handle, &width, NULL);
    window->input.points_per_unit = (float)window->canvas.size.width / (float)MAX(width, 1) / window->canvas.size.scale;
}

static Controls window_poll(Canvas *canvas) {
    WindowCanvas *window = (WindowCanvas *)canvas;
    // Twice: on X11, a poll that finds queued events does not read newer ones, which would arrive a frame late.
    glfwPollEvents();
    glfwPollEvents();
    update_size(window);
    return window_input_poll(&window->input, canvas->map, &canvas->input);
}

static void window_present(Canvas *canvas) {
    WindowCanvas *window = (WindowCanvas *)canvas;
    glfwSwapBuffers(window->handle);
    double now = platform_now();
    platform_sleep(window->next_frame - now);
    window->next_frame = MAX(window->next_frame, now) + window->frame_seconds;
}

static bool is_wayland(void) {
#ifdef GLFW_PLATFORM_WAYLAND
    return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND;
#else
    return strstr(glfwGetVersionString(), "Wayland"); // GLFW 3.3 is built for one platform
#endif
}

// Wayland sends a hidden window no frame callbacks, so a swap that waited for one would block until it was shown. A
// compositor does not tear, so there the clock paces the frames, at the fastest monitor's rate.
static void choose_pacing(WindowCanvas *window) {
    glfwSwapInterval(is_wayland() ? 0 : 1);
    int count = 0, hertz = SLOWEST_MONITOR_HERTZ;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; is_wayland() && i < count; i++) {
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        hertz = MAX(hertz, mode ? mode->refreshRate : 0);
    }
    window->frame_seconds = is_wayland() ? 1.0 / hertz : 0;
}

// Looks the functions up by name, so that nothing links to X11.
static GlContext find_glx(void) {
    void *(*display)(void) = (void *(*)(void))glfwGetProcAddress("glXGetCurrentDisplay");
    void *(*context)(void) = (void *(*)(void))glfwGetProcAddress("glXGetCurrentContext");
    return display && context ? (GlContext){false, display(), context()} : (GlContext){0};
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
    return gfx_load(glfwGetProcAddress);
}

Canvas *canvas_open_window(const char *title, int width, int height) {
    const InputMap *map = input_map_defaults();
    WindowCanvas *window = map ? NEW(WindowCanvas, 1) : NULL;
    if (!window) {
        return NULL;
    }
    window->canvas = (Canvas){
        .map = map, .find_glx = find_glx, .poll = window_poll, .present = window_present, .close = window_close};
    bool is_sized = width > 0 && height > 0;
    if (!create_window(window, title, is_sized ? width : DEFAULT_WIDTH, is_sized ? height : DEFAULT_HEIGHT)) {
        window_close(&window->canvas);
        return NULL;
    }
    window->canvas.is_software = is_software();
    if (window->canvas.is_software && !is_sized) {
        // A ratio, because GLFW has already scaled the window for a high-DPI screen.
        glfwGetWindowSize(window->handle, &width, &height);
        glfwSetWindowSize(window->handle, width * SOFTWARE_WIDTH / DEFAULT_WIDTH,
                          height * SOFTWARE_HEIGHT / DEFAULT_HEIGHT);
    }
    glfwShowWindow(window->handle);
    choose_pacing(window);
    // A driver may resize its buffers only at a swap, and the first frame could be the one that is saved.
    glClear(GL_COLOR_BUFFER_BIT);
    glfwSwapBuffers(window->handle);
    gamepad_load_mappings();
    window_input_attach(&window->input, window->handle);
    update_size(window);
    return &window->canvas;
}
