// A saved store is a header, and then each geometry's name and block. A name is its block's hash, so it shows damage.
#include "base/hash.h"
#include "physics/shape/geometry_cache.h"

#include <errno.h>

enum { SHAPES_FORMAT = 1 };

typedef struct SavedStore {
    uint32_t format, shape_size, dimensions, count;
} SavedStore;

bool shape_store_save(const ShapeStore *store, FILE *file) {
    const Catalogue *catalogue = &store->catalogue;
    SavedStore saved = {SHAPES_FORMAT, sizeof(Shape), store->dimensions, 0};
    for (uint32_t i = 0; i < catalogue->list.count; i++) {
        saved.count += !catalogue->list.items[i]->original;
    }
    bool ok = fwrite(&saved, sizeof saved, 1, file) == 1;
    for (uint32_t i = 0; ok && i < catalogue->list.count; i++) {
        const Geometry *geometry = catalogue->list.items[i];
        ok = geometry->original || (fwrite(&geometry->name, sizeof geometry->name, 1, file) == 1 &&
                                    fwrite(geometry->header, geometry->size, 1, file) == 1);
    }
    return ok || FAIL("cannot write the shapes: %s", strerror(errno));
}

typedef struct Reader {
    const char *at;
    size_t left;
} Reader;

static bool take(Reader *reader, void *to, size_t size) {
    if (size > reader->left) {
        return FAIL("they are cut short");
    }
    memcpy(to, reader->at, size);
    reader->at += size, reader->left -= size;
    return true;
}

// Geometry that the store has already is used again, because others may hold its surface.
static bool read_geometry(const ShapeStore *store, Reader *reader, Catalogue *catalogue) {
    uint64_t name;
    GeometryHeader header;
    if (!take(reader, &name, sizeof name)) {
        return false;
    }
    Reader block = *reader;
    if (!take(&block, &header, sizeof header) || geometry_size(&header) > reader->left) {
        return FAIL("they are cut short");
    }
    size_t size = geometry_size(&header);
    if (hash_bytes(HASH_START, reader->at, size) != name || header.dimensions != store->dimensions ||
        catalogue_find(catalogue, name)) {
        return FAIL("shape %u is damaged", catalogue->list.count);
    }
    Geometry *known = catalogue_find(&store->catalogue, name), *geometry = known ? known : geometry_create(&header);
    if (geometry && !known) {
        geometry->name = name;
        memcpy(geometry->header, reader->at, size);
    }
    reader->at += size, reader->left -= size;
    if (geometry && catalogue_add(catalogue, geometry)) {
        return true;
    }
    free(known ? NULL : geometry);
    return false;
}

static bool read_catalogue(const ShapeStore *store, Reader reader, Catalogue *catalogue) {
    SavedStore saved;
    if (!take(&reader, &saved, sizeof saved)) {
        return false;
    }
    if (saved.format != SHAPES_FORMAT || saved.shape_size != sizeof(Shape)) {
        return FAIL("they are damaged, or from another version of Keel");
    }
    if (saved.dimensions != store->dimensions) {
        return FAIL("they have %u dimensions, and the world has %u", saved.dimensions, store->dimensions);
    }
    for (uint32_t i = 0; i < saved.count; i++) {
        if (!read_geometry(store, &reader, catalogue)) {
            return false;
        }
    }
    return reader.left == 0 || FAIL("%zu bytes follow their end", reader.left);
}

bool shape_store_load(ShapeStore *store, const void *bytes, size_t size) {
    Catalogue loaded = {0};
    bool ok = read_catalogue(store, (Reader){bytes, size}, &loaded);
    for (uint32_t i = 0; ok && i < store->catalogue.list.count; i++) {
        Geometry *geometry = store->catalogue.list.items[i];
        ok = catalogue_find(&loaded, geometry->name) || catalogue_add(&loaded, geometry);
    }
    uint32_t first_row = 0;
    for (uint32_t i = 0; i < loaded.list.count; i++) {
        Geometry *geometry = loaded.list.items[i];
        bool is_new = !catalogue_find(&store->catalogue, geometry->name);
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
    catalogue_free(ok ? &store->catalogue : &loaded);
    if (!ok) {
        return FAIL_IN("saved shapes");
    }
    store->catalogue = loaded;
    shape_store_forget_blocks(store);
    return device_ok(store->device);
}
