// Owns a world's geometry, keeps its device copy, and looks shapes up in it.
#include "base/hash.h"
#include "physics/shape/primitives.h"
#include "physics/shape/shape_store_internal.h"

ShapeStore *shape_store_create(Device *device, uint32_t dimensions) {
    ShapeStore *store = NEW(ShapeStore, 1);
    if (store) {
        *store = (ShapeStore){.device = device, .dimensions = dimensions};
    }
    return store;
}

void shape_store_destroy(ShapeStore *store) {
    if (store) {
        for (uint32_t i = store->borrowed_count; i < store->cache.list.count; i++) {
            free(store->cache.list.items[i]);
        }
        geometry_cache_free(&store->cache);
        buffer_free(&store->rows);
        free(store->parts.items);
        free(store->copies.items);
        free(store);
    }
}

void shape_store_upload(ShapeStore *store, const Geometry *geometry) {
    if (store->borrowed_count) {
        return;
    }
    buffer_upload(store->device, &store->rows, geometry->first_row * sizeof *geometry->rows, geometry->rows,
                  geometry->header->row_count * sizeof *geometry->rows);
}

keel_shape shape_store_add(ShapeStore *store, Geometry *geometry) {
    if (!geometry) {
        return (keel_shape){0};
    }
    geometry->hash = hash_bytes(HASH_START, geometry->header, geometry->size);
    geometry->first_row = (uint32_t)store->cache.row_count;
    keel_shape shape = shape_def_made(geometry->header->kind, geometry->hash, store->dimensions,
                                      geometry->header->mass_properties.mass == 0);
    bool is_known = geometry_cache_find(&store->cache, geometry->hash);
    if (is_known || !geometry_cache_add(&store->cache, geometry)) {
        free(geometry);
        return is_known ? shape : (keel_shape){0};
    }
    shape_store_upload(store, geometry);
    return device_ok(store->device) ? shape : (keel_shape){0};
}

ShapeData shape_data_of(MassProperties own, float density, const Shape *parts, uint32_t count) {
    ShapeData data = {own.centre, density * own.mass, {0}, count, parts};
    glm_vec3_scale(own.inertia, density, data.inertia);
    return data;
}

bool shape_store_data(ShapeStore *store, const keel_shape *shape, float density, ShapeData *shape_data) {
    const Geometry *geometry = NULL;
    if (shape_def_is_stored(shape) && !(geometry = geometry_cache_find(&store->cache, shape->geometry))) {
        return FAIL("shape: this %s was made in another world", shape_def_name(shape));
    }
    if (!ARRAY_RESERVE(store->parts, geometry ? geometry->header->part_count : 1)) {
        return false;
    }
    Shape *parts = store->parts.items;
    if (!geometry) {
        *parts = shape_from_def(shape, store->dimensions);
        *shape_data = shape_data_of(shape_mass(parts, density, store->dimensions), 1, parts, 1);
        return true;
    }
    *shape_data = shape_data_of(geometry->header->mass_properties, density, parts, geometry->header->part_count);
    for (uint32_t i = 0; i < shape_data->shape_count; i++) {
        const Geometry *source = geometry_cache_find(&store->cache, geometry->sources[i]);
        parts[i] = geometry_part(geometry, i);
        parts[i].first_row = IS_LISTED_KIND(parts[i].kind) ? (source ? source : geometry)->first_row : 0;
    }
    return true;
}

bool shape_store_has_meshes(const ShapeStore *store) {
    return store->cache.has_meshes;
}

const Buffer *shape_store_buffer(const ShapeStore *store) {
    return &store->rows;
}

// A binary search by first row. Compounds have no rows, so of the entries that start at a row, the last is the one that
// holds it.
const Geometry *shape_store_geometry(const ShapeStore *store, const Shape *shape) {
    Geometry *const *list = store->cache.list.items;
    uint32_t low = 0, high = IS_LISTED_KIND(shape->kind) ? store->cache.list.count : 0;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (list[middle]->first_row <= shape->first_row) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low ? list[low - 1] : NULL;
}

const Surface *shape_store_surface(const ShapeStore *store, const Shape *shape) {
    const Geometry *geometry = shape_store_geometry(store, shape);
    return geometry ? &geometry->surface : NULL;
}

uint64_t shape_store_source(const ShapeStore *store, const Shape *shape) {
    const Geometry *geometry = shape_store_geometry(store, shape);
    return geometry ? geometry->hash : 0;
}
