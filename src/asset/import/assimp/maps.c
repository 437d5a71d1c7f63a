// Converts the textures of Assimp's materials. These formats have an image for each quantity, which glTF packs
// together.
#include "asset/import/assimp/assimp_internal.h"
#include "asset/import/mesh.h"
#include "asset/import/texture.h"
#include "base/path.h"

#include <assimp/material.h>
#include <math.h>
#include <string.h>

// The height of a bump map's white above its black, as a share of the image's width. The formats give it no unit.
static const float BUMP_HEIGHT = 0.004F;

// A list that ends with aiTextureType_NONE.
#define TYPES(...) ((const enum aiTextureType[]){__VA_ARGS__, aiTextureType_NONE})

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

static uint8_t wrap_of(enum aiTextureMapMode mode) {
    return mode == aiTextureMapMode_Wrap ? WRAP_REPEAT : mode == aiTextureMapMode_Mirror ? WRAP_MIRROR : WRAP_CLAMP;
}

// Assimp has flipped the sign of the offset in v.
static MapOptions options_of(const struct aiMaterial *source, enum aiTextureType type) {
    float given[5] = {0, 0, 1, 1}; // an aiUVTransform: the offset, the scale and an angle
    unsigned count = COUNT_OF(given);
    aiGetMaterialFloatArray(source, _AI_MATKEY_UVTRANSFORM_BASE, type, 0, given, &count);
    return (MapOptions){{given[0], -given[1]}, {given[2], given[3]}, .bump = 1};
}

static void apply_options(const MapOptions *options, ModelTexture *map) {
    const float *scale = options->scale, *offset = options->offset;
    const float rows[2][3] = {{scale[0], 0, offset[0]}, {0, scale[1], 1 - scale[1] - offset[1]}};
    if (isnormal(scale[0] * scale[1]) && isfinite(offset[0] + offset[1])) {
        memcpy(map->transform, rows, sizeof rows);
    }
    if (options->is_clamped) {
        map->sampler = (ModelSampler){.wrap_u = WRAP_CLAMP, .wrap_v = WRAP_CLAMP};
    }
}

// Takes the first of the types that the material has a readable texture for. Leaves the map alone if there is none.
static bool read_map_and_options(const Conversion *conversion, const struct aiMaterial *source,
                                 const enum aiTextureType *types, ModelTexture *map, MapOptions *options) {
    for (; *types != aiTextureType_NONE && map->image < 0; types++) {
        struct aiString written = {0};
        unsigned set = 0;
        enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
        aiGetMaterialTexture(source, *types, 0, &written, NULL, &set, NULL, NULL, modes, NULL);
        use_forward_slashes(written.data);
        *options = options_of(source, *types);
        const char *name = conversion->format == FORMAT_OBJ ? mtl_read_options(written.data, options) : written.data;
        const struct aiTexture *texture = find_embedded(conversion->scene, name);
        // These formats embed whole image files, and Assimp gives the size in bytes as the width.
        Bytes embedded = texture ? (Bytes){(const char *)texture->pcData, texture->mWidth} : (Bytes){0};
        if (name[0] && !import_texture(conversion->import, name, embedded, &map->image)) {
            return false;
        }
        if (map->image >= 0) {
            map->uv_set = set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? (uint8_t)set : 0;
            map->sampler = (ModelSampler){.wrap_u = wrap_of(modes[0]), .wrap_v = wrap_of(modes[1])};
            apply_options(options, map);
        }
    }
    return true;
}

static bool read_map(const Conversion *conversion, const struct aiMaterial *source, const enum aiTextureType *types,
                     ModelTexture *map) {
    return read_map_and_options(conversion, source, types, map, &(MapOptions){0});
}

static bool has_alpha(const ModelImage *image) {
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        if (image->pixels[4 * i + 3] < UINT8_MAX) {
            return true;
        }
    }
    return false;
}

static void make_cutout(const ModelImage *const sources[2], float u, float v, const void *channel, uint8_t out[4]) {
    memcpy(out, image_pixel(sources[0], u, v), 3);
    out[3] = image_pixel(sources[1], u, v)[*(const int *)channel];
}

// Unlike glTF's, these formats' textures replace the colour.
static bool read_color_map(const Conversion *conversion, const struct aiMaterial *source, ModelMaterial *material) {
    ModelTexture *color = &material->maps[MAP_COLOR], opacity = *color;
    if (!read_map(conversion, source, TYPES(aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR), color) ||
        !read_map(conversion, source, TYPES(aiTextureType_OPACITY), &opacity)) {
        return false;
    }
    if (color->image >= 0) {
        material->color[0] = material->color[1] = material->color[2] = 1;
    }
    if (opacity.image >= 0 && opacity.image != color->image) {
        int channel = has_alpha(&conversion->model->images[opacity.image]) ? 3 : 0;
        ImageRecipe recipe = {"cutout", make_cutout, {color->image, opacity.image}, &channel, sizeof channel};
        *color = color->image >= 0 ? *color : opacity;
        if (!import_derive_image(conversion->import, recipe, &color->image)) {
            return false;
        }
    }
    // An MTL asks for a cut-out with an opacity map. Without one, its colour's alpha often holds gloss.
    bool may_cut = opacity.image >= 0 || conversion->format != FORMAT_OBJ;
    if (may_cut && material->alpha_mode == ALPHA_OPAQUE && color->image >= 0 &&
        has_alpha(&conversion->model->images[color->image])) {
        material->alpha_mode = ALPHA_MASK;
    }
    return true;
}

// These are the channels of glTF's packed image, and serve for a grey one too.
static void make_metal(const ModelImage *const sources[2], float u, float v, const void *user, uint8_t out[4]) {
    (void)user;
    out[0] = out[3] = UINT8_MAX;
    out[1] = image_pixel(sources[0], u, v)[1];
    out[2] = image_pixel(sources[1], u, v)[2];
}

// Blender puts its roughness map in the place of the shininess.
static bool read_metal_map(const Conversion *conversion, const struct aiMaterial *source, ModelMaterial *material) {
    ModelTexture *map = &material->maps[MAP_METALLIC_ROUGHNESS], roughness = *map, metal = *map;
    bool is_blender = conversion->is_from_pbr_blender;
    bool ok =
        read_map(conversion, source,
                 TYPES(aiTextureType_DIFFUSE_ROUGHNESS, is_blender ? aiTextureType_SHININESS : aiTextureType_NONE),
                 &roughness) &&
        read_map(conversion, source, TYPES(aiTextureType_METALNESS), &metal);
    if (!ok || (roughness.image < 0 && metal.image < 0)) {
        return ok;
    }
    material->roughness = roughness.image >= 0 ? 1 : material->roughness;
    material->metallic = metal.image >= 0 ? 1 : material->metallic;
    *map = roughness.image >= 0 ? roughness : metal;
    return import_derive_image(
        conversion->import, (ImageRecipe){"metal", make_metal, .sources = {roughness.image, metal.image}}, &map->image);
}

// Normals mostly point out of the surface, which is blue, and heights are grey.
static bool holds_normals(const ModelImage *image) {
    int64_t blueness = 0, count = (int64_t)image->width * image->height;
    for (const uint8_t *pixel = image->pixels; pixel < image->pixels + 4 * count; pixel += 4) {
        blueness += pixel[2] - (pixel[0] + pixel[1]) / 2;
    }
    return blueness > count * (UINT8_MAX / 8);
}

static void make_normal(const ModelImage *const sources[2], float u, float v, const void *user, uint8_t out[4]) {
    (void)user;
    const ModelImage *heights = sources[0];
    float across = 1 / (float)heights->width, down = 1 / (float)heights->height;
    float scale = BUMP_HEIGHT / (2 * across * UINT8_MAX);
    float x = scale * (float)(*image_pixel(heights, u - across, v) - *image_pixel(heights, u + across, v));
    float y = scale * (float)(*image_pixel(heights, u, v + down) - *image_pixel(heights, u, v - down));
    float half = 0.5F / sqrtf(x * x + y * y + 1);
    memcpy(out,
           (uint8_t[]){color_byte(0.5F + half * x), color_byte(0.5F + half * y), color_byte(0.5F + half), UINT8_MAX},
           4);
}

// Exporters use the bump slot for both heights and normals.
static bool read_normal_map(const Conversion *conversion, const struct aiMaterial *source, ModelMaterial *material) {
    ModelTexture *map = &material->maps[MAP_NORMAL];
    MapOptions options = {0};
    bool ok = read_map_and_options(conversion, source,
                                   TYPES(aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT), map,
                                   &options);
    material->normal_scale = map->image >= 0 ? options.bump : 1;
    if (!ok || map->image < 0 || holds_normals(&conversion->model->images[map->image])) {
        return ok;
    }
    return import_derive_image(conversion->import, (ImageRecipe){"normals", make_normal, .sources = {map->image, -1}},
                               &map->image);
}

static bool read_emissive_map(const Conversion *conversion, const struct aiMaterial *source, ModelMaterial *material) {
    ModelTexture *map = &material->maps[MAP_EMISSIVE];
    bool ok = read_map(conversion, source, TYPES(aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR), map);
    if (map->image >= 0) {
        material->emissive[0] = material->emissive[1] = material->emissive[2] = 1;
    }
    return ok;
}

bool convert_maps(const Conversion *conversion, const struct aiMaterial *source, ModelMaterial *material) {
    return read_color_map(conversion, source, material) && read_metal_map(conversion, source, material) &&
           read_normal_map(conversion, source, material) && read_emissive_map(conversion, source, material) &&
           read_map(conversion, source, TYPES(aiTextureType_AMBIENT_OCCLUSION), &material->maps[MAP_OCCLUSION]);
}
