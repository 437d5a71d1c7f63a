// Loads a character file: the table of its keys, and the stages in which they are read.
#include "asset/character/character_file_internal.h"

#include "asset/import/file_kind.h"
#include "asset/import/load.h"
#include "base/vector.h"
#include "def/controller.h"
#include "io/path_written.h"
#include "platform/platform.h"

#include <string.h>

enum { NEWEST_FORMAT = 1 };

char *character_find_file(const JsonValue *value, const char *written) {
    char *path = path_written(json_file_path(value), written);
    bool is_noted = path && text_list_add(((CharacterReader *)json_context(value))->files, path);
    free(path);
    return is_noted ? json_resolve_path(value, written) : NULL;
}

static bool read_model(const JsonValue *value, void *out) {
    const CharacterReader *reader = out;
    CharacterFile *character = reader->character;
    const char *written = json_text(value);
    char *path = written ? character_find_file(value, written) : NULL;
    character->model = path ? model_load_tracked(path, reader->files) : NULL;
    if (path && !character->model) {
        json_locate_error(value);
    }
    free(path);
    return character->model != NULL;
}

// Scales the controller's whole shape. The key "controller" is read later, and may override it.
static bool read_height(const JsonValue *value, void *out) {
    keel_controller *controller = &((CharacterReader *)out)->character->controller;
    float height = 0;
    if (!json_in_range(value, &height, 0.15F, 500, " metres")) {
        return false;
    }
    float scale = height / controller->height;
    controller->height = height;
    controller->radius *= scale;
    controller->step_height *= scale;
    controller->crouch_height *= scale;
    return true;
}

static bool read_controller(const JsonValue *value, void *out) {
    return controller_read(value, &((CharacterReader *)out)->character->controller);
}

static bool read_axis(const JsonValue *value, float axis[3]) {
    static const char *const names[] = {"+x", "+y", "+z", "-x", "-y", "-z", "x", "y", "z", NULL};
    uint32_t index = 0;
    bool ok = json_choice(value, names, &index);
    axis[index % 3] = index / 3 == 1 ? -1 : 1;
    return ok;
}

static bool read_up(const JsonValue *value, void *out) {
    return read_axis(value, ((CharacterReader *)out)->hints.up);
}

static bool read_facing(const JsonValue *value, void *out) {
    return read_axis(value, ((CharacterReader *)out)->hints.facing);
}

static bool check_facing(const JsonValue *value, void *out) {
    const CharacterReader *reader = out;
    vec3s facing = glms_quat_rotatev(quat_load(reader->character->rig.rotation), vec3_load(reader->hints.facing));
    return fabsf(facing.y) < 0.5F ||
           JSON_FAIL(value, "the model stands along this axis, so it cannot face that way; see \"up\"");
}

static bool note_attachments(const JsonValue *value, void *out) {
    ((CharacterReader *)out)->character->has_attachments = true;
    return json_expect(value, JSON_LIST);
}

typedef enum Stage { STAGE_CONTROLLER, STAGE_HINTS, STAGE_RIG, STAGE_RULES, STAGE_COUNT } Stage;

// Add a row for a new key. The rig is built before STAGE_RIG, and each stage reads in this order.
static const struct {
    const char *key;
    JsonReader *read[STAGE_COUNT];
} keys[] = {
    {"format", {NULL}},
    {"model", {[STAGE_HINTS] = read_model}},
    {"height", {[STAGE_CONTROLLER] = read_height}},
    {"controller", {[STAGE_CONTROLLER] = read_controller}},
    {"up", {[STAGE_HINTS] = read_up}},
    {"facing", {[STAGE_HINTS] = read_facing, check_facing}},
    {"humanoid", {[STAGE_HINTS] = character_read_humanoid}},
    {"hidden", {[STAGE_HINTS] = character_read_hidden}},
    {"clip_files", {[STAGE_HINTS] = character_read_clip_files}},
    {"bones", {[STAGE_HINTS] = character_read_fist, character_read_bones}},
    {"states", {[STAGE_HINTS] = character_read_states, character_apply_states, character_read_state_rules}},
    {"actions", {[STAGE_RIG] = character_read_actions, character_read_action_rules}},
    {"reactions", {[STAGE_RIG] = character_read_actions, character_read_action_rules}},
    {"idle_states", {[STAGE_RIG] = character_read_actions, character_read_action_rules}},
    {"locomotion_states", {[STAGE_RIG] = character_read_actions, character_read_action_rules}},
    {"blends", {[STAGE_RULES] = character_read_blends}},
    {"affinity", {[STAGE_RIG] = character_read_affinity}},
    {"weights", {[STAGE_RIG] = character_read_weights}},
    {"attachments", {[STAGE_HINTS] = note_attachments}},
    {"ik", {[STAGE_RIG] = character_read_ik}},
    {"springs", {[STAGE_RIG] = character_read_springs}},
    {"spring_colliders", {[STAGE_RIG] = character_check_spring_colliders}},
    {"aim", {[STAGE_RIG] = character_read_aim}},
};

static bool check_keys(const JsonValue *root) {
    JsonField fields[COUNT_OF(keys) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        fields[i] = (JsonField){keys[i].key, .required = strcmp(keys[i].key, "model") == 0};
    }
    return json_fields(root, fields, fields);
}

static bool read_stage(const JsonValue *root, Stage stage, CharacterReader *reader) {
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        JsonValue member;
        if (keys[i].read[stage] && json_find(root, keys[i].key, &member) && !keys[i].read[stage](&member, reader)) {
            return false;
        }
    }
    return true;
}

static bool read_settings(const JsonValue *root, void *out) {
    CharacterReader *reader = out;
    FileKind kind = file_kind_of_json(root);
    reader->is_model = kind == FILE_MODEL;
    return reader->is_model ||
           (json_expect(root, JSON_OBJECT) && json_check_format(root, NEWEST_FORMAT) &&
            (kind != FILE_SCENE || JSON_FAIL(root, "this is a scene; a character file has the key \"model\"")) &&
            read_stage(root, STAGE_CONTROLLER, reader));
}

static bool build_rig(CharacterReader *reader) {
    reader->character->file_clip_count = reader->character->model->clip_count;
    return rig_build(reader->character->model, &reader->hints, &reader->character->rig);
}

static bool read_character(const JsonValue *root, void *out) {
    CharacterReader *reader = out;
    return read_settings(root, reader) &&
           (reader->is_model || (check_keys(root) && read_stage(root, STAGE_HINTS, reader) && build_rig(reader) &&
                                 read_stage(root, STAGE_RIG, reader) && character_guess_flinch(reader) &&
                                 read_stage(root, STAGE_RULES, reader)));
}

// What is left to do with or without a file.
static bool finish_rig(CharacterReader *reader) {
    Rig *rig = &reader->character->rig;
    return character_guess_flinch(reader) && character_pace_states(reader) &&
           (rig->rules[PUNCH_ACTION].striker_count ||
            blows_add_fist(reader->character->model, rig, &rig->rules[PUNCH_ACTION]));
}

char *character_file_path(const char *name_or_path) {
    if (strpbrk(name_or_path, "/\\.") || platform_is_file(name_or_path)) {
        return text_copy(name_or_path);
    }
    char *asset = text_format("characters/%s.json", name_or_path);
    char *path = asset ? platform_asset_path(asset) : NULL;
    free(asset);
    if (!path || !platform_is_file(path)) {
        error_set("there is no file or shipped character called \"%s\": %s", name_or_path,
                  strcmp(name_or_path, "hero") == 0 ? "set KEEL_ASSETS to Keel's assets folder"
                                                    : "use \"hero\", or the path of a character file or a model");
        free(path);
        return NULL;
    }
    return path;
}

static bool read_if_json(const char *path, JsonReader *read, CharacterReader *reader) {
    FileKind kind = FILE_MODEL;
    bool ok = file_kind_by_start(path, &kind);
    reader->is_model = kind != FILE_JSON;
    return ok && (reader->is_model || json_read_file(path, read, reader, reader));
}

bool character_file_load(const char *name_or_path, CharacterFile *out) {
    TextList files = {0};
    bool ok = character_file_load_tracked(name_or_path, out, &files);
    text_list_free(&files);
    return ok;
}

bool character_file_load_tracked(const char *name_or_path, CharacterFile *out, TextList *files) {
    *out = (CharacterFile){.controller = KEEL_CONTROLLER_DEFAULTS};
    CharacterReader reader = {out, files, .hints = rig_no_hints()};
    char *path = character_file_path(name_or_path);
    bool ok = path && text_list_add(files, path) && read_if_json(path, read_character, &reader);
    if (ok && reader.is_model) {
        out->model = model_load_tracked(path, files);
        ok = out->model && build_rig(&reader);
    }
    ok = ok && finish_rig(&reader);
    blows_close(&reader.blows);
    if (!ok) {
        character_file_free(out);
    }
    free(reader.hidden);
    free(path);
    return ok;
}

bool character_from_model(Model *model, CharacterFile *out) {
    *out = (CharacterFile){model, .controller = KEEL_CONTROLLER_DEFAULTS};
    CharacterReader reader = {out, .hints = rig_no_hints()};
    bool ok = build_rig(&reader) && finish_rig(&reader);
    if (!ok) {
        character_file_free(out);
    }
    return ok;
}

bool character_read_controller(const char *name_or_path, keel_controller *out) {
    CharacterFile character = {.controller = KEEL_CONTROLLER_DEFAULTS};
    CharacterReader reader = {.character = &character};
    char *path = character_file_path(name_or_path);
    log_set_muted(true); // loading the character gives the same warnings
    bool ok = path && read_if_json(path, read_settings, &reader);
    log_set_muted(false);
    *out = character.controller;
    free(path);
    return ok;
}

void character_file_free(CharacterFile *character) {
    model_free(character->model);
    rig_free(&character->rig);
    *character = (CharacterFile){0};
}
