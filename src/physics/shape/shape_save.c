// Saves and loads a ShapeStore: a header, and then each geometry's hash and block. The hash also detects damage.
#include "base/hash.h"
#include "physics/shape/shape_store_internal.h"

enum { SHAPES_FORMAT = 1 };

typedef struct SavedStore {
    uint32_t format, shape_size, dimensions, count;
} SavedStore;

void shape_store_save(const ShapeStore *store, ByteWriter *writer) {
    const GeometryCache *cache = &store->cache;
    SavedStore saved = {SHAPES_FORMAT, sizeof(StoredPart), store->dimensions, 0};
    for (uint32_t i = 0; i < cache->list.count; i++) {
        saved.count += !cache->list.items[i]->original;
    }
    BYTES_PUT(writer, saved);
    for (uint32_t i = 0; i < cache->list.count; i++) {
        const Geometry *geometry = cache->list.items[i];
        if (!geometry->original) {
            BYTES_PUT(writer, geometry->hash);
            bytes_put(writer, geometry->header, geometry->size);
        }
    }
}

// Geometry that the store already has is reused, because others may hold pointers to its surface.
static bool read_geometry(const ShapeStore *store, ByteReader *reader, GeometryCache *cache) {
    uint64_t hash;
    GeometryHeader header;
    BYTES_GET(reader, hash);
    ByteReader block = *reader;
    BYTES_GET(&block, header);
    if (block.failed || geometry_size(&header) > reader->left) {
        return FAIL("they are cut short");
    }
    size_t size = geometry_size(&header);
    if (hash_bytes(HASH_START, reader->at, size) != hash || header.dimensions != store->dimensions ||
        geometry_cache_find(cache, hash)) {
        return FAIL("shape %u is damaged", cache->list.count);
    }
    Geometry *known = geometry_cache_find(&store->cache, hash), *geometry = known ? known : geometry_create(&header);
    if (geometry && !known) {
        geometry->hash = hash;
        memcpy(geometry->header, reader->at, size);
    }
    reader->at += size, reader->left -= size;
    if (geometry && geometry_cache_add(cache, geometry)) {
        return true;
    }
    free(known ? NULL : geometry);
    return false;
}

static bool read_cache(const ShapeStore *store, ByteReader reader, GeometryCache *cache) {
    SavedStore saved;
    BYTES_GET(&reader, saved);
    if (reader.failed) {
        return FAIL("they are cut short");
    }
    if (saved.format != SHAPES_FORMAT || saved.shape_size != sizeof(StoredPart)) {
        return FAIL("they are damaged, or from another version of Keel");
    }
    if (saved.dimensions != store->dimensions) {
        return FAIL("they have %u dimensions, and the world has %u", saved.dimensions, store->dimensions);
    }
    for (uint32_t i = 0; i < saved.count; i++) {
        if (!read_geometry(store, &reader, cache)) {
            return false;
        }
    }
    return reader.left == 0 || FAIL("%zu bytes follow their end", reader.left);
}

bool shape_store_load(ShapeStore *store, const void *bytes, size_t size) {
    GeometryCache loaded = {0};
    bool ok = read_cache(store, (ByteReader){bytes, size, false}, &loaded);
    for (uint32_t i = 0; ok && i < store->cache.list.count; i++) {
        Geometry *geometry = store->cache.list.items[i];
        ok = geometry_cache_find(&loaded, geometry->hash) || geometry_cache_add(&loaded, geometry);
    }
    uint32_t first_row = 0;
    for (uint32_t i = 0; i < loaded.list.count; i++) {
        Geometry *geometry = loaded.list.items[i];
        bool is_new = !geometry_cache_find(&store->cache, geometry->hash);
        if (!ok) {
            free(is_new ? geometry : NULL);
            continue;
        }
        if (is_new || geometry->first_row != first_row) {
            geometry->first_row = first_row;
            shape_store_upload(store, geometry);
        }
        first_row += geometry->header->row_count;
    }
    geometry_cache_free(ok ? &store->cache : &loaded);
    if (!ok) {
        return FAIL_IN("saved shapes");
    }
    store->cache = loaded;
    return device_ok(store->device);
}

bool shape_store_copy(ShapeStore *store, const ShapeStore *from, bool may_borrow) {
    for (uint32_t i = 0; i < from->cache.list.count; i++) {
        Geometry *source = from->cache.list.items[i];
        if (source->original) {
            continue;
        }
        // Past a scaled copy, which is left out, rows no longer have the same places.
        if (may_borrow && i == store->borrowed_count) {
            if (!geometry_cache_add(&store->cache, source)) {
                return false;
            }
            store->borrowed_count++;
            continue;
        }
        Geometry *copy = geometry_create(source->header);
        if (!copy) {
            return false;
        }
        memcpy(copy->header, source->header, source->size);
        copy->hash = source->hash;
        copy->first_row = (uint32_t)store->cache.row_count;
        if (!geometry_cache_add(&store->cache, copy)) {
            free(copy);
            return false;
        }
        shape_store_upload(store, copy);
    }
    return device_ok(store->device);
}

void shape_store_take_over(ShapeStore *store, ShapeStore *from) {
    if (store->borrowed_count == 0) {
        return;
    }
    from->borrowed_count = store->borrowed_count;
    store->borrowed_count = 0;
    store->rows = from->rows;
    from->rows = (Buffer){0};
    for (uint32_t i = from->borrowed_count; i < store->cache.list.count; i++) {
        shape_store_upload(store, store->cache.list.items[i]);
    }
}
