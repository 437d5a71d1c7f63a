// Checks a Geometry that came from a save: its counts, every index in it, and that its numbers are of a sane size.
#include "base/row_check.h"
#include "physics/shape/hull_faces.h"
#include "physics/shape/shape_store_internal.h"

#include <string.h>

// Metres. It is beyond any shape that can be made, and its square is far from overflowing.
static const double longest = 1e9;

static bool indices_check(const char *noun, const uint32_t *indices, uint32_t count, uint32_t end) {
    return rows_check(noun, indices, count, sizeof *indices,
                      (WordRule[]){{"its index", 0, sizeof *indices, RULE_BELOW, end}, {0}});
}

static bool lengths_check(const char *noun, const void *rows, uint32_t count, size_t row_size) {
    return rows_check(noun, rows, count, row_size, (WordRule[]){{"a length", 0, row_size, RULE_WITHIN, longest}, {0}});
}

static bool topology_check(const HullHeader *hull, const uint32_t *edges) {
    const uint32_t *starts = edges + hull->edge_count, *corners = starts + hull->face_count + 1;
    for (uint32_t i = 0; i < hull->edge_count; i++) {
        if (MAX(edges[i] & 255, edges[i] >> 8 & 255) >= hull->vertex_count ||
            MAX(edges[i] >> 16 & 255, edges[i] >> 24) >= hull->face_count) {
            return FAIL("edge %u names a vertex or a face that does not exist", i);
        }
    }
    for (uint32_t face = 0; face < hull->face_count; face++) {
        if (starts[face] + 3ULL > starts[face + 1] || starts[face + 1] > 2 * hull->edge_count) {
            return FAIL("face %u has corners that do not exist", face);
        }
    }
    return indices_check("corner", corners, 2 * hull->edge_count, hull->vertex_count);
}

static bool hull_check(const Geometry *geometry) {
    const GeometryHeader *header = geometry->header;
    HullHeader hull = {0};
    memcpy(&hull, geometry->rows, header->row_count ? sizeof hull : 0);
    bool is_solid = header->dimensions == 3;
    uint32_t lengths = hull.vertex_count + (is_solid ? hull.face_count : 0);
    uint32_t topology_rows = is_solid ? divide_up(3 * hull.edge_count + hull.face_count + 1, 4) : 0;
    bool counts_agree = hull.vertex_count > header->dimensions && hull.vertex_count <= KEEL_HULL_VERTICES &&
                        hull.face_count > header->dimensions && hull.face_count <= HULL_FACES &&
                        (is_solid || hull.face_count == hull.vertex_count) && hull.edge_count >= hull.face_count &&
                        hull.edge_count <= HULL_CORNERS / 2 && hull.vertex_count == header->vertex_count &&
                        header->row_count == 1 + lengths + topology_rows;
    return (counts_agree || FAIL("its counts of vertices, faces and edges do not agree")) &&
           lengths_check("row", geometry->rows + 1, lengths, sizeof *geometry->rows) &&
           (!is_solid || topology_check(&hull, (const uint32_t *)(geometry->rows + 1 + lengths)));
}

static bool mesh_check(const Geometry *geometry) {
    const GeometryHeader *header = geometry->header;
    uint32_t pieces = header->index_count / header->dimensions;
    bool counts_agree = pieces > 0 && pieces <= MAX_PIECES && pieces == geometry_part(geometry, 0).piece_count &&
                        header->row_count == pieces * (header->dimensions == 3 ? TRIANGLE_ROWS : SEGMENT_ROWS);
    return (counts_agree || FAIL("its counts of pieces and rows do not agree")) &&
           lengths_check("row", geometry->rows, header->row_count, sizeof *geometry->rows);
}

static bool is_compound(const Geometry *geometry) {
    return geometry->header->kind == SHAPE_DEF_COMPOUND;
}

// A compound's hull or mesh takes its rows from another geometry, so it must be of that one's kind and size.
static bool has_its_rows(const Geometry *geometry, uint32_t index, const GeometryCache *cache) {
    Shape part = geometry_part(geometry, index);
    const Geometry *source = geometry_cache_find(cache, geometry->sources[index]);
    if (!is_compound(geometry)) {
        return !source && part.kind == (geometry->header->kind == SHAPE_DEF_HULL ? SHAPE_HULL : SHAPE_MESH);
    }
    return !IS_LISTED_KIND(part.kind) ||
           (source && !is_compound(source) && source->header->part_count &&
            geometry_part(source, 0).kind == part.kind && geometry_part(source, 0).piece_count == part.piece_count);
}

static bool parts_check(const Geometry *geometry, const GeometryCache *cache) {
    const GeometryHeader *header = geometry->header;
    const WordRule rules[] = {RULE_RUN(Shape, position, kind, RULE_WITHIN, longest),
                              BELOW(Shape, kind, header->dimensions == 3 ? SHAPE_CYLINDER + 1 : SHAPE_CYLINDER),
                              {0}};
    bool can_move = header->mass_properties.mass != 0;
    for (uint32_t i = 0; i < header->part_count; i++) {
        Shape part = geometry_part(geometry, i);
        if (part.kind == SHAPE_NONE || (part.kind == SHAPE_MESH ? can_move : part.piece_count != 1) ||
            !has_its_rows(geometry, i, cache)) {
            return FAIL("part %u is not of its shape's kind, or its rows are missing", i);
        }
    }
    return rows_check("part", geometry->parts, header->part_count, sizeof(StoredPart), rules);
}

bool geometry_check(const Geometry *geometry, const GeometryCache *cache) {
    const GeometryHeader *header = geometry->header;
    const Surface *surface = &geometry->surface;
    if (!shape_def_is_stored(&(keel_shape){.kind = header->kind}) || header->part_count == 0 ||
        header->part_count > (is_compound(geometry) ? MAX_PARTS : 1) || header->index_count % header->dimensions ||
        (is_compound(geometry) && header->row_count) || header->mass_properties.mass < 0) {
        return FAIL("its header is not that of a hull, a mesh or a compound");
    }
    return rows_check("its mass", &header->mass_properties, 1, sizeof(MassProperties), NULL) &&
           lengths_check("vertex", surface->vertices, surface->vertex_count, sizeof *surface->vertices) &&
           indices_check("corner", surface->indices, surface->index_count, surface->vertex_count) &&
           parts_check(geometry, cache) &&
           (is_compound(geometry) || (header->kind == SHAPE_DEF_HULL ? hull_check : mesh_check)(geometry));
}

bool shape_store_handle_check(const ShapeStore *store, const keel_shape *shape) {
    if (!shape_def_is_stored(shape)) {
        return true;
    }
    const Geometry *geometry = geometry_cache_find(&store->cache, shape->geometry);
    if (!geometry || geometry->original) {
        return FAIL("shape: its %s is missing", shape_def_name(shape));
    }
    const GeometryHeader *header = geometry->header;
    keel_shape made =
        shape_def_made(header->kind, geometry->hash, store->dimensions, header->mass_properties.mass == 0);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a handle is copied, never computed
    return memcmp(&made, shape, sizeof made) == 0 || FAIL("shape: it does not describe its geometry");
}
