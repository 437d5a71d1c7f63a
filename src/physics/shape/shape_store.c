// Owns a world's geometry, keeps its device copy, and looks shapes up in it.
#include "base/hash.h"
#include "physics/shape/primitives.h"
#include "physics/shape/shape_store_internal.h"

static const uint64_t archive_volume_size = 512 << 20;

ShapeStore *shape_store_create(Device *device, uint32_t dimensions) {
    ShapeStore *store = NEW(ShapeStore, 1);
    GeometryArchive *archive = store ? geometry_archive_create(archive_volume_size) : NULL;
    if (!archive) {
        free(store);
        return NULL;
    }
    *store = (ShapeStore){.device = device, .dimensions = dimensions, .archive = archive};
    return store;
}

void shape_store_destroy(ShapeStore *store) {
    if (store) {
        for (uint32_t i = store->borrowed_count; i < store->cache.list.count; i++) {
            Geometry *geometry = store->cache.list.items[i];
            free(store->has_lent && !geometry->original ? NULL : geometry);
        }
        geometry_cache_free(&store->cache);
        buffer_free(&store->rows);
        geometry_archive_release(store->archive);
        free(store->row_pool.gaps.items);
        free(store->placed.items);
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

// The number of placed geometries that start at or before a row, by binary search.
static uint32_t count_placed_up_to(const ShapeStore *store, uint32_t row) {
    uint32_t low = 0, high = store->placed.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (store->placed.items[middle]->first_row <= row) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool shape_store_insert(ShapeStore *store, Geometry *geometry) {
    uint32_t row_count = geometry->header->row_count;
    if (!ARRAY_RESERVE(store->placed, (size_t)store->placed.count + 1) ||
        !(range_pool_take(&store->row_pool, row_count, &geometry->first_row) ||
          FAIL("the world has no room for more geometry"))) {
        return false;
    }
    if (!geometry_cache_add(&store->cache, geometry)) {
        range_pool_give(&store->row_pool, geometry->first_row, row_count);
        return false;
    }
    if (row_count) {
        uint32_t place = count_placed_up_to(store, geometry->first_row);
        Geometry **placed = store->placed.items + place;
        memmove(placed + 1, placed, (store->placed.count++ - place) * sizeof(Geometry *));
        *placed = geometry;
    }
    GeometryUse *use = &store->cache.uses.items[store->cache.list.count - 1];
    use->last_used = ++store->clock;
    use->state = store->is_past_setup ? GEOMETRY_NEW : GEOMETRY_SETUP;
    store->unswept_bytes += geometry->size;
    return true;
}

// Takes ownership of a geometry that the store lacks. A compound's parts are there already, and this is a use of them.
static bool adopt(ShapeStore *store, Geometry *geometry) {
    if (!shape_store_insert(store, geometry)) {
        free(geometry);
        return false;
    }
    for (uint32_t i = 0; i < geometry->header->part_count; i++) {
        GeometryUse *source = geometry->sources[i] ? geometry_cache_use(&store->cache, geometry->sources[i]) : NULL;
        if (source) {
            shape_store_note_use(store, source);
        }
    }
    shape_store_upload(store, geometry);
    return device_ok(store->device);
}

static Geometry *unarchive(const ShapeStore *store, const keel_shape *shape, uint64_t hash) {
    Geometry *geometry;
    if (!geometry_archive_get(store->archive, hash, &geometry)) {
        error_prefix("shape");
    } else if (!geometry) {
        error_set("shape: this %s was made in another world, or was unused for too long: see keel_shape_keep",
                  shape_def_name(shape));
    }
    return geometry;
}

const Geometry *shape_store_find(ShapeStore *store, const keel_shape *shape) {
    Geometry *geometry = geometry_cache_find(&store->cache, shape->geometry);
    if (geometry || !(geometry = unarchive(store, shape, shape->geometry))) {
        return geometry;
    }
    for (uint32_t i = 0; i < geometry->header->part_count; i++) {
        if (geometry->sources[i] && !geometry_cache_find(&store->cache, geometry->sources[i])) {
            Geometry *source = unarchive(store, shape, geometry->sources[i]);
            if (!source || !adopt(store, source)) {
                free(geometry);
                return NULL;
            }
        }
    }
    return adopt(store, geometry) ? geometry : NULL;
}

keel_shape shape_store_add(ShapeStore *store, Geometry *geometry) {
    if (!geometry) {
        return (keel_shape){0};
    }
    geometry->hash = hash_bytes(HASH_START, geometry->header, geometry->size);
    keel_shape shape = shape_def_made(geometry->header->kind, geometry->hash, store->dimensions,
                                      geometry->header->mass_properties.mass == 0);
    GeometryUse *known = geometry_cache_use(&store->cache, geometry->hash);
    if (known) {
        known->last_used = ++store->clock;
        free(geometry);
    }
    return known || adopt(store, geometry) ? shape : (keel_shape){0};
}

ShapeData shape_data_of(MassProperties own, float density, const Shape *parts, uint32_t count) {
    ShapeData data = {own.centre, density * own.mass, {0}, count, parts};
    glm_vec3_scale(own.inertia, density, data.inertia);
    return data;
}

bool shape_store_data(ShapeStore *store, const keel_shape *shape, float density, ShapeData *shape_data) {
    const Geometry *geometry = NULL;
    if (shape_def_is_stored(shape) && !(geometry = shape_store_find(store, shape))) {
        return false;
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

const Geometry *shape_store_geometry(const ShapeStore *store, const Shape *shape) {
    uint32_t count = IS_LISTED_KIND(shape->kind) ? count_placed_up_to(store, shape->first_row) : 0;
    return count ? store->placed.items[count - 1] : NULL;
}

const Surface *shape_store_surface(const ShapeStore *store, const Shape *shape) {
    const Geometry *geometry = shape_store_geometry(store, shape);
    return geometry ? &geometry->surface : NULL;
}

uint64_t shape_store_source(const ShapeStore *store, const Shape *shape) {
    const Geometry *geometry = shape_store_geometry(store, shape);
    return geometry ? geometry->hash : 0;
}
