// Reads materials, with their textures and samplers.
#include "asset/import/gltf/gltf_internal.h"
#include "asset/import/texture.h"
#include "base/path.h"

#include <math.h>
#include <string.h>

// glTF uses OpenGL's numbers.
enum { NEAREST = 9728, LINEAR, NEAREST_MIPMAP_NEAREST = 9984, LINEAR_MIPMAP_NEAREST, NEAREST_MIPMAP_LINEAR };
enum { CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

// What is left of a fully transmissive surface: enough to show its tint and its highlights.
static const float GLASS_ALPHA = 0.25F;

static uint8_t wrap_of(size_t mode) {
    return mode == CLAMP_TO_EDGE ? WRAP_CLAMP : mode == MIRRORED_REPEAT ? WRAP_MIRROR : WRAP_REPEAT;
}

static ModelSampler sampler_of(json_object *source) {
    size_t minify = gltf_size(source, "minFilter");
    bool has_nearest_mipmap = minify == NEAREST_MIPMAP_NEAREST || minify == LINEAR_MIPMAP_NEAREST;
    return (ModelSampler){.wrap_u = wrap_of(gltf_size(source, "wrapS")),
                          .wrap_v = wrap_of(gltf_size(source, "wrapT")),
                          .magnifies_nearest = gltf_size(source, "magFilter") == NEAREST,
                          .minifies_nearest =
                              minify == NEAREST || minify == NEAREST_MIPMAP_NEAREST || minify == NEAREST_MIPMAP_LINEAR,
                          .mipmaps = minify == NEAREST || minify == LINEAR ? MIPMAPS_NONE
                                     : has_nearest_mipmap                  ? MIPMAPS_NEAREST
                                                                           : MIPMAPS_LINEAR};
}

static void read_placement(json_object *info, ModelTexture *map) {
    json_object *transform = gltf_extension(info, "KHR_texture_transform");
    float offset[2] = {0, 0}, scale[2] = {1, 1}, angle = gltf_number(transform, "rotation", 0);
    gltf_floats(gltf_get(transform, "offset"), offset, 2);
    gltf_floats(gltf_get(transform, "scale"), scale, 2);
    const float rows[2][3] = {{cosf(angle) * scale[0], sinf(angle) * scale[1], offset[0]},
                              {-sinf(angle) * scale[0], cosf(angle) * scale[1], offset[1]}};
    memcpy(map->transform, rows, sizeof rows);
    size_t set = gltf_size(gltf_get(transform, "texCoord") ? transform : info, "texCoord");
    map->uv_set = (uint8_t)MIN(set, UINT8_MAX);
}

static bool read_image(Gltf *gltf, json_object *index, int32_t *image) {
    json_object *source = gltf_follow(gltf, "images", index);
    if (!source) {
        return false;
    }
    Bytes embedded = gltf->images[json_object_get_int(index)];
    char *name = embedded.data ? text_format("images[%d]", json_object_get_int(index))
                               : gltf_uri_to_path(gltf_text(source, "uri"));
    use_forward_slashes(name);
    bool ok = name && import_texture(gltf->import, name, embedded, image);
    free(name);
    return ok;
}

// Leaves the map alone if `info` is NULL.
static bool read_map(Gltf *gltf, json_object *info, ModelTexture *map) {
    json_object *texture = info ? gltf_follow(gltf, "textures", gltf_get(info, "index")) : NULL;
    json_object *sampler = gltf_get(texture, "sampler"), *source = gltf_get(texture, "source");
    if (!texture || (sampler && !(sampler = gltf_follow(gltf, "samplers", sampler)))) {
        return !info;
    }
    map->sampler = sampler_of(sampler);
    read_placement(info, map);
    // Any other extension's image is in a format that is not read, and gltf_check_extensions has warned of that.
    json_object *webp = gltf_get(gltf_extension(texture, "EXT_texture_webp"), "source");
    return (!webp || read_image(gltf, webp, &map->image)) &&
           (!source || map->image >= 0 || read_image(gltf, source, &map->image));
}

static float fraction_of(json_object *object, const char *key, float fallback) {
    return fminf(fmaxf(gltf_number(object, key, fallback), 0), 1);
}

static bool read_metallic_roughness(Gltf *gltf, json_object *source, ModelMaterial *material) {
    json_object *info = gltf_get(source, "metallicRoughnessTexture");
    gltf_floats(gltf_get(source, "baseColorFactor"), material->color, 4);
    material->roughness = fraction_of(source, "roughnessFactor", 1);
    bool ok = read_map(gltf, gltf_get(source, "baseColorTexture"), &material->maps[MAP_COLOR]) &&
              read_map(gltf, info, &material->maps[MAP_METALLIC_ROUGHNESS]);
    bool is_lost = info && material->maps[MAP_METALLIC_ROUGHNESS].image < 0; // the factor alone would make it all metal
    material->metallic = is_lost ? 0 : fraction_of(source, "metallicFactor", 1);
    return ok;
}

static bool read_specular_glossiness(Gltf *gltf, json_object *source, ModelMaterial *material) {
    json_object *info = gltf_get(source, "specularGlossinessTexture");
    SpecularGlossiness factors = {{1, 1, 1}, {1, 1, 1}, fraction_of(source, "glossinessFactor", 1)};
    gltf_floats(gltf_get(source, "diffuseFactor"), material->color, 4);
    memcpy(factors.diffuse, material->color, sizeof factors.diffuse);
    gltf_floats(gltf_get(source, "specularFactor"), factors.specular, 3);
    bool ok = read_map(gltf, gltf_get(source, "diffuseTexture"), &material->maps[MAP_COLOR]) &&
              read_map(gltf, info, &material->maps[MAP_METALLIC_ROUGHNESS]);
    bool is_lost = info && material->maps[MAP_METALLIC_ROUGHNESS].image < 0;
    return ok && (is_lost || gltf_convert_specular_glossiness(gltf->import, &factors, material));
}

static bool read_emission(Gltf *gltf, json_object *source, ModelMaterial *material) {
    json_object *info = gltf_get(source, "emissiveTexture");
    bool ok = read_map(gltf, info, &material->maps[MAP_EMISSIVE]);
    float strength = gltf_number(gltf_extension(source, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    bool is_lost = info && material->maps[MAP_EMISSIVE].image < 0; // the factor alone would make it all glow
    gltf_floats(gltf_get(source, "emissiveFactor"), material->emissive, 3);
    for (int i = 0; i < 3; i++) {
        material->emissive[i] = is_lost ? 0 : fmaxf(material->emissive[i] * strength, 0);
    }
    return ok;
}

// Nothing is refracted, so glass is blended instead. Metal transmits no light.
static void read_alpha(json_object *source, ModelMaterial *material) {
    material->alpha_mode = gltf_text_is(source, "alphaMode", "MASK")    ? ALPHA_MASK
                           : gltf_text_is(source, "alphaMode", "BLEND") ? ALPHA_BLEND
                                                                        : ALPHA_OPAQUE;
    material->alpha_cutoff = gltf_number(source, "alphaCutoff", material->alpha_cutoff);
    material->color[3] = material->alpha_mode == ALPHA_OPAQUE ? 1 : material->color[3];
    json_object *transmission = gltf_extension(source, "KHR_materials_transmission");
    float metallic = material->maps[MAP_METALLIC_ROUGHNESS].image < 0 ? material->metallic : 0;
    float clear = fraction_of(transmission, "transmissionFactor", 0) * (1 - metallic);
    if (clear > 0 && material->alpha_mode != ALPHA_MASK) {
        material->alpha_mode = ALPHA_BLEND;
        material->color[3] *=
            1 - (1 - GLASS_ALPHA) * clear * (gltf_get(transmission, "transmissionTexture") ? 0.5F : 1);
    }
}

// The specular-glossiness extension takes precedence over the metallic-roughness values.
static bool read_material(Gltf *gltf, json_object *source, ModelMaterial *material) {
    json_object *glossy = gltf_extension(source, "KHR_materials_pbrSpecularGlossiness");
    json_object *normal = gltf_get(source, "normalTexture"), *occlusion = gltf_get(source, "occlusionTexture");
    material->is_double_sided = json_object_get_boolean(gltf_get(source, "doubleSided"));
    material->is_unlit = gltf_extension(source, "KHR_materials_unlit") != NULL;
    material->normal_scale = gltf_number(normal, "scale", 1);
    material->occlusion_strength = fraction_of(occlusion, "strength", 1);
    bool ok = (glossy && !material->is_unlit
                   ? read_specular_glossiness(gltf, glossy, material)
                   : read_metallic_roughness(gltf, gltf_get(source, "pbrMetallicRoughness"), material)) &&
              read_map(gltf, normal, &material->maps[MAP_NORMAL]) &&
              read_map(gltf, occlusion, &material->maps[MAP_OCCLUSION]) && read_emission(gltf, source, material);
    read_alpha(source, material);
    return ok;
}

bool gltf_allocate_materials(Gltf *gltf) {
    Model *model = gltf->import->model;
    uint32_t count = gltf_length(gltf_get(gltf->root, "materials")) + 1;
    bool ok = (gltf->uv_plans = GLTF_NEW(gltf, UvPlan, count)) && (model->materials = NEW(ModelMaterial, count));
    for (; ok && model->material_count < count; model->material_count++) {
        model->materials[model->material_count] = model_plain_material();
    }
    return ok;
}

bool gltf_use_material(Gltf *gltf, uint32_t index) {
    ModelMaterial *material = &gltf->import->model->materials[index];
    if (material->name) {
        return true;
    }
    json_object *source = gltf_at(gltf_get(gltf->root, "materials"), index);
    material->name = gltf_name(source);
    material->is_double_sided = true; // for a mesh with no material, which is often a bare surface
    return (material->name && (!source || read_material(gltf, source, material)) &&
            material_plan_uvs(gltf->import, material, &gltf->uv_plans[index])) ||
           FAIL_IN("materials[%u]", index);
}
