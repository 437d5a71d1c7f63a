// Reads a scene's "atlases", and the small values that its sprites and tile maps share.
#include "base/suggest.h"
#include "scene/reader.h"

#include <math.h>
#include <string.h>

bool scene_read_draw_layer(const JsonValue *value, void *out) {
    double layer;
    if (!json_double(value, &layer)) {
        return false;
    }
    if (layer != floor(layer) || layer < INT16_MIN || layer > INT16_MAX) {
        return JSON_FAIL(value, "must be a whole number from %d to %d", INT16_MIN, INT16_MAX);
    }
    *(int32_t *)out = (int32_t)layer;
    return true;
}

bool scene_read_pair(const JsonValue *value, void *out) {
    float *pair = out;
    return json_kind(value) == JSON_LIST ? json_floats(value, 2, pair)
                                         : json_float(value, pair) && json_float(value, pair + 1);
}

bool scene_read_tint(const JsonValue *value, void *out) {
    const char *text = json_text(value);
    if (!text) {
        return false;
    }
    if (strlen(text) == 9 && text[0] == '#' && strspn(text + 1, "0123456789abcdefABCDEF") == 8) {
        *(uint32_t *)out = (uint32_t)strtoul(text + 1, NULL, 16);
        return true;
    }
    return json_color(value, out) ||
           JSON_FAIL(value, "must be \"#rrggbb\" or \"#rrggbbaa\", not \"%s\"", json_text(value));
}

bool scene_read_atlas_name(const JsonValue *value, void *out) {
    const SceneSprites *sprites = scene_of(value)->sprites;
    Suggestion suggestion = {.given = json_text(value)};
    if (!suggestion.given) {
        return false;
    }
    for (uint32_t i = 0; i < sprites->atlases.count; i++) {
        const char *name = sprites->atlases.items[i].name;
        if (name && strcmp(name, suggestion.given) == 0) {
            *(keel_atlas *)out = (keel_atlas){i + 1};
            return true;
        }
        if (name) {
            suggest_offer(&suggestion, name);
        }
    }
    return suggestion.nearest
               ? JSON_FAIL(value, "no atlas is named \"%s\"; the nearest is \"%s\"", suggestion.given,
                           suggestion.nearest)
               : JSON_FAIL(value, "no atlas is named \"%s\": none in \"atlases\" has a \"name\"", suggestion.given);
}

keel_atlas scene_atlas_with(const SceneSprites *sprites, const char *animation) {
    for (uint32_t i = 0; i < sprites->atlases.count; i++) {
        if (flipbook_exists(flipbooks_find(&sprites->atlases.items[i].books, animation))) {
            return (keel_atlas){i + 1};
        }
    }
    return (keel_atlas){sprites->atlases.count > 0}; // the first, whose error will name the missing animation
}

static bool read_flipbook(const JsonValue *value, void *out) {
    static const JsonField fields[] = {
        {"name", scene_read_text, offsetof(keel_flipbook, name), .required = true},
        JSON_FIELD(keel_flipbook, frame_duration, json_float),
        {"play_mode", .offset = offsetof(keel_flipbook, mode), .choices = PLAY_MODE_NAMES},
        {0}};
    keel_flipbook *book = out;
    *book = (keel_flipbook)KEEL_FLIPBOOK(NULL, DEFAULT_FRAME_DURATION, KEEL_PLAY_LOOP);
    return json_fields(value, fields, book);
}

static bool read_flipbooks(const JsonValue *value, void *out) {
    keel_atlas_def *def = out;
    keel_flipbook *books = NULL;
    bool ok = json_list(value, read_flipbook, sizeof *books, &books, &def->flipbook_count);
    def->flipbooks = books;
    return (!books || scene_own(value, books)) && ok;
}

bool scene_read_atlas(const JsonValue *value, void *out) {
    static const JsonField fields[] = {{"file", scene_read_file_path, offsetof(keel_atlas_def, path), .required = true},
                                       JSON_FIELD(SceneAtlas, name, scene_read_text),
                                       JSON_FIELD(keel_atlas_def, pixels_per_metre, json_float),
                                       JSON_FIELD(keel_atlas_def, premultiplied, json_flag),
                                       {"animations", .read = read_flipbooks},
                                       {0}};
    SceneSprites *sprites = ((Scene *)out)->sprites;
    if (!ARRAY_PUSH(sprites->atlases, (SceneAtlas){.def = KEEL_ATLAS_DEFAULTS})) {
        return false;
    }
    SceneAtlas *atlas = &sprites->atlases.items[sprites->atlases.count - 1];
    if (!(json_kind(value) == JSON_STRING ? scene_read_file_path(value, &atlas->def.path)
                                          : json_fields(value, fields, atlas))) {
        return false;
    }
    char *place = json_place(value);
    log_set_place(place);
    bool ok = atlas_def_load(&atlas->def, &atlas->atlas, &atlas->books);
    log_set_place(NULL);
    free(place);
    return ok || JSON_FAIL_AT(value);
}
