// Holds the geometry that a world's shapes share, and turns a keel_shape into rows for the shape table.
#pragma once

#include "base/bytes.h"
#include "base/vector.h"
#include "compute/buffer.h"
#include "keel/body.h"
#include "kernels/physics/types.h"
#include "physics/shape/surface.h"

typedef struct Geometry Geometry;
typedef struct ShapeStore ShapeStore;

ShapeStore *shape_store_create(Device *device, uint32_t dimensions);
void shape_store_destroy(ShapeStore *store);

// Takes ownership of the geometry, which may be NULL. Frees it if the store has an equal one, or on failure.
keel_shape shape_store_add(ShapeStore *store, Geometry *geometry);
// NULL on failure.
Geometry *compound_build(ShapeStore *store, const keel_part *parts, uint32_t count, uint32_t dimensions);

// The mass properties and shape rows that a body gets from its keel_shape.
typedef struct ShapeData {
    Pose centre; // the centre of mass and the principal axes, in the body's frame
    float mass;
    float inertia[3]; // about those axes; only z in two dimensions
    uint32_t shape_count;
    const Shape *shapes; // geometric fields only, in the centre-of-mass frame; valid until the next call
} ShapeData;

// The shape has passed shape_def_check. Fails if it was made in another world.
bool shape_store_data(ShapeStore *store, const keel_shape *shape, float density, ShapeData *shape_data);

// The same for a scaled body. It gets its own copies of its hulls and meshes, which its next scale overwrites. A
// refused scale leaves them unchanged.
bool shape_store_scaled_data(ShapeStore *store, uint32_t body, const keel_body_def *def, vec3s scale,
                             ShapeData *shape_data);
// The same, with the mass, centre of mass and inertia that the definition states. `body` is unused at a scale of 1.
bool shape_store_body_data(ShapeStore *store, uint32_t body, const keel_body_def *def, vec3s scale,
                           ShapeData *shape_data);
// Frees a body's scaled copies for other bodies to reuse.
void shape_store_release(ShapeStore *store, uint32_t body);

// ---- Lifetimes. Geometry that nothing uses is evicted, and shape_store_data brings it back. These take any shape that
// shape_store_data has accepted since the last sweep, and do nothing for a primitive. ----

void shape_store_add_user(ShapeStore *store, const keel_shape *shape);
void shape_store_remove_user(ShapeStore *store, const keel_shape *shape);
// For a use that ends before the next sweep, as a query's does.
void shape_store_touch(ShapeStore *store, const keel_shape *shape);
// A kept shape is never evicted, and is in every save. This takes any shape, and fails for one of another world.
bool shape_store_keep(ShapeStore *store, const keel_shape *shape, bool is_kept);

// A held shape is never evicted, but the hold does not put it in a save. With no list, it lasts as long as the world.
typedef ARRAY(uint64_t) ShapeHolds;
bool shape_store_hold(ShapeStore *store, const keel_shape *shape, ShapeHolds *holds);
// Holds every shape that is in use, or has yet to be used.
bool shape_store_hold_all(ShapeStore *store, ShapeHolds *holds);
// Leaves the list empty.
void shape_store_drop_holds(ShapeStore *store, ShapeHolds *holds);

// Evicts, if enough may have become garbage. Call it only after a tick, when no pending work names any rows.
void shape_store_sweep(ShapeStore *store);

// Whether it holds any triangle mesh or height field.
bool shape_store_has_meshes(const ShapeStore *store);

// The device buffer of geometry rows. The pointer never changes.
const Buffer *shape_store_buffer(const ShapeStore *store);
// NULL for a box or a round shape. It lasts until it is evicted, and changes only when shape_store_source does.
const Surface *shape_store_surface(const ShapeStore *store, const Shape *shape);

// The hash of the geometry that holds a shape's rows, or 0.
uint64_t shape_store_source(const ShapeStore *store, const Shape *shape);

// Leaves out the shapes that a sweep would evict, were there no holds.
void shape_store_save(const ShapeStore *store, ByteWriter *writer);
// Loads exactly what shape_store_save wrote, into a store that no body uses yet. The store's other geometry is kept, so
// every keel_shape stays valid. A failure changes nothing.
bool shape_store_load(ShapeStore *store, const void *bytes, size_t size);
// For a shape from a save: if it is a handle, it must be the one that making its geometry would have returned.
bool shape_store_handle_check(const ShapeStore *store, const keel_shape *shape);
// Gives an empty store the shapes of another, of the same dimensions. If it may borrow them, then it must load none,
// and has no device rows, until shape_store_take_over. After that call, `from` can only be destroyed.
bool shape_store_copy(ShapeStore *store, const ShapeStore *from, bool may_borrow);
void shape_store_take_over(ShapeStore *store, ShapeStore *from);
