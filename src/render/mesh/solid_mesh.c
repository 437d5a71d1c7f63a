// Meshes for hulls and triangle meshes, with normals and edges. The triangles' winding may be inconsistent.
#include "render/mesh/mesh_builder.h"

// Cosines: of 35 degrees, and of about one.
static const float SHALLOW_CREASE = 0.82f, SAME_PLANE = 0.9998f;
// The work at a vertex is quadratic in the number of triangles around it, so only this many are used.
enum { MAX_FAN_SIZE = 128 };

// Vertex-to-triangle adjacency: the fan of triangles around each vertex.
typedef struct Fans {
    const Surface *surface;
    vec3s *normals;     // of the triangles, each as long as twice its area
    uint32_t *starts;   // offsets into `corners`, for each vertex and one past the last
    uint32_t *corners;  // positions in the surface's indices, grouped by vertex
    uint32_t *last_use; // for each vertex: 1 + the index of its latest copy in the built mesh, or 0
} Fans;

static vec3s corner_point(const Surface *surface, uint32_t triangle, uint32_t corner) {
    return vec3_load(surface->vertices[surface->indices[3 * triangle + corner % 3]]);
}

static void gather_fans(const Fans *fans) {
    const Surface *surface = fans->surface;
    for (uint32_t i = 0; i < surface->index_count / 3; i++) {
        vec3s a = corner_point(surface, i, 0), b = corner_point(surface, i, 1), c = corner_point(surface, i, 2);
        fans->normals[i] = glms_vec3_cross(glms_vec3_sub(b, a), glms_vec3_sub(c, a));
    }
    for (uint32_t i = 0; i < surface->index_count; i++) {
        fans->starts[surface->indices[i]]++;
    }
    for (uint32_t i = 0; i < surface->vertex_count; i++) {
        fans->starts[i + 1] += fans->starts[i];
    }
    for (uint32_t i = surface->index_count; i-- > 0;) {
        fans->corners[--fans->starts[surface->indices[i]]] = i;
    }
}

static uint32_t fan_end(const Fans *fans, uint32_t vertex) {
    return MIN(fans->starts[vertex + 1], fans->starts[vertex] + MAX_FAN_SIZE);
}

// Unlike cglm's, this keeps the direction of a tiny triangle's normal.
static vec3s normalized(vec3s v) {
    float length = glms_vec3_norm(v);
    return length > 0 ? glms_vec3_divs(v, length) : (vec3s){{0, 1, 0}};
}

static vec3s smooth_normal(const Fans *fans, uint32_t triangle, uint32_t vertex) {
    vec3s own = normalized(fans->normals[triangle]), sum = glms_vec3_zero();
    for (uint32_t i = fans->starts[vertex]; i < fan_end(fans, vertex); i++) {
        vec3s other = fans->normals[fans->corners[i] / 3];
        float cosine = glms_vec3_dot(own, normalized(other));
        sum = fabsf(cosine) > SHALLOW_CREASE ? glms_vec3_muladds(other, copysignf(1, cosine), sum) : sum;
    }
    return glms_vec3_norm2(sum) > 0 ? normalized(sum) : own;
}

// The triangle across the edge that starts at this corner; on a boundary edge, the triangle itself.
static uint32_t neighbour(const Fans *fans, uint32_t triangle, uint32_t corner) {
    const uint32_t *indices = fans->surface->indices;
    uint32_t from = indices[3 * triangle + corner], to = indices[3 * triangle + (corner + 1) % 3];
    for (uint32_t i = fans->starts[from]; i < fan_end(fans, from); i++) {
        uint32_t other = fans->corners[i] / 3;
        const uint32_t *corners = indices + 3 * other;
        if (other != triangle && (corners[0] == to || corners[1] == to || corners[2] == to)) {
            return other;
        }
    }
    return triangle;
}

static uint32_t share_vertex(MeshBuilder *builder, uint32_t *last_use, ShapeVertex vertex) {
    const ShapeVertex *last = *last_use && !builder->has_failed ? &builder->vertices.items[*last_use - 1] : NULL;
    if (!last || !glms_vec3_eqv(last->normal, vertex.normal) || !glms_vec3_eqv(last->bulge, vertex.bulge)) {
        *last_use = mesh_add_vertex(builder, vertex) + 1;
    }
    return *last_use - 1;
}

static void add_face(MeshBuilder *builder, const Fans *fans, uint32_t triangle, bool is_hull) {
    const uint32_t *indices = fans->surface->indices + 3 * triangle;
    vec3s normal = normalized(fans->normals[triangle]);
    ShapeVertex vertices[3];
    for (uint32_t i = 0; i < 3; i++) {
        vertices[i] =
            (ShapeVertex){corner_point(fans->surface, triangle, i),
                          is_hull ? normal : smooth_normal(fans, triangle, indices[i]), glms_vec3_broadcast(NO_EDGE)};
    }
    for (uint32_t i = 0; i < 3; i++) {
        ShapeVertex *from = &vertices[i], *to = &vertices[(i + 1) % 3], *opposite = &vertices[(i + 2) % 3];
        uint32_t other = neighbour(fans, triangle, i);
        bool is_crease = other == triangle || glms_vec3_dot(normal, normalized(fans->normals[other])) < SAME_PLANE;
        if (is_hull && is_crease) {
            from->bulge.raw[i] = to->bulge.raw[i] = 0;
            opposite->bulge.raw[i] =
                glms_vec3_norm(fans->normals[triangle]) / glms_vec3_distance(from->corner, to->corner);
        }
        if (other >= triangle && (is_crease || !is_hull)) {
            mesh_add_edge(builder, from->corner, to->corner);
        }
    }
    uint32_t placed[3];
    for (uint32_t i = 0; i < 3; i++) {
        placed[i] = share_vertex(builder, &fans->last_use[indices[i]], vertices[i]);
    }
    mesh_add_triangle(builder, placed[0], placed[1], placed[2]);
}

void mesh_build_solid(MeshBuilder *builder, const Surface *surface, bool is_hull) {
    Fans fans = {surface, NEW(vec3s, surface->index_count / 3), NEW(uint32_t, surface->vertex_count + 1),
                 NEW(uint32_t, surface->index_count), NEW(uint32_t, surface->vertex_count)};
    if (fans.normals && fans.starts && fans.corners && fans.last_use) {
        gather_fans(&fans);
        for (uint32_t i = 0; i < surface->index_count / 3; i++) {
            add_face(builder, &fans, i, is_hull);
        }
    } else {
        builder->has_failed = true;
    }
    free(fans.normals);
    free(fans.starts);
    free(fans.corners);
    free(fans.last_use);
}
