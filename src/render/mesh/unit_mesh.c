// The meshes that every box, sphere, capsule, cylinder and circle is an instance of.
#include "render/mesh/mesh_builder.h"

enum { FINE_SIDES = 32, COARSE_SIDES = 12, FINE_DISC_SIDES = 64, COARSE_DISC_SIDES = 20 };

static void build_box(MeshBuilder *builder) {
    static const float square[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    for (uint32_t face = 0; face < 6; face++) {
        uint32_t axis = face / 2;
        float side = face % 2 ? -1 : 1;
        for (int i = 0; i < 4; i++) {
            ShapeVertex vertex = {0};
            vertex.corner.raw[axis] = vertex.normal.raw[axis] = side;
            vertex.corner.raw[(axis + 1) % 3] = square[i][0] * side;
            vertex.corner.raw[(axis + 2) % 3] = square[i][1];
            mesh_add_vertex(builder, vertex);
        }
        mesh_add_triangle(builder, face * 4, face * 4 + 1, face * 4 + 2);
        mesh_add_triangle(builder, face * 4, face * 4 + 2, face * 4 + 3);
    }
}

// Rings from the top pole down. The equator comes twice, once for each end of a capsule.
static void build_round(MeshBuilder *builder, uint32_t sides) {
    uint32_t rings = sides / 2 + 2;
    for (uint32_t ring = 0; ring < rings; ring++) {
        bool is_upper = ring < rings / 2;
        float polar = 2 * GLM_PIf * (float)(is_upper ? ring : ring - 1) / (float)sides;
        for (uint32_t side = 0; side < sides; side++) {
            float azimuth = 2 * GLM_PIf * (float)side / (float)sides;
            vec3s out = {{sinf(polar) * sinf(azimuth), cosf(polar), sinf(polar) * cosf(azimuth)}};
            uint32_t here = mesh_add_vertex(builder, (ShapeVertex){{{0, is_upper ? 1 : -1, 0}}, out, out});
            uint32_t next = ring * sides + (side + 1) % sides;
            if (ring < rings - 2) {
                mesh_add_triangle(builder, here, here + sides, next + sides);
            }
            if (ring > 0 && ring < rings - 1) {
                mesh_add_triangle(builder, here, next + sides, next);
            }
        }
    }
}

// Three vertices at each step around the rim: one for the front face and two for the side. The back is never seen.
static void build_disc(MeshBuilder *builder, uint32_t sides) {
    uint32_t steps = sides + 2;
    for (uint32_t step = 0; step < steps; step++) {
        bool is_upper = step < steps / 2;
        float angle = 2 * GLM_PIf * (float)(is_upper ? step : step - 1) / (float)sides, end = is_upper ? 1 : -1;
        vec3s out = {{cosf(angle), sinf(angle), 0}};
        uint32_t here = mesh_add_vertex(builder, (ShapeVertex){{{0, end, 1}}, {{0, 0, 1}}, out});
        uint32_t next = 3 * ((step + 1) % steps);
        mesh_add_vertex(builder, (ShapeVertex){{{0, end, 1}}, out, out});
        mesh_add_vertex(builder, (ShapeVertex){{{0, end, -1}}, out, out});
        mesh_add_triangle(builder, here + 1, here + 2, next + 2);
        mesh_add_triangle(builder, here + 1, next + 2, next + 1);
        if (here && next) {
            mesh_add_triangle(builder, 0, here, next);
        }
    }
}

// Four vertices at each step around the axis: the top cap's, the side's two, and the bottom cap's.
static void build_cylinder(MeshBuilder *builder, uint32_t sides) {
    for (uint32_t side = 0; side < sides; side++) {
        float angle = 2 * GLM_PIf * (float)side / (float)sides;
        vec3s out = {{sinf(angle), 0, cosf(angle)}}, top = {{0, 1, 0}}, bottom = {{0, -1, 0}};
        uint32_t here = mesh_add_vertex(builder, (ShapeVertex){top, top, out}), next = 4 * ((side + 1) % sides);
        mesh_add_vertex(builder, (ShapeVertex){top, out, out});
        mesh_add_vertex(builder, (ShapeVertex){bottom, out, out});
        mesh_add_vertex(builder, (ShapeVertex){bottom, bottom, out});
        mesh_add_triangle(builder, here + 1, here + 2, next + 2);
        mesh_add_triangle(builder, here + 1, next + 2, next + 1);
        if (here && next) {
            mesh_add_triangle(builder, 0, here, next);
            mesh_add_triangle(builder, 3, next + 3, here + 3);
        }
    }
}

void mesh_build_unit(MeshBuilder *builder, UnitMesh kind) {
    if (kind == MESH_BOX) {
        build_box(builder);
    } else if (kind == MESH_ROUND || kind == MESH_ROUND_COARSE) {
        build_round(builder, kind == MESH_ROUND ? FINE_SIDES : COARSE_SIDES);
    } else if (kind == MESH_CYLINDER || kind == MESH_CYLINDER_COARSE) {
        build_cylinder(builder, kind == MESH_CYLINDER ? FINE_DISC_SIDES : COARSE_DISC_SIDES);
    } else {
        build_disc(builder, kind == MESH_DISC ? FINE_DISC_SIDES : COARSE_DISC_SIDES);
    }
}
