// Reads one of a scene's "characters".
#include "scene/reader.h"

#include "asset/character/character_file.h"
#include "def/controller.h"
#include "def/definitions.h"

#include <math.h>
#include <string.h>

static bool read_controller(const JsonValue *value, void *out) {
    SceneCharacter *character = out;
    character->controller_keys = controller_keys(value);
    return controller_read(value, &character->controller);
}

static bool read_roles(const JsonValue *value, void *out) {
    static const JsonField fields[] = {
        {"character", scene_read_layers, .offset = offsetof(keel_controller, character_layers)},
        {"body", scene_read_layers, .offset = offsetof(keel_controller, body_layers)},
        {"platform", scene_read_layers, .offset = offsetof(keel_controller, platform_layers)},
        {"ground", scene_read_layers, .offset = offsetof(keel_controller, ground_layers)},
        {0},
    };
    return json_fields(value, fields, out);
}

static bool read_scale(const JsonValue *value, void *out) {
    keel_vec3 *scale = out;
    if (json_kind(value) == JSON_LIST ? !scene_read_vector(value, scale) : !json_float(value, &scale->x)) {
        return false;
    }
    scale->y = json_kind(value) == JSON_LIST ? scale->y : scale->x;
    scale->z = json_kind(value) == JSON_LIST && !scene_is_flat(value) ? scale->z : scale->x;
    return true;
}

// Applies the scene's overrides and layers to `controller`, which comes from the model's character file.
static bool set_model(SceneCharacter *character, const char *model, keel_controller controller) {
    const keel_controller *old = &character->controller;
    char *copy = model ? text_copy(model) : NULL;
    if (model && !copy) {
        return false;
    }
    free((char *)character->def.model);
    character->def.model = copy;
    controller_overlay(&controller, old, character->controller_keys);
    controller.layers = old->layers;
    controller.character_layers = old->character_layers;
    controller.body_layers = old->body_layers;
    controller.platform_layers = old->platform_layers;
    controller.ground_layers = old->ground_layers;
    character->controller = controller;
    return controller_check(&controller);
}

bool scene_character_set_model(SceneCharacter *character, const char *model) {
    keel_controller own = KEEL_CONTROLLER_DEFAULTS;
    return (!model || character_read_controller(model, &own)) && set_model(character, model, own);
}

// Consecutive characters often share a file, so the last one's controller is cached.
static bool set_model_cached(const JsonValue *value, SceneCharacter *character, const char *model) {
    SceneReader *reader = json_context(value);
    bool is_cached = reader->last_model && strcmp(reader->last_model, model) == 0;
    bool ok = (is_cached || character_read_controller(model, &reader->last_controller)) &&
              set_model(character, model, reader->last_controller);
    reader->last_model = character->def.model;
    return ok;
}

static bool read_name(const JsonValue *value, void *out) {
    const SceneReader *reader = json_context(value);
    keel_character_def *def = out;
    return scene_read_name(value, reader->character_names, def, &def->name);
}

static bool read_model(const JsonValue *value, void *out) {
    const char *model = NULL;
    if (json_kind(value) == JSON_NULL) {
        return scene_character_set_model(out, NULL);
    }
    // A shipped character's name has no slash or dot.
    return scene_read_text(value, &model) && (!strpbrk(model, "/\\.") || scene_read_file_path(value, &model)) &&
           (model[0] || JSON_FAIL(value, "must name a shipped character or a model file")) &&
           (set_model_cached(value, out, model) || JSON_FAIL_AT(value));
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

static bool read_morph(const JsonValue *value, void *out) {
    SceneCharacter *character = out;
    SceneMorph *morph = &character->morphs[character->morph_count++];
    char key[JSON_KEY_SIZE], *name, *place;
    json_key(value, key);
    bool ok = json_in_range(value, &morph->weight, -LARGEST_MORPH_WEIGHT, LARGEST_MORPH_WEIGHT, "") &&
              scene_own(value, name = text_copy(key)) && scene_own(value, place = json_place(value));
    *morph = ok ? (SceneMorph){name, place, morph->weight} : *morph;
    return ok;
}

static bool read_morphs(const JsonValue *value, void *out) {
    SceneCharacter *character = out;
    return json_expect(value, JSON_OBJECT) &&
           scene_own(value, character->morphs = NEW(SceneMorph, json_count(value))) &&
           json_each_member(value, read_morph, character);
}

static const char IN_THE_SCENE[] = "put them in the scene's own list, each with a \"character\" and a \"bone\"";

static const JsonField character_fields[] = {
    {"name", read_name, .offset = offsetof(SceneCharacter, def)},
    {"character", .read = read_model},
    {"player", read_player, .offset = offsetof(SceneCharacter, def.player)},
    {"position", scene_read_vector, .offset = offsetof(SceneCharacter, def.position)},
    {"heading", json_degrees, .offset = offsetof(SceneCharacter, def.heading)},
    {"controller", .read = read_controller},
    {"layers", scene_read_own_layers, .offset = offsetof(SceneCharacter, controller.layers)},
    {"roles", read_roles, .offset = offsetof(SceneCharacter, controller)},
    JSON_FIELD(SceneCharacter, scale, read_scale),
    {"morphs", .read = read_morphs},
    {"attachments", .read = scene_read_attachments},
    {"input", .read = scene_read_inputs},
    {"props", .advice = IN_THE_SCENE},
    {"lights", .advice = IN_THE_SCENE},
    {"emitters", .advice = IN_THE_SCENE},
    {"model", .advice = "the key is \"character\""},
    {0},
};

SceneCharacter scene_character_start(uint32_t dimensions) {
    return (SceneCharacter){.def = {.size = sizeof(keel_character_def), .heading = dimensions == 2 ? (float)M_PI_2 : 0},
                            .controller = KEEL_CONTROLLER_DEFAULTS,
                            .scale = {1, 1, 1}};
}

bool scene_read_character(const JsonValue *value, void *out) {
    SceneCharacter *character = out;
    *character = scene_character_start(scene_of(value)->dimensions);
    return json_expect(value, JSON_OBJECT) &&
           (json_has(value, "character") || set_model_cached(value, character, KEEL_CHARACTER_DEFAULTS.model)) &&
           json_fields(value, character_fields, character) &&
           ((character_def_check(&character->def) && character_scale_check(character->scale)) || json_blame(value));
}
