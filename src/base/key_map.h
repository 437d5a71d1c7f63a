// A map from 64-bit keys to indices, as a sorted array. It suits caches that are read far more often than they grow.
#pragma once

#include "base/memory.h"

typedef struct KeyMapEntry {
    uint64_t key;
    uint32_t index;
} KeyMapEntry;

// Starts zeroed. Free its `items`.
typedef ARRAY(KeyMapEntry) KeyMap;

static inline int key_map_compare(const void *key, const void *entry) {
    return COMPARE(*(const uint64_t *)key, ((const KeyMapEntry *)entry)->key);
}

// NULL if the key is absent.
static inline const KeyMapEntry *key_map_find(const KeyMap *map, uint64_t key) {
    return map->count ? bsearch(&key, map->items, map->count, sizeof *map->items, key_map_compare) : NULL;
}

// The key must be absent.
static inline bool key_map_add(KeyMap *map, uint64_t key, uint32_t index) {
    if (!ARRAY_RESERVE(*map, (size_t)map->count + 1)) {
        return false;
    }
    uint32_t slot = map->count++;
    for (; slot > 0 && map->items[slot - 1].key > key; slot--) {
        map->items[slot] = map->items[slot - 1];
    }
    map->items[slot] = (KeyMapEntry){key, index};
    return true;
}

// Restores the order, after the caller has rewritten the entries.
static inline void key_map_sort(KeyMap *map) {
    if (map->count) {
        qsort(map->items, map->count, sizeof *map->items, key_map_compare);
    }
}
