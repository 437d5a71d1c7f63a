// Reads a kinematic body's "path".
#include "scene/reader.h"

#include "def/definitions.h"

// The list becomes points[1] onwards. points[0] is left for the body's initial position.
static bool read_points(const JsonValue *value, void *out) {
    ScenePath *path = out;
    bool ok = json_expect(value, JSON_LIST) && scene_own(value, path->points = NEW(keel_vec3, json_count(value) + 1));
    for (JsonValue item = {0}; ok && json_next(value, &item);) {
        keel_vec3 *point = &path->points[path->point_count++];
        ok = scene_read_vector(&item, point) && (vector_check("point", *point) || JSON_FAIL(&item, "is out of range"));
    }
    return ok && (path->point_count > 1 || JSON_FAIL(value, "needs a point to go to"));
}

static const JsonField fields[] = {
    {"points", read_points, .required = true}, JSON_FIELD(ScenePath, speed, json_float),
    JSON_FIELD(ScenePath, wait, json_float),   JSON_FIELD(ScenePath, loop, json_boolean),
    JSON_FIELD(ScenePath, ease, json_boolean), {0},
};

bool scene_read_path(const JsonValue *value, uint32_t body, const keel_body_def *def) {
    SceneReader *reader = json_context(value);
    if (def->type != KEEL_KINEMATIC) {
        return JSON_FAIL(value, "only a body with \"type\": \"kinematic\" can follow a path");
    }
    ScenePath path = {body, .point_count = 1, .speed = 1};
    if (!json_fields(value, fields, &path)) {
        return false;
    }
    path.points[0] = def->position;
    return ((range_check("speed", path.speed, 1e-3F, 1000) && range_check("wait", path.wait, 0, LARGEST_VALUE)) ||
            json_blame(value)) &&
           SCENE_APPEND(reader, paths, path_count, path);
}
