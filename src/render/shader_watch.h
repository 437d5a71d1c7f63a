// Hot reloading: rebuilds the renderer when a file changes in shaders/, beside the assets folder.
#pragma once

#include "io/file_watch.h"
#include "render/renderer.h"

// Starts zeroed.
typedef struct ShaderWatch {
    bool has_started;
    char *folder; // NULL where Keel is installed without it
    FileWatch watch;
    char *problem; // why the last edit was rejected, or NULL
} ShaderWatch;

// Call before each frame. An edit that does not compile leaves the renderer as it was.
void shader_watch_step(ShaderWatch *shaders, Canvas *canvas, Renderer **renderer);
void shader_watch_free(ShaderWatch *shaders);
