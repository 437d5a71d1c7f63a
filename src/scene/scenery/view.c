// Reads a scene's "sky" and "camera".
#include "base/vector.h"
#include "def/range.h"
#include "scene/reader.h"

#define SKY_FIELD(key, member, reader)                                                                                 \
    { key, reader, .offset = offsetof(keel_sky, member) }
#define SKY_RANGE(key, member, from, to)                                                                               \
    { key, .offset = offsetof(keel_sky, member), .low = (from), .high = (to) }

static bool read_direction(const JsonValue *value, void *out) {
    return scene_read_point(value, out) && (vector_check("its components", *(keel_vec3 *)out) || JSON_FAIL_AT(value)) &&
           (glms_vec3_norm(vec3_from_keel(*(keel_vec3 *)out)) > 1e-6F || JSON_FAIL(value, "must not be zero"));
}

static bool read_sun(const JsonValue *value, void *out) {
    static const JsonField fields[] = {SKY_FIELD("direction", sun_direction, read_direction),
                                       SKY_FIELD("color", sun_color, json_color),
                                       SKY_RANGE("intensity", sun_intensity, 0, LARGEST_VALUE),
                                       {0}};
    keel_sky *sky = out;
    sky->sun_intensity = json_kind(value) == JSON_NULL ? 0 : 1;
    return json_kind(value) == JSON_NULL || json_fields(value, fields, sky);
}

static bool read_ambient(const JsonValue *value, void *out) {
    static const JsonField fields[] = {
        SKY_FIELD("color", ambient, json_color), SKY_RANGE("intensity", ambient_intensity, 0, LARGEST_VALUE), {0}};
    keel_sky *sky = out;
    sky->ambient_intensity = json_kind(value) == JSON_NULL ? 0 : 1;
    return json_kind(value) == JSON_NULL ||
           (json_kind(value) == JSON_OBJECT ? json_fields(value, fields, sky) : json_color(value, &sky->ambient));
}

static bool read_fog(const JsonValue *value, void *out) {
    static const JsonField fields[] = {
        SKY_FIELD("color", fog_color, json_color), SKY_RANGE("density", fog_density, 0, 100), {0}};
    const float usual_density = 0.02F;
    keel_sky *sky = out;
    sky->fog_density = json_kind(value) == JSON_NULL ? 0 : usual_density;
    return json_kind(value) == JSON_NULL || json_fields(value, fields, sky);
}

static bool read_picture(const JsonValue *value, void *out) {
    static const JsonField fields[] = {{"file", scene_read_file_path, offsetof(keel_sky, picture), .required = true},
                                       SKY_RANGE("intensity", picture_intensity, 0, LARGEST_VALUE),
                                       SKY_FIELD("rotation", picture_rotation, json_degrees),
                                       {0}};
    keel_sky *sky = out;
    return json_kind(value) == JSON_STRING ? scene_read_file_path(value, &sky->picture)
                                           : json_fields(value, fields, sky);
}

bool scene_read_sky(const JsonValue *value, void *out) {
    static const JsonField fields[] = {JSON_FIELD(keel_sky, color, json_color),
                                       {"picture", .read = read_picture},
                                       {"sun", .read = read_sun},
                                       {"ambient", .read = read_ambient},
                                       {"fog", .read = read_fog},
                                       JSON_FIELD(keel_sky, exposure, json_float),
                                       JSON_RANGE(keel_sky, bloom, 0, 1),
                                       JSON_RANGE(keel_sky, ambient_occlusion, 0, 1),
                                       {"hdr", .advice = "the key is \"picture\""},
                                       {"image", .advice = "the key is \"picture\""},
                                       {0}};
    keel_sky *sky = &((Scene *)out)->scenery->sky;
    if (json_kind(value) == JSON_NULL) {
        return true;
    }
    *sky = KEEL_SKY_DEFAULTS;
    return json_fields(value, fields, sky) && (sky_check(sky) || json_blame(value));
}

typedef struct CameraEntry {
    keel_camera def; // first, so that the key table can use offsets into keel_camera
    SceneParent parent;
} CameraEntry;

// In C these are 0 for "leave it to Keel", which a file says by leaving them out.
static bool read_positive(const JsonValue *value, void *out) {
    return json_float(value, out) &&
           (*(float *)out > 0 || JSON_FAIL(value, "must be more than 0, not %g", *(float *)out));
}

static bool read_fov(const JsonValue *value, void *out) {
    return read_positive(value, out) && json_degrees(value, out);
}

static bool is_added_late(const Scene *scene, uint32_t body) {
    bool is_late = false;
    for (uint32_t i = 0; i < scene->life_count; i++) {
        is_late |= scene->lives[i].body == body && scene->lives[i].add_at > 0;
    }
    return is_late;
}

// In two dimensions a position with no depth stands back from the plane, and looks straight at it.
static void face_the_plane(const JsonValue *value, keel_camera *camera) {
    const float usual_distance = 25;
    camera->position.z = camera->position.z == 0 ? usual_distance : camera->position.z;
    if (!json_has(value, "look_at")) {
        camera->look_at = (keel_vec3){camera->position.x, camera->position.y, 0};
    }
}

bool scene_read_camera(const JsonValue *value, void *out) {
    static const char aimed[] = "a camera is aimed by \"look_at\"";
    static const JsonField fields[] = {SCENE_PARENT_FIELDS(CameraEntry),
                                       JSON_FIELD(keel_camera, position, scene_read_point),
                                       JSON_FIELD(keel_camera, look_at, scene_read_point),
                                       JSON_FIELD(keel_camera, up, scene_read_point),
                                       JSON_FIELD(keel_camera, fov, read_fov),
                                       JSON_FIELD(keel_camera, orthographic, read_positive),
                                       JSON_FIELD(keel_camera, near_plane, read_positive),
                                       JSON_FIELD(keel_camera, far_plane, read_positive),
                                       {"target", .advice = aimed},
                                       {"direction", .advice = aimed},
                                       {"rotation", .advice = aimed},
                                       {0}};
    Scene *scene = out;
    CameraEntry entry = {KEEL_CAMERA_DEFAULTS, SCENE_NO_PARENT};
    if (json_kind(value) == JSON_NULL) {
        return true;
    }
    if (!json_fields(value, fields, &entry)) {
        return false;
    }
    entry.def.placed = json_has(value, "position");
    if (!entry.def.placed && (json_has(value, "look_at") || json_has(value, "body") || json_has(value, "character"))) {
        json_warn(value, "with no \"position\" it follows the player, and takes only its lens from here");
    }
    if (entry.def.placed && scene_is_flat(value)) {
        face_the_plane(value, &entry.def);
    }
    scene->scenery->camera = entry.def;
    scene->scenery->camera_parent = entry.parent;
    return scene_parent_check(value, entry.parent, &entry.def.parent) &&
           (camera_check(&entry.def) || json_blame(value)) &&
           (!is_added_late(scene, entry.parent.body) ||
            JSON_FAIL(value, "it cannot ride on a body that has \"add_at\""));
}
