// The insides of a ShapeStore: a list of geometry in the order of its rows, which can also be searched by name.
#pragma once

#include "physics/collision/box_tree.h"
#include "physics/shape/geometry.h"

// Starts zeroed. It does not own the geometry.
typedef struct Catalogue {
    ARRAY(Geometry *) list;
    uint32_t *slots; // places in the list plus 1, by name
    uint32_t slot_count;
    uint64_t row_count;
} Catalogue;

struct ShapeStore {
    Device *device;
    uint32_t dimensions;
    Buffer rows;
    Catalogue catalogue;
    ARRAY(Shape) blueprint_shapes;
    ARRAY(Geometry *) copies; // the first of each body's; body 0 has the spare ones
    BlockList blocks;         // by shape, as they stood when their covers were last found
};

Geometry *catalogue_find(const Catalogue *catalogue, uint64_t name);
// The geometry has its name, or is a copy, which no name finds. Its rows will follow all the others.
bool catalogue_add(Catalogue *catalogue, Geometry *geometry);
void catalogue_free(Catalogue *catalogue);

// NULL for a box or a round shape.
const Geometry *shape_store_holder(const ShapeStore *store, const Shape *shape);
void shape_store_upload(ShapeStore *store, const Geometry *geometry);
// The next covers_update will look at every static box.
void shape_store_forget_blocks(ShapeStore *store);
