#include "asset/scene_reader.h"

#include "asset/definitions.h"

static bool read_type(const JsonValue *value, void *out) {
    static const char *const names[] = {
        [KEEL_DYNAMIC] = "dynamic", [KEEL_STATIC] = "static", [KEEL_KINEMATIC] = "kinematic", NULL};
    uint32_t type = 0;
    bool ok = json_choice(value, names, &type);
    *(keel_body_type *)out = (keel_body_type)type;
    return ok;
}

static bool read_name(const JsonValue *value, void *out) {
    const SceneReader *reader = json_context(value);
    keel_body_def *def = out;
    return scene_read_name(value, reader->body_names, def, &def->name);
}

static const JsonField body_fields[] = {
    {"name", .read = read_name},
    JSON_FIELD(keel_body_def, type, read_type),
    {"shape", scene_read_shape, offsetof(keel_body_def, shape), .required = true},
    JSON_FIELD(keel_body_def, position, scene_read_vector),
    JSON_FIELD(keel_body_def, rotation, scene_read_rotation),
    JSON_FIELD(keel_body_def, velocity, scene_read_vector),
    JSON_FIELD(keel_body_def, angular_velocity, scene_read_angular_velocity),
    JSON_FIELD(keel_body_def, density, json_float),
    JSON_FIELD(keel_body_def, friction, json_float),
    JSON_FIELD(keel_body_def, restitution, json_float),
    JSON_FIELD(keel_body_def, color, json_color),
    {0},
};

bool scene_read_body(const JsonValue *value, void *out) {
    keel_body_def *def = out;
    *def = KEEL_BODY_DEFAULTS;
    return json_fields(value, body_fields, def) &&
           (body_def_check(def, ((const SceneReader *)json_context(value))->dimensions) || json_blame(value));
}
