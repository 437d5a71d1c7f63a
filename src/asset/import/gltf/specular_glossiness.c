// Converts a specular-glossiness material to the metallic-roughness one that reflects most nearly the same light.
#include "asset/image/picture.h"
#include "asset/import/gltf/gltf_internal.h"
#include "asset/import/mesh.h"
#include "asset/import/texture.h"

#include <math.h>

static const float DIELECTRIC = 0.04F; // what a non-metal reflects, head on

static float brightness(const float color[3]) {
    return sqrtf(0.299F * color[0] * color[0] + 0.587F * color[1] * color[1] + 0.114F * color[2] * color[2]);
}

// The share of light that is left for the diffuse colour.
static float unreflected(const SpecularGlossiness *given) {
    return 1 - fmaxf(given->specular[0], fmaxf(given->specular[1], given->specular[2]));
}

// Equal diffuse light gives base = diffuse / (1 - m), and equal specular light is specular = mix(DIELECTRIC, base, m).
// Together they are a quadratic in the metalness m.
static float solve_metallic(const SpecularGlossiness *given) {
    float diffuse = brightness(given->diffuse) * unreflected(given) / (1 - DIELECTRIC);
    float excess = brightness(given->specular) - DIELECTRIC, b = diffuse + excess - DIELECTRIC;
    return excess > 0 ? fminf((sqrtf(b * b + 4 * DIELECTRIC * excess) - b) / (2 * DIELECTRIC), 1) : 0;
}

// The diffuse colour says most about a non-metal's base colour, and the specular colour about a metal's.
static void solve_color(const SpecularGlossiness *given, float color[3]) {
    float metallic = solve_metallic(given);
    for (int i = 0; i < 3; i++) {
        float by_diffuse = given->diffuse[i] * unreflected(given) / (1 - DIELECTRIC) / fmaxf(1 - metallic, 1e-6F);
        float by_specular = (given->specular[i] - DIELECTRIC * (1 - metallic)) / fmaxf(metallic, 1e-6F);
        color[i] = fminf(fmaxf(by_diffuse + (by_specular - by_diffuse) * metallic * metallic, 0), 1);
    }
}

typedef struct Baking {
    SpecularGlossiness factors;
    float linear[UINT8_MAX + 1];
} Baking;

static SpecularGlossiness sample(const ModelImage *const sources[2], float u, float v, const Baking *baking) {
    const uint8_t *diffuse = image_pixel(sources[0], u, v), *specular = image_pixel(sources[1], u, v);
    SpecularGlossiness result = baking->factors;
    for (int i = 0; i < 3; i++) {
        result.diffuse[i] *= baking->linear[diffuse[i]];
        result.specular[i] *= baking->linear[specular[i]];
    }
    result.glossiness *= (float)specular[3] / UINT8_MAX;
    return result;
}

static void make_color(const ModelImage *const sources[2], float u, float v, const void *baking, uint8_t out[4]) {
    SpecularGlossiness given = sample(sources, u, v, baking);
    float color[3];
    solve_color(&given, color);
    for (int i = 0; i < 3; i++) {
        out[i] = srgb_byte_from_linear(color[i]);
    }
    out[3] = image_pixel(sources[0], u, v)[3];
}

static void make_metal(const ModelImage *const sources[2], float u, float v, const void *baking, uint8_t out[4]) {
    SpecularGlossiness given = sample(sources, u, v, baking);
    out[0] = out[3] = UINT8_MAX;
    out[1] = color_byte(1 - given.glossiness);
    out[2] = color_byte(solve_metallic(&given));
}

bool gltf_convert_specular_glossiness(Import *import, const SpecularGlossiness *factors, ModelMaterial *material) {
    ModelTexture *color = &material->maps[MAP_COLOR], *metal = &material->maps[MAP_METALLIC_ROUGHNESS];
    // A non-metal's base colour is in proportion to its diffuse colour, so its texture can stay.
    if (metal->image < 0 && (color->image < 0 || brightness(factors->specular) <= DIELECTRIC)) {
        solve_color(factors, material->color);
        material->metallic = solve_metallic(factors);
        material->roughness = 1 - factors->glossiness;
        return true;
    }
    Baking baking = {.factors = *factors};
    for (int i = 0; i <= UINT8_MAX; i++) {
        baking.linear[i] = linear_from_srgb_byte((uint8_t)i);
    }
    ImageRecipe colors = {"base colour", make_color, {color->image, metal->image}, &baking, sizeof baking};
    ImageRecipe metals = {"metalness", make_metal, {color->image, metal->image}, &baking, sizeof baking};
    *color = *metal = color->image >= 0 ? *color : *metal;
    material->color[0] = material->color[1] = material->color[2] = material->metallic = material->roughness = 1;
    return import_derive_image(import, colors, &color->image) && import_derive_image(import, metals, &metal->image);
}
