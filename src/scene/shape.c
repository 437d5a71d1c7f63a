// Reads a "shape". A primitive becomes a keel_shape at once, and any other a placeholder for a SceneShape.
#include "scene/reader.h"

#include "def/definitions.h"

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
    return scene_is_flat(value) ? read_sphere(value, out)
                                : JSON_FAIL(value, "a circle needs two dimensions: use \"sphere\"");
}

static bool read_radius_and_height(const JsonValue *value, keel_shape empty, keel_shape *out) {
    static const JsonField fields[] = {
        {"radius", json_float, offsetof(keel_shape, size[SHAPE_DEF_RADIUS]), .required = true},
        {"height", json_float, offsetof(keel_shape, size[SHAPE_DEF_HEIGHT]), .required = true},
        {0},
    };
    *out = empty;
    return json_fields(value, fields, out);
}

static bool read_capsule(const JsonValue *value, void *out) {
    return read_radius_and_height(value, keel_capsule(0, 0), out);
}

static bool read_cylinder(const JsonValue *value, void *out) {
    return read_radius_and_height(value, keel_cylinder(0, 0), out);
}

static bool read_part(const JsonValue *value, void *out) {
    static const JsonField fields[] = {
        {"shape", scene_read_shape, offsetof(keel_part, shape), .required = true},
        JSON_FIELD(keel_part, position, scene_read_vector),
        JSON_FIELD(keel_part, rotation, scene_read_rotation),
        JSON_FIELD(keel_part, density, json_float),
        {0},
    };
    keel_part *part = out;
    *part = KEEL_PART_DEFAULTS;
    return json_fields(value, fields, part) &&
           (((part->shape.kind == SCENE_SHAPE_SOURCE ||
              shape_def_check(&part->shape, KEEL_STATIC, scene_of(value)->dimensions)) &&
             vector_check("position", part->position) && rotation_check("rotation", part->rotation) &&
             range_check("density", part->density, 0, LARGEST_VALUE)) ||
            json_blame(value));
}

static bool read_compound(const JsonValue *value, void *out) {
    SceneShape *source = out;
    source->kind = SCENE_COMPOUND;
    if (scene_is_shape_model(value)) {
        return scene_read_shape_model(value, source);
    }
    if (!json_list(value, read_part, sizeof(keel_part), &source->parts, &source->part_count)) {
        return false;
    }
    for (uint32_t i = 0; i < source->part_count; i++) {
        const SceneShape *inner = scene_shape_source(scene_of(value), &source->parts[i].shape);
        source->is_static_only |= inner && inner->is_static_only;
    }
    return source->part_count > 0 || JSON_FAIL(value, "needs at least one part");
}

bool scene_read_shape(const JsonValue *value, void *out) {
    typedef struct ShapeEntry {
        keel_shape primitive; // first, and left zeroed by the keys that fill `source`
        SceneShape source;
    } ShapeEntry;
    static const JsonField shapes[] = {
        {"box", .read = read_box},
        {"sphere", .read = read_sphere},
        {"capsule", .read = read_capsule},
        {"cylinder", .read = read_cylinder},
        {"circle", .read = read_circle},
        {"hull", scene_read_hull, .offset = offsetof(ShapeEntry, source)},
        {"polygon", scene_read_polygon, .offset = offsetof(ShapeEntry, source)},
        {"mesh", scene_read_mesh, .offset = offsetof(ShapeEntry, source)},
        {"height_field", scene_read_height_field, .offset = offsetof(ShapeEntry, source)},
        {"chain", scene_read_chain, .offset = offsetof(ShapeEntry, source)},
        {"compound", read_compound, .offset = offsetof(ShapeEntry, source)},
        {0},
    };
    ShapeEntry entry = {0};
    JsonValue member;
    if (!json_one_of(value, shapes, &entry)) {
        scene_free_shape(&entry.source);
        return false;
    }
    if (entry.primitive.kind != SHAPE_DEF_NONE) {
        *(keel_shape *)out = entry.primitive;
        return true;
    }
    for (const JsonField *field = shapes; !json_find(value, field->key, &member);) {
        field++; // finds the key that was read, for the source's place
    }
    return scene_intern_shape(&member, &entry.source, out);
}
