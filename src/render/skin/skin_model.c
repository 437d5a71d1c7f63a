#include "render/skin/skin_model.h"

#include "base/memory.h"

// Many characters take flat colours from a palette image, whose swatches would bleed together in smaller mipmaps.
enum { MIPMAPS = 4 };

static GfxMesh upload_meshes(const Model *model) {
    static const GfxLayout layout = {.stride = sizeof(ModelVertex),
                                     .attributes = {{3, GFX_FLOAT, offsetof(ModelVertex, position)},
                                                    {3, GFX_FLOAT, offsetof(ModelVertex, normal)},
                                                    {2, GFX_FLOAT, offsetof(ModelVertex, uv)},
                                                    {4, GFX_UNORM8, offsetof(ModelVertex, color)},
                                                    {4, GFX_UINT16, offsetof(ModelVertex, bindings)},
                                                    {4, GFX_FLOAT, offsetof(ModelVertex, weights)}}};
    size_t vertex_count = 0, index_count = 0;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        vertex_count += model->meshes[i].vertex_count;
        index_count += model->meshes[i].index_count;
    }
    GfxMesh all = gfx_mesh_create(&layout, NULL, vertex_count, NULL, index_count);
    size_t vertex_offset = 0, index_offset = 0;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        const ModelMesh *mesh = &model->meshes[i];
        gfx_buffer_write(all.vertices, vertex_offset, mesh->vertices, mesh->vertex_count * sizeof(ModelVertex));
        gfx_buffer_write(all.indices, index_offset, mesh->indices, mesh->index_count * sizeof(uint32_t));
        vertex_offset += mesh->vertex_count * sizeof(ModelVertex);
        index_offset += mesh->index_count * sizeof(uint32_t);
    }
    return all;
}

// NULL gives a white texture. An image's top row is first, which puts it at v = 0 as the model expects.
static GfxTexture upload_image(const ModelImage *image, GfxFilter filter) {
    ModelImage white = {1, 1, .pixels = (uint8_t[]){255, 255, 255, 255}};
    if (image && MAX(image->width, image->height) > (uint32_t)gfx_limits().texture_side) {
        log_warning("a texture of %ux%u is drawn white: the graphics driver allows %d pixels a side", image->width,
                    image->height, gfx_limits().texture_side);
        image = NULL;
    }
    image = image && image->pixels ? image : &white;
    return gfx_texture_create((GfxTextureDef){(int)image->width, (int)image->height, GFX_SRGB8_ALPHA8, filter, MIPMAPS,
                                              .repeats = true, .pixels = image->pixels});
}

bool skin_model_create(SkinModel *skin, const Model *model, GfxFilter filter) {
    *skin = (SkinModel){.model = model, .texture_count = model->image_count + 1};
    skin->textures = NEW(GfxTexture, skin->texture_count);
    if (!skin->textures) {
        return false;
    }
    for (uint32_t i = 0; i < skin->texture_count; i++) {
        skin->textures[i] = upload_image(i < model->image_count ? &model->images[i] : NULL, filter);
    }
    skin->mesh = upload_meshes(model);
    return true;
}

void skin_model_destroy(SkinModel *skin) {
    gfx_mesh_destroy(skin->mesh);
    for (uint32_t i = 0; i < skin->texture_count; i++) {
        gfx_texture_destroy(skin->textures[i]);
    }
    free(skin->textures);
}

static void use_material(const SkinModel *skin, uint32_t index, int color_uniform) {
    static const ModelMaterial plain = {.color = {0.7f, 0.7f, 0.7f, 1}, .maps[MAP_COLOR].image = -1};
    const Model *model = skin->model;
    const ModelMaterial *material = index < model->material_count ? &model->materials[index] : &plain;
    gfx_set_floats(color_uniform, material->color, 3);
    gfx_bind_texture(UNIT_IMAGE, skin->textures[MIN((uint32_t)material->maps[MAP_COLOR].image, model->image_count)]);
}

void skin_model_draw(const SkinModel *skin, const bool *hidden, int color_uniform) {
    gfx_bind_mesh(skin->mesh);
    size_t first_index = 0;
    for (uint32_t i = 0, first_vertex = 0; i < skin->model->mesh_count; i++) {
        const ModelMesh *mesh = &skin->model->meshes[i];
        if (!hidden || !hidden[i]) {
            use_material(skin, mesh->material, color_uniform);
            gfx_draw_mesh(first_index, mesh->index_count, first_vertex, 1);
        }
        first_index += mesh->index_count;
        first_vertex += mesh->vertex_count;
    }
}
