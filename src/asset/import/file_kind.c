// Tells models, atlases and each kind of JSON file apart.
#include "asset/import/file_kind.h"

#include "base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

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

static bool ends_with(const char *text, size_t length, const char *ending) {
    return length >= strlen(ending) && strncasecmp(text + length - strlen(ending), ending, strlen(ending)) == 0;
}

// A libGDX atlas begins with its first page's image file, and then that page's keys.
static bool is_atlas(const char *text) {
    static const char *const pictures[] = {".png", ".jpg", ".jpeg", ".bmp", ".tga", ".webp", ".ktx"};
    static const char *const page_keys[] = {"size:", "format:", "filter:", "repeat:", "pma:"};
    size_t length = strcspn(text, "\r\n");
    const char *next = text + length + strspn(text + length, " \t\r\n");
    bool is = false;
    for (size_t i = 0; i < COUNT_OF(pictures); i++) {
        is = is || ends_with(text, length, pictures[i]);
    }
    for (size_t i = 0; i < COUNT_OF(page_keys); i++) {
        is = is || strncmp(next, page_keys[i], strlen(page_keys[i])) == 0;
    }
    return is;
}

// Extensions count too: a large .gltf is not parsed just to identify it, and a malformed .json gets a JSON error.
bool file_kind_by_start(const char *path, FileKind *kind) {
    char start[START_SIZE];
    if (!read_start(path, start)) {
        return false;
    }
    const char *text = start + strspn(start, " \t\r\n");
    bool is_json = text[0] == '{' || text[0] == '[' || strncmp(text, "//", 2) == 0 || strncmp(text, "/*", 2) == 0;
    bool is_binary_model = strncmp(text, "glTF", 4) == 0 || strncmp(text, "Kaydara", 7) == 0;
    if (is_binary_model || text[0] == '<' || text[0] == ';' || (is_json && ends_with(path, strlen(path), ".gltf"))) {
        *kind = FILE_MODEL;
    } else if (!is_json && (is_atlas(text) || ends_with(path, strlen(path), ".atlas"))) {
        *kind = FILE_ATLAS;
    } else {
        *kind = is_json || ends_with(path, strlen(path), ".json") ? FILE_JSON : FILE_MODEL;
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

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

FileKind file_kind_of_json(const JsonValue *root) {
    if (has_any(root, KEYS("asset"))) {
        return FILE_MODEL;
    }
    if (has_any(root, KEYS("model", "states", "facing", "affinity", "clip_files", "controller"))) {
        return FILE_CHARACTER;
    }
    if (has_any(root, KEYS("bodies", "characters", "dimensions", "gravity", "tick_rate"))) {
        return FILE_SCENE;
    }
    for (JsonValue type = {0}; json_kind(root) == JSON_OBJECT && json_next(root, &type);) {
        if (has_any(&type, KEYS("tasks", "animations", "attacks", "health", "baseAttack", "atlas", "character", "scale",
                                "isDirectional", "isDirectable"))) {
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
