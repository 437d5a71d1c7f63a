// The morph targets that are in play on a mesh, as shaders/model.vert takes them.
#pragma once

#include <math.h>
#include <stdint.h>

enum { MOST_MORPHS = 64 };

typedef struct MorphRow {
    float change; // the weight, less the default that the vertices hold already
    float target; // its index among the mesh's
    float vertex_count, padding;
} MorphRow;

// Starts with a count of 0.
typedef struct MorphList {
    uint32_t count;
    MorphRow rows[MOST_MORPHS];
} MorphList;

// A full list keeps the strongest.
static inline void morph_list_add(MorphList *list, float change, uint32_t target, uint32_t vertex_count) {
    uint32_t slot = list->count % MOST_MORPHS;
    for (uint32_t other = 1; list->count == MOST_MORPHS && other < MOST_MORPHS; other++) {
        slot = fabsf(list->rows[other].change) < fabsf(list->rows[slot].change) ? other : slot;
    }
    if (fabsf(change) > (list->count == MOST_MORPHS ? fabsf(list->rows[slot].change) : 0)) {
        list->rows[slot] = (MorphRow){change, (float)target, (float)vertex_count, 0};
        list->count += list->count < MOST_MORPHS;
    }
}
