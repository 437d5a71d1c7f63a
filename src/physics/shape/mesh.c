// Builds triangle meshes and chains: welds vertices, drops degenerate pieces, and records each piece's neighbours,
// which the narrow phase uses to suppress collisions with internal edges.
#include "base/memory.h"
#include "physics/shape/geometry.h"

#include <string.h>

// Where more pieces than this share an edge, each considers only the nearest in the sorted list.
enum { MAX_NEIGHBOURS = 16 };

typedef struct Welder {
    const keel_vec3 *vertices;
    uint32_t *slots; // a spatial hash of vertex indices plus 1
    size_t slot_count;
    float tolerance;
} Welder;

// The slot of a vertex that is within the tolerance of `point`, or else the free one, in the cell that holds `probe`.
static uint32_t *weld_slot(const Welder *welder, vec3s point, vec3s probe) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        hash = (hash + (uint64_t)lroundf(probe.raw[axis] / (8 * welder->tolerance))) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    size_t slot = hash % welder->slot_count;
    while (welder->slots[slot] &&
           glms_vec3_distance(vec3_from_keel(welder->vertices[welder->slots[slot] - 1]), point) > welder->tolerance) {
        slot = (slot + 1) % welder->slot_count;
    }
    return &welder->slots[slot];
}

// Returns the first vertex that was seen within the tolerance of this one.
static uint32_t weld(const Welder *welder, uint32_t vertex) {
    vec3s point = vec3_from_keel(welder->vertices[vertex]);
    for (int corner = 0; corner < 8; corner++) {
        vec3s direction = {{corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1}};
        uint32_t found = *weld_slot(welder, point, glms_vec3_muladds(direction, welder->tolerance, point));
        if (found) {
            return found - 1;
        }
    }
    uint32_t *slot = weld_slot(welder, point, point);
    *slot = *slot ? *slot : vertex + 1;
    return *slot - 1;
}

// Uses doubles, because rounding would swamp a long thin triangle's normal. Returns twice the triangle's area.
static float triangle_normal(vec3s a, vec3s b, vec3s c, vec3s *normal) {
    double cross[3], squared = 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        cross[i] = ((double)b.raw[j] - a.raw[j]) * ((double)c.raw[k] - a.raw[k]) -
                   ((double)b.raw[k] - a.raw[k]) * ((double)c.raw[j] - a.raw[j]);
        squared += cross[i] * cross[i];
    }
    for (int i = 0; i < 3; i++) {
        normal->raw[i] = squared > 0 ? (float)(cross[i] / sqrt(squared)) : 0;
    }
    return (float)sqrt(squared);
}

static bool is_degenerate(const Welder *welder, const uint32_t *corners, uint32_t dimensions) {
    if (dimensions == 2) {
        return corners[0] == corners[1];
    }
    vec3s a = vec3_from_keel(welder->vertices[corners[0]]), b = vec3_from_keel(welder->vertices[corners[1]]);
    vec3s c = vec3_from_keel(welder->vertices[corners[2]]), normal;
    float longest = fmaxf(glms_vec3_distance(a, b), fmaxf(glms_vec3_distance(b, c), glms_vec3_distance(c, a)));
    return triangle_normal(a, b, c, &normal) <= longest * welder->tolerance / 2;
}

// Copies the pieces that are not degenerate, with welded indices, and returns their number.
static uint32_t drop_degenerate_pieces(const Welder *welder, const uint32_t *welded, const uint32_t *indices,
                                       uint32_t count, uint32_t dimensions, uint32_t *kept, uint32_t *first_dropped) {
    uint32_t kept_count = 0;
    for (uint32_t piece = 0; piece < count; piece++) {
        uint32_t *corners = kept + kept_count * dimensions;
        for (uint32_t k = 0; k < dimensions; k++) {
            corners[k] = welded[indices[piece * dimensions + k]];
        }
        *first_dropped = kept_count == piece ? piece : *first_dropped;
        kept_count += !is_degenerate(welder, corners, dimensions);
    }
    return kept_count;
}

typedef struct TriangleRows {
    struct {
        float position[3], fold;
    } vertices[3];
    FacePlane front, back;
} TriangleRows;

typedef struct SegmentRows {
    PolygonSide sides[2];
    float onward[2][2]; // at each end, the direction of the next segment
} SegmentRows;

_Static_assert(sizeof(TriangleRows) == TRIANGLE_ROWS * sizeof(float[4]) &&
                   sizeof(SegmentRows) == SEGMENT_ROWS * sizeof(float[4]),
               "the kernels read these as rows");

// An edge of a triangle, or an end of a segment. `inward` points from it into its piece.
typedef struct HalfEdge {
    uint64_t vertices;
    uint32_t index; // of its first corner, in the surface's indices
    vec3s inward;
} HalfEdge;

static void write_triangle(Geometry *geometry, uint32_t piece, HalfEdge *edges) {
    const uint32_t *corners = geometry->surface.indices + 3 * piece;
    TriangleRows *triangle = (TriangleRows *)geometry->rows + piece;
    vec3s points[3], normal;
    for (int k = 0; k < 3; k++) {
        points[k] = vec3_load(geometry->surface.vertices[corners[k]]);
    }
    triangle_normal(points[0], points[1], points[2], &normal);
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t from = corners[k], to = corners[(k + 1) % 3];
        vec3_store(triangle->vertices[k].position, points[k]);
        triangle->vertices[k].fold = NO_FOLD;
        vec3s along = glms_vec3_normalize(glms_vec3_sub(points[(k + 1) % 3], points[k]));
        edges[k] = (HalfEdge){(uint64_t)MIN(from, to) << 32 | MAX(from, to), 3 * piece + k, glms_cross(normal, along)};
    }
    triangle->front = (FacePlane){{normal.x, normal.y, normal.z}, glms_dot(normal, points[0])};
    normal = glms_vec3_negate(normal);
    triangle->back = (FacePlane){{normal.x, normal.y, normal.z}, glms_dot(normal, points[0])};
}

static void write_segment(Geometry *geometry, uint32_t piece, HalfEdge *edges) {
    const uint32_t *ends = geometry->surface.indices + 2 * piece;
    for (uint32_t k = 0; k < 2; k++) {
        vec3s from = vec3_load(geometry->surface.vertices[ends[k]]);
        vec3s along = glms_vec3_normalize(glms_vec3_sub(vec3_load(geometry->surface.vertices[ends[1 - k]]), from));
        ((SegmentRows *)geometry->rows)[piece].sides[k] = (PolygonSide){{from.x, from.y}, {along.y, -along.x}};
        edges[k] = (HalfEdge){ends[k], 2 * piece + k, along};
    }
}

// Records where the neighbour across an edge goes: its angle in 3D, and its direction in 2D.
static void write_fold(Geometry *geometry, const HalfEdge *own, vec3s onward) {
    if (geometry->header->dimensions == 2) {
        glm_vec2_copy(onward.raw, ((SegmentRows *)geometry->rows)[own->index / 2].onward[own->index % 2]);
    } else {
        TriangleRows *triangle = (TriangleRows *)geometry->rows + own->index / 3;
        triangle->vertices[own->index % 3].fold =
            atan2f(glms_dot(onward, vec3_load(triangle->front.normal)), -glms_dot(onward, own->inward));
    }
}

static int compare_edges(const void *left, const void *right) {
    const HalfEdge *a = left, *b = right;
    return a->vertices != b->vertices ? (a->vertices < b->vertices ? -1 : 1) : (a->index < b->index ? -1 : 1);
}

// Finds the pieces that share each edge. Of several neighbours, the one nearest to coplanar is used.
static void link_neighbours(Geometry *geometry, HalfEdge *edges, uint32_t count) {
    qsort(edges, count, sizeof *edges, compare_edges);
    for (uint32_t i = 0, first = 0; i < count; i++) {
        first = edges[i].vertices == edges[first].vertices ? first : i;
        float min_cosine = 0.9999F; // a copy of the piece itself is no neighbour
        for (uint32_t k = i - MIN(i - first, MAX_NEIGHBOURS);
             k < MIN(count, i + MAX_NEIGHBOURS) && edges[k].vertices == edges[i].vertices; k++) {
            float cosine = glms_vec3_dot(edges[i].inward, edges[k].inward);
            if (cosine < min_cosine) {
                min_cosine = cosine;
                write_fold(geometry, &edges[i], edges[k].inward);
            }
        }
    }
}

// Writes the device rows from the surface.
static bool write_pieces(Geometry *geometry) {
    uint32_t dimensions = geometry->header->dimensions, index_count = geometry->surface.index_count;
    HalfEdge *edges = NEW(HalfEdge, index_count);
    if (!edges) {
        return false;
    }
    for (uint32_t piece = 0; piece < index_count / dimensions; piece++) {
        (dimensions == 3 ? write_triangle : write_segment)(geometry, piece, edges + piece * dimensions);
    }
    link_neighbours(geometry, edges, index_count);
    geometry_set_part(geometry, 0, geometry_single_part(geometry, SHAPE_MESH, index_count / dimensions));
    free(edges);
    return true;
}

static Geometry *make_geometry(ShapeDefKind kind, const keel_vec3 *vertices, uint32_t vertex_count,
                               const uint32_t *indices, uint32_t piece_count, uint32_t dimensions) {
    uint32_t index_count = piece_count * dimensions;
    uint32_t row_count = piece_count * (dimensions == 3 ? TRIANGLE_ROWS : SEGMENT_ROWS);
    GeometryHeader header = {kind, dimensions, 1, row_count, vertex_count, index_count, {.centre = POSE_IDENTITY}};
    Geometry *geometry = geometry_create(&header);
    if (!geometry) {
        return NULL;
    }
    memcpy(geometry->surface.vertices, vertices, vertex_count * sizeof *vertices);
    memcpy(geometry->surface.indices, indices, index_count * sizeof *indices);
    if (!write_pieces(geometry)) {
        free(geometry);
        return NULL;
    }
    return geometry;
}

bool mesh_scale(Geometry *copy, vec3s scale) {
    memcpy(copy->header, copy->original->header, copy->size);
    for (uint32_t i = 0; i < copy->surface.vertex_count; i++) {
        glm_vec3_mul(copy->surface.vertices[i], scale.raw, copy->surface.vertices[i]);
    }
    return write_pieces(copy);
}

static float weld_tolerance(const keel_vec3 *vertices, const uint32_t *indices, uint32_t index_count) {
    float furthest = 0;
    for (uint32_t i = 0; i < index_count; i++) {
        furthest = fmaxf(furthest, glms_vec3_max(glms_vec3_abs(vec3_from_keel(vertices[indices[i]]))));
    }
    return 1e-5F + 2e-7F * furthest;
}

Geometry *mesh_build(ShapeDefKind kind, const keel_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                     uint32_t piece_count, const char *title) {
    uint32_t dimensions = kind == SHAPE_DEF_CHAIN ? 2 : 3, index_count = piece_count * dimensions;
    const char *piece = dimensions == 3 ? "triangle" : "segment", *size = dimensions == 3 ? "area" : "length";
    size_t slot_count = 3 * (size_t)vertex_count + 1;
    Welder welder = {vertices, NEW(uint32_t, slot_count), slot_count, weld_tolerance(vertices, indices, index_count)};
    uint32_t *welded = NEW(uint32_t, vertex_count), *kept = NEW(uint32_t, index_count), first_dropped = 0;
    Geometry *geometry = NULL;
    if (welder.slots && welded && kept) {
        memset(welded, 0xff, vertex_count * sizeof *welded);
        for (uint32_t i = 0; i < index_count; i++) {
            welded[indices[i]] = welded[indices[i]] == NO_INDEX ? weld(&welder, indices[i]) : welded[indices[i]];
        }
        uint32_t count =
            drop_degenerate_pieces(&welder, welded, indices, piece_count, dimensions, kept, &first_dropped);
        if (count == 0) {
            error_set("every %s is degenerate: none of the %u has any %s", piece, piece_count, size);
        } else {
            geometry = make_geometry(kind, vertices, vertex_count, kept, count, dimensions);
        }
        if (geometry && count < piece_count) {
            log_warning("%s: dropped %u degenerate %s%s with no %s; the first is %s %u", title, piece_count - count,
                        piece, piece_count - count == 1 ? "" : "s", size, piece, first_dropped);
        }
    }
    free(welder.slots);
    free(welded);
    free(kept);
    return geometry;
}
