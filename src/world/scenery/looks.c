// Remembers the models that each shape was made from, so that its bodies can wear them.
#include "base/hash.h"
#include "world/scenery/library.h"

static void free_look(ShapeLook *look) {
    for (uint32_t i = 0; i < look->count; i++) {
        variant_key_free(&look->models[i].key);
    }
    free(look->models);
}

uint64_t shape_look_key(const ShapeModel *models, uint32_t count) {
    uint64_t key = HASH_START;
    for (const ShapeModel *model = models; model < models + count; model++) {
        uint64_t variant = variant_key_hash(&model->key);
        key = HASH_VALUE(HASH_VALUE(HASH_VALUE(HASH_VALUE(key, variant), model->position), model->scale),
                         model->rotation);
    }
    return key | 1;
}

static void update_index(ShapeLooks *looks) {
    while (looks->by_key.count < looks->list.count) {
        hash_index_add(&looks->by_key, looks->list.items[looks->by_key.count].key);
    }
}

const ShapeLook *shape_looks_find(ShapeLooks *looks, uint64_t key) {
    for (uint32_t item = hash_index_first(&looks->by_key, key); item; item = hash_index_next(&looks->by_key, item)) {
        ShapeLook *look = &looks->list.items[item - 1];
        if (look->key == key) {
            look->last_use = ++looks->use_count;
            return look;
        }
    }
    return NULL;
}

uint64_t shape_looks_add(ShapeLooks *looks, uint64_t key, const ShapeModel *models, uint32_t count) {
    if (shape_looks_find(looks, key)) {
        return key;
    }
    ShapeLook look = {key, 0, NEW(ShapeModel, count), ++looks->use_count};
    bool ok = look.models && hash_index_reserve(&looks->by_key, looks->list.count + 1);
    for (; ok && look.count < count; look.count++) {
        look.models[look.count] = models[look.count];
        ok = variant_key_copy(&look.models[look.count].key, &models[look.count].key);
    }
    if (!ok || !ARRAY_PUSH(looks->list, look)) {
        free_look(&look);
        key = 0;
    }
    update_index(looks);
    return key;
}

bool shape_looks_need_trimming(const ShapeLooks *looks) {
    return looks->list.count > looks->kept_count + LOOK_LIFETIME;
}

void shape_looks_trim(ShapeLooks *looks, uint64_t since) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < looks->list.count; i++) {
        if (looks->list.items[i].last_use + LOOK_LIFETIME > since) {
            looks->list.items[kept++] = looks->list.items[i];
        } else {
            free_look(&looks->list.items[i]);
        }
    }
    looks->list.count = looks->kept_count = kept;
    hash_index_clear(&looks->by_key);
    update_index(looks);
}

void shape_looks_free(ShapeLooks *looks) {
    for (uint32_t i = 0; i < looks->list.count; i++) {
        free_look(&looks->list.items[i]);
    }
    free(looks->list.items);
    free(looks->by_key.slots);
}
