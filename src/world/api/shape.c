// The public calls that create shapes. They check arguments, and the physics module builds the geometry.
#include "world/api/shape.h"

#include "def/definitions.h"
#include "world/scenery/scenery.h"

enum { MAX_POINTS_GIVEN = 3 * MAX_PIECES };

keel_shape shape_from_geometry(keel_world *world, Geometry *geometry, const char *title) {
    keel_shape shape = shape_store_add(physics_shape_store(world->physics), geometry);
    if (!shape.kind) {
        error_prefix("%s", title);
    }
    return shape;
}

bool shape_dimensions_check(const keel_world *world, uint32_t needed, const char *instead) {
    return world->def.dimensions == needed ||
           FAIL("it needs a world of %u dimensions, and this has %u: use %s", needed, world->def.dimensions, instead);
}

static bool list_check(const char *name, const void *list, uint64_t count, uint32_t least, uint32_t most) {
    return (count >= least || FAIL("too few %s: it needs at least %u, not %u", name, least, (uint32_t)count)) &&
           (count <= most || FAIL("too many %s: it may have %u, not %llu", name, most, (unsigned long long)count)) &&
           (list || FAIL("the list of %s is NULL", name));
}

keel_vec3 *shape_read_points(const keel_world *world, const char *name, const keel_vec3 *given, uint32_t count,
                             uint32_t least) {
    keel_vec3 *points = list_check(name, given, count, least, MAX_POINTS_GIVEN) ? NEW(keel_vec3, count) : NULL;
    for (uint32_t i = 0; points && i < count; i++) {
        points[i] = (keel_vec3){given[i].x, given[i].y, world->def.dimensions == 3 ? given[i].z : 0};
        if (!vector_check("a coordinate", points[i])) {
            error_prefix("%s[%u]", name, i);
            free(points);
            return NULL;
        }
    }
    return points;
}

Geometry *shape_make_hull(const keel_world *world, const keel_vec3 *given, uint32_t count, const char *title) {
    keel_vec3 *points = shape_read_points(world, "points", given, count, world->def.dimensions + 1);
    Geometry *geometry = points ? hull_build(points, count, world->def.dimensions, title) : NULL;
    free(points);
    return geometry;
}

keel_shape keel_hull(keel_world *world, const keel_vec3 *points, uint32_t count) {
    BEGIN_CALL(world, CALL_CHANGES, (keel_shape){0});
    return shape_from_geometry(world, shape_make_hull(world, points, count, "hull"), "hull");
}

static bool indices_check(const uint32_t *indices, uint32_t triangle_count, uint32_t vertex_count) {
    if (!list_check("triangles", indices, triangle_count, 1, MAX_PIECES)) {
        return false;
    }
    for (uint32_t i = 0; i < 3 * triangle_count; i++) {
        if (indices[i] >= vertex_count) {
            return FAIL("triangle %u: index %u is out of range: there are %u vertices", i / 3, indices[i],
                        vertex_count);
        }
    }
    return true;
}

Geometry *shape_make_mesh(const keel_world *world, const keel_vec3 *given, uint32_t vertex_count,
                          const uint32_t *indices, uint32_t triangle_count, const char *title) {
    keel_vec3 *vertices = shape_read_points(world, "vertices", given, vertex_count, 3);
    Geometry *geometry = vertices && indices_check(indices, triangle_count, vertex_count)
                             ? mesh_build(SHAPE_DEF_MESH, vertices, vertex_count, indices, triangle_count, title)
                             : NULL;
    free(vertices);
    return geometry;
}

keel_shape keel_mesh(keel_world *world, const keel_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                     uint32_t triangle_count) {
    BEGIN_CALL(world, CALL_CHANGES, (keel_shape){0});
    bool ok = shape_dimensions_check(world, 3, "a chain");
    return shape_from_geometry(
        world, ok ? shape_make_mesh(world, vertices, vertex_count, indices, triangle_count, "mesh") : NULL, "mesh");
}

static Geometry *make_height_field(const float *heights, uint32_t columns, uint32_t rows, float spacing_x,
                                   float spacing_z) {
    uint32_t count = columns * rows, triangle_count = 2 * (columns - 1) * (rows - 1);
    keel_vec3 *vertices = NEW(keel_vec3, count);
    uint32_t *indices = NEW(uint32_t, 3 * triangle_count), *next = indices;
    bool ok = vertices && indices;
    for (uint32_t i = 0; ok && i < count; i++) {
        uint32_t column = i % columns, row = i / columns;
        ok = range_check("a height", heights[i], -LARGEST_VALUE, LARGEST_VALUE) ||
             FAIL_IN("row %u, column %u", row, column);
        vertices[i] = (keel_vec3){((float)column - (float)(columns - 1) / 2) * spacing_x, heights[i],
                                  ((float)row - (float)(rows - 1) / 2) * spacing_z};
        if (column + 1 < columns && row + 1 < rows) {
            memcpy(next, (uint32_t[]){i, i + columns, i + 1, i + 1, i + columns, i + columns + 1}, 6 * sizeof *next);
            next += 6;
        }
    }
    Geometry *geometry =
        ok ? mesh_build(SHAPE_DEF_HEIGHT_FIELD, vertices, count, indices, triangle_count, "height field") : NULL;
    free(vertices);
    free(indices);
    return geometry;
}

keel_shape keel_height_field(keel_world *world, const float *heights, uint32_t columns, uint32_t rows, float spacing_x,
                             float spacing_z) {
    BEGIN_CALL(world, CALL_CHANGES, (keel_shape){0});
    bool ok = shape_dimensions_check(world, 3, "a chain") && list_check("columns", "", columns, 2, MAX_PIECES) &&
              list_check("rows", "", rows, 2, MAX_PIECES) &&
              list_check("triangles", "", 2ULL * (columns - 1) * (rows - 1), 2, MAX_PIECES) &&
              (heights || FAIL("the list of heights is NULL")) &&
              range_check("spacing_x", spacing_x, 1e-3F, LARGEST_VALUE / (float)columns) &&
              range_check("spacing_z", spacing_z, 1e-3F, LARGEST_VALUE / (float)rows);
    return shape_from_geometry(world, ok ? make_height_field(heights, columns, rows, spacing_x, spacing_z) : NULL,
                               "height field");
}

keel_shape keel_chain(keel_world *world, const keel_vec3 *given, uint32_t count, bool loop) {
    BEGIN_CALL(world, CALL_CHANGES, (keel_shape){0});
    bool ok =
        shape_dimensions_check(world, 2, "a mesh") && list_check("points", given, count, loop ? 3 : 2, MAX_PIECES);
    keel_vec3 *points = ok ? shape_read_points(world, "points", given, count, 2) : NULL;
    uint32_t *indices = points ? NEW(uint32_t, 2 * count) : NULL;
    for (uint32_t i = 0; indices && i < 2 * count; i++) {
        indices[i] = (i + 1) / 2 % count;
    }
    Geometry *geometry = indices ? mesh_build(SHAPE_DEF_CHAIN, points, count, indices, count - !loop, "chain") : NULL;
    free(points);
    free(indices);
    return shape_from_geometry(world, geometry, "chain");
}

// The first part's size is the stride, so that a program built with a shorter struct still works.
static bool read_part(const keel_part *given, uint32_t index, uint32_t dimensions, keel_part *part) {
    const keel_part *own = (const keel_part *)((const char *)given + (size_t)index * given->size);
    *part = KEEL_PART_DEFAULTS;
    return (own->size == given->size || FAIL("keel_part.size is %u: start from its defaults", own->size)) &&
           definition_read(part, own, "keel_part") && shape_def_check(&part->shape, KEEL_STATIC, dimensions) &&
           vector_check("position", part->position) && rotation_check("rotation", part->rotation) &&
           range_check("density", part->density, 1e-6F, LARGEST_VALUE);
}

keel_shape keel_compound(keel_world *world, const keel_part *given, uint32_t count) {
    BEGIN_CALL(world, CALL_CHANGES, (keel_shape){0});
    bool ok = list_check("parts", given, count, 1, MAX_PARTS);
    keel_part *parts = ok ? NEW(keel_part, count) : NULL;
    ok = parts;
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = read_part(given, i, world->def.dimensions, &parts[i]) || FAIL_IN("parts[%u]", i);
    }
    Geometry *geometry =
        ok ? compound_build(physics_shape_store(world->physics), parts, count, world->def.dimensions) : NULL;
    keel_shape shape = shape_from_geometry(world, geometry, "compound");
    ok = shape.kind && compound_take_looks(world, &shape, parts, count);
    free(parts);
    return ok ? shape : (keel_shape){0};
}

bool keel_shape_keep(keel_world *world, keel_shape shape, bool is_kept) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    return shape_def_check(&shape, KEEL_STATIC, world->def.dimensions) &&
           shape_store_keep(physics_shape_store(world->physics), &shape, is_kept);
}
