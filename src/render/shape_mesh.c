#include "render/shape_mesh.h"

#include "base/vector.h"
#include "render/shader.h"

enum { FINE_SIDES = 32, COARSE_SIDES = 12, MAX_VERTICES = FINE_SIDES * (FINE_SIDES / 2 + 2) };

// It lands at corner * half_size + normal * radius.
typedef struct ShapeVertex {
    vec3s corner, normal;
} ShapeVertex;

typedef struct Builder {
    ShapeVertex vertices[MAX_VERTICES];
    uint16_t indices[MAX_VERTICES * 6];
    int vertex_count, index_count;
} Builder;

static void add_triangle(Builder *builder, int a, int b, int c) {
    builder->indices[builder->index_count++] = (uint16_t)a;
    builder->indices[builder->index_count++] = (uint16_t)b;
    builder->indices[builder->index_count++] = (uint16_t)c;
}

static void build_box(Builder *builder) {
    static const float square[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    for (int face = 0; face < 6; face++) {
        int axis = face / 2;
        float side = face % 2 ? -1 : 1;
        for (int i = 0; i < 4; i++) {
            ShapeVertex *vertex = &builder->vertices[builder->vertex_count++];
            vertex->corner.raw[axis] = vertex->normal.raw[axis] = side;
            vertex->corner.raw[(axis + 1) % 3] = square[i][0] * side;
            vertex->corner.raw[(axis + 2) % 3] = square[i][1];
        }
        add_triangle(builder, face * 4, face * 4 + 1, face * 4 + 2);
        add_triangle(builder, face * 4, face * 4 + 2, face * 4 + 3);
    }
}

// Rings from the top pole down. The equator comes twice, once for each end of a capsule.
static void build_round(Builder *builder, int sides) {
    int rings = sides / 2 + 2;
    for (int ring = 0; ring < rings; ring++) {
        bool is_upper = ring < rings / 2;
        float down = 2 * GLM_PIf * (float)(is_upper ? ring : ring - 1) / (float)sides;
        for (int side = 0; side < sides; side++) {
            float round = 2 * GLM_PIf * (float)side / (float)sides;
            builder->vertices[builder->vertex_count++] = (ShapeVertex){
                {{0, is_upper ? 1 : -1, 0}}, {{sinf(down) * sinf(round), cosf(down), sinf(down) * cosf(round)}}};
            int here = ring * sides + side;
            int next = ring * sides + (side + 1) % sides;
            if (ring < rings - 2) {
                add_triangle(builder, here, here + sides, next + sides);
            }
            if (ring > 0 && ring < rings - 1) {
                add_triangle(builder, here, next + sides, next);
            }
        }
    }
}

void shape_mesh_create(ShapeMesh *mesh, ShapeMeshKind kind) {
    static const Layout layout = {
        .stride = sizeof(ShapeVertex),
        .attributes = {{3, GL_FLOAT, offsetof(ShapeVertex, corner)}, {3, GL_FLOAT, offsetof(ShapeVertex, normal)}}};
    Builder builder = {0};
    if (kind == MESH_BOX) {
        build_box(&builder);
    } else {
        build_round(&builder, kind == MESH_ROUND ? FINE_SIDES : COARSE_SIDES);
    }
    mesh->index_count = builder.index_count;
    glGenVertexArrays(1, &mesh->array);
    glGenBuffers(1, &mesh->vertices);
    glGenBuffers(1, &mesh->indices);
    glBindVertexArray(mesh->array);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->vertices);
    glBufferData(GL_ARRAY_BUFFER, builder.vertex_count * (GLsizeiptr)sizeof(ShapeVertex), builder.vertices,
                 GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, builder.index_count * (GLsizeiptr)sizeof(uint16_t), builder.indices,
                 GL_STATIC_DRAW);
    layout_apply(&layout, 0);
}

void shape_mesh_destroy(ShapeMesh *mesh) {
    glDeleteVertexArrays(1, &mesh->array);
    glDeleteBuffers(1, &mesh->vertices);
    glDeleteBuffers(1, &mesh->indices);
}
