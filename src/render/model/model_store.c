#include "render/model/model_store.h"

#include "base/hash.h"

// An unused model is kept for a while, since a projectile's soon comes back, unless too many are waiting.
enum { IDLE_FRAMES = 600, MOST_IDLE = 16 };

static void remove_models(ModelStore *store, uint32_t idle_frames, bool removes_posed) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < store->models.count; i++) {
        GpuModel *model = store->models.items[i];
        if (store->frame - model->last_frame >= idle_frames || (removes_posed && model->is_posed)) {
            store->posed_removals += model->is_posed;
            gpu_model_destroy(model, &store->textures);
            free(model);
        } else {
            store->by_key.items[kept] = (KeyMapEntry){model->key, kept};
            store->models.items[kept++] = model;
        }
    }
    store->models.count = store->by_key.count = kept;
    key_map_sort(&store->by_key);
}

void model_store_free(ModelStore *store) {
    remove_models(store, 0, true);
    free(store->models.items);
    free(store->by_key.items);
    free(store->textures.items);
}

void model_store_forget_posed(ModelStore *store) {
    remove_models(store, IDLE_FRAMES, true);
}

void model_store_begin_frame(ModelStore *store) {
    uint32_t idle_count = 0, longest = 0;
    for (uint32_t i = 0; i < store->models.count; i++) {
        uint32_t idle = store->frame - store->models.items[i]->last_frame;
        idle_count += idle > 0;
        longest = MAX(longest, idle);
    }
    if (idle_count > MOST_IDLE || longest >= IDLE_FRAMES) {
        remove_models(store, longest, false);
    }
    store->frame++;
}

GpuModel *model_store_at(ModelStore *store, uint64_t key) {
    const KeyMapEntry *known = key_map_find(&store->by_key, key);
    GpuModel *model = known ? store->models.items[known->index] : NULL;
    if (model) {
        model->last_frame = store->frame;
    }
    return model;
}

GpuModel *model_store_find(ModelStore *store, const Model *model, uint64_t serial, bool is_posed) {
    const uint64_t identity[] = {(uintptr_t)model, serial, is_posed};
    uint64_t key = hash_checksum((const char *)identity, sizeof identity);
    GpuModel *gpu = model_store_at(store, key);
    if (gpu) {
        return gpu;
    }
    gpu = NEW(GpuModel, 1);
    if (!gpu) {
        return NULL;
    }
    *gpu = (GpuModel){.key = key, .is_posed = is_posed, .last_frame = store->frame};
    if (!gpu_model_upload(gpu, model, &store->textures, store->has_fast_textures) ||
        !ARRAY_RESERVE(store->models, (size_t)store->models.count + 1) ||
        !key_map_add(&store->by_key, key, store->models.count)) {
        gpu_model_destroy(gpu, &store->textures);
        free(gpu);
        return NULL;
    }
    store->models.items[store->models.count++] = gpu;
    return gpu;
}
