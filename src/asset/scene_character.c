#include "asset/scene_reader.h"

#include "asset/definitions.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

static const JsonField controller_fields[] = {
    JSON_FIELD(keel_character_def, radius, json_float),
    JSON_FIELD(keel_character_def, height, json_float),
    JSON_FIELD(keel_character_def, step_height, json_float),
    JSON_FIELD(keel_character_def, slope_limit, json_degrees),
    JSON_FIELD(keel_character_def, walk_speed, json_float),
    JSON_FIELD(keel_character_def, jog_speed, json_float),
    JSON_FIELD(keel_character_def, run_speed, json_float),
    JSON_FIELD(keel_character_def, jump_height, json_float),
    JSON_FIELD(keel_character_def, coyote_time, json_float),
    JSON_FIELD(keel_character_def, jump_buffer, json_float),
    JSON_FIELD(keel_character_def, air_jumps, json_whole),
    JSON_FIELD(keel_character_def, mass, json_float),
    {0},
};

static bool read_controller(const JsonValue *value, void *out) {
    return json_fields(value, controller_fields, out);
}

static bool read_name(const JsonValue *value, void *out) {
    const SceneReader *reader = json_context(value);
    keel_character_def *def = out;
    return scene_read_name(value, reader->character_names, def, &def->name);
}

static bool read_model(const JsonValue *value, void *out) {
    char *written = NULL;
    if (!json_string(value, &written)) {
        return false;
    }
    bool is_shipped = !strpbrk(written, "/\\.");
    char *model = is_shipped ? text_copy(written) : json_resolve_path(value, written);
    free(written);
    *(const char **)out = model;
    return model && (model[0] || JSON_FAIL(value, "must name a shipped character or a model file"));
}

static bool read_player(const JsonValue *value, void *out) {
    SceneReader *reader = json_context(value);
    bool is_player = false;
    if (!json_boolean(value, &is_player)) {
        return false;
    }
    if (is_player && reader->has_player) {
        json_warn(value, "a scene has one player; only the first is kept as the player");
    }
    *(uint32_t *)out = is_player && !reader->has_player;
    reader->has_player |= is_player;
    return true;
}

static const JsonField character_fields[] = {
    {"name", read_name, .offset = offsetof(SceneCharacter, def)},
    {"character", read_model, .offset = offsetof(SceneCharacter, def.model)},
    {"player", read_player, .offset = offsetof(SceneCharacter, def.player)},
    {"position", scene_read_vector, .offset = offsetof(SceneCharacter, def.position)},
    {"heading", json_degrees, .offset = offsetof(SceneCharacter, def.heading)},
    {"controller", read_controller, .offset = offsetof(SceneCharacter, def)},
    {"input", .read = scene_read_inputs},
    {0},
};

bool scene_read_character(const JsonValue *value, void *out) {
    keel_character_def *def = &((SceneCharacter *)out)->def;
    *def = KEEL_CHARACTER_DEFAULTS;
    // The scene frees every model name, so the default one has to be a copy too.
    def->model = NULL;
    def->heading = scene_is_flat(value) ? (float)M_PI_2 : 0;
    if (!json_fields(value, character_fields, out)) {
        return false;
    }
    def->model = def->model ? def->model : text_copy(KEEL_CHARACTER_DEFAULTS.model);
    return def->model && (character_def_check(def) || json_blame(value));
}
