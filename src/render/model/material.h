// A material as shaders/model.vert and model.frag take it.
#pragma once

#include "asset/model/model.h"
#include "gfx/gfx.h"

// Each is a macro in those shaders, so that a software rasteriser pays only for what a material uses. The lowest bits
// are the maps that it has, by ModelMap.
enum {
    USES_MAPS = (1 << MAP_COUNT) - 1,
    USES_UV_TRANSFORMS = 1 << MAP_COUNT, // or the second set of coordinates
    USES_METAL = USES_UV_TRANSFORMS << 1,
    USES_EMISSION = USES_METAL << 1,
    USES_CUTOFF = USES_EMISSION << 1,
    USES_ALPHA = USES_CUTOFF << 1,
    USES_TWO_SIDES = USES_ALPHA << 1,
    USES_NO_LIGHT = USES_TWO_SIDES << 1,
    USES_RAW_SRGB = USES_NO_LIGHT << 1, // its colour maps are filtered as they are stored, and then decoded
    // The rest belong to the mesh or the draw.
    USES_TANGENTS = USES_RAW_SRGB << 1,
    USES_SKIN = USES_TANGENTS << 1,
    USES_MORPHS = USES_SKIN << 1,
    USES_DEPTH_ONLY = USES_MORPHS << 1,
    USES_SHADOW_VIEW = USES_DEPTH_ONLY << 1,
};

// The shaders' array `factors`.
typedef struct MaterialFactors {
    float color[4];
    float emissive[3], alpha_cutoff;
    float metallic, roughness, normal_scale, occlusion_strength;
    float uv_rows[MAP_COUNT][2][4]; // the last of each row is the set of coordinates
} MaterialFactors;

typedef struct GpuMaterial {
    uint32_t uses;
    MaterialFactors factors;
    GfxTexture textures[MAP_COUNT];
} GpuMaterial;

// With no textures yet. Maps that would change nothing are left out of `uses`.
GpuMaterial gpu_material_make(const Model *model, const ModelMaterial *material);
// What is left of a draw's needs when it writes only depth. A blended surface is then cut out.
uint32_t uses_for_depth(uint32_t uses);
// The macros, as GLSL for the caller to free.
char *uses_defines(uint32_t uses, bool has_game_shader);
