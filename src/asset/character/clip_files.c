// Reads the key "clip_files": other model files, whose clips are retargeted to the character.
#include "asset/character/character_file_internal.h"
#include "asset/import/load.h"
#include "io/file.h"

#include <string.h>

typedef struct ClipFile {
    char *file, *name;
} ClipFile;

static char *stem_of(const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return text_format("%.*s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
}

static bool add_clips_from(const JsonValue *value, const char *path, const char *name, CharacterFile *character) {
    Model *source = model_load_tracked(path, ((const CharacterReader *)json_context(value))->files);
    char *place = json_place(value), *stem = stem_of(path);
    log_set_place(place);
    bool ok =
        source && stem && (model_retarget_clips(character->model, source, name ? name : stem) || FAIL_IN("%s", path));
    log_set_place(NULL);
    if (!ok) {
        json_locate_error(value);
    }
    model_free(source);
    free(place);
    free(stem);
    return ok;
}

// A path, or {"file": PATH, "name": NAME}.
static bool read_clip_file(const JsonValue *value, void *character) {
    static const JsonField fields[] = {{"file", json_string, offsetof(ClipFile, file), .required = true},
                                       JSON_FIELD(ClipFile, name, json_string),
                                       {0}};
    ClipFile given = {0};
    bool ok = json_kind(value) == JSON_OBJECT ? json_fields(value, fields, &given) : json_string(value, &given.file);
    char *path = ok ? character_find_file(value, given.file) : NULL;
    ok = path && add_clips_from(value, path, given.name, character);
    free(path);
    free(given.file);
    free(given.name);
    return ok;
}

bool character_read_clip_files(const JsonValue *value, void *out) {
    return json_each_item(value, read_clip_file, ((CharacterReader *)out)->character);
}
