// An open-addressing hash table with linear probing.
#include "physics/shape/geometry_cache.h"

#include <string.h>

static uint32_t *slot_of(const GeometryCache *cache, uint64_t hash) {
    uint32_t slot = (uint32_t)(hash >> 32) % cache->slot_count;
    while (cache->slots[slot] && cache->list.items[cache->slots[slot] - 1]->hash != hash) {
        slot = (slot + 1) % cache->slot_count;
    }
    return &cache->slots[slot];
}

Geometry *geometry_cache_find(const GeometryCache *cache, uint64_t hash) {
    uint32_t index = cache->slot_count ? *slot_of(cache, hash) : 0;
    return index ? cache->list.items[index - 1] : NULL;
}

GeometryUse *geometry_cache_use(const GeometryCache *cache, uint64_t hash) {
    uint32_t index = cache->slot_count ? *slot_of(cache, hash) : 0;
    return index ? &cache->uses.items[index - 1] : NULL;
}

static void insert_slot(GeometryCache *cache, uint32_t index) {
    const Geometry *geometry = cache->list.items[index];
    if (!geometry->original) {
        *slot_of(cache, geometry->hash) = index + 1;
    }
}

void geometry_cache_reindex(GeometryCache *cache) {
    if (cache->slots) {
        memset(cache->slots, 0, cache->slot_count * sizeof *cache->slots);
        for (uint32_t i = 0; i < cache->list.count; i++) {
            insert_slot(cache, i);
        }
    }
}

static bool grow_slots(GeometryCache *cache) {
    uint32_t count = 4 * cache->list.count + 16, *slots = NEW(uint32_t, count);
    if (!slots) {
        return false;
    }
    free(cache->slots);
    cache->slots = slots, cache->slot_count = count;
    geometry_cache_reindex(cache);
    return true;
}

bool geometry_cache_add(GeometryCache *cache, Geometry *geometry) {
    if ((2 * cache->list.count >= cache->slot_count && !grow_slots(cache)) ||
        !ARRAY_RESERVE(cache->uses, (size_t)cache->list.count + 1) || !ARRAY_PUSH(cache->list, geometry)) {
        return false;
    }
    insert_slot(cache, cache->list.count - 1);
    cache->uses.items[cache->list.count - 1] = (GeometryUse){0};
    cache->has_meshes |= geometry->header->dimensions == 3 && geometry->header->mass_properties.mass == 0;
    return true;
}

void geometry_cache_free(GeometryCache *cache) {
    free(cache->list.items);
    free(cache->uses.items);
    free(cache->slots);
}
