#include "render/skin/skin_model.h"

#include "base/memory.h"
#include "gfx/shader.h"

static void upload_meshes(const Model *model) {
    size_t vertex_bytes = 0;
    size_t index_bytes = 0;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        vertex_bytes += model->meshes[i].vertex_count * sizeof(ModelVertex);
        index_bytes += model->meshes[i].index_count * sizeof(uint32_t);
    }
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)vertex_bytes, NULL, GL_STATIC_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)index_bytes, NULL, GL_STATIC_DRAW);
    GLintptr vertex_offset = 0;
    GLintptr index_offset = 0;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        const ModelMesh *mesh = &model->meshes[i];
        GLsizeiptr vertex_size = mesh->vertex_count * (GLsizeiptr)sizeof(ModelVertex);
        GLsizeiptr index_size = mesh->index_count * (GLsizeiptr)sizeof(uint32_t);
        glBufferSubData(GL_ARRAY_BUFFER, vertex_offset, vertex_size, mesh->vertices);
        glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, index_offset, index_size, mesh->indices);
        vertex_offset += vertex_size;
        index_offset += index_size;
    }
}

// White for NULL. The top row goes first, which puts it at v = 0 as the model expects.
static void upload_image(GLuint texture, const ModelImage *image, const Quality *quality) {
    ModelImage white = {1, 1, (uint8_t[]){255, 255, 255, 255}};
    GLint largest = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    if (image && MAX(image->width, image->height) > (uint32_t)largest) {
        log_warning("a texture of %ux%u is drawn white: the graphics driver allows %d pixels a side", image->width,
                    image->height, largest);
        image = NULL;
    }
    image = image && image->pixels ? image : &white;
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, (GLsizei)image->width, (GLsizei)image->height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, image->pixels);
    // Many characters take flat colours from a palette image, whose swatches would run together in tiny mipmaps.
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 4);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    quality->blends_mipmaps ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_NEAREST);
}

bool skin_model_create(SkinModel *skin, const Model *model, const Quality *quality) {
    static const Layout layout = {.stride = sizeof(ModelVertex),
                                  .attributes = {{3, GL_FLOAT, offsetof(ModelVertex, position)},
                                                 {3, GL_FLOAT, offsetof(ModelVertex, normal)},
                                                 {2, GL_FLOAT, offsetof(ModelVertex, uv)},
                                                 {4, GL_UNSIGNED_BYTE, offsetof(ModelVertex, color)},
                                                 {4, GL_UNSIGNED_SHORT, offsetof(ModelVertex, bindings)},
                                                 {4, GL_FLOAT, offsetof(ModelVertex, weights)}}};
    *skin = (SkinModel){.model = model, .image_count = model->image_count + 1};
    skin->images = NEW(GLuint, skin->image_count);
    if (!skin->images) {
        return false;
    }
    glGenTextures((GLsizei)skin->image_count, skin->images);
    for (uint32_t i = 0; i < skin->image_count; i++) {
        upload_image(skin->images[i], i < model->image_count ? &model->images[i] : NULL, quality);
    }
    glGenVertexArrays(1, &skin->array);
    glGenBuffers(1, &skin->vertices);
    glGenBuffers(1, &skin->indices);
    glBindVertexArray(skin->array);
    glBindBuffer(GL_ARRAY_BUFFER, skin->vertices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, skin->indices);
    upload_meshes(model);
    layout_apply(&layout, 0);
    return true;
}

void skin_model_destroy(SkinModel *skin) {
    glDeleteVertexArrays(1, &skin->array);
    glDeleteBuffers(1, &skin->vertices);
    glDeleteBuffers(1, &skin->indices);
    glDeleteTextures((GLsizei)skin->image_count, skin->images);
    free(skin->images);
}

static void use_material(const SkinModel *skin, uint32_t index, GLint color_location) {
    static const ModelMaterial plain = {{0.7f, 0.7f, 0.7f, 1}, -1};
    const Model *model = skin->model;
    const ModelMaterial *material = index < model->material_count ? &model->materials[index] : &plain;
    glUniform3fv(color_location, 1, material->color);
    glBindTexture(GL_TEXTURE_2D, skin->images[MIN((uint32_t)material->image, model->image_count)]);
}

void skin_model_draw(const SkinModel *skin, const bool *hidden, GLint color_location) {
    glBindVertexArray(skin->array);
    size_t first_index = 0;
    GLint first_vertex = 0;
    for (uint32_t i = 0; i < skin->model->mesh_count; i++) {
        const ModelMesh *mesh = &skin->model->meshes[i];
        if (!hidden || !hidden[i]) {
            use_material(skin, mesh->material, color_location);
            glDrawElementsBaseVertex(GL_TRIANGLES, (GLsizei)mesh->index_count, GL_UNSIGNED_INT,
                                     buffer_offset(first_index * sizeof(uint32_t)), first_vertex);
        }
        first_index += mesh->index_count;
        first_vertex += (GLint)mesh->vertex_count;
    }
}
