// Models' images on the device. Equal ones are shared, since every model of a kit usually embeds the same atlas.
#pragma once

#include "asset/model/model.h"
#include "gfx/gfx.h"

// Starts zeroed. Once every texture has been released, free its `items`.
typedef ARRAY(struct StoredTexture) TextureStore;

// Identifies the image by its contents.
uint64_t image_hash(const ModelImage *image);

typedef struct TextureRequest {
    const ModelImage *image;
    uint64_t image_hash;
    ModelSampler sampler;
    uint32_t least_side; // texels along the smallest mipmap's longer side
    bool is_fast;        // it never blends mipmaps, and leaves sRGB for the shader to decode
} TextureRequest;

// An image that is too large for the driver is scaled down.
bool texture_store_acquire(TextureStore *store, TextureRequest request, GfxTexture *texture);
// A zeroed texture is ignored.
void texture_store_release(TextureStore *store, GfxTexture texture);
