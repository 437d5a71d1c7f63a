// Converts Assimp's materials, most of which are Phong's, to the metallic-roughness model.
#include "asset/import/assimp/assimp_internal.h"
#include "base/ascii.h"

#include <assimp/material.h>
#include <math.h>

// Assimp 6's own look-up also takes a longer key that starts with this one, such as "baseColor" for "base".
static bool read_floats(const struct aiMaterial *source, const char *key, unsigned type, unsigned index, float *values,
                        size_t count) {
    for (unsigned i = 0; i < source->mNumProperties; i++) {
        const struct aiMaterialProperty *property = source->mProperties[i];
        if (property->mSemantic == type && property->mIndex == index && property->mType == aiPTI_Float &&
            property->mDataLength >= count * sizeof *values && strcmp(property->mKey.data, key) == 0) {
            memcpy(values, property->mData, count * sizeof *values);
            return true;
        }
    }
    return false;
}

static float number_of(const struct aiMaterial *source, const char *key, unsigned type, unsigned index,
                       float fallback) {
    float value = 0;
    return read_floats(source, key, type, index, &value, 1) && isfinite(value) ? value : fallback;
}

// Leaves `rgb` alone if the material has no such colour.
static void read_color(const struct aiMaterial *source, const char *key, unsigned type, unsigned index, float rgb[3]) {
    read_floats(source, key, type, index, rgb, 3);
    for (int i = 0; i < 3; i++) {
        rgb[i] = fmaxf(rgb[i], 0);
    }
}

static float fraction(float value) {
    return fminf(fmaxf(value, 0), 1);
}

// "# Blender v2.79 (sub 0) OBJ File", "# Blender 3.3.1 MTL File" or "Blender (stable FBX IO) - 2.93.0 - 4.22.0".
bool is_pbr_blender(const char *text) {
    if (!starts_with(text + strspn(text, "# "), "Blender")) {
        return false;
    }
    const char *version = text + strcspn(text, "0123456789:\n");
    char *dot = NULL;
    unsigned long major = *version >= '0' && *version <= '9' ? strtoul(version, &dot, 10) : 0;
    return major > 2 || (major == 2 && dot[0] == '.' && dot[1] >= '8');
}

// Blender has rules of its own for writing its roughness as a Phong exponent.
static float roughness_of(const Conversion *conversion, const struct aiMaterial *source) {
    float exponent = fmaxf(number_of(source, AI_MATKEY_SHININESS, 0), 0), specular[3] = {0};
    float given =
        number_of(source, conversion->format == FORMAT_FBX ? "$raw.Maya|roughness" : "$mat.roughnessFactor", 0, 0, -1);
    given = number_of(source, "$raw.Maya|specularRoughness", 0, 0, given);
    given = number_of(source, "$raw.3dsMax|Parameters|roughness", 0, 0, given);
    if (given >= 0) {
        return fraction(given);
    }
    if (conversion->is_from_pbr_blender) {
        return fraction(1 - sqrtf(exponent / (conversion->format == FORMAT_OBJ ? 1000.0F : 100.0F)));
    }
    read_color(source, AI_MATKEY_COLOR_SPECULAR, specular);
    bool shines = (specular[0] + specular[1] + specular[2]) * number_of(source, AI_MATKEY_SHININESS_STRENGTH, 1) > 0;
    return shines ? powf(2 / (exponent + 2), 0.25F) : 1; // the microfacet lobe that is as wide as Blinn's
}

// Blender writes its metalness as FBX's reflection factor.
static float metallic_of(const Conversion *conversion, const struct aiMaterial *source) {
    bool is_reflection = conversion->is_from_pbr_blender && conversion->format == FORMAT_FBX;
    float metallic = is_reflection ? number_of(source, AI_MATKEY_REFLECTIVITY, 0) : 0;
    metallic = number_of(source, AI_MATKEY_METALLIC_FACTOR, metallic);
    metallic = number_of(source, "$raw.Maya|metalness", 0, 0, metallic);
    return fraction(number_of(source, "$raw.3dsMax|Parameters|metalness", 0, 0, metallic));
}

// Maya's standard surface, and its Stingray material, have colours of their own and leave Phong's white.
static void read_colors(const struct aiMaterial *source, ModelMaterial *material) {
    read_color(source, AI_MATKEY_COLOR_DIFFUSE, material->color);
    read_color(source, AI_MATKEY_BASE_COLOR, material->color);
    read_color(source, "$raw.Maya|baseColor", 0, 0, material->color);
    read_color(source, AI_MATKEY_COLOR_EMISSIVE, material->emissive);
    read_color(source, "$raw.Maya|emissionColor", 0, 0, material->emissive);
    for (int i = 0; i < 3; i++) {
        material->color[i] *= fraction(number_of(source, "$raw.Maya|base", 0, 0, 1));
        material->emissive[i] *= fmaxf(number_of(source, "$raw.Maya|emission", 0, 0, 1), 0);
    }
}

// Exporters disagree on whether 0 is clear or opaque, and nobody exports an invisible surface.
static void read_opacity(const struct aiMaterial *source, ModelMaterial *material) {
    float opacity = number_of(source, AI_MATKEY_OPACITY, 1);
    if (opacity > 0 && opacity < 1) {
        material->color[3] = opacity;
        material->alpha_mode = ALPHA_BLEND;
    }
}

// These formats do not say which side of a triangle is seen.
static bool convert_material(Conversion *conversion, const struct aiMaterial *source, ModelMaterial *material,
                             UvPlan *plan) {
    struct aiString name = {0};
    aiGetMaterialString(source, AI_MATKEY_NAME, &name);
    material->name = text_sanitise(strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0 ? "" : name.data);
    material->is_double_sided = true;
    material->roughness = roughness_of(conversion, source);
    material->metallic = metallic_of(conversion, source);
    read_colors(source, material);
    read_opacity(source, material);
    return material->name &&
           ((convert_maps(conversion, source, material) && material_plan_uvs(conversion->import, material, plan)) ||
            FAIL_IN("material \"%s\"", material->name));
}

bool convert_materials(Conversion *conversion) {
    Model *model = conversion->model;
    const struct aiScene *scene = conversion->scene;
    model->materials = NEW(ModelMaterial, scene->mNumMaterials);
    conversion->uv_plans = NEW(UvPlan, scene->mNumMaterials);
    bool ok = model->materials && conversion->uv_plans;
    for (; ok && model->material_count < scene->mNumMaterials; model->material_count++) {
        model->materials[model->material_count] = model_plain_material();
    }
    // One MTL file often serves a whole pack, so only the materials that are used are read.
    for (unsigned i = 0; ok && i < scene->mNumMeshes; i++) {
        unsigned used = scene->mMeshes[i]->mMaterialIndex;
        ok = (used < scene->mNumMaterials || FAIL("mesh %u has no material", i)) &&
             (model->materials[used].name || convert_material(conversion, scene->mMaterials[used],
                                                              &model->materials[used], &conversion->uv_plans[used]));
    }
    return ok;
}
