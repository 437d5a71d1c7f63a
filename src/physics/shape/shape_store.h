// Turns a keel_shape into rows for the table of shapes, and holds the geometry that a world's shapes share.
#pragma once

#include "base/vector.h"
#include "compute/buffer.h"
#include "keel/body.h"
#include "kernels/physics/types.h"
#include "physics/shape/surface.h"

#include <stdio.h>

typedef struct ShapeStore ShapeStore;

ShapeStore *shape_store_create(Device *device, uint32_t dimensions);
void shape_store_destroy(ShapeStore *store);

// All that a body takes from its shape.
typedef struct ShapeData {
    Pose centre; // the centre of mass and the principal axes, in the frame that the body is placed by
    float mass;
    float inertia[3]; // about those axes; only z in two dimensions
    uint32_t shape_count;
    const Shape *shapes; // their geometry alone, in the centre's frame; they last until the next call
} ShapeData;

// The shape has passed shape_def_check. Fails if it was made in another world.
bool shape_store_data(ShapeStore *store, const keel_shape *shape, float density, ShapeData *blueprint);

// The same for a body with a scale. Its hulls and meshes become copies of its own, which its next scale overwrites.
// A scale that is refused leaves those as they were.
bool shape_store_stretch(ShapeStore *store, uint32_t body, const keel_body_def *def, vec3s scale, ShapeData *blueprint);
// Lets other bodies have this one's copies.
void shape_store_release(ShapeStore *store, uint32_t body);

// The geometry, for kernels. The pointer never changes.
const Buffer *shape_store_rows(const ShapeStore *store);
// NULL for a box or a round shape. It lasts as long as the store, and changes only along with its source.
const Surface *shape_store_surface(const ShapeStore *store, const Shape *shape);

// The name of the geometry that holds a shape's rows, or 0.
uint64_t shape_store_source(const ShapeStore *store, const Shape *shape);

bool shape_store_save(const ShapeStore *store, FILE *file);
// Takes exactly what was saved, into a store that no body uses yet. Geometry that the store has besides is kept, so
// every keel_shape stays valid. A failure changes nothing.
bool shape_store_load(ShapeStore *store, const void *bytes, size_t size);
