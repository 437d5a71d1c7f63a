// The public calls that make shapes from models' files.
#include "asset/model/pose.h"
#include "def/definitions.h"
#include "physics/shape/hull_faces.h"
#include "world/api/shape.h"
#include "world/scenery/library.h"

// A model, and which of its meshes go where in the shape.
typedef struct ShapeSource {
    keel_world *world;
    const char *title;
    const Model *model;
    Affine *worlds;     // the rest pose, not yet upright
    PartSetting *nodes; // `visible` is whether the node collides
    float origin[3];    // of the part, once upright
    const ShapeModel *placed;
    bool is_lenient; // a hull is simplified with no warning, and a flat one is thickened
} ShapeSource;

// Meshes as one list of triangles.
typedef struct TriangleSoup {
    ARRAY(keel_vec3) vertices;
    ARRAY(uint32_t) indices;
} TriangleSoup;

// Steps that would change nothing are skipped, since they could turn -0 into 0, and a geometry is known by its hash.
static keel_vec3 place_point(const ShapeSource *source, vec3s point) {
    const ShapeModel *placed = source->placed;
    keel_quat q = placed->rotation;
    point = glms_quat_rotatev(quat_load(source->model->upright), point);
    point = glms_vec3_mul(glms_vec3_sub(point, vec3_load(source->origin)), vec3_from_keel(placed->scale));
    if (q.x != 0 || q.y != 0 || q.z != 0 || !glms_vec3_eq(vec3_from_keel(placed->position), 0)) {
        point =
            glms_vec3_add(glms_quat_rotatev((versors){{q.x, q.y, q.z, q.w}}, point), vec3_from_keel(placed->position));
    }
    return keel_vec3_load(point.raw);
}

static bool append_mesh(const ShapeSource *source, const ModelMesh *mesh, TriangleSoup *soup) {
    if (!source->nodes[mesh->node].visible) {
        return true;
    }
    if (!ARRAY_RESERVE(soup->vertices, (size_t)soup->vertices.count + mesh->vertex_count) ||
        !ARRAY_RESERVE(soup->indices, (size_t)soup->indices.count + mesh->index_count)) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        soup->indices.items[soup->indices.count++] = soup->vertices.count + mesh->indices[i];
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        vec3s point;
        model_place_vertex(source->model, source->worlds, NULL, mesh, i, point.raw);
        soup->vertices.items[soup->vertices.count++] = place_point(source, point);
    }
    return true;
}

static bool triangles_check(const ShapeSource *source, uint32_t count) {
    const char *part = source->placed->key.part;
    return count > 0 || (part ? FAIL("its part \"%s\" has no triangles", part) : FAIL("the model has no triangles"));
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
    // The least spread can leave a small part a rounding error too thin.
    for (int attempt = 0;
         cloud && (attempt == 0 || (attempt < 3 && hull_points_are_flat(cloud, count * copies, dimensions)));
         attempt++) {
        for (uint32_t i = 0; i < count * copies; i++) {
            vec3s point = vec3_from_keel(points[i / copies]);
            point.raw[i / 2 % dimensions] += i % 2 ? spread : -spread;
            cloud[i] = keel_vec3_load(point.raw);
        }
        spread *= 2;
    }
    Geometry *geometry = cloud ? hull_build(cloud, count * copies, dimensions, title) : NULL;
    free(cloud);
    return geometry;
}

static Geometry *make_solid_hull(const ShapeSource *source, const TriangleSoup *soup, const char *title) {
    uint32_t count = soup->vertices.count, dimensions = source->world->def.dimensions;
    keel_vec3 *points = shape_read_points(source->world, "vertices", soup->vertices.items, count, 1);
    Geometry *hull = !points ? NULL
                     : hull_points_are_flat(points, count, dimensions)
                         ? make_thickened_hull(points, count, dimensions, title)
                         : hull_build(points, count, dimensions, title);
    free(points);
    return hull;
}

// A box is centred on its body, so one that is not becomes a compound.
static keel_shape fit_box(const ShapeSource *source, const TriangleSoup *soup) {
    const float thinnest = 0.01F, unnoticed = 1e-4F; // shares of its length
    uint32_t dimensions = source->world->def.dimensions;
    vec3s low = glms_vec3_broadcast(INFINITY), high = glms_vec3_broadcast(-INFINITY);
    for (uint32_t i = 0; i < soup->vertices.count; i++) {
        low = glms_vec3_minv(low, vec3_from_keel(soup->vertices.items[i]));
        high = glms_vec3_maxv(high, vec3_from_keel(soup->vertices.items[i]));
    }
    vec3s size = glms_vec3_sub(high, low), center = glms_vec3_center(low, high);
    float length = glms_vec3_max(size);
    for (int axis = 0; axis < 3; axis++) {
        size.raw[axis] = size.raw[axis] > unnoticed * length ? size.raw[axis] : thinnest * length;
    }
    center.z = dimensions == 3 ? center.z : 0;
    keel_part part = KEEL_PART_DEFAULTS;
    part.shape = keel_box(size.x, size.y, size.z);
    part.position = keel_vec3_load(center.raw);
    if (!shape_def_check(&part.shape, KEEL_STATIC, dimensions) || !vector_check("its centre", part.position)) {
        return shape_from_geometry(source->world, NULL, source->title);
    }
    ShapeStore *store = physics_shape_store(source->world->physics);
    return glms_vec3_norm(center) <= unnoticed * length
               ? part.shape
               : shape_from_geometry(source->world, compound_build(store, &part, 1, dimensions), source->title);
}

static keel_shape fit_whole(const ShapeSource *source, keel_fit fit) {
    TriangleSoup soup = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < source->model->mesh_count; i++) {
        ok = append_mesh(source, &source->model->meshes[i], &soup);
    }
    ok = ok && triangles_check(source, soup.indices.count);
    Geometry *geometry = !ok || fit == KEEL_FIT_BOX                   ? NULL
                         : fit == KEEL_FIT_HULL && source->is_lenient ? make_solid_hull(source, &soup, NULL)
                         : fit == KEEL_FIT_HULL
                             ? shape_make_hull(source->world, soup.vertices.items, soup.vertices.count, source->title)
                             : shape_make_mesh(source->world, soup.vertices.items, soup.vertices.count,
                                               soup.indices.items, soup.indices.count / 3, source->title);
    keel_shape shape = ok && fit == KEEL_FIT_BOX ? fit_box(source, &soup)
                                                 : shape_from_geometry(source->world, geometry, source->title);
    free(soup.vertices.items);
    free(soup.indices.items);
    return shape;
}

typedef ARRAY(Geometry *) HullList;

static bool add_node_hull(const ShapeSource *source, uint32_t node, const TriangleSoup *soup, HullList *hulls) {
    const char *name = source->model->nodes[node].name;
    char *title = text_format("%s: node \"%s\"", source->title, name);
    Geometry *hull = title ? make_solid_hull(source, soup, source->is_lenient ? NULL : title) : NULL;
    bool ok = hull && ARRAY_PUSH(*hulls, hull);
    free(ok ? NULL : hull);
    free(title);
    return ok || FAIL_IN("node \"%s\"", name);
}

// A node has a mesh for each of its materials.
static bool make_node_hulls(const ShapeSource *source, HullList *hulls) {
    const Model *model = source->model;
    TriangleSoup soup = {0};
    bool ok = true;
    for (uint32_t node = 0; ok && node < model->node_count; node++) {
        soup.vertices.count = soup.indices.count = 0;
        for (const ModelMesh *mesh = model->meshes; ok && mesh < model->meshes + model->mesh_count; mesh++) {
            ok = mesh->node != node || append_mesh(source, mesh, &soup);
        }
        if (ok && soup.indices.count > 0) {
            ok = (hulls->count < MAX_PARTS || FAIL("more than %d nodes have meshes", MAX_PARTS)) &&
                 add_node_hull(source, node, &soup, hulls);
        }
    }
    free(soup.vertices.items);
    free(soup.indices.items);
    return ok && triangles_check(source, hulls->count);
}

static keel_shape fit_compound(const ShapeSource *source) {
    ShapeStore *store = physics_shape_store(source->world->physics);
    HullList hulls = {0};
    // No hull is stored until all are made, so that a failure leaves the world as it was.
    keel_part *parts = make_node_hulls(source, &hulls) ? NEW(keel_part, hulls.count) : NULL;
    bool ok = parts;
    for (uint32_t i = 0; i < hulls.count; i++) {
        if (ok) {
            parts[i] = KEEL_PART_DEFAULTS;
            parts[i].shape = shape_store_add(store, hulls.items[i]);
            ok = parts[i].shape.kind;
        } else {
            free(hulls.items[i]);
        }
    }
    Geometry *geometry = ok ? compound_build(store, parts, hulls.count, source->world->def.dimensions) : NULL;
    free(parts);
    free(hulls.items);
    return shape_from_geometry(source->world, geometry, source->title);
}

static const char *const FIT_NAMES[] = {"box", "hull", "mesh", "compound"};

static keel_shape fit_model(keel_world *world, keel_fit fit, const ShapeModel *placed, bool is_lenient) {
    const char *path = placed->key.model;
    bool ok =
        (fit != KEEL_FIT_MESH || shape_dimensions_check(world, 3, "a chain")) && (path || FAIL("the path is NULL"));
    const LoadedModel *loaded = ok ? model_library_load(world->models, path) : NULL;
    char *title = loaded ? text_format("%s of %s", FIT_NAMES[fit], path) : NULL;
    ShapeSource source = {world, title, loaded ? loaded->model : NULL, .placed = placed, .is_lenient = is_lenient};
    ok = title && (source.worlds = model_rest_worlds(source.model)) &&
         (source.nodes = variant_resolve_nodes(loaded, &placed->key, "-nocol", source.origin));
    keel_shape shape = !ok                        ? shape_from_geometry(world, NULL, FIT_NAMES[fit])
                       : fit == KEEL_FIT_COMPOUND ? fit_compound(&source)
                                                  : fit_whole(&source, fit);
    free(source.worlds);
    free(source.nodes);
    free(title);
    shape.reserved = shape.kind ? shape_looks_add(&world->models->looks, shape_look_key(placed, 1), placed, 1) : 0;
    return shape.reserved ? shape : (keel_shape){0};
}

keel_shape keel_shape_from_model(keel_world *world, keel_fit fit, const keel_prop_def *given,
                                 const char *const *left_out) {
    BEGIN_CALL(world, CALL_CHANGES, (keel_shape){0});
    keel_prop_def def = KEEL_PROP_DEFAULTS;
    if (!((unsigned)fit < COUNT_OF(FIT_NAMES) || FAIL("fit: %d is not a keel_fit", (int)fit)) ||
        !definition_read(&def, given, "keel_prop_def") || !prop_transform_check(&def)) {
        return (keel_shape){0};
    }
    uint32_t count = 0;
    while (left_out && left_out[count]) {
        count++;
    }
    PartSetting *parts = NEW(PartSetting, count);
    for (uint32_t i = 0; parts && i < count; i++) {
        parts[i] = (PartSetting){left_out[i], 0, UINT32_MAX};
    }
    ShapeModel placed = {
        {def.model, def.part, .part_count = count, .parts = parts}, def.position, def.scale, def.rotation};
    keel_shape shape = parts ? fit_model(world, fit, &placed, true) : (keel_shape){0};
    free(parts);
    return shape;
}

static keel_shape fit_scaled(keel_world *world, keel_fit fit, const char *path, float scale) {
    ShapeModel placed = {{.model = path}, .scale = {scale, scale, scale}, .rotation.w = 1};
    return range_check("scale", scale, 1e-6F, LARGEST_VALUE) ? fit_model(world, fit, &placed, false)
                                                             : shape_from_geometry(world, NULL, FIT_NAMES[fit]);
}

keel_shape keel_hull_from_model(keel_world *world, const char *path, float scale) {
    BEGIN_CALL(world, CALL_CHANGES, (keel_shape){0});
    return fit_scaled(world, KEEL_FIT_HULL, path, scale);
}

keel_shape keel_mesh_from_model(keel_world *world, const char *path, float scale) {
    BEGIN_CALL(world, CALL_CHANGES, (keel_shape){0});
    return fit_scaled(world, KEEL_FIT_MESH, path, scale);
}

keel_shape keel_compound_from_model(keel_world *world, const char *path, float scale) {
    BEGIN_CALL(world, CALL_CHANGES, (keel_shape){0});
    return fit_scaled(world, KEEL_FIT_COMPOUND, path, scale);
}
