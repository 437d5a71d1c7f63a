#include "render/skin/skin_pass.h"

#include "asset/model/pose.h"
#include "base/memory.h"
#include "gfx/shader.h"
#include "render/skin/shared_skins.h"
#include "render/skin/skin_model.h"

// For culling, in heights from the feet. Generous, since a model may be long, or hold a spear.
static const float CHARACTER_REACH = 3;

typedef struct SkinProgram {
    GLuint id;
    GLint first_binding, color;
} SkinProgram;

typedef struct SkinDraw {
    uint32_t character, model, first_binding;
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
    uint32_t binding_count;
    ARRAY(Affine) bindings; // as the host works them out
    SharedSkins shared;
};

static bool build_program(SkinProgram *program, const char *defines, const Quality *quality) {
    GLuint id = shader_build("skin.vert", "skin.frag", defines, quality);
    if (id) {
        *program = (SkinProgram){id, glGetUniformLocation(id, "first_binding"), glGetUniformLocation(id, "material")};
    }
    return id;
}

SkinPass *skin_pass_create(const Quality *quality, Device *sharer) {
    SkinPass *pass = NEW(SkinPass, 1);
    if (!pass) {
        return NULL;
    }
    pass->quality = *quality;
    shared_skins_start(&pass->shared, sharer);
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
    pass->models.count = pass->draws.count = pass->shared.source_count = 0;
}

void skin_pass_destroy(SkinPass *pass) {
    if (!pass) {
        return;
    }
    skin_pass_forget_models(pass);
    for (Viewer viewer = 0; viewer < VIEWER_COUNT; viewer++) {
        glDeleteProgram(pass->programs[viewer].id);
    }
    shared_skins_end(&pass->shared);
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
    pass->models.items[pass->models.count++].first_source = shared_skins_add_model(&pass->shared, model);
    return true;
}

static bool add_character(SkinPass *pass, const InterpolatedSnapshot *interpolated, uint32_t index, const View *view) {
    const SnapshotCharacter *character = &interpolated->current->characters[index];
    const Model *model = character->model;
    if (!model || (uint64_t)character->first_joint + model->node_count > interpolated->current->joint_count) {
        return true;
    }
    SkinDraw draw = {.character = index, .first_binding = pass->binding_count, .hidden = character->hidden};
    vec3s feet = vec3_from_keel(interpolated_character_position(interpolated, index));
    for (Viewer viewer = 0; viewer < VIEWER_COUNT; viewer++) {
        draw.is_seen[viewer] = view_sees(view, viewer, feet, CHARACTER_REACH * character->height);
    }
    if (!draw.is_seen[VIEWER_CAMERA] && !draw.is_seen[VIEWER_SUN]) {
        return true;
    }
    pass->binding_count += model->binding_count;
    return find_or_upload(pass, model, &draw.model) && ARRAY_PUSH(pass->draws, draw);
}

static bool pose_on_host(SkinPass *pass, const InterpolatedSnapshot *interpolated) {
    if (!ARRAY_RESERVE(pass->bindings, pass->binding_count)) {
        return false;
    }
    for (uint32_t i = 0; i < pass->draws.count; i++) {
        const SkinDraw *draw = &pass->draws.items[i];
        const Model *model = pass->models.items[draw->model].model;
        for (uint32_t j = 0; j < model->binding_count; j++) {
            Affine joint = interpolated_joint(interpolated, draw->character, model->bindings[j].node);
            pass->bindings.items[draw->first_binding + j] = affine_multiply(&joint, &model->bindings[j].offset);
        }
    }
    return true;
}

// False if the host must do it instead. Each new shared buffer is checked against the host once.
static bool pose_on_device(SkinPass *pass, const InterpolatedSnapshot *interpolated) {
    SharedSkins *shared = &pass->shared;
    if (pass->binding_count == 0 || !shared_skins_begin(shared, interpolated)) {
        return false;
    }
    bool ok = true, is_new = false;
    for (uint32_t i = 0; ok && i < pass->draws.count; i++) {
        const SkinDraw *draw = &pass->draws.items[i];
        ok = shared_skins_add(shared, interpolated, draw->character, pass->models.items[draw->model].first_source,
                              draw->first_binding);
    }
    ok = ok && shared_skins_pose(shared, interpolated, pass->binding_count, &is_new) &&
         (!is_new ||
          (pose_on_host(pass, interpolated) && shared_skins_check(shared, pass->bindings.items, pass->binding_count)));
    if (!ok) {
        shared_skins_give_up(shared);
    }
    return ok;
}

bool skin_pass_prepare(SkinPass *pass, const InterpolatedSnapshot *interpolated, const View *view) {
    pass->draws.count = pass->binding_count = 0;
    for (uint32_t i = 0; i < interpolated->current->character_count; i++) {
        if (!add_character(pass, interpolated, i, view)) {
            return false;
        }
    }
    if (pass->binding_count > (uint32_t)pass->max_texels / 3) {
        return FAIL("the characters in sight have %u bones, and the graphics driver allows %d", pass->binding_count,
                    pass->max_texels / 3);
    }
    bool is_shared = pose_on_device(pass, interpolated);
    if (!is_shared) {
        if (!pose_on_host(pass, interpolated)) {
            return false;
        }
        glBindBuffer(GL_TEXTURE_BUFFER, pass->buffer);
        glBufferData(GL_TEXTURE_BUFFER, pass->binding_count * (GLsizeiptr)sizeof(Affine), pass->bindings.items,
                     GL_STREAM_DRAW);
    }
    glActiveTexture(GL_TEXTURE0 + UNIT_BINDINGS);
    glBindTexture(GL_TEXTURE_BUFFER, pass->texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, is_shared ? pass->shared.gl_buffer : pass->buffer);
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
