// A hull, mesh or compound, as one block of bytes that never changes. The hash of the block is its name, so a
// keel_shape means the same in whichever world holds that block.
#pragma once

#include "def/shape_def.h"
#include "physics/shape/mass.h"
#include "physics/shape/shape_store.h"

enum { MAX_PIECES = 1 << 22, MAX_PARTS = 1 << 12 };

// The start of the block.
typedef struct GeometryHeader {
    uint32_t kind; // a ShapeDefKind
    uint32_t dimensions;
    uint32_t part_count, row_count, vertex_count, index_count;
    Balance balance; // at a density of 1; no mass if it can only be static
} GeometryHeader;

typedef struct Geometry {
    uint64_t name;
    size_t size;        // of the block
    uint32_t first_row; // in its store
    GeometryHeader *header;
    uint64_t *sources; // for each part, the name of the geometry with its rows, or 0 for this one or none
    Shape *parts;      // in the centre's frame
    float (*rows)[4];
    Surface surface;
    // A stretched copy does change. It belongs to one part of one body, and is not saved.
    const struct Geometry *original;
    struct Geometry *next_copy; // of the same body
} Geometry;

// The size of the block that starts with this header.
uint64_t geometry_size(const GeometryHeader *header);
// The rest of the block is zeroed. Release it with free.
Geometry *geometry_create(const GeometryHeader *header);
// The part for a hull or a mesh whose surface is complete. It also sets the reach.
Shape geometry_whole_part(Geometry *geometry, uint32_t kind, uint32_t piece_count);

// These give NULL on failure. Points have been checked, and have a z of 0 in two dimensions.
Geometry *hull_build(const keel_vec3 *points, uint32_t count, uint32_t dimensions, const char *title);
// A piece has as many indices as there are dimensions. The title starts any warning.
Geometry *mesh_build(ShapeDefKind kind, const keel_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                     uint32_t piece_count, const char *title);
Geometry *compound_build(ShapeStore *store, const keel_part *parts, uint32_t count, uint32_t dimensions);

// These fill a copy, of the original's size, with the original stretched along its axes.
void hull_stretch(Geometry *copy, vec3s scale);
bool mesh_stretch(Geometry *copy, vec3s scale);
// Moves a part from the frame that its body is placed by to that of the body's centre, whose reach grows to hold it.
void part_centre(const ShapeStore *store, Shape *part, Pose *centre);
Shape part_moved(Shape shape, Pose by);
Pose part_pose(const Shape *part);

static inline float part_density(const Shape *part) {
    return part->density > 0 ? part->density : 1;
}

// Takes the geometry, which may be NULL, and frees it if the store has its like or on failure.
keel_shape shape_store_add(ShapeStore *store, Geometry *geometry);
