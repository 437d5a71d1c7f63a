#include "render/model/material.h"

#include <stdio.h>

static const float BLENDED_SHADOW_CUTOFF = 0.5f;

static bool is_emissive(const ModelMaterial *material) {
    return !material->is_unlit && material->emissive[0] + material->emissive[1] + material->emissive[2] > 0;
}

static bool has_effect(const Model *model, const ModelMaterial *material, ModelMap map) {
    uint32_t image = (uint32_t)material->maps[map].image;
    return image < model->image_count && model->images[image].pixels && (map == MAP_COLOR || !material->is_unlit) &&
           (map != MAP_EMISSIVE || is_emissive(material));
}

static uint32_t add_map(MaterialFactors *factors, const ModelTexture *texture, ModelMap map) {
    bool is_plain = texture->uv_set == 0;
    for (int row = 0; row < 2; row++) {
        for (int column = 0; column < 3; column++) {
            factors->uv_rows[map][row][column] = texture->transform[row][column];
            is_plain &= texture->transform[row][column] == (float)(row == column);
        }
        factors->uv_rows[map][row][3] = texture->uv_set;
    }
    return 1U << map | (is_plain ? 0 : USES_UV_TRANSFORMS);
}

GpuMaterial gpu_material_make(const Model *model, const ModelMaterial *material) {
    const float *color = material->color, *emissive = material->emissive;
    bool is_blended = material->alpha_mode == ALPHA_BLEND;
    GpuMaterial made = {.factors = {.color = {color[0], color[1], color[2], color[3]},
                                    .emissive = {emissive[0], emissive[1], emissive[2]},
                                    .alpha_cutoff = is_blended ? BLENDED_SHADOW_CUTOFF : material->alpha_cutoff,
                                    .metallic = material->metallic,
                                    .roughness = material->roughness,
                                    .normal_scale = material->normal_scale,
                                    .occlusion_strength = material->occlusion_strength}};
    made.uses = (material->metallic > 0 && !material->is_unlit ? USES_METAL : 0) |
                (is_emissive(material) ? USES_EMISSION : 0) | (material->alpha_mode == ALPHA_MASK ? USES_CUTOFF : 0) |
                (is_blended ? USES_ALPHA : 0) | (material->is_double_sided ? USES_TWO_SIDES : 0) |
                (material->is_unlit ? USES_NO_LIGHT : 0);
    for (ModelMap map = 0; map < MAP_COUNT; map++) {
        made.uses |= has_effect(model, material, map) ? add_map(&made.factors, &material->maps[map], map) : 0;
    }
    return made;
}

uint32_t uses_for_depth(uint32_t uses) {
    uint32_t cut_out = USES_CUTOFF | (uses & (1U << MAP_COLOR | USES_UV_TRANSFORMS));
    return USES_DEPTH_ONLY | (uses & (USES_SKIN | USES_MORPHS)) | (uses & (USES_CUTOFF | USES_ALPHA) ? cut_out : 0);
}

char *uses_defines(uint32_t uses, bool has_game_shader) {
    static const char *const names[] = {"COLOR_MAP",     "METAL_MAP",  "NORMAL_MAP", "OCCLUSION_MAP", "EMISSIVE_MAP",
                                        "UV_TRANSFORMS", "METAL",      "EMISSION",   "CUTOFF",        "ALPHA",
                                        "TWO_SIDES",     "NO_LIGHT",   "RAW_SRGB",   "TANGENTS",      "SKIN",
                                        "MORPHS",        "DEPTH_ONLY", "SHADOW_VIEW"};
    _Static_assert(1U << (COUNT_OF(names) - 1) == USES_SHADOW_VIEW, "every bit needs a name");
    char text[32 * COUNT_OF(names)];
    size_t length = 0;
    for (size_t bit = 0; bit < COUNT_OF(names); bit++) {
        length +=
            (size_t)snprintf(text + length, sizeof text - length, "#define USES_%s %u\n", names[bit], uses >> bit & 1);
    }
    return text_format("%s#define USES_GAME_SHADER %d\n", text, has_game_shader);
}
