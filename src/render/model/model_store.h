// The models on the device. Each is uploaded once, however many props or characters show it.
#pragma once

#include "base/key_map.h"
#include "render/model/gpu_model.h"

// Starts zeroed, but for `has_fast_textures`.
typedef struct ModelStore {
    bool has_fast_textures;
    ARRAY(GpuModel *) models;
    KeyMap by_key;
    TextureStore textures;
    uint32_t frame;
    uint32_t posed_removals; // counts the posed models that have been freed
} ModelStore;

void model_store_free(ModelStore *store);
// Frees the posed models, which may have no serial to tell them from later ones at their addresses.
void model_store_forget_posed(ModelStore *store);
// Frees models that have not been found for a while. Those found in the last frame always stay.
void model_store_begin_frame(ModelStore *store);

// Uploads the model if it is new. NULL if memory is short.
GpuModel *model_store_find(ModelStore *store, const Model *model, uint64_t serial, bool is_posed);
// Finds a model again by its key, in the same frame or the next.
GpuModel *model_store_at(ModelStore *store, uint64_t key);
