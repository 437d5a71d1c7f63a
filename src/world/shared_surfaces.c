#include "world/shared_surfaces.h"

#include <string.h>

static SharedSurface *copy_surface(const Surface *source, uint64_t key) {
    size_t vertex_bytes = source->vertex_count * sizeof *source->vertices;
    size_t index_bytes = source->index_count * sizeof *source->indices;
    SharedSurface *copy = allocate(1, sizeof *copy + vertex_bytes + index_bytes);
    if (copy) {
        copy->key = key;
        copy->users = 1;
        copy->surface = *source;
        copy->surface.vertices = memcpy(copy + 1, source->vertices, vertex_bytes);
        copy->surface.indices = memcpy(copy->surface.vertices + source->vertex_count, source->indices, index_bytes);
    }
    return copy;
}

static SharedSurface *find_or_copy(SharedSurfaces *all, const Surface *source, uint64_t key) {
    if (!hash_index_reserve(&all->by_key, all->list.count + 1) || !ARRAY_RESERVE(all->list, all->list.count + 1)) {
        return NULL;
    }
    while (all->by_key.count < all->list.count) {
        hash_index_add(&all->by_key, all->list.items[all->by_key.count]->key);
    }
    for (uint32_t item = hash_index_first(&all->by_key, key); item; item = hash_index_next(&all->by_key, item)) {
        if (all->list.items[item - 1]->key == key) {
            return all->list.items[item - 1];
        }
    }
    SharedSurface *copy = copy_surface(source, key);
    if (copy) {
        all->list.items[all->list.count++] = copy;
    }
    return copy;
}

const Surface *shared_surfaces_hold(SharedSurfaces *all, SurfaceList *held, const Surface *source, uint64_t key) {
    SharedSurface *shared = find_or_copy(all, source, key);
    if (!shared || !ARRAY_PUSH(*held, shared)) {
        return NULL;
    }
    shared->users++;
    return &shared->surface;
}

void shared_surfaces_prune(SharedSurfaces *all) {
    if (all->list.count <= 2 * all->kept_count) {
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all->list.count; i++) {
        if (all->list.items[i]->users > 1) {
            all->list.items[kept++] = all->list.items[i];
        } else {
            free(all->list.items[i]);
        }
    }
    all->list.count = all->kept_count = kept;
    hash_index_clear(&all->by_key);
}

void surface_list_release(SurfaceList *held) {
    for (uint32_t i = 0; i < held->count; i++) {
        if (--held->items[i]->users == 0) {
            free(held->items[i]);
        }
    }
    free(held->items);
    *held = (SurfaceList){0};
}

void shared_surfaces_free(SharedSurfaces *all) {
    surface_list_release(&all->list);
    free(all->by_key.slots);
}
