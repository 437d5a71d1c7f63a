// A small texture of smooth noise that tiles, from which shaders make clouds, grass and stone.
#pragma once

#include <glad/gl.h>

// 0 on failure.
GLuint noise_create(void);
void noise_bind(GLuint texture);
