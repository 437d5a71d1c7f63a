// Reads a scene's "lights", and a body's.
#include "scene/reader.h"

static const char *const TYPES[] = {[KEEL_LIGHT_POINT] = "point", [KEEL_LIGHT_SPOT] = "spot", NULL};
static const char AIMED[] = "a spot light is aimed by its \"direction\"";

// A SceneLight starts with its definition. A body's own lights lack the keys that choose a parent.
enum { PARENT_KEY_COUNT = 3 };
static const JsonField fields[] = {
    SCENE_PARENT_FIELDS(SceneLight),
    JSON_FIELD(keel_light_def, name, scene_read_text),
    JSON_CHOICE(keel_light_def, type, TYPES),
    JSON_FIELD(keel_light_def, position, scene_read_point),
    {"positions", .read = NULL},
    JSON_FIELD(keel_light_def, direction, scene_read_point),
    JSON_FIELD(keel_light_def, color, json_color),
    JSON_FIELD(keel_light_def, intensity, json_float),
    JSON_FIELD(keel_light_def, range, json_float),
    JSON_FIELD(keel_light_def, inner_angle, json_degrees),
    JSON_FIELD(keel_light_def, outer_angle, json_degrees),
    JSON_FIELD(keel_light_def, flicker, json_float),
    JSON_FIELD(keel_light_def, shadows, json_flag),
    {"radius", .advice = "the key is \"range\""},
    {"distance", .advice = "the key is \"range\""},
    {"angle", .advice = "the key is \"outer_angle\""},
    {"look_at", .advice = AIMED},
    {"target", .advice = AIMED},
    {"rotation", .advice = AIMED},
    {0},
};

static bool add_light(const JsonValue *value, SceneLight light) {
    keel_light_def checked = light.def;
    return scene_parent_check(value, light.parent, &checked.parent) &&
           (light_def_check(&checked) || json_blame(value)) && ARRAY_PUSH(scene_of(value)->scenery->lights, light);
}

bool scene_read_body_light(const JsonValue *value, uint32_t body) {
    bool is_free = body == SCENE_NO_BODY;
    SceneLight light = {
        KEEL_LIGHT_DEFAULTS, {body, SCENE_NO_BODY}, is_free ? "lights" : "bodies", is_free ? value->index : body};
    JsonValue positions;
    if (!json_fields(value, fields + (is_free ? 0 : PARENT_KEY_COUNT), &light)) {
        return false;
    }
    if (!json_has(value, "type") &&
        (json_has(value, "direction") || json_has(value, "inner_angle") || json_has(value, "outer_angle"))) {
        json_warn(value, "it shines all round: a direction and angles need \"type\": \"spot\"");
    }
    if (!json_find(value, "positions", &positions)) {
        return add_light(value, light);
    }
    bool ok = scene_positions_check(value, &positions);
    for (JsonValue position = {0}; ok && json_next(&positions, &position);) {
        ok = scene_read_point(&position, &light.def.position) && add_light(value, light);
    }
    return ok;
}

bool scene_read_light(const JsonValue *value, void *out) {
    (void)out;
    return scene_read_body_light(value, SCENE_NO_BODY);
}
