#include "render/skin_pass.h"

#include "asset/model_pose.h"
#include "base/memory.h"
#include "render/shader.h"
#include "render/skin_model.h"

// For culling, in heights from the feet. Generous, since a model may be long, or hold a spear.
static const float CHARACTER_REACH = 3;

typedef struct SkinProgram {
    GLuint id;
    GLint first_binding, color;
} SkinProgram;

typedef struct SkinDraw {
    uint32_t model, first_binding;
    const bool *hidden;
    bool is_seen[VIEWER_COUNT];
} SkinDraw;

struct SkinPass {
    Quality quality;
    SkinProgram programs[VIEWER_COUNT];
    GLuint buffer, texture;
    GLint max_texels;
    ARRAY(SkinModel) models;
    ARRAY(SkinDraw) draws;
    ARRAY(Affine) bindings;
};

static bool build_program(SkinProgram *program, const char *defines, const Quality *quality) {
    GLuint id = shader_build("skin.vert", "skin.frag", defines, quality);
    if (id) {
        *program = (SkinProgram){id, glGetUniformLocation(id, "first_binding"), glGetUniformLocation(id, "material")};
    }
    return id;
}

SkinPass *skin_pass_create(const Quality *quality) {
    SkinPass *pass = NEW(SkinPass, 1);
    if (!pass) {
        return NULL;
    }
    pass->quality = *quality;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &pass->max_texels);
    glGenBuffers(1, &pass->buffer);
    glGenTextures(1, &pass->texture);
    if (!build_program(&pass->programs[VIEWER_CAMERA], "", quality) ||
        !build_program(&pass->programs[VIEWER_SUN], "#define FROM_SUN", quality)) {
        skin_pass_destroy(pass);
        return NULL;
    }
    return pass;
}

void skin_pass_forget_models(SkinPass *pass) {
    for (uint32_t i = 0; i < pass->models.count; i++) {
        skin_model_destroy(&pass->models.items[i]);
    }
    pass->models.count = pass->draws.count = 0;
}

void skin_pass_destroy(SkinPass *pass) {
    if (!pass) {
        return;
    }
    skin_pass_forget_models(pass);
    for (Viewer viewer = 0; viewer < VIEWER_COUNT; viewer++) {
        glDeleteProgram(pass->programs[viewer].id);
    }
    glDeleteBuffers(1, &pass->buffer);
    glDeleteTextures(1, &pass->texture);
    free(pass->models.items);
    free(pass->draws.items);
    free(pass->bindings.items);
    free(pass);
}

static bool find_or_upload(SkinPass *pass, const Model *model, uint32_t *index) {
    for (*index = 0; *index < pass->models.count; ++*index) {
        if (pass->models.items[*index].model == model) {
            return true;
        }
    }
    if (!ARRAY_RESERVE(pass->models, *index + 1) ||
        !skin_model_create(&pass->models.items[*index], model, &pass->quality)) {
        return false;
    }
    pass->models.count++;
    return true;
}

static bool add_character(SkinPass *pass, const Moment *moment, uint32_t index, const View *view) {
    const SnapshotCharacter *character = &moment->current->characters[index];
    const Model *model = character->model;
    if (!model || (uint64_t)character->first_joint + model->node_count > moment->current->joint_count) {
        return true;
    }
    SkinDraw draw = {.first_binding = pass->bindings.count, .hidden = character->hidden};
    vec3s feet = vec3_from_keel(moment_character_position(moment, index));
    for (Viewer viewer = 0; viewer < VIEWER_COUNT; viewer++) {
        draw.is_seen[viewer] = view_sees(view, viewer, feet, CHARACTER_REACH * character->height);
    }
    if (!draw.is_seen[VIEWER_CAMERA] && !draw.is_seen[VIEWER_SUN]) {
        return true;
    }
    if (!find_or_upload(pass, model, &draw.model) ||
        !ARRAY_RESERVE(pass->bindings, (size_t)pass->bindings.count + model->binding_count)) {
        return false;
    }
    for (uint32_t i = 0; i < model->binding_count; i++) {
        Affine joint = moment_joint(moment, index, model->bindings[i].node);
        pass->bindings.items[pass->bindings.count++] = affine_multiply(&joint, &model->bindings[i].offset);
    }
    return ARRAY_PUSH(pass->draws, draw);
}

bool skin_pass_prepare(SkinPass *pass, const Moment *moment, const View *view) {
    pass->draws.count = pass->bindings.count = 0;
    for (uint32_t i = 0; i < moment->current->character_count; i++) {
        if (!add_character(pass, moment, i, view)) {
            return false;
        }
    }
    if (pass->bindings.count > (uint32_t)pass->max_texels / 3) {
        return FAIL("the characters in sight have %u bones, and the graphics driver allows %d", pass->bindings.count,
                    pass->max_texels / 3);
    }
    glBindBuffer(GL_TEXTURE_BUFFER, pass->buffer);
    glBufferData(GL_TEXTURE_BUFFER, pass->bindings.count * (GLsizeiptr)sizeof(Affine), pass->bindings.items,
                 GL_STREAM_DRAW);
    glActiveTexture(GL_TEXTURE0 + UNIT_BINDINGS);
    glBindTexture(GL_TEXTURE_BUFFER, pass->texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, pass->buffer);
    glActiveTexture(GL_TEXTURE0 + UNIT_IMAGE);
    return true;
}

// No face is culled: a cape has two sides, and a mirrored part is wound backwards.
void skin_pass_draw(const SkinPass *pass, Viewer viewer) {
    const SkinProgram *program = &pass->programs[viewer];
    glUseProgram(program->id);
    for (uint32_t i = 0; i < pass->draws.count; i++) {
        const SkinDraw *draw = &pass->draws.items[i];
        if (draw->is_seen[viewer]) {
            glUniform1i(program->first_binding, (GLint)draw->first_binding);
            skin_model_draw(&pass->models.items[draw->model], draw->hidden, program->color);
        }
    }
}
