// Tells models, atlases and each kind of JSON file apart.
#include "asset/import/file_kind.h"

#include "base/ascii.h"
#include "base/memory.h"

#include <errno.h>
#include <stdio.h>

enum { START_SIZE = 1024 };

// Keeps only ASCII, which reads the same from any text encoding, with or without a byte-order mark.
static bool read_start(const char *path, char start[START_SIZE]) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return FAIL("%s: cannot open it: %s", path, strerror(errno));
    }
    size_t size = fread(start, 1, START_SIZE - 1, file), kept = 0;
    bool ok = !ferror(file) || FAIL("%s: cannot read it: %s", path, strerror(errno));
    fclose(file);
    for (size_t i = 0; i < size; i++) {
        start[kept] = start[i];
        kept += start[i] != 0 && (unsigned char)start[i] < 0x80;
    }
    start[kept] = '\0';
    return ok;
}

// Ignores case.
static bool has_extension(const char *name, const char *const *extensions) {
    const char *dot = strrchr(name, '.');
    return dot && is_listed(dot + 1, strcasecmp, extensions);
}

// A libGDX atlas begins with its first page's image file, and then that page's keys. This cuts the text into lines.
static bool is_atlas(char *text) {
    const char *first = strsep(&text, "\r\n");
    const char *key = text ? strsep(&text, ":") : "";
    return has_extension(first, TEXTS("png", "jpg", "jpeg", "bmp", "tga", "webp", "ktx")) ||
           (text &&
            is_listed(key + strspn(key, " \t\r\n"), strcmp, TEXTS("size", "format", "filter", "repeat", "pma")));
}

// Extensions count too: a large .gltf is not parsed just to identify it, and a malformed .json gets a JSON error.
bool file_kind_by_start(const char *path, FileKind *kind) {
    char start[START_SIZE];
    if (!read_start(path, start)) {
        return false;
    }
    char *text = start + strspn(start, " \t\r\n");
    bool is_json = text[0] == '{' || text[0] == '[' || starts_with(text, "//") || starts_with(text, "/*");
    bool is_binary_model = starts_with(text, "glTF") || starts_with(text, "Kaydara");
    if (is_binary_model || text[0] == '<' || text[0] == ';' || (is_json && has_extension(path, TEXTS("gltf")))) {
        *kind = FILE_MODEL;
    } else if (!is_json && (is_atlas(text) || has_extension(path, TEXTS("atlas")))) {
        *kind = FILE_ATLAS;
    } else {
        *kind = is_json || has_extension(path, TEXTS("json")) ? FILE_JSON : FILE_MODEL;
    }
    return true;
}

static bool has_any(const JsonValue *object, const char *const *keys) {
    for (; *keys; keys++) {
        if (json_has(object, *keys)) {
            return true;
        }
    }
    return false;
}

FileKind file_kind_of_json(const JsonValue *root) {
    if (has_any(root, TEXTS("asset"))) {
        return FILE_MODEL;
    }
    if (has_any(root, TEXTS("model", "states", "facing", "affinity", "clip_files", "controller"))) {
        return FILE_CHARACTER;
    }
    if (has_any(root, TEXTS("bodies", "characters", "dimensions", "gravity", "tick_rate"))) {
        return FILE_SCENE;
    }
    for (JsonValue type = {0}; json_kind(root) == JSON_OBJECT && json_next(root, &type);) {
        if (has_any(&type, TEXTS("tasks", "animations", "attacks", "health", "baseAttack", "atlas", "character",
                                 "scale", "isDirectional", "isDirectable"))) {
            return FILE_NPCS;
        }
    }
    return FILE_JSON;
}

static bool read_kind(const JsonValue *root, void *out) {
    *(FileKind *)out = file_kind_of_json(root);
    return true;
}

bool file_kind(const char *path, FileKind *kind) {
    return file_kind_by_start(path, kind) && (*kind != FILE_JSON || json_read_file(path, read_kind, kind, NULL));
}
