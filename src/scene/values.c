// Reads the small values of a scene: vectors, rotations, times, paths and names.
#include "scene/reader.h"

#include "base/suggest.h"

#include <linkhash.h>
#include <math.h>

static const double radians_per_degree = M_PI / 180;

bool scene_read_vector(const JsonValue *value, void *out) {
    float v[3] = {0};
    bool ok = json_floats(value, scene_of(value)->dimensions, v);
    *(keel_vec3 *)out = (keel_vec3){v[0], v[1], v[2]};
    return ok;
}

// Extrinsic Euler angles: about x, then y, then z. Doubles keep quarter turns as exact as a float can be.
static keel_quat rotation_from_degrees(const float degrees[3]) {
    double s[3], c[3];
    for (int axis = 0; axis < 3; axis++) {
        double half = degrees[axis] * radians_per_degree / 2;
        s[axis] = sin(half);
        c[axis] = cos(half);
    }
    return (keel_quat){
        (float)(s[0] * c[1] * c[2] - c[0] * s[1] * s[2]), (float)(c[0] * s[1] * c[2] + s[0] * c[1] * s[2]),
        (float)(c[0] * c[1] * s[2] - s[0] * s[1] * c[2]), (float)(c[0] * c[1] * c[2] + s[0] * s[1] * s[2])};
}

// Normalises, since files round quaternions to a few digits. A zero one stays zero, for rotation_check to refuse.
static keel_quat rotation_from_quaternion(const float q[4]) {
    double squares = 0;
    for (int i = 0; i < 4; i++) {
        squares += (double)q[i] * q[i];
    }
    double scale = squares > 0 ? 1 / sqrt(squares) : 0;
    return (keel_quat){(float)(q[0] * scale), (float)(q[1] * scale), (float)(q[2] * scale), (float)(q[3] * scale)};
}

bool scene_read_rotation(const JsonValue *value, void *out) {
    float numbers[4] = {0};
    if (scene_is_flat(value)) {
        bool ok = json_float(value, &numbers[2]);
        *(keel_quat *)out = rotation_from_degrees(numbers);
        return ok;
    }
    return scene_read_rotation_3d(value, out);
}

bool scene_read_rotation_3d(const JsonValue *value, void *out) {
    float numbers[4] = {0};
    uint32_t count = json_kind(value) == JSON_LIST ? json_count(value) : 0;
    if (count != 3 && count != 4) {
        return JSON_FAIL(value, "must be a list of 3 angles in degrees, or a quaternion [x, y, z, w]");
    }
    bool ok = json_floats(value, count, numbers);
    *(keel_quat *)out = count == 3 ? rotation_from_degrees(numbers) : rotation_from_quaternion(numbers);
    return ok;
}

bool scene_read_angular_vector(const JsonValue *value, void *out) {
    keel_vec3 *vector = out;
    *vector = (keel_vec3){0};
    return scene_is_flat(value) ? json_float(value, &vector->z) : scene_read_vector(value, vector);
}

bool scene_read_angular_velocity(const JsonValue *value, void *out) {
    keel_vec3 degrees;
    bool ok = scene_read_angular_vector(value, &degrees);
    *(keel_vec3 *)out = (keel_vec3){(float)(degrees.x * radians_per_degree), (float)(degrees.y * radians_per_degree),
                                    (float)(degrees.z * radians_per_degree)};
    return ok;
}

// Two numbers are x and z in 3D, or x and y in 2D. Three are for a character whose up is not y.
bool scene_read_move(const JsonValue *value, void *out) {
    float v[3] = {0};
    bool is_flat = scene_is_flat(value), is_list = json_kind(value) == JSON_LIST;
    bool is_xyz = is_flat || (is_list && json_count(value) == 3);
    bool ok = is_flat && !is_list ? json_float(value, v) : json_floats(value, is_xyz && !is_flat ? 3 : 2, v);
    *(keel_vec3 *)out = is_xyz ? (keel_vec3){v[0], v[1], v[2]} : (keel_vec3){v[0], 0, v[1]};
    return ok;
}

bool scene_read_time(const JsonValue *value, void *out) {
    return json_double(value, out) && (*(double *)out >= 0 || JSON_FAIL(value, "must be 0 or more seconds"));
}

bool scene_own(const JsonValue *value, void *memory) {
    SceneReader *reader = json_context(value);
    if (!memory || !SCENE_APPEND(reader, owned, owned_count, memory)) {
        free(memory);
        return false;
    }
    return true;
}

bool scene_read_text(const JsonValue *value, void *out) {
    return json_string(value, out) && scene_own(value, *(char **)out);
}

bool scene_read_file_path(const JsonValue *value, void *out) {
    const char *written = json_text(value);
    return written && scene_own(value, *(char **)out = json_resolve_path(value, written));
}

bool scene_find_name(const JsonValue *value, struct lh_table *names, const char *kind, void **def) {
    const char *name = json_text(value);
    if (!name || lh_table_lookup_ex(names, name, def)) {
        return name != NULL;
    }
    Suggestion suggestion = {.given = name};
    for (const struct lh_entry *entry = lh_table_head(names); entry; entry = lh_entry_next(entry)) {
        suggest_offer(&suggestion, lh_entry_k(entry));
    }
    return suggestion.nearest
               ? JSON_FAIL(value, "no %s is named \"%s\"; the nearest is \"%s\"", kind, name, suggestion.nearest)
               : JSON_FAIL(value, "no %s is named \"%s\": none has a \"name\"", kind, name);
}

bool scene_read_body_name(const JsonValue *value, void *out) {
    const SceneReader *reader = json_context(value);
    void *def = NULL;
    bool ok = json_kind(value) == JSON_NULL || scene_find_name(value, reader->body_names, "body", &def);
    *(uint32_t *)out = def ? (uint32_t)((const keel_body_def *)def - reader->scene->bodies) : SCENE_NO_BODY;
    return ok;
}

bool scene_read_name(const JsonValue *value, struct lh_table *taken, const void *def, const char **name) {
    char *text = NULL;
    if (json_kind(value) == JSON_NULL) {
        return true;
    }
    if (!scene_read_text(value, &text)) {
        return false;
    }
    if (lh_table_lookup_entry(taken, text)) {
        json_warn(value, "duplicate name \"%s\"; only the first keeps it", text);
        return true;
    }
    *name = text;
    return lh_table_insert(taken, text, def) == 0 || JSON_FAIL(value, "out of memory");
}
