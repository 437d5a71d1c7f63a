// Saves and loads a ShapeStore: a header, each geometry's hash and block, and then each one's GeometryState, which
// format 1 lacks. The hash also detects damage.
#include "base/hash.h"
#include "physics/shape/shape_store_internal.h"

enum { SHAPES_FORMAT = 2 };

typedef struct SavedStore {
    uint32_t format, shape_size, dimensions, count;
} SavedStore;

void shape_store_save(const ShapeStore *store, ByteWriter *writer) {
    const GeometryCache *cache = &store->cache;
    SavedStore saved = {SHAPES_FORMAT, sizeof(StoredPart), store->dimensions, 0};
    bool *wanted = shape_store_wanted(store, true);
    uint32_t count = wanted ? cache->list.count : 0;
    for (uint32_t i = 0; i < count; i++) {
        saved.count += wanted[i];
    }
    BYTES_PUT(writer, saved);
    for (uint32_t i = 0; i < count; i++) {
        const Geometry *geometry = cache->list.items[i];
        if (wanted[i]) {
            BYTES_PUT(writer, geometry->hash);
            bytes_put(writer, geometry->header, geometry->size);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (wanted[i]) {
            uint8_t state = (uint8_t)cache->uses.items[i].state;
            BYTES_PUT(writer, state);
        }
    }
    writer->failed |= !wanted;
    free(wanted);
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

static bool read_states(ByteReader *reader, GeometryCache *cache) {
    for (uint32_t i = 0; i < cache->list.count; i++) {
        uint8_t state;
        BYTES_GET(reader, state);
        if (reader->failed || state > GEOMETRY_SETUP) {
            return FAIL("the state of shape %u is damaged or missing", i);
        }
        cache->uses.items[i].state = state;
    }
    return true;
}

static bool read_cache(const ShapeStore *store, ByteReader reader, GeometryCache *cache) {
    SavedStore saved;
    BYTES_GET(&reader, saved);
    if (reader.failed) {
        return FAIL("they are cut short");
    }
    if (saved.format == 0 || saved.format > SHAPES_FORMAT || saved.shape_size != sizeof(StoredPart)) {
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
    for (uint32_t i = 0; i < cache->list.count; i++) {
        if (!geometry_check(cache->list.items[i], cache)) {
            return FAIL_IN("shape %u is damaged", i);
        }
    }
    // Format 1 kept every shape, and its program may count on any of them.
    for (uint32_t i = 0; i < cache->list.count; i++) {
        cache->uses.items[i].state = GEOMETRY_SETUP;
    }
    return (saved.format == 1 || read_states(&reader, cache)) &&
           (reader.left == 0 || FAIL("%zu bytes follow their end", reader.left));
}

// Adds the store's other geometry after the loaded, and carries over what outlives a restore.
static bool merge(const ShapeStore *store, GeometryCache *loaded) {
    for (uint32_t i = 0; i < store->cache.list.count; i++) {
        Geometry *geometry = store->cache.list.items[i];
        GeometryUse own = store->cache.uses.items[i];
        const GeometryUse *saved = geometry_cache_use(loaded, geometry->hash);
        own.state = saved && own.state != GEOMETRY_KEPT && own.state != GEOMETRY_SETUP ? saved->state : own.state;
        if (!saved && !geometry_cache_add(loaded, geometry)) {
            return false;
        }
        *geometry_cache_use(loaded, geometry->hash) = own;
    }
    uint64_t row_count = 0;
    for (uint32_t i = 0; i < loaded->list.count; i++) {
        row_count += loaded->list.items[i]->header->row_count;
    }
    return row_count <= UINT32_MAX || FAIL("the world has no room for more geometry");
}

// No body has any rows yet, so they are all laid out afresh, with no gaps.
static void pack_rows(ShapeStore *store, GeometryCache *loaded) {
    store->row_pool.gaps.count = store->row_pool.end = store->placed.count = 0;
    for (uint32_t i = 0; i < loaded->list.count; i++) {
        Geometry *geometry = loaded->list.items[i];
        bool is_new = !geometry_cache_find(&store->cache, geometry->hash);
        if (is_new) {
            loaded->uses.items[i].last_used = ++store->clock;
            store->unswept_bytes += geometry->size;
        }
        if (is_new || geometry->first_row != store->row_pool.end) {
            geometry->first_row = store->row_pool.end;
            shape_store_upload(store, geometry);
        }
        if (geometry->header->row_count) {
            store->placed.items[store->placed.count++] = geometry;
            store->row_pool.end += geometry->header->row_count;
        }
    }
}

bool shape_store_load(ShapeStore *store, const void *bytes, size_t size) {
    GeometryCache loaded = {0};
    if (!read_cache(store, (ByteReader){bytes, size, false}, &loaded) || !merge(store, &loaded) ||
        !ARRAY_RESERVE(store->placed, loaded.list.count)) {
        for (uint32_t i = 0; i < loaded.list.count; i++) {
            free(geometry_cache_find(&store->cache, loaded.list.items[i]->hash) ? NULL : loaded.list.items[i]);
        }
        geometry_cache_free(&loaded);
        return FAIL_IN("saved shapes");
    }
    pack_rows(store, &loaded);
    geometry_cache_free(&store->cache);
    store->cache = loaded;
    store->is_past_setup = true;
    return device_ok(store->device);
}

// Borrowed geometry keeps its rows, and those of the scaled copies become gaps.
static bool borrow_rows(ShapeStore *store, const ShapeStore *from) {
    if (!ARRAY_RESERVE(store->placed, from->placed.count)) {
        return false;
    }
    RangePool *pool = &store->row_pool;
    for (uint32_t i = 0; i < from->placed.count; i++) {
        Geometry *geometry = from->placed.items[i];
        if (!geometry->original) {
            store->placed.items[store->placed.count++] = geometry;
            range_pool_give(pool, pool->end, geometry->first_row - pool->end);
            pool->end = geometry->first_row + geometry->header->row_count;
        }
    }
    return true;
}

static bool add_copy(ShapeStore *store, const Geometry *source) {
    Geometry *copy = geometry_create(source->header);
    if (!copy) {
        return false;
    }
    memcpy(copy->header, source->header, source->size);
    copy->hash = source->hash;
    if (!shape_store_insert(store, copy)) {
        free(copy);
        return false;
    }
    shape_store_upload(store, copy);
    return true;
}

bool shape_store_copy(ShapeStore *store, const ShapeStore *from, bool may_borrow) {
    geometry_archive_release(store->archive);
    store->archive = geometry_archive_share(from->archive);
    store->clock = from->clock;
    store->has_warned = from->has_warned;
    store->is_past_setup = true;
    for (uint32_t i = 0; i < from->cache.list.count; i++) {
        Geometry *source = from->cache.list.items[i];
        if (source->original) {
            continue;
        }
        if (!(may_borrow ? geometry_cache_add(&store->cache, source) : add_copy(store, source))) {
            return false;
        }
        store->borrowed_count += may_borrow;
        // The restored bodies count themselves again, and any shape may be left with none.
        GeometryUse *use = &store->cache.uses.items[store->cache.list.count - 1];
        *use = from->cache.uses.items[i];
        use->users = 0;
        store->unswept_bytes += source->size;
    }
    return (!may_borrow || borrow_rows(store, from)) && device_ok(store->device);
}

void shape_store_take_over(ShapeStore *store, ShapeStore *from) {
    uint32_t borrowed_count = store->borrowed_count;
    if (borrowed_count == 0) {
        return;
    }
    from->has_lent = true;
    store->borrowed_count = 0;
    store->rows = from->rows;
    from->rows = (Buffer){0};
    for (uint32_t i = borrowed_count; i < store->cache.list.count; i++) {
        shape_store_upload(store, store->cache.list.items[i]);
    }
}
