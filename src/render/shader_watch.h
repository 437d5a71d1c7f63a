// Builds the renderer again when the files of shaders/, beside the assets folder, differ from those that it has.
#pragma once

#include "io/file_watch.h"
#include "render/renderer.h"

// Starts zeroed.
typedef struct ShaderWatch {
    bool has_started;
    char *folder; // NULL where Keel is installed without it
    FileWatch watch;
    char *problem; // why the last save was refused, or NULL
} ShaderWatch;

// Call it before each frame. A save that does not compile leaves the renderer as it was.
void shader_watch_step(ShaderWatch *shaders, Canvas *canvas, Renderer **renderer);
void shader_watch_free(ShaderWatch *shaders);
