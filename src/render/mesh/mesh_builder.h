// Builds the meshes that shapes are instances of, on the host.
#pragma once

#include "base/memory.h"
#include "base/vector.h"
#include "physics/shape/surface.h"

// Its position is corner * half_size + bulge * radius. Hulls and meshes have no radius, and use `bulge` for the
// vertex's distances to up to three edges that are highlighted; NO_EDGE stands for none.
typedef struct ShapeVertex {
    vec3s corner, normal, bulge;
} ShapeVertex;

#define NO_EDGE 1000.0f

typedef struct Edge {
    vec3s from, to;
} Edge;

// Starts zeroed. Adding carries on after memory has run out, so check `has_failed` at the end.
typedef struct MeshBuilder {
    ARRAY(ShapeVertex) vertices;
    ARRAY(uint32_t) indices;
    ARRAY(Edge) outline; // for the debug view
    bool has_failed;
} MeshBuilder;

static inline uint32_t mesh_add_vertex(MeshBuilder *builder, ShapeVertex vertex) {
    builder->has_failed |= !ARRAY_PUSH(builder->vertices, vertex);
    return builder->vertices.count - 1;
}

static inline void mesh_add_triangle(MeshBuilder *builder, uint32_t a, uint32_t b, uint32_t c) {
    builder->has_failed |=
        !ARRAY_PUSH(builder->indices, a) || !ARRAY_PUSH(builder->indices, b) || !ARRAY_PUSH(builder->indices, c);
}

static inline void mesh_add_edge(MeshBuilder *builder, vec3s from, vec3s to) {
    builder->has_failed |= !ARRAY_PUSH(builder->outline, (Edge){from, to});
}

// MESH_ROUND is a capsule, or with no length a sphere. MESH_DISC is its 2D counterpart, extruded along z. A
// coarse mesh follows its fine one.
typedef enum UnitMesh {
    MESH_BOX,
    MESH_ROUND,
    MESH_ROUND_COARSE,
    MESH_DISC,
    MESH_DISC_COARSE,
    MESH_CYLINDER,
    MESH_CYLINDER_COARSE,
    MESH_COUNT
} UnitMesh;

void mesh_build_unit(MeshBuilder *builder, UnitMesh kind);
// A hull is flat shaded. A mesh is smooth where its creases are shallow.
void mesh_build_solid(MeshBuilder *builder, const Surface *surface, bool is_hull);
// These two are extruded from z = -1 to 1.
void mesh_build_polygon(MeshBuilder *builder, const Surface *surface);
void mesh_build_chain(MeshBuilder *builder, const Surface *surface);
