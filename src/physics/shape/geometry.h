// A hull, mesh or compound, as one immutable block of bytes. It is identified by the block's hash, so a keel_shape
// means the same in every world that holds that block.
#pragma once

#include "def/shape_def.h"
#include "kernels/physics/shape/shape.h"
#include "physics/shape/mass.h"
#include "physics/shape/surface.h"

enum { MAX_PIECES = 1 << 22, MAX_PARTS = 1 << 12 };

// The start of the block.
typedef struct GeometryHeader {
    uint32_t kind; // a ShapeDefKind
    uint32_t dimensions;
    uint32_t part_count, row_count, vertex_count, index_count;
    MassProperties mass_properties; // at a density of 1; no mass if it can only be static
} GeometryHeader;

// The start of a Shape. Its size and layout are part of the save format, and of every geometry's hash.
typedef struct StoredPart {
    uint32_t words[28];
} StoredPart;

typedef struct Geometry {
    uint64_t hash;
    size_t size;        // of the block
    uint32_t first_row; // in its store
    GeometryHeader *header;
    uint64_t
        *sources; // for each part, the hash of the geometry that holds its rows; 0 if this one does, or it has none
    StoredPart *parts; // in the centre-of-mass frame
    float (*rows)[4];
    Surface surface;
    // Only for a scaled copy, which is mutable, belongs to one part of one body, and is not saved.
    const struct Geometry *original;
    struct Geometry *next_copy; // of the same body
    bool is_free;               // no body has it
} Geometry;

// The layouts of the rows, as kernels/physics/shape/shape.h describes them.
typedef struct FacePlane {
    float normal[3], distance;
} FacePlane;

typedef struct PolygonSide {
    float start[2], normal[2];
} PolygonSide;

// The size of the block that starts with this header.
uint64_t geometry_size(const GeometryHeader *header);
// The rest of the block is zeroed. Release it with free.
Geometry *geometry_create(const GeometryHeader *header);
// The single part of a hull or a mesh whose surface is filled in. It also sets the reach in the header.
Shape geometry_single_part(Geometry *geometry, uint32_t kind, uint32_t piece_count);

// These return NULL on failure. The points have been validated, and have a z of 0 in 2D. `title` starts any warning;
// a hull gives none if it is NULL.
Geometry *hull_build(const keel_vec3 *points, uint32_t count, uint32_t dimensions, const char *title);
// A piece is a triangle of three indices, or in 2D a segment of two.
Geometry *mesh_build(ShapeDefKind kind, const keel_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                     uint32_t piece_count, const char *title);

// These overwrite a copy with its original, scaled along the original's axes.
void hull_scale(Geometry *copy, vec3s scale);
bool mesh_scale(Geometry *copy, vec3s scale);

Shape geometry_part(const Geometry *geometry, uint32_t index);
void geometry_set_part(Geometry *geometry, uint32_t index, Shape part);
Shape part_transformed(Shape shape, Pose by);

static inline Pose part_pose(const Shape *part) {
    return pose_from_parts(vec3_load(part->position), 0, quat_load(part->rotation));
}

static inline float part_density(const Shape *part) {
    return part->density > 0 ? part->density : 1;
}
