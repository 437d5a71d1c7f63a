#include "asset/scene_reader.h"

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
    const SceneReader *reader = json_context(value);
    return reader->dimensions == 2 ? read_sphere(value, out)
                                   : JSON_FAIL(value, "a circle needs two dimensions: use \"sphere\"");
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

bool scene_read_shape(const JsonValue *value, void *out) {
    static const JsonField shapes[] = {
        {"box", .read = read_box},
        {"sphere", .read = read_sphere},
        {"capsule", .read = read_capsule},
        {"circle", .read = read_circle},
        {0},
    };
    return json_one_of(value, shapes, out);
}
