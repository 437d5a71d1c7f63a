// The unit meshes that every box, sphere and capsule is an instance of.
#pragma once

#include <glad/gl.h>
#include <stdbool.h>

// A sphere is a capsule with no length.
typedef enum ShapeMeshKind { MESH_BOX, MESH_ROUND, MESH_ROUND_COARSE, MESH_COUNT } ShapeMeshKind;

typedef struct ShapeMesh {
    GLuint array, vertices, indices; // indices are 16 bits; the array's locations 0 and 1 are taken
    GLsizei index_count;
} ShapeMesh;

void shape_mesh_create(ShapeMesh *mesh, ShapeMeshKind kind);
void shape_mesh_destroy(ShapeMesh *mesh);
