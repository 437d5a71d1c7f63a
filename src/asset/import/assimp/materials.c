// Converts Assimp's materials: a base colour or a texture.
#include "asset/import/assimp/assimp_internal.h"
#include "base/path.h"

#include <assimp/material.h>
#include <string.h>

// An embedded image is named by its index, as "*0", or by the path that it had on the artist's machine.
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
    if (name[0] == '*') {
        unsigned long index = strtoul(name + 1, NULL, 10);
        return index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    }
    const struct aiTexture *same_name = NULL;
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        struct aiString stored = scene->mTextures[i]->mFilename;
        use_forward_slashes(stored.data);
        if (strcmp(stored.data, name) == 0) {
            return scene->mTextures[i];
        }
        same_name = strcmp(path_name(stored.data), path_name(name)) == 0 ? scene->mTextures[i] : same_name;
    }
    return same_name;
}

static bool convert_material(const Conversion *conversion, const struct aiMaterial *source, ModelMaterial *material) {
    struct aiString name = {0};
    if (aiGetMaterialString(source, _AI_MATKEY_TEXTURE_BASE, aiTextureType_DIFFUSE, 0, &name) != aiReturn_SUCCESS) {
        aiGetMaterialString(source, _AI_MATKEY_TEXTURE_BASE, aiTextureType_BASE_COLOR, 0, &name);
    }
    use_forward_slashes(name.data);
    const struct aiTexture *texture = find_embedded(conversion->scene, name.data);
    // These formats embed whole image files, and Assimp gives the size in bytes as the width.
    Bytes embedded = texture ? (Bytes){(const char *)texture->pcData, texture->mWidth} : (Bytes){0};
    *material = model_plain_material();
    bool ok =
        name.length == 0 || import_texture(conversion->import, name.data, embedded, &material->maps[MAP_COLOR].image);
    struct aiColor4D color = {1, 1, 1, 1};
    if (material->maps[MAP_COLOR].image < 0) { // unlike glTF's, these formats' textures replace the colour
        aiGetMaterialColor(source, AI_MATKEY_COLOR_DIFFUSE, &color);
    }
    memcpy(material->color, (float[]){color.r, color.g, color.b, 1}, sizeof material->color);
    return ok;
}

bool convert_materials(Conversion *conversion) {
    Model *model = conversion->model;
    uint32_t count = conversion->scene->mNumMaterials;
    model->materials = NEW(ModelMaterial, count);
    model->images = NEW(ModelImage, count);
    bool ok = model->materials && model->images;
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = convert_material(conversion, conversion->scene->mMaterials[i], &model->materials[model->material_count++]);
    }
    return ok;
}
