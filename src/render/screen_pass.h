// One triangle that covers the picture at the far plane, such as the sky.
#pragma once

#include "gfx/shader.h"

typedef struct ScreenPass {
    GLuint program, array;
} ScreenPass;

bool screen_pass_create(ScreenPass *pass, const char *fragment, const Quality *quality);
void screen_pass_destroy(ScreenPass *pass);
void screen_pass_draw(const ScreenPass *pass);
