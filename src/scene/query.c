// Reads one of a scene's "queries": a raycast, shape cast or overlap test that runs on every tick.
#include "scene/reader.h"

#include "def/definitions.h"

static bool read_name(const JsonValue *value, void *out) {
    const SceneReader *reader = json_context(value);
    SceneQuery *query = out;
    return scene_read_name(value, reader->query_names, query, &query->name);
}

static bool read_convex_shape(const JsonValue *value, void *out) {
    if (!scene_read_shape(value, out)) {
        return false;
    }
    const SceneShape *source = scene_shape_source(scene_of(value), out);
    return !source || source->kind == SCENE_HULL ||
           JSON_FAIL(value, "must be a box, sphere, capsule, cylinder or hull");
}

static bool read_end(const JsonValue *value, void *out) {
    keel_query_def *def = out;
    keel_vec3 to, from = def->origin;
    bool ok = scene_read_vector(value, &to);
    def->translation = (keel_vec3){to.x - from.x, to.y - from.y, to.z - from.z};
    return ok;
}

static bool read_query_def(const JsonValue *value, keel_query_kind kind, const JsonField *fields, keel_query_def *def) {
    def->kind = kind;
    if (!json_fields(value, fields, def)) {
        return false;
    }
    bool is_primitive = kind != KEEL_RAY && def->shape.kind != SCENE_SHAPE_SOURCE;
    return (vector_check(kind == KEEL_OVERLAP ? "position" : "from", def->origin) &&
            vector_check("to", def->translation) && rotation_check("rotation", def->rotation) &&
            (!is_primitive || shape_def_check(&def->shape, KEEL_STATIC, scene_of(value)->dimensions))) ||
           json_blame(value);
}

static bool read_ray(const JsonValue *value, void *out) {
    static const JsonField fields[] = {
        {"from", scene_read_vector, offsetof(keel_query_def, origin), .required = true},
        {"to", read_end, .required = true},
        {0},
    };
    return read_query_def(value, KEEL_RAY, fields, out);
}

static bool read_cast(const JsonValue *value, void *out) {
    static const JsonField fields[] = {
        {"shape", read_convex_shape, offsetof(keel_query_def, shape), .required = true},
        {"from", scene_read_vector, offsetof(keel_query_def, origin), .required = true},
        {"to", read_end, .required = true},
        JSON_FIELD(keel_query_def, rotation, scene_read_rotation),
        {0},
    };
    return read_query_def(value, KEEL_CAST, fields, out);
}

static bool read_overlap(const JsonValue *value, void *out) {
    static const JsonField fields[] = {
        {"shape", read_convex_shape, offsetof(keel_query_def, shape), .required = true},
        {"position", scene_read_vector, .offset = offsetof(keel_query_def, origin)},
        JSON_FIELD(keel_query_def, rotation, scene_read_rotation),
        {0},
    };
    return read_query_def(value, KEEL_OVERLAP, fields, out);
}

static const JsonField query_fields[] = {
    {"name", .read = read_name},
    {"ray", read_ray, .offset = offsetof(SceneQuery, def)},
    {"cast", read_cast, .offset = offsetof(SceneQuery, def)},
    {"overlap", read_overlap, .offset = offsetof(SceneQuery, def)},
    {"layers", scene_read_layers, .offset = offsetof(SceneQuery, def.layers)},
    {"sensors", json_flag, .offset = offsetof(SceneQuery, def.sensors)},
    {"characters", json_flag, .offset = offsetof(SceneQuery, def.characters)},
    JSON_FIELD(SceneQuery, ignore, scene_read_body_name),
    {0},
};

bool scene_read_query(const JsonValue *value, void *out) {
    *(SceneQuery *)out = (SceneQuery){.def = KEEL_QUERY_DEFAULTS, .ignore = SCENE_NO_BODY};
    int kind_count = json_has(value, "ray") + json_has(value, "cast") + json_has(value, "overlap");
    return json_fields(value, query_fields, out) &&
           (kind_count == 1 || JSON_FAIL(value, "needs exactly one of the keys \"ray\", \"cast\" or \"overlap\""));
}
