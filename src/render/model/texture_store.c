#include "render/model/texture_store.h"

#include "base/hash.h"

typedef struct StoredTexture {
    uint64_t key;
    GfxTexture texture;
    uint32_t users;
} StoredTexture;

uint64_t image_hash(const ModelImage *image) {
    uint64_t hash = hash_checksum((const char *)image->pixels, (size_t)4 * image->width * image->height);
    return HASH_VALUE(HASH_VALUE(hash, image->width), image->is_linear);
}

// Keeps one texel of each square of `step` a side. The caller frees the pixels.
static ModelImage subsample(const ModelImage *image, uint32_t step) {
    ModelImage small = {divide_up(image->width, step), divide_up(image->height, step), .is_linear = image->is_linear};
    small.pixels = NEW(uint8_t, (size_t)4 * small.width * small.height);
    for (size_t y = 0; small.pixels && y < small.height; y++) {
        for (size_t x = 0; x < small.width; x++) {
            memcpy(&small.pixels[4 * (y * small.width + x)], &image->pixels[4 * (y * image->width + x) * step], 4);
        }
    }
    return small;
}

static bool upload(TextureRequest request, GfxTexture *texture) {
    static const GfxWrap wraps[] = {[WRAP_REPEAT] = GFX_REPEAT, [WRAP_CLAMP] = GFX_CLAMP, [WRAP_MIRROR] = GFX_MIRROR};
    ModelImage image = *request.image;
    ModelSampler sampler = request.sampler;
    uint32_t step = divide_up(MAX(image.width, image.height), (uint32_t)gfx_limits().texture_side);
    if (step > 1) {
        log_warning("a texture of %ux%u is scaled down: the graphics driver allows %d pixels a side", image.width,
                    image.height, gfx_limits().texture_side);
        image = subsample(request.image, step);
        if (!image.pixels) {
            return false;
        }
    }
    // The top row is first, which puts it at v = 0 as a model expects.
    GfxTextureDef def = {(int)image.width, (int)image.height,
                         image.is_linear || request.is_fast ? GFX_RGBA8 : GFX_SRGB8_ALPHA8, .pixels = image.pixels};
    while (sampler.mipmaps != MIPMAPS_NONE && MAX(image.width, image.height) >> def.mipmaps > request.least_side) {
        def.mipmaps++;
    }
    *texture = gfx_texture_create(def);
    gfx_texture_set_sampling(*texture, (GfxSampling){wraps[sampler.wrap_u], wraps[sampler.wrap_v],
                                                     sampler.magnifies_nearest, sampler.minifies_nearest,
                                                     !request.is_fast && sampler.mipmaps == MIPMAPS_LINEAR});
    if (step > 1) {
        free(image.pixels);
    }
    return true;
}

bool texture_store_acquire(TextureStore *store, TextureRequest request, GfxTexture *texture) {
    uint64_t key = HASH_VALUE(HASH_VALUE(request.image_hash, request.sampler), request.least_side);
    for (uint32_t i = 0; i < store->count; i++) {
        if (store->items[i].key == key) {
            store->items[i].users++;
            *texture = store->items[i].texture;
            return true;
        }
    }
    return ARRAY_RESERVE(*store, (size_t)store->count + 1) && upload(request, texture) &&
           ARRAY_PUSH(*store, (StoredTexture){key, *texture, 1});
}

void texture_store_release(TextureStore *store, GfxTexture texture) {
    for (uint32_t i = 0; texture.id && i < store->count; i++) {
        if (store->items[i].texture.id == texture.id && --store->items[i].users == 0) {
            gfx_texture_destroy(texture);
            store->items[i] = store->items[--store->count];
            return;
        }
    }
}
