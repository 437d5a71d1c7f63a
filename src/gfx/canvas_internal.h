// What windows and off-screen canvases share. Each kind embeds this as its first member.
#pragma once

#include "compute/gl_interop.h"
#include "gfx/canvas.h"
#include "gfx/gfx_internal.h"

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720 };

struct Canvas {
    CanvasSize size;
    RawInput input;
    const InputMap *map;
    GfxTarget target; // zeroed for a window
    bool is_software;
    Device *interop_device;           // or NULL
    GlContext (*find_glx)(void);      // optional
    Controls (*poll)(Canvas *canvas); // optional
    void (*present)(Canvas *canvas);  // optional
    void (*close)(Canvas *canvas);
};
