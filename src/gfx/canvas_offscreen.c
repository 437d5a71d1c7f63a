// A canvas that needs no display: an EGL context with no surface, drawing into a framebuffer object.
#include "gfx/canvas_internal.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

enum { MAX_EGL_DEVICES = 8 };

typedef struct OffscreenCanvas {
    Canvas canvas;
    EGLDisplay display;
    EGLContext context;
} OffscreenCanvas;

static void offscreen_close(Canvas *canvas) {
    OffscreenCanvas *offscreen = (OffscreenCanvas *)canvas;
    if (offscreen->display) {
        eglMakeCurrent(offscreen->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(offscreen->display, offscreen->context);
        eglTerminate(offscreen->display);
    }
    free(offscreen);
}

static bool try_display(OffscreenCanvas *offscreen, EGLDisplay display) {
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL)) {
        return false;
    }
    eglBindAPI(EGL_OPENGL_API);
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (context == EGL_NO_CONTEXT || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        eglTerminate(display);
        return false;
    }
    offscreen->display = display;
    offscreen->context = context;
    return true;
}

// For drivers without Mesa's surfaceless platform.
static bool try_devices(OffscreenCanvas *offscreen) {
    PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_EGL_DEVICES];
    EGLint count = 0;
    if (!query || !query(MAX_EGL_DEVICES, devices, &count)) {
        return false;
    }
    for (EGLint i = 0; i < count; i++) {
        if (try_display(offscreen, eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL))) {
            return true;
        }
    }
    return false;
}

static bool create_context(OffscreenCanvas *offscreen) {
    EGLDisplay surfaceless = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!try_display(offscreen, surfaceless) && !try_devices(offscreen)) {
        return FAIL("cannot draw off screen: no EGL driver offers OpenGL 3.3. Install Mesa (libegl-mesa0 and "
                    "libgl1-mesa-dri on Debian)");
    }
    return gfx_load(eglGetProcAddress);
}

Canvas *canvas_open_offscreen(int width, int height) {
    OffscreenCanvas *offscreen = NEW(OffscreenCanvas, 1);
    if (!offscreen) {
        return NULL;
    }
    Canvas *canvas = &offscreen->canvas;
    canvas->close = offscreen_close;
    canvas->size =
        width > 0 && height > 0 ? (CanvasSize){width, height, 1} : (CanvasSize){DEFAULT_WIDTH, DEFAULT_HEIGHT, 1};
    GfxTextureDef color = {.width = canvas->size.width, .height = canvas->size.height};
    if (!create_context(offscreen) || !gfx_target_begin(&canvas->target, color, 0)) {
        offscreen_close(canvas);
        return NULL;
    }
    return canvas;
}
