#include "physics/shape/geometry_cache.h"

static uint32_t *slot_of(const Catalogue *catalogue, uint64_t name) {
    uint32_t slot = (uint32_t)(name >> 32) % catalogue->slot_count;
    while (catalogue->slots[slot] && catalogue->list.items[catalogue->slots[slot] - 1]->name != name) {
        slot = (slot + 1) % catalogue->slot_count;
    }
    return &catalogue->slots[slot];
}

Geometry *catalogue_find(const Catalogue *catalogue, uint64_t name) {
    uint32_t place = catalogue->slot_count ? *slot_of(catalogue, name) : 0;
    return place ? catalogue->list.items[place - 1] : NULL;
}

static void index_by_name(Catalogue *catalogue, uint32_t place) {
    const Geometry *geometry = catalogue->list.items[place];
    if (!geometry->original) {
        *slot_of(catalogue, geometry->name) = place + 1;
    }
}

static bool grow_slots(Catalogue *catalogue) {
    uint32_t count = 4 * catalogue->list.count + 16, *slots = NEW(uint32_t, count);
    if (!slots) {
        return false;
    }
    free(catalogue->slots);
    catalogue->slots = slots, catalogue->slot_count = count;
    for (uint32_t i = 0; i < catalogue->list.count; i++) {
        index_by_name(catalogue, i);
    }
    return true;
}

bool catalogue_add(Catalogue *catalogue, Geometry *geometry) {
    if (catalogue->row_count + geometry->header->row_count > UINT32_MAX) {
        return FAIL("the world has no room for more geometry");
    }
    if ((2 * catalogue->list.count >= catalogue->slot_count && !grow_slots(catalogue)) ||
        !ARRAY_PUSH(catalogue->list, geometry)) {
        return false;
    }
    index_by_name(catalogue, catalogue->list.count - 1);
    catalogue->row_count += geometry->header->row_count;
    return true;
}

void catalogue_free(Catalogue *catalogue) {
    free(catalogue->list.items);
    free(catalogue->slots);
}
