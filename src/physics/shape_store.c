#include "physics/shape_store.h"

#include "base/memory.h"
#include "physics/pose.h"
#include "physics/shapes.h"

struct ShapeStore {
    Device *device;
    uint32_t dimensions;
    Buffer rows;
    Shape single;
};

ShapeStore *shape_store_create(Device *device, uint32_t dimensions) {
    ShapeStore *store = NEW(ShapeStore, 1);
    if (store) {
        *store = (ShapeStore){.device = device, .dimensions = dimensions};
    }
    return store;
}

void shape_store_destroy(ShapeStore *store) {
    if (store) {
        buffer_free(&store->rows);
        free(store);
    }
}

bool shape_store_blueprint(ShapeStore *store, const keel_shape *shape, float density, Blueprint *blueprint) {
    store->single = shape_from_def(shape, store->dimensions);
    ShapeMass mass = shape_mass(&store->single, density, store->dimensions);
    *blueprint =
        (Blueprint){POSE_IDENTITY, mass.mass, {mass.inertia[0], mass.inertia[1], mass.inertia[2]}, 1, &store->single};
    blueprint->centre.reach = mass.reach;
    return true;
}

const Buffer *shape_store_rows(const ShapeStore *store) {
    return &store->rows;
}

const Surface *shape_store_surface(const ShapeStore *store, const Shape *shape) {
    (void)store, (void)shape;
    return NULL;
}
