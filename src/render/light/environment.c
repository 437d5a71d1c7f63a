#include "render/light/environment.h"

#include "base/memory.h"
#include "base/vector.h"

// These match shaders/light/sky.glsl.
enum { LEVELS = 5, HEIGHT = 256, WIDTH = 2 * HEIGHT };
enum { MAX_BACKGROUND_SIDE = 8192 };
static const float LARGEST_HALF_FLOAT = 65000;

typedef struct Image {
    int width, height;
    vec3s *pixels;
} Image;

// The share of the texel `index` that lies between two coordinates.
static float overlap(int index, float from, float to) {
    return fminf(to, (float)index + 1) - fmaxf(from, (float)index);
}

// A box filter, which keeps the energy of a sun that is one pixel wide. The caller frees the pixels.
static Image resized(const SkyPicture *picture, int width, int height) {
    Image image = {width, height, NEW(vec3s, (size_t)width * height)};
    float step_x = (float)picture->width / (float)width, step_y = (float)picture->height / (float)height;
    for (int i = 0; image.pixels && i < width * height; i++) {
        int column = i % width, row = i / width;
        float left = (float)column * step_x, top = (float)row * step_y, total = 0;
        float right = fminf(left + step_x, (float)picture->width), bottom = fminf(top + step_y, (float)picture->height);
        vec3s sum = {0};
        for (int y = (int)top; (float)y < bottom; y++) {
            for (int x = (int)left; (float)x < right; x++) {
                float weight = overlap(x, left, right) * overlap(y, top, bottom);
                sum = glms_vec3_muladds(vec3_load(&picture->pixels[3 * ((size_t)y * picture->width + x)]), weight, sum);
                total += weight;
            }
        }
        image.pixels[i] = glms_vec3_clamp(glms_vec3_divs(sum, total), 0, LARGEST_HALF_FLOAT);
    }
    return image;
}

static float polar_angle(const Image *image, int row) {
    return GLM_PIf * ((float)row + 0.5f) / (float)image->height;
}

// Adds one row of the source to one row of the result, and returns the weight that each texel got. A weight depends
// only on the difference of two columns, so each is worked out once.
static float add_row(const Image *source, int from, int to, float alpha, vec3s *sums) {
    float polar = polar_angle(source, from), centre = polar_angle(source, to), total = 0;
    float least_cosine = cosf(fminf(6 * alpha, GLM_PI_2f));
    int width = source->width;
    const vec3s *row = &source->pixels[from * width];
    for (int shift = 0; shift < width; shift++) {
        float turn = 2 * GLM_PIf * (float)shift / (float)width;
        float cosine = cosf(polar) * cosf(centre) + sinf(polar) * sinf(centre) * cosf(turn);
        if (cosine <= least_cosine) {
            continue;
        }
        // GGX with the view along the normal, where the half vector's squared cosine is (1 + cosine) / 2.
        float spread = 1 + (alpha * alpha - 1) * (1 + cosine) / 2, weight = cosine * sinf(polar) / (spread * spread);
        for (int x = 0; x < width; x++) {
            const vec3s *texel = &row[(x + shift) & (width - 1)];
            sums[x].r += weight * texel->r;
            sums[x].g += weight * texel->g;
            sums[x].b += weight * texel->b;
        }
        total += weight;
    }
    return total;
}

// Every texel counts, where random samples would leave a bright sun in blotches.
static void convolve(const Image *source, float roughness, vec3s *result) {
    for (int to = 0; to < source->height; to++) {
        vec3s *sums = &result[to * source->width];
        float total = 0;
        for (int from = 0; from < source->height; from++) {
            total += add_row(source, from, to, roughness * roughness, sums);
        }
        for (int x = 0; x < source->width; x++) {
            sums[x] = glms_vec3_divs(sums[x], total);
        }
    }
}

static bool add_level(GfxTexture texture, const Image *base, int level) {
    Image sharp = resized(&(SkyPicture){.width = WIDTH, .height = HEIGHT, .pixels = base->pixels->raw}, WIDTH >> level,
                          HEIGHT >> level);
    vec3s *blurred = NEW(vec3s, (size_t)sharp.width * sharp.height);
    bool ok = sharp.pixels && blurred;
    if (ok) {
        convolve(&sharp, (float)level / (LEVELS - 1), blurred);
        gfx_texture_write_level(texture, GFX_RGB16F, level, sharp.width, sharp.height, blurred);
    }
    free(sharp.pixels);
    free(blurred);
    return ok;
}

static GfxTexture upload(const Image *image, int mipmaps) {
    return gfx_texture_create((GfxTextureDef){image->width, image->height, GFX_RGB16F,
                                              mipmaps ? GFX_TRILINEAR : GFX_LINEAR, mipmaps, .repeats = true,
                                              .pixels = image->pixels});
}

bool environment_update(Environment *environment, const SkyPicture *picture) {
    if (picture ? environment->blurred.id && environment->serial == picture->serial : !environment->blurred.id) {
        return true;
    }
    gfx_texture_destroy(environment->background);
    gfx_texture_destroy(environment->blurred);
    *environment = (Environment){0};
    if (!picture) {
        return true;
    }
    uint32_t side = (uint32_t)MIN(gfx_limits().texture_side, MAX_BACKGROUND_SIDE);
    Image background = resized(picture, (int)MIN(picture->width, side), (int)MIN(picture->height, side / 2));
    Image base = resized(picture, WIDTH, HEIGHT);
    bool ok = background.pixels && base.pixels;
    if (ok) {
        *environment = (Environment){picture->serial, upload(&background, 0), upload(&base, LEVELS - 1)};
    }
    for (int level = 1; ok && level < LEVELS; level++) {
        ok = add_level(environment->blurred, &base, level);
    }
    free(background.pixels);
    free(base.pixels);
    return ok;
}
