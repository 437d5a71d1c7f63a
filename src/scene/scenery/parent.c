// Reads what props, lights and the camera share: their parents, and places that have a depth even in two dimensions.
#include "scene/reader.h"

bool scene_read_point(const JsonValue *value, void *out) {
    if (!scene_is_flat(value) || json_kind(value) != JSON_LIST || json_count(value) != 3) {
        return scene_read_vector(value, out);
    }
    float v[3] = {0};
    bool ok = json_floats(value, 3, v);
    *(keel_vec3 *)out = (keel_vec3){v[0], v[1], v[2]};
    return ok;
}

bool scene_positions_check(const JsonValue *value, const JsonValue *positions) {
    JsonValue position;
    if (json_find(value, "position", &position)) {
        json_warn(&position, "it is ignored, since there are \"positions\"");
    }
    return json_expect(positions, JSON_LIST);
}

bool scene_read_character_name(const JsonValue *value, void *out) {
    const SceneReader *reader = json_context(value);
    uint32_t *index = out, count = reader->scene->character_count;
    if (json_kind(value) == JSON_NUMBER) {
        return json_whole(value, index) &&
               (*index < count ||
                JSON_FAIL(value, "there is no character %u: there are %u, counted from 0", *index, count));
    }
    void *character = NULL; // a SceneCharacter starts with its definition
    bool ok = scene_find_name(value, reader->character_names, "character", &character);
    *index = ok ? (uint32_t)((SceneCharacter *)character - reader->scene->characters) : 0;
    return ok;
}

bool scene_parent_check(const JsonValue *value, SceneParent parent, keel_parent *stand_in) {
    stand_in->body.id = parent.body != SCENE_NO_BODY;
    stand_in->figure.id = parent.character != SCENE_NO_BODY;
    return !stand_in->body.id || !stand_in->figure.id ||
           JSON_FAIL(value, "it may ride on a body or on a character, but not on both");
}
