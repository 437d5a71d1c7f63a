// Converts a keel_query_def to a Query.
#include "def/definitions.h"
#include "physics/query/query_batch.h"
#include "physics/shape/geometry.h"

static bool fields_check(const keel_query_def *def) {
    keel_vec3 move = def->translation;
    return ((unsigned)def->kind <= KEEL_OVERLAP || FAIL("kind: must be KEEL_RAY, KEEL_CAST or KEEL_OVERLAP")) &&
           vector_check("origin", def->origin) && vector_check("translation", move) &&
           rotation_check("rotation", def->rotation) &&
           (def->kind != KEEL_OVERLAP || (move.x == 0 && move.y == 0 && move.z == 0) ||
            FAIL("translation: an overlap does not move; set the kind to KEEL_CAST")) &&
           (def->kind != KEEL_RAY || !def->shape.kind ||
            FAIL("shape: a ray has none; set the kind to KEEL_CAST or KEEL_OVERLAP"));
}

// The query's shape with its rotation applied, relative to the query's origin.
static bool probe_from_def(Physics *physics, const keel_query_def *def, uint32_t dimensions, Shape *probe) {
    const char *wanted = "a cast or an overlap takes one box, sphere, capsule, cylinder or hull";
    if (!def->shape.kind) {
        return FAIL("shape: %s, and has none", wanted);
    }
    ShapeData shape_data;
    if (!shape_def_check(&def->shape, KEEL_STATIC, dimensions) ||
        !shape_store_data(physics_shape_store(physics), &def->shape, 1, &shape_data)) {
        return false;
    }
    // The shapes that a dynamic body may not have are the concave ones.
    if (shape_data.shape_count != 1 || !shape_def_check(&def->shape, KEEL_DYNAMIC, dimensions)) {
        return FAIL("shape: %s, not a mesh, height field, chain or compound", wanted);
    }
    shape_store_touch(physics_shape_store(physics), &def->shape);
    *probe = shape_data.shapes[0];
    *probe = part_transformed(part_transformed(*probe, shape_data.centre),
                              pose_from_keel((keel_vec3){0}, def->rotation, dimensions));
    return true;
}

bool query_from_def(Physics *physics, const keel_query_def *def, uint32_t ignored_kinematic_proxy, Query *query) {
    uint32_t dimensions = physics_view(physics).dimensions;
    keel_vec3 from = def->origin, move = def->translation;
    *query =
        (Query){.probe = {.rotation = {0, 0, 0, 1}, .kind = SHAPE_ROUND},
                .origin = {from.x, from.y, dimensions == 3 ? from.z : 0},
                .flags = def->kind == KEEL_OVERLAP ? QUERY_OVERLAP : 0,
                .translation = {move.x, move.y, dimensions == 3 ? move.z : 0},
                .ignored_body = (uint32_t)def->ignore.id,
                .layers = def->layers,
                .ignored_kinematic_proxy = ignored_kinematic_proxy,
                .ignored_flags = (def->characters ? 0 : SHAPE_KINEMATIC_PROXY) | (def->sensors ? 0 : SHAPE_SENSOR)};
    return fields_check(def) && (!def->ignore.id || physics_body_index(physics, def->ignore) || FAIL_IN("ignore")) &&
           (def->kind == KEEL_RAY || probe_from_def(physics, def, dimensions, &query->probe));
}
