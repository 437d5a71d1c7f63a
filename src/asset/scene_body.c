#include "asset/scene_reader.h"

#include "asset/definitions.h"

static bool read_box(const JsonValue *value, void *out) {
    keel_vec3 size;
    bool ok = scene_read_vector(value, &size);
    *(keel_shape *)out = keel_box(size.x, size.y, size.z);
    return ok;
}

static bool read_sphere(const JsonValue *value, void *out) {
    float radius = 0;
    bool ok = json_float(value, &radius);
    *(keel_shape *)out = keel_sphere(radius);
    return ok;
}

static bool read_circle(const JsonValue *value, void *out) {
    (void)out;
    return JSON_FAIL(value, "a circle needs two dimensions: use \"sphere\"");
}

static bool read_capsule(const JsonValue *value, void *out) {
    typedef struct Capsule {
        float radius, height;
    } Capsule;
    static const JsonField fields[] = {
        {"radius", json_float, offsetof(Capsule, radius), .required = true},
        {"height", json_float, offsetof(Capsule, height), .required = true},
        {0},
    };
    Capsule capsule = {0};
    bool ok = json_fields(value, fields, &capsule);
    *(keel_shape *)out = keel_capsule(capsule.radius, capsule.height);
    return ok;
}

static bool read_shape(const JsonValue *value, void *out) {
    static const JsonField shapes[] = {
        {"box", .read = read_box},
        {"sphere", .read = read_sphere},
        {"capsule", .read = read_capsule},
        {"circle", .read = read_circle},
        {0},
    };
    return json_one_of(value, shapes, out);
}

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
    {"shape", read_shape, offsetof(keel_body_def, shape), .required = true},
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
    return json_fields(value, body_fields, def) && (body_def_check(def) || json_blame(value));
}
