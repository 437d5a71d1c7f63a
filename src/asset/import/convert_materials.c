#include "asset/import/convert.h"
#include "base/limits.h"
#include "io/file.h"

#include <assimp/material.h>
#include <limits.h>
#include <stb_image.h>
#include <string.h>

static bool image_decode(const void *bytes, size_t size, ModelImage *image) {
    int width = 0, height = 0, length = (int)MIN(size, INT_MAX);
    if (stbi_info_from_memory(bytes, length, &width, &height, NULL) && MAX(width, height) > MAX_IMAGE_SIDE) {
        return FAIL("it is %d by %d pixels, and the limit is %d a side", width, height, MAX_IMAGE_SIDE);
    }
    stbi_set_flip_vertically_on_load_thread(0); // the calling program may have set it
    uint8_t *pixels = stbi_load_from_memory(bytes, length, &width, &height, NULL, 4);
    *image = (ModelImage){(uint32_t)width, (uint32_t)height, pixels};
    return pixels || FAIL("it is not a readable image (%s)", stbi_failure_reason());
}

static void use_forward_slashes(char *path) {
    while ((path = strchr(path, '\\'))) {
        *path = '/';
    }
}

// glTF's embedded images are "*0" and so on; FBX's go by the path that they had on the artist's machine.
static const struct aiTexture *find_embedded(const Conversion *conversion, const char *name) {
    const struct aiScene *scene = conversion->scene;
    if (name[0] == '*') {
        unsigned long index = strtoul(name + 1, NULL, 10);
        return index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    }
    const struct aiTexture *namesake = NULL;
    for (unsigned i = 0; conversion->format != FORMAT_GLTF && i < scene->mNumTextures; i++) {
        struct aiString stored = scene->mTextures[i]->mFilename;
        use_forward_slashes(stored.data);
        if (strcmp(stored.data, name) == 0) {
            return scene->mTextures[i];
        }
        namesake = strcmp(path_name(stored.data), path_name(name)) == 0 ? scene->mTextures[i] : namesake;
    }
    return namesake;
}

// A path is often stale, with the image saved beside the model instead.
static char *read_external(const Conversion *conversion, const char *name, size_t *size) {
    static const char *const folders[] = {"", "textures/", "Textures/"};
    char *bytes = import_side_file(conversion->import, conversion->path, name, size);
    for (size_t i = 0; !bytes && i < COUNT_OF(folders); i++) {
        char *nearby = text_format("%s%s", folders[i], path_name(name));
        bytes = nearby ? import_side_file(conversion->import, conversion->path, nearby, size) : NULL;
        free(nearby);
    }
    return bytes;
}

static bool image_load(const Conversion *conversion, const char *name, ModelImage *image) {
    const struct aiTexture *embedded = find_embedded(conversion, name);
    if (embedded) { // these formats embed whole image files, whose size Assimp gives as the width
        return image_decode(embedded->pcData, embedded->mWidth, image);
    }
    size_t size = 0;
    char *bytes = read_external(conversion, name, &size);
    bool ok = (bytes || FAIL("the file is missing")) && image_decode(bytes, size, image);
    free(bytes);
    return ok;
}

// Empty if there is none.
static struct aiString texture_name(const struct aiMaterial *material) {
    struct aiString name = {0};
    if (aiGetMaterialString(material, _AI_MATKEY_TEXTURE_BASE, aiTextureType_DIFFUSE, 0, &name) != aiReturn_SUCCESS) {
        aiGetMaterialString(material, _AI_MATKEY_TEXTURE_BASE, aiTextureType_BASE_COLOR, 0, &name);
    }
    use_forward_slashes(name.data);
    return name;
}

static bool find_image(const Conversion *conversion, uint32_t material, int32_t *image) {
    Model *model = conversion->model;
    struct aiString name = texture_name(conversion->scene->mMaterials[material]);
    *image = -1;
    if (name.length == 0) {
        return true;
    }
    for (uint32_t earlier = 0; earlier < material; earlier++) {
        struct aiString other = texture_name(conversion->scene->mMaterials[earlier]);
        if (strcmp(other.data, name.data) == 0) {
            *image = model->materials[earlier].image;
            return true;
        }
    }
    if (image_load(conversion, name.data, &model->images[model->image_count])) {
        *image = (int32_t)model->image_count++;
        return true;
    }
    return import_warn(conversion->import, text_format("texture \"%s\": %s, so the material's colour is used instead",
                                                       name.data, keel_last_error()));
}

static void find_color(const Conversion *conversion, const struct aiMaterial *source, ModelMaterial *material) {
    struct aiColor4D color = {1, 1, 1, 1};
    // In glTF the colour tints the texture; elsewhere the texture replaces it.
    if (conversion->format == FORMAT_GLTF || material->image < 0) {
        aiGetMaterialColor(source, AI_MATKEY_COLOR_DIFFUSE, &color);
    }
    struct aiString mode = {0};
    aiGetMaterialString(source, "$mat.gltf.alphaMode", 0, 0, &mode);
    bool is_opaque = mode.length == 0 || strcmp(mode.data, "OPAQUE") == 0;
    memcpy(material->color, (float[]){color.r, color.g, color.b, is_opaque ? 1 : color.a}, sizeof material->color);
}

bool convert_materials(Conversion *conversion) {
    Model *model = conversion->model;
    uint32_t count = conversion->scene->mNumMaterials;
    model->materials = NEW(ModelMaterial, count);
    model->images = NEW(ModelImage, count);
    if (!model->materials || !model->images) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        ModelMaterial *material = &model->materials[model->material_count++];
        if (!find_image(conversion, i, &material->image)) {
            return false;
        }
        find_color(conversion, conversion->scene->mMaterials[i], material);
    }
    return true;
}
