// The public calls that create shapes. They check arguments, and the physics module builds the geometry.
#include "asset/import/load.h"
#include "asset/model/pose.h"
#include "def/definitions.h"
#include "physics/shape/geometry.h"
#include "physics/shape/hull_faces.h"
#include "world/world_internal.h"

enum { MAX_POINTS_GIVEN = 3 * MAX_PIECES };

// `title` prefixes the error if there is no geometry.
static keel_shape store_geometry(keel_world *world, Geometry *geometry, const char *title) {
    keel_shape shape = shape_store_add(physics_shape_store(world->physics), geometry);
    if (!shape.kind) {
        error_prefix("%s", title);
    }
    return shape;
}

static bool dimensions_check(const keel_world *world, uint32_t needed, const char *instead) {
    return world->def.dimensions == needed ||
           FAIL("it needs a world of %u dimensions, and this has %u: use %s", needed, world->def.dimensions, instead);
}

static bool list_check(const char *name, const void *list, uint64_t count, uint32_t least, uint32_t most) {
    return (count >= least || FAIL("too few %s: it needs at least %u, not %u", name, least, (uint32_t)count)) &&
           (count <= most || FAIL("too many %s: it may have %u, not %llu", name, most, (unsigned long long)count)) &&
           (list || FAIL("the list of %s is NULL", name));
}

// Returns a checked copy for the caller to free. In 2D, z is set to 0.
static keel_vec3 *read_points(const keel_world *world, const char *name, const keel_vec3 *given, uint32_t count,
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

static Geometry *make_hull(const keel_world *world, const keel_vec3 *given, uint32_t count, const char *title) {
    keel_vec3 *points = read_points(world, "points", given, count, world->def.dimensions + 1);
    Geometry *geometry = points ? hull_build(points, count, world->def.dimensions, title) : NULL;
    free(points);
    return geometry;
}

keel_shape keel_hull(keel_world *world, const keel_vec3 *points, uint32_t count) {
    BEGIN_CALL(world, CALL_CHANGES, (keel_shape){0});
    return store_geometry(world, make_hull(world, points, count, "hull"), "hull");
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

static Geometry *make_mesh(const keel_world *world, const keel_vec3 *given, uint32_t vertex_count,
                           const uint32_t *indices, uint32_t triangle_count, const char *title) {
    keel_vec3 *vertices = read_points(world, "vertices", given, vertex_count, 3);
    Geometry *geometry = vertices && indices_check(indices, triangle_count, vertex_count)
                             ? mesh_build(SHAPE_DEF_MESH, vertices, vertex_count, indices, triangle_count, title)
                             : NULL;
    free(vertices);
    return geometry;
}

keel_shape keel_mesh(keel_world *world, const keel_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                     uint32_t triangle_count) {
    BEGIN_CALL(world, CALL_CHANGES, (keel_shape){0});
    bool ok = dimensions_check(world, 3, "a chain");
    return store_geometry(world, ok ? make_mesh(world, vertices, vertex_count, indices, triangle_count, "mesh") : NULL,
                          "mesh");
}

// All of a model's meshes as one list of triangles.
typedef struct TriangleSoup {
    ARRAY(keel_vec3) vertices;
    ARRAY(uint32_t) indices;
} TriangleSoup;

static bool append_mesh(const Model *model, const ModelMesh *mesh, const Affine *worlds, float scale,
                        TriangleSoup *soup) {
    if (!ARRAY_RESERVE(soup->vertices, (size_t)soup->vertices.count + mesh->vertex_count) ||
        !ARRAY_RESERVE(soup->indices, (size_t)soup->indices.count + mesh->index_count)) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        soup->indices.items[soup->indices.count++] = soup->vertices.count + mesh->indices[i];
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        vec3s point;
        model_skin_vertex(model, worlds, &mesh->vertices[i], point.raw);
        point = glms_vec3_scale(glms_quat_rotatev(quat_load(model->upright), point), scale);
        soup->vertices.items[soup->vertices.count++] = keel_vec3_load(point.raw);
    }
    return true;
}

static bool append_model(const Model *model, float scale, TriangleSoup *soup) {
    Affine *worlds = model_rest_worlds(model);
    bool ok = worlds != NULL;
    for (uint32_t i = 0; ok && i < model->mesh_count; i++) {
        ok = append_mesh(model, &model->meshes[i], worlds, scale, soup);
    }
    free(worlds);
    return ok && (soup->indices.count > 0 || FAIL("the model has no triangles"));
}

static Model *load_model(const char *path, float scale) {
    bool ok = (path || FAIL("the path is NULL")) && range_check("scale", scale, 1e-6F, LARGEST_VALUE);
    return ok ? model_load(path) : NULL;
}

static keel_shape from_model(keel_world *world, const char *path, float scale, bool is_hull) {
    const char *kind = is_hull ? "hull" : "mesh";
    bool ok = is_hull || dimensions_check(world, 3, "a chain");
    Model *model = ok ? load_model(path, scale) : NULL;
    char *title = model ? text_format("%s of %s", kind, path) : NULL;
    TriangleSoup soup = {0};
    Geometry *geometry = NULL;
    if (title && append_model(model, scale, &soup)) {
        geometry = is_hull ? make_hull(world, soup.vertices.items, soup.vertices.count, title)
                           : make_mesh(world, soup.vertices.items, soup.vertices.count, soup.indices.items,
                                       soup.indices.count / 3, title);
    }
    keel_shape shape = store_geometry(world, geometry, title ? title : kind);
    free(soup.vertices.items);
    free(soup.indices.items);
    free(title);
    model_free(model);
    return shape;
}

keel_shape keel_hull_from_model(keel_world *world, const char *path, float scale) {
    BEGIN_CALL(world, CALL_CHANGES, (keel_shape){0});
    return from_model(world, path, scale, true);
}

keel_shape keel_mesh_from_model(keel_world *world, const char *path, float scale) {
    BEGIN_CALL(world, CALL_CHANGES, (keel_shape){0});
    return from_model(world, path, scale, false);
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
    bool ok = dimensions_check(world, 3, "a chain") && list_check("columns", "", columns, 2, MAX_PIECES) &&
              list_check("rows", "", rows, 2, MAX_PIECES) &&
              list_check("triangles", "", 2ULL * (columns - 1) * (rows - 1), 2, MAX_PIECES) &&
              (heights || FAIL("the list of heights is NULL")) &&
              range_check("spacing_x", spacing_x, 1e-3F, LARGEST_VALUE / (float)columns) &&
              range_check("spacing_z", spacing_z, 1e-3F, LARGEST_VALUE / (float)rows);
    return store_geometry(world, ok ? make_height_field(heights, columns, rows, spacing_x, spacing_z) : NULL,
                          "height field");
}

keel_shape keel_chain(keel_world *world, const keel_vec3 *given, uint32_t count, bool loop) {
    BEGIN_CALL(world, CALL_CHANGES, (keel_shape){0});
    bool ok = dimensions_check(world, 2, "a mesh") && list_check("points", given, count, loop ? 3 : 2, MAX_PIECES);
    keel_vec3 *points = ok ? read_points(world, "points", given, count, 2) : NULL;
    uint32_t *indices = points ? NEW(uint32_t, 2 * count) : NULL;
    for (uint32_t i = 0; indices && i < 2 * count; i++) {
        indices[i] = (i + 1) / 2 % count;
    }
    Geometry *geometry = indices ? mesh_build(SHAPE_DEF_CHAIN, points, count, indices, count - !loop, "chain") : NULL;
    free(points);
    free(indices);
    return store_geometry(world, geometry, "chain");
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
    free(parts);
    return store_geometry(world, geometry, "compound");
}

// Models often have flat parts, such as a sail or a decal. Each point of one is spread along the axes.
static Geometry *make_thickened_hull(const keel_vec3 *points, uint32_t count, uint32_t dimensions, const char *title) {
    float spread = 1e-4F;
    for (uint32_t i = 0; i < count; i++) {
        vec3s point = vec3_from_keel(points[i]);
        // The second term outweighs the rounding of a part that is far from the origin.
        spread =
            fmaxf(spread, 5e-4F * glms_vec3_distance(point, vec3_from_keel(points[0])) + 1e-5F * glms_vec3_norm(point));
    }
    uint32_t copies = 2 * dimensions;
    keel_vec3 *cloud = NEW(keel_vec3, (size_t)count * copies);
    for (uint32_t i = 0; cloud && i < count * copies; i++) {
        vec3s point = vec3_from_keel(points[i / copies]);
        point.raw[i / 2 % dimensions] += i % 2 ? spread : -spread;
        cloud[i] = keel_vec3_load(point.raw);
    }
    Geometry *geometry = cloud ? hull_build(cloud, count * copies, dimensions, title) : NULL;
    free(cloud);
    return geometry;
}

typedef struct NodeHulls {
    const keel_world *world;
    const Model *model;
    const Affine *worlds;
    float scale;
    const char *title;
    ARRAY(Geometry *) hulls;
} NodeHulls;

static bool add_node_hull(NodeHulls *nodes, uint32_t node, const TriangleSoup *soup) {
    const char *name = nodes->model->nodes[node].name;
    uint32_t count = soup->vertices.count, dimensions = nodes->world->def.dimensions;
    char *title = text_format("%s: node \"%s\"", nodes->title, name);
    keel_vec3 *points = title ? read_points(nodes->world, "vertices", soup->vertices.items, count, 1) : NULL;
    Geometry *hull = !points ? NULL
                     : hull_points_are_flat(points, count, dimensions)
                         ? make_thickened_hull(points, count, dimensions, title)
                         : hull_build(points, count, dimensions, title);
    bool ok = hull && ARRAY_PUSH(nodes->hulls, hull);
    free(ok ? NULL : hull);
    free(points);
    free(title);
    return ok || FAIL_IN("node \"%s\"", name);
}

// A node has a mesh for each of its materials.
static bool make_node_hulls(NodeHulls *nodes) {
    const Model *model = nodes->model;
    TriangleSoup soup = {0};
    bool ok = true;
    for (uint32_t node = 0; ok && node < model->node_count; node++) {
        soup.vertices.count = soup.indices.count = 0;
        for (const ModelMesh *mesh = model->meshes; ok && mesh < model->meshes + model->mesh_count; mesh++) {
            ok = mesh->node != node || append_mesh(model, mesh, nodes->worlds, nodes->scale, &soup);
        }
        if (ok && soup.indices.count > 0) {
            ok = (nodes->hulls.count < MAX_PARTS || FAIL("more than %d nodes have meshes", MAX_PARTS)) &&
                 add_node_hull(nodes, node, &soup);
        }
    }
    free(soup.vertices.items);
    free(soup.indices.items);
    return ok && (nodes->hulls.count > 0 || FAIL("the model has no triangles"));
}

keel_shape keel_compound_from_model(keel_world *world, const char *path, float scale) {
    BEGIN_CALL(world, CALL_CHANGES, (keel_shape){0});
    Model *model = load_model(path, scale);
    char *title = model ? text_format("compound of %s", path) : NULL;
    Affine *worlds = title ? model_rest_worlds(model) : NULL;
    NodeHulls nodes = {world, model, worlds, scale, title, {0}};
    // No hull is stored until all are made, so that a failure leaves the world as it was.
    keel_part *parts = worlds && make_node_hulls(&nodes) ? NEW(keel_part, nodes.hulls.count) : NULL;
    bool ok = parts;
    for (uint32_t i = 0; i < nodes.hulls.count; i++) {
        if (ok) {
            parts[i] = KEEL_PART_DEFAULTS;
            parts[i].shape = shape_store_add(physics_shape_store(world->physics), nodes.hulls.items[i]);
            ok = parts[i].shape.kind;
        } else {
            free(nodes.hulls.items[i]);
        }
    }
    Geometry *geometry =
        ok ? compound_build(physics_shape_store(world->physics), parts, nodes.hulls.count, world->def.dimensions)
           : NULL;
    keel_shape shape = store_geometry(world, geometry, title ? title : "compound");
    free(parts);
    free(nodes.hulls.items);
    free(worlds);
    free(title);
    model_free(model);
    return shape;
}

bool keel_shape_keep(keel_world *world, keel_shape shape, bool is_kept) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    return shape_def_check(&shape, KEEL_STATIC, world->def.dimensions) &&
           shape_store_keep(physics_shape_store(world->physics), &shape, is_kept);
}
