#include "render/water_pass.h"

#include "gfx/shader.h"
#include "render/appearance.h"

struct WaterPass {
    const MeshStore *meshes;
    GLuint program, buffer;
    GLuint framebuffer, depth; // a copy of the scene's depth, which cannot be read while it is drawn to
    int width, height;
    ARRAY(Instance) volumes;
};

WaterPass *water_pass_create(const MeshStore *meshes, const Quality *quality) {
    WaterPass *pass = NEW(WaterPass, 1);
    if (!pass) {
        return NULL;
    }
    pass->meshes = meshes;
    glGenBuffers(1, &pass->buffer);
    glGenFramebuffers(1, &pass->framebuffer);
    glGenTextures(1, &pass->depth);
    pass->program = shader_build("water.vert", "water.frag", "", quality);
    if (!pass->program) {
        water_pass_destroy(pass);
        return NULL;
    }
    return pass;
}

void water_pass_destroy(WaterPass *pass) {
    if (pass) {
        glDeleteProgram(pass->program);
        glDeleteBuffers(1, &pass->buffer);
        glDeleteFramebuffers(1, &pass->framebuffer);
        glDeleteTextures(1, &pass->depth);
        free(pass->volumes.items);
        free(pass);
    }
}

static void copy_depth(WaterPass *pass, const Target *scene) {
    int width = scene->width, height = scene->height;
    glBindTexture(GL_TEXTURE_2D, pass->depth);
    glBindFramebuffer(GL_FRAMEBUFFER, pass->framebuffer);
    if (pass->width != width || pass->height != height) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, width, height, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT,
                     NULL);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, pass->depth, 0);
        glDrawBuffer(GL_NONE);
        glReadBuffer(GL_NONE);
        pass->width = width;
        pass->height = height;
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, scene->framebuffer);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, scene->framebuffer);
}

static bool find_volumes(WaterPass *pass, const InterpolatedSnapshot *interpolated, const View *view) {
    pass->volumes.count = 0;
    for (uint32_t i = 0; i < interpolated->current->shape_count; i++) {
        if (interpolated->current->shapes[i].role == ROLE_WATER && snapshot_shape_is_drawn(interpolated->current, i)) {
            Appearance water = appearance_of_shape(interpolated, i);
            if (view_sees(view, VIEWER_CAMERA, vec3_load(water.instance.position), water.reach) &&
                !ARRAY_PUSH(pass->volumes, water.instance)) {
                return false;
            }
        }
    }
    return true;
}

// From outside, the near faces let the depth test spare every pixel in which land hides the sea. From inside, only
// the far faces can be seen.
static void draw_volume(const WaterPass *pass, uint32_t index, const View *view) {
    static const float margin = 0.1f; // m
    const Instance *volume = &pass->volumes.items[index];
    vec3s offset = glms_vec3_sub(glms_vec3(view->uniforms.eye), vec3_load(volume->position));
    vec3s local = glms_quat_rotatev(glms_quat_conjugate(quat_load(volume->rotation)), offset);
    bool is_outside = glms_vec3_max(glms_vec3_sub(glms_vec3_abs(local), vec3_load(volume->half_size))) > margin;
    (is_outside ? glEnable : glDisable)(GL_DEPTH_TEST);
    glCullFace(is_outside ? GL_BACK : GL_FRONT);
    mesh_store_draw(pass->meshes, MESH_BOX, index, 1);
}

bool water_pass_draw(WaterPass *pass, const InterpolatedSnapshot *interpolated, const View *view, const Target *scene) {
    bool ok = find_volumes(pass, interpolated, view);
    if (!ok || !pass->volumes.count) {
        return ok;
    }
    copy_depth(pass, scene);
    glBindBuffer(GL_ARRAY_BUFFER, pass->buffer);
    glBufferData(GL_ARRAY_BUFFER, pass->volumes.count * (GLsizeiptr)sizeof(Instance), pass->volumes.items,
                 GL_STREAM_DRAW);
    glUseProgram(pass->program);
    glUniform1f(glGetUniformLocation(pass->program, "is_flat"), snapshot_is_flat(interpolated->current) ? 1 : 0);
    glUniform1f(glGetUniformLocation(pass->program, "focus_drop"), -view->uniforms.ray_ahead.y * view->focus_distance);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_DEPTH_CLAMP);
    glEnable(GL_CULL_FACE);
    for (uint32_t i = 0; i < pass->volumes.count; i++) {
        draw_volume(pass, i, view);
    }
    glCullFace(GL_BACK);
    glDisable(GL_CULL_FACE);
    glDisable(GL_DEPTH_CLAMP);
    glBindTexture(GL_TEXTURE_2D, 0);
    return true;
}
