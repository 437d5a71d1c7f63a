// Reads a scene's "filters" and a body's "surface", which set how characters collide with bodies.
#include "scene/reader.h"

#include "def/definitions.h"

static bool read_character(const JsonValue *value, void *out) {
    const SceneReader *reader = json_context(value);
    void *character = NULL; // a SceneCharacter starts with its definition
    bool ok = scene_find_name(value, reader->character_names, "character", &character);
    *(uint32_t *)out = ok ? (uint32_t)((SceneCharacter *)character - reader->scene->characters) : 0;
    return ok;
}

// A "surface" applies to its own body and to every character, so it lacks the keys that select them.
enum { SELECTOR_KEY_COUNT = 3 };
static const JsonField fields[] = {
    {"character", read_character, .offset = offsetof(SceneFilter, character)},
    {"body", scene_read_body_name, .offset = offsetof(SceneFilter, body)},
    JSON_FIELD(keel_filter, layers, scene_read_layers),
    JSON_FIELD(keel_filter, no_collision, json_flag),
    JSON_FIELD(keel_filter, not_ground, json_flag),
    JSON_FIELD(keel_filter, no_step, json_flag),
    JSON_FIELD(keel_filter, one_way, json_flag),
    JSON_FIELD(keel_filter, mass, json_float),
    JSON_FIELD(keel_filter, friction, json_float),
    JSON_FIELD(keel_filter, launch, scene_read_vector),
    {0},
};

static bool read_filter(const JsonValue *value, const JsonField *keys, uint32_t body) {
    SceneReader *reader = json_context(value);
    SceneFilter filter = {KEEL_FILTER_DEFAULTS, body, SCENE_NO_BODY};
    if (!json_fields(value, keys, &filter)) {
        return false;
    }
    keel_filter checked = filter.def;
    checked.body.id = filter.body != SCENE_NO_BODY;
    return (filter_check(&checked) || json_blame(value)) && SCENE_APPEND(reader, filters, filter_count, filter);
}

bool scene_read_surface(const JsonValue *value, uint32_t body) {
    return read_filter(value, fields + SELECTOR_KEY_COUNT, body);
}

bool scene_read_filter(const JsonValue *value, void *out) {
    (void)out;
    return read_filter(value, fields, SCENE_NO_BODY);
}
