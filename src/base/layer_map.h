// A renumbering of the collision layers.
#pragma once

#include <stdint.h>

enum { MAX_LAYERS = 32 };

typedef struct LayerMap {
    uint8_t new_bit[MAX_LAYERS]; // by old bit; no two are equal
} LayerMap;

static inline uint32_t layer_map_apply(const LayerMap *map, uint32_t mask) {
    uint32_t result = 0;
    for (uint32_t bit = 0; bit < MAX_LAYERS; bit++) {
        result |= (mask >> bit & 1) << map->new_bit[bit];
    }
    return result;
}
