// A framebuffer with colour and depth.
#pragma once

#include <glad/gl.h>
#include <stdbool.h>

// Starts zeroed.
typedef struct Target {
    GLuint framebuffer, color, depth;
    GLuint texture; // holds the colour instead where there is no multisampling
    int width, height;
} Target;

// Binds it, making it anew if the size has changed. `samples` is 0 for no multisampling.
bool target_resize(Target *target, int width, int height, int samples);
void target_destroy(Target *target);
