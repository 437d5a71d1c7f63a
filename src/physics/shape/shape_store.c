#include "base/hash.h"
#include "physics/shape/geometry_cache.h"
#include "physics/shape/primitives.h"

ShapeStore *shape_store_create(Device *device, uint32_t dimensions) {
    ShapeStore *store = NEW(ShapeStore, 1);
    if (store) {
        *store = (ShapeStore){.device = device, .dimensions = dimensions};
    }
    return store;
}

void shape_store_destroy(ShapeStore *store) {
    if (store) {
        for (uint32_t i = 0; i < store->catalogue.list.count; i++) {
            free(store->catalogue.list.items[i]);
        }
        catalogue_free(&store->catalogue);
        buffer_free(&store->rows);
        free(store->blueprint_shapes.items);
        free(store->blocks.items);
        free(store->copies.items);
        free(store);
    }
}

void shape_store_upload(ShapeStore *store, const Geometry *geometry) {
    buffer_upload(store->device, &store->rows, geometry->first_row * sizeof *geometry->rows, geometry->rows,
                  geometry->header->row_count * sizeof *geometry->rows);
}

void shape_store_forget_blocks(ShapeStore *store) {
    free(store->blocks.items);
    store->blocks = (BlockList){0};
}

keel_shape shape_store_add(ShapeStore *store, Geometry *geometry) {
    if (!geometry) {
        return (keel_shape){0};
    }
    geometry->name = hash_bytes(HASH_START, geometry->header, geometry->size);
    geometry->first_row = (uint32_t)store->catalogue.row_count;
    keel_shape shape =
        shape_def_made(geometry->header->kind, geometry->name, store->dimensions, geometry->header->balance.mass == 0);
    bool is_known = catalogue_find(&store->catalogue, geometry->name);
    if (is_known || !catalogue_add(&store->catalogue, geometry)) {
        free(geometry);
        return is_known ? shape : (keel_shape){0};
    }
    shape_store_upload(store, geometry);
    return device_ok(store->device) ? shape : (keel_shape){0};
}

static void plain_blueprint(ShapeStore *store, const keel_shape *def, float density, ShapeData *blueprint) {
    Shape *shape = store->blueprint_shapes.items;
    *shape = shape_from_def(def, store->dimensions);
    ShapeMass mass = shape_mass(shape, density, store->dimensions);
    *blueprint = (ShapeData){POSE_IDENTITY, mass.mass, {mass.inertia[0], mass.inertia[1], mass.inertia[2]}, 1, shape};
    blueprint->centre.reach = mass.reach;
}

static void made_blueprint(ShapeStore *store, const Geometry *geometry, float density, ShapeData *blueprint) {
    const Balance *balance = &geometry->header->balance;
    Shape *shapes = store->blueprint_shapes.items;
    *blueprint = (ShapeData){balance->centre, density * balance->mass, {0}, geometry->header->part_count, shapes};
    vec3_store(blueprint->inertia, glms_vec3_scale(vec3_load(balance->inertia), density));
    for (uint32_t i = 0; i < blueprint->shape_count; i++) {
        const Geometry *source = catalogue_find(&store->catalogue, geometry->sources[i]);
        shapes[i] = geometry->parts[i];
        shapes[i].first_row = shapes[i].kind > SHAPE_BOX ? (source ? source : geometry)->first_row : 0;
    }
}

bool shape_store_data(ShapeStore *store, const keel_shape *shape, float density, ShapeData *blueprint) {
    const Geometry *geometry = NULL;
    if (shape->kind >= SHAPE_DEF_HULL && !(geometry = catalogue_find(&store->catalogue, shape->geometry))) {
        return FAIL("shape: this %s was made in another world", shape_def_name(shape));
    }
    if (!ARRAY_RESERVE(store->blueprint_shapes, geometry ? geometry->header->part_count : 1)) {
        return false;
    }
    if (geometry) {
        made_blueprint(store, geometry, density, blueprint);
    } else {
        plain_blueprint(store, shape, density, blueprint);
    }
    return true;
}

const Buffer *shape_store_rows(const ShapeStore *store) {
    return &store->rows;
}

// Compounds have no rows, so of those that start at a row, the last is the one that holds it.
const Geometry *shape_store_holder(const ShapeStore *store, const Shape *shape) {
    Geometry *const *list = store->catalogue.list.items;
    uint32_t low = 0, high = shape->kind > SHAPE_BOX ? store->catalogue.list.count : 0;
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
    const Geometry *geometry = shape_store_holder(store, shape);
    return geometry ? &geometry->surface : NULL;
}

uint64_t shape_store_source(const ShapeStore *store, const Shape *shape) {
    const Geometry *geometry = shape_store_holder(store, shape);
    return geometry ? geometry->name : 0;
}
