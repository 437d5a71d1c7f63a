#include "render/screen_pass.h"

bool screen_pass_create(ScreenPass *pass, const char *fragment, const Quality *quality) {
    glGenVertexArrays(1, &pass->array);
    pass->program = shader_build("screen.vert", fragment, "", quality);
    return pass->program;
}

void screen_pass_destroy(ScreenPass *pass) {
    glDeleteVertexArrays(1, &pass->array);
    glDeleteProgram(pass->program);
}

void screen_pass_draw(const ScreenPass *pass) {
    glUseProgram(pass->program);
    glBindVertexArray(pass->array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}
