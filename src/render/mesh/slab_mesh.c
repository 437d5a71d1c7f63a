// Meshes for 2D polygons and chains, extruded along z.
#include "render/mesh/mesh_builder.h"

// In m. A chain has no thickness, so it is drawn as a band on its lower side. Bodies may be on either side of a loop,
// so its band is thin and centred.
static const float BAND = 0.4f, LOOP_BAND = 0.1f;
static const float SHALLOW_BEND = 0.82f; // a cosine
static const vec3s FRONT = {{0, 0, 1}};

static vec3s point_at(const Surface *surface, uint32_t index) {
    const float *vertex = surface->vertices[surface->indices[index]];
    return (vec3s){{vertex[0], vertex[1], 0}};
}

static vec3s right_of(vec3s from, vec3s to) {
    return glms_vec3_normalize((vec3s){{to.y - from.y, from.x - to.x, 0}});
}

// `from_edge` is the vertex's distance to the one highlighted edge.
static uint32_t add_corner(MeshBuilder *builder, vec3s point, float z, vec3s normal, float from_edge) {
    return mesh_add_vertex(builder, (ShapeVertex){{{point.x, point.y, z}}, normal, {{from_edge, NO_EDGE, NO_EDGE}}});
}

// A side face, whose normal points to the right of the direction from `from` to `to`.
static void add_wall(MeshBuilder *builder, vec3s from, vec3s to, vec3s from_normal, vec3s to_normal) {
    uint32_t first = add_corner(builder, from, 1, from_normal, 0);
    add_corner(builder, from, -1, from_normal, 2);
    add_corner(builder, to, -1, to_normal, 2);
    add_corner(builder, to, 1, to_normal, 0);
    mesh_add_triangle(builder, first, first + 1, first + 2);
    mesh_add_triangle(builder, first, first + 2, first + 3);
}

static void add_flat_wall(MeshBuilder *builder, vec3s from, vec3s to) {
    add_wall(builder, from, to, right_of(from, to), right_of(from, to));
}

void mesh_build_polygon(MeshBuilder *builder, const Surface *surface) {
    vec3s middle = glms_vec3_zero();
    for (uint32_t i = 0; i < surface->index_count; i++) {
        middle = glms_vec3_muladds(point_at(surface, i), 1 / (float)surface->index_count, middle);
    }
    for (uint32_t i = 0; i < surface->index_count; i += 2) {
        vec3s from = point_at(surface, i), to = point_at(surface, i + 1);
        uint32_t first = add_corner(builder, from, 1, FRONT, 0);
        add_corner(builder, to, 1, FRONT, 0);
        add_corner(builder, middle, 1, FRONT, glms_vec3_dot(glms_vec3_sub(from, middle), right_of(from, to)));
        mesh_add_triangle(builder, first, first + 1, first + 2);
        add_flat_wall(builder, from, to);
        mesh_add_edge(builder, from, to);
    }
}

// One end of a segment of the band.
typedef struct BandEnd {
    vec3s left, right;
    vec3s normal; // of the right wall
    bool is_end;
} BandEnd;

// `side` is 0 for where the segment starts, and 1 for where it ends.
static BandEnd band_end(const Surface *surface, uint32_t first, uint32_t side, float left, float right) {
    uint32_t count = surface->index_count, other = (first + (side ? 2 : count - 2)) % count;
    bool is_end = surface->indices[first + side] != surface->indices[other + 1 - side];
    vec3s own = right_of(point_at(surface, first), point_at(surface, first + 1));
    vec3s next = is_end ? own : right_of(point_at(surface, other), point_at(surface, other + 1));
    float cosine = glms_vec3_dot(own, next);
    vec3s mitre = glms_vec3_divs(glms_vec3_add(own, next), fmaxf(1 + cosine, 0.4f)),
          at = point_at(surface, first + side);
    return (BandEnd){glms_vec3_muladds(mitre, -left, at), glms_vec3_muladds(mitre, right, at),
                     cosine > SHALLOW_BEND ? glms_vec3_normalize(mitre) : own, is_end};
}

static void add_band(MeshBuilder *builder, const Surface *surface, uint32_t first, float left, float right) {
    BandEnd from = band_end(surface, first, 0, left, right), to = band_end(surface, first, 1, left, right);
    uint32_t corner = add_corner(builder, from.left, 1, FRONT, left);
    add_corner(builder, from.right, 1, FRONT, right);
    add_corner(builder, to.right, 1, FRONT, right);
    add_corner(builder, to.left, 1, FRONT, left);
    mesh_add_triangle(builder, corner, corner + 1, corner + 2);
    mesh_add_triangle(builder, corner, corner + 2, corner + 3);
    add_wall(builder, from.right, to.right, from.normal, to.normal);
    add_wall(builder, to.left, from.left, glms_vec3_negate(to.normal), glms_vec3_negate(from.normal));
    if (from.is_end) {
        add_flat_wall(builder, from.left, from.right);
    }
    if (to.is_end) {
        add_flat_wall(builder, to.right, to.left);
    }
}

void mesh_build_chain(MeshBuilder *builder, const Surface *surface) {
    uint32_t count = surface->index_count;
    float length = 0, run = 0;
    for (uint32_t i = 0; i < count; i += 2) {
        length += glms_vec3_distance(point_at(surface, i), point_at(surface, i + 1));
        run += point_at(surface, i + 1).x - point_at(surface, i).x;
    }
    // A loop or a vertical wall has no net horizontal run, and so no lower side.
    bool is_centred = fabsf(run) < 0.05f * length;
    float band = fminf(BAND, 0.05f * length);
    float left = is_centred ? LOOP_BAND / 2 : run < 0 ? band : 0, right = is_centred ? left : band - left;
    for (uint32_t i = 0; i < count; i += 2) {
        add_band(builder, surface, i, left, right);
        mesh_add_edge(builder, point_at(surface, i), point_at(surface, i + 1));
    }
}
